"""Renders references, for every tool that shows them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pi_code_bridge.analysis.references import Reference
from pi_code_bridge.core.words import count
from pi_code_bridge.workspace.context import Context

from .result import Row
from .rows import by_file, location_row


def tally(references: Sequence[Reference]) -> str:
    """`172 in 40 files (170 unconfirmed)`."""
    files = len({reference.location.path for reference in references})
    unconfirmed = sum(not reference.confirmed for reference in references)
    return f"{len(references):,} in {count(files, 'file')}" + (f" ({unconfirmed:,} unconfirmed)" if unconfirmed else "")


def reference_row(ctx: Context, reference: Reference) -> Row:
    enclosing = reference.enclosing.qualified if reference.enclosing else None
    label = f"in {enclosing}" if enclosing else ""
    return location_row(ctx, reference.location, reference.evidence, label, role=reference.role, enclosing=enclosing)


def reference_rows(ctx: Context, references: Sequence[Reference]) -> Iterator[Row | str]:
    """Under their files' names; the unconfirmed ones under a heading of their own."""
    for confirmed, group in groupby(references, key=lambda reference: reference.confirmed):
        if not confirmed:
            yield "unconfirmed:"
        yield from by_file(reference_row(ctx, reference) for reference in group)
