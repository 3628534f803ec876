"""Code that reaches a member by a name that it puts together. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ...analysis.inference import Inference, Instance
from ...analysis.mentioning import own_code_with
from ...analysis.namespaces import targets_among
from ...core.found import unique
from ...core.source import Location, Source
from ...core.symbols import CALLABLE_KINDS, Target
from ...core.usage import chain_of
from ...core.words import parts_of
from ...syntax.introspection import underscored_names
from ...syntax.literals import computed_names, words_beside_holes
from ...syntax.surroundings import is_member
from ...syntax.unwrapping import before, hits, plain_text, statement_at
from ...workspace.languages import family_of
from .clashes import code_around

_ACCESSES = {
    "python": re.compile(r"\b(?:(?:[gs]et|has|del)attr|vars)\((?P<given>[\w.]+)|(?P<owner>[\w.]+)\.__dict__"),
    "javascript": re.compile(r"(?P<given>[\w$.]+)\[|Object\.defineProperty\((?P<owner>[\w$.]+)"),
}
_GLOBALS_HANDED_ON = re.compile(rb"[(,=]\s*globals\(\)\s*[,)\n]")
_BY_A_VARIABLE = re.compile(rb"\b(?:[gs]et|has)attr\(self, (\w+)(?:\.name)?[,)]")
_PHP_ACCESSES = ("->$", "->{", "call_user_func")
_OWN = {"self", "cls", "this"}
_SIGNS = {True: ('"_"', "'_'", '"_{', "'_{", '"_%s', "'_%s", "`_$"), False: ('"_"', "'_'", '}_"', "}_'", 's_"', "s_'")}


def reached_by_a_built_name(inference: Inference, target: Target) -> Iterator[Location]:
    if family_of(target.source.path) == "php" and target.symbol.is_member:
        yield from _by_a_php_variable(inference, target)
    accesses = _ACCESSES.get(family_of(target.source.path) or "")
    owner = inference.hierarchy.owner(target) if accesses and target.symbol.is_member else None
    listed = inference.namespaces.snapshot.entries
    if accesses and owner and owner.source.path in listed:
        types = [one for one in inference.hierarchy.related(owner) if one.source.path in listed]
        yield from _by_a_key(inference, target.symbol.name, types, accesses)
        yield from _from_a_listing(inference, target, types)
        yield from _by_its_stem(inference, target, types, accesses)
    elif accesses and not target.symbol.parents:
        yield from _among_globals(inference, target)
        yield from _in_globals_handed_on(inference, target)


def _by_a_key(
    inference: Inference, name: str, types: Sequence[Target], accesses: re.Pattern[str]
) -> Iterator[Location]:
    """As in `self.__dict__["has_" + key]` and `this[key + "Size"]`, in the files of its types."""
    for source in unique(one.source for one in types):
        if not any(piece.strip("_") and piece in name for piece in words_beside_holes(source)):
            continue
        for literal, spelling in computed_names(source, tuple(inference.catalog.facts(source).strings)):
            opened = list(accesses.finditer(before(source, literal.start).decode(errors="replace")))[-1:]
            if opened and spelling.fullmatch(name) and not re.search(r"[\]=;]", opened[0].string[opened[0].end() :]):
                values = inference.values(source, chain_of(_holder(opened[0]).split(".")), literal.start)
                if any((one.type if isinstance(one, Instance) else one) in types for one in values):
                    yield Location(source, literal)


def _from_a_listing(inference: Inference, member: Target, types: Sequence[Target]) -> Iterator[Location]:
    """As in `getattr(self, one.name) for one in fields(Row)`, where `Row` has that name too."""
    name = member.symbol.name
    for hit in (hit for source, symbol in types for hit in hits(_BY_A_VARIABLE, source, symbol.span)):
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


def _among_globals(inference: Inference, target: Target) -> Iterator[Location]:
    """As in `globals()["_" + name]`."""
    source, name = target.source, target.symbol.name
    is_spelled = name.startswith("_") and any(own_code_with(inference, target, f"{q}{name[1:]}{q}") for q in "'\"")
    for at in underscored_names(source, is_leading=True) if is_spelled and source.holds(b"globals()") else ():
        yield from [at] if "globals()" in code_around(inference, at).text else ()


def _in_globals_handed_on(inference: Inference, target: Target) -> list[Location]:
    """As in `table.get(f"_OLD_{name}")`, where its file gives `globals()` to a function or a variable."""
    source, symbol = target
    if not source.holds(b"globals()") or not _GLOBALS_HANDED_ON.search(source.data):
        return []
    built = computed_names(source, tuple(inference.catalog.facts(source).strings))
    return [Location(source, literal) for literal, spelling in built if spelling.fullmatch(symbol.name)]


def _holder(access: re.Match[str]) -> str:
    return access["given"] or access["owner"]


def _by_its_stem(
    inference: Inference, member: Target, types: Sequence[Target], accesses: re.Pattern[str]
) -> Iterator[Location]:
    """As in `getattr(self, f"_{name}")`, where the project spells the name without its underscore."""
    name, hierarchy = member.symbol.name, inference.hierarchy
    is_leading, owner = name.startswith("_"), types[0]
    stem = name[1:] if is_leading else name.removesuffix("_")
    if stem in ("", name) or stem.strip("_") != stem:
        return
    quoting = unique(one for quote in "'\"" for one in own_code_with(inference, member, f"{quote}{stem}{quote}"))
    homes = unique(one.source for one in types)
    may_be_given = bool(quoting or own_code_with(inference, member, f"{stem}=") or hierarchy.lookup(owner, stem))
    building = unique(one for sign in _SIGNS[is_leading] for one in own_code_with(inference, member, sign))
    for at in (at for source in building if may_be_given for at in underscored_names(source, is_leading=is_leading)):
        holders = set(map(_holder, accesses.finditer(plain_text(code_around(inference, at)))))
        around = inference.type_around(at.source, at.span.start)
        is_near = at.source in quoting and (at.source in homes or at.source.holds(owner.symbol.name.encode()))
        if around in types:
            yield from [at] if holders else ()
        elif (is_near and (holders - _OWN if around else holders)) or any(
            _is_given(inference, at, one, stem) for one in homes
        ):
            yield at


def _is_given(inference: Inference, builder: Location, source: Source, stem: str) -> bool:
    """The file sets or decorates the word with what holds the builder: `size = Stored()`, `@cached def size`."""
    names = {one.name for one in inference.namespaces.scopes(builder.source).at(builder.span.start)}
    around = inference.type_around(builder.source, builder.span.start)
    names.update(one.symbol.name for one in (inference.hierarchy.heirs(around) if around else ()))
    if not any(source.holds(name.encode()) for name in names):
        return False
    symbols = (one for one in inference.namespaces.scopes(source).named.get(stem, ()))
    decorators = " ".join(decorator.name for one in symbols for decorator in one.decorators)
    statements = (source.text(statement_at(source, at.start)) for at in inference.catalog.occurrences(source, stem))
    called = (name for text in statements for name in re.findall(r"(?<!def )\b(\w+)\(", text))
    return not names.isdisjoint((*called, *re.findall(r"\w+", decorators)))
