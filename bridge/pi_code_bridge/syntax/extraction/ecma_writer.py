"""Writes a selection of JavaScript or TypeScript as a function, a method, a closure or a constant."""

import re
from collections.abc import Mapping, Sequence

from tree_sitter import Node

from ...core.control_flow import Interface, Variable
from ...core.edits import TextEdit
from ...core.errors import BridgeError
from ...core.source import Location, Span
from ...workspace.languages import language_of
from ..expressions import span_of
from ..modules.ecma_imports import FUNCTIONS, is_directive, semicolon
from ..modules.ecma_items import is_strict
from ..modules.text import above, descendants, indent_at, insertion, is_field, parts_of, replacement
from ..nodes import node_at, outwards, words
from .ecma_walker import BLOCKS, MEMBERS, EcmaWalker, is_optional, is_statement
from .writer import Home, Writer, sees_its_function

_VALUES = words("""identifier this string template_string number regex true false null undefined array object class
    arrow_function generator_function jsx_element jsx_self_closing_element""")
_OWNS_THIS = (*(kind for kind in FUNCTIONS if kind != "arrow_function"), "class_body")
_TAKE_ANY_EXPRESSION = ("expression_statement", "variable_declarator", "return_statement", "arguments")
_NO_PROMISES = ("await_expression", "array", "object", "string", "template_string", "number", "true", "false")
_WRAPPERS = ("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression")
_HOVER = r"(?s)```\w*\n(?:const|let|var|\(parameter\)) %s\??: (.*?)\n```"


