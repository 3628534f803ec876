"""One file's facts, in the compact form that is both held in memory and stored."""

import re
import zlib
from array import array
from collections.abc import Iterable, Iterator
from sys import intern
from typing import Any, NamedTuple

import msgpack

from ..core.source import Span
from ..core.symbols import Decorator, Facts, Import, Named, Symbol
from ..core.usage import TypeName

_LAST_PART = re.compile(r"[.#:>\\]([^.#:>\\\n]+)$", re.MULTILINE)  # `Repo` also finds a module named `App.Repo`


class Record(NamedTuple):
    packed_facts: bytes
    names: str  # what the file defines, each name between two line ends
    problem: str
    broken: bool

    @staticmethod
    def of(facts: Facts) -> "Record":
        prose, strings = array("I", facts.prose).tobytes(), array("I", facts.strings).tobytes()
        packed = msgpack.packb(facts._replace(prose=prose, strings=strings, scripts=tuple(facts.scripts)))
        whole = "\n".join(symbol.name for symbol in facts.symbols)
        names = "\n".join(("", *dict.fromkeys((*whole.split("\n"), *_LAST_PART.findall(whole))), ""))
        return Record(zlib.compress(packed, 1), names, facts.problem, facts.broken)

    def defines(self, name: str) -> bool:
        return f"\n{name}\n" in self.names

    def facts(self) -> Facts:
        symbols, imports, exports, tests, prose, problem, broken, strings, scripts = msgpack.unpackb(
            zlib.decompress(self.packed_facts), use_list=False
        )
        symbols = tuple(_unpacked_symbols(symbols))
        # Most exports and tests are symbols too, whose spans serve again.
        spans = {span: span for symbol in symbols if symbol.depth < 2 for span in (symbol.span, symbol.name_span)}
        return Facts(
            symbols,
            tuple([Import(module, names, Span(*span)) for module, names, span in imports]),
            tuple([Named(intern(name), spans.get(span) or Span(*span)) for name, span in exports]),
            tuple([Named(intern(name), spans.get(span) or Span(*span)) for name, span in tests]),
            array("I", prose),
            problem,
            broken,
            array("I", strings),
            scripts,
        )


def _unpacked_symbols(rows: Iterable[Any]) -> Iterator[Symbol]:
    shared = dict[object, Any]().setdefault  # kinds and parents repeat
    for name, kind, span, at, parents, *plain, body, bases, decorators in rows:
        fields = intern(name), shared(kind, kind), Span(*span), Span(*at), shared(parents, parents), *plain
        bases = bases and tuple(map(_unpacked_type, bases))
        decorators = decorators and tuple([Decorator(text, Span(*place)) for text, place in decorators])
        yield Symbol._make((*fields, body and Span(*body), bases, decorators))


def _unpacked_type(row: Any) -> TypeName:
    name, span, arguments = row
    return TypeName(name, Span(*span), tuple(map(_unpacked_type, arguments)))
