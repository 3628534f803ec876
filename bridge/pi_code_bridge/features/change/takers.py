"""The code that a function, class or object is given to. It belongs in a thread."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ...analysis.class_makers import metaclasses
from ...analysis.inference import Inference, Instance, Value
from ...analysis.mentioning import own_code_with
from ...analysis.namespaces import External
from ...analysis.occurrences import occurrences_in
from ...analysis.references.origins import outside_makers
from ...core.found import unique
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, VALUE_KINDS, Target
from ...core.usage import CALL, INDEX, LITERAL, SELF, Argument, Call, Chain, chain_of
from ...syntax.casts import type_of_parameter
from ...syntax.conventions import conventions_of
from ...syntax.import_text import is_only_looked_into
from ...syntax.operands import names_in
from ...syntax.surroundings import is_dereferenced, is_object_key, word_counts
from ...workspace.languages import family_of
from ...workspace.paths import is_test

_TAKES_ANY = re.compile(r": (any|unknown|object|[A-Z])\b|\([\w$, ]+\)")
_SPREAD = re.compile(r"\.\.\.([\w$.]+)")
_OPTIONS = re.compile(r"(?i)(opt(ion)?s|config|settings)(\.\(\))?$")
_STORES = re.compile(rb"\]\s*=(?!=)|\.(append|add|setdefault|update|insert|extend)\(")
_ONLY_LOOKS = re.compile(r"super|is\w+|(get|set|has)attr|vars|dir|type|get_type_hints|getmembers|dataclass")


def callees_given(inference: Inference, argument: Location) -> Iterator[Target]:
    """The project's functions and types whose call has it in an argument."""
    source, span = argument
    for call in inference.catalog.usage(source, (span,)).calls:
        if any(one.value.covers(span) for one in call.arguments):
            yield from _own_callees(inference, source, call)


def parameter_types_given(inference: Inference, callee: Location) -> Iterator[Location]:
    """The types of the parameters, of the project's functions, that are given just this call's result."""
    source, span = callee
    for call in inference.catalog.usage(source, (span,)).calls:
        for number, argument in enumerate(call.arguments):
            if argument.value.start == span.start and argument.chain == (*chain_of(callee.text.split(".")), CALL):
                yield from filter(
                    None, (type_of_parameter(one, number) for one in _own_callees(inference, source, call))
                )


def _own_callees(inference: Inference, source: Source, call: Call) -> Iterator[Target]:
    for callee in inference.values(source, (*call.receiver, call.name), call.name_span.start):
        if isinstance(callee, Target) and callee.source.path in inference.namespaces.snapshot.entries:
            yield callee


def library_given(inference: Inference, member: Target, is_called: bool = False) -> str | None:
    """A library's function that is given its type, or an object of it, and so may call it.

    One that the project calls itself is hardly there for a library, unless code outside tests imports that library.
    """
    rules, owner = conventions_of(member.source.path), inference.hierarchy.owner(member)
    if rules.trusts_types or not owner or member.symbol.name.startswith(("_", "#")):
        return None
    heirs = inference.hierarchy.heirs(owner)
    for heir in heirs:
        naming = own_code_with(inference, heir, heir.symbol.name)
        if is_called:
            naming = [one for one in outside_tests(inference, naming) if _imports_a_taker(inference, one)]
        for source, call in _calls_near(inference, heir, naming):
            if all(one.chain == (LITERAL,) for one in call.arguments):
                continue
            makers = outside_makers(inference, source, (*call.receiver, call.name), call.name_span.start)
            is_outside = rules.is_global_taker(call.callee) or not all(rules.is_plain_taker(one.name) for one in makers)
            if is_outside and _is_given(inference, source, call, heirs):
                return call.callee
    return None


def _imports_a_taker(inference: Inference, source: Source) -> bool:
    namespaces, rules = inference.namespaces, conventions_of(source.path)
    imports = (one for one in namespaces.scopes(source).facts.imports if not rules.is_plain_taker(one.module))
    return any(not namespaces.module(source, one.module, one.span).paths for one in imports)


