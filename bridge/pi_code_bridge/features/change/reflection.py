"""Code that reaches a symbol by going through the names of its module or type. It belongs in a thread."""

import os
from collections.abc import Iterator

from ...analysis.inference import Inference
from ...analysis.namespaces import Module
from ...analysis.references import References
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source, Span
from ...core.symbols import VALUE_KINDS, Target
from ...syntax.conventions import Reflection, conventions_of, reflections
from ...syntax.moving.symbol_text import module_word, packages_above
from ...workspace.languages import family_of
from ...workspace.paths import is_test
from .clashes import function_around


def reaching(inference: Inference, target: Target) -> Iterator[Reflection]:
    """Each place that lists, or looks up at run time, the names among which the symbol's is."""
    snapshot, (home, symbol) = inference.namespaces.snapshot, target
    if owner := inference.hierarchy.owner(target):
        types = inference.hierarchy.lineage(owner)
        own = (one for one in types if one.source.path in snapshot.entries)
        yield from (
            r for one in own for r in reflections(one.source) if r.is_of_self and one.symbol.span.covers(r.at.span)
        )
    elif not symbol.parents:
        packages = filter(None, map(inference.namespaces.source, packages_above(snapshot, home.path)))
        offering = [home, *(one for one in packages if target in inference.namespaces.in_file(one, symbol.name))]
        words = {module_word(one.path) for one in offering}
        naming = (
            s for w in sorted(words) for s in snapshot.containing(os.fsencode(w), family=family_of(home.path)).items
        )
        for source in unique((home, *naming)):
            candidates = (one for one in reflections(source) if _may_name(source, one.subject, words))
            yield from (one for one in candidates if _holds(inference, source, one, target))


def _may_name(source: Source, subject: tuple[str, ...], words: set[str]) -> bool:
    return not subject or subject[-1] in words or f" as {subject[-1]}".encode() in source.data


def _holds(inference: Inference, source: Source, reflection: Reflection, target: Target) -> bool:
    namespaces, name, offset = inference.namespaces, target.symbol.name, reflection.at.span.start
    if reflection.is_of_self or not inference.catalog.facts(source).in_code(offset):
        return False
    if not reflection.subject:
        return target in namespaces.in_file(source, name)
    modules = (one for one in namespaces.dotted(source, reflection.subject, offset) if isinstance(one, Module))
    is_there = any(target in namespaces.inside(module, name) for module in modules)
    return is_there and not inference.locals(source, reflection.subject[0], offset)


def listed_by_name(inference: Inference, target: Target) -> tuple[Gap, ...]:
    """Whatever goes through the public names of its module would miss it."""
    is_offered = not target.symbol.parents and not target.symbol.name.startswith("_")
    places = (one.at.place for one in reaching(inference, target)) if is_offered else ()
    return gaps_at("read_by_name", places, target.symbol.name)


def is_listed_in_its_module(inference: Inference, target: Target) -> bool:
    """Such code would miss it after a move, whereas a package that passes it on still does so."""
    home, dotted = target.source, inference.namespaces.dotted
    for at, subject, _ in () if target.symbol.name.startswith("_") else reaching(inference, target):
        modules = (
            (one for one in dotted(at.source, subject, at.span.start) if isinstance(one, Module)) if subject else ()
        )
        if (not subject and at.source == home) or any(home.path in module.paths for module in modules):
            return True
    return False


def told_by_name(inference: Inference, target: Target, found: References, new: str) -> tuple[Gap, ...]:
    """Going through names is harmless, unless the code picks some by spelling or pairs them with namesakes."""
    old, root = target.symbol.name, inference.namespaces.snapshot.root
    has_namesake = not target.symbol.parents and any(other.reason == "symbol" for _, other in found.left)
    is_handler = not target.symbol.parents and target.symbol.kind not in VALUE_KINDS and not old.startswith("_")

    def minds(reflection: Reflection) -> bool:
        source, span = reflection.at
        function = function_around(inference.catalog.facts(source), span)
        around = Location(source, function.span if function else Span(0, len(source.data)))
        if conventions_of(source.path).tells_apart(around, old, new):
            return True
        if reflection.is_lookup:
            is_listed = any(not one.is_lookup and around.span.covers(one.at.span) for one in reflections(source))
            return is_handler and not is_listed and not is_test(source.path.removeprefix(root))
        return has_namesake

    return gaps_at("read_by_name", (one.at.place for one in reaching(inference, target) if minds(one)), old)
