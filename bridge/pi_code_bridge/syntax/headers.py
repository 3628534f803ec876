"""Reads a parameter list into parts that can be changed one by one, and writes it back."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..core.source import Source, Span
from ..core.usage import Parameter, ParameterKind, Signature
from ..workspace.languages import language_of
from .dialects import Dialect, dialect_of
from .expressions import span_of
from .lists import Item, Splice, relisted
from .modules.text import parts_of
from .nodes import as_bytes, node_at, outwards, parsed
from .operands import names_in
from .parameters import Declared, bound_by
from .scan import Scan, Scope

BY_POSITION = ("receiver", "positional", "either")
NAMED = ("positional", "either", "keyword")
_DEFAULT_FIELDS = ("value", "right", "default_value")
_MARKERS = ("keyword_separator", "positional_separator")
_MARK_HOLDERS = ("modifiers", "virtual_specifier", "override_modifier")
_OVERRIDE = re.compile(rb"\b[oO]verride\b")
_DECLARES_FIELD = re.compile(r"\b(?:public|private|protected|readonly)\s")


class Slot(NamedTuple):
    """One parameter. Its text is `before`, `label`, `after`, `equals` and `default`, in this order."""

    kind: ParameterKind
    name: str  # empty for a pattern, or where none is given
    before: str
    label: str  # the name, or the pattern
    after: str
    equals: str = ""
    default: str = ""
    is_marked: bool = False  # as optional, with `?`
    shares_type: bool = False  # with the next one, as `a` in `a, b int`
    span: Span | None = None  # in its header; None for one that is to be written

    @property
    def key(self) -> str:
        return self.name or "".join((self.label or self.type).split())

    @property
    def type(self) -> str:
        """All but the name and the default, without layout."""
        return "".join((self.before + self.after).split())

    @property
    def optional(self) -> bool:
        return bool(self.default) or self.is_marked or self.kind in ("rest", "keywords")

    @property
    def declares_field(self) -> bool:
        return _DECLARES_FIELD.search(self.before) is not None


class Header(NamedTuple):
    source: Source
    dialect: Dialect
    name_span: Span
    listed: Span
    slots: Sequence[Slot]
    others: Sequence[tuple[str, Span]]  # the list's items that are no parameters, such as `*` and `void`
    body: Span | None  # with a constructor's initializers
    has_receiver_apart: bool


def signature_of(slots: Sequence[Slot]) -> Signature:
    """Each parameter's span starts at its number."""
    parameters = (Parameter(slot.name, Span(n, n), slot.kind, slot.optional) for n, slot in enumerate(slots))
    return Signature(Span(0, 0), None, None, tuple(parameters))


def headers_at(source: Source, names: Sequence[Span]) -> dict[Span, Header]:
    """For those of the names that declare a function."""
    language, dialect = language_of(source.path), dialect_of(source.path)
    if not (language and dialect and names):
        return {}
    parsed(source)
    typed = {function: name for name in names if (function := _function_type(source, name))}
    scan, found, wanted = Scan(source, language, [*names, *typed]), {}, set(names)
    for scope in scan.scopes:
        named = scope.captures.get("name")
        name = scan.expressions.steps(named[0])[-1].span if named else typed.get(scope.span)
        if name in wanted and name and ("parameters" in scope.captures or "sole" in scope.captures):
            found[name] = _header(scan, scope, dialect, name)
    return found


def is_accessor(header: Header) -> bool:
    """As JavaScript's `get size()`, which is not called."""
    before = node_at(header.source, header.name_span).prev_sibling
    return before is not None and before.type in ("get", "set")


def is_of_object_literal(header: Header) -> bool:
    return any(node.type == "object" for node in islice(outwards(node_at(header.source, header.name_span)), 3))


def is_of_unnamed_interface(source: Source, name: Span) -> bool:
    around = [node.type for node in islice(outwards(node_at(source, name).parent), 3)]
    return around[1:2] == ["interface_type"] and around[2:] != ["type_spec"]


def declares_override(source: Source, name: Span) -> bool:
    """By `@Override` or `override`, or by standing in an `impl` of a trait."""
    around = list(islice(outwards(node_at(source, name)), 4))
    if any(node.type == "impl_item" and node.child_by_field_name("trait") for node in around):
        return True
    marks = (child for node in around[1:2] for child in node.children if child.type in _MARK_HOLDERS)
    return any(_OVERRIDE.search(source.data, *mark.byte_range) for mark in marks)


def is_construct_signature(header: Header) -> bool:
    """As `new (a: A): B` in a TypeScript type, whose calls spell any name."""
    return node_at(header.source, header.name_span).type == "construct_signature"


def _function_type(source: Source, name: Span) -> Span | None:
    """That of a property, as in `save: (id: number) => void`."""
    annotation = node_at(source, name).next_named_sibling
    types = parts_of(annotation) if annotation and annotation.type == "type_annotation" else []
    return span_of(types[0]) if types and types[0].type == "function_type" else None


def _header(scan: Scan, scope: Scope, dialect: Dialect, name: Span) -> Header:
    source, listed = scan.source, (scope.captures.get("parameters") or scope.captures["sole"])[0]
    slots = [_slot(scan, declared) for declared in scan.parameters(scope)]
    others = [
        (source.text(span_of(node)), span_of(node))
        for node in parts_of(listed)
        if node.type in _MARKERS or (not slots and node.type == "parameter_declaration")
    ]
    function = node_at(source, scope.span)
    body = function.child_by_field_name("body")
    starts = [node.start_byte for node in function.children if node == body or node.type == "field_initializer_list"]
    inside = Span(starts[0], scope.span.end) if starts else None
    return Header(source, dialect, name, span_of(listed), slots, others, inside, "receiver" in scope.captures)


