"""The declarations and calls that a change of parameters bears on. It belongs in a thread."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...analysis.inference import Inference
from ...analysis.references import Reference
from ...core.source import Location, Source, Span
from ...core.symbols import TYPE_KINDS, Target
from ...core.usage import SELF, SUPER, Call
from ...syntax.headers import Header, headers_at
from ...syntax.invocations import call_in_macro, initialization, own_constructions
from ...syntax.operands import is_only_named
from ...workspace.languages import language_of


class CallSite(NamedTuple):
    source: Source
    call: Call
    row: Reference | None = None  # None for a call that does not name the function

    @property
    def location(self) -> Location:
        return Location(self.source, self.call.name_span)


class Uses(NamedTuple):
    headers: dict[Location, Header]
    calls: list[CallSite]
    values: list[Reference]  # the function is handed on, named in a string, or declared without a list


def sorted_uses(inference: Inference, target: Target, rows: Sequence[Reference]) -> Uses:
    uses, by_file = Uses({}, [], []), defaultdict(list)
    for row in rows:
        if row.role != "import":
            by_file[row.location.source].append(row)
    constructs = inference.hierarchy.is_constructor(target)
    for source, own in by_file.items():
        if not (language := language_of(source.path)) or language.patterns:
            uses.values.extend(own)
            continue
        spans, facts = tuple(row.location.span for row in own), inference.catalog.facts(source)
        calls = {call.name_span: call for call in inference.catalog.usage(source, spans).calls}
        headers = headers_at(source, [span for span in spans if span not in calls])
        for row in own:
            span = row.location.span
            call = calls.get(span) or (initialization(source, span) if constructs else None)
            if span in headers:
                uses.headers[row.location] = headers[span]
            elif call:
                uses.calls.append(CallSite(source, call if call.argument_list else call_in_macro(source, call), row))
            elif constructs and facts.in_code(span.start) and target.symbol.kind == "constructor":
                continue  # it names the type
            elif not (any(export.span.covers(span) for export in facts.exports) or is_only_named(source, span)):
                uses.values.append(row)
    return uses


def constructor_of(inference: Inference, owner: Target) -> Target | None:
    """The type's own; of several, the first."""
    source, symbol = owner
    inside = (one for one in inference.catalog.facts(source).symbols if symbol.span.covers(one.span))
    members = (Target(source, one) for one in inside if one.depth == symbol.depth + 1)
    return next(filter(inference.hierarchy.is_constructor, members), None)


class Construction:
    """A constructor overrides nothing: those of its bases and subclasses are other functions."""

    def __init__(self, inference: Inference, constructor: Target, owner: Target) -> None:
        self._inference, self._constructor, self._owner = inference, constructor, owner
        self._heirs = inference.hierarchy.heirs(owner)
        # For each subclass, the type whose constructor is the last before ours.
        lines = (inference.hierarchy.lineage(heir) for heir in self._heirs)
        before = ([one for one in line[: line.index(owner)] if constructor_of(inference, one)] for line in lines)
        self._below = list(dict.fromkeys(line[-1] for line in before if line))

    def bears_on(self, row: Reference) -> bool:
        source, span = row.location
        if row.certainty == "definition":
            return row.enclosing is not None and row.enclosing.qualified == self._constructor.symbol.qualified
        if row.certainty != "dispatch" or row.location.text == self._owner.symbol.name:
            return True
        calls = self._inference.catalog.usage(source, (span,)).calls
        is_super = any(call.name_span == span and call.receiver == (SUPER,) for call in calls)
        return is_super and self._inference.type_around(source, span.start) in self._below

    def is_shared(self, site: CallSite) -> bool:
        """A mixin's `super` call, which leads to ours only in some subclasses."""
        around = self._inference.type_around(site.source, site.call.name_span.start)
        is_super = site.call.receiver == (SUPER,)
        return is_super and around is not None and self._owner not in self._inference.hierarchy.lineage(around)

    def unnamed_calls(self) -> Iterator[CallSite]:
        hierarchy = self._inference.hierarchy
        for heir in self._heirs:
            line = hierarchy.lineage(heir)
            if not any(constructor_of(self._inference, one) for one in line[: line.index(self._owner)]):
                yield from self._own(heir, own_constructions(heir.source, heir.symbol.span))
        if self._constructor.symbol.kind != "constructor":
            return  # a method that constructs is called by its name
        for one, word in [*((one, "super") for one in self._below), (self._owner, "this")]:
            calls = self._inference.catalog.usage(one.source, (one.symbol.span,)).calls
            yield from self._own(one, (call for call in calls if call.callee == word))

    def _own(self, owner: Target, calls: Iterable[Call]) -> Iterator[CallSite]:
        for call in calls:
            if self._inference.type_around(owner.source, call.name_span.start) == owner:
                yield CallSite(owner.source, call)

    def other_constructions(self) -> Iterator[Location]:
        """Calls that make ours or another type: `cls(…)` in a base, or where a subclass has its own constructor."""
        bases = self._inference.hierarchy.lineage(self._owner)[1:]
        for source, symbol in (*bases, *([self._owner] if self._below else [])):
            if source.path in self._inference.namespaces.snapshot.entries:
                yield from (Location(source, call.name_span) for call in own_constructions(source, symbol.span))


def passes_receiver(inference: Inference, site: CallSite, header: Header) -> bool:
    """Whether the call's first argument is the receiver, as in `Base.save(self)`."""
    source, call, _ = site
    receiver = next((slot for slot in header.slots if slot.kind == "receiver"), None)
    if not (receiver or header.has_receiver_apart) or not (call.receiver or header.dialect.type_access):
        return False
    if header.dialect.type_access:
        return call.callee.endswith(header.dialect.type_access + call.name)
    declared = inference.catalog.facts(header.source).enclosing(header.name_span.start)
    if call.name == "__new__" or (declared and any(one.name == "classmethod" for one in declared.decorators)):
        return call.name == "__new__"
    if call.name != header.source.text(header.name_span) or not (header.dialect.keyword or header.has_receiver_apart):
        return False
    if call.receiver == (SELF, "__class__"):
        return True
    values = inference.values(source, call.receiver, call.name_span.start)
    return all(isinstance(value, Target) and value.symbol.kind in TYPE_KINDS for value in values)


def place(source: Source, span: Span) -> str:
    return f"{source.path}:{source.line_of(span.start)}"
