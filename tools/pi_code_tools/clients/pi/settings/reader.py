"""The `/codebase-reader` commands."""

from dataclasses import asdict

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.workspace.config import INHERIT, Config, Scope, parse_settings, settings_text
from pi_code_bridge.workspace.config_writer import save_text, stored
from pi_code_bridge.workspace.context import Context, in_thread

from ....registry import command
from ....render.result import Result
from ..completion import complete_options, options
from . import explorer
from .active_tools import taken_names
from .dialogs import SCOPES, SWITCH, edit, one_of, problems_in, require_ui, save, select, shown_path, without_scope

_LIBRARIES = ("auto", *(library.name for library in explorer.LIBRARIES))
_ACTIONS = ("reinstall", "uninstall")


def _result(ctx: Context, summary: str, lines: list[str]) -> Result:
    return Result(summary, problems_in(ctx, "reader"), lines)


async def _set(ctx: Context, scope: Scope, section: str, key: str, value: object) -> list[str]:
    """Saves the value, and says where."""
    await save(ctx, "reader", scope, {(section, key): value})
    line = f"saved in {shown_path(ctx, 'reader', scope)}"
    if getattr(getattr(ctx.config, section), key) != value:
        line += f", but {shown_path(ctx, 'reader', 'project')} overrides it here"
    return [line]


@command(
    "codebase-reader", "Turn outlines in read on or off: [on|off] [local|global]", complete=options(SWITCH, SCOPES)
)
async def outlines(ctx: Context, args: str) -> Result:
    words, scope = without_scope(args)
    if choice := one_of(words, SWITCH):
        lines = await _set(ctx, scope, "general", "enabled", choice == "on")
    else:
        lines = [f"settings: {shown_path(ctx, 'reader', 'global')}, {shown_path(ctx, 'reader', 'project')}"]
    lines += [line for line in await taken_names(ctx) if line.startswith("`read`")]
    return _result(ctx, f"outlines in read: {'on' if ctx.config.general.enabled else 'off'}", lines)


async def _models(ctx: Context) -> list[str]:
    return [INHERIT, *sorted(set(await ctx.host.ask("models") or ()))]


async def _complete_model(ctx: Context, typed: str) -> list[str]:
    return complete_options(typed, SCOPES, await _models(ctx))


@command(
    "codebase-reader-model", "Choose the Explorer's model: [provider/model] [local|global]", complete=_complete_model
)
async def model(ctx: Context, args: str) -> Result | None:
    words, scope = without_scope(args)
    models, present = await _models(ctx), ctx.config.explorer.model
    if not (chosen := one_of(words, models, "model")):
        await require_ui(ctx, "Name the model: /codebase-reader-model provider/model")
        labels = [f"{INHERIT} (the model that you are using)", *models[1:]]
        title = f"Explorer model ({scope}), now {present}"
        if (index := await select(ctx, title, labels, models.index(present) if present in models else 0)) is None:
            return None
        chosen = models[index]
    lines = await _set(ctx, scope, "explorer", "model", chosen)
    return _result(ctx, f"Explorer model: {ctx.config.explorer.model}", lines + await explorer.install(ctx))


@command(
    "codebase-reader-subagent",
    "Show or choose the Explorer's subagent library: [library|auto] [local|global]",
    complete=options(_LIBRARIES, SCOPES),
)
async def subagent(ctx: Context, args: str) -> Result:
    words, scope = without_scope(args)
    choice = one_of(words, _LIBRARIES, "library")
    lines = await _set(ctx, scope, "subagent", "library", choice) if choice else []
    if choice and choice != "auto" and scope == "global":
        lines += await in_thread(explorer.remove, ctx, choice)
    return _result(ctx, f"subagent library: {ctx.config.subagent.library}", lines + await explorer.install(ctx))


@command("codebase-reader-settings", "Edit codebase-reader.toml: [global|local]", complete=options(SCOPES))
async def settings(ctx: Context, args: str) -> Result | None:
    words, scope = without_scope(args)
    one_of(words, SCOPES)
    path, shown = ctx.config_file("reader", scope).path, shown_path(ctx, "reader", scope)
    await require_ui(ctx, f"Edit {path} yourself.")
    before = await in_thread(stored, path)
    title, text = shown, settings_text(path, before) or _template()
    while (edited := await edit(ctx, title, text)) is not None:
        try:
            parse_settings(shown, edited.encode(errors="replace"))
        except BridgeError as error:
            title, text = f"Not saved. {error}", edited
            continue
        await in_thread(save_text, path, edited, before)
        ctx.config = ctx.load_config()
        await explorer.install(ctx)
        return _result(ctx, f"saved {shown}", [])
    return None


def _template() -> str:
    """The defaults as comments, so that a project's new file overrides nothing by itself."""
    lines = []
    for section in ("general", "parsing", "explorer", "subagent"):
        values = asdict(getattr(Config(), section)).items()
        lines += [f"[{section}]", *(f"# {key} = {explorer.quoted(v)}" for key, v in values if v is not None), ""]
    return "\n".join(lines)


@command("codebase-reader-explorer", "Show, reinstall or uninstall the Explorer subagent", complete=options(_ACTIONS))
async def manage_explorer(ctx: Context, args: str) -> Result:
    action, lines = one_of(args.split(), _ACTIONS), []
    if action == "uninstall" or (action and not ctx.config.explorer.enabled):
        lines = await _set(ctx, "global", "explorer", "enabled", action == "reinstall")
    if action == "uninstall":
        lines += await in_thread(explorer.remove, ctx)
    chosen = ctx.config.explorer
    summary = f"Explorer: model {chosen.model}, thinking {chosen.thinking}, at most {chosen.max_turns} turns"
    return _result(ctx, summary if chosen.enabled else "Explorer: uninstalled", lines + await explorer.install(ctx))
