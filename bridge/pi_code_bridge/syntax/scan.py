"""The usage query's matches in some spans of a file, and the scopes around them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from tree_sitter import Node

from ..core.source import Source, Span
from ..core.usage import SELF, UNKNOWN, Chain
from ..workspace.languages import Language
from .expressions import Expressions, Nodes, Step, span_of
from .parameters import Declared, declared_parameters, receiver_of
from .parsing import Match, Unparsed, matches

_MAX_DEPTH = 500

ScopeKind = Literal["file", "type", "function", "block"]
_SCOPE_KINDS: dict[str, ScopeKind] = {"scope": "function", "scope.type": "type", "scope.block": "block"}
_ROLES = (
    *_SCOPE_KINDS,
    "target",
    "global",
    "nonlocal",
    "ignore",
    "implied",
    "name",
    "access",
    "member",
    "label",
    "result",
)


@dataclass(eq=False)
class Scope:
    span: Span
    kind: ScopeKind
    captures: Nodes
    parent: "Scope | None" = None
    depth: int = 0

    def outwards(self) -> "Iterator[Scope]":
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def nearest(self, *kinds: ScopeKind) -> "Scope":
        """The innermost of these kinds, or else the file."""
        return next(scope for scope in self.outwards() if scope.kind in kinds or not scope.parent)


class Scan:
    def __init__(self, source: Source, language: Language, within: Sequence[Span] | None) -> None:
        self.source = source
        self.language = language
        self.expressions = Expressions(source, language)
        self.file = Scope(Span(0, len(source.data)), "file", {})
        self.spans = [self.file.span] if within is None else _merged(within)
        self.found: defaultdict[str, list[Nodes]] = defaultdict(list)  # by role, in the order of their patterns
        self._parameters: dict[Scope, list[Declared]] = {}
        self._names: dict[Scope, dict[str, bool]] = {}
        for _, captures in self._matches():
            if role := next(filter(captures.__contains__, _ROLES), ""):
                self.found[role].append(cast("Nodes", captures))
        self.scopes = self._nested_scopes()
        self._starts = [scope.span.start for scope in self.scopes]

    def _matches(self) -> list[Match]:
        found = [match for span in self.spans for match in matches(self.source, self.language, "usage", span)]
        # A span can touch a function's name and not the function, as in `f = () => 1`.
        named = (captures for _, captures in found if "scope" in captures and "name" in captures)
        functions = (captures["scope"][0] for captures in named if self.touches(Span(*captures["name"][0].byte_range)))
        starts = {
            Span(node.byte_range[0], node.byte_range[0] + 1)
            for node in functions
            if not self.touches(Span(*node.byte_range))
        }
        found += [match for span in starts for match in matches(self.source, self.language, "usage", span)]
        self.spans = _merged([*self.spans, *starts])
        if len(self.spans) > 1 or starts:  # what encloses several spans is matched for each
            found = list({(match[0], *(nodes[0] for nodes in match[1].values())): match for match in found}.values())
        return sorted(found, key=lambda match: match[0])

    def _nested_scopes(self) -> list[Scope]:
        """In source order. The patterns that match one node add up; for each capture, the first wins."""
        by_span: dict[Span, Scope] = {}
        for role, kind in _SCOPE_KINDS.items():
            for captures in self.found[role]:
                span = span_of(captures[role][0])
                scope = by_span.setdefault(span, Scope(span, kind, {}))
                scope.captures = {**captures, **scope.captures}
        scopes = [self.file]
        kept = (scope for scope in by_span.values() if self.touches(scope.span) and "ignore" not in scope.captures)
        for scope in sorted(kept, key=lambda scope: (scope.span.start, -scope.span.end)):
            scope.parent = next(outer for outer in scopes[-1].outwards() if outer.span.covers(scope.span))
            scope.depth = scope.parent.depth + 1
            if scope.depth > _MAX_DEPTH:
                raise Unparsed(f"blocks are nested over {_MAX_DEPTH} deep")
            scopes.append(scope)
        return scopes

    def scope_at(self, span: Span) -> Scope:
        latest = self.scopes[bisect_right(self._starts, span.start) - 1]
        return next(scope for scope in latest.outwards() if scope.span.covers(span))

    def touches(self, span: Span) -> bool:
        index = bisect_right(self.spans, span.start, key=lambda scanned: scanned.end)
        return index < len(self.spans) and self.spans[index].start < span.end

    def covers(self, span: Span) -> bool:
        index = bisect_right(self.spans, span.start, key=lambda scanned: scanned.end)
        return index < len(self.spans) and self.spans[index].covers(span)

    def parameters(self, scope: Scope) -> list[Declared]:
        if scope not in self._parameters:
            is_method = scope.parent is not None and scope.parent.kind == "type"
            takes_receiver = is_method and "bound" in scope.captures and "static" not in scope.captures
            self._parameters[scope] = declared_parameters(self.expressions, scope.captures, takes_receiver)
        return self._parameters[scope]

    def chain(self, node: Node) -> Chain:
        return self.resolved(self.expressions.steps(node))

    def choices(self, node: Node) -> tuple[Chain, ...]:
        """Each value that the expression may have, as in `a or b`. `None` and `null` are left out."""
        return tuple(self.chain(part) for part in self.expressions.choices(node))

    def resolved(self, steps: Sequence[Step]) -> Chain:
        """With SELF for the receiver of the method around it, and for nothing else."""
        if not steps:
            return ()
        first, rest = steps[0], [step.text for step in steps[1:]]
        if first.text == SELF:
            return (SELF if self._has_self(first.span) else UNKNOWN, *rest)
        return (SELF if first.is_name and self._is_receiver(first) else first.text, *rest)

    def _has_self(self, span: Span) -> bool:
        for scope in self.scope_at(span).outwards():
            if "unbound" in scope.captures:
                return "bound" in scope.captures
            if scope.kind == "type":
                break
        return True

    def _is_receiver(self, name: Step) -> bool:
        for scope in self.scope_at(name.span).outwards():
            if scope.kind == "type":
                break
            if (is_receiver := self._parameter_names(scope).get(name.text)) is not None:
                return is_receiver
        return False

    def _parameter_names(self, scope: Scope) -> dict[str, bool]:
        """Each with whether it is the receiver."""
        if scope not in self._names:
            declared = [*receiver_of(self.expressions, scope.captures), *self.parameters(scope)]
            self._names[scope] = {each.parameter.name: each.is_self for each in declared}
        return self._names[scope]


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        end = max(end, start + 1)
        if merged and start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(end, merged[-1].end))
        else:
            merged.append(Span(start, end))
    return merged
