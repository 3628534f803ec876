"""From text to search terms. A term is the four-byte hash of a word's stem, so a text's terms are one `bytes`."""

import re
import sys
import threading
import zlib
from array import array
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from snowballstemmer.english_stemmer import EnglishStemmer

from ..core.source import Source

TERM_BYTES = 4
MAX_RANKED_BYTES = 2 << 20
_MINIFIED_LINE_BYTES = 300  # on average
_MAX_WORD_BYTES = 80  # a longer one is data
_MAX_REMEMBERED = 60_000
_SEPARATE = bytes(code if code > 127 or chr(code).isalnum() or code == ord("_") else 32 for code in range(256))
_UNSPACED = "\u3040-\u9fff"  # scripts without spaces, where each character is a word
_PART = re.compile(rf"[A-Z]{{2,}}s(?![a-z])|[A-Z]+(?![a-z])|[{_UNSPACED}]|[A-Z]?[^\W\d_A-Z{_UNSPACED}]+|\d+")
_ABBREVIATIONS = dict(
    re.findall(
        r"(\w+)=(\w+)",
        """addr=address alloc=allocate app=application arg=argument attr=attribute auth=authentication buf=buffer
        cb=callback cfg=configuration char=character cmd=command col=column conf=configuration config=configuration
        conn=connection ctx=context db=database decl=declaration del=delete dep=dependency dest=destination
        dict=dictionary dir=directory doc=document dst=destination el=element elem=element env=environment err=error
        exc=exception exec=execute expr=expression ext=extension fmt=format fn=function folder=directory func=function
        gen=generate hdr=header idx=index img=image impl=implementation info=information init=initialize int=integer
        iter=iterator len=length lib=library max=maximum mem=memory mgr=manager min=minimum msg=message num=number
        obj=object op=operation opt=option param=parameter pkg=package pos=position prev=previous proc=process
        prop=property proto=protocol ptr=pointer recv=receive ref=reference repo=repository req=request resp=response
        sock=socket spec=specification src=source stmt=statement str=string sync=synchronous async=asynchronous
        temp=temporary tmp=temporary tx=transaction txn=transaction util=utility val=value var=variable vec=vector
        ws=websocket""",
    )
)
_stemmer = EnglishStemmer()
_stemming = threading.Lock()


def parts_of(text: str) -> list[str]:
    """`parseHTTPHeader_v2` is parse, http, header, v, 2."""
    return [part.lower() for part in _PART.findall(text)]


def _stemmed(part: str) -> str:
    with _stemming:
        short: str = _stemmer.stemWord(_ABBREVIATIONS.get(part) or _ABBREVIATIONS.get(part.removesuffix("s"), part))
    return short


def _hashed(root: str) -> bytes:
    return zlib.crc32(root.encode()).to_bytes(TERM_BYTES)


stem = lru_cache(maxsize=1 << 12)(_stemmed)


@lru_cache(maxsize=1 << 14)
def term(part: str) -> bytes:
    return _hashed(_stemmed(part))


class _WordTerms(dict[bytes, bytes]):
    """A word's parts in order, after the whole word if it has several."""

    def __missing__(self, word: bytes) -> bytes:
        if len(word) > _MAX_WORD_BYTES and word.isascii():
            return b""
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        parts = parts_of(word.decode(errors="replace"))
        # Whole words are mostly seen once, and would push the parts out of the cache.
        whole = _hashed(_stemmed("".join(parts))) if len(parts) > 1 else b""
        terms = self[word] = whole + b"".join(map(term, parts))
        return terms


_of_word = _WordTerms().__getitem__


def terms_of(text: bytes) -> bytes:
    return b"".join(map(_of_word, text.translate(_SEPARATE).split()))


class Bag(NamedTuple):
    """Terms with their counts. It is searched as it is stored, so loading or changing one costs nothing."""

    terms: bytes
    counts: bytes  # two bytes each
    size: int
    ranked: bool = True  # false for a minified or oversized file, whose bag is empty

    def frequency(self, wanted: bytes) -> int:
        at = self.terms.find(wanted) // TERM_BYTES * 2
        return 0 if at < 0 else int.from_bytes(self.counts[at : at + 2], sys.byteorder)


UNRANKED = Bag(b"", b"", 0, ranked=False)


def bag_of(source: Source) -> Bag:
    data = source.data
    if len(data) > MAX_RANKED_BYTES or len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 10):
        return UNRANKED
    terms = array("I", terms_of(data))
    counted = Counter(terms)
    counts = counted.values() if len(terms) <= 0xFFFF else [min(count, 0xFFFF) for count in counted.values()]
    return Bag(array("I", counted).tobytes(), array("H", counts).tobytes(), len(terms))
