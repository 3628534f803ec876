"""Code that reaches a symbol by going through the names of its module or type. It belongs in a thread."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from ...analysis.inference import Inference
from ...analysis.namespaces import Module
from ...analysis.references import References
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Span
from ...core.symbols import VALUE_KINDS, Target
from ...core.usage import SELF
from ...core.words import parts_of
from ...syntax.conventions import Reflection, conventions_of, reflections
from ...syntax.literals import content_of
from ...syntax.moving.symbol_text import module_word, packages_above
from ...syntax.operands import names_in
from ...syntax.surroundings import is_called
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_test
from .clashes import function_around


class Lookup(NamedTuple):
    at: Location
    is_run: bool  # the result is called at once
    is_asked: bool  # the name comes from a parameter


def open_lookups(inference: Inference, owner: Target) -> Iterator[Lookup]:
    """`getattr(self, name)` in the type's own body, where no string gives a word of the name."""
    (source, symbol), language = owner, language_of(owner.source.path)
    if not (language and language.by_name) or source.path not in inference.namespaces.snapshot.entries:
        return
    spans = tuple(filter(symbol.span.covers, inference.catalog.occurrences(source, language.by_name[0])))
    edges = inference.catalog.facts(source).strings
    for call in inference.catalog.usage(source, spans).calls if spans else ():
        if call.name_span in spans and call.argument_list and [one.chain for one in call.arguments[:1]] == [(SELF,)]:
            name = call.arguments[:2][-1].value
            bound = [one for word, at in names_in(source, name) for one in inference.locals(source, word, at.start)]
            lines = [source.line_span(source.line_of(one.name_span.start)) for one in bound if one.kind == "variable"]
            strings = map(Span, edges[::2], edges[1::2])
            near = (one for one in strings if any(span.start <= one.start < span.end for span in (name, *lines)))
            if not any(parts_of(source.text(content_of(source, one))) for one in near):
                is_asked = any(one.kind == "parameter" for one in bound)
                yield Lookup(Location(source, call.name_span), is_called(source, call.argument_list), is_asked)


def _looking_it_up(inference: Inference, member: Target) -> Iterator[Location]:
    """Its own type hands out members by any name that it is given, or a base runs them by name."""
    owner = inference.hierarchy.owner(member)
    if owner and not member.symbol.name.startswith("_"):
        is_method = member.symbol.kind == "method"
        for one in inference.hierarchy.lineage(owner):
            lookups = open_lookups(inference, one)
            yield from (at for at, is_run, is_asked in lookups if (is_method if is_run else is_asked and one == owner))


def method_listings(inference: Inference, method: Target) -> Iterator[Location]:
    """Its type collects its own methods, to call them later."""
    if not method.symbol.name.startswith("_"):
        yield from (one.at for one in _of_its_type(inference, method) if one.lists_methods)


def _set_by_keyword(inference: Inference, member: Target, found: References) -> list[Location]:
    """Keywords of its name, where its type turns any keyword into an attribute."""
    owner, rules = inference.hierarchy.owner(member), conventions_of(member.source.path)
    keywords = [at for at, other in found.left if other.reason == "label"] if owner else []
    is_open = owner and keywords and any(map(rules.takes_any_keyword, inference.hierarchy.lineage(owner)))
    return keywords if is_open and member.symbol.kind == "field" else []


def _stored_as(target: Target) -> list[Location]:
    """Where an instance is stored as this variable's name."""
    stored = conventions_of(target.source.path).stored_globals(target.source)
    return [at for at in stored if at.text == target.symbol.name and not target.symbol.parents]


def tied_to_its_file(inference: Inference, target: Target) -> tuple[Gap, ...]:
    """Its own code reads the file's names, or a stored instance is looked for in the file that holds its type."""
    source, symbol = target
    facts = inference.catalog.facts(source)
    own = (one for one in reflections(source) if not one.subject and symbol.span.covers(one.at.span))
    reading = [one.at for one in own if one.is_of_scope and not function_around(facts, one.at.span)]
    stored = [at for at in conventions_of(source.path).stored_globals(source) if symbol.span.covers(at.span)]
    return gaps_at("tied_to_its_file", (at.place for at in (*reading, *stored)), symbol.name)


