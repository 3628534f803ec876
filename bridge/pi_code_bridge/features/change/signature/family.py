"""The declarations and calls that a change of parameters bears on. It belongs in a thread."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ....analysis.inference import Inference
from ....analysis.references import Reference
from ....analysis.unbound_calls import is_unbound
from ....core.source import Location, Source
from ....core.symbols import TYPE_KINDS, Facts, Symbol, Target
from ....core.usage import Argument, Call
from ....syntax.headers import Header, headers_at
from ....syntax.import_text import namesake_exported
from ....syntax.indirection import is_kept_under_its_name, rebinds_itself
from ....syntax.invocations import call_in_definition, call_in_macro, initialization, is_made_elsewhere, relayed_call
from ....syntax.mentions import is_inert, only_names_type
from ....syntax.shorthand import is_taken_out
from ....syntax.surroundings import word_counts
from ....workspace.languages import language_of


class CallSite(NamedTuple):
    source: Source
    call: Call
    row: Reference
    leading: tuple[Argument, ...] = ()  # those in its list that are not the function's
    is_partial: bool = False  # whoever gets the result passes the rest

    @property
    def location(self) -> Location:
        return Location(self.source, self.call.name_span)


class Uses(NamedTuple):
    headers: dict[Location, Header]
    calls: list[CallSite]
    values: list[Reference]  # the function is handed on, named in a string, or declared without a list

    @property
    def has_receivers_apart(self) -> bool:
        """As Go's methods do, which satisfy interfaces without saying so."""
        return any(header.has_receiver_apart for header in self.headers.values())


def sorted_uses(inference: Inference, target: Target, rows: Sequence[Reference]) -> Uses:
    uses, by_file = Uses({}, [], []), defaultdict(list)
    for row in rows:
        if row.role != "import":
            by_file[row.location.source].append(row)
        elif target.symbol.kind == "function" and row.enclosing and row.enclosing.kind in TYPE_KINDS:
            uses.values.append(row)  # an import in a class makes it a method
    constructs, type_name = inference.hierarchy.is_constructor(target), "".join(target.symbol.parents[-1:])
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
            if (
                language.family == "c"
                and row.location.text != target.symbol.name
                and (macros := _macros(inference, row.location.text))
            ):
                # A server reports each use of a macro that calls it. The call changes in the macro.
                uses.values.extend(() if _spell(inference, macros, target.symbol.name) else [row])
                continue
            if language.family == "c" and not call:
                call = call_in_definition(source, span)
            if rebinds_itself(source, span):
                continue
            if span in headers:
                uses.headers[row.location] = headers[span]
            elif call:
                uses.calls.append(CallSite(source, call if call.argument_list else call_in_macro(source, call), row))
            elif constructs and facts.in_code(span.start) and row.location.text == target.symbol.name == type_name:
                if is_made_elsewhere(source, span):
                    uses.values.append(row)
            elif relayed := relayed_call(source, span, calls.values()):
                if relayed.is_partial and is_kept_under_its_name(source, span):
                    uses.values.append(row)
                else:
                    uses.calls.append(CallSite(source, relayed.call, row, relayed.leading, relayed.is_partial))
            elif _is_handed_on(target, row.location, facts, constructs):
                uses.values.append(row)
    return uses


def _macros(inference: Inference, name: str) -> list[Target]:
    return [one for one in inference.namespaces.definitions(name, "c") if one.symbol.kind == "macro"]


def _spell(inference: Inference, macros: list[Target], name: str) -> bool:
    """These or the macros that they use have the name, and none of them pastes one together."""
    words = set[str]()
    for source, symbol in macros:  # it grows
        if "##" in source.text(symbol.span):
            return False
        new = word_counts(source, symbol.span).keys() - words
        macros += (one for word in sorted(new) for one in _macros(inference, word) if one not in macros)
        words |= new
    return name in words


def _is_handed_on(target: Target, at: Location, facts: Facts, constructs: bool) -> bool:
    """A pattern gives it to a variable, unless it is an import. To take a method out of a required object is none."""
    if is_taken_out(at):
        return (target.symbol.kind == "method" and bool(target.symbol.parents)) or not is_inert(*at)
    is_harmless = only_names_type if constructs else is_inert
    is_exported = any(
        one.span.covers(at.span) or namesake_exported(at.source, one.span) == at.span for one in facts.exports
    )
    return not (is_exported or is_harmless(*at))


def declared_at(inference: Inference, header: Header) -> Symbol | None:
    return inference.catalog.facts(header.source).enclosing(header.name_span.start)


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
    return is_unbound(inference, source, call, declared and Target(header.source, declared))
