"""Inference that takes an untyped Python parameter for all that its callers pass. It belongs in a thread.

Unlike `Flows`, it leaves nothing out: where a caller may be hidden, the value is unknown.
"""

from collections.abc import Iterator, Sequence

from ..core.found import unique
from ..core.source import Source
from ..core.symbols import Target
from ..core.usage import Binding, Parameter, Signature
from .arguments import assign
from .call_sites import CallSite, CallSites
from .inference import Inference, Value

_MAX_PARAMETERS = 40  # for one symbol


class Tracing(Inference):
    max_depth = 24

    def __init__(self, plain: Inference) -> None:
        super().__init__(plain.hierarchy)
        self._calls = CallSites(plain)
        self._followed: set[tuple[Source, Binding]] = set()

    def _of_parameter(self, source: Source, binding: Binding, depth: int) -> Sequence[Value]:
        if None not in (known := super()._of_parameter(source, binding, depth)):
            return known
        self._followed.add((source, binding))
        symbol = self.catalog.facts(source).enclosing(binding.name_span.start)
        signature = self.signature(Target(source, symbol)) if symbol else None
        if not (symbol and signature) or len(self._followed) > _MAX_PARAMETERS:
            return [None]
        own = next((one for one in signature.parameters if one.span.start == binding.name_span.start), None)
        if not own or own.kind in ("receiver", "rest", "keywords"):
            return [None]
        values = [value for one in binding.choices for value in self.values(source, one, symbol.span.start, depth + 1)]
        for site in (sites := self._calls.of(Target(source, symbol))):
            values += self._passed(site, signature, own, depth)
            if None in values:
                return [None]
        return (unique(values) if sites else ()) or [None]

    def _passed(self, site: CallSite, signature: Signature, parameter: Parameter, depth: int) -> Iterator[Value]:
        source, call, passes_receiver = site
        given, misfit = assign(call, signature, passes_receiver)
        if misfit:
            return
        spreads = [one.span.start for one in call.arguments if one.spread]
        argument = next((one for one, taker in given if taker == parameter), None)
        if spreads and not (argument and (argument.keyword or argument.span.start < spreads[0])):
            yield None
        elif argument and source.text(argument.value) != "None":
            yield from self.values(source, argument.chain, argument.value.start, depth + 1)

    def _of_override(self, method: Target) -> Sequence[Value]:
        heirs = self._heirs(owner) if (owner := self.hierarchy.owner(method)) else ()
        overrides = unique(one for heir in heirs for one in self.hierarchy.lookup(heir, method.symbol.name))
        return unique(value for one in overrides if one != method for value in self._returned(one))
