"""Renames a parameter: in its function, in the overrides, and where callers pass it by name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....analysis.class_makers import metaclasses
from ....analysis.inference import Inference
from ....analysis.keywords import call_with, callees_of, constructor_taking, has_a_taker, named_parameter
from ....analysis.occurrences import Occurrence, occurrences_in, occurrences_of
from ....analysis.references import Certainty, Other, Reference, References, references
from ....analysis.references.fixtures import fixture_options
from ....core.found import unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Span
from ....core.symbols import TYPE_KINDS, Target
from ....syntax.examples import are_run
from ....syntax.invocations import is_used_as_mock
from ....syntax.literals import content_of
from ....syntax.shadowing import precedes_declaration
from ....syntax.surroundings import dotted_names
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from ..clashes import function_around, require_free_in
from ..fillers import options_passed_on
from ..handed_out import taken_from_its_frame
from ..listed_attributes import pairings_with_parameters
from ..protocols import is_entry_point
from ..signature.construction import Construction, construction_of
from ..signature.examples import example_calls
from ..spreads import filled_from_data
from .expected_text import in_errors_of_calls, keywords_in_text
from .replacements import replacements_taking

_ESCAPES = ("attached", "runs_for_subclass", "runs_unnamed")
_METACLASS_HOOKS = ("__prepare__", "__new__", "__init__")


def function_taking(inference: Inference, variable: Target) -> Target | None:
    """The function that callers can pass it to by name, if it is such a parameter. It belongs in a thread."""
    source, symbol = variable
    function = function_around(inference.catalog.facts(source), symbol.name_span)
    parameter = function and named_parameter(inference, Target(source, function), symbol.name)
    return Target(source, function) if function and parameter and parameter.span.covers(symbol.name_span) else None


async def with_keywords(
    ctx: Context, inference: Inference, function: Target, own: References, old: str, new: str
) -> References:
    """The parameter's own references, with the rest of what has to change with it."""
    construction = await in_thread(construction_of, inference, function)
    if construction:
        found = await _of_constructors(ctx, inference, function, construction, old)
    else:
        found = await references(ctx, function, whole_family=True)
    words = (await occurrences_of(ctx, old, function.source.path)).items
    keywords = _Keywords(inference, found, old)

    def gather() -> list[Reference]:
        for member in keywords.takers:
            require_free_in(ctx, inference, Location(member.source, member.symbol.span), old, new)
        others = (member for member in keywords.takers if member != function)
        rows = [*own.items, *(row for member in others for row in keywords.in_body(member)), *keywords.at_calls()]
        rows += _in_examples(inference, function, construction.inheriting if construction else found.family, old)
        users = {function.source.path, *(row.location.path for row in found.items)}
        rows += (_row(at, "likely") for at in in_errors_of_calls(words, users))
        rows += (_row(at, "possible") for at in keywords_in_text(inference, function, words, users))
        return [*rows, *keywords.passed_on(words, {row.location for row in rows})]

    rows = list({row.location: row for row in reversed(await in_thread(gather))}.values())[::-1]
    gaps = [
        gap for gap in found.gaps if gap.kind not in ("unresolved_uses", *_ESCAPES) and gap not in found.server_gaps
    ]
    if await in_thread(_library_may_name, inference, function, found, old):
        gaps += [Gap("overrides_library", subject=one.name) for one in found.callers if one.how == "override"]
    gaps += await in_thread(filled_from_data, inference, found.items, old, function)
    if any(row.confirmed and row.role == "use" for row in found.items):
        options = await in_thread(list, options_passed_on(inference, function, old))
        gaps += gaps_at("filled_from_data", (at.place for at in options), old)
    taken = {row.location for row in rows}
    if await in_thread(any, keywords.at_calls()):
        fakes = await in_thread(list, replacements_taking(inference, found.items, old))
        gaps += gaps_at("replacement_takes_it", unique(at.place for at in fakes if at not in taken), old)
    framed = await in_thread(list, taken_from_its_frame(inference, function, old))
    if construction:
        framed += await in_thread(list, pairings_with_parameters(inference, construction.owner, old))
    gaps += gaps_at("read_by_name", unique(at.place for at in framed), old)
    is_fixture = await in_thread(fixture_options, inference, function) is not None
    is_hook = function.symbol.name.startswith("pytest_") and await in_thread(is_entry_point, inference, function)
    if is_fixture or is_hook or any(one.how in ("decorator", "test") for one in found.callers):
        gaps.append(Gap("filled_by_name", (function.location.place,), old))
    left = [pair for pair in own.left if pair[0] not in taken]
    return replace(own, items=rows, left=left, gaps=unique((*own.gaps, *gaps)))


