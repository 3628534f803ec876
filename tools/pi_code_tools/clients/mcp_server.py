"""`pi-code-bridge mcp`: the tools over the Model Context Protocol, on standard input and output."""

import asyncio
import json
import os
import signal
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from importlib.metadata import distributions
from itertools import count
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from pi_code_bridge.workspace.context import Context, Workspace, in_thread
from pi_code_bridge.workspace.host import Host
from pi_code_bridge.workspace.lifetime import open_workspace
from pi_code_bridge.workspace.log import open_log
from pi_code_bridge.workspace.memory import tune_interpreter
from pi_code_bridge.workspace.process import kill_tree

from ..registry import manifest
from ..runner import run
from .mistakes import mistakes
from .standalone import PLACES, call_tool

_KEPT_ENTRIES = 5000
_HEARTBEAT_SECONDS = 2
_READ = "Read a text file, or `limit` lines of it from `offset`."
_DETAILS = {
    "type": "object",
    "properties": {
        "status": {"enum": ["complete", "partial", "unavailable"]},
        "text": {"type": "string"},
        "total": {"type": "integer"},
        "items": {"type": "array", "items": {"type": "object"}},
    },
    "required": ["status", "text", "total", "items"],
}


@dataclass
class _Session:
    """It lasts as long as the connection."""

    approved: bool
    saved: deque[dict[str, Any]] = field(default_factory=lambda: deque(maxlen=_KEPT_ENTRIES))
    notices: list[str] = field(default_factory=list)  # for the next result
    mistakes: list[str] = field(default_factory=list)  # in the settings, as last reported


class _McpHost(Host):
    """With `request`, progress goes to that call."""

    def __init__(self, session: _Session, request: ServerRequestContext[Any] | None = None) -> None:
        super().__init__(session.approved)
        self.request = request
        self._session = session
        self._steps = count(1)
        self._loop = asyncio.get_running_loop()

    def progress(self, text: str) -> None:
        if request := self.request:
            report = request.session.report_progress(next(self._steps), message=text)
            asyncio.run_coroutine_threadsafe(report, self._loop)

    def notify(self, text: str, level: str = "info") -> None:
        self._session.notices.append(text)

    def save_entry(self, data: dict[str, Any]) -> None:
        self._session.saved.append(data)

    async def entries(self, key: str, last: int) -> list[dict[str, Any]]:
        return [entry for entry in list(self._session.saved) if key in entry][-last:]


async def _heartbeat(host: Host, name: str) -> None:
    """A language server can load for minutes without a word, and clients give up on a silent call."""
    for beat in count(1):
        await anyio.sleep(_HEARTBEAT_SECONDS)
        host.progress(f"{name}: working for {beat * _HEARTBEAT_SECONDS} s")


class _Connection:
    def __init__(self, workspace: Workspace, approved: bool) -> None:
        self._workspace, self._session = workspace, _Session(approved)
        self._client = workspace.connect(os.getcwd(), _McpHost(self._session))
        self._running: dict[anyio.Event, bool] = {}  # each call's end, and whether it writes

    async def recover(self) -> None:
        """Undoes a refactor whose process died, as pi does when it starts."""
        await run(Context(self._workspace, self._client), "event", "writer_died", None)

    async def call(self, request: ServerRequestContext[Any], params: types.CallToolRequestParams) -> Any:
        host = _McpHost(self._session, request)
        ctx = Context(self._workspace, self._client, host)
        heartbeat = asyncio.create_task(_heartbeat(host, params.name))
        try:
            async with self._turn(manifest()["tools"].get(params.name, {}).get("writes", False)):
                answer = await call_tool(ctx, params.name, params.arguments or {})
        finally:
            heartbeat.cancel()
            host.request = None  # shared work may outlast the call
        notices = [f"! {notice}" for notice in await self._notices(ctx) if notice not in answer["text"]]
        # Some clients show the model the structured result alone, so it holds the text too.
        result = answer["details"] | {"text": "\n".join([answer["text"], *notices])}
        # The SDK cannot send the surrogates that stand for a file name's bytes that are not UTF-8.
        result = json.loads(json.dumps(result, ensure_ascii=False).encode(errors="replace"))
        return types.CallToolResult(
            content=[types.TextContent(text=result["text"])],
            structured_content=result if answer["details"] else None,
            is_error=answer["isError"],
        )

    @asynccontextmanager
    async def _turn(self, writes: bool) -> AsyncIterator[None]:
        """Calls keep their order of arrival, except that those which only read overlap."""
        earlier = [end for end, other_writes in self._running.items() if writes or other_writes]
        self._running[ended := anyio.Event()] = writes
        try:
            for end in earlier:
                await end.wait()
            yield
        finally:
            del self._running[ended]
            ended.set()

    async def _notices(self, ctx: Context) -> list[str]:
        """Each is given once."""
        session, found = self._session, await in_thread(mistakes, ctx)
        notices = [*session.notices, *(mistake for mistake in found if mistake not in session.mistakes)]
        session.notices, session.mistakes = [], found
        return notices


async def _list_tools(request: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
    tools = [
        types.Tool(
            name=name,
            # In pi, the description of `read` is added to pi's own.
            description=f"{_READ} {tool['description']}" if name == "read" else tool["description"],
            input_schema=tool["parameters"],
            output_schema=_DETAILS,
            annotations=types.ToolAnnotations(
                read_only_hint=not tool["writes"], destructive_hint=tool["writes"], open_world_hint=False
            ),
        )
        for name, tool in manifest()["tools"].items()
        if name != "code_tools"  # all are listed, so there is none to load
    ]
    return types.ListToolsResult(tools=tools)


async def serve(approved: bool) -> None:
    """Until standard input ends or a signal comes. Takes every descendant along."""
    tune_interpreter()
    loop, serving = asyncio.get_running_loop(), anyio.CancelScope()
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], lambda *_: loop.call_soon_threadsafe(serving.cancel))
    async with stdio_server() as (incoming, outgoing):
        async with open_workspace(os.getcwd(), PLACES) as workspace:
            connection = _Connection(workspace, approved)
            await connection.recover()
            server = Server(
                "pi-code-bridge",
                version=next((found.version for found in distributions(name="pi-code-bridge")), ""),
                on_list_tools=_list_tools,
                on_call_tool=connection.call,
            )
            with serving:
                await server.run(incoming, outgoing, server.create_initialization_options())
        open_log(workspace.log_path).flush()
        kill_tree(os.getpid())
        os._exit(0)  # the loop would wait for abandoned threads, and for the one that reads standard input
