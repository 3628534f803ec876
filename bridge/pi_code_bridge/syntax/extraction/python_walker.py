"""The order in which Python evaluates its code."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from ..expressions import span_of
from ..modules.text import parts_of
from ..nodes import words
from .walker import Walker

_SEES_FRAME = re.compile(r"locals|eval|exec|(.*\.)?(_getframe|currentframe|extract_stack|format_stack)|inspect\.stack")
_SEES_FRAME_IF_BARE = ("vars", "dir")
_SWALLOWS_ERRORS = re.compile(r"(?i)suppress|raises|catch|ignore|subtest")
_PASSES_ERRORS_ON = re.compile(r"(?i)\b(?:open|closing|patch\b[\w.]*|atomic|Temporary\w+)\(|lock\b")
_READS_CALLERS_VARIABLES = re.compile(r"(?s).*\.(query|eval)\(.*@\w.*")  # as pandas does
_PRIVATE = re.compile(r"__\w*(?<!__)|__class__")
# They have read a generator to its end, or dropped it, by the time that they return.
_CONSUMERS = words("all any dict extend frozenset join list max min next set sorted sum tuple update")
_OPERATIONS = words("""binary_operator unary_operator not_operator boolean_operator comparison_operator
    conditional_expression interpolation list_splat dictionary_splat""")


def is_statement(node: Node) -> bool:
    return node.parent is not None and node.parent.type in ("block", "module") and node.type != "case_clause"


class PythonWalker(Walker):
    is_statement = staticmethod(is_statement)

    def is_operation(self, node: Node) -> bool:
        return node.type in _OPERATIONS

    def _write(self, name: Node) -> None:
        self._note_private(name)
        self.mention("write", name, self.scope)

    def _note_private(self, name: Node | None) -> None:
        if name and _PRIVATE.fullmatch(self.text(name)):
            self.step("receiver", span_of(name))

    def assign(self, target: Node | None) -> None:
        if not target:
            return
        if target.type == "identifier":
            self._write(target)
        elif target.type in ("attribute", "subscript"):
            self._reach(target)
            self.step("effect", span_of(target))
        else:
            for part in parts_of(target):
                self.assign(part)

    def _reach(self, member: Node) -> None:
        self.visit_field(member, "object", "value", "subscript")
        self._note_private(member.child_by_field_name("attribute"))

    def on_identifier(self, node: Node) -> None:
        self._note_private(node)
        self.mention("read", node)

    def on_attribute(self, node: Node) -> None:
        self._reach(node)
        outer = node
        while outer.parent and outer.parent.type == "attribute":
            outer = outer.parent
        self.looked_up(node, is_callee=bool(outer.parent and outer.parent.type == "call"))

    on_subscript = on_attribute

    def on_keyword_argument(self, node: Node) -> None:
        if self.text(node.child_by_field_name("name")) == "stacklevel":
            self.step("frame", span_of(node))
        self.visit_field(node, "value")

    def on_call(self, node: Node) -> None:
        callee, arguments = node.child_by_field_name("function"), parts_of(node.child_by_field_name("arguments"))
        name = self.text(callee)
        self.visit_children(node)
        sees_frame = _SEES_FRAME.fullmatch(name) or (not arguments and name in _SEES_FRAME_IF_BARE)
        if sees_frame or _READS_CALLERS_VARIABLES.fullmatch(self.text(node)):
            self.step("frame", span_of(node))
        if name in ("warn", "warnings.warn") and arguments[2:] and arguments[2].type != "keyword_argument":
            self.step("frame", span_of(node.children[-1]))  # the third is `stacklevel`
        if not arguments and name == "super":
            self.step("receiver", span_of(node))
        else:
            self.called(node, callee)

    def on_await(self, node: Node) -> None:
        self.visit_children(node)
        self.step("await", span_of(node))

    def on_yield(self, node: Node) -> None:
        self.visit_children(node)
        self.step("yield", span_of(node))

    def _note_async(self, node: Node) -> None:
        if node.children[0].type == "async":
            self.step("await", span_of(node))

    def on_assignment(self, node: Node) -> None:
        targets, value = [node.child_by_field_name("left")], node.child_by_field_name("right")
        while value and value.type == "assignment":
            targets.append(value.child_by_field_name("left"))
            value = value.child_by_field_name("right")
        self.visit(value)
        if self.scope.kind == "class":  # a variable's annotation is not evaluated in a function
            self.visit_field(node, "type")
        for target in targets:
            if value:
                self.assign(target)
            elif target and target.type == "identifier":
                self.mention("declare", target, self.scope)

    def on_augmented_assignment(self, node: Node) -> None:
        target = node.children[0]
        if target.type == "identifier":
            self.on_identifier(target)
        else:
            self._reach(target)
            self.step("peek", span_of(target))
        self.visit_field(node, "right")
        self.step("effect", span_of(node))
        if target.type == "identifier":
            self._write(target)

    def on_named_expression(self, node: Node) -> None:
        self.visit_field(node, "value")
        self.mention("write", node.children[0], self.scope.nearest("function", "class"))

    def on_delete_statement(self, node: Node) -> None:
        for target in parts_of(node):
            if target.type == "identifier":
                self.mention("delete", target, self.scope)
            elif target.type in ("attribute", "subscript"):
                self.assign(target)
            else:
                self.on_delete_statement(target)

    def on_import_statement(self, node: Node) -> None:
        self.step("effect", span_of(node))
        if any(part.type == "wildcard_import" for part in node.children):
            self.step("frame", span_of(node))
        for name in node.children_by_field_name("name"):
            self._write(name.child_by_field_name("alias") or name.children[0])

    on_import_from_statement = on_import_statement

    def on_future_import_statement(self, node: Node) -> None:
        self.step("frame", span_of(node))

    def on_global_statement(self, node: Node) -> None:
        self.scope.global_names.update(map(self.text, parts_of(node)))

    def on_nonlocal_statement(self, node: Node) -> None:
        self.scope.outer_names.update(map(self.text, parts_of(node)))

    def on_return_statement(self, node: Node) -> None:
        self.visit_children(node)
        self.end("return", node)

    def on_raise_statement(self, node: Node) -> None:
        self.visit_children(node)
        self.end("effect", node)

    def on_assert_statement(self, node: Node) -> None:
        test, *message = parts_of(node)
        self.visit(test)

        def fail() -> None:
            self.visit(next(iter(message), None))
            self.end("effect", node)

        self.maybe(fail)

    def on_break_statement(self, node: Node) -> None:
        self.jump(is_break=True)

    def on_continue_statement(self, node: Node) -> None:
        self.jump(is_break=False)

    def on_boolean_operator(self, node: Node) -> None:
        self.visit_field(node, "left")
        self.maybe(lambda: self.visit_field(node, "right"))

    def on_comparison_operator(self, node: Node) -> None:
        for index, operand in enumerate(parts_of(node)):
            if index < 2:
                self.visit(operand)
            else:
                self.maybe(partial(self.visit, operand))

    def on_conditional_expression(self, node: Node) -> None:
        chosen, test, other = parts_of(node)
        self.visit(test)
        self.either(lambda: self.visit(chosen), lambda: self.visit(other))

    def on_if_statement(self, node: Node) -> None:
        ends: list[int] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            self.visit_field(clause, "condition")
            failed = self.open if clause.type != "else_clause" else []
            self.visit_field(clause, "consequence", "body")
            ends, self.open = [*ends, *self.open], failed
        self.open = [*ends, *self.open]
        self.step("join", span_of(node))

    def on_while_statement(self, node: Node) -> None:
        is_endless = self.text(node.child_by_field_name("condition")) in ("True", "1")
        with self.breakable(node) as target:
            test = None if is_endless else lambda: self.visit_field(node, "condition")
            self.loop(target, test, lambda: self.visit_field(node, "body"))
            self._loop_else(node)

    def on_for_statement(self, node: Node) -> None:
        def body() -> None:
            self.assign(node.child_by_field_name("left"))
            self.visit_field(node, "body")

        self.visit_field(node, "right")
        self._note_async(node)
        with self.breakable(node) as target:
            self.loop(target, lambda: self._advance(node), body)
            self._loop_else(node)

    def _advance(self, loop: Node) -> None:
        self.step("effect", span_of(loop))

    def _loop_else(self, node: Node) -> None:
        """A jump in it belongs to the loop around this one."""
        own = self.targets.pop()
        self.visit_field(node, "alternative")
        self.targets.append(own)

    def on_try_statement(self, node: Node) -> None:
        clauses = {
            kind: [part for part in node.children if part.type == kind] for kind in ("else_clause", "finally_clause")
        }
        handlers = [part for part in node.children if part.type.startswith("except")]

        def tried() -> None:
            if not handlers:
                self.visit_field(node, "body")
                return
            self.guarded(
                lambda: self.visit_field(node, "body"),
                lambda: self.either(*(partial(self._handle, one) for one in handlers)),
                lambda: self.visit(next(iter(clauses["else_clause"]), None)),
            )

        if clauses["finally_clause"]:
            self.finalized(tried, clauses["finally_clause"][0])
        else:
            tried()

    def _handle(self, clause: Node) -> None:
        self.visit_children(clause)
        if (first := parts_of(clause)[0]).type == "as_pattern":
            self.mention("delete", parts_of(first)[-1], self.scope, declares="except")

    def on_as_pattern(self, node: Node) -> None:
        value, target = parts_of(node)
        self.visit(value)
        self.step("effect", span_of(node))
        self.assign(target)

    def on_with_statement(self, node: Node) -> None:
        clause = parts_of(node)[0]
        self.visit(clause)
        self._note_async(node)
        self.step("effect", span_of(clause))
        if _SWALLOWS_ERRORS.search(self.text(clause)):
            self.guarded(lambda: self.visit_field(node, "body"), lambda: None)
        elif all(_PASSES_ERRORS_ON.search(self.text(item)) for item in parts_of(clause)):
            self.visit_field(node, "body")
        else:
            self.managed(lambda: self.visit_field(node, "body"), clause)
        self.step("effect", span_of(clause))

    def on_match_statement(self, node: Node) -> None:
        self.visit_field(node, "subject")
        ends: list[int] = []
        for case in parts_of(node.child_by_field_name("body")):
            before, patterns = self.open, [part for part in case.children if part.type == "case_pattern"]
            for pattern in patterns:
                self._capture(pattern)
            self.visit_field(case, "guard")
            is_last = [self.text(one) for one in patterns] == ["_"] and not case.child_by_field_name("guard")
            failed = [] if is_last else [*before, *self.open]
            self.visit_field(case, "consequence")
            ends, self.open = [*ends, *self.open], failed
        self.open = [*ends, *self.open]
        self.step("join", span_of(node))

    def _capture(self, pattern: Node) -> None:
        parts, is_class = parts_of(pattern), pattern.parent and pattern.parent.type == "class_pattern"
        if pattern.type == "dotted_name" and (len(parts) > 1 or is_class):
            self.on_identifier(parts[0])
        elif pattern.type == "identifier":
            self._write(pattern)
        else:
            for part in parts[1:] if pattern.type == "keyword_pattern" else parts:
                self._capture(part)

    def on_function_definition(self, node: Node) -> None:
        parameters = parts_of(node.child_by_field_name("parameters"))
        for parameter in parameters:
            self.visit_field(parameter, "value", "type")
        self.visit_field(node, "return_type")
        with self.deferred(node):
            for parameter in (*parts_of(node.child_by_field_name("type_parameters")), *parameters):
                while parameter.named_child_count:
                    parameter = parameter.named_children[0]
                if parameter.type == "identifier":
                    self.mention("write", parameter, self.scope, declares="parameter")
            self.visit_field(node, "body")
        self.assign(node.child_by_field_name("name"))

    on_lambda = on_function_definition

    def on_class_definition(self, node: Node) -> None:
        self.visit_field(node, "superclasses")
        with self.scoped(node, "class"):
            self.visit_field(node, "body")
        self.step("effect", span_of(node))
        self.assign(node.child_by_field_name("name"))

    def on_list_comprehension(self, node: Node) -> None:
        clauses = parts_of(node)[1:]
        self.visit_field(clauses[0], "right")
        is_lazy = node.type == "generator_expression" and not self._is_consumed(node)
        with self.deferred(node, "block") if is_lazy else self.scoped(node, "block"):
            self._comprehend(node, clauses, is_first=True)

    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension

    def _is_consumed(self, generator: Node) -> bool:
        call = generator.parent
        call = call.parent if call and call.type == "argument_list" else call
        return bool(call and self.text(call.child_by_field_name("function")).rpartition(".")[2] in _CONSUMERS)

    def _comprehend(self, node: Node, clauses: Sequence[Node], is_first: bool = False) -> None:
        if not clauses:
            self.visit_field(node, "body")
            return
        clause, rest = clauses[0], clauses[1:]
        if clause.type == "if_clause":
            self.visit_children(clause)
            self.maybe(lambda: self._comprehend(node, rest))
            return

        def body() -> None:
            self.assign(clause.child_by_field_name("left"))
            self._comprehend(node, rest)

        if not is_first:
            self.visit_field(clause, "right")
        self._note_async(clause)
        with self.breakable(clause) as target:
            self.loop(target, lambda: self._advance(clause), body)

    def on_type_alias_statement(self, node: Node) -> None:
        """Also how the grammar reads `type(x).a = 1`."""
        left, right = parts_of(node)
        self.visit(right)
        self.assign(left)
