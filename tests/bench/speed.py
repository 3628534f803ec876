"""Times every tool and command through pi, the shell and MCP, beside the peers, and checks each answer."""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from statistics import median

import psutil
from peers import TY, TYPESCRIPT, BareServer, McpServer, Serena, definitions, ripgrep, timed
from tree_sitter_language_pack import get_parser
from workloads import Work, about

from support.files import CHECKOUT, commit_all, git, write_files
from support.pi import Pi, built_environment, pi_environment

GRAMMARS = {".py": "python", ".ts": "typescript", ".go": "go", ".rs": "rust", ".c": "c"}
SERVERS = {".py": TY, ".ts": TYPESCRIPT}
BROKEN = {".py": "planted: int = 'text'\n", ".ts": "export const planted: number = 'text';\n"}
SHELL = ["-P", "-m", "pi_code_tools.clients.shell"]
MODEL_PAUSE = 2  # seconds from a prompt to a model's first call
INDEX_PAUSE = 4  # a model takes longer than this to read an answer


def ms(value):
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}"


def row(*cells):
    print("|", " | ".join(ms(cell) if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))


def settle(worker):
    """Waits until background indexing is over."""
    time.sleep(INDEX_PAUSE)
    while worker.cpu_percent(0.5) > 10 or any(map(is_indexing, worker.children())):
        time.sleep(0.5)


def is_indexing(process):
    with suppress(psutil.NoSuchProcess):
        return "index.child" in " ".join(process.cmdline())
    return False


