"""One file's definitions by name, and which of them holds which."""

from collections import defaultdict
from functools import cached_property

from .source import Span
from .symbols import CALLABLE_KINDS, Facts, Import, Symbol


class Scopes:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    @cached_property
    def named(self) -> dict[str, list[Symbol]]:
        named = defaultdict(list)
        for symbol in self.facts.definitions:
            named[symbol.name].append(symbol)
        return named

    @cached_property
    def attributes(self) -> dict[Span, Symbol]:
        return {symbol.name_span: symbol for symbol in self.facts.attributes}

    @cached_property
    def imported_names(self) -> set[str]:
        """As their modules spell them. A default export or a whole module is taken to keep its name."""
        pairs = (pair for statement in self.facts.imports for pair in statement.names)
        return {here if there in ("default", "*") else there for there, here in pairs}

    @cached_property
    def imports_at_load(self) -> tuple[Import, ...]:
        """Those outside functions."""
        imports = self.facts.imports
        return tuple(one for one in imports if not any(s.kind in CALLABLE_KINDS for s in self.at(one.span.start)))

    @cached_property
    def _holders(self) -> dict[Span, Symbol]:
        holders, around = {}, list[Symbol]()
        for symbol in self.facts.symbols:
            del around[symbol.depth :]
            if around:
                holders[symbol.name_span] = around[-1]
            around.append(symbol)
        return holders

    def holder(self, symbol: Symbol) -> Symbol | None:
        return self._holders.get(symbol.name_span)

    def at(self, offset: int) -> list[Symbol]:
        """The definitions around an offset, innermost first."""
        around, symbol = [], self.facts.enclosing(offset)
        while symbol:
            around.append(symbol)
            symbol = self.holder(symbol)
        return around