def given_as_options(inference: Inference, owner: Target) -> Iterator[Location]:
    """The calls in which a library may read the fields of one of the type's objects."""
    heirs = inference.hierarchy.heirs(owner) if family_of(owner.source.path) == "javascript" else []
    for heir in heirs:
        for source, call in _calls_near(inference, heir, own_code_with(inference, heir, heir.symbol.name)):
            for chain in options_of(inference, source, call):
                if _is_one_of(heirs, inference.values(source, chain, call.name_span.start)):
                    yield Location(source, call.name_span)


def options_of(inference: Inference, source: Source, call: Call) -> Iterator[Chain]:
    """What a script's call gives a library as options, whole or spread. For a package, only a name shows that."""
    rules = conventions_of(source.path)
    if family_of(source.path) != "javascript" or not call.arguments:
        return
    heads = inference.values(source, (*call.receiver, call.name)[:1], call.name_span.start)
    imported = [one.name for one in heads if isinstance(one, External) and not rules.is_plain_taker(one.name)]
    is_standard = rules.takes_options(call.callee) or any(map(rules.is_of_option_module, imported))
    arguments = call.arguments[1:] if call.name == "defineProperty" else call.arguments  # the first only gains one
    for argument in arguments if is_standard or imported else ():
        text = source.text(argument.value)
        spread = [chain_of(one.split(".")) for one in _SPREAD.findall(text)] if text.startswith("{") else []
        for chain in filter(None, (argument.chain, *spread)):
            if is_standard or _OPTIONS.search(".".join(chain)):
                yield chain


def calls_given(inference: Inference, owner: Target, *callees: str) -> Iterator[tuple[Source, Call]]:
    """The calls of these functions, outside tests, that are given the type or an object of it."""
    catalog, heirs = inference.catalog, inference.hierarchy.heirs(owner)
    names = {one.symbol.name.encode(errors="replace") for one in heirs}
    for callee in callees:
        for source in outside_tests(inference, own_code_with(inference, owner, f"{callee}(")):
            spans = tuple(catalog.occurrences(source, callee)) if any(map(source.holds, names)) else ()
            for call in catalog.usage(source, spans).calls if spans else ():
                if call.name_span in spans and _is_given(inference, source, call, heirs):
                    yield source, call


def helpers_given(inference: Inference, owner: Target) -> Iterator[Target]:
    """The project's functions that are given the type or an object of it, where code outside tests names the type."""
    heirs, sources = inference.hierarchy.heirs(owner), own_code_with(inference, owner, owner.symbol.name)
    for source, call in _calls_near(inference, owner, outside_tests(inference, sources), with_importers=False):
        if _is_given(inference, source, call, heirs):
            yield from (one for one in _own_callees(inference, source, call) if one.symbol.kind in CALLABLE_KINDS)


def script_helpers_given(inference: Inference, owner: Target, regions: Iterable[Location]) -> list[Target]:
    """The same for the calls in these regions: also in an array or a literal, and where a helper hands it on."""
    heirs = inference.hierarchy.heirs(owner)

    def holds_one(source: Source, argument: Argument) -> bool:
        chains = [argument.chain, *((name,) for name, _ in _held_in(source, argument))]
        whole_or_item = (chain + step for chain in chains for step in ((), (INDEX,)))
        return any(_is_one_of(heirs, inference.values(source, one, argument.span.start)) for one in whole_or_item)

    def is_parameter(source: Source, argument: Argument) -> bool:
        names = (name for name, _ in _held_in(source, argument))
        return any(
            one.kind == "parameter" for name in names for one in inference.locals(source, name, argument.span.start)
        )

    def given(region: Location, is_it: Callable[[Source, Argument], bool]) -> Iterator[Target]:
        source, span = region
        for call in inference.catalog.usage(source, (span,)).calls:
            if span.covers(call.name_span) and any(is_it(source, one) for one in call.arguments):
                yield from (one for one in _own_callees(inference, source, call) if one.symbol.kind in CALLABLE_KINDS)

    first = unique(one for region in regions for one in given(region, holds_one))
    loose = (Location(one.source, one.symbol.span) for one in first if _TAKES_ANY.search(one.symbol.signature))
    return [*first, *(one for region in loose for one in given(region, is_parameter))]