async def _of_constructors(
    ctx: Context, inference: Inference, constructor: Target, construction: Construction, name: str
) -> References:
    """With those that get the same keyword, as `__new__` and `__init__` do. A subclass's is its own affair."""
    partners = await in_thread(
        lambda: [one for one, _ in construction.partners() if named_parameter(inference, one, name)]
    )
    together = [constructor, *(one for one in partners if one.symbol.parents == constructor.symbol.parents)]
    each = [await references(ctx, one) for one in together]
    names = {one.symbol.qualified for one in together}
    apart = (one for one in partners if one not in together)
    return replace(
        each[0],
        items=[row for found in each for row in found.items if row.certainty not in ("definition", "dispatch")],
        family=[one for found in each for one in found.family if one.symbol.qualified in names],
        callers=[one for one in each[0].callers if one.how != "override"],
        gaps=(
            *(gap for found in each for gap in found.gaps if found is each[0] or gap not in found.server_gaps),
            *(Gap("given_same_arguments", (one.location.place,), one.symbol.qualified) for one in apart),
        ),
    )


def _in_examples(inference: Inference, function: Target, called: Sequence[Target], name: str) -> Iterator[Reference]:
    for examples, sure, unsure, *_ in example_calls(inference, function, called, (), is_alone=False):
        for site in (*sure, *unsure):
            for start, _ in (one.span for one in site.call.arguments if one.keyword == name):
                at = Location(examples.host, examples.span_in_host(Span(start, start + len(name.encode()))))
                if site in sure or are_run(examples, inference.namespaces.snapshot):
                    yield _row(at, "confirmed" if site in sure else "likely")


def _library_may_name(inference: Inference, function: Target, found: References, name: str) -> bool:
    """It passes no keyword to an operator, nor one that its own method would not take."""
    if function.symbol.name.startswith("__") and function.symbol.name not in ("__call__", "__init_subclass__"):
        return False
    installed = [one for one in found.family if one.source.path not in inference.namespaces.snapshot.entries]
    signatures = [inference.signature(one) for one in installed]
    return not installed or any(
        not signature
        or named_parameter(inference, one, name)
        or any(parameter.kind == "keywords" for parameter in signature.parameters)
        for one, signature in zip(installed, signatures, strict=True)
    )


def _row(at: Location, certainty: Certainty) -> Reference:
    return Reference(at, "structural", "use", None, certainty)


