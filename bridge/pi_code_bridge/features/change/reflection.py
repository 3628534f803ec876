"""Code that reaches a symbol by going through the names of its module or type. It belongs in a thread."""

import os
import re
from collections.abc import Iterator

from ...analysis.flows import Flows
from ...analysis.inference import Inference, Instance
from ...analysis.loaders import computed_loaders, is_named_in_a_string, loaders_above
from ...analysis.mentioning import names_any, own_code_with
from ...analysis.namespaces import Module
from ...analysis.references import References
from ...analysis.references.module_values import handings_on
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, VALUE_KINDS, Target
from ...core.usage import SELF, chain_of
from ...syntax.conventions import conventions_of
from ...syntax.literals import computed_names
from ...syntax.members import is_static
from ...syntax.moving.module_files import module_word, packages_above
from ...syntax.reflections import Reflection, reflections
from ...syntax.subscripts import computed_subscripts
from ...workspace.languages import family_of
from ...workspace.paths import is_test
from .built_names import reached_by_a_built_name
from .clashes import code_around, function_around
from .open_lookups import other_spellings, own_lookups
from .takers import callees_given
from .typed_keys import key_may_be


def _hosts(inference: Inference, owner: Target, member: Target) -> Iterator[Target]:
    """For a mixin that no class is seen to take in: the types with members that start as this one does."""
    start = re.match(r"_*[^\W_]+_", member.symbol.name)
    if start and owner.symbol.name.endswith("Mixin") and inference.hierarchy.heirs(owner) == [owner]:
        for source in own_code_with(inference, member, f" {start[0]}"):
            alike = (one for one in inference.catalog.facts(source).symbols if one.name.startswith(start[0]))
            yield from unique(filter(None, (inference.hierarchy.owner(Target(source, one)) for one in alike)))


def _is_alias(inference: Inference, member: Target) -> bool:
    """As `on_stop` after `on_stop = on_start` in a class."""
    values = inference.values(member.source, (SELF, member.symbol.name), member.symbol.name_span.start)
    return any(isinstance(one, Target) and one.symbol.kind in CALLABLE_KINDS for one in values)


def _looking_it_up(inference: Inference, member: Target, is_used: bool) -> Iterator[Location]:
    """Its own type hands out members by any name that it is given, or a base runs them by name."""
    owner = inference.hierarchy.owner(member)
    for one in unique((*inference.hierarchy.lineage(owner), *_hosts(inference, owner, member))) if owner else ():
        yield from conventions_of(one.source.path).own_lookups(one)
        for lookup in own_lookups(inference, one, member):
            is_callable = member.symbol.kind == "method" or _is_alias(inference, member)
            is_handler = is_callable and lookup.may_run(member, is_used)
            can_mean_it = is_handler or (not lookup.is_only_run and lookup.is_asked and one == owner)
            if can_mean_it and (lookup.may_be_private or member.symbol.name[0] != "_"):
                yield lookup.at


def _subscripting(inference: Inference, member: Target) -> Iterator[Location]:
    """JavaScript's `object[name]()` in its type's family, and `table[name]` for a method of an object literal."""
    (home, symbol), hierarchy, snapshot = member, inference.hierarchy, inference.namespaces.snapshot
    if family_of(home.path) != "javascript" or symbol.kind != "method" or not symbol.parents or symbol.name[0] == "#":
        return
    owner, holder = hierarchy.owner(member), symbol.parents[-1]
    types = hierarchy.related(owner) if owner else ()
    naming = snapshot.containing(holder.encode(errors="replace"), family="javascript").items
    knowing = (one for one in naming if one == home or holder in inference.namespaces.imported_names(one))
    for source in unique((*knowing, *(one.source for one in types if one.source.path in snapshot.entries))):
        for at, receiver in computed_subscripts(source, None if owner else holder, symbol.name):
            chain = chain_of(receiver.split("."))
            values = inference.values(source, chain, at.span.start) if owner else ()
            holders = values if is_static(symbol) else [one.type for one in values if isinstance(one, Instance)]
            is_ours = not owner or any(one in types for one in holders)
            is_own = chain == (SELF,) and any(one.source == source and one.symbol.span.covers(at.span) for one in types)
            is_in_code = inference.catalog.facts(source).in_code(at.span.start)
            if (is_ours or is_own) and is_in_code and key_may_be(inference, at, symbol.name):
                yield at


def _from_outside(inference: Inference, member: Target) -> Iterator[Location]:
    """For one that nothing uses: a lookup on another object, where a file of its type has the name in other letters."""
    spellings, family = other_spellings(member.symbol.name), family_of(member.source.path)
    snapshot = inference.namespaces.snapshot
    users = snapshot.containing(member.symbol.parents[-1].encode(errors="replace"), family=family).items
    if any(source.holds(f"{q}{one}{q}".encode()) for source in users for one in spellings for q in "'\""):
        for source in snapshot.containing(b"getattr(", family=family).items:
            lookups = (one.at for one in reflections(source) if one.is_lookup and one.subject != ("self",))
            yield from (at for at in lookups if conventions_of(source.path).respells_a_name(at))


