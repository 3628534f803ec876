"""Takings of a member by a name that is not written out: `getattr(job, name)` and its other spellings."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from ..core.source import Location, Source, Span
from ..core.usage import SELF, Call, Chain
from ..workspace.languages import language_of
from .callbacks import items_given
from .calls import calls_in
from .expressions import span_of
from .modules.text import is_field, parts_of, text_of
from .nodes import node_at, outwards
from .parsing import Unparsed
from .results import takers_of
from .scan import Scan
from .unwrapping import places

OWN_LOOKUP = "__getattribute__"
_GETTERS = ("attrgetter", "methodcaller")
_TABLES = ("vars", "__dict__")
# What a file with one holds, for a search that is far faster than the pattern's.
SIGNS = ("getattr", *_GETTERS, "vars(", "__dict__")
_IN_PYTHON = re.compile(
    rb"""(?x) (?:getattr(?:_static)?|__getattribute__)(?=\((?![\w.]+,\s*["']\w+["'][,)]))
    | (?:attrgetter|methodcaller)(?=\((?!["']\w+["'][,)]))
    | (?:vars(?=\((?:type\(\w+\)|[\w.]+)\)(?:\[|\.get\()) | __dict__(?=\[|\.get\())"""
)
_CLASS = re.compile(r"type\(.*|(.*\.)?(__class__|cls|klass|_?[A-Z]\w*)")


class ComputedLookup(NamedTuple):
    word: Location  # such as `getattr`
    holder: Chain
    holder_offset: int
    name: Span
    name_chain: Chain
    result: Span  # the expression that stands for the member
    calls_it: bool = False  # as `methodcaller` does
    finds_methods: bool = True  # an object's own table has none


@lru_cache(maxsize=4096)
def lookup_words(source: Source) -> Sequence[Span]:
    """Where one may be, by the text alone."""
    language = language_of(source.path)
    if not (language and language.by_name):
        return ()
    pattern = _IN_PYTHON if language.family == "python" else re.compile(rb"%s\b" % language.by_name[0].encode())
    return tuple(at.span for at in places(pattern, source))


@lru_cache(maxsize=4096)
def lookups_at(source: Source, word: Span) -> Sequence[ComputedLookup]:
    language = language_of(source.path)
    try:
        return tuple(_lookups(Scan(source, language, [word]), Location(source, word))) if language else ()
    except Unparsed:
        return ()


def lookups_within(source: Source, span: Span) -> Iterator[ComputedLookup]:
    return (one for word in lookup_words(source) if span.covers(word) for one in lookups_at(source, word))


def _lookups(scan: Scan, word: Location) -> Iterator[ComputedLookup]:
    if word.text in _TABLES:
        yield from _in_table(scan, word)
        return
    for call in calls_in(scan, implied=False, named=[word.span]):
        if call.arguments and call.argument_list:
            result = Span(word.span.start, call.argument_list.end)
            yield from _by_getter(word, call, result, scan) if word.text in _GETTERS else _by_call(word, call, result)


def _by_call(word: Location, call: Call, result: Span) -> Iterator[ComputedLookup]:
    is_bound = word.text == "send" or (word.text == OWN_LOOKUP and len(call.arguments) == 1)
    first, name = call.arguments[0], call.arguments[0] if is_bound else call.arguments[:2][-1]
    holder, offset = (call.receiver or (SELF,), word.span.start) if is_bound else (first.chain, first.value.start)
    yield ComputedLookup(word, holder, offset, name.value, name.chain, result)


def _by_getter(word: Location, call: Call, getter: Span, scan: Scan) -> Iterator[ComputedLookup]:
    """One for each place that calls the getter, or has it called."""
    name, calls_it = call.arguments[0], word.text == "methodcaller"
    for taker, passed in takers_of(word.source, getter):
        outer = next((one for one in outwards(taker) if one.type == "call"), None)
        if outer and (given := _given_to(Scan(word.source, scan.language, [span_of(outer)]), outer, passed)):
            yield ComputedLookup(word, *given, name.value, name.chain, span_of(outer), calls_it)


def _given_to(scan: Scan, call: Node, function: Node) -> tuple[Chain, int] | None:
    if is_field(call, "function", function):
        arguments = parts_of(call.child_by_field_name("arguments"))
        return (scan.chain(arguments[0]), arguments[0].start_byte) if arguments else None
    found = (items_given(scan.source, one, span_of(function)) for one in calls_in(scan, implied=False))
    return next(filter(None, found), None)


def _in_table(scan: Scan, word: Location) -> Iterator[ComputedLookup]:
    """As in `vars(job)[name]` and `type(job).__dict__.get(name)`."""
    table = node_at(*word).parent
    if not (table and table.parent and table.type in ("call", "attribute")):
        return
    holders = parts_of(table.child_by_field_name("arguments") if word.text == "vars" else table)
    taking = table.parent if table.parent.type == "subscript" else table.parent.parent
    if not (taking and taking.parent and holders) or is_field(taking.parent, "left", taking):
        return
    keys = parts_of(taking)[1:] if taking.type == "subscript" else parts_of(taking.child_by_field_name("arguments"))
    if keys:
        holder, chain = holders[0], scan.chain(holders[0])
        is_class = _CLASS.fullmatch(text_of(word.source, holder)) is not None
        chain = (SELF,) if chain == (SELF, "__class__") else chain
        name = span_of(keys[0]), scan.chain(keys[0])
        yield ComputedLookup(word, chain, holder.start_byte, *name, span_of(taking), finds_methods=is_class)
