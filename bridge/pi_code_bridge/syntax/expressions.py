"""Reads an expression as a chain or a type, by asking the query about one node at a time."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Literal, NamedTuple

from tree_sitter import Node, Parser, QueryCursor, Range

from ..core.source import Source, Span
from ..core.usage import CALL, INDEX, LITERAL, SELF, SUPER, UNKNOWN, TypeName
from ..workspace.languages import Language
from .parsing import WINDOW, grammar_of, query_of

_MAX_DEPTH = 40  # what lies deeper is unknown, so that a long chain costs no more than its length
_STARTS = {"self": SELF, "super": SUPER, "literal": LITERAL}
_NOT_NAMES = frozenset({SELF, SUPER, LITERAL, UNKNOWN, CALL, INDEX})

Nodes = Mapping[str, Sequence[Node]]
Role = Literal[
    "expression",
    "choice",
    "collection",
    "annotation",
    "pattern",
    "parameter",
    "argument",
    "item",
    "defaulted",
    "variadic",
]


class Step(NamedTuple):
    text: str
    span: Span

    @property
    def is_name(self) -> bool:
        return self.text not in _NOT_NAMES


def span_of(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)


class Expressions:
    def __init__(self, source: Source, language: Language) -> None:
        self._source = source
        self._language = language
        self._matches: dict[Node, list[tuple[int, dict[str, list[Node]]]]] = {}

    @cached_property
    def _cursor(self) -> QueryCursor:
        cursor = QueryCursor(query_of(self._language, "shapes"))
        cursor.set_max_start_depth(0)
        return cursor

    def shape(self, node: Node, role: Role) -> Nodes:
        """The captures of the first pattern that describes the node in this role, from all of its matches."""
        if (found := self._matches.get(node)) is None:
            found = self._matches[node] = sorted(self._cursor.matches(node), key=itemgetter(0))
        if len(found) == 1:
            return found[0][1] if role in found[0][1] else {}
        first = next((pattern for pattern, captures in found if role in captures), None)
        merged: dict[str, dict[Node, None]] = {}
        for pattern, captures in found:
            if pattern == first:
                for name, nodes in captures.items():
                    merged.setdefault(name, {}).update(dict.fromkeys(nodes))
        return {name: list(nodes) for name, nodes in merged.items()}

    def name(self, node: Node) -> Step:
        """Without a sigil, as in `@size` and `:size`."""
        span = span_of(node)
        text = self._source.text(span)
        name = text.lstrip("@:")
        return Step(name, Span(span.start + len(text) - len(name), span.end))

    def items(self, listed: Node) -> list[Node]:
        """A list's parameters or arguments."""
        nodes = self.shape(listed, "item").get("item") or listed.named_children
        return [node for node in nodes if node.is_error or not node.is_extra]

    def choices(self, node: Node, depth: int = 0) -> list[Node]:
        if depth < _MAX_DEPTH and (parts := self.shape(node, "choice").get("part")):
            return [choice for part in parts for choice in self.choices(part, depth + 1)]
        return [] if "null" in self.shape(node, "expression") else [node]

    def steps(self, node: Node, depth: int = 0) -> list[Step]:
        shape = self.shape(node, "expression") if depth < _MAX_DEPTH else {}
        return self._steps(node, shape, depth)

    def _steps(self, node: Node, shape: Nodes, depth: int) -> list[Step]:
        steps = [Step(text, span_of(shape[capture][0])) for capture, text in _STARTS.items() if capture in shape]
        for inner in shape.get("step", ()):
            steps += self.steps(inner, depth + 1)
        steps += map(self.name, shape.get("name", ()))
        if not steps:
            return [Step(UNKNOWN, span_of(node))]
        if "called" in shape and steps[-1].text != LITERAL:
            steps.append(Step(CALL, span_of(node)))
        if "indexed" in shape:
            steps.append(Step(INDEX, span_of(node)))
        return steps

    def types(self, node: Node, depth: int = 0) -> tuple[TypeName, ...]:
        """Each type that an annotation allows."""
        shape = (self.shape(node, "annotation") or self.shape(node, "expression")) if depth < _MAX_DEPTH else {}
        if "ignore" in shape:
            return ()
        if "quoted" in shape and (quoted := self._unquoted(shape["quoted"][0])):
            return self.types(quoted, depth + 1)
        if "part" in shape:
            return tuple(name for part in shape["part"] for name in self.types(part, depth + 1))
        steps = self._steps(node, shape, depth)
        if any(step.text in (CALL, INDEX, UNKNOWN) for step in steps):
            return (TypeName((UNKNOWN,), span_of(node)),)
        arguments = tuple(self._type_argument(argument, depth + 1) for argument in shape.get("of", ()))
        name = tuple(part for step in steps for part in step.text.split("."))  # some grammars make `A.B` one token
        last = steps[-1]
        return (TypeName(name, last.span._replace(start=last.span.start + last.text.rfind(".") + 1), arguments),)

    def _type_argument(self, node: Node, depth: int) -> TypeName:
        """One for each, so that their positions hold."""
        types = self.types(node, depth)
        return types[0] if len(types) == 1 else TypeName((UNKNOWN,), span_of(node))

    def _unquoted(self, text: Node) -> Node | None:
        """The expression that a string spells, at its place in the file."""
        if text.end_byte - text.start_byte > WINDOW:
            return None
        place = Range(text.start_point, text.end_point, text.start_byte, text.end_byte)
        root = Parser(grammar_of(self._language.grammar), included_ranges=[place]).parse(self._source.data).root_node
        return root.named_children[0] if root.named_child_count == 1 and not root.has_error else None
