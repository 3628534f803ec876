"""One file's facts, in the compact form that is both held in memory and stored."""

import re
import zlib
from array import array
from typing import Any, NamedTuple

import msgpack

from ..core.source import Span
from ..core.symbols import Facts, Import, Named, Symbol

_LAST_PART = re.compile(r"[.#:>\\]([^.#:>\\\n]+)$", re.MULTILINE)  # `Repo` also finds a module named `App.Repo`


class Record(NamedTuple):
    packed_facts: bytes
    names: str  # what the file defines, each name between two line ends
    problem: str
    broken: bool

    @staticmethod
    def of(facts: Facts) -> "Record":
        packed = msgpack.packb(facts._replace(prose=array("I", facts.prose).tobytes()))
        whole = "\n".join(symbol.name for symbol in facts.symbols)
        names = "\n".join(("", *dict.fromkeys((*whole.split("\n"), *_LAST_PART.findall(whole))), ""))
        return Record(zlib.compress(packed, 1), names, facts.problem, facts.broken)

    def defines(self, name: str) -> bool:
        return f"\n{name}\n" in self.names

    def facts(self) -> Facts:
        symbols, imports, exports, tests, prose, *rest = msgpack.unpackb(
            zlib.decompress(self.packed_facts), use_list=False
        )
        shared = dict[object, Any]().setdefault  # kinds and parents repeat
        return Facts(
            tuple(
                Symbol(name, shared(kind, kind), Span(*span), Span(*at), shared(parents, parents), *more)
                for name, kind, span, at, parents, *more in symbols
            ),
            tuple([Import(module, names, Span(*span)) for module, names, span in imports]),
            tuple([Named(name, Span(*span)) for name, span in exports]),
            tuple([Named(name, Span(*span)) for name, span in tests]),
            array("I", prose),
            *rest,
        )
