"""Follows a Python string that spells a name, to show that it names nothing. It belongs in a thread."""

from ...analysis.arguments import assign
from ...analysis.inference import Inference
from ...analysis.namespaces import targets_among
from ...analysis.variable_reads import reads_of, reads_of_parameter
from ...core.source import Location, Source, Span
from ...core.symbols import TYPE_KINDS, Target
from ...core.usage import Binding, chain_of
from ...syntax.destinations import destination, has_written_keys, is_sentence, table_with_key
from ...syntax.listed_names import value_given

_MAX_STEPS = 40


class Harmless:
    def __init__(self, inference: Inference, name: str) -> None:
        self._inference = inference
        self._name = name

    def is_label(self, literal: Location) -> bool:
        return destination(*literal).kind == "nowhere"

    def is_only_shown(self, literal: Location) -> bool:
        """Every way that it takes ends in a sentence."""
        return self._ends_well([literal], is_table=False)

    def is_plain_key(self, literal: Location) -> bool:
        """Of a table that is written out or collects keywords, and that only fills a format or parameters."""
        source = literal.source
        if not (table := table_with_key(*literal)):
            return False
        if source.data.startswith(b"{", table.start):
            return self._ends_well([Location(source, table)], is_table=True)
        own = self._inference.locals(source, source.text(table), table.start)
        is_made_here = bool(own) and all(_is_written_table(source, one) for one in own)
        return is_made_here and self._ends_well(list(reads_of(self._inference, source, own[0])), is_table=True)

    def is_spread_key(self, literal: Location) -> bool:
        """Its table is given to a call as keywords, which may become attributes."""
        source, table = literal.source, table_with_key(*literal)
        kind, name = destination(source, table, is_table=True) if table else ("unknown", None)
        variable = name if kind == "variable" else table
        own = self._inference.locals(source, source.text(variable), variable.start) if variable else ()
        places = [
            *([table] if table else ()),
            *(at.span for one in own[:1] for at in reads_of(self._inference, source, one)),
        ]
        return any(source.data.endswith(b"**", 0, place.start) for place in places)

    def _ends_well(self, places: list[Location], is_table: bool) -> bool:
        for at in places:
            later = self._later(at, is_table)
            if later is None or len(places) > _MAX_STEPS:
                return False
            places += [one for one in later if one not in places]
        return True

    def _later(self, at: Location, is_table: bool) -> list[Location] | None:
        """Where the value is read next. None if it gets out of sight."""
        source, (kind, span) = at.source, destination(*at, is_table)
        if kind == "text":
            return [] if is_table or self._is_sentence(source, span) else None
        if kind == "variable":
            own = self._inference.locals(source, source.text(span), span.start)
            return (
                list(reads_of(self._inference, source, own[0]))
                if own and own[0].scope != Span(0, len(source.data))
                else None
            )
        if kind == "argument":
            return self._in_callees(source, span)
        return [] if kind == "nowhere" else None

    def _is_sentence(self, source: Source, format_: Span) -> bool:
        if not source.text(format_).replace(".", "_").isidentifier():
            return is_sentence(source, format_)
        groups = self._inference.bindings_of(source, chain_of(source.text(format_).split(".")), format_.start)
        values = [(file, value_given(file, one.name_span)) for file, group in groups for one in group]
        return bool(values) and all(value and is_sentence(file, value) for file, value in values)

    def _in_callees(self, source: Source, value: Span) -> list[Location] | None:
        inference = self._inference
        calls = inference.catalog.usage(source, (value,)).calls
        given = ((call, one) for call in calls for one in call.arguments if value in (one.value, one.span))
        if not (pair := next(given, None)):
            return None
        call, argument = pair
        values = inference.values(source, (*call.receiver, call.name), call.name_span.start)
        callees = [self._function(one) for one in targets_among(values)]
        if len(callees) != len(values) or targets_among(inference.values(source, call.receiver, value.start)):
            return None
        reads: list[Location] = []
        for callee in (*callees, *(one for own in filter(None, callees) for one in inference.overrides(own))):
            signature = callee and not callee.symbol.decorators and inference.signature(callee)
            if not (callee and signature):
                return None
            if argument.spread and any(
                one.name == self._name and one.kind != "keywords" for one in signature.parameters
            ):
                continue  # the key only picks this parameter
            taker = next(taker for one, taker in assign(call, signature).given if one == argument)
            if argument.spread == "keywords":
                taker = next((one for one in signature.parameters if one.kind == "keywords"), None)
            elif taker and taker.kind in ("rest", "keywords"):
                return None
            if not taker or (own := reads_of_parameter(inference, callee, taker)) is None:
                return None
            reads += own
        return reads

    def _function(self, callee: Target) -> Target | None:
        if callee.symbol.kind not in TYPE_KINDS:
            return callee
        hierarchy = self._inference.hierarchy
        return next((one for above in hierarchy.lineage(callee) for one in hierarchy.constructors(above)), None)


def _is_written_table(source: Source, table: Binding) -> bool:
    if table.kind == "parameter":
        return source.data.endswith(b"**", 0, table.name_span.start)
    return (value := value_given(source, table.name_span)) is not None and has_written_keys(source, value)
