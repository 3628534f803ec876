"""Renders references, for every tool that shows them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from pi_code_bridge.analysis.references import Reference, References
from pi_code_bridge.core.words import count
from pi_code_bridge.workspace.context import Context

from .result import Row
from .rows import by_file, location_row

_HEADINGS = {"definition": "related definitions:", "likely": "likely:", "possible": "possible:"}
_REASONS = {
    "symbol": "of other symbols",
    "library": "of libraries",
    "local": "local",
    "label": "as keywords or keys",
    "arguments": "whose arguments cannot fit",
    "comment": "in comments",
    "string": "in strings",
    "text": "in docs and data",
    "markup": "in markup",
    "language": "in other languages",
    "built": "in build output",
    "scope": "outside the scope",
}
_CALLERS = {
    "override": "overrides {}, so a library can call it",
    "decorator": "@{} may register it, so a framework can call it",
    "entry point": "an entry point in {}",
    "test": "a test",
    "route": "a page or layout, which a framework can show by its path",
    "loader": "its module is called or handed on at {}",
    "autouse": "autouse: every test in its scope runs it",
}
_NAMED_SYMBOLS = 3


def tally(references: Sequence[Reference]) -> str:
    """`172 in 40 files (3 dispatch, 160 possible)`."""
    if not references:
        return "0"
    files = len({reference.location.path for reference in references})
    kinds = Counter(reference.certainty for reference in references if reference.certainty != "confirmed")
    counts = (count(number, kind) if kind == "definition" else f"{number:,} {kind}" for kind, number in kinds.items())
    return f"{len(references):,} in {count(files, 'file')}" + (f" ({', '.join(counts)})" if kinds else "")


def reference_row(ctx: Context, reference: Reference) -> Row:
    location, evidence, role, enclosing, certainty = reference
    label = f"in {enclosing.qualified}" if enclosing else ""
    if enclosing and certainty == "definition":
        label = enclosing.qualified if enclosing.parents else ""
    elif certainty == "dispatch":
        label = f"{label} (dispatch)".lstrip()
    fields = {"role": role, "enclosing": enclosing and enclosing.qualified, "certainty": certainty}
    return location_row(ctx, location, evidence, label, **fields)


def reference_rows(ctx: Context, references: Sequence[Reference]) -> Iterator[Row | str]:
    """Under their files' names; all but the sure uses under a heading of their own."""
    for heading, group in groupby(references, key=lambda reference: _HEADINGS.get(reference.certainty)):
        if heading:
            yield heading
        yield from by_file(reference_row(ctx, reference) for reference in group)


def accounting_lines(found: References) -> Iterator[str]:
    """Who calls the symbol from outside, and what the matches without a row are."""
    yield from (_CALLERS[caller.how].format(caller.name) for caller in found.callers)
    symbols = Counter(
        {other.symbol: n for other, n in found.others.items() if other.reason == "symbol" and other.symbol}
    )
    named = dict(symbols.most_common(_NAMED_SYMBOLS))
    reasons = Counter[str]()
    for other, number in found.others.items():
        if other.reason != "symbol" or other.symbol not in named:
            reasons[_REASONS[other.reason]] += number
    lines = {(row.location.path, row.location.line) for row in found.items} if _REASONS["local"] in reasons else ()
    if lines and all((at.path, at.line) in lines for at, other in found.left if other.reason == "local"):
        reasons["local, on those lines"] = reasons.pop(_REASONS["local"])
    if parts := [f"{number:,} {what}" for what, number in (*named.items(), *reasons.most_common())]:
        yield f"all other matches: {', '.join(parts)}"


def accounting_fields(found: References) -> dict[str, object]:
    fields: dict[str, object] = {"matches": found.matches} if found.available else {}
    if found.callers:
        fields["calledFromOutside"] = [caller._asdict() for caller in found.callers]
    return fields
