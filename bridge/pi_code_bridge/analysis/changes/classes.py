"""What a changed class no longer does for untyped code, which no checker follows. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ...core.found import Found, merged
from ...core.gaps import Gap
from ...core.symbols import Symbol, Target
from ...syntax.conventions import EMPTY_BASES
from ...syntax.unwrapping import statement
from ...workspace.languages import family_of, language_of
from ..inference import Inference, Instance
from ..mentioning import own_code_with
from ..namespaces import targets_among
from ..occurrences import Occurrence, occurrences_in
from .records import Break
from .symbols import ParsedChange, SymbolChange

# Any object has these, or does without them.
_DISPENSABLE = re.compile(r"__(repr|str|format|eq|ne|hash|bool|del|slots|doc|\w*init\w*|new)__|toString|toJSON|valueOf")
_TYPE_TEST = re.compile(rb"\b(except|isinstance|issubclass|instanceof|raises|assertRaises)\b")
_SET = re.compile(rb"\s*(?:[-+*/|&]?=)(?!=)")


def with_properties_as_values(changes: Sequence[ParsedChange]) -> list[ParsedChange]:
    """An attribute that became a property is read as before, so it has no new signature."""
    return [
        one._replace(symbols=[s._replace(how="changed") if _became_a_property(s) else s for s in one.symbols])
        for one in changes
    ]


def _became_a_property(change: SymbolChange) -> bool:
    return change.old is not None and change.old.kind == "field" and Inference.is_property(change.target)


def lost_by_classes(inference: Inference, changes: Sequence[ParsedChange]) -> Found[Break]:
    parts: list[Found[Break]] = []
    for parsed in changes:
        language, after = language_of(parsed.file.path), parsed.file.after
        if not (language and after) or language.family not in ("python", "javascript") or parsed.after.broken:
            continue
        classes = {one.qualified: Target(after, one) for one in parsed.after.symbols if one.kind == "class"}
        for change in parsed.symbols:
            how, (_, symbol), old = change
            owner = classes.get(".".join(symbol.parents))
            if owner and _became_a_property(change):
                parts.append(Found(list(_set_without_setter(inference, owner, symbol.name))))
            elif language.typed:
                continue
            elif owner and how == "removed":
                parts.append(_without(inference, owner, [symbol], is_traced=True))
            elif old and symbol.kind == "class":
                parts += _without_bases(inference, parsed, change.target, old)
    return merged(parts)


def _without_bases(inference: Inference, parsed: ParsedChange, owner: Target, old: Symbol) -> Iterator[Found[Break]]:
    hierarchy, before = inference.hierarchy, parsed.file.before or owner.source
    lineage = hierarchy.lineage(owner)
    kept = {*EMPTY_BASES, *(base.name[-1] for one in lineage for base in one.symbol.bases)}
    for base in (one for one in old.bases if one.name[-1] not in kept):
        defined = hierarchy.namespaces.definitions(base.name[-1], family_of(owner.source.path))
        meant = targets_among(hierarchy.namespaces.dotted(before, base.name, base.span.start))
        paths = {one.source.path for one in meant}
        found = [one for one in defined if one.source.path in paths]
        if not found and not (meant or hierarchy.namespaces.may_be_ours(_module_of(parsed, base.name[0]))):
            yield Found((), (Gap("lost_base", (owner.location.place,), owner.symbol.name, detail=base.name[-1]),))
        for lost in (one for top in found for one in hierarchy.lineage(top) if one not in lineage):
            if lost.symbol.name in kept:
                continue
            yield _without(inference, owner, [one.symbol for one in hierarchy.members(lost)], is_traced=False)
            yield Found(list(_type_tests(inference, owner, lost)))
            for at in (at for at in hierarchy.unknown_bases(lost) if at.text not in kept):
                yield Found((), (Gap("lost_base", (owner.location.place,), owner.symbol.name, detail=at.text),))


def _module_of(parsed: ParsedChange, name: str) -> str:
    """That of the name's import, or else the name."""
    return next((one.module for one in parsed.before.imports if any(here == name for _, here in one.names)), name)


def _without(inference: Inference, owner: Target, members: Sequence[Symbol], is_traced: bool) -> Found[Break]:
    """`is_traced`: the uses that spell their names are looked for elsewhere."""
    language, breaks, gaps = language_of(owner.source.path), list[Break](), list[Gap]()
    for member in (one for one in members if not inference.hierarchy.lookup(owner, one.name)):
        if member.kind == "constructor" or _DISPENSABLE.fullmatch(member.name):
            continue
        if language and language.is_special(member.name) and member.kind == "method":
            gaps.append(Gap("lost_special", (owner.location.place,), owner.symbol.name, detail=member.name))
        elif not is_traced:
            uses = _on_its_objects(inference, owner, member.name)
            breaks += (use for word, use in uses if not _SET.match(word.location.source.data, word.location.span.end))
    return Found(breaks, tuple(gaps))


def _on_its_objects(inference: Inference, owner: Target, name: str) -> Iterator[tuple[Occurrence, Break]]:
    """The uses of a member. One on an unknown object is `possible`, in a file that names the class."""
    heirs, subject = inference.hierarchy.heirs(owner), f"{owner.symbol.name}.{name}"
    types = [one for one in heirs if inference.hierarchy.lookup(one, name) == inference.hierarchy.lookup(owner, name)]
    for source in own_code_with(inference, owner, name):
        for word in occurrences_in(source, inference.catalog.facts(source), name):
            span = word.location.span
            if word.in_code and word.is_member and (chain := inference.catalog.uses(source, (span,))[span].receiver):
                values = inference.values(source, chain, span.start)
                if any((one.type if isinstance(one, Instance) else one) in types for one in values):
                    yield word, Break("removed", word.location, subject)
                elif None in values and any(source.holds(one.symbol.name.encode()) for one in types):
                    yield word, Break("removed", word.location, subject, "possible")


def _set_without_setter(inference: Inference, owner: Target, name: str) -> Iterator[Break]:
    marks = (f"@{name}.setter", f"set {name}(", "cached_property")
    if not any(
        mark in one.source.text(one.symbol.span) for one in inference.hierarchy.lookup(owner, name) for mark in marks
    ):
        for word, use in _on_its_objects(inference, owner, name):
            if _SET.match(word.location.source.data, word.location.span.end):
                yield use._replace(kind="use", misfit="read_only")


def _type_tests(inference: Inference, owner: Target, base: Target) -> Iterator[Break]:
    """Such as `except Base`, which its objects no longer pass."""
    for source in own_code_with(inference, base, base.symbol.name):
        for word in occurrences_in(source, inference.catalog.facts(source), base.symbol.name):
            if word.in_code and _TYPE_TEST.search(statement(source, word.location.span.start)):
                yield Break("unverified", word.location, owner.symbol.name, "possible", severity="warning")