def _picking_it(inference: Inference, target: Target) -> Iterator[Location]:
    """For one that nothing uses: code that goes through the names of any object for those that start as its does."""
    prefix, underscore, _ = target.symbol.name.partition("_")
    needles = [f"{quote}{prefix}_{quote}".encode() for quote in "'\"" if prefix and underscore]
    for needle in needles:
        for source in inference.namespaces.snapshot.containing(needle, family=family_of(target.source.path)).items:
            listings = (one.at for one in reflections(source) if not one.is_lookup)
            yield from (at for at in listings if needle.decode() in code_around(inference, at).text)


def _finds_a_handler(inference: Inference, target: Target, lookup: Location) -> bool:
    """As against a test, or a loop over all of a module's names."""
    around, path = code_around(inference, lookup).span, inference.namespaces.snapshot.project_path(lookup.path)
    is_listed = any(not one.is_lookup and around.covers(one.at.span) for one in reflections(lookup.source))
    is_handler = _is_offered(target) and target.symbol.kind not in VALUE_KINDS
    return _is_spelled_near(inference, target, lookup) or (is_handler and not is_listed and not is_test(path))


def _is_spelled_near(inference: Inference, target: Target, lookup: Location) -> bool:
    """As `f"_do_{action}"` can spell a private name."""
    source, around = code_around(inference, lookup)
    built = computed_names(source, tuple(inference.catalog.facts(source).strings))
    return any(around.covers(literal) and spelling.fullmatch(target.symbol.name) for literal, spelling in built)


def run_by_name(inference: Inference, target: Target, is_called: bool) -> Iterator[Location]:
    """The lookups that may find a function, method or class, to call it."""
    hierarchy = inference.hierarchy
    yield from _subscripting(inference, target)
    yield from reached_by_a_built_name(inference, target)
    if not target.symbol.parents:
        for reflection, _ in _taking_it(inference, target):
            if reflection.is_lookup:
                is_found = _finds_a_handler(inference, target, reflection.at)
            else:
                is_found = not is_called or (_is_offered(target) and reflection.may_read_parameters)
            if is_found and not reflection.is_compared:
                yield reflection.at
    elif target.symbol.kind == "method" and (owner := hierarchy.owner(target)):
        types = hierarchy.related(owner)
        holders = (*types, *_hosts(inference, owner, target))
        lookups = (one for holder in holders for one in own_lookups(inference, holder, target))
        yield from (one.at for one in lookups if not is_called or one.may_run(target, is_called))
        yield from () if is_called else _from_outside(inference, target)
    yield from () if is_called else _picking_it(inference, target)


def method_listings(inference: Inference, method: Target) -> Iterator[Location]:
    """Its type collects its own methods, to call them later."""
    if not method.symbol.name.startswith("_"):
        listings = (one for one in _of_its_type(inference, method) if one.lists_methods)
        yield from (one.at for one in listings if not one.passes_over(method.symbol.name))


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
    is_method = member.symbol.kind == "method" and not member.symbol.decorators
    for source, symbol in inference.hierarchy.lineage(owner) if owner else ():
        if source.path in listed:
            for one in (one for one in reflections(source) if not (is_method and one.is_of_one_object)):
                if (one.is_of_self and symbol.span.covers(one.at.span)) or one.subject == (symbol.name,):
                    yield one


def _taking_it(inference: Inference, target: Target) -> Iterator[tuple[Reflection, bool]]:
    return (pair for pair in _of_its_module(inference, target) if not pair[0].passes_over(target.symbol.name))


def _of_its_module(inference: Inference, target: Target) -> Iterator[tuple[Reflection, bool]]:
    """Also of a package that passes the name on. Each comes with whether it is of the symbol's own module."""
    namespaces, (home, symbol) = inference.namespaces, target
    packages = filter(None, map(namespaces.source, packages_above(namespaces.snapshot, home.path)))
    offering = [home, *(one for one in packages if target in namespaces.in_file(one, symbol.name))]
    words, family = unique(module_word(one.path) for one in offering), family_of(home.path)
    holding = (one for word in words for one in namespaces.snapshot.containing(os.fsencode(word), family=family).items)
    for source in unique((home, *holding)):
        for reflection in reflections(source):
            # Most are of something else, which the text alone shows.
            last = "".join(reflection.subject[-1:])
            may_fit = not last or last in words or source.holds(f" as {last}".encode())
            may_fit = may_fit and (source == home or names_any(source, words))
            paths = _modules_with(inference, reflection, target) if may_fit else ()
            if paths and reflection.can_reach(symbol.name):
                yield reflection, home.path in paths
    if not conventions_of(home.path).introspects:
        return
    for module in offering:
        yield from (
            (one, module == home) for one in _where_it_is_handed(inference, module) if one.can_reach(symbol.name)
        )
    loaded = [one for at in computed_loaders(namespaces, home) for one in _beside(inference, at)]
    listed = [one for at in loaders_above(namespaces, home) for one in _beside(inference, at) if not one.is_lookup]
    loaded += listed if listed and is_named_in_a_string(namespaces, home) else ()
    yield from ((one, True) for one in loaded if one.can_reach(symbol.name))


