"""The worker's side of the pipe, with a body that waits, prints and fails on request."""

import os
import subprocess
import sys

import pytest

from pi_code_bridge.worker.wire import PROTOCOL, FrameDecoder, encode
from support.files import CHECKOUT

WORKER = """
import sys, time, anyio
sys.path.insert(0, sys.argv[1])
from pi_code_bridge.worker.dispatch import serve
from pi_code_bridge.workspace.context import in_thread

async def run(ctx, kind, name, args):
    if name == "busy":
        ctx.host.progress("working")
        await in_thread(time.sleep, 600)
    if name == "ask":
        return await ctx.host.ask("question")
    print("stray output", flush=True)
    return 1 / args

serve(run)
"""


class Worker:
    def __init__(self, folder, protocol):
        command = [sys.executable, "-I", "-c", WORKER, CHECKOUT / "bridge"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self._decoder, self._received = FrameDecoder(), []
        self.send(type="hello", protocol=protocol, places=dict.fromkeys(("cwd", "agent_dir", "cache_dir"), str(folder)))
        assert self.receive() == {"type": "hello", "protocol": PROTOCOL}

    def send(self, **message):
        self.process.stdin.write(encode(message))

    def call(self, key, name, args=None):
        self.send(type="call", id=key, kind="tool", name=name, args=args)
        return self.receive()

    def receive(self):
        while not self._received:
            chunk = os.read(self.process.stdout.fileno(), 65536)
            assert chunk, "the worker exited"
            self._received += self._decoder.feed(chunk)
        return self._received.pop(0)


@pytest.fixture
def worker(project):
    started = Worker(project, PROTOCOL)
    with started.process:
        yield started


def test_calls_overlap_stream_progress_and_can_be_cancelled(worker):
    assert worker.call(1, "busy") == {"type": "request", "call": 1, "action": "progress", "args": {"text": "working"}}
    assert worker.call(2, "divide", 4) == {"type": "result", "id": 2, "value": 0.25}
    worker.send(type="cancel", id=1)
    assert worker.receive() == {"type": "error", "id": 1, "message": "Operation aborted"}


def test_a_question_to_pi_gets_its_reply(worker):
    worker.send(type="reply", id=worker.call(1, "ask")["id"], value="yes")
    assert worker.receive() == {"type": "result", "id": 1, "value": "yes"}


def test_a_bug_fails_its_call_alone_and_is_logged(worker, project):
    assert "ZeroDivisionError" in worker.call(1, "divide", 0)["message"]
    assert "Traceback" in (project / "worker.log").read_text()
    assert worker.call(2, "divide", 1)["value"] == 1


def test_the_worker_exits_with_its_input_even_while_busy(worker):
    worker.call(1, "busy")
    worker.process.stdin.close()
    assert worker.process.wait(10) == 0


def test_the_worker_leaves_a_shim_of_another_version(project):
    with Worker(project, PROTOCOL + 1).process as process:
        assert process.wait(10) == 0
