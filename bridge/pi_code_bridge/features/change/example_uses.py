"""What a name means in a documentation test. It belongs in a thread."""

from collections.abc import Collection, Iterator, Sequence

from ...analysis.inference import Inference, Value
from ...analysis.namespaces import External
from ...analysis.occurrences import described
from ...analysis.references import Reference, References
from ...core.found import unique
from ...core.source import Location, Source
from ...core.symbols import TYPE_KINDS, VALUE_KINDS, Target
from ...core.usage import Chain
from ...syntax.examples import Examples, examples_in, suffix_of
from ...syntax.imports import layout_of
from ...syntax.shorthand import Shorthand, shorthand_at, type_of_shorthand
from ...syntax.surroundings import is_called, is_method_reference
from ...workspace.languages import family_of
from ...workspace.paths import is_built

_RUST_LIBRARIES = ("std", "core", "alloc")


def means_one_of(inference: Inference, at: Location, ours: Sequence[Target], is_alone: bool) -> bool | None:
    """`at` is in the examples' code. None if that is unknown. A member `is_alone` if no library has its name."""
    (code, span), keys = at, set(map(_key, ours))
    use, is_member = inference.catalog.uses(code, (span,))[span], all(one.symbol.is_member for one in ours)
    if defined := _member_defined_at(inference, at):
        return _overrides_one_of(inference, defined, keys)
    is_entry = use.is_label or (is_member and shorthand_at(at))
    if is_entry and not any(one.symbol.kind == "field" for one in ours):
        return False
    is_rust_member = family_of(code.path) == "rust" and code.data.endswith(b".", 0, span.start)
    if is_rust_member and is_member and is_called(code, span) == any(one.symbol.kind == "field" for one in ours):
        return False
    receiver = (type_of_shorthand(at),) if is_entry else _without_modules(inference, at, use.receiver)
    if receiver == ("",):
        return None
    values = _meanings(inference, at, receiver, is_data=any(one.symbol.kind in VALUE_KINDS for one in ours))
    if family_of(code.path) == "rust" and len(values) > 1:  # a field and a method may share a name
        is_method = use.call is not None or is_method_reference(code, span)
        values = [one for one in values if not isinstance(one, Target) or (one.symbol.kind != "field") == is_method]
    if family_of(code.path) == "rust" and not layout_of(inference.namespaces.snapshot).packages("Cargo.toml"):
        values = [one for one in values if not isinstance(one, External)]  # any crate may be the project's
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


def _meanings(inference: Inference, at: Location, receiver: Chain, is_data: bool) -> Sequence[Value]:
    """For data its definitions, and otherwise what it holds, which sees through an alias."""
    (code, span), namespaces = at, inference.namespaces
    if not receiver:
        is_named = is_data and not inference.locals(code, at.text, span.start)
        named = namespaces.at(code, at.text, span.start) if is_named else ()
        return named or inference.values(code, (at.text,), span.start)
    holders = inference.values(code, receiver, span.start)
    if not any(holders) and family_of(code.path) == "rust" and len(types := _types(inference, code, receiver[0])) == 1:
        holders = inference.following(types, receiver[1:])
    members = [inference.members(one, at.text) for one in holders] if is_data else []
    return (
        [one for own in members for one in own] if members and all(members) else inference.following(holders, [at.text])
    )


def _types(inference: Inference, code: Source, name: str) -> list[Target]:
    """The project's, whether or not the example shows their import."""
    namesakes = inference.namespaces.definitions(name, family_of(code.path))
    return [one for one in namesakes if one.symbol.kind in TYPE_KINDS and not one.symbol.secondary]


def _member_defined_at(inference: Inference, at: Location) -> Target | None:
    symbol = described(at.source, inference.catalog.facts(at.source), [at.span])[0].defines
    return Target(at.source, symbol) if symbol and symbol.is_member else None


def _overrides_one_of(inference: Inference, member: Target, keys: Collection[tuple[str, str]]) -> bool:
    """The member is of an example's own type, which extends or implements one of the project's."""
    hierarchy, owner = inference.hierarchy, inference.hierarchy.owner(member)
    names = (base.name[-1] for one in (hierarchy.lineage(owner) if owner else ()) for base in one.symbol.bases)
    bases = (one for name in names for one in _types(inference, member.source, name))
    return any(_key(one) in keys for base in bases for one in hierarchy.lookup(base, member.symbol.name))


def with_blocks_that_run(inference: Inference, target: Target, found: References) -> References:
    """With rows for its uses in the fenced code of Rust's doc comments and of tested documents, and for overrides."""
    ours, snapshot = unique((target, *found.family)), inference.namespaces.snapshot
    prose = {at for at, other in found.left if other.reason in ("comment", "string", "text")}
    is_alone = not any(other.reason == "library" for _, other in found.left) and "_" in target.symbol.name.strip("_")
    rows = []
    for host in unique(at.source for at in prose if _may_be_in_an_example(at)):
        examples = examples_in(host, suffix_of(target), snapshot)
        if not examples or is_built(snapshot.project_path(host.path)):
            continue
        for at in in_code(inference, examples, target.symbol.name):
            place = Location(host, examples.span_in_host(at.span))
            is_judged_here = at.line in examples.fenced or _member_defined_at(inference, at)
            if (
                place in prose
                and is_judged_here
                and (verdict := means_one_of(inference, at, ours, is_alone)) is not False
            ):
                rows.append(Reference(place, "heuristic", "use", None, "confirmed" if verdict else "likely"))
    return found.with_rows(rows)


def shorthand_in_example(inference: Inference, at: Location) -> Shorthand | None:
    """`at` is in the comment or the document that holds the example."""
    is_quoted = at.source.holds(b"```") and not inference.catalog.facts(at.source).in_code(at.span.start)
    is_quoted = is_quoted or at.path.endswith(".md")
    if not (examples := examples_in(at.source, ".rs", inference.namespaces.snapshot) if is_quoted else None):
        return None
    words = (one for one in in_code(inference, examples, at.text) if examples.span_in_host(one.span) == at.span)
    return next(map(shorthand_at, words), None)


def _may_be_in_an_example(at: Location) -> bool:
    return at.source.holds(b"```") or (at.source.data.endswith(b"def ", 0, at.span.start) and at.source.holds(b">>>"))


def in_code(inference: Inference, examples: Examples, name: str) -> Iterator[Location]:
    code = examples.code
    spans = (one for one in inference.catalog.occurrences(code, name) if examples.holds(one.start))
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
    are_called = [not step.isidentifier() for step in (*receiver[1:], "end")]
    named = (index for index, step in enumerate(receiver) if not step.islower() or are_called[index])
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
