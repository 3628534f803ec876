"""Renders what a change leaves broken, for health, review and impact."""

from typing import Any

from pi_code_bridge.analysis.changes.records import Break
from pi_code_bridge.workspace.context import Context

from .gaps import wording
from .result import Row
from .rows import item, place, point_label, source_line

_UNSURE = ("likely", "possible")


def _message(one: Break) -> str:
    misfit = wording("misfits")[one.misfit].format(parameter=one.parameter) if one.misfit else ""
    if one.kind == "override":
        misfit = wording("shortfalls")[one.misfit].format(parameter=one.parameter)
    text: str = wording("breaks")[one.kind].format(subject=one.subject, parameter=one.parameter, misfit=misfit)
    return text


def _doubt(one: Break) -> str:
    return f" ({one.certainty})" if one.certainty in _UNSURE else ""


def break_item(ctx: Context, one: Break) -> dict[str, Any]:
    fields = {"severity": one.severity, "message": _message(one), "code": one.kind, "certainty": one.certainty}
    return item(ctx, one.location, one.evidence, **fields)


def break_row(ctx: Context, one: Break) -> Row:
    """As a diagnostic is shown, under its file's name."""
    at = one.location
    text = f"  {point_label(at)} {one.severity}{_doubt(one)}: {_message(one)}"
    return Row(f"{text}\n    {source_line(ctx, at)}", break_item(ctx, one))


def break_line(ctx: Context, one: Break) -> str:
    """Under a sentence that says what is wrong."""
    return f"  {place(ctx, one.location)}{_doubt(one)}: {source_line(ctx, one.location)}"
