"""One file's share of the index, in the compact form that is both held in memory and stored."""

import re
import zlib
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgpack

from ..core.source import Source, Span
from ..core.symbols import VALUE_KINDS, Facts, Import, Named, Symbol
from .terms import Bag

MAX_RANKED_BYTES = 2 << 20
_MINIFIED_LINE_BYTES = 300  # on average
_LAST_PART = re.compile(r"[.#:>\\]([^.#:>\\\n]+)$", re.MULTILINE)  # `Repo` also finds a module named `App.Repo`


class Record(NamedTuple):
    """Depends on the file's content and language alone."""

    packed_facts: bytes
    names: str  # what the file defines, each name between two line ends
    problem: str
    broken: bool
    text: Bag  # empty for a file that is left out of ranking
    defined: Bag  # the qualified names of its types and functions
    code_share: float  # of its bytes, outside comments and strings
    unranked: bool  # minified or oversized

    @staticmethod
    def unpacked(row: Sequence[Any]) -> "Record":
        record = Record(*row)
        return record._replace(text=Bag(*record.text), defined=Bag(*record.defined))

    @staticmethod
    def of(source: Source, facts: Facts) -> "Record":
        packed = msgpack.packb(facts._replace(prose=array("I", facts.prose).tobytes()))
        whole = "\n".join(symbol.name for symbol in facts.symbols)
        names = "\n".join(("", *dict.fromkeys((*whole.split("\n"), *_LAST_PART.findall(whole))), ""))
        size = len(source.data)
        unranked = size > MAX_RANKED_BYTES or size > _MINIFIED_LINE_BYTES * (source.data.count(b"\n") + 10)
        defined = " ".join(s.qualified for s in facts.symbols if not s.local and s.kind not in VALUE_KINDS)
        bags = (Bag.of(b"" if unranked else text) for text in (source.data, defined.encode(errors="replace")))
        code_share = 1 - (sum(facts.prose[1::2]) - sum(facts.prose[::2])) / (size or 1)
        return Record(
            zlib.compress(packed, 1), names, facts.problem, facts.broken, next(bags), next(bags), code_share, unranked
        )

    def defines(self, name: str) -> bool:
        return f"\n{name}\n" in self.names

    def facts(self) -> Facts:
        symbols, imports, exports, tests, prose, *rest = msgpack.unpackb(
            zlib.decompress(self.packed_facts), use_list=False
        )
        return Facts(
            tuple([Symbol(name, kind, Span(*span), Span(*at), *more) for name, kind, span, at, *more in symbols]),
            tuple([Import(module, names, Span(*span), *more) for module, names, span, *more in imports]),
            tuple([Named(name, Span(*span)) for name, span in exports]),
            tuple([Named(name, Span(*span)) for name, span in tests]),
            array("I", prose),
            *rest,
        )
