"""How often each file has each term."""

import sys
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence, Set
from itertools import compress, repeat
from typing import NamedTuple

from ..core.source import Source
from .terms import TERM_BYTES, number_of, numbered_terms

_MAX_RANKED_BYTES = 2 << 20
_MAX_COUNT = 0xFFFF
_LOOKUP_BYTES = 40  # of terms that one pass reads in the time of a look into one bag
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
        self._counts = [memoryview(bag.counts).cast("H") for bag in bags]
        self._edges = array("I", b"".join([bag.edges for bag in bags]))

    def frequencies(self, wanted: bytes) -> dict[int, int]:
        """By the place of each bag that has the term."""
        own = number_of(wanted) // _RANGE_SIZE
        starts, ends = (self._edges[edge :: len(_RANGE_EDGES)] for edge in (own, own + 1))
        offsets = map(bytes.find, self._terms, repeat(wanted), starts, ends)
        return {at: self._counts[at][offset // TERM_BYTES] for at, offset in enumerate(offsets) if offset >= 0}

    def holders(self, wanted: Set[int], among: Collection[int]) -> dict[int, dict[int, int]]:
        """The `frequencies` in some of the bags, for each term that they have. For many terms, one pass is faster."""
        if _LOOKUP_BYTES * len(wanted) * len(self._terms) < sum([len(self._terms[at]) for at in among]):
            every = ((number, self.frequencies(number.to_bytes(TERM_BYTES, sys.byteorder))) for number in wanted)
            kept = ((number, {at: found[at] for at in found if at in among}) for number, found in every)
            return {number: found for number, found in kept if found}
        holders: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for at in among:
            terms = memoryview(self._terms[at]).cast("I").tolist()
            for place in compress(range(len(terms)), map(wanted.__contains__, terms)):
                holders[terms[place]][at] = self._counts[at][place]
        return dict(holders)


def bag_of(source: Source) -> Bag:
    data = source.data
    if len(data) > _MAX_RANKED_BYTES or source.is_minified:
        return UNRANKED
    every = numbered_terms(data)
    counted = Counter(every)
    terms = sorted(counted)
    counts = [*map(counted.__getitem__, terms)]
    if len(every) > _MAX_COUNT:
        counts = [min(count, _MAX_COUNT) for count in counts]
    edges = [TERM_BYTES * bisect_left(terms, edge) for edge in _RANGE_EDGES]
    return Bag(array("I", terms).tobytes(), array("H", counts).tobytes(), len(every), array("I", edges).tobytes())