def _of_its_type(inference: Inference, member: Target) -> Iterator[Reflection]:
    owner, listed = inference.hierarchy.owner(member), inference.namespaces.snapshot.entries
    for source, symbol in inference.hierarchy.lineage(owner) if owner else ():
        if source.path in listed:
            yield from (one for one in reflections(source) if one.is_of_self and symbol.span.covers(one.at.span))


def _of_its_module(inference: Inference, target: Target) -> Iterator[tuple[Reflection, bool]]:
    """Also of a package that passes the name on. Each comes with whether it is of the symbol's own module."""
    namespaces, (home, symbol) = inference.namespaces, target
    packages = filter(None, map(namespaces.source, packages_above(namespaces.snapshot, home.path)))
    offering = [home, *(one for one in packages if target in namespaces.in_file(one, symbol.name))]
    words, family = unique(module_word(one.path) for one in offering), family_of(home.path)
    naming = (one for word in words for one in namespaces.snapshot.containing(os.fsencode(word), family=family).items)
    for source in unique((home, *naming)):
        for reflection in reflections(source):
            # Most are of something else, which the text alone shows.
            last = "".join(reflection.subject[-1:])
            may_fit = not last or last in words or f" as {last}".encode() in source.data
            if may_fit and (paths := _modules_with(inference, reflection, target)):
                yield reflection, home.path in paths


def _modules_with(inference: Inference, reflection: Reflection, target: Target) -> list[str]:
    """The files that it goes through, and that offer the symbol."""
    namespaces, name, ((source, span), subject, _) = inference.namespaces, target.symbol.name, reflection
    if not inference.catalog.facts(source).in_code(span.start):
        return []
    if reflection.is_of_scope and function_around(inference.catalog.facts(source), span):
        return []
    if not subject:
        return [source.path] if target in namespaces.in_file(source, name) else []
    modules = (one for one in namespaces.dotted(source, subject, span.start) if isinstance(one, Module))
    paths = [path for module in modules if target in namespaces.inside(module, name) for path in module.paths]
    return [] if paths and inference.locals(source, subject[0], span.start) else paths


def _is_offered(target: Target) -> bool:
    return not target.symbol.parents and not target.symbol.name.startswith("_")


def listed_by_name(inference: Inference, target: Target) -> tuple[Gap, ...]:
    """Whatever goes through the public names of its module would miss it."""
    found = _of_its_module(inference, target) if _is_offered(target) else ()
    return gaps_at("read_by_name", (reflection.at.place for reflection, _ in found), target.symbol.name)


def is_listed_in_its_module(inference: Inference, target: Target) -> bool:
    """Such code would miss it after a move, whereas a package that passes it on still does so."""
    is_listed = _is_offered(target) and any(is_own for _, is_own in _of_its_module(inference, target))
    return is_listed or bool(_stored_as(target))


def told_by_name(inference: Inference, target: Target, found: References, new: str) -> tuple[Gap, ...]:
    """Going through names is harmless, unless the code picks some by spelling or pairs them with namesakes."""
    old, root = target.symbol.name, inference.namespaces.snapshot.root
    has_namesake = not target.symbol.parents and any(other.reason == "symbol" for _, other in found.left)
    is_handler = _is_offered(target) and target.symbol.kind not in VALUE_KINDS

    def minds(reflection: Reflection) -> bool:
        source, span = reflection.at
        function = function_around(inference.catalog.facts(source), span)
        around = Location(source, function.span if function else Span(0, len(source.data)))
        strings = [at.span for at, other in found.left if other.reason == "string" and at.source == source]
        if conventions_of(source.path).tells_apart(around, old, new) or (
            function and any(map(around.span.covers, strings))
        ):
            return True
        if reflection.is_lookup:
            is_listed = any(not one.is_lookup and around.span.covers(one.at.span) for one in reflections(source))
            return is_handler and not is_listed and not is_test(source.path.removeprefix(root))
        return has_namesake or (bool(strings) and not reflection.subject)

    if target.symbol.parents:
        reaching = _of_its_type(inference, target)
    else:
        reaching = (reflection for reflection, _ in _of_its_module(inference, target))
    places = (
        *(one.at for one in reaching if minds(one)),
        *_looking_it_up(inference, target),
        *_set_by_keyword(inference, target, found),
        *_stored_as(target),
    )
    return gaps_at("read_by_name", unique(at.place for at in places), old)
