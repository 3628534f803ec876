"""What a name means in a documentation test. It belongs in a thread."""

from collections.abc import Collection, Iterator, Sequence

from ...analysis.inference import Inference, Value
from ...analysis.references import Reference, References
from ...core.found import unique
from ...core.source import Location, Source
from ...core.symbols import Target
from ...core.usage import Chain
from ...syntax.examples import examples_in, suffix_of
from ...syntax.imports import layout_of
from ...syntax.surroundings import is_method_reference
from ...workspace.languages import family_of
from ...workspace.paths import is_built

_RUST_LIBRARIES = ("std", "core", "alloc")


def means_one_of(inference: Inference, at: Location, ours: Sequence[Target], is_alone: bool) -> bool | None:
    """`at` is in the examples' code. None if that is unknown. A member `is_alone` if no library has its name."""
    (code, span), keys = at, set(map(_key, ours))
    use, is_member = inference.catalog.uses(code, (span,))[span], all(one.symbol.is_member for one in ours)
    if use.is_label:
        return None if any(one.symbol.kind == "field" for one in ours) else False
    receiver = _without_modules(inference, at, use.receiver)
    values = inference.values(code, (*receiver, at.text), span.start)
    if family_of(code.path) == "rust" and len(values) > 1:  # a field and a method may share a name
        is_called = use.call is not None or is_method_reference(code, span)
        values = [one for one in values if not isinstance(one, Target) or (one.symbol.kind != "field") == is_called]
    if values and all(value is not None for value in values):
        verdicts = {_key(value) in keys for value in values}
        return verdicts.pop() if len(verdicts) == 1 else None
    if not receiver and (inference.locals(code, at.text, span.start) or _need_a_receiver(ours)):
        return False
    if receiver and _is_of_a_library(inference, code, receiver):
        return False
    # An example leaves out what its reader knows, such as the import.
    namesakes = inference.namespaces.definitions(at.text, family_of(code.path))
    is_unique = all(_key(one) in keys and bool(one.symbol.parents) == bool(receiver) for one in namesakes)
    return True if is_unique and (is_alone or not (receiver or is_member)) else None


def with_blocks_that_run(inference: Inference, target: Target, found: References) -> References:
    """With rows for its uses in fenced code: that of Rust's doc comments, and of documents that are tests."""
    ours, snapshot = unique((target, *found.family)), inference.namespaces.snapshot
    prose = {at for at, other in found.left if other.reason in ("comment", "text")}
    is_alone = not any(other.reason == "library" for _, other in found.left) and "_" in target.symbol.name.strip("_")
    rows = []
    for host in unique(at.source for at in prose if at.source.holds(b"```")):
        examples = examples_in(host, suffix_of(target), snapshot)
        if not examples or is_built(snapshot.project_path(host.path)):
            continue
        for at in _in_code(inference, examples.code, target.symbol.name, examples.fenced):
            place = Location(host, examples.span_in_host(at.span))
            if place in prose and (verdict := means_one_of(inference, at, ours, is_alone)) is not False:
                rows.append(Reference(place, "heuristic", "use", None, "confirmed" if verdict else "likely"))
    return found.with_rows(rows)


def _in_code(inference: Inference, code: Source, name: str, lines: Collection[int]) -> Iterator[Location]:
    spans = (one for one in inference.catalog.occurrences(code, name) if code.line_of(one.start) in lines)
    return (Location(code, span) for span in spans if inference.catalog.facts(code).in_code(span.start))


def _need_a_receiver(ours: Sequence[Target]) -> bool:
    return all(one.symbol.kind == "method" for one in ours)


def _without_modules(inference: Inference, at: Location, receiver: Chain) -> Chain:
    """`shop::cart::Cart` as `Cart`, where `shop` is one of the project's crates."""
    path = "::".join((*receiver, at.text)[:2])
    if not (receiver and family_of(at.path) == "rust" and path in at.source.line_text(at.line)):
        return receiver
    if receiver[0] not in layout_of(inference.namespaces.snapshot).packages("Cargo.toml"):
        return receiver
    is_called = [not step.isidentifier() for step in (*receiver[1:], "end")]
    named = (index for index, step in enumerate(receiver) if not step.islower() or is_called[index])
    return receiver[next(named, len(receiver)) :]


def _is_of_a_library(inference: Inference, code: Source, receiver: Chain) -> bool:
    """As in Rust's `Vec::new` and `std::cmp::max`."""
    if family_of(code.path) != "rust" or not all(step.isidentifier() for step in receiver):
        return False
    is_foreign_type = receiver[-1][:1].isupper() and not inference.namespaces.definitions(receiver[-1], "rust")
    return receiver[0] in _RUST_LIBRARIES or (is_foreign_type and receiver != ("Self",))


def _key(value: Value) -> tuple[str, str]:
    """The examples' file holds a copy of its host's definitions."""
    return (value.source.path, value.symbol.qualified) if isinstance(value, Target) else ("", "")
