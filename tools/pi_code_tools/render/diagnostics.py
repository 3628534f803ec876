"""Renders diagnostics and the state of servers, for every tool that shows them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pi_code_bridge.analysis.changes.records import Break
from pi_code_bridge.core.diagnostics import SEVERITIES, Diagnostic
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.features.servers import ServerStatus
from pi_code_bridge.workspace.context import Context

from .gaps import gap_text
from .result import Row
from .rows import item, point_label, source_line

_MESSAGE_CHARACTERS = 400


def severities(diagnostics: Sequence[Diagnostic | Break]) -> str:
    """`2 errors, 1 warning`."""
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    return ", ".join(count(counts[severity], severity) for severity in SEVERITIES if counts[severity])


def diagnostic_row(ctx: Context, diagnostic: Diagnostic) -> Row:
    """The finding, then its source line, to stand under its file's name."""
    location, severity, message, code, server = diagnostic
    # What follows a blank line is background, such as every folder that was searched.
    message = clip(" ".join(message.partition("\n\n")[0].split()), _MESSAGE_CHARACTERS)
    text = f"  {point_label(location)} {severity}{code and f' [{code}]'}: {message}"
    fields = item(ctx, location, "semantic", severity=severity, message=message, code=code, server=server)
    return Row(f"{text}\n    {source_line(ctx, location)}".rstrip(), fields)


def running(servers: Sequence[ServerStatus]) -> str:
    return f"{sum(server.state == 'running' for server in servers)} running"


def server_fields(ctx: Context, servers: Sequence[ServerStatus]) -> dict[str, object]:
    return {"languageServers": [_server_entry(ctx, server) for server in servers]}


def _server_entry(ctx: Context, server: ServerStatus) -> dict[str, object]:
    worded = {key: gap_text(ctx, gap) if gap else "" for key, gap in (("error", server.error), ("note", server.note))}
    return server._asdict() | worded


def server_lines(ctx: Context, servers: Sequence[ServerStatus]) -> Iterator[str]:
    for server in servers:
        if server.state != "unavailable":
            state = "starts on need" if server.state == "stopped" else server.state
            name = f"{server.name} {server.version}".rstrip()
            yield f"{name}: {state}; root {ctx.relative(server.root)}; {' '.join(server.extensions)}"
        if server.error:
            yield f"{'unavailable' if server.state == 'unavailable' else '  last error'}: {gap_text(ctx, server.error)}"
        if server.note:
            yield f"  {gap_text(ctx, server.note)}"
