"""How often each file has each term."""

import sys
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from ..core.source import Source
from .terms import TERM_BYTES, numbered_terms

_MAX_RANKED_BYTES = 2 << 20
_MINIFIED_LINE_BYTES = 300  # on average
_MAX_COUNT = 0xFFFF
_RANGE_SIZE = 1 << 26  # terms are hashes, so they fall evenly into 64 such ranges
_RANGE_EDGES = range(0, (1 << 8 * TERM_BYTES) + 1, _RANGE_SIZE)


class Bag(NamedTuple):
    """Terms with their counts. It is searched as it is stored, so loading or changing one costs nothing."""

    terms: bytes  # in ascending order
    counts: bytes  # two bytes each
    size: int
    edges: bytes  # the offset in `terms` of each of the ranges' edges, four bytes each
    ranked: bool = True  # false for a minified or oversized file, whose bag is empty


UNRANKED = Bag(b"", b"", 0, b"", ranked=False)


class Bags:
    """Those of many files. A term is looked for only in its own range of each."""

    def __init__(self, bags: Sequence[Bag]) -> None:
        self._terms = [bag.terms for bag in bags]
        self._counts = [bag.counts for bag in bags]
        self._edges = array("I", b"".join([bag.edges for bag in bags]))

    def frequencies(self, wanted: bytes) -> dict[int, int]:
        """By the place of each bag that has the term."""
        own = int.from_bytes(wanted, sys.byteorder) // _RANGE_SIZE
        starts, ends = (self._edges[edge :: len(_RANGE_EDGES)] for edge in (own, own + 1))
        offsets = map(bytes.find, self._terms, repeat(wanted), starts, ends)
        return {
            at: memoryview(self._counts[at]).cast("H")[offset // TERM_BYTES]
            for at, offset in enumerate(offsets)
            if offset >= 0
        }


def bag_of(source: Source) -> Bag:
    data = source.data
    if len(data) > _MAX_RANKED_BYTES or len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 10):
        return UNRANKED
    every = numbered_terms(data)
    counted = Counter(every)
    terms = sorted(counted)
    counts = [*map(counted.__getitem__, terms)]
    if len(every) > _MAX_COUNT:
        counts = [min(count, _MAX_COUNT) for count in counts]
    edges = [TERM_BYTES * bisect_left(terms, edge) for edge in _RANGE_EDGES]
    return Bag(array("I", terms).tobytes(), array("H", counts).tobytes(), len(every), array("I", edges).tobytes())
