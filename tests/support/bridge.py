"""The tools in this process, behind blocking calls."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from anyio.from_thread import start_blocking_portal

from pi_code_bridge.workspace.context import Context, Places
from pi_code_bridge.workspace.host import Host
from pi_code_bridge.workspace.lifetime import open_workspace
from pi_code_tools import runner
from pi_code_tools.render.gaps import gap_text

from .files import CHECKOUT, write_files


class Answer(NamedTuple):
    text: str
    details: dict
    isError: bool

    @property
    def status(self):
        return self.details["status"]

    @property
    def places(self):
        return [f"{item['file']}:{item['line']}" for item in self.details["items"]]


class RecordingHost(Host):
    """Keeps what it is told, and answers from `answers`: a value or a function for each action."""

    def __init__(self, approved, answers):
        super().__init__(approved)
        self.requests = []
        self.answers = {"entries": self._entries, **answers}

    def _entries(self, key, last):
        return [told["data"] for told in self.told("saveEntry") if key in told["data"]][-last:]

    def told(self, action):
        return [arguments for name, arguments in self.requests if name == action]

    def tell(self, action, **arguments):
        self.requests.append((action, arguments))

    async def ask(self, action, **arguments):
        self.tell(action, **arguments)
        answer = self.answers.get(action)
        return answer(**arguments) if callable(answer) else answer


class Bridge:
    def __init__(self, cwd, home, approved=False, answers=None):
        self.cwd, self.agent_dir, self.cache_dir = Path(cwd), Path(home, "agent"), Path(home, "cache")
        self.host = RecordingHost(approved, answers or {})
        places = Places(str(self.agent_dir), str(self.cache_dir), str(CHECKOUT / "node_modules/typescript"))
        self._stack = ExitStack()
        self.portal = self._stack.enter_context(start_blocking_portal())
        opening = self.portal.wrap_async_context_manager(open_workspace(str(cwd), places))
        self.workspace = self._stack.enter_context(opening)
        self.client = self.workspace.connect(str(cwd), self.host)

    def context(self):
        return Context(self.workspace, self.client)

    def worded(self, gaps):
        return tuple(gap_text(self.context(), gap) for gap in gaps)

    def engine(self, function, *arguments):
        """Runs `await function(ctx, *arguments)` as one call."""
        return self.portal.call(function, self.context(), *arguments)

    def tool(self, name, /, **args):
        """The answer, or None where `read` leaves it to pi. Bad input raises BridgeError."""
        return self._answer("tool", name, args)

    def command(self, line):
        name, _, args = line.removeprefix("/").partition(" ")
        return self._answer("command", name, args)

    def event(self, name):
        return self.engine(runner.run, "event", name, None)

    def write(self, files):
        write_files(self.cwd, files)

    def close(self):
        self._stack.close()

    def _answer(self, kind, name, args):
        value = self.engine(runner.run, kind, name, args)
        return value and Answer(**value)