class Bench:
    def __init__(self, folder, home, options):
        self.folder, self.home, self.options, self.wrong = folder, home, options, []
        files = Counter(Path(name).suffix for name in ripgrep(folder, "--files", "--glob", "!dist"))
        self.suffix = max(GRAMMARS, key=files.__getitem__)
        every, draw = definitions(folder, self.suffix), random.Random(options.seed)
        names = Counter(d.name for d in every if not d.name.startswith(("_", "test", "setUp")))
        common = [draw.choice([d for d in every if d.name == name]) for name, _ in names.most_common(3)]
        self.drawn = draw.sample(every, options.samples - len(common)) + common
        write_files(home, {"agent/supi/config.json": '{"code-intelligence": {"activeTools": "all"}}'})
        self.env = pi_environment(home) | {"PYTHONPATH": f"{CHECKOUT / 'bridge'}:{CHECKOUT / 'tools'}"}
        self.env["PYTHONDONTWRITEBYTECODE"] = ""  # an installed package is compiled

    def pi(self, **options):
        return closing(Pi(self.folder, self.home, ["--approve", "--no-session"], seconds=900, **options))

    def character(self, definition):
        text = (self.folder / definition.file).read_text(errors="replace").split("\n")[definition.line - 1]
        return (found.start() if (found := re.search(rf"\b{definition.name}\b(?!\))", text)) else 0) + 1

    def call(self, session, work):
        """Milliseconds from pi's start of the call to its end, and the answer's text."""
        if work.tool.startswith("/"):
            took, text = timed(session.command, work.tool)
        else:
            (call,) = session.finish(session.begin((work.tool, work.args)))
            took, text = call.milliseconds, call.answer.text
        self.check(work, text)
        return took, text

    def check(self, work, text):
        if "was not found; to get it" in text and work.tool.startswith(("lsp", "code_impact", "code_refactor")):
            return  # no server for this language is installed, and the answer says so
        if work.expected.lower() not in text.lower() or " failed: " in text.partition("\n")[0]:
            self.wrong.append(f"{work.tool} {json.dumps(work.args)}: {text[:300]!r}")

    def callers(self, definition):
        by_name = {"symbol": definition.qualified, "file": definition.file}
        return Work("code_nav_find_references", by_name, definition.file)

    def first_call(self, definition):
        """With an empty cache, from the moment that the worker's process began."""
        self.empty_cache()
        with self.pi() as session:
            self.call(session, Work("code_nav_find_references", {"symbol": definition.qualified}, definition.name))
            ended = next(event["at"] for event in session.events if event["type"] == "tool_execution_end")
            since_boot = session.worker().create_time() - psutil.boot_time()
            return 1000 * (ended - time.perf_counter() + time.clock_gettime(time.CLOCK_BOOTTIME) - since_boot)

    def first_call_after_a_prompt(self, definition):
        """With an empty cache, once the worker has had the time that a model takes."""
        self.empty_cache()
        with self.pi() as session:
            session.request()
            time.sleep(MODEL_PAUSE)
            work = Work("code_nav_find_references", {"symbol": definition.qualified}, definition.name)
            return self.call(session, work)[0]

    def after_edits(self, ask):
        """The median time of `ask(file)`, which must report an error that was written just before."""
        file, times = self.drawn[0].file, []
        clean = (self.folder / file).read_text()
        for number in range(10):
            (self.folder / file).write_text(BROKEN[self.suffix] + clean + "\n" * number)
            took, text = ask(file)
            self.check(Work("diagnostics", {"file": file}, "not assignable"), str(text))
            times.append(took)
        (self.folder / file).write_text(clean)
        return median(times)

    def peers(self):
        """For each measure, Serena's and the bare server's time."""
        times, drawn = defaultdict(lambda: ["", ""]), self.drawn
        if self.options.serena and self.suffix == ".py":
            start, serena = timed(Serena, self.options.serena, self.folder, self.home / "serena")
            with closing(serena):
                times["first"][0] = start + timed(serena.definition_and_callers, drawn[0])[0]
                times["warm"][0] = median(timed(serena.definition_and_callers, d)[0] for d in drawn[1:])
                times["edit"][0] = self.after_edits(lambda file: timed(serena.diagnostics, file))
        if self.suffix in SERVERS:
            start, server = timed(BareServer, SERVERS[self.suffix], self.folder)
            with closing(server):
                each = [timed(server.references, d.file, d.line, self.character(d))[0] for d in drawn]
                times["first"][1], times["warm"][1] = start + each[0], median(each[1:])
                times["edit"][1] = self.after_edits(lambda file: timed(server.diagnostics, file))
        return times

    def headlines(self):
        def compare(label, ours, peer, floor=""):
            row(label, ours, peer, f"{peer / ours:.1f}x" if peer else "", floor)

        peers, drawn = self.peers(), self.drawn
        table("Work", "Ours, ms", "Peer, ms", "Peer / ours", "Floor, ms")
        compare("Definition and callers, first call (Serena)", median(map(self.first_call, drawn[:5])), *peers["first"])
        compare(f"The same, {MODEL_PAUSE} s after a prompt", median(map(self.first_call_after_a_prompt, drawn[:5])), "")
        with self.pi() as session, self.pi(extensions=()) as bare:
            self.call(session, self.callers(drawn[0]))
            settle(session.worker())
            warm = median(self.call(session, self.callers(d))[0] for d in drawn[1:])
            compare("The same, warm (Serena)", warm, *peers["warm"])
            if self.suffix in BROKEN:
                work = Work("lsp", {"operation": "diagnostics", "filePath": drawn[0].file}, "")
                edit = self.after_edits(lambda _: self.call(session, work))
                compare("Diagnostics just after an edit (Serena)", edit, *peers["edit"])
            named = [Work("code_nav_find_definition", {"symbol": d.qualified}, d.name) for d in drawn]
            compare(
                "Definition by name, warm (ripgrep)", median(self.call(session, w)[0] for w in named), self.ripgrep()
            )
            plain = Work("read", {"path": drawn[0].file, "offset": 1, "limit": 100}, "")
            reads = [[self.call(one, plain)[0] for one in (session, bare)] for _ in range(40)]
            compare("`read`, passed on (pi's own)", *map(median, zip(*reads, strict=True)))
            self.outlines(session)
            self.common_names(session, compare)
        starts = [[self.start(**options) for options in ({}, {"extensions": ()})] for _ in range(21)]
        compare("pi's start (without us)", *map(median, zip(*starts, strict=True)))
        self.search()

    def common_names(self, session, compare):
        edited, times = self.folder / self.drawn[0].file, []
        clean = edited.read_bytes()
        for number, name in enumerate(self.options.names, 1):
            work = Work("code_nav_find_references", {"symbol": name}, "defined at")
            first = self.call(session, work)[0]
            edited.write_bytes(clean + b"\n" * number)
            peer = timed(ripgrep, self.folder, "--word-regexp", "--fixed-strings", re.split("[.:]", name)[-1])[0]
            times.append((first, self.call(session, work)[0], peer))
        edited.write_bytes(clean)
        if times:
            first, again, peer = map(median, zip(*times, strict=True))
            compare("References of the commonest names, first asked (ripgrep)", first, peer)
            compare("The same, again after an edit (ripgrep)", again, peer)

    def search(self):
        """The first question with an empty cache, after a restart, warm, and after an edit."""
        questions = [Work("semantic_query", about(d, 1)["semantic_query"].args, "") for d in self.drawn]
        firsts, restarts = [], []
        files = [
            (self.folder / file).read_bytes() for file in ripgrep(self.folder, "--files", "--glob", f"*{self.suffix}")
        ]
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            parse = timed(
                lambda: [*threads.map(lambda data: bool(get_parser(GRAMMARS[self.suffix]).parse(data)), files)]
            )[0]
        for question in questions[: 1 if parse > 5000 else 3]:
            self.empty_cache()
            with self.pi() as session:
                firsts.append(self.call(session, question)[0])
                settle(session.worker())
            with self.pi() as session:
                restarts.append(self.call(session, question)[0])
        row("First `semantic_query`, empty cache (floor: parsing every file)", median(firsts), "", "", parse)
        row("The same, after a restart", median(restarts), "", "", "")
        with self.pi() as session:
            for question in questions:
                self.call(session, question)
            settle(session.worker())
            row("The same, warm", median(self.call(session, question)[0] for question in questions), "", "", "")
            edited, times = self.folder / self.drawn[0].file, []
            clean = edited.read_bytes()
            for number, question in enumerate(questions):
                edited.write_bytes(clean + b"\n" * (number + 1))
                times.append(self.call(session, question)[0])
            edited.write_bytes(clean)
            row("The same, just after an edit", median(times), "", "", "")

    def empty_cache(self):
        for path in (self.home / "cache/pi-code-bridge").glob("*"):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)

    def ripgrep(self):
        return median(timed(ripgrep, self.folder, "--word-regexp", "--fixed-strings", d.name)[0] for d in self.drawn)

    def start(self, **options):
        took, opened = timed(self.pi, **options)
        with opened:
            return took

    def outlines(self, session):
        counts = [line.rpartition(":") for line in ripgrep(self.folder, "--count", "--glob", f"*{self.suffix}", "")]
        file, _, lines = min(counts, key=lambda counted: abs(int(counted[2]) - 2760))
        data, parser = (self.folder / file).read_bytes(), get_parser(GRAMMARS[self.suffix])
        work, first, again, parse = Work("read", {"path": file}, ""), [], [], []
        for number in range(1, 10):
            (self.folder / file).write_bytes(data + b"\n" * number)
            first.append(self.call(session, work)[0])
            again.append(self.call(session, work)[0])
            parse.append(timed(parser.parse, data)[0])
        (self.folder / file).write_bytes(data)
        row(f"`read`, outline of {int(lines):,} lines (floor: its parse)", median(first), "", "", median(parse))
        row("The same, repeated", median(again), "", "", "")

    def shell(self, work):
        options = []
        for key, value in work.args.items():
            values = [] if value is True else value if isinstance(value, list) else [value]
            options += [f"--{key}", *(v if isinstance(v, str) else json.dumps(v) for v in values)]
        command = [built_environment() / "bin/python", *SHELL, work.tool, *options, "--approve"]
        took, run = timed(subprocess.run, command, cwd=self.folder, env=self.env, capture_output=True, text=True)
        self.check(work, run.stdout + run.stderr)
        return took

    def over_mcp(self, works, labels):
        """The warm median of each tool. It runs in the tests' environment, which has the MCP SDK."""

        def call(work):
            took, (text, _) = timed(server.call, work.tool, work.args)
            self.check(work, text)
            return took

        with closing(McpServer([sys.executable, *SHELL, "mcp", "--approve"], self.folder, self.env)) as server:
            call(works[0]["semantic_query"])
            call(self.callers(self.drawn[0]))
            settle(psutil.Process(server.process.pid))
            tools = [label for label in labels if not label.startswith(("/", "code_tools"))]
            return {label: median(call(one[label]) for one in works) for label in tools}

    def every_tool(self):
        works = [about(d, self.character(d)) for d in self.drawn]
        labels = [label for label in works[0] if re.search(self.options.only, label)]
        changed = self.folder / self.drawn[1].file
        changed.write_bytes(changed.read_bytes() + b"\n")  # something for health and review to look at
        with self.pi() as session:
            self.call(session, works[0]["semantic_query"])
            self.call(session, self.callers(self.drawn[0]))
            settle(session.worker())
            warm = {label: self.warm(session, [w[label] for w in works]) for label in labels if "restart" not in label}
            applied = self.apply(session, works) if "code_refactor_plan" in labels else []
            status = Path(f"/proc/{session.worker().pid}/status").read_text()
            peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024
        print(f"\nWorker's peak memory: {peak} MB. One ripgrep run: {ms(self.ripgrep())} ms.")
        mcp = self.over_mcp(works, labels)
        table("Tool or command", "First call", "Warm median", "Warm worst", "Servers' CPU", "Bytes", "MCP", "Shell")
        for label in labels:
            work, first = works[2][label], ""
            if not self.options.warm_only:
                with self.pi() as session:
                    first = self.call(session, work)[0]
            shell = "" if label.startswith("/") else median(self.shell(one[label]) for one in works[2:5])
            row(f"`{label}`", first, *warm.get(label, [""] * 4), mcp.get(label, ""), shell)
        if applied:
            row("`code_refactor_apply`", "", median(applied), max(applied), "", "", "", "")

    def warm(self, session, works):
        def servers_ms():
            total = 0.0
            for child in session.worker().children():
                with suppress(psutil.NoSuchProcess):
                    total += 1000 * sum(child.cpu_times()[:2])
            return total

        times, sizes, served = [], [], []
        for work in works:
            before, (took, text) = servers_ms(), self.call(session, work)
            times.append(took)
            sizes.append(len(text.encode()))
            served.append(max(0.0, servers_ms() - before))
        return median(times), max(times), median(served), round(median(sizes))

    def apply(self, session, works):
        times = []
        for work in (one["code_refactor_plan"] for one in works[:5]):
            if plan := (session.tool(work.tool, **work.args).details or {}).get("planId"):
                apply = Work("code_refactor_apply", {"planId": plan, "acceptPartial": True}, "applied")
                times.append(self.call(session, apply)[0])
                git(self.folder, "checkout", ".")
        return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders from corpora.sh; each is copied first")
    parser.add_argument("--serena", help="the `serena` program")
    parser.add_argument("--names", nargs="*", default=[], help="symbols with very many uses")
    parser.add_argument("--samples", type=int, default=21)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern for the labels to time; `headlines` is one")
    parser.add_argument("--warm-only", action="store_true")
    options, wrong = parser.parse_args(), []
    for corpus in options.corpora:
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(corpus, Path(scratch, corpus.name).resolve(), symlinks=True)
            commit_all(folder)
            bench = Bench(folder, Path(scratch, "home"), options)
            print(f"\n## {corpus.name}")
            if re.search(options.only, "headlines"):
                bench.headlines()
            if options.only != "headlines":
                bench.every_tool()
            wrong += bench.wrong
    print(f"\n{len(wrong)} answers failed their check", *wrong, sep="\n")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
