"""The Explorer subagent's definition, for each subagent library.

Every running pi shares the agent files, so none is removed at exit, and each pi brings them in line with its own
settings just before it delegates.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.workspace.config import INHERIT, Explorer
from pi_code_bridge.workspace.config_writer import replace_file, stored
from pi_code_bridge.workspace.context import Context, in_thread

from ....registry import on
from ....render.gaps import wording
from .active_tools import pi_tools

_SHIM = Path(__file__).parents[5] / "js-shim"
SHIPPED_PATH = _SHIM / "agents" / "explorer.md"
_PI_TOOLS = ("read", "grep", "find", "ls")
_MARK = "---\n# Written by pi-code-bridge, which leaves this file alone once you edit it. "
_NAMED_EXPLORER = re.compile(rb"^name:\s*[\"']?explorer[\"']?\s*$", re.MULTILINE | re.IGNORECASE)


def quoted(value: object) -> str:
    """A scalar on one line, in a form that is both YAML and TOML."""
    return json.dumps(value, ensure_ascii=False)


def _agent() -> dict[str, Any]:
    """Read on need, as every start of pi waits for this module."""
    return wording("explorer")


def _definition(settings: Explorer, **fields: object) -> str:
    """An agent file from its second line on."""
    fields = {**fields, "description": _agent()["description"], "thinking": settings.thinking}
    fields |= {} if settings.model == INHERIT else {"model": settings.model}
    return "".join(f"{key}: {quoted(value)}\n" for key, value in fields.items()) + f"---\n\n{_agent()['prompt']}"


def _for_pi_subagents(settings: Explorer, entry: str) -> str:
    tools = ", ".join((*_PI_TOOLS, *_agent()["tools"]))
    return _definition(settings, name="explorer", tools=tools, subagentOnlyExtensions=entry, advertise=True)


def _for_tintinweb(settings: Explorer, entry: str) -> str:
    # It has no `name`, so pi-subagents, which scans the same folder, passes over it.
    tools = ", ".join((*_PI_TOOLS, *(f"ext:pi-code-bridge/{tool}" for tool in ("read", *_agent()["tools"]))))
    return _definition(settings, tools=tools, extensions=["pi-code-bridge", entry], max_turns=settings.max_turns)


def shipped() -> str:
    """The file that pi-subagents finds through package.json."""
    return "---\n" + _for_pi_subagents(Explorer(), "../index.ts")


class Library(NamedTuple):
    name: str
    tool: str  # the one that delegates
    file: str  # below the agents folder
    define: Callable[[Explorer, str], str]
    reads_packages: bool


LIBRARIES = (
    Library("pi-subagents", "subagent", "pi-code-bridge/explorer.md", _for_pi_subagents, True),
    Library("@tintinweb/pi-subagents", "Agent", "explorer.md", _for_tintinweb, False),
)


async def install(ctx: Context) -> list[str]:
    """Writes the files that the installed libraries need, and describes the state of each library."""
    tools, lines = await pi_tools(ctx), []
    as_package = any(tool["ours"] and tool["installed"] for tool in tools)
    for library in LIBRARIES:
        if not any(tool["name"] == library.tool and "pi-subagents" in tool["owner"] for tool in tools):
            state = f"not installed; to get it: pi install npm:{library.name}"
        elif not ctx.config.explorer.enabled or ctx.config.subagent.library not in ("auto", library.name):
            state = "installed; by the settings, no agent file is written for it"
            if as_package and library.reads_packages:
                state += ", but it finds the one in this package"
        else:
            state = await in_thread(_provide, ctx, library, as_package and library.reads_packages)
        lines.append(f"{library.name}: {state}")
    return lines


async def keep_current(ctx: Context) -> None:
    try:
        await install(ctx)
    except BridgeError as error:
        ctx.host.notify(f"pi-code-bridge: the Explorer was not set up. {error}", "warning")


for _event in ("session_start", *(f"before {library.tool}" for library in LIBRARIES)):
    on(_event)(keep_current)


def remove(ctx: Context, spared: str = "") -> list[str]:
    """Our files, apart from one library's."""
    paths = [_folder(ctx) / library.file for library in LIBRARIES if library.name != spared]
    return [f"removed {path}" for path in paths if _remove_if_ours(path)]


def _remove_if_ours(path: Path) -> bool:
    try:
        if ours := _is_ours(path):
            path.unlink(missing_ok=True)
    except OSError as error:
        raise BridgeError(f"Cannot remove {path}: {error.strerror}.") from None
    return ours


def _provide(ctx: Context, library: Library, finds_shipped: bool) -> str:
    path, settings = _folder(ctx) / library.file, ctx.config.explorer
    if other := next(_others(ctx, path), None):
        _remove_if_ours(path)  # it could hide the user's
        return f"{other} is not ours and is left alone; delete it to get our Explorer"
    if finds_shipped and library.define(settings, "") == library.define(Explorer(), "") and not path.exists():
        return f"the Explorer is {SHIPPED_PATH}"
    data = _signed(library.define(settings, (_SHIM / "index.ts").as_posix()).encode(errors="replace"))
    if stored(str(path)) != data:
        replace_file(str(path), data)
    return f"the Explorer is {path}"


def _folder(ctx: Context) -> Path:
    return Path(ctx.workspace.places.agent_dir, "agents")


def _signed(definition: bytes) -> bytes:
    return f"{_MARK}{hashlib.sha256(definition).hexdigest()[:12]}\n".encode() + definition


def _is_ours(path: Path) -> bool:
    """Written by us, and not edited since."""
    with suppress(BridgeError):
        data = stored(str(path))
        return data == _signed(data.split(b"\n", 2)[-1])
    return False


def _others(ctx: Context, wanted: Path) -> Iterator[Path]:
    """Someone else's files that are in the way, or that define an agent of the same name."""
    if os.path.lexists(wanted) and not _is_ours(wanted):
        yield wanted
    for path in sorted(_folder(ctx).glob("*.md" if wanted.parent == _folder(ctx) else "**/*.md")):
        with suppress(BridgeError):
            if _NAMED_EXPLORER.search(stored(str(path))) and not _is_ours(path):
                yield path
