"""Real pi in RPC mode, with the extension and a scripted model."""

import json
import os
import queue
import subprocess
import threading
import time
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

from .bridge import Answer
from .files import CHECKOUT, write_files
from .model import MODEL, PROVIDER, ScriptedModel

NODE = str(CHECKOUT / "node_modules/node/bin/node")
PI = [NODE, str(CHECKOUT / "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js")]
WITH_MODEL = ["--provider", PROVIDER, "--model", MODEL]
_CONTROLS = Path(__file__).with_name("controls.js")


@cache
def built_environment():
    """The worker's real environment, built once as a user's would be."""
    script = """
        import { Environment } from "./js-shim/environment.js";
        const environment = new Environment();
        if (!environment.built) await environment.build(() => {});
        console.log(environment.folder);
    """
    run = subprocess.run([NODE, "--input-type=module", "-e", script], cwd=CHECKOUT, stdout=subprocess.PIPE, check=True)
    return Path(run.stdout.decode().strip())


def pi_environment(home, built=True):
    """Variables for a pi whose settings and cache are under `home`. Without `built`, the cache starts empty."""
    cache_dir = Path(home, "cache", "pi-code-bridge")
    cache_dir.mkdir(parents=True, exist_ok=True)
    if built and not (cache_dir / "environments").exists():
        (cache_dir / "environments").symlink_to(built_environment().parent)
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        "PI_CODING_AGENT_DIR": str(Path(home, "agent")),
        "XDG_CACHE_HOME": str(cache_dir.parent),
        "PI_OFFLINE": "1",
        "PI_TELEMETRY": "0",
        "NO_PROXY": "127.0.0.1",
    }


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def survivors(processes):
    def alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if alive(process)]


class Call(NamedTuple):
    answer: Answer
    result: dict  # as pi reports it
    milliseconds: float


class Pi:
    def __init__(self, cwd, home, args=(), extensions=(CHECKOUT,), env=None, built=True, seconds=120):
        self.cwd, self.agent_dir = Path(cwd), Path(home, "agent")
        self.model = ScriptedModel()
        self.events = []  # what pi has printed so far
        self.dialog_answers = []  # for select, confirm, input and editor, in order; others are cancelled
        self._seconds, self._ids, self._incoming = seconds, count(1), queue.SimpleQueue()
        write_files(self.agent_dir, {"models.json": self.model.settings()})
        loaded = [part for path in (*extensions, _CONTROLS) for part in ("--extension", str(path))]
        self.process = subprocess.Popen(
            [*PI, "--mode", "rpc", *WITH_MODEL, *loaded, *args],
            cwd=cwd,
            env=pi_environment(home, built) | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        threading.Thread(target=self._read, daemon=True).start()
        self.rpc("get_state")

    def rpc(self, kind, **fields):
        key = str(next(self._ids))
        self._send({"type": kind, "id": key, **fields})
        response = self.wait_for(lambda event: event["type"] == "response" and event.get("id") == key)
        assert response["success"], response
        return response.get("data")

    def begin(self, *calls):
        """Has the model make `(tool, args)` calls in one message. Give the returned ticket to `finish`."""
        ticket = len(self.events), self.model.plan(*calls) if calls else []
        self.rpc("prompt", message="go")
        return ticket

    def finish(self, ticket):
        start, ids = ticket
        self.wait_for(lambda event: event["type"] == "agent_settled", start)
        calls = []
        for key in ids:
            first, *_, last = (event for event in self.events[start:] if event.get("toolCallId") == key)
            result = last["result"]
            text = "\n".join(block["text"] for block in result["content"] if block["type"] == "text")
            answer = Answer(text, result.get("details"), last["isError"])
            calls.append(Call(answer, result, 1000 * (last["at"] - first["at"])))
        return calls

    def parallel(self, *calls):
        return [call.answer for call in self.finish(self.begin(*calls))]

    def tool(self, name, /, **args):
        return self.parallel((name, args))[0]

    def request(self):
        """What the model is sent for one more prompt."""
        self.parallel()
        return self.model.requests[-1]

    def activate(self, *tools):
        self.rpc("prompt", message="/test-activate " + " ".join(tools))

    def reload(self):
        self.rpc("prompt", message="/test-reload")

    def command(self, line):
        """The text that a slash command shows."""
        start = len(self.events)
        self.rpc("prompt", message=line)
        shown = [
            event["message"] if event.get("method") == "notify" else event["message"]["content"]
            for event in self.events[start:]
            if event.get("method") == "notify" or event["type"] == "message_end"
        ]
        return "\n".join(shown)

    def ui_requests(self, method):
        return [event for event in self.events if event.get("method") == method]

    def wait_for(self, matches, start=None):
        """The first matching event from index `start` on; by default, the next one."""
        for event in self.events[len(self.events) if start is None else start :]:
            if matches(event):
                return event
        while True:
            event = self._incoming.get(timeout=self._seconds)
            assert event, "pi exited"
            self.events.append(event)
            if event.get("method") in ("select", "confirm", "input", "editor"):
                answer = self.dialog_answers.pop(0) if self.dialog_answers else None
                reply = {"cancelled": True} if answer is None else {"value": answer, "confirmed": answer is True}
                self._send({"type": "extension_ui_response", "id": event["id"], **reply})
            if matches(event):
                return event

    def descendants(self):
        return survivors(psutil.Process(self.process.pid).children(recursive=True))

    def worker(self):
        def find():
            children = survivors(psutil.Process(self.process.pid).children())
            return next(
                (child for child in children if "pi_code_tools.clients.pi.serve" in " ".join(child.cmdline())), None
            )

        return wait_until(find)

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(15)
        finally:
            self.process.kill()
            self.model.close()

    def _send(self, record):
        self.process.stdin.write(json.dumps(record).encode() + b"\n")
        self.process.stdin.flush()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                at = time.perf_counter()
                self._incoming.put(json.loads(line) | {"at": at})
        self._incoming.put(None)
