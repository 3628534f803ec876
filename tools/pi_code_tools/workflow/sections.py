"""Answers made of several lists, each with its own evidence, status and cap."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from pi_code_bridge.analysis.imports import Dependency
from pi_code_bridge.analysis.tests import TestFile
from pi_code_bridge.core.found import Evidence, Found, merged
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.words import clip, some
from pi_code_bridge.workspace.context import Context

from ..render.result import Result, Row
from ..render.rows import item, place

T = TypeVar("T")
_MAX_READ_NEXT = 4
_MAX_READ_LINES = 200
_MAX_LABELS = 5


class Section(NamedTuple):
    name: str
    basis: str  # the evidence, as the heading gives it
    found: Found[Any]
    rows: list[Row | str]

    @property
    def shown(self) -> int:
        return sum(isinstance(row, Row) for row in self.rows)


class Reading(NamedTuple):
    """Lines that are worth reading next."""

    path: str
    first: int
    last: int


def section(name: str, basis: str, found: Found[T], row: Callable[[T], Row], most: int) -> Section:
    return Section(name, basis, found, [_indented(row(one)) for one in found.items[:most]])


def _indented(row: Row) -> Row:
    return Row("  " + row.text.lstrip(), row.item)


def sectioned(
    ctx: Context,
    summary: str,
    head: Iterable[str],
    sections: Sequence[Section],
    readings: Iterable[Reading] = (),
    fields: dict[str, Any] | None = None,
    gaps: Sequence[Gap] = (),
) -> Result:
    """Unavailable only if every section is. A gap is said once, however many sections it touches."""

    def body() -> Iterator[Row | str]:
        yield from head
        for one in sections:
            yield _heading(one)
            yield from (Row(r.text, r.item | {"section": one.name}) if isinstance(r, Row) else r for r in one.rows)
        if read_next:
            yield "Read Next: " + ", ".join("{file}:{startLine}-{endLine}".format(**one) for one in read_next)

    read_next = [
        {"file": ctx.relative(path), "startLine": first, "endLine": min(last, first + _MAX_READ_LINES - 1)}
        for path, first, last in list(dict.fromkeys(readings))[:_MAX_READ_NEXT]
    ]
    described = {s.name: {"status": s.found.status, "total": s.found.total, "evidence": s.basis} for s in sections}
    found = merged(one.found for one in sections)
    return Result(
        summary,
        found.with_items(found.items, *gaps),
        body(),
        {"sections": described, "readNext": read_next, **(fields or {})},
        more="raise maxResults",
    )


def _heading(one: Section) -> str:
    found = one.found
    if not found.available:
        return f"{one.name}: unavailable"
    size = f"{one.shown:,} of {found.total:,}" if one.shown < found.total else f"{found.total:,}"
    return f"{one.name} ({one.basis}): {size if found.total else 'none found' if found.gaps else 'none'}"


def file_row(ctx: Context, path: str, label: str = "", evidence: Evidence = "structural", **more: object) -> Row:
    """A file or folder as a whole."""
    file = ctx.relative(path)
    return Row(f"{file}{label}", {"file": file, "line": 1, "evidence": evidence, **more})


def dependency_row(ctx: Context, dependency: Dependency) -> Row:
    """`12: module (names) -> file`; with no arrow it is from outside the project."""
    location, imported, paths = dependency
    files, names = [ctx.relative(path) for path in paths], some([name for name, _ in imported.names], 5)
    text = f"{location.line}: {clip(imported.module, 120)}{names and f' ({names})'}"
    if files:
        text += f" -> {some(files)}"
    return Row(text, item(ctx, location, "structural", module=imported.module, resolved=files[:20]))


def test_row(ctx: Context, test: TestFile) -> Row:
    labels = [clip(label.name, 80) for label in test.labels]
    named = some(labels, _MAX_LABELS) or "_(no recognized test blocks)_"
    fields = {"reasons": test.reasons, "labelStatus": "found" if labels else "none", "labels": labels[:_MAX_LABELS]}
    text = f"{place(ctx, test.location)} ({', '.join(test.reasons)}): {named}"
    return Row(text, item(ctx, test.location, test.evidence, **fields))
