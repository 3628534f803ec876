"""`/lsp` and `/lsp-restart`."""

from collections.abc import Iterator, Sequence

from pi_code_bridge.core.found import Found
from pi_code_bridge.core.words import count
from pi_code_bridge.lsp import status
from pi_code_bridge.workspace.context import Context

from ...registry import command
from ...render.result import Result
from .settings.active_tools import taken_names
from .settings.notices import ignored_keys, mistakes


def server_lines(ctx: Context, servers: Sequence[status.ServerStatus]) -> Iterator[str]:
    for server in servers:
        if server.state == "unavailable":
            yield f"unavailable: {server.error}"
            continue
        state = "starts on need" if server.state == "stopped" else server.state
        name = f"{server.name} {server.version}".rstrip()
        yield f"{name}: {state}; root {ctx.relative(server.root)}; {' '.join(server.extensions)}"
        yield from [f"  last error: {server.error}"] * bool(server.error) + [f"  {server.note}"] * bool(server.note)


@command("lsp", "Show each language server's state, and what is missing")
async def show(ctx: Context, args: str) -> Result:
    found = await status.servers(ctx)
    running = sum(server.state == "running" for server in found.items)
    files = [ctx.config_file("lsp", scope).path for scope in ("global", "project")]
    return Result(
        f"language servers: {running} running",
        found.with_items(found.items, *mistakes(ctx)),
        [
            *(list(server_lines(ctx, found.items)) or ["no file here has a known language server"]),
            *await taken_names(ctx),
            *ignored_keys(ctx),
            f"settings: {', '.join(map(ctx.relative, files))}",
            f"log: {ctx.workspace.log_path}",
        ],
        {"languageServers": [server._asdict() for server in found.items[:100]]},
    )


@command("lsp-restart", "Stop all language servers; each starts again when it is needed")
async def restart(ctx: Context, args: str) -> Result:
    return Result(f"stopped {count(await status.restart(ctx), 'language server')}", Found())
