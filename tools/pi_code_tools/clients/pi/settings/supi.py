"""`/supi-settings`: a menu, or one change given as arguments."""

from collections.abc import Sequence

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import unique
from pi_code_bridge.features.servers import LANGUAGE_NAMES, SERVER_NAMES, stop
from pi_code_bridge.workspace.config import Config, Scope, load_config
from pi_code_bridge.workspace.context import Context

from ....registry import command
from ....render.result import Result
from ..completion import complete_options, offer
from . import active_tools
from .dialogs import SCOPES, SWITCH, edit, one_of, problems_in, save, select, shown_path, without_scope

_SECTION = "code-intelligence"
_SETTINGS = ("disable", "enable", "instructions", "overview", "tools")
_TOOL_SETS = ("default", "all")


def _servers(config: Config) -> tuple[str, ...]:
    return unique([*LANGUAGE_NAMES, *config.servers["global"], *config.servers["project"], *config.server_switches])


async def _complete(ctx: Context, typed: str) -> list[str]:
    servers, tools = _servers(ctx.config), [*_TOOL_SETS, *active_tools.switchable()]
    values = {"disable": servers, "enable": servers, "instructions": (), "overview": SWITCH, "tools": tools}
    *earlier, word = typed.split(" ")
    if setting := next((name for name in earlier if name in values), None):
        return offer(typed, word, (value for value in values[setting] if value not in earlier))
    return complete_options(typed, _SETTINGS, SCOPES)


@command(
    "supi-settings",
    "Set disabled servers, instruction files, the overview and active tools: [setting value] [local|global]",
    complete=_complete,
)
async def settings(ctx: Context, args: str) -> Result | None:
    words, scope = without_scope(args.replace(",", " "), "project")
    if setting := one_of(words[:1], _SETTINGS, "setting"):
        if len(words) == 1:
            raise BridgeError(f"Give a value after `{setting}`, or run /supi-settings alone for a menu.")
        await _change(ctx, scope, setting, words[1:])
    elif await ctx.host.ask("hasUI"):
        await _menu(ctx, scope)
        return None
    lines = _describe(_as_seen(ctx, scope))
    overriding = [f"in this project: {line}" for line in _describe(ctx.config) if line not in lines]
    summary = f"{'saved in' if setting else 'settings of'} {shown_path(ctx, 'supi', scope)}"
    return Result(summary, problems_in(ctx, "supi"), lines + overriding)


def _as_seen(ctx: Context, scope: Scope) -> Config:
    """A project's settings lie over the global ones."""
    return ctx.config if scope == "project" else load_config([ctx.config_file("supi", scope)])


def _disabled(config: Config) -> list[str]:
    return [name for name, enabled in config.server_switches.items() if not enabled]


def _describe(config: Config) -> list[str]:
    workflow = config.workflow
    tools = "default" if workflow.activeTools is None else workflow.activeTools
    return [
        f"Disabled servers: {', '.join(_disabled(config)) or 'none'}",
        f"Instruction files: {', '.join(workflow.instructionFileNames) or 'none'}",
        f"Overview in the system prompt of new sessions: {'on' if workflow.overview else 'off'}",
        f"Active tools: {tools if isinstance(tools, str) else ', '.join(tools) or 'none'}",
    ]


async def _change(ctx: Context, scope: Scope, setting: str, values: Sequence[str]) -> None:
    changes: dict[tuple[str, ...], object]
    if setting == "instructions":
        changes = {(_SECTION, "instructionFileNames"): list(values)}
    elif setting == "overview":
        changes = {(_SECTION, "overview"): one_of(values, SWITCH) == "on"}
    elif setting == "tools":
        changes = {(_SECTION, "activeTools"): _tool_setting(ctx, scope, values)}
    else:
        known = [*_servers(ctx.config), *SERVER_NAMES]
        names = [str(one_of([value], known, "server")) for value in values]
        changes = {("lsp", "servers", name, "enabled"): setting == "enable" for name in names}
    before = ctx.config.workflow
    await save(ctx, "supi", scope, changes)
    if setting == "tools":
        active_tools.switch(ctx, before)
    elif setting == "disable":
        stop(ctx, _disabled(ctx.config))


def _tool_setting(ctx: Context, scope: Scope, values: Sequence[str]) -> object:
    if list(values) == ["all"]:
        return "all"
    if list(values) != ["default"]:
        return [one_of([value], active_tools.switchable(), "tool") for value in values]
    # Without the key, a project would inherit the global choice.
    inherits = scope == "project" and _as_seen(ctx, "global").workflow.activeTools is not None
    return active_tools.wanted(Config().workflow) if inherits else None


async def _menu(ctx: Context, scope: Scope) -> None:
    choice: int | None = 0
    while True:
        config = _as_seen(ctx, scope)
        rows = [*_describe(config), f"Scope: {scope}"]
        match choice := await select(ctx, f"Settings in {shown_path(ctx, 'supi', scope)}", rows, choice or 0):
            case 0:
                await _server_menu(ctx, scope)
            case 1:
                text = await edit(ctx, "Instruction files, one a line", "\n".join(config.workflow.instructionFileNames))
                if text is not None:
                    await _change(ctx, scope, "instructions", [*filter(None, map(str.strip, text.splitlines()))])
            case 2:
                await _change(ctx, scope, "overview", ["off" if config.workflow.overview else "on"])
            case 3:
                await _tool_menu(ctx, scope)
            case 4:
                scope = "global" if scope == "project" else "project"
            case _:
                return


async def _server_menu(ctx: Context, scope: Scope) -> None:
    names, index = _servers(ctx.config), 0
    while True:
        disabled = _disabled(_as_seen(ctx, scope))
        rows = [f"{name}: {'disabled' if name in disabled else 'enabled'}" for name in names]
        if (chosen := await select(ctx, "Language servers", rows, index)) is None:
            return
        await _change(ctx, scope, "enable" if names[index := chosen] in disabled else "disable", [names[index]])


async def _tool_menu(ctx: Context, scope: Scope) -> None:
    names, index = [*_TOOL_SETS, *active_tools.switchable()], 0
    while True:
        active = active_tools.wanted(_as_seen(ctx, scope).workflow)
        rows = [f"{name}: {'active' if name in active else 'on demand'}" for name in active_tools.switchable()]
        rows = ["Use the default set", "Activate all", *rows]
        if (chosen := await select(ctx, "Tools that the model is always told about", rows, index)) is None:
            return
        name = names[index := chosen]
        await _change(ctx, scope, "tools", [name] if name in _TOOL_SETS else sorted({name} ^ {*active}))