class EcmaWriter(Writer):
    walker = EcmaWalker
    is_statement = staticmethod(is_statement)

    def __init__(self, at: Location, as_statements: bool) -> None:
        super().__init__(at, as_statements)
        language = language_of(at.path)
        self.needs_types = bool(language and language.checks_arity)
        self._end, self._unit = semicolon(self.source), self.indent_unit("  ")

    def is_value(self, node: Node) -> bool:
        """A method apart from its object loses its `this`, and a part of an optional chain its short cut."""
        parent = node.parent
        if not (parent and node.is_named and (node.type in _VALUES or node.type.endswith("_expression"))):
            return False
        if node.type == "parenthesized_expression" and parent.type.endswith("_statement"):
            return parent.type in ("return_statement", "expression_statement", "throw_statement")
        if parent.type in (
            "jsx_opening_element",
            "jsx_closing_element",
            "jsx_self_closing_element",
            "import_statement",
        ):
            return False
        user, whole = next(pair for pair in above(node) if pair[0].type not in _WRAPPERS)
        inner = _unwrapped(node)
        if inner.type == "identifier" and user.children[0].type == "typeof":  # it need not be declared
            return False
        is_method = inner.type in MEMBERS and is_field(user, "function", whole)
        is_link = parent.type in (*MEMBERS, "call_expression") and parent.children[0] == node and is_optional(node)
        return not (is_method or is_link or is_field(parent, "arguments", node) or is_field(parent, "key", node))

    def _own(self, kind: str) -> list[Node]:
        """The nodes of these steps, apart from those that belong to a function in the selection."""
        nodes = (node_at(self.source, step.span) for step in self.steps if step.kind == kind)
        owners = ((node, _owner_of_this(node)) for node in nodes)
        return [
            node
            for node, owner in owners
            if not (owner and self.span.covers(span_of(owner))) or node.type == "private_property_identifier"
        ]

    def unbound_method(self) -> str:
        method = _owner_of_this(self.nodes[0])
        owner = method.parent.parent if method and method.parent and method.parent.type == "class_body" else None
        names = [self.text(one.child_by_field_name("name")) for one in (owner, method) if owner and one]
        return ".prototype.".join(names)

    def homes(self, is_lent: bool) -> list[Home]:
        first, frames = self.nodes[0], self._own("frame")
        if any(self.source.text(step.span) == "eval" for step in self.onlookers()):
            raise sees_its_function("eval")
        if is_directive(first):
            raise BridgeError("The range holds a directive. Start it below that.")
        for node in frames:
            if self.text(node) not in ("arguments", "new.target"):
                raise BridgeError(f"The range holds `{self.text(node).split()[0]}`, which cannot move into a function.")
        if any(step.declares == "using" and self._is_outer(step.variable) for step in self.steps):
            raise BridgeError("The range has a `using` declaration, whose value would be disposed of earlier.")
        homes, uses_this = [], bool(self._own("receiver"))
        owner = _owner_of_this(first)
        if not (uses_this or frames):
            function = next((outer for outer, _ in above(first) if outer.type in FUNCTIONS), None)
            anchor = (
                next(one for one in outwards(function) if one.parent and one.parent.type in BLOCKS[:2])
                if function
                else None
            )
            anchor = anchor or list(outwards(first))[-2]
            if self._is_strict_at(anchor) == self._is_strict_at(first):
                homes.append(Home("function", anchor))
        elif not (frames or is_lent) and owner and owner.parent and owner.parent.type == "class_body":
            homes.append(Home("method", owner))
        if not (self.has("yield") and (uses_this or frames)):
            homes.append(Home("closure", self.statement() if self.is_expression else first))
        if not homes:
            raise BridgeError("The range yields and uses `this` or `arguments`, which no new function could do here.")
        return homes

    def _is_strict_at(self, node: Node) -> bool:
        around = [outer for outer, _ in above(node)]
        bodies = (outer.child_by_field_name("body") for outer in around if outer.type in FUNCTIONS)
        directives = (self.text(one) for body in bodies for one in parts_of(body) if is_directive(one))
        is_in_class = any(outer.type == "class_body" for outer in around)
        return is_strict(self.source) or is_in_class or any("use strict" in one for one in directives)

    def _is_outer(self, variable: Variable | None) -> bool:
        return variable is not None and not self.span.covers(variable.scope)

    def type_in(self, hover: str, name: str) -> str:
        if not (found := re.search(_HOVER % re.escape(name), hover)) or re.search(
            r"\.\.\. \d+ more|\.\.\.[;>]", found[1]
        ):
            return ""
        return " ".join(found[1].split()).replace("; }", " }")

    def function(self, name: str, home: Home, interface: Interface, types: Mapping[Variable, str]) -> list[TextEdit]:
        is_async, is_generator = self.has("await"), self.has("yield")
        if is_async and self.is_expression and self.nodes[0].type not in _NO_PROMISES:
            raise BridgeError("The expression awaits and may give a promise, which the new function would await too.")
        if is_async and self.is_in_try and self.returns_value():
            raise BridgeError("The range awaits and returns inside `try`, which would then catch other errors.")
        if is_generator:  # delegating to a plain generator would await what it yields
            around = next(outer for outer, _ in above(self.nodes[0]) if outer.type in FUNCTIONS)
            is_async = any(child.type == "async" for child in around.children)
        indent = indent_at(self.source, home.anchor.start_byte)
        parameters = ", ".join(f"{one.name}: {types[one]}" if one in types else one.name for one in interface.inputs)
        header = f"{name}{self._type_parameters(home, parameters)}({parameters})"
        prefix, star = "async " if is_async else "", "*" if is_generator else ""
        result = self._result(interface.outputs, is_async)
        lines = [
            f"return {self._value(indent + self._unit)}{self._end}"
            if self.is_expression
            else self.moved(indent + self._unit)
        ]
        lines += [f"return {result}{self._end}"] if result else []
        body = "{" + "".join(f"\n{indent}{self._unit}{line}" for line in lines) + f"\n{indent}}}"

        call = f"{'this.' if home.kind == 'method' else ''}{name}({', '.join(one.name for one in interface.inputs)})"
        use = self._use(f"yield* {call}" if is_generator else f"await {call}" if is_async else call, result, interface)
        if home.kind == "method":
            marks = ["private "] if self.needs_types else []
            marks += ["static " for child in home.anchor.children if child.type == "static"]
            method = f"\n\n{indent}{''.join(marks)}{prefix}{star}{header} {body}"
            return [*self._replaced(use), insertion(self.source, home.anchor.end_byte, method)]
        definition = f"{prefix}function{star} {header} {body}"
        if home.kind == "function":
            return [self.placed_above(home.anchor, definition, 1), *self._replaced(use)]
        if not is_generator:
            definition = f"const {name} = {prefix}() => {body}{self._end}"
        return self._preceded(definition, use) if self.is_expression else self._replaced([definition, *use])

    def _type_parameters(self, home: Home, parameters: str) -> str:
        """Those of the functions and classes that the new one is not in, if it mentions any."""
        around = (outer for outer, _ in above(self.nodes[0]) if span_of(home.anchor).covers(span_of(outer)))
        lists = [outer.child_by_field_name("type_parameters") for outer in around if home.kind != "closure"]
        declared = {
            self.text(one.child_by_field_name("name")): self.text(one)
            for own in reversed(lists)
            for one in parts_of(own)
        }
        types = (self.text(one) for node in self.nodes for one in descendants(node) if one.type == "type_identifier")
        needed = {*types, *re.findall(r"[\w$]+", parameters)}
        for _ in declared:  # a constraint may name others
            needed.update(*(re.findall(r"[\w$]+", declared[name]) for name in declared.keys() & needed))
        kept = [text for name, text in declared.items() if name in needed]
        return f"<{', '.join(kept)}>" if kept else ""

    def _declarator(self, variable: Variable) -> tuple[str, Node | None]:
        """The keyword by which the selection declares it, and the node that does."""
        step = next((step for step in self.steps if step.variable == variable and step.declares), None)
        return (step.declares, node_at(self.source, step.span).parent) if step else ("", None)

    def _result(self, outputs: Sequence[Variable], is_async: bool) -> str:
        """An asynchronous function would await a promise that it returned alone."""
        if len(outputs) == 1:
            keyword, declarator = self._declarator(outputs[0])
            value = declarator.child_by_field_name("value") if declarator and keyword == "const" else None
            if not is_async or (value and value.type in _NO_PROMISES):
                return outputs[0].name
        return f"{{ {', '.join(one.name for one in outputs)} }}" if outputs else ""

    def _use(self, call: str, result: str, interface: Interface) -> list[str]:
        end, first = self._end, self.nodes[0]
        if self.is_expression:
            parent = first.parent.type if first.parent else ""
            user = next(outer for outer, _ in above(first) if outer.type not in MEMBERS)
            is_loose = user.type == "new_expression" or (
                self.has("await", "yield") and parent not in _TAKE_ANY_EXPRESSION
            )
            return [self._in_place(f"({call})" if is_loose else call)]
        if not result:
            if not interface.ends_function:
                return [call + end]
            return [f"return {call}{end}"] if self.returns_value() else [call + end, f"return{end}"]
        keywords = {one: self._declarator(one)[0] for one in interface.outputs}
        keywords = {one: "const" if word in ("function", "class") else word for one, word in keywords.items()}
        if all(keywords.values()):
            keyword = next(word for word in ("var", "let", "const") if word in keywords.values())
            return [
                f"{keyword} {result}{self._annotation(interface.outputs[0]) if result[0] != '{' else ''} = {call}{end}"
            ]
        declared = [
            f"{'var' if word == 'var' else 'let'} {one.name}{self._annotation(one)}{end}"
            for one, word in keywords.items()
            if word
        ]
        assignment = f"{'' if end else ';'}({result} = {call})" if result[0] == "{" else f"{result} = {call}"
        return [*declared, assignment + end]

    def _annotation(self, variable: Variable) -> str:
        declarator = self._declarator(variable)[1]
        return self.text(declarator.child_by_field_name("type")) if declarator else ""

    def _in_place(self, text: str) -> str:
        parent = self.nodes[0].parent
        return f"{{{text}}}" if parent and parent.type in ("jsx_element", "jsx_attribute") else self.spaced(text)

    def _replaced(self, lines: Sequence[str]) -> list[TextEdit]:
        first, text = self.nodes[0], f"\n{self.indent}".join(lines)
        if not self.is_expression and first.parent and first.parent.type not in BLOCKS:
            text = f"{{ {text} }}" if len(lines) > 1 or text.startswith(";") else text
        if not (self.is_expression or text.endswith((";", "}"))):
            rest = self.source.data[self.span.end :].lstrip(b" \t")
            joins = rest.lstrip().startswith((b"(", b"[", b"`")) or not rest.startswith((b"\n", b"\r", b"}", b"//"))
            text += ";" if rest and (joins or self.source.data[self.span.end - 1] == ord(";")) else ""
        return [replacement(self.source, self.span, text)]

    def _value(self, indent: str) -> str:
        node = self.nodes[0]
        inner = node.named_children if node.type == "parenthesized_expression" else []
        if len(inner) == 1 and inner[0].type != "sequence_expression" and node.start_point.row == node.end_point.row:
            return self.moved(indent, span_of(inner[0]))
        return f"({self.moved(indent)})" if node.type == "sequence_expression" else self.moved(indent)

    def statement(self) -> Node:
        """Or the expression that is an arrow function's body."""
        for node in outwards(self.nodes[0]):
            is_body = node.parent and node.parent.type == "arrow_function" and is_field(node.parent, "body", node)
            if is_statement(node) or is_body:
                return node
            if node.type in ("class_body", "formal_parameters"):
                break
        raise BridgeError("The range is in a parameter list or a class's body, where nothing can be declared.")

    def variable(self, name: str) -> list[TextEdit]:
        statement = self.statement()
        indent = indent_at(self.source, statement.start_byte)
        declaration = f"const {name} = {self._value(indent)}{self._end}"
        is_in_block = statement.parent and statement.parent.type in BLOCKS
        if is_in_block and statement.type == "expression_statement" and parts_of(statement) == self.nodes:
            return [replacement(self.source, span_of(statement), declaration)]
        return self._preceded(declaration, [self._in_place(name)])

    def _preceded(self, declaration: str, use: Sequence[str]) -> list[TextEdit]:
        """The declaration before the expression's statement, in braces if that stands alone."""
        statement, source = self.statement(), self.source
        indent, (start, end) = indent_at(source, statement.start_byte), span_of(statement)
        if source.data[start : start + 1] in (b"(", b"[", b"`") and not self._end:
            declaration += ";"
        if statement.parent and statement.parent.type in BLOCKS:
            return [insertion(source, start, f"{declaration}\n{indent}"), *self._replaced(use)]
        inner, is_value = indent + self._unit, not is_statement(statement)
        opening = f"{{\n{inner}{declaration}\n{inner}{'return ' if is_value else ''}"
        closing = f"{self._end if is_value else ''}\n{indent}}}"
        return [insertion(source, start, opening), *self._replaced(use), replacement(source, Span(end, end), closing)]


def _unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS:
        node = parts_of(node)[0]
    return node


def _owner_of_this(node: Node) -> Node | None:
    """A member's computed name is evaluated outside it."""
    owners = (outer for outer, child in above(node) if child.type != "computed_property_name")
    return next((outer for outer in owners if outer.type in _OWNS_THIS), None)
