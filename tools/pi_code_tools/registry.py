"""How tools, commands and event handlers are declared, and found again by name."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from pi_code_bridge.workspace.context import Context

from .render.result import Result

MANIFEST_PATH = Path(__file__).with_name("manifest.json")

ToolBody = TypeVar("ToolBody", bound=Callable[[Context, Any], Awaitable[Result | None]])
CommandBody = Callable[[Context, str], Awaitable[Result | None]]
Completer = Callable[[Context, str], Awaitable[list[str]]]
Handler = Callable[[Context], Awaitable[object]]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    active: bool  # declared to the model from the start
    writes: bool  # to the project's files, so later calls wait for it
    params: type
    run: Callable[[Context, Any], Awaitable[Result | None]]


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    for_model: bool  # its output goes into the model's context
    complete: Completer | None  # from the arguments typed so far to whole argument strings
    run: CommandBody


TOOLS: dict[str, Tool] = {}
COMMANDS: dict[str, Command] = {}
HANDLERS: dict[str, list[Handler]] = {}


def tool(name: str, description: str, active: bool = False, writes: bool = False) -> Callable[[ToolBody], ToolBody]:
    """Declares `async def body(ctx, params: SomeDataclass)`. Field names are the names on the wire."""

    def declare(run: ToolBody) -> ToolBody:
        TOOLS[name] = Tool(name, description, active, writes, get_type_hints(run)["params"], run)
        return run

    return declare


def command(
    name: str, description: str, for_model: bool = False, complete: Completer | None = None
) -> Callable[[CommandBody], CommandBody]:
    def declare(run: CommandBody) -> CommandBody:
        COMMANDS[name] = Command(name, description, for_model, complete, run)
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
