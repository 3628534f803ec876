"""The order in which JavaScript and TypeScript evaluate their code."""

from tree_sitter import Node

from ..expressions import span_of
from ..modules.text import is_field, parts_of
from ..nodes import words
from .walker import Walker

BLOCKS = ("program", "statement_block", "switch_case", "switch_default")
MEMBERS = ("member_expression", "subscript_expression")
_LINKS = (*MEMBERS, "call_expression", "non_null_expression")
_SHORT_CIRCUITS = ("&&", "||", "??", "&&=", "||=", "??=")
_ON_NUMBERS_OR_IDENTITY = words("* ** / % << >> >>> & | ^ === !== && || ?? instanceof")  # `-` also takes dates


def is_statement(node: Node) -> bool:
    """One that stands in a block, or that could if it were put in braces."""
    parent = node.parent
    if not parent or not node.type.endswith(("_statement", "_declaration", "statement_block")):
        return False
    if parent.type in (*BLOCKS, "else_clause"):
        return True
    is_body = is_field(parent, "body", node) or is_field(parent, "consequence", node)
    return is_body and node.type != "statement_block" and parent.type != "labeled_statement"


def is_optional(node: Node | None) -> bool:
    """Whether a `?.` in this chain can cut it short."""
    while node and node.type in _LINKS:
        if any(child.type in ("optional_chain", "?.") for child in node.children):
            return True
        node = node.children[0]
    return False


