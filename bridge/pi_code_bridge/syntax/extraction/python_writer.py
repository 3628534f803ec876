"""Writes a selection of Python as a function, a method or a variable."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from ...core.control_flow import MODULE, Interface, Variable
from ...core.edits import TextEdit
from ...core.errors import BridgeError
from ..expressions import span_of
from ..modules.text import above, descendants, indent_at, insertion, is_field, parts_of, replacement
from ..nodes import node_at, outwards, words
from .python_walker import PythonWalker, is_statement
from .writer import Home, Writer, code_end, sees_its_function

_VALUES = words("""identifier attribute subscript call string concatenated_string integer float true false none list
    tuple set dictionary list_comprehension set_comprehension dictionary_comprehension generator_expression await lambda
    parenthesized_expression conditional_expression named_expression expression_list yield binary_operator
    unary_operator not_operator boolean_operator comparison_operator""")
_TAKE_ANY_EXPRESSION = ("block", "assignment", "return_statement", "argument_list", "keyword_argument")
_TAKES_CLASS = ("__new__", "__init_subclass__", "__class_getitem__")
# With another first parameter, a function in a class may be a decorator or a helper.
_RECEIVER = re.compile(r"_*(self|me|this|cls|klass|m(eta)?cl?s)_*")
_TEMPORARY = re.compile(r"Temporary(File|Directory)\(")


class PythonWriter(Writer):
    walker = PythonWalker
    has_unbound_variables = True
    is_statement = staticmethod(is_statement)

    def is_value(self, node: Node) -> bool:
        is_fragment = node.parent is not None and node.parent.type == "concatenated_string"
        return node.is_named and node.type in _VALUES and not is_fragment and not self.text(node).startswith("*")

    def _definition(self) -> Node | None:
        """The function or class in whose body the selection is."""
        around = (outer for outer, child in above(self.nodes[0]) if is_field(outer, "body", child))
        return next((outer for outer in around if outer.type in ("function_definition", "class_definition")), None)

    def _require_movable(self) -> Node | None:
        definition, first = self._definition(), self.nodes[0]
        if definition and definition.type == "class_definition":
            raise BridgeError("The range is in the body of a class, where a new name would become an attribute.")
        fields = (outer for outer, _ in above(first) if outer.type == "interpolation")
        if any(child.type == "=" for field in fields for child in field.children):
            raise BridgeError("The range is in an f-string's `{…=}`, which prints its own text.")
        statement = next(node for node in outwards(first) if self.is_statement(node))
        is_string = statement.type in ("string", "concatenated_string")
        holder = statement.parent.parent if statement.parent else None
        if is_string and statement == parts_of(statement.parent)[0] and holder == definition:
            raise BridgeError("The range holds a docstring. Start it below that.")
        return definition

    def unbound_method(self) -> str:
        function = self._definition()
        owner = _class_of(_decorated(function)) if function else None
        if not (function and owner and (receiver := self._receiver(function))) or self._takes_class(function, receiver):
            return ""
        return ".".join(self.text(one.child_by_field_name("name")) for one in (owner, function))

    def homes(self, is_lent: bool) -> list[Home]:
        function = self._require_movable()
        around = span_of(function) if function else MODULE
        own = (step for step in self.steps if step.kind == "frame" and step.function == around)
        # A `stacklevel` sees no variables.
        calls = (step for step in self.onlookers() if function and node_at(self.source, step.span).type == "call")
        if frame := next(own, None) or next(calls, None):
            raise sees_its_function(self.source.text(frame.span))
        if not function:
            return [Home("function", list(outwards(self.nodes[0]))[-2])]
        anchor, receiver = _decorated(function), None if is_lent else self._receiver(function)
        is_in_class = any(outer.type == "class_definition" for outer in outwards(function))
        bound = [step for step in self.steps if step.kind == "receiver" and is_in_class]
        if receiver and (bound or any(step.variable == receiver for step in self.steps)):
            return [Home("method", anchor)]
        is_method = _class_of(anchor) is not None
        if any(is_method or self.source.text(step.span) == "super()" for step in bound):
            raise BridgeError("The range uses `super()` or a private name, and there is no `self` to call a method on.")
        while owner := _class_of(anchor):
            anchor = _decorated(owner)
        return [Home("function", anchor)]

    def _decorators(self, function: Node) -> list[str]:
        return [self.text(one).lstrip("@") for one in _decorated(function).children if one.type == "decorator"]

    def _receiver(self, function: Node) -> Variable | None:
        """Unless the method gives it another value."""
        first = next(iter(parts_of(function.child_by_field_name("parameters"))), None)
        first = first.children[0] if first and first.type == "typed_parameter" else first
        is_bound = _class_of(_decorated(function)) and "staticmethod" not in self._decorators(function)
        looks_members_up = self.text(function.child_by_field_name("name")) == "__getattribute__"
        if looks_members_up or not (is_bound and first and _RECEIVER.fullmatch(self.text(first))):
            return None
        receiver = Variable(self.text(first), span_of(function))
        changes = sum(step.variable == receiver and step.kind != "read" for step in self.flow.steps)
        return receiver if changes == 1 else None

    def must_outlive(self, variable: Variable) -> bool:
        writes = (step.span for step in self.steps if step.variable == variable and step.kind == "write")
        parents = (node_at(self.source, span).parent for span in writes)
        return any(one and one.type == "assignment" and _TEMPORARY.search(self.text(one)) for one in parents)

    def function(self, name: str, home: Home, interface: Interface, types: Mapping[Variable, str]) -> list[TextEdit]:
        around = self._definition()
        receiver = self._receiver(around) if around and home.kind == "method" else None
        inputs = [one for one in interface.inputs if one != receiver]
        parameters = [*([receiver.name] if receiver else []), *(self._parameter(one, home) for one in inputs)]
        indent = indent_at(self.source, home.anchor.start_byte)
        inner = indent + self.indent_unit("    ")
        outputs = ", ".join(one.name for one in interface.outputs)
        body = [
            *self._declarations(around),
            f"return {self._value(inner)}" if self.is_expression else self.moved(inner),
        ]
        header = f"{'async ' if self.has('await') else ''}def {name}({', '.join(parameters)}):"
        if receiver and around and self._takes_class(around, receiver):
            header = f"@classmethod\n{indent}{header}"
        definition = f"\n{inner}".join([header, *body, *([f"return {outputs}"] if outputs else [])])

        call = f"{receiver.name + '.' if receiver else ''}{name}({', '.join(one.name for one in inputs)})"
        edits = [replacement(self.source, self.span, self._use(self._suspended(call, around), interface, around))]
        if home.kind == "method":
            end = self.source.line_span(self.source.line_of(max(home.anchor.end_byte, self.span.end) - 1)).end
            return [*edits, insertion(self.source, end, f"\n\n{indent}{definition}")]
        return [self.placed_above(home.anchor, definition, 1 if indent else 2), *edits]

    def _takes_class(self, function: Node, receiver: Variable) -> bool:
        is_marked = any(re.match(r"class(only)?(method|property)", one) for one in self._decorators(function))
        if self.text(function.child_by_field_name("name")) in _TAKES_CLASS or is_marked:
            return True
        return receiver.name == "cls" and bool(self._decorators(function))

    def _suspended(self, call: str, around: Node | None) -> str:
        if self.has("yield") and around and around.children[0].type == "async":
            raise BridgeError("The range yields in an asynchronous generator, which cannot delegate to another.")
        if self.has("yield", "await") and self.is_in_try and "StopIteration" in self.text(around):
            raise BridgeError("The `StopIteration` that is caught around the range could not leave a new generator.")
        return f"yield from {call}" if self.has("yield") else f"await {call}" if self.has("await") else call

    def _use(self, call: str, interface: Interface, around: Node | None) -> str:
        first = self.nodes[0]
        if self.is_expression:
            is_loose = self.has("yield") or (
                self.has("await") and first.parent and first.parent.type not in _TAKE_ANY_EXPRESSION
            )
            return f"({call})" if is_loose or _is_sole_argument(first) else self.spaced(call)
        lines = [self.text(node) for node in self._scope_statements(self.nodes)] if around else []
        if interface.outputs:
            lines.append(f"{', '.join(one.name for one in interface.outputs)} = {call}")
        elif not interface.ends_function:
            lines.append(call)
        elif self.returns_value():
            lines.append(f"return ({call})" if self.has("yield") else f"return {call}")
        else:
            is_last = around and code_end(around) <= self.span.end
            lines += [call] if is_last else [call, "return"]
        return (f"\n{self.indent}" if self.starts_line(first) else "; ").join(lines)

    def _scope_statements(self, nodes: list[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.type in ("global_statement", "nonlocal_statement"):
                yield node
            elif node.type not in ("function_definition", "class_definition"):
                yield from self._scope_statements(node.named_children)

    def _declarations(self, around: Node | None) -> list[str]:
        """`global` and `nonlocal`, for the names that the selection shares with a scope that it does not own."""
        mentioned = dict.fromkeys(step.variable.name for step in self.steps if step.variable)
        if not around:
            changes = (step for step in self.steps if step.kind in ("write", "delete", "declare"))
            shared = {step.variable.name: None for step in changes if step.variable and step.variable.scope == MODULE}
            inner = (one for node in self.nodes for one in descendants(node) if one.type == "assignment")
            if any(one.child_by_field_name("type") and self.text(one.children[0]) in shared for one in inner):
                raise BridgeError("The range annotates a variable of the module, which a function cannot do.")
            return [f"global {', '.join(shared)}"] if shared else []
        lines = []
        for statement in self._scope_statements(around.named_children):
            names = [self.text(name) for name in parts_of(statement) if self.text(name) in mentioned]
            if names and not self.span.covers(span_of(statement)):
                lines.append(f"{statement.children[0].type} {', '.join(names)}")
        return lines

    def _parameter(self, variable: Variable, home: Home) -> str:
        """With its annotation, where that still holds: nothing has assigned to it, or may have narrowed it."""
        mentions = [step for step in self.flow.steps[: self.flow.enter] if step.variable == variable]
        declared = node_at(self.source, mentions[0].span).parent if mentions else None
        annotation = declared.child_by_field_name("type") if declared and declared.type.endswith("parameter") else None
        around = self._definition()
        if not (annotation and around and home.anchor == _decorated(around)) or around.child_by_field_name(
            "type_parameters"
        ):
            return variable.name
        if any(step.kind != "read" or _is_tested(node_at(self.source, step.span)) for step in mentions[1:]):
            return variable.name
        return f"{variable.name}: {self.text(annotation)}"

    def _value(self, indent: str) -> str:
        """In brackets where it cannot stand without them."""
        node = self.nodes[0]
        is_wrapped = node.type == "parenthesized_expression" and node.start_point.row == node.end_point.row
        text = self.moved(indent, span_of(parts_of(node)[0]) if is_wrapped else None)
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(text, mode="eval")
        except (SyntaxError, ValueError):
            return f"({text})"
        return text

    def statement(self) -> Node:
        self._require_movable()
        return next(node for node in outwards(self.nodes[0]) if self.is_statement(node))

    def variable(self, name: str) -> list[TextEdit]:
        statement = self.statement()
        indent = indent_at(self.source, statement.start_byte)
        assignment = f"{name} = {self._value(indent)}"
        if span_of(statement) == self.span:
            return [replacement(self.source, self.span, assignment)]
        separator = f"\n{indent}" if self.starts_line(statement) else "; "
        use = f"({name})" if _is_sole_argument(self.nodes[0]) else name
        return [
            insertion(self.source, statement.start_byte, assignment + separator),
            replacement(self.source, self.span, self.spaced(use)),
        ]


def _decorated(definition: Node) -> Node:
    return definition.parent if definition.parent and definition.parent.type == "decorated_definition" else definition


def _class_of(statement: Node) -> Node | None:
    around = (outer for outer, _ in above(statement) if outer.type in ("function_definition", "class_definition"))
    owner = next(around, None)
    return owner if owner and owner.type == "class_definition" else None


def _is_sole_argument(node: Node) -> bool:
    return node.parent is not None and is_field(node.parent, "arguments", node)


def _is_tested(node: Node) -> bool:
    return any(
        is_field(outer, "condition", child)
        or outer.type in ("assert_statement", "boolean_operator", "conditional_expression")
        or is_field(outer, "subject", child)
        for outer, child in above(node)
    )
