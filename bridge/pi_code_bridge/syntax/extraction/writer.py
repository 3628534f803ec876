"""What the languages share in finding a selection's nodes and in moving its text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

from tree_sitter import Node

from ...core.control_flow import MODULE, Interface, Step, Variable
from ...core.edits import TextEdit
from ...core.errors import BridgeError
from ...core.source import Location, Span
from ...core.words import clip
from ..expressions import span_of
from ..modules.text import indent_at, indent_unit, insertion, line_start, parts_of, text_of
from ..nodes import outwards, parsed, reindented
from .walker import Walker


class Home(NamedTuple):
    """Where a new function can go: beside the `anchor`, or for a closure right above the selection."""

    kind: Literal["function", "method", "closure"]
    anchor: Node

    def sees(self, variable: Variable) -> bool:
        anchor = span_of(self.anchor)
        return variable.scope == MODULE or (variable.scope.covers(anchor) and variable.scope != anchor)


def sees_its_function(code: str) -> BridgeError:
    return BridgeError(f"`{clip(code, 60)}` would mean something else, as it sees the function it is in.")


class Writer:
    walker: ClassVar[type[Walker]]
    has_unbound_variables: ClassVar[bool] = False  # reading one that was given no value is an error
    needs_types: bool = False

    def __init__(self, at: Location, as_statements: bool) -> None:
        self.source, root = at.source, parsed(at.source).root
        around = (top for top in root.children if top.start_byte < at.span.end and at.span.start < top.end_byte)
        # A tree with no error is then that of the file without an unfinished line.
        if parsed(at.source).broken and (not root.has_error or any(top.has_error for top in around)):
            raise BridgeError(f"{at.path} has a syntax error in or around the range. Correct that first.")
        code = [leaf for leaf in _leaves(root, at.span) if not leaf.is_extra]
        statements = self._statements(code) if code else []
        expression = self._expression(code) if code else None
        self.is_expression = bool(expression) and not (as_statements and statements)
        self.nodes = [expression] if expression and self.is_expression else statements
        is_whole = bool(code) and at.span.start <= code[0].start_byte and code[-1].end_byte <= at.span.end
        try:
            flow = self.walker(self.source, self.nodes).flow(root) if self.nodes and is_whole else None
        except RecursionError:
            raise BridgeError(f"The code in {at.path} is nested too deeply to be analysed.") from None
        if not flow or not (as_statements or self.is_expression):
            wanted = "whole statements of one block, or one expression" if as_statements else "one whole expression"
            raise BridgeError(f"The range must hold {wanted}. Lines and characters count from 1; the end is exclusive.")
        self.flow = flow
        self.span = Span(self.nodes[0].start_byte, code_end(self.nodes[-1]))
        if not self.is_expression:  # with the comments that were selected
            comments = [leaf for leaf in _leaves(root, at.span) if leaf.is_extra and at.span.covers(span_of(leaf))]
            spans = [self.span, *map(span_of, comments)]
            self.span = Span(min(span.start for span in spans), max(span.end for span in spans))
        self.indent = indent_at(self.source, self.nodes[0].start_byte)
        self.steps: Sequence[Step] = flow.steps[flow.enter + 1 : flow.leave]

    def is_statement(self, node: Node) -> bool:
        raise NotImplementedError

    def is_value(self, node: Node) -> bool:
        """Whether a variable can stand in its place."""
        raise NotImplementedError

    def homes(self, is_lent: bool) -> list[Home]:
        """The best first. A method that `is_lent` may run on an object of another class, which lacks a new one."""
        raise NotImplementedError

    def unbound_method(self) -> str:
        """How code names the method around the selection apart from any instance, if it is in one."""
        raise NotImplementedError

    def function(self, name: str, home: Home, interface: Interface, types: Mapping[Variable, str]) -> list[TextEdit]:
        raise NotImplementedError

    def statement(self) -> Node:
        """The one before which a variable for the selection is declared."""
        raise NotImplementedError

    @property
    def statement_span(self) -> Span:
        return span_of(self.statement())

    def variable(self, name: str) -> list[TextEdit]:
        raise NotImplementedError

    def type_in(self, hover: str, name: str) -> str:
        """The type in a server's description of a variable."""
        return ""

    def must_outlive(self, variable: Variable) -> bool:
        """Whether its value does something when the last reference to it is dropped."""
        return False

    def text(self, node: Node | None) -> str:
        return text_of(self.source, node)

    def has(self, *kinds: str) -> bool:
        """Among the selection's steps, apart from those of the functions in it."""
        function = self.flow.steps[self.flow.enter].function
        return any(step.kind in kinds and step.function == function for step in self.steps)

    @property
    def is_in_try(self) -> bool:
        return any(step.on_error is not None and step.on_error > self.flow.leave for step in self.steps)

    def onlookers(self) -> list[Step]:
        """The looks at the running function that may miss what the selection sets: below it, or in its loop."""
        function = self.flow.steps[self.flow.enter].function
        loops = [span_of(node) for node in outwards(self.nodes[0]) if node.type.startswith(("for_", "while_", "do_"))]
        frames = (step for step in self.flow.steps if step.kind == "frame" and step.function == function)
        outside = [step for step in frames if not self.span.covers(step.span) and self.has("write")]
        return [step for step in outside if step.span > self.span or any(loop.covers(step.span) for loop in loops)]

    def returns_value(self) -> bool:
        """One that can only fail counts too, so that a checker sees that nothing follows. But not in a generator."""
        function = self.flow.steps[self.flow.enter].function
        returns = [step.span for step in self.steps if step.kind == "return" and step.function == function]
        if not returns:
            return not any(step.kind == "yield" and step.function == function for step in self.flow.steps)
        return any(self.source.text(span).rstrip("; ") != "return" for span in returns)

    def _statements(self, code: Sequence[Node]) -> list[Node]:
        starting = [node for node in outwards(code[0]) if node.start_byte == code[0].start_byte]
        for first in filter(self.is_statement, starting):
            siblings = [node for node in parts_of(first.parent) if node.start_byte >= first.start_byte]
            for count, last in enumerate(siblings, 1):
                if not self.is_statement(last):
                    break
                low, high = sorted((code[-1].end_byte, code_end(last)))
                if self.source.data[low:high].strip() in (b"", b";"):
                    return siblings[:count]
        return []

    def _expression(self, code: Sequence[Node]) -> Node | None:
        span = Span(code[0].start_byte, code[-1].end_byte)
        return next((node for node in outwards(code[0]) if span_of(node) == span and self.is_value(node)), None)

    def moved(self, indent: str, span: Span | None = None) -> str:
        return reindented(self.source, span or self.span, self.indent, indent)

    def indent_unit(self, usual: str) -> str:
        """The step of indentation around the selection, or else the file's."""
        indents = sorted({indent_at(self.source, node.start_byte) for node in outwards(self.nodes[0])}, key=len)
        return indents[1].removeprefix(indents[0]) if indents[1:] else indent_unit(self.source, usual)

    def spaced(self, text: str) -> str:
        """Apart from a word that touches the selection, as in `return(a)`."""
        before, after = (self.source.data[at : at + 1] for at in (self.span.start - 1, self.span.end))
        return f"{' ' if before.isalpha() and text[0] != '(' else ''}{text}{' ' if after.isalpha() else ''}"

    def placed_above(self, anchor: Node, definition: str, blank_lines: int) -> TextEdit:
        start, indent = min(self.above(anchor), self.span.start), indent_at(self.source, anchor.start_byte)
        line, gap = self.source.line_of(start), "\n" * blank_lines
        is_crowded = line > 1 and self.source.line_text(line - 1).strip() and anchor != parts_of(anchor.parent)[0]
        if is_crowded and self.starts_line(anchor):
            return insertion(self.source, line_start(self.source, start), f"{gap}{indent}{definition}\n{gap}")
        return insertion(self.source, start, f"{definition}\n{gap}{indent}")

    def starts_line(self, node: Node) -> bool:
        return not self.source.data[line_start(self.source, node.start_byte) : node.start_byte].strip()

    def above(self, node: Node) -> int:
        """Where a statement starts, with the comments right above it."""
        root, start = parsed(self.source).root, node.start_byte
        while self.starts_line(node) and (line := self.source.line_of(start)) > 1:
            previous = self.source.line_span(line - 1)
            end = previous.start + len(self.source.data[previous.start : previous.end].rstrip())
            comment = root.descendant_for_byte_range(end - 1, end) if end > previous.start else None
            if not (comment and comment.type == "comment" and self.starts_line(comment)):
                break
            if self.source.line_of(comment.start_byte) == 1 and not self.text(comment).startswith("/**"):
                break  # it may be the file's: a shebang, an encoding, a compiler's option
            start = comment.start_byte
        return start


def _leaves(root: Node, span: Span) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count and not node.is_extra:
            pending += (
                one for one in reversed(node.children) if one.start_byte < span.end and span.start < one.end_byte
            )
        else:
            yield node


def code_end(node: Node) -> int:
    """Without the comments that the grammar counts as part of it."""
    while children := [child for child in node.children if not child.is_extra and child.end_byte > child.start_byte]:
        node = children[-1]
    return node.end_byte