class _Keywords:
    """It belongs in a thread."""

    def __init__(self, inference: Inference, found: References, name: str) -> None:
        self._inference = inference
        self._found = found
        self._name = name
        self._family = [one for one in found.family if one.source.path in inference.namespaces.snapshot.entries]
        self._uses = [row for row in found.items if row.role in ("call", "use")]

    @property
    def takers(self) -> list[Target]:
        return [one for one in self._family if named_parameter(self._inference, one, self._name)]

    def in_body(self, function: Target) -> Iterator[Reference]:
        source, symbol = function
        parameter = named_parameter(self._inference, function, self._name)
        for use in occurrences_in(source, self._inference.catalog.facts(source), self._name):
            span = use.location.span
            if parameter and symbol.span.covers(span) and use.in_code and not use.is_member and not self._is_label(use):
                variables = self._inference.locals(source, self._name, span.start)
                if any(parameter.span.covers(one.name_span) for one in variables):
                    yield _row(use.location, "confirmed")

    def _only_fills_a_format(self, keyword: Location) -> bool:
        """As in `MESSAGE.format(total=1)`, where the project has no `format` of its own."""
        call, namespaces = call_with(self._inference, keyword), self._inference.namespaces
        is_format = call is not None and call.name == "format" and bool(call.receiver)
        return is_format and not namespaces.definitions("format", family_of(keyword.path))

    def _is_label(self, use: Occurrence) -> bool:
        source, span = use.location
        return span in self._inference.catalog.usage(source, (span,)).labels

    def at_calls(self) -> Iterator[Reference]:
        size = len(self._name.encode())
        for row in (row for row in self._uses if row.location.source.holds(self._name.encode())):
            call = self._inference.call_or_construction(row.location)
            for start, _ in (one.span for one in (call.arguments if call else ()) if one.keyword == self._name):
                yield row._replace(location=Location(row.location.source, Span(start, start + size)), role="use")

    def passed_on(self, words: Sequence[Occurrence], settled: set[Location]) -> Iterator[Reference]:
        """Keywords and keys that can reach it through a variable, a wrapper or a `**` argument."""
        loose = [row.location for row in self._uses if row.confirmed and self._is_loose(row.location)]
        loose += [row.location for row in self._uses if is_used_as_mock(*row.location)]
        loose += [one.location for one in self._family if one not in self.takers]
        loose += [one.location for one in self._family if self._is_run_unnamed(one)]
        if not loose and not any(gap.kind in _ESCAPES for gap in self._found.gaps):
            return
        near = {path for at in loose for path in (at.path, *self._files_spread(at))}
        family = family_of(self._family[0].source.path)
        lambdas = [one for one in self._family if one.symbol.kind == "field" and "lambda" in one.symbol.signature]
        for word in words:
            source, span = word.location
            if word.location in settled or family_of(source.path) != family:
                continue
            if word.in_code and any(one.source == source and one.symbol.span.covers(span) for one in lambdas):
                yield _row(word.location, "likely")
            elif self._is_given_to_its_hook(word):
                yield _row(word.location, "confirmed")
            elif literal := word.facts.string_at(span.start):
                is_group = source.data.endswith(b"(?P<", 0, span.start)
                if source.path in near and (is_group or content_of(source, literal) == span):
                    yield _row(word.location, "possible")
            elif word.in_code and word.is_assigned and self._is_label(word):
                if self._only_fills_a_format(word.location):
                    continue
                if not has_a_taker(self._inference, word.location):
                    yield _row(word.location, "possible")
                elif self._goes_through_a_subclass(word.location):
                    yield _row(word.location, "likely")

    def _is_run_unnamed(self, function: Target) -> bool:
        """With keywords: as a class is made, or as an object is copied."""
        hierarchy = self._inference.hierarchy
        owner = hierarchy.owner(function) if function.symbol.name in _METACLASS_HOOKS else None
        return bool(owner and (hierarchy.is_metaclass(owner) or hierarchy.lookup(owner, "__getnewargs_ex__")))

    def _is_given_to_its_hook(self, word: Occurrence) -> bool:
        """A keyword among a class's bases, which goes to its metaclass and the nearest `__init_subclass__`."""
        (source, span), made = word.location, word.enclosing
        if not (made and made.kind == "class" and made.body and made.name_span.end < span.start < made.body.start):
            return False
        hierarchy, defined = self._inference.hierarchy, Target(source, made)
        hooks = [*hierarchy.lookup(defined, "__init_subclass__", inherited=True)]
        for metaclass in metaclasses(self._inference, hierarchy.lineage(defined)):
            hooks += (one for name in _METACLASS_HOOKS for one in hierarchy.own_members(metaclass, name))
        return word.in_code and word.is_assigned and any(one in self._family for one in hooks)

    def _goes_through_a_subclass(self, keyword: Location) -> bool:
        """Whose constructor passes on the keywords that it does not declare."""
        call = call_with(self._inference, keyword)
        made = (
            (one for one in callees_of(self._inference, keyword, call) if one.symbol.kind in TYPE_KINDS) if call else ()
        )
        return any(constructor_taking(self._inference, one, self._name) in self._family for one in made)

    def _files_spread(self, at: Location) -> Iterator[str]:
        """Those that define a table of keywords which the call passes."""
        call = self._inference.call_or_construction(at)
        spreads = (one.value for one in (call.arguments if call else ()) if one.spread == "keywords")
        for offset, names in (found for spread in spreads for found in dotted_names(at.source, spread)):
            meant = self._inference.namespaces.dotted(at.source, names, offset)
            yield from (table.source.path for table in meant if isinstance(table, Target))

    def _is_loose(self, at: Location) -> bool:
        call = self._inference.call_or_construction(at)
        return not call or any(one.spread == "keywords" for one in call.arguments)


def with_shadowed(inference: Inference, found: References, regions: Sequence[Location]) -> References:
    """In `let x = x + 1` or `def f(x=x)`, only a server knows the second `x` for the outer one."""
    doubtful = set()
    for at, other in found.left:
        if other == Other("local") and any(at.source == one.source and one.span.covers(at.span) for one in regions):
            first = min((one.name_span for one in inference.locals(at.source, at.text, at.span.start)), default=at.span)
            if precedes_declaration(at.source, at.span, first):
                doubtful.add(at)
    return found.with_rows(_row(at, "possible") for at in doubtful)
