"""Whether Go's standard encoders can be given a value that holds a type's objects. It belongs in a thread."""

import re
from collections.abc import Iterable

from ...analysis.inference import Foreign, Inference, Instance, Value
from ...core.source import Location, Source, Span
from ...core.symbols import Target
from ...core.usage import LITERAL

_IMPORT = re.compile(r'"encoding/(json|xml|gob)"')
_ENCODING = re.compile(rb"\.((?:Unm|M)arshal(?:Indent)?|(?:En|De)code(?:Element|Value)?|Register)\b")
_SCALAR = re.compile(r"bool|string|byte|rune|u?int\d*|float\d+|Time|Duration|RawMessage")


def imports_an_encoder(at: Location) -> bool:
    return _IMPORT.match(at.text) is not None


def encodings_of(inference: Inference, owner: Target, sources: Iterable[Source]) -> Iterable[Location]:
    """The calls in these files whose value is not known to be of types that cannot hold it."""
    for source in sources:
        words = (Span(*found.span(1)) for found in _ENCODING.finditer(source.data))
        for span in (one for one in words if inference.catalog.facts(source).in_code(one.start)):
            at = Location(source, span)
            if _may_hold(inference, _encoded(inference, at), owner):
                yield at


def _encoded(inference: Inference, name: Location) -> Iterable[Value]:
    call, index = inference.call_at(name), int(name.text == "Unmarshal")
    if not call or len(call.arguments) <= index:
        return [None]
    return inference.values(name.source, call.arguments[index].chain, name.span.start)


def _may_hold(inference: Inference, values: Iterable[Value], owner: Target) -> bool:
    seen: set[Target] = set()

    def may_hold(value: Value) -> bool:
        if isinstance(value, Foreign) and value.type_name == LITERAL and value.items:
            return any(map(may_hold, value.items))
        if isinstance(value, Foreign):
            return not _SCALAR.fullmatch(value.type_name)
        if not isinstance(value, Instance) or value.type == owner:
            return True
        if value.type in seen:
            return False
        seen.add(value.type)
        return any(map(may_hold, _parts(inference, value.type)))

    return any(map(may_hold, values))


def _parts(inference: Inference, holder: Target) -> Iterable[Value]:
    """The types of a struct's fields. Any other type is known only if it is a scalar's."""
    source, symbol = holder
    if symbol.kind != "struct":
        return [Foreign(symbol.signature.rpartition(" ")[2])]
    fields = [one for one in inference.hierarchy.members(holder) if one.symbol.kind == "field"]
    declared = [[kind for one in inference.bindings_of_definition(field) for kind in one.types] for field in fields]
    declared += ([embedded] for embedded in symbol.bases)
    return [value for types in declared for value in inference.declared(source, types)]