class EcmaWalker(Walker):
    def is_operation(self, node: Node) -> bool:
        if node.type == "binary_expression":
            return self.text(node.child_by_field_name("operator")) not in _ON_NUMBERS_OR_IDENTITY
        return node.type in ("template_substitution", "spread_element")

    def is_statement(self, node: Node) -> bool:
        parent = node.parent
        is_arrow_body = parent is not None and parent.type == "arrow_function" and is_field(parent, "body", node)
        return is_statement(node) or (is_arrow_body and node.type != "statement_block")

    def assign(self, target: Node | None, declares: str = "") -> None:
        if not target:
            return
        if target.type in ("identifier", "shorthand_property_identifier_pattern", "type_identifier"):
            scope = self.scope.nearest("function") if declares == "var" else self.scope
            self.mention("write", target, scope if declares else None, declares)
        elif target.type in MEMBERS:
            self._reach(target)
            self.step("effect", span_of(target))
        elif target.type == "pair_pattern":
            self.visit_field(target, "key")
            self.assign(target.child_by_field_name("value"), declares)
        elif target.type.endswith(("assignment_pattern", "_parameter")):
            self.visit_field(target, "type")
            self.maybe(lambda: self.visit_field(target, "right", "value"))
            self.assign(target.child_by_field_name("left") or target.child_by_field_name("pattern"), declares)
        else:
            for part in parts_of(target)[:1] if target.type.endswith("_expression") else parts_of(target):
                self.assign(part, declares)

    def _reach(self, member: Node) -> None:
        self.visit_field(member, "object")
        if is_optional(member):
            self.maybe(lambda: self.visit_field(member, "property", "index"))
        else:
            self.visit_field(member, "property", "index")

    def on_identifier(self, node: Node) -> None:
        is_tag = (
            node.parent is not None and node.parent.type.startswith("jsx_") and node.parent.type != "jsx_expression"
        )
        if self.text(node) in ("arguments", "eval"):
            self.step("frame", span_of(node))
        elif not (is_tag and self.text(node)[0].islower()):
            self.mention("read", node)

    on_shorthand_property_identifier = on_type_identifier = on_identifier

    def on_this(self, node: Node) -> None:
        is_super_call = node.type == "super" and node.parent is not None and node.parent.type == "call_expression"
        self.step("frame" if is_super_call else "receiver", span_of(node))

    on_super = on_private_property_identifier = on_this_type = on_this

    def on_meta_property(self, node: Node) -> None:
        if self.text(node).startswith("new"):
            self.step("frame", span_of(node))

    def on_member_expression(self, node: Node) -> None:
        self._reach(node)
        outer = node
        while outer.parent and outer.parent.type == "member_expression":
            outer = outer.parent
        self.looked_up(node, is_callee=bool(outer.parent and is_field(outer.parent, "function", outer)))

    on_subscript_expression = on_member_expression

    def on_call_expression(self, node: Node) -> None:
        self.visit_field(node, "function", "constructor", "type_arguments")
        if is_optional(node):
            self.maybe(lambda: self.visit_field(node, "arguments"))
        else:
            self.visit_field(node, "arguments")
        self.called(node, node.child_by_field_name("function"))

    on_new_expression = on_call_expression

    def on_await_expression(self, node: Node) -> None:
        self.visit_children(node)
        self.step("await", span_of(node))

    def on_yield_expression(self, node: Node) -> None:
        self.visit_children(node)
        self.step("yield", span_of(node))

    def on_assignment_expression(self, node: Node) -> None:
        target = node.child_by_field_name("left")
        if target and target.type in MEMBERS:
            self._reach(target)
            self.visit_field(node, "right")
            self.step("effect", span_of(node))
        else:
            self.visit_field(node, "right")
            self.assign(target, "using" if node.children[0].type == "using" else "")

    def on_augmented_assignment_expression(self, node: Node) -> None:
        target = node.child_by_field_name("left") or parts_of(node)[0]
        while target.type in ("parenthesized_expression", "non_null_expression"):
            target = parts_of(target)[0]

        def change() -> None:
            self.visit_field(node, "right")
            if target.type == "identifier":
                self.assign(target)
            else:
                self.step("effect", span_of(node))

        getattr(self, f"on_{target.type}", self.visit_children)(target)
        if self.text(node.child_by_field_name("operator")) in _SHORT_CIRCUITS:
            self.maybe(change)
        else:
            change()

    on_update_expression = on_augmented_assignment_expression

    def on_unary_expression(self, node: Node) -> None:
        if node.children[0].type == "delete":
            self.assign(node.child_by_field_name("argument"))
        else:
            self.visit_children(node)

    def on_binary_expression(self, node: Node) -> None:
        self.visit_field(node, "left")
        if self.text(node.child_by_field_name("operator")) in _SHORT_CIRCUITS:
            self.maybe(lambda: self.visit_field(node, "right"))
        else:
            self.visit_field(node, "right")

    def on_if_statement(self, node: Node) -> None:
        self.visit_field(node, "condition")
        self.either(lambda: self.visit_field(node, "consequence"), lambda: self.visit_field(node, "alternative"))

    on_ternary_expression = on_if_statement

    def on_lexical_declaration(self, node: Node) -> None:
        keyword = node.children[0].type
        for declarator in parts_of(node):
            name = declarator.child_by_field_name("name")
            self.visit_field(declarator, "type", "value")
            if name and keyword == "var" and not declarator.child_by_field_name("value"):
                self.mention("declare", name, self.scope.nearest("function"), keyword)
            else:
                self.assign(name, keyword)

    on_variable_declaration = on_lexical_declaration

    def on_type_alias_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.assign(name, "type")
        for part in parts_of(node):
            if part != name:
                self.visit(part)

    on_interface_declaration = on_enum_declaration = on_type_alias_declaration

    def on_statement_block(self, node: Node) -> None:
        with self.scoped(node, "block"):
            self.on_program(node)

    def on_program(self, node: Node) -> None:
        """A declared function can be called from the start of its block."""
        for statement in parts_of(node):
            declaration = statement.child_by_field_name("declaration") or statement
            if declaration.type.endswith("function_declaration") and statement not in self.selected:
                self.step("closure", span_of(declaration))
        self.visit_children(node)

    def on_import_statement(self, node: Node) -> None:
        self.step("frame", span_of(node))

    def on_export_statement(self, node: Node) -> None:
        self.visit_children(node)
        self.step("frame", span_of(node))

    def on_return_statement(self, node: Node) -> None:
        self.visit_children(node)
        self.end("return", node)

    def on_throw_statement(self, node: Node) -> None:
        self.visit_children(node)
        self.end("effect", node)

    def on_break_statement(self, node: Node) -> None:
        self.jump(node.type == "break_statement", self.text(node.child_by_field_name("label")))

    on_continue_statement = on_break_statement

    def on_labeled_statement(self, node: Node) -> None:
        with self.breakable(node, self.text(node.child_by_field_name("label"))):
            self.visit_field(node, "body")

    def on_for_statement(self, node: Node) -> None:
        is_endless = self.text(node.child_by_field_name("condition")) in ("", ";", "(true)")
        with self.scoped(node, "block"), self.breakable(node) as target:
            self.visit_field(node, "initializer")
            test = None if is_endless else lambda: self.visit_field(node, "condition")
            self.loop(target, test, lambda: self.visit_field(node, "body"), lambda: self.visit_field(node, "increment"))

    on_while_statement = on_for_statement

    def on_do_statement(self, node: Node) -> None:
        with self.breakable(node) as target:
            ends: list[int] = []

            def test() -> None:
                self.visit_field(node, "condition")
                ends.extend(self.open)

            self.loop(target, None, lambda: self.visit_field(node, "body"), test)
            self.open = ends

    def on_for_in_statement(self, node: Node) -> None:
        def advance() -> None:
            self.step("await" if node.children[1].type == "await" else "effect", span_of(node))

        def body() -> None:
            self.assign(node.child_by_field_name("left"), self.text(node.child_by_field_name("kind")))
            self.visit_field(node, "body")

        self.visit_field(node, "right")
        with self.scoped(node, "block"), self.breakable(node) as target:
            self.loop(target, advance, body)

    def on_switch_statement(self, node: Node) -> None:
        self.visit_field(node, "value")
        cases, matched = parts_of(body := node.child_by_field_name("body")), {}
        with self.scoped(body or node, "block"), self.breakable(node, is_loop=False):
            for case in cases:
                if case.type == "switch_case":
                    self.visit_field(case, "value")
                    self.step("join", span_of(case))
                    matched[case] = self.open
            unmatched, self.open = self.open, []
            for case in cases:
                self.open = [*self.open, *matched.get(case, unmatched)]
                self.visit_field(case, "body")
            if len(matched) == len(cases):
                self.open = [*self.open, *unmatched]

    def on_try_statement(self, node: Node) -> None:
        def tried() -> None:
            if node.child_by_field_name("handler"):
                self.guarded(lambda: self.visit_field(node, "body"), lambda: self.visit_field(node, "handler"))
            else:
                self.visit_field(node, "body")

        if final := node.child_by_field_name("finalizer"):
            self.finalized(tried, final)
        else:
            tried()

    def on_catch_clause(self, node: Node) -> None:
        with self.scoped(node, "block"):
            self.assign(node.child_by_field_name("parameter"), "parameter")
            self.visit_field(node, "body")

    def on_function_declaration(self, node: Node) -> None:
        self.assign(node.child_by_field_name("name"), "function")
        self._function(node)

    on_generator_function_declaration = on_function_declaration

    def _function(self, node: Node) -> None:
        if node.type == "method_definition":
            self.visit_field(node, "name")
        with self.deferred(node):
            if node.type in ("function_expression", "generator_function"):
                self.assign(node.child_by_field_name("name"), "parameter")
            sole = node.child_by_field_name("parameter")
            for parameter in [sole] if sole else parts_of(node.child_by_field_name("parameters")):
                self.assign(parameter, "parameter")
            self.visit_field(node, "return_type", "body", "value")

    on_arrow_function = on_function_expression = on_generator_function = on_method_definition = _function
    on_field_definition = on_public_field_definition = on_class_static_block = _function

    def on_class_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        for part in parts_of(node):
            if part != name:
                self.visit(part)
        if node.type != "class":
            self.assign(name, "class")

    on_abstract_class_declaration = on_class_declaration

    def on_class(self, node: Node) -> None:
        """The name of an expression is seen only inside it."""
        with self.scoped(node, "block"):
            self.assign(node.child_by_field_name("name"), "parameter")
            self.on_class_declaration(node)

    def on_function_type(self, node: Node) -> None:
        """Its parameters' names are no variables."""

    on_method_signature = on_call_signature = on_index_signature = on_function_signature = on_function_type
