"""Mistakes in the settings files, which every client reports."""

from collections.abc import Iterator

from pi_code_bridge.core.structure import unknown_name
from pi_code_bridge.workspace.context import Context

from ..registry import manifest
from ..render.gaps import gap_text


def mistakes(ctx: Context) -> list[str]:
    config = ctx.config
    found = [problem for problems in config.problems.values() for problem in problems]
    if config.server_switches or any(config.servers.values()):
        found += _about_servers(ctx)
    tools, chosen = manifest()["tools"], config.workflow.activeTools
    for name in chosen if isinstance(chosen, list) else ():
        if name not in tools:
            found.append(f"supi/config.json: code-intelligence.activeTools: {unknown_name('tool', name, tools)}")
    return found


def _about_servers(ctx: Context) -> Iterator[str]:
    from pi_code_bridge.features import servers  # slow to import, and most settings name no server

    config = ctx.config
    yield from (gap_text(ctx, gap) for gap in servers.mistakes(ctx))
    known = [*servers.LANGUAGE_NAMES, *servers.SERVER_NAMES, *config.servers["global"], *config.servers["project"]]
    for name in config.server_switches:
        if name not in known:
            yield f"supi/config.json: lsp.servers: {unknown_name('server', name, known)}"
