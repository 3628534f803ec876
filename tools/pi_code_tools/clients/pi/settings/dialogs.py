"""What the settings commands share: their arguments, their dialogs and the saving of a change."""

from collections.abc import Mapping, Sequence

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.structure import unknown_name
from pi_code_bridge.workspace.config import Scope, Topic
from pi_code_bridge.workspace.config_writer import set_values
from pi_code_bridge.workspace.context import Context, in_thread

SCOPES = ("global", "local")
SWITCH = ("on", "off")
_SCOPE_NAMED: dict[str, Scope] = {"global": "global", "local": "project", "project": "project"}


def without_scope(args: str, default: Scope = "global") -> tuple[list[str], Scope]:
    words = args.split()
    scopes = {_SCOPE_NAMED[word.lower()] for word in words if word.lower() in _SCOPE_NAMED}
    if len(scopes) > 1:
        raise BridgeError("Give one scope: global or local.")
    return [word for word in words if word.lower() not in _SCOPE_NAMED], next(iter(scopes), default)


def one_of(words: Sequence[str], known: Sequence[str], what: str = "argument") -> str | None:
    """The one word, as `known` spells it. None if there is no word."""
    spelt = {name.lower(): name for name in known}
    for word in words:
        if word.lower() not in spelt:
            raise BridgeError(unknown_name(what, word, known))
    if len(words) > 1:
        raise BridgeError(f"Give only one of {', '.join(words)}.")
    return spelt[words[0].lower()] if words else None


async def require_ui(ctx: Context, instead: str) -> None:
    if not await ctx.host.ask("hasUI"):
        raise BridgeError(f"This mode of pi has no dialogs. {instead}")


async def select(ctx: Context, title: str, options: Sequence[str], selected: int = 0) -> int | None:
    """The index of the user's choice from a searchable list."""
    index: int | None = await ctx.host.ask("select", title=title, options=list(options), selected=selected)
    return index


async def edit(ctx: Context, title: str, text: str) -> str | None:
    edited: str | None = await ctx.host.ask("edit", title=title, text=text)
    return edited


def shown_path(ctx: Context, topic: Topic, scope: Scope) -> str:
    return ctx.relative(ctx.config_file(topic, scope).path)


def problems_in(ctx: Context, topic: Topic) -> Found[object]:
    return Found(gaps=tuple(ctx.config.gaps(topic)))


async def save(ctx: Context, topic: Topic, scope: Scope, changes: Mapping[tuple[str, ...], object]) -> None:
    await in_thread(set_values, ctx.config_file(topic, scope).path, changes)
    ctx.config = ctx.load_config()
