"""How tools, commands and event handlers are declared, and found again by name."""

import json
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints

from pi_code_bridge.workspace.context import Context

from .render.result import Result

MANIFEST_PATH = Path(__file__).with_name("manifest.json")

Body = TypeVar("Body", bound=Callable[[Context, Any], Awaitable[Result | None]])
Completer = Callable[[Context, str], Awaitable[list[str]]]
Handler = Callable[[Context], Awaitable[object]]


class Entry(NamedTuple):
    run: Callable[[Context, Any], Awaitable[Result | None]]
    declared: dict[str, object]  # its entry in the manifest
    params: Any = None  # a tool's dataclass
    complete: Completer | None = None  # a command's: from the arguments typed so far to whole argument strings


TOOLS: dict[str, Entry] = {}
COMMANDS: dict[str, Entry] = {}
HANDLERS: dict[str, list[Handler]] = {}


def tool(name: str, description: str, active: bool = False, writes: bool = False) -> Callable[[Body], Body]:
    """Declares `async def body(ctx, params: SomeDataclass)`. Field names are the names on the wire.

    An `active` tool is declared to the model from the start. Later calls wait for one that `writes` to the project.
    """

    def declare(run: Body) -> Body:
        declared = {"module": run.__module__, "description": description, "active": active, "writes": writes}
        TOOLS[name] = Entry(run, declared, get_type_hints(run)["params"])
        return run

    return declare


def command(
    name: str, description: str, for_model: bool = False, complete: Completer | None = None
) -> Callable[[Body], Body]:
    """Declares `async def body(ctx, args: str)`. With `for_model`, its output goes into the model's context."""

    def declare(run: Body) -> Body:
        declared = {"module": run.__module__, "description": description, "forModel": for_model}
        COMMANDS[name] = Entry(run, declared | {"completes": complete is not None}, complete=complete)
        return run

    return declare


def on(event: str) -> Callable[[Handler], Handler]:
    """Handles one of the events that js-shim/extension.js forwards."""

    def declare(handler: Handler) -> Handler:
        HANDLERS.setdefault(event, []).append(handler)
        return handler

    return declare


@cache
def manifest() -> dict[str, Any]:
    """The committed description of everything declared. It says which module to import, so a call loads no other."""
    loaded: dict[str, Any] = json.loads(MANIFEST_PATH.read_bytes())
    return loaded


async def usable_tools(ctx: Context) -> set[str]:
    """Ours, apart from those that the client refuses or another extension holds. Any active `read` will do."""
    if (known := await ctx.host.ask("tools")) is None:
        return set(manifest()["tools"])
    return {t["name"] for t in known if (t["active"] if t["name"] == "read" else t["ours"] and not t["refused"])}
