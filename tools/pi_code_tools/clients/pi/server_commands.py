"""`/lsp` and `/lsp-restart`."""

from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.words import count
from pi_code_bridge.features import servers
from pi_code_bridge.workspace.context import Context

from ...registry import command
from ...render.diagnostics import running, server_fields, server_lines
from ...render.result import Result, finish
from ..mistakes import mistakes
from .settings.active_tools import taken_names
from .settings.notices import ignored_keys


@command("lsp", "Show each language server's state, and what is missing")
async def show(ctx: Context, args: str) -> Result:
    found = await servers.servers(ctx)
    files = [ctx.config_file("lsp", scope).path for scope in ("global", "project")]
    return Result(
        f"language servers: {running(found.items)}",
        found.with_items(found.items, *(Gap("settings_mistake", detail=mistake) for mistake in mistakes(ctx))),
        [
            *(list(server_lines(ctx, found.items)) or ["no file here has a known language server"]),
            *await taken_names(ctx),
            *ignored_keys(ctx),
            f"settings: {', '.join(map(ctx.relative, files))}",
            f"log: {ctx.workspace.log_path}",
        ],
        server_fields(ctx, found.items[:100]),
    )


@command("supi-ci-status", "Show language servers and settings problems in an overlay")
async def overlay(ctx: Context, args: str) -> Result | None:
    result = await show(ctx, args)
    return None if result and await ctx.host.ask("overlay", text=finish(ctx, result)["text"]) else result


@command("lsp-restart", "Stop all language servers; each starts again when it is needed")
async def restart(ctx: Context, args: str) -> Result:
    return Result(f"stopped {count(await servers.restart(ctx), 'language server')}", Found())
