"""One file's facts, in the compact form that is both held in memory and stored.

Symbols are kept as columns, and spans by their place in one list, so that decoding runs no Python for most symbols.
"""

import re
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from sys import intern
from typing import Any, NamedTuple, TypeVar

import msgpack

from ..core.source import Span
from ..core.symbols import Decorator, Facts, Import, Named, Symbol
from ..core.usage import TypeName

Row = TypeVar("Row", bound=tuple[Any, ...])
_LAST_PART = re.compile(r"[.#:>\\]([^.#:>\\\n]+)$", re.MULTILINE)  # `Repo` also finds a module named `App.Repo`


class Record(NamedTuple):
    packed_facts: bytes
    names: str  # what the file defines, each name between two line ends
    problem: str
    broken: bool

    @staticmethod
    def of(facts: Facts) -> "Record":
        whole = "\n".join(symbol.name for symbol in facts.definitions)
        names = "\n".join(("", *dict.fromkeys((*whole.split("\n"), *_LAST_PART.findall(whole))), ""))
        return Record(zlib.compress(_packed(facts), 1), names, facts.problem, facts.broken)

    def defines(self, name: str) -> bool:
        return f"\n{name}\n" in self.names

    def facts(self) -> Facts:
        unpacked = msgpack.unpackb(zlib.decompress(self.packed_facts), use_list=False)
        symbols, listed, imports, exports, tests, edges, prose, strings, scripts = unpacked
        offsets = array("I", edges)
        spans: list[Any] = [None, *_rows(Span, offsets[::2], offsets[1::2])]
        definitions = _symbols(symbols, spans)
        return Facts(
            definitions[:listed],
            tuple([Import(intern(module), names, spans[span]) for module, names, span in imports]),
            _named(exports, spans),
            _named(tests, spans),
            array("I", prose),
            self.problem,
            self.broken,
            array("I", strings),
            scripts,
            definitions[listed:],
        )


def _packed(facts: Facts) -> bytes:
    places: dict[Span, int] = {}  # from 1; most exports and tests have a symbol's span

    def place(span: Span | None) -> int:
        return places.setdefault(span, len(places) + 1) if span else 0

    symbols = [
        (name, kind, place(span), place(at), *plain, place(body), bases, decorators)
        for name, kind, span, at, *plain, body, bases, decorators in facts.definitions
    ]
    imports = [(module, names, place(span)) for module, names, span in facts.imports]
    exports, tests = (_columns([(name, place(span)) for name, span in one]) for one in (facts.exports, facts.tests))
    offsets = (array("I", one).tobytes() for one in (chain(*places), facts.prose, facts.strings))
    packed: bytes = msgpack.packb(
        (_columns(symbols), len(facts.symbols), imports, exports, tests, *offsets, tuple(facts.scripts))
    )
    return packed


def _columns(rows: Sequence[tuple[object, ...]]) -> list[tuple[object, ...]]:
    return list(zip(*rows, strict=True))


def _rows(kind: type[Row], *columns: Iterable[object]) -> Iterator[Row]:
    """Past a named tuple's own constructor, which is written in Python."""
    return map(tuple.__new__, repeat(kind), zip(*columns, strict=True))


def _named(columns: Sequence[Any], spans: Sequence[Any]) -> tuple[Named, ...]:
    return tuple(_rows(Named, map(intern, columns[0]), map(spans.__getitem__, columns[1]))) if columns else ()


def _symbols(columns: Sequence[Any], spans: Sequence[Any]) -> tuple[Symbol, ...]:
    if not columns:
        return ()
    names, kinds, wholes, name_spans, parents, *plain, bodies, bases, decorators = columns
    symbols = _rows(
        Symbol,
        map(intern, names),
        map(intern, kinds),
        map(spans.__getitem__, wholes),
        map(spans.__getitem__, name_spans),
        map(dict[object, object]().setdefault, parents, parents),  # a type's members share one tuple
        *plain,
        map(spans.__getitem__, bodies),
        [own and tuple(map(_type_name, own)) for own in bases],
        [own and tuple([Decorator(intern(name), Span(*span)) for name, span in own]) for own in decorators],
    )
    return tuple(symbols)


def _type_name(row: Any) -> TypeName:
    name, span, arguments = row
    return TypeName(tuple(map(intern, name)), Span(*span), tuple(map(_type_name, arguments)))
