"""Python's annotations that code reads, and that a move would change. It belongs in a thread."""

import re
from collections.abc import Iterator

from ....analysis.occurrences import occurrences_in
from ....core.found import unique
from ....core.gaps import Gap
from ....core.source import Source, Span
from ....syntax.modules import top_imports, uses
from ....syntax.modules.python_deferring import is_in_annotation, is_read_annotation
from ....workspace.paths import is_test
from .relocation import Relocation
from .transfer import Transfer

_READS_ANNOTATIONS = (b"get_type_hints", b"pydantic", b"msgspec", b"fastapi", b"import typer", b"eval_str=True")
# These give an annotation as it is stored, where the others evaluate one that is text.
_READS_RAW = re.compile(rb"__annotations__\b|\.(?:return_)?annotation\b|\bfields\([^\n]*(?:\n[^\n]*){0,3}\.type\b")


def changed_annotations(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    yield from _out_of_reach(move, transfer)
    if move.existing and _postpones(transfer.results[move.new]):
        if not _postpones(move.existing):
            yield from _turned_to_text(move, move.existing, [Span(0, len(move.existing.data))])
        elif not _postpones(move.old):
            yield from _turned_to_text(move, move.old, [item.span for item in transfer.cargo.items])


def _postpones(source: Source) -> bool:
    return any((one.module, one.name) == ("__future__", "annotations") for one in top_imports(source))


def _turned_to_text(move: Relocation, source: Source, spans: list[Span]) -> Iterator[Gap]:
    """Those of a class's fields or of a decorated function."""
    snapshot, words = move.namespaces.snapshot, (b"__annotations__", b"annotation", b"fields(")
    holding = unique(one for word in words for one in snapshot.containing(word, family="python").items)
    own = (one for one in holding if not is_test(snapshot.project_path(one.path)))
    readings = (one.place(found.start()) for one in own if (found := _READS_RAW.search(one.data)))
    annotations = (
        use for use in uses(source) if is_in_annotation(source, use) and any(span.covers(use.span) for span in spans)
    )
    if any(is_read_annotation(source, use) for use in annotations) and (reading := next(readings, None)):
        yield Gap("annotations_become_text", (reading,))


def _out_of_reach(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """A name under `TYPE_CHECKING` is not there for code that evaluates annotations."""
    crossing, snapshot = {*transfer.cargo.needs, *transfer.cargo.used_by_rest}, move.namespaces.snapshot
    for path, found in ((move.new, transfer.cargo.uses), (move.old.path, transfer.cargo.staying_uses)):
        hidden = crossing.intersection(one.bound for one in top_imports(transfer.results[path]) if one.type_only)
        in_types = [use for name in sorted(hidden) for use in found.get(name, ()) if use.in_type]
        if not (in_types and any(snapshot.containing(word, family="python").items for word in _READS_ANNOTATIONS)):
            continue
        for use in in_types:
            if is_read_annotation(move.old, use) or _is_handed_on(move, use.span):
                yield Gap("annotation_is_read", (move.old.place(use.span.start),), use.name)


def _is_handed_on(move: Relocation, annotation: Span) -> bool:
    """Its function is, and so its parameters may be read."""
    function = move.namespaces.scopes(move.old).facts.enclosing(annotation.start)
    if not (function and function.body) or function.body.covers(annotation):
        return False
    users = (move.old, *move.takings.importers)
    words = (one for user in users for one in occurrences_in(user, move.namespaces.catalog.facts(user), function.name))
    return any(one.in_code and one.role == "use" for one in words)
