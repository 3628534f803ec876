"""Compares semantic_grep with ripgrep on generated patterns: python tests/bench/grep_parity.py FOLDER [SEED]"""

import random
import re
import subprocess
import sys
import tempfile
import time
from statistics import median

from pi_code_bridge.analysis.catalog import index_of
from pi_code_bridge.features.search.grep import matching_lines
from pi_code_bridge.features.search.regex import LinePattern
from pi_code_bridge.features.search.scopes import sources_in
from support.bridge import Bridge

PATTERNS = 200
# {a} and {b} are words of one line, {c} is the start of {a}, {u} is a word that is not ASCII.
SHAPES = [
    r"{a}",
    r"\b{a}\b",
    r"{a}.*{b}",
    r"{a}|{b}",
    r"^\s*{a}",
    r"{b}\W*$",
    r"{c}\w+",
    r"\w+{b}\(",
    r"(def|class)\s+{c}",
    r"{c}[a-z_]{{2,6}}\b",
    r"{a}\s+\S+",
    r"{a}[^x]*{b}",
    r"(?i){a}",
    r"\B{b}",
    r"{a}\(.*\)",
    r"{c}\w*\s*=\s*\d+",
    r"{u}",
    r"\b{u}\b",
    r"{u}\s\w+",
    r"(?i){u}",
    r"({a}|{b})[\W\d]",
    r"{c}.?.?\b",
]


def generate(sources, rng):
    wide = [source for source in sources if not source.data.isascii()] or sources

    def words(among, pattern, least):
        for _ in range(10_000):
            line = rng.choice(rng.choice(among).data.decode(errors="replace").split("\n"))
            if len(found := re.findall(pattern, line[:300])) >= least:
                return found
        return ["none"] * least

    code = [source for source in sources if not source.path.endswith(".po")]
    for number in range(PATTERNS):
        found = words(code, r"[A-Za-z_]\w{3,}", 2)
        a, b = (found[at] for at in sorted(rng.sample(range(len(found)), 2)))
        u = rng.choice(words(wide, r"\w*[^\W\x00-\x7f]\w+", 1))
        yield SHAPES[number % len(SHAPES)].format(a=a, b=b, c=a[:4], u=u), rng.random() < 0.15


async def every_line(ctx, pattern, ignore_case):
    sources = await sources_in(ctx, None)
    found = await matching_lines(ctx, sources, LinePattern(pattern, False, ignore_case), sys.maxsize)
    return {(ctx.relative(location.path), location.line) for location in found.items}


async def text_files(ctx):
    return sorted((await sources_in(ctx, None)).items, key=lambda source: source.path)


def main(folder, seed="1"):
    with tempfile.TemporaryDirectory() as home:
        bridge = Bridge(folder, home)
        bridge.engine(index_of)  # warm: hits are labelled without parsing
        ours, theirs, different = [], [], 0
        for pattern, ignore_case in generate(bridge.engine(text_files), random.Random(int(seed))):
            command = ["rg", "--hidden", "-g", "!.git", "-n", "--null", "-i" if ignore_case else "-s", "-e", pattern]
            start = time.perf_counter()
            output = subprocess.run([*command, "."], cwd=folder, capture_output=True, check=False).stdout
            theirs.append(time.perf_counter() - start)
            start = time.perf_counter()
            total = bridge.tool("semantic_grep", pattern=pattern, ignoreCase=ignore_case).details["total"]
            ours.append(time.perf_counter() - start)
            expected = {(path.decode(), int(line)) for path, line in re.findall(rb"(?m)^\./(.*?)\0(\d+):", output)}
            if (wrong := expected ^ bridge.engine(every_line, pattern, ignore_case)) or total != len(expected):
                different += 1
                print(f"differs: {pattern} ({len(wrong)} of {len(expected)} lines) {sorted(wrong)[:2]}")
        bridge.close()
    print(f"{PATTERNS - different} of {PATTERNS} patterns give exactly ripgrep's lines")
    print(f"median: {median(ours) * 1000:.0f} ms against ripgrep's {median(theirs) * 1000:.0f} ms")
    print(f"slowest: {max(ours) * 1000:.0f} ms against {max(theirs) * 1000:.0f} ms")
    return different > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
