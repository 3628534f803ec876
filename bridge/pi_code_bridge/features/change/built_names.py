"""Code that reaches a member by a name that it puts together. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ...analysis.inference import Inference, Instance
from ...analysis.mentioning import own_code_with
from ...analysis.namespaces import targets_among
from ...core.found import unique
from ...core.source import Location
from ...core.symbols import CALLABLE_KINDS, Target
from ...core.usage import chain_of
from ...core.words import parts_of
from ...syntax.keyed_access import holder_of_key
from ...syntax.literals import computed_names, words_beside_holes
from ...syntax.surroundings import is_member
from ...syntax.unwrapping import hits, plain_text
from ...workspace.languages import family_of
from .clashes import code_around
from .stems import global_by_its_stem, member_by_its_stem

_GLOBALS_HANDED_ON = re.compile(rb"[(,=]\s*globals\(\)\s*[,)\n]")
_BY_A_VARIABLE = re.compile(rb"\b(?:[gs]et|has)attr\(self, (\w+)(?:\.name)?[,)]")
_PHP_ACCESSES = ("->$", "->{", "call_user_func")


def reached_by_a_built_name(inference: Inference, target: Target) -> Iterator[Location]:
    family, listed = family_of(target.source.path), inference.namespaces.snapshot.entries
    if family == "php" and target.symbol.is_member:
        yield from _by_a_php_variable(inference, target)
    elif family == "python" and not target.symbol.parents:
        yield from global_by_its_stem(inference, target)
        yield from _in_globals_handed_on(inference, target)
    elif family in ("python", "javascript") and target.symbol.is_member and target.source.path in listed:
        owner = inference.hierarchy.owner(target)
        if types := [one for one in (inference.hierarchy.related(owner) if owner else ()) if one.source.path in listed]:
            yield from _by_a_key(inference, target.symbol.name, types)
            yield from _from_a_listing(inference, target, types)
            yield from member_by_its_stem(inference, target, types)


def _by_a_key(inference: Inference, name: str, types: Sequence[Target]) -> Iterator[Location]:
    """As in `self.__dict__["has_" + key]` and `this[key + "Size"]`, in the files of its types."""
    for source in unique(one.source for one in types):
        if not any(piece.strip("_") and piece in name for piece in words_beside_holes(source)):
            continue
        for literal, spelling in computed_names(source, tuple(inference.catalog.facts(source).strings)):
            if spelling.fullmatch(name) and (holder := holder_of_key(source, literal)):
                values = inference.values(source, chain_of(holder.split(".")), literal.start)
                if any((one.type if isinstance(one, Instance) else one) in types for one in values):
                    yield Location(source, literal)


def _from_a_listing(inference: Inference, member: Target, types: Sequence[Target]) -> Iterator[Location]:
    """As in `getattr(self, one.name) for one in fields(Row)`, where `Row` has that name too."""
    name = member.symbol.name
    looking = (one for one in types if one.source.data.find(b"attr(", *one.symbol.span) >= 0)
    for hit in (hit for source, symbol in looking for hit in hits(_BY_A_VARIABLE, source, symbol.span)):
        at, code = hit.at(), plain_text(code_around(inference, hit.at()))
        loop = re.search(rf"\bfor [\w, ()]*\b{hit.match[1].decode()}\b[\w, ()]* in ([\w.()]+)", code)
        words = re.findall(r"\w+", loop[1]) if loop else ()
        own = (one for word in words for owner in types[:1] for one in inference.hierarchy.lookup(owner, word))
        named = (
            one for word in words for one in targets_among(inference.namespaces.at(at.source, word, at.span.start))
        )
        listings = [
            Location(one.source, one.symbol.span)
            for one in (*own, *named)
            if one not in (member, *types) and one.symbol.kind not in CALLABLE_KINDS
        ]
        listings += [code_around(inference, at)] if "locals" in words else []
        if any(_defines(inference, listing, name) for listing in listings):
            yield at


def _defines(inference: Inference, listing: Location, name: str) -> bool:
    """As a keyword, a field or a parameter. A string with the name has a row of its own."""
    source, facts = listing.source, inference.catalog.facts(listing.source)
    words = filter(listing.span.covers, inference.catalog.occurrences(source, name))
    return any(facts.in_code(one.start) and not is_member(source, one) for one in words)


def _by_a_php_variable(inference: Inference, member: Target) -> Iterator[Location]:
    """As in `$method = 'get' . ucfirst($key)`, in its own file or where the project spells that key."""
    name = member.symbol.name
    for source in unique(one for sign in _PHP_ACCESSES for one in own_code_with(inference, member, sign)):
        for literal, spelling in computed_names(source, tuple(inference.catalog.facts(source).strings)):
            at = Location(source, literal)
            if spelling.fullmatch(name) and any(sign in code_around(inference, at).text for sign in _PHP_ACCESSES):
                words = [word for word in parts_of(name) if word not in parts_of(at.text)] or [name]
                is_spelled = any(own_code_with(inference, member, quote + words[0]) for quote in "'\"")
                yield from [at] if is_spelled or source == member.source else ()


def _in_globals_handed_on(inference: Inference, target: Target) -> list[Location]:
    """As in `table.get(f"_OLD_{name}")`, where its file gives `globals()` to a function or a variable."""
    source, symbol = target
    if not source.holds(b"globals()") or not _GLOBALS_HANDED_ON.search(source.data):
        return []
    built = computed_names(source, tuple(inference.catalog.facts(source).strings))
    return [Location(source, literal) for literal, spelling in built if spelling.fullmatch(symbol.name)]