def _held_in(source: Source, argument: Argument) -> Iterator[tuple[str, Span]]:
    """The variables that it is, or that stand whole in its literal."""
    is_literal = source.data.startswith((b"{", b"["), argument.value.start)
    names = names_in(source, argument.value) if is_literal or len(argument.chain) == 1 else ()
    return (pair for pair in names if not is_dereferenced(source, pair[1]))


def outside_tests(inference: Inference, sources: Sequence[Source]) -> list[Source]:
    return [one for one in sources if not is_test(inference.namespaces.snapshot.project_path(one.path))]


def _is_given(inference: Inference, source: Source, call: Call, types: Sequence[Target]) -> bool:
    """As a value, or in angle brackets."""
    brackets = word_counts(source, Span(call.name_span.end, (call.argument_list or call.name_span).start))
    given = (inference.values(source, one.chain, call.name_span.start) for one in call.arguments)
    return types[0].symbol.name in brackets or any(_is_one_of(types, one) for one in given)


def is_in_literal_handed_on(inference: Inference, method: Target) -> bool:
    """Its JavaScript object has no name, or is used as a whole, so code that is not seen may call it."""
    (home, symbol), facts = method, inference.catalog.facts(method.source)
    if family_of(home.path) != "javascript" or symbol.kind not in CALLABLE_KINDS:
        return False
    if not is_object_key(*method.location) or any(one.span == symbol.name_span for one in facts.exports):
        return False
    if not symbol.parents:
        return True
    holder = symbol.parents[-1]
    for source in own_code_with(inference, method, holder):
        for use in occurrences_in(source, inference.catalog.facts(source), holder):
            if use.in_code and use.role == "use" and not is_only_looked_into(*use.location):
                return True
    return False


def _calls_near(
    inference: Inference, owner: Target, sources: Sequence[Source], with_importers: bool = True
) -> Iterator[tuple[Source, Call]]:
    """In the definitions that name the type."""
    catalog, name = inference.catalog, owner.symbol.name
    for source in sources:
        words = occurrences_in(source, catalog.facts(source), name)
        around = (one.enclosing for one in words if with_importers or (one.in_code and not one.in_import))
        whole = Span(0, len(source.data))  # a variable of the file is seen in all of it
        if spans := sorted({one.span if one and one.kind not in VALUE_KINDS else whole for one in around}):
            yield from ((source, call) for call in catalog.usage(source, tuple(spans)).calls)


def _is_one_of(types: Sequence[Target], values: Sequence[Value]) -> bool:
    """The type itself, or an object of it."""
    return any((one.type if isinstance(one, Instance) else one) in types for one in values)


def subclass_listings(inference: Inference, lineage: Sequence[Target]) -> Iterator[Location]:
    """Where one of these types collects those that extend it."""
    if not lineage or not (rules := conventions_of(lineage[0].source.path)).introspects:
        return
    hooks = [one for owner in lineage for one in inference.hierarchy.own_members(owner, "__init_subclass__")]
    for metaclass in metaclasses(inference, lineage):
        hooks += inference.hierarchy.constructors(metaclass)
    yield from filter(None, map(rules.collection_of_classes, hooks))
    for source in own_code_with(inference, lineage[0], ".__subclasses__("):
        for span in inference.catalog.occurrences(source, "__subclasses__"):
            values = inference.values(source, inference.catalog.uses(source, (span,))[span].receiver, span.start)
            if _is_one_of(lineage, values):
                yield Location(source, span)


def records_of_subclasses(inference: Inference, lineage: Sequence[Target]) -> Iterator[Location]:
    """Where a hook that runs for each new subclass stores anything, or hands the class on."""
    listed, own = inference.namespaces.snapshot.entries, inference.hierarchy.own_members
    hooks = (one for owner in lineage for one in own(owner, "__init_subclass__") if one.source.path in listed)
    for source, symbol in hooks:
        yield from (Location(source, Span(*one.span())) for one in _STORES.finditer(source.data, *symbol.span))
        for call in inference.catalog.usage(source, (symbol.span,)).calls:
            is_given = symbol.span.covers(call.name_span) and any(one.chain == (SELF,) for one in call.arguments)
            if is_given and not _ONLY_LOOKS.fullmatch(call.name):
                yield Location(source, call.name_span)