def _slot(scan: Scan, declared: Declared) -> Slot:
    def text(start: int, end: int) -> str:
        return scan.source.data[start:end].decode(errors="surrogateescape")

    (name, span, kind, _), target, shape = declared
    node = node_at(scan.source, span)
    has_fields = span_of(node) == span and node != target
    default = next(filter(None, map(node.child_by_field_name, _DEFAULT_FIELDS)), None) if has_fields else None
    equals = next((child for child in node.children if child.type == "="), None) if default else None
    end = equals.prev_sibling.end_byte if equals and equals.prev_sibling else span.end
    label = Span(end, end)
    if target and name:
        label = next(steps[0].span for steps, is_whole in bound_by(scan.expressions, target) if is_whole)
    elif target and not target.type.startswith("abstract_"):
        label = span_of(target)
    after = text(label.end, end)
    shares_type = len(shape.get("target", ())) > 1 and target != shape["target"][-1]
    if shares_type:
        after = " " + text(*shape["type"][0].byte_range)
    start = default.start_byte if default else span.end
    parts = (
        text(span.start, label.start),
        text(*label),
        after.removeprefix("?"),
        text(end, start),
        text(start, span.end),
    )
    return Slot(kind, name, *parts, after.startswith("?"), shares_type, span)


def flaw_in(slots: Sequence[Slot], dialect: Dialect) -> str:
    """The name of a parameter that cannot stand where it does."""
    for index, slot in enumerate(slots):
        earlier = slots[:index]
        kinds = {one.kind for one in earlier}
        is_required = slot.kind in BY_POSITION and not slot.optional
        if (
            (slot.name not in ("", "_") and any(one.name == slot.name for one in earlier))
            or "keywords" in kinds
            or ("rest" in kinds and slot.kind not in ("keyword", "keywords"))
            or (slot.kind == "positional" and not kinds.isdisjoint(("either", "keyword")))
            or (is_required and any(one.is_marked or (one.default and dialect.orders_defaults) for one in earlier))
        ):
            return slot.key
    return ""


def rewritten(header: Header, slots: Sequence[Slot]) -> Splice:
    """A slot that has a span takes the comments of the parameter there."""
    if header.dialect.names_all_or_none and not all(slot.label for slot in slots):
        slots = [slot._replace(label="", after=slot.after.strip(), shares_type=False) for slot in slots]
    items = list(_items(header, slots))
    if not items:
        empty = header.others[0][0] if header.others and not header.slots else _no_parameters(header)
        items = [Item([empty.encode()])] if empty else []
    old = sorted([*(slot.span for slot in header.slots if slot.span), *(span for _, span in header.others)])
    may_trail = not (slots and slots[-1].kind == "rest" and header.dialect.omitted)
    return relisted(header.source, header.listed, old, items, may_trail)


def _no_parameters(header: Header) -> str:
    """A header file may be C's, where `()` leaves the parameters open."""
    language = language_of(header.source.path)
    is_free = header.source.data[header.name_span.start - 1 : header.name_span.start] != b":"
    at_top = node_at(header.source, header.name_span).type == "identifier" and is_free
    return "void" if language and language.name == "header" and at_top else header.dialect.no_parameters


def _items(header: Header, slots: Sequence[Slot]) -> Iterator[Item]:
    marks = dict(header.others)
    # No slot's kind shows a `/` that follows the receiver alone.
    keeps_slash = "/" in marks and not any(slot.kind == "positional" for slot in (*header.slots, *slots))
    for index, slot in enumerate(slots):
        previous, following = slots[index - 1] if index else None, slots[index + 1] if slots[index + 1 :] else None
        if slot.kind == "keyword" and not (previous and previous.kind in ("keyword", "rest")):
            yield Item([b"*"], marks.get("*"))
        if slot.shares_type and following and following.type == slot.type:
            yield Item([as_bytes(slot.label)], slot.span)
        else:
            mark = "?" if slot.is_marked else ""
            yield Item([as_bytes(slot.before + slot.label + mark + slot.after + slot.equals + slot.default)], slot.span)
        ends_positional = slot.kind == "positional" and not (following and following.kind == "positional")
        if header.dialect.keyword and (ends_positional or (keeps_slash and slot.kind == "receiver")):
            yield Item([b"/"], marks.get("/"))


def names_in_slots(header: Header, slots: Sequence[Slot]) -> set[str]:
    """The types, packages and values that these parameters mention."""
    text = ", ".join(f"{slot.before}{slot.label}{slot.after}{slot.equals}{slot.default}" for slot in slots)
    data, start = as_bytes(text), header.dialect.function.index("%s")
    stub = Source(header.source.path, header.dialect.function.encode() % data)
    mentioned = {name for name, _ in names_in(stub, Span(start, start + len(data)), types=True)}
    return {name for name in mentioned if not any(name in re.findall(r"[\w$]+", slot.label) for slot in slots)}


def documentation_of(header: Header, name: str, within: Span) -> list[Span]:
    """The lines that describe one parameter, in a function's docstring or in the comment above it."""
    if not header.dialect.documents:
        return []
    data = header.source.data
    above = data.rfind(b"/**", 0, within.start)
    is_adjacent = above >= 0 and not data[data.find(b"*/", above) + 2 : within.start].strip()
    first = node_at(header.source, Span(header.body.start, header.body.start + 1)) if header.body else None
    if is_adjacent:
        prose = Span(above, within.start)
    elif first and first.parent and first.parent.type == "string":
        prose = span_of(first.parent)
    else:
        return []
    pattern = re.compile((header.dialect.documents % re.escape(name)).encode(), re.MULTILINE)
    return [Span(*found.span()) for found in pattern.finditer(data, *prose)]
