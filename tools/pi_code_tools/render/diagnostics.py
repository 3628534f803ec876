"""Renders diagnostics, for every tool that shows them."""

from collections import Counter
from collections.abc import Sequence

from pi_code_bridge.core.diagnostics import SEVERITIES, Diagnostic
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.workspace.context import Context

from .result import Row
from .rows import item, source_line

_MESSAGE_CHARACTERS = 400


def severities(diagnostics: Sequence[Diagnostic]) -> str:
    """`2 errors, 1 warning`."""
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    return ", ".join(count(counts[severity], severity) for severity in SEVERITIES if counts[severity])


def diagnostic_row(ctx: Context, diagnostic: Diagnostic) -> Row:
    """The finding, then its source line, to stand under its file's name."""
    location, severity, message, code, server = diagnostic
    # What follows a blank line is background, such as every folder that was searched.
    message = clip(" ".join(message.partition("\n\n")[0].split()), _MESSAGE_CHARACTERS)
    text = f"  {location.line}:{location.character} {severity}{code and f' [{code}]'}: {message}"
    fields = item(ctx, location, "semantic", severity=severity, message=message, code=code, server=server)
    return Row(f"{text}\n    {source_line(ctx, location)}".rstrip(), fields)
