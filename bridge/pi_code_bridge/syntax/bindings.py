"""Finds the places that give a name a value or a type, and the scope of each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.source import Span
from ..core.usage import CALL, LITERAL, SELF, UNKNOWN, Binding, BindingKind, Chain
from .expressions import Nodes, Step, span_of
from .parameters import bound_by, receiver_of
from .scan import Scan, Scope

_OUTSIDE = re.compile(rb"global|nonlocal")
_INDIRECT = frozenset({"element", "entered", "unknown"})  # the name is not given the value itself


class _Site(NamedTuple):
    name: Step
    kind: BindingKind
    scope: Scope
    captures: Nodes
    is_whole: bool


def bindings(scan: Scan, with_values: bool = True) -> list[Binding]:
    """Those whose names touch the scanned spans. Their values and types are most of the work."""
    whole = _with_whole_functions(scan)
    # Of the patterns that match one name, the first wins. But a parameter can declare an attribute too.
    sites: dict[tuple[Span, bool], _Site] = {}
    for site in (*_parameters(whole), *_targets(whole)):
        sites.setdefault((site.name.span, site.kind != "parameter"), site)
    homes = _Homes(whole, list(sites.values()))
    placed = (homes.placed(sites[key]) for key in sorted(sites) if scan.touches(key[0]))
    if with_values:
        return [_binding(whole, site) for site in placed]
    return [Binding(site.name.text, site.name.span, site.kind, site.scope.span, (), (UNKNOWN,)) for site in placed]


def _with_whole_functions(scan: Scan) -> Scan:
    """Any line of a function, or of one around it, can decide which variable an assignment means."""
    missing = []
    for captures in scan.found["target"]:
        if scan.touches(span := span_of(captures["target"][0])):
            functions = [scope.span for scope in scan.scope_at(span).outwards() if scope.kind == "function"]
            is_open = functions and ("assigned" in captures or _OUTSIDE.search(scan.source.data, *functions[-1]))
            if is_open and not scan.covers(functions[-1]):
                missing.append(functions[-1])
    return Scan(scan.source, scan.language, [*scan.spans, *missing]) if missing else scan


def _parameters(scan: Scan) -> Iterator[_Site]:
    for scope in scan.scopes:
        for _, target, shape in (*receiver_of(scan.expressions, scope.captures), *scan.parameters(scope)):
            for steps, is_whole in bound_by(scan.expressions, target) if target else ():
                if len(steps) == 1 and steps[0].is_name:
                    yield _Site(steps[0], "parameter", scope, shape, is_whole)


def _targets(scan: Scan) -> Iterator[_Site]:
    for captures in scan.found["target"]:
        for steps, is_whole in bound_by(scan.expressions, captures["target"][0]):
            name = steps[-1]
            if not name.is_name:
                continue
            scope = scan.scope_at(name.span)
            if "attribute" in captures or (len(steps) == 2 and scan.resolved(steps)[0] == SELF):
                if (owner := scope.nearest("type")).kind == "type":
                    yield _Site(name, "attribute", owner, captures, is_whole)
            elif len(steps) == 1:
                scope = scope if "local" in captures else scope.nearest("function", "type")
                kind: BindingKind = "element" if "element" in captures and is_whole else "variable"
                yield _Site(name, kind, scope, captures, is_whole)


class _Homes:
    """Where the variable that a site binds was declared."""

    def __init__(self, scan: Scan, sites: list[_Site]) -> None:
        self._scan = scan
        self._global = self._named_in("global")
        self._nonlocal = self._named_in("nonlocal")
        declared = {(site.scope, site.name.text) for site in sites if "assigned" not in site.captures}
        self._declared = {(scope, name) for scope, name in declared - self._nonlocal if scope.kind != "type"}

    def _named_in(self, role: str) -> set[tuple[Scope, str]]:
        names = (self._scan.expressions.name(captures[role][0]) for captures in self._scan.found[role])
        return {(self._scan.scope_at(name.span).nearest("function", "type"), name.text) for name in names}

    def placed(self, site: _Site) -> _Site:
        if site.kind in ("parameter", "attribute"):
            return site
        scope, name = site.scope, site.name.text
        if (scope, name) in self._global:
            scope = self._scan.file
        elif "assigned" in site.captures or (scope, name) in self._nonlocal:
            around = self._scan.scope_at(site.name.span)
            undeclared = around.nearest("type") if self._scan.language.implicit_self else self._scan.file
            scope = next((outer for outer in around.outwards() if (outer, name) in self._declared), undeclared)
        is_attribute = scope.kind == "type" and site.kind == "variable"
        return site._replace(scope=scope, kind="attribute" if is_attribute else site.kind)


def _binding(scan: Scan, site: _Site) -> Binding:
    declared = site.captures.get("type", ()) if site.is_whole else ()
    types = tuple(name for node in declared for name in scan.expressions.types(node))
    value = _value(scan, site)
    is_choice = value == (UNKNOWN,) and site.is_whole and site.kind != "element" and "value" in site.captures
    choices = scan.choices(site.captures["value"][0]) if is_choice and _INDIRECT.isdisjoint(site.captures) else ()
    if site.is_whole and "default" in site.captures:
        choices = scan.choices(site.captures["default"][0])
    return Binding(site.name.text, site.name.span, site.kind, site.scope.span, types, value, choices)


def _value(scan: Scan, site: _Site) -> Chain:
    captures = site.captures
    if not site.is_whole or "unknown" in captures or ("element" in captures and site.kind == "attribute"):
        return (UNKNOWN,)
    if "rest" in captures or "keywords" in captures:
        return (LITERAL,)
    if "value" not in captures or "null" in scan.expressions.shape(captures["value"][0], "expression"):
        return ()
    value = scan.chain(captures["value"][0])
    if "entered" in captures:
        return (*value, scan.language.enter, CALL)
    return value
