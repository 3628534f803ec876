"""The declarations and calls that a change of parameters bears on. It belongs in a thread."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ....analysis.inference import Inference
from ....analysis.references import Reference
from ....core.source import Location, Source
from ....core.symbols import TYPE_KINDS, Symbol, Target
from ....core.usage import SELF, SUPER, Argument, Call
from ....syntax.headers import Header, headers_at
from ....syntax.invocations import call_in_macro, initialization, is_made_by_template, relayed_call
from ....syntax.mentions import is_inert, only_names_type
from ....workspace.languages import language_of


class CallSite(NamedTuple):
    source: Source
    call: Call
    row: Reference
    leading: tuple[Argument, ...] = ()  # those in its list that are not the function's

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
    constructs, type_name = inference.hierarchy.is_constructor(target), "".join(target.symbol.parents[-1:])
    is_harmless = only_names_type if constructs else is_inert
    for source, own in by_file.items():
        if not (language := language_of(source.path)) or language.patterns:
            uses.values.extend(own)
            continue
        spans, facts = tuple(row.location.span for row in own), inference.catalog.facts(source)
        calls = {call.name_span: call for call in inference.catalog.usage(source, spans).calls}
        headers = headers_at(source, [span for span in spans if span not in calls])
        for row in own:
            span = row.location.span
            call = (initialization(source, span) if constructs else None) or calls.get(span)
            if span in headers:
                uses.headers[row.location] = headers[span]
            elif call:
                uses.calls.append(CallSite(source, call if call.argument_list else call_in_macro(source, call), row))
            elif constructs and facts.in_code(span.start) and row.location.text == target.symbol.name == type_name:
                if is_made_by_template(source, span):
                    uses.values.append(row)
            elif relayed := relayed_call(source, span, calls.values()):
                uses.calls.append(CallSite(source, relayed[0], row, relayed[1]))
            elif not (any(export.span.covers(span) for export in facts.exports) or is_harmless(source, span)):
                uses.values.append(row)
    return uses


def declared_at(inference: Inference, header: Header) -> Symbol | None:
    return inference.catalog.facts(header.source).enclosing(header.name_span.start)


class Construction:
    """A constructor overrides nothing: those of its bases and subclasses are other functions."""

    def __init__(self, inference: Inference, constructor: Target, owner: Target) -> None:
        self._inference, self._constructor, self.owner = inference, constructor, owner
        hierarchy = inference.hierarchy
        # For each subclass, the type whose constructor is the last before ours.
        heirs = hierarchy.heirs(owner)
        self.inheriting = [heir for heir in heirs if hierarchy.constructing(heir) == owner]
        lines = [hierarchy.lineage(heir) for heir in heirs]
        before = ([one for one in line[: line.index(owner)] if hierarchy.constructors(one)] for line in lines)
        self._below = {line[-1] for line in before if line}
        self._with_others = {one for line in lines if not self._below.isdisjoint(line) for one in line}

    @property
    def is_named_as_type(self) -> bool:
        return self.owner.symbol.name == self._constructor.symbol.name

    def bears_on(self, row: Reference) -> bool:
        source, span = row.location
        if row.certainty == "definition":
            return row.enclosing is not None and row.enclosing.qualified == self._constructor.symbol.qualified
        if self.is_named_as_type or row.location.text != self._constructor.symbol.name:
            return True
        call = self._inference.catalog.uses(source, (span,))[span].call
        if row.certainty != "dispatch":
            return call is not None or row.certainty != "possible"
        is_super = call is not None and call.receiver == (SUPER,)
        return is_super and self._inference.type_around(source, span.start) in self._below

    def is_shared(self, site: CallSite) -> bool:
        """It runs ours only for some classes: a mixin's `super` call, or `cls(…)` where a subclass has its own."""
        source, call, row, _ = site
        around = self._inference.type_around(source, call.name_span.start)
        if self.is_named_as_type or not around:
            return False
        if call.receiver == (SUPER,):
            return self.owner not in self._inference.hierarchy.lineage(around)
        names_a_class = self._inference.namespaces.dotted(source, (*call.receiver, call.name), call.name_span.start)
        is_own_class = not names_a_class and call.name not in (self._constructor.symbol.name, "super")
        return is_own_class and (row.certainty == "dispatch" or around in self._with_others)


def passes_receiver(inference: Inference, site: CallSite, header: Header) -> bool:
    """Whether the call's first argument is the receiver, as in `Base.save(self)`."""
    source, call = site.source, site.call
    receiver = next((slot for slot in header.slots if slot.kind == "receiver"), None)
    if not (receiver or header.has_receiver_apart) or not (call.receiver or header.dialect.type_access):
        return False
    if header.dialect.type_access:
        return call.callee.endswith(header.dialect.type_access + call.name)
    declared = declared_at(inference, header)
    if call.name == "__new__" or (declared and any(one.name == "classmethod" for one in declared.decorators)):
        return call.name == "__new__"
    if call.name != header.source.text(header.name_span) or not (header.dialect.keyword or header.has_receiver_apart):
        return False
    if call.receiver == (SELF, "__class__"):
        return True
    values = inference.values(source, call.receiver, call.name_span.start)
    return all(isinstance(value, Target) and value.symbol.kind in TYPE_KINDS for value in values)