def _beside(inference: Inference, loader: Location) -> Iterator[Reflection]:
    """Those of a variable, in the function that loads a module."""
    around = code_around(inference, loader).span
    near = (one for one in reflections(loader.source) if around.covers(one.at.span))
    return (one for one in near if len(one.subject) == 1 and not one.is_of_self)


def _where_it_is_handed(inference: Inference, module: Source) -> Iterator[Reflection]:
    """Those of a variable that the module reaches: beside the code that hands it on, or in what that calls."""
    flows, handings = Flows(inference, through_any=True), handings_on(inference, module)
    takers = (
        region
        for at in handings
        for region in (code_around(inference, at), *(Location(s, one.span) for s, one in callees_given(inference, at)))
    )
    for source, span in unique(takers):
        for one in (one for one in reflections(source) if one.subject and span.covers(one.at.span)):
            chain, start = chain_of(one.subject), one.at.span.end
            is_variable = chain[0] == SELF or inference.locals(source, chain[0], start)
            values = flows.values(source, chain, start) if is_variable and chain != (SELF,) else ()
            if any(isinstance(value, Module) and module.path in value.paths for value in values):
                yield one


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
    """Whatever goes through the public names of its module, or computes the name, would miss it."""
    found = (one.at for one, _ in (() if target.symbol.parents else _taking_it(inference, target)))
    reaching = (at for at in found if _is_offered(target) or _is_spelled_near(inference, target, at))
    places = (*reaching, *_subscripting(inference, target), *reached_by_a_built_name(inference, target))
    return gaps_at("read_by_name", (at.place for at in places), target.symbol.name)


def modules_listed(inference: Inference, target: Target) -> set[Source]:
    """The files that take all the names of its module."""
    found = _of_its_module(inference, target) if _is_offered(target) else ()
    return {reflection.at.source for reflection, _ in found if not reflection.is_lookup}


def is_listed_in_its_module(inference: Inference, target: Target) -> bool:
    """Such code would miss it after a move, whereas a package that passes it on still does so."""
    is_listed = _is_offered(target) and any(is_own for _, is_own in _taking_it(inference, target))
    return is_listed or bool(_stored_as(target)) or any(reached_by_a_built_name(inference, target))


def told_by_name(inference: Inference, target: Target, found: References, new: str) -> tuple[Gap, ...]:
    """Going through names is harmless, unless the code picks some by spelling or pairs them with namesakes."""
    old, rules = target.symbol.name, conventions_of(target.source.path)
    has_namesake = not target.symbol.parents and any(other.reason == "symbol" for _, other in found.left)

    def minds(reflection: Reflection) -> bool:
        source, around = reflection.at.source, code_around(inference, reflection.at)
        is_in_function = around.span != Span(0, len(source.data))
        strings = [at.span for at, other in found.left if other.reason == "string" and at.source == source]
        if rules.tells_apart(around, old, new) or (is_in_function and any(map(around.span.covers, strings))):
            return True
        if reflection.is_lookup:
            return _finds_a_handler(inference, target, reflection.at)
        if reflection.is_given_to_format:
            return bool(strings)
        is_compared = is_test(inference.namespaces.snapshot.project_path(source.path)) and not reflection.is_of_self
        return has_namesake or (bool(strings) and (not reflection.subject or is_compared))

    if target.symbol.parents:
        reaching = _of_its_type(inference, target)
    else:
        reaching = (reflection for reflection, _ in _of_its_module(inference, target))
    is_used = any(row.certainty != "definition" for row in found.items)
    places = [*(one.at for one in reaching if minds(one)), *_looking_it_up(inference, target, is_used)]
    places += (*_stored_as(target), *_subscripting(inference, target), *reached_by_a_built_name(inference, target))
    if not is_used:
        places += (
            at for at in _picking_it(inference, target) if rules.tells_apart(code_around(inference, at), old, new)
        )
        places += _from_outside(inference, target) if target.symbol.parents else ()
    return gaps_at("read_by_name", unique(at.place for at in places), old)
