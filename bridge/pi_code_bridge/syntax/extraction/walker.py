"""Lays out a syntax tree as steps. A language's walker has a method for each kind of node that is not plain."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node

from ...core.control_flow import MODULE, ControlFlow, Step, StepKind, Variable
from ...core.source import Source, Span
from ..dialects import dialect_of
from ..expressions import span_of
from ..modules.text import parts_of, text_of

Action = Callable[[], None]
_SET_MEMBER = re.compile(rb"\.([#\w$]+)\s*[-+|]?=(?!=)")
_IMMUTABLE = re.compile(r"(?::\s*)?(?:number|bigint|string|boolean|int|float|str|bytes|bool)")
_ALTERS = re.compile(
    r"(?s).*\.(?:add|append|appendleft|clear|delete|discard|extend|fill|insert|next|pop|popitem|popleft|push|remove"
    r"|reverse|set|setdefault|shift|sort|splice|unshift|update)|next|heappop"
)
_CAN_FAIL = ("statement", "read", "peek", "effect", "return", "yield", "await", "exit")


@dataclass(eq=False)
class Scope:
    span: Span
    kind: str  # function, class or block
    parent: "Scope | None"
    names: set[str] = field(default_factory=set)
    outer_names: set[str] = field(default_factory=set)  # assigned here, but declared to be another scope's
    global_names: set[str] = field(default_factory=set)

    def nearest(self, *kinds: str) -> "Scope":
        return self if self.kind in kinds or not self.parent else self.parent.nearest(*kinds)

    def variable(self, name: str) -> Variable:
        scope: Scope | None = self
        while scope and name not in scope.global_names:
            is_seen = scope.kind != "class" or scope is self
            if is_seen and name in scope.names and name not in scope.outer_names:
                return Variable(name, scope.span)
            scope = scope.parent
        return Variable(name, MODULE)


@dataclass
class Target:
    """A statement that can be left or repeated, with the steps that do so."""

    span: Span
    label: str = ""
    is_loop: bool = True
    breaks: list[int] = field(default_factory=list)
    continues: list[int] = field(default_factory=list)


class Walker:
    def __init__(self, source: Source, selected: Sequence[Node]) -> None:
        self.source, self.dialect = source, dialect_of(source.path)
        self.steps: list[Step] = []
        self.open: list[int] = []  # the steps that the next one follows
        self.scope, self.function = Scope(MODULE, "function", None), MODULE
        self.targets: list[Target] = []
        self.selected = selected
        self._failing: list[int] | None = None  # the steps whose errors the innermost handler takes
        self._assignments = Counter(_SET_MEMBER.findall(source.data))
        self._mentions: list[tuple[Step, str, Scope]] = []
        self._immutable: list[Step] = []  # the writes whose annotation says so

    def flow(self, root: Node) -> ControlFlow | None:
        """None if the selection is not evaluated, as a name that is assigned to is not."""
        self.step("start", MODULE)
        self.visit(root)
        for step, name, scope in self._mentions:
            step.variable = scope.variable(name)
        ends = [index for index, step in enumerate(self.steps) if step.kind in ("enter", "leave")]
        writes = Counter(step.variable for step in self.steps if step.kind == "write")
        immutable = frozenset(one.variable for one in self._immutable if one.variable and writes[one.variable] == 1)
        return ControlFlow(self.steps, ends[0], ends[1], immutable, self._made_from()) if len(ends) == 2 else None

    def _made_from(self) -> dict[Variable, set[Variable]]:
        """What a statement reads, other than to call it, may end up in what it writes."""
        made, read = defaultdict[Variable, set[Variable]](set), set[Variable]()
        for step in self.steps:
            if step.kind in ("statement", "start"):
                read = set()
            elif step.variable and step.kind == "read" and not self.source.data.startswith(b"(", step.span.end):
                read.add(step.variable)
            elif step.variable and step.kind == "write" and step.declares != "parameter":
                made[step.variable] |= read
                read.add(step.variable)  # as in `a = b = []`
        return dict(made)

    def is_operation(self, node: Node) -> bool:
        """Whether it reads its operands' contents."""
        raise NotImplementedError

    def is_statement(self, node: Node) -> bool:
        raise NotImplementedError

    def visit(self, node: Node | None) -> None:
        if not node:
            return
        if node == self.selected[0]:
            self.step("enter", span_of(node))
        if self.is_statement(node):
            self.step("statement", span_of(node))
        getattr(self, f"on_{node.type}", self.visit_children)(node)
        if self.is_operation(node):
            self.step("operate", span_of(node))
        if node == self.selected[-1]:
            self.step("leave", span_of(node))

    def visit_children(self, node: Node) -> None:
        for child in parts_of(node):
            self.visit(child)

    def visit_field(self, node: Node, *names: str) -> None:
        for name in names:
            for child in node.children_by_field_name(name):
                if child.is_named:
                    self.visit(child)

    def text(self, node: Node | None) -> str:
        return text_of(self.source, node)

    def step(self, kind: StepKind, span: Span) -> Step:
        index = len(self.steps)
        self.steps.append(step := Step(kind, span, self.function))
        self.link(self.open, index)
        self.open = [index]
        if self._failing is not None and kind in _CAN_FAIL:
            self._failing.append(index)
        return step

    def link(self, steps: Sequence[int], to: int) -> None:
        for index in steps:
            self.steps[index].following.append(to)

    def mention(self, kind: StepKind, node: Node, scope: Scope | None = None, declares: str = "") -> None:
        """A `scope` is the one that gets the name."""
        if scope:
            scope.names.add(self.text(node))
        step = self.step(kind, span_of(node))
        step.declares = declares
        if kind == "write" and node.parent and _IMMUTABLE.fullmatch(self.text(node.parent.child_by_field_name("type"))):
            self._immutable.append(step)
        self._mentions.append((step, self.text(node), scope or self.scope))

    def called(self, node: Node, callee: Node | None) -> None:
        is_pure = self.dialect is not None and self.text(callee) in self.dialect.pure
        self.step("peek" if is_pure else "effect", span_of(node))
        if callee and _ALTERS.fullmatch(self.text(callee)):
            self.step("alter", span_of(callee if "." in self.text(callee) else node))

    def looked_up(self, member: Node, is_callee: bool) -> None:
        """On the way to a method it is taken to give the same whenever it is done, unless the file sets it anew."""
        if not is_callee or self._assignments[self.text(member.children[-1]).encode()] > 1:
            self.step("peek", span_of(member))

    def either(self, *branches: Action) -> None:
        before, ends = self.open, []
        for branch in branches:
            self.open = before
            branch()
            ends += self.open
        self.open = ends
        self.step("join", MODULE)

    def maybe(self, action: Action) -> None:
        self.either(action, lambda: None)

    def end(self, kind: StepKind, node: Node) -> None:
        self.step(kind, span_of(node))
        self.open = []

    def jump(self, is_break: bool, label: str = "") -> None:
        fitting = (one for one in reversed(self.targets) if one.label == label and (one.is_loop or is_break))
        if target := next(fitting, None):
            self.step("jump", target.span)
            (target.breaks if is_break else target.continues).extend(self.open)
        self.open = []

    @contextmanager
    def breakable(self, node: Node, label: str = "", is_loop: bool = True) -> Iterator[Target]:
        self.targets.append(target := Target(span_of(node), label, is_loop))
        yield target
        self.targets.remove(target)
        self.open = [*self.open, *target.breaks]
        self.step("join", MODULE)

    def loop(self, target: Target, test: Action | None, body: Action, advance: Action = lambda: None) -> None:
        """Without a test, it ends only by a jump."""
        head = len(self.steps)
        self.step("join", MODULE)
        if test:
            test()
        ends = self.open if test else []
        body()
        labelled = [one for one in self.targets if one.label and one.span.end == target.span.end]
        self.open = [*self.open, *(index for one in (target, *labelled) for index in one.continues)]
        advance()
        self.link(self.open, head)
        self.open = ends

    def guarded(self, body: Action, handle: Action, otherwise: Action = lambda: None) -> None:
        """`try` with its handlers. An error that they do not take goes on from the first step of `handle`."""
        failing = self._catching(body)
        otherwise()
        ends, self.open = self.open, []
        self._catch(failing, "statement", MODULE)
        handle()
        self.open = [*ends, *self.open]
        self.step("join", MODULE)

    def managed(self, body: Action, manager: Node) -> None:
        """`with`, where it is not known whether an error is swallowed."""
        failing = self._catching(body)
        ends, self.open = self.open, []
        self._catch(failing, "exit", span_of(manager))
        self.open = [*ends, *self.open]

    def finalized(self, body: Action, final: Node) -> None:
        jumps = [(steps, len(steps)) for one in self.targets for steps in (one.breaks, one.continues)]
        failing = self._catching(body)
        ends, self.open = self.open, []
        self._catch(failing, "unwind", span_of(final))
        self.open = [*ends, *self.open]
        self.visit(final)
        self.step("statement", MODULE)  # from which the error goes on
        for steps, known in jumps:
            if len(steps) > known:
                steps[known:] = [*steps[known:], *self.open]

    def _catching(self, body: Action) -> list[int]:
        outer, failing = self._failing, list[int]()
        self._failing = failing
        body()
        self._failing = outer
        return failing

    def _catch(self, failing: Sequence[int], kind: StepKind, span: Span) -> None:
        for index in failing:
            self.steps[index].on_error = len(self.steps)
        self.step(kind, span)

    @contextmanager
    def scoped(self, node: Node, kind: str) -> Iterator[None]:
        outer, self.scope = self.scope, Scope(span_of(node), kind, self.scope)
        yield
        self.scope = outer

    @contextmanager
    def deferred(self, node: Node, scope_kind: str = "function") -> Iterator[None]:
        """Code that runs when it is called, not where it stands."""
        self.step("closure", span_of(node))
        outer = self.open, self.function, self.targets, self._failing
        self.open, self.function, self.targets, self._failing = [], span_of(node), [], None
        with self.scoped(node, scope_kind):
            self.step("start", span_of(node))
            yield
        self.open, self.function, self.targets, self._failing = outer
