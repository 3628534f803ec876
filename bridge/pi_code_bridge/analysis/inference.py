"""What an expression is, from construction, annotations, imports and assignments. It belongs in a thread."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import dropwhile, zip_longest
from typing import NamedTuple

from ..core.found import unique
from ..core.memo import cached_method
from ..core.source import Location, Source, Span
from ..core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Target
from ..core.usage import CALL, INDEX, LITERAL, SELF, SUPER, UNKNOWN, Binding, Call, Chain, Signature, TypeName, chain_of
from ..syntax.import_text import required_at
from ..syntax.invocations import initialization
from ..syntax.members import is_static
from ..syntax.surroundings import classes_given_to, is_assigned, is_extern, is_member, names_destructor
from ..workspace.languages import family_of, language_of
from .arguments import fits
from .fixtures import fixtures_for
from .hierarchy import Hierarchy
from .namespaces import External, Module, targets_among

_MAX_DEPTH = 8
_LOADS = (("require", CALL), ("import", CALL))
_LONGEST_TYPE_VARIABLE = 2
# Python's functions whose result is never the caller's object, and whose overloads leave a server undecided.
_GIVES_ITS_OWN = re.compile(
    r"re\.(compile|match|fullmatch|search)|urllib\.parse\.url(split|parse|defrag)|hashlib\.\w+|hmac\.new"
    r"|subprocess\.(run|Popen)|tempfile\.\w*Temporary\w+|os\.(stat|fdopen)|(gzip|bz2|lzma|io|codecs)\.open"
)
_OF_ANY_OBJECT = dict.fromkeys(("f_globals", "f_locals", "__globals__"), "dict") | dict.fromkeys(
    ("__name__", "__qualname__", "__module__", "__doc__"), "str"
)


class Instance(NamedTuple):
    """Of the type or of one that extends it."""

    type: Target


class Inherited(NamedTuple):
    """`super`, in a method of the type."""

    above: Target


class Foreign(NamedTuple):
    """A value of a type that the language or a library defines."""

    type_name: str = ""
    items: tuple["Value", ...] = ()  # what a container holds


Value = Target | Module | External | Instance | Inherited | Foreign | None  # None: it could be anything


class Inference:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self.hierarchy = hierarchy
        self.namespaces = hierarchy.namespaces
        self.catalog = hierarchy.namespaces.catalog
        self._binding_spans = self.catalog.binding_spans
        self._results: dict[Target, Sequence[Value]] = {}
        self._steps: dict[tuple[Value, str], Sequence[Value]] = {}
        self._heirs = cache(hierarchy.heirs)
        self._bound: dict[tuple[Source, Binding], Sequence[Value]] = {}
        self._open: set[tuple[Source, Binding]] = set()  # being worked out
        self._assumed: dict[tuple[Source, Binding], tuple[Value, ...]] = {}  # of those that are needed for themselves

    def values(self, source: Source, chain: Chain, offset: int, depth: int = 0) -> Sequence[Value]:
        """All that the expression may be; never empty."""
        if not chain or depth > _MAX_DEPTH:
            return [None]
        if chain[:2] in _LOADS and (one := required_at(source, self.catalog.facts(source).imports, offset)):
            return self.following(self.namespaces.whole(source, one), chain[2:], depth)
        # `cls()`, `self.__class__` and the like lead to the same type.
        steps = dropwhile(lambda step: chain[0] == SELF and step in (CALL, "__class__", "constructor"), chain[1:])
        return self.following(self._head(source, chain[0], offset, depth), list(steps), depth)

    def following(self, values: Sequence[Value], steps: Sequence[str], depth: int = 0) -> Sequence[Value]:
        kept: Sequence[Value] = ()
        for step, later in zip_longest(steps, steps[1:]):
            same = [value for value in values if later == CALL and self._gives_itself(value, step)]
            others = (after for value in values if value not in same for after in self._step(value, step, depth))
            values, kept = unique((*kept, *others)), same
        return values

    @cached_method
    def _gives_itself(self, value: Value, name: str) -> bool:
        """A base's method that returns `self` gives the subclass's object."""
        if not isinstance(value, Instance) or len(methods := targets_among(self.members(value, name))) != 1:
            return False
        source, symbol = method = methods[0]
        if symbol.kind != "method" or symbol.decorators or self.hierarchy.owner(method) == value.type:
            return False
        given = {chain for _, chain in self.catalog.results(source, symbol.span)}
        return given == {(SELF,)} and None not in self._returned(method)

    def locals(self, source: Source, name: str, offset: int) -> list[Binding]:
        """The bindings of a bare name in the innermost function or block that has any."""
        if not (spans := self._binding_spans(source, name)):
            return []
        functions = [s for s in self.namespaces.scopes(source).at(offset) if s.kind in CALLABLE_KINDS]
        if functions and not functions[-1].local:
            spans = tuple(filter(functions[-1].span.covers, spans))
        named = (one for one in self.catalog.bindings(source, spans) if one.name == name and one.kind != "attribute")
        inside = [one for one in named if one.is_seen_at(offset)]
        scope = min((binding.scope for binding in inside), key=lambda scope: scope.end - scope.start, default=None)
        own = [binding for binding in inside if binding.scope == scope]
        # A variable at the top of the file is a definition, which `Namespaces` knows.
        tops = {symbol.name_span for symbol in self.namespaces.scopes(source).named.get(name, ()) if not symbol.depth}
        if any(binding.name_span in tops for binding in own):
            return []
        if family_of(source.path) == "c" and any(is_extern(source, binding.name_span) for binding in own):
            return []
        # So is `const lib = require("lib")`, as an import.
        imports = self.namespaces.scopes(source).facts.imports if scope == Span(0, len(source.data)) else ()
        return [] if any(here == name for statement in imports for _, here in statement.names) else own

    @cached_method
    def signature(self, function: Target) -> Signature | None:
        source, symbol = function
        signatures = self.catalog.usage(source, (symbol.name_span,)).signatures
        return next((one for one in signatures if one.name_span == symbol.name_span), None)

    def call_at(self, name: Location) -> Call | None:
        calls = self.catalog.usage(name.source, (name.span,)).calls
        return next((call for call in calls if call.name_span == name.span), None)

    def call_or_construction(self, name: Location) -> Call | None:
        """Also the outer call in Python's `type(self)(a)` and `Cart[int](a)`."""
        is_indirect = name.text == "type" or name.source.data.startswith(b"[", name.span.end)
        return (initialization(*name) if is_indirect and name.path.endswith(".py") else None) or self.call_at(name)

    def takes(self, callee: Target, call: Call) -> bool:
        """False only if the call cannot run it."""
        language = language_of(callee.source.path)
        if not (language and language.checks_arity) or callee.symbol.kind not in ("function", "method", "constructor"):
            return True
        if any(not language.keeps_signature(decorator.name) for decorator in callee.symbol.decorators):
            return True
        signature = self.signature(callee)
        return signature is None or self.is_property(callee) or fits(call, signature, language.extra_arguments)

    @staticmethod
    def is_property(member: Target) -> bool:
        decorators = (decorator.name.lower() for decorator in member.symbol.decorators)
        return member.symbol.kind == "property" or any(name.endswith(("property", ".setter")) for name in decorators)

    def type_around(self, source: Source, offset: int) -> Target | None:
        """The type whose method, or body, holds the offset."""
        for symbol in self.namespaces.scopes(source).at(offset):
            if symbol.kind in TYPE_KINDS:
                return Target(source, symbol)
            if symbol.kind in ("method", "constructor") and (owner := self.hierarchy.owner(Target(source, symbol))):
                return self.hierarchy.implementer(owner)
        return None

    def _head(self, source: Source, name: str, offset: int, depth: int) -> Sequence[Value]:
        if name in (LITERAL, UNKNOWN):
            return [Foreign() if name == LITERAL else None]
        if name in (SELF, SUPER):
            owner = self.type_around(source, offset)
            return [owner and (Instance(owner) if name == SELF else Inherited(owner))]
        if bindings := self.locals(source, name, offset):
            values = self._of_bindings(source, bindings, depth)
            if classes := classes_given_to(source, name, Span(bindings[0].scope.start, offset)):
                made = ((*chain_of(names), CALL) if names else () for names in classes)
                # An object of a class with no members is only made to be given another.
                used = (one for one in values if not isinstance(one, Instance) or self.hierarchy.members(one.type))
                return unique(
                    (*used, *(one for chain in made for one in self.values(source, chain, offset, depth + 1)))
                )
            return values
        meanings: Sequence[Value] = self.member_in_scope(source, name, offset) or self.namespaces.at(
            source, name, offset
        )
        return self._evaluated(meanings, depth)

    def member_in_scope(self, source: Source, name: str, offset: int) -> list[Target]:
        """Where a bare name can mean a member of a type around it."""
        owner = self.type_in_scope_with(source, name, offset)
        return self._bare_members(owner, name) if owner else []

    def type_in_scope_with(self, source: Source, name: str, offset: int) -> Target | None:
        """The innermost type around the offset that has a member which the bare name can mean."""
        if not ((language := language_of(source.path)) and language.implicit_self):
            return None
        outer = (Target(source, one) for one in self.namespaces.scopes(source).at(offset) if one.kind in TYPE_KINDS)
        owners = filter(None, (self.type_around(source, offset), *outer))
        return next((owner for owner in owners if self._bare_members(owner, name)), None)

    def _bare_members(self, owner: Target, name: str) -> list[Target]:
        """A constructor or destructor has its type's name, which goes on meaning the type."""
        members = self.hierarchy.lookup(owner, name)
        return [one for one in members if one.symbol.kind != "constructor" and not names_destructor(*one.location)]

    def _evaluated(self, meanings: Iterable[Value], depth: int) -> Sequence[Value]:
        """Variables and properties give way to what they hold."""
        values: list[Value] = []
        for meaning in meanings:
            if isinstance(meaning, Target) and self.is_property(meaning):
                values += self._returned(meaning)
            elif isinstance(meaning, Target) and meaning.symbol.kind in VALUE_KINDS:
                held = self._of_bindings(meaning.source, self.bindings_of_definition(meaning), depth)
                # A shared variable that starts as a literal, such as None, is set elsewhere.
                values += [None if value == Foreign() else value for value in held]
            else:
                values.append(meaning)
        return unique(values) or [None]

    @cached_method
    def bindings_of_definition(self, variable: Target) -> list[Binding]:
        """Its own, and for a variable of a file also those that set it again."""
        source, symbol = variable
        others = () if symbol.depth else self._binding_spans(source, symbol.name)
        again = [span for span in others if span != symbol.name_span and is_assigned(source, span)]
        return [
            one
            for one in self.catalog.bindings(source, (symbol.name_span, *again))
            if one.name_span == symbol.name_span or (one.name_span in again and one.scope == Span(0, len(source.data)))
        ]

    def _of_bindings(self, source: Source, bindings: Sequence[Binding], depth: int) -> Sequence[Value]:
        declared = [binding for binding in bindings if binding.types]
        return unique(value for one in declared or bindings for value in self._of_binding(source, one, depth)) or [None]

    def _of_binding(self, source: Source, binding: Binding, depth: int) -> Sequence[Value]:
        key = source, binding
        if key in self._open:
            return self._assumed.setdefault(key, ())
        while key not in self._bound:
            sizes = [(known, len(known)) for known in (self._bound, self._steps, self._results)]
            self._open.add(key)
            self._bound[key] = self._given_to(source, binding, depth)
            self._open.remove(key)
            if not self._open and self._assume_more():
                for known, size in sizes:
                    while len(known) > size:
                        known.popitem()
        return self._bound[key]

    def _assume_more(self) -> bool:
        """`x = x.next()` depends on itself, so all is worked out again until what was assumed of it holds."""
        found = {key: unique((*assumed, *self._bound.get(key, ()))) for key, assumed in self._assumed.items()}
        has_grown = found != self._assumed
        self._assumed = found if has_grown else {}
        return has_grown

    def _given_to(self, source: Source, binding: Binding, depth: int) -> Sequence[Value]:
        if binding.types:
            return self.declared(source, binding.types)
        if binding.kind == "parameter":
            return self.from_fixture(source, binding)
        if binding.kind == "variable" and not binding.value:
            return []
        chain = (*binding.value, INDEX) if binding.kind == "element" and binding.value else binding.value
        start = binding.name_span.start
        return [value for one in binding.choices or [chain] for value in self.values(source, one, start, depth + 1)]

    def declared(self, source: Source, types: Iterable[TypeName]) -> Sequence[Value]:
        language, values = language_of(source.path), list[Value]()
        for name, span, arguments in types:
            meant = [] if UNKNOWN in name else self.namespaces.dotted(source, name, span.start)
            ours = [meaning for meaning in meant if isinstance(meaning, Target)]
            if name[-1] in (SELF, "Self"):
                values += self._head(source, SELF, span.start, 0)
            elif ours:
                values += [Instance(one) if self._is_concrete(one) else None for one in ours]
            elif not language or name[-1] in (UNKNOWN, *language.untyped) or len(name[-1]) <= _LONGEST_TYPE_VARIABLE:
                values.append(None)
            elif not meant and self.namespaces.definitions(name[-1], language.family):
                values.append(None)  # the project's, though nothing says which
            else:
                values.append(Foreign(name[-1], tuple(self.declared(source, arguments[-1:])) if arguments else ()))
        return unique(values) or [None]

    def _is_concrete(self, one: Target) -> bool:
        """An alias may stand for anything, unless it has members of its own."""
        return one.symbol.kind in TYPE_KINDS - {"type"} or (one.symbol.kind == "type" and _has_detached_members(one))

    def _returned(self, function: Target) -> Sequence[Value]:
        signature = self.signature(function)
        if signature and signature.returns:
            return self.declared(function.source, signature.returns)
        language = language_of(function.source.path)
        is_plain = language and all(language.only_wraps(one.name) for one in function.symbol.decorators)
        if not is_plain or function.source.data.find(b"yield", *function.symbol.span) >= 0:
            return [None]
        values = self._given_back(function)
        # An override may give something else.
        return [*values, None] if None not in values and self.overrides(function) else values

    @cached_method
    def overrides(self, method: Target) -> Sequence[Target]:
        hierarchy = self.hierarchy
        heirs = self._heirs(owner) if (owner := hierarchy.owner(method)) else ()
        groups = (hierarchy.lookup(heir, method.symbol.name) for heir in heirs)
        return unique(one for group in groups if method not in group for one in group)

    def _given_back(self, function: Target) -> Sequence[Value]:
        """What a function without a declared type returns."""
        if function not in self._results:
            self._results[function] = [None]  # while it is worked out, in case it calls itself
            source, symbol = function
            given = self.catalog.results(source, symbol.span)
            values = (value for at, chain in given for value in self.values(source, chain, at, _MAX_DEPTH // 2))
            self._results[function] = list(unique(values)) or [None]
        return self._results[function]

    def from_fixture(self, source: Source, parameter: Binding) -> Sequence[Value]:
        fixtures = fixtures_for(self.namespaces, source, parameter)
        return unique(value for fixture in fixtures for value in self._given_back(fixture)) or [None]

    def _step(self, value: Value, step: str, depth: int) -> Sequence[Value]:
        if step == INDEX:
            return value.items if isinstance(value, Foreign) and value.items else [None]
        if step == CALL:
            if isinstance(value, Target) and (
                value.symbol.kind in TYPE_KINDS or self.hierarchy.is_constructor_function(value)
            ):
                return [Instance(value)]
            if isinstance(value, External) and _GIVES_ITS_OWN.fullmatch(value.name):
                return [Foreign(value.name)]
            return (
                self._returned(value) if isinstance(value, Target) and value.symbol.kind in CALLABLE_KINDS else [None]
            )
        if value is None and step in _OF_ANY_OBJECT:
            return [Foreign(_OF_ANY_OBJECT[step])]
        if step == "__class__" and isinstance(value, Instance):
            return [value.type]
        if (value, step) not in self._steps:
            assigned = self._attribute(value.type, step, depth) if isinstance(value, Instance) else None
            self._steps[value, step] = assigned or self._evaluated(self.members(value, step), depth)
        return self._steps[value, step]

    def _attribute(self, owner: Target, name: str, depth: int) -> Sequence[Value]:
        if not (own := self.assignments(owner, name))[1]:
            return []
        groups = (own, *self._over_default(owner, name), *self.reassignments(owner, name))
        values = (value for source, bindings in groups for value in self._of_bindings(source, bindings, depth))
        return [value for value in unique(values) if value != Foreign()] or [None]

    @cached_method
    def assignments(self, owner: Target, name: str) -> tuple[Source, list[Binding]]:
        """Those to an attribute, in the nearest type that has any, with that type's file."""
        groups = ((one.source, self._own_assignments(one, name)) for one in self.hierarchy.lineage(owner))
        return next((group for group in groups if group[1]), (owner.source, []))

    @cached_method
    def reassignments(self, owner: Target, name: str) -> list[tuple[Source, list[Binding]]]:
        """The same for each type that extends it, where no declared type holds them all to one."""
        language = language_of(owner.source.path)
        if not (language and language.duck_typed) or any(one.types for one in self.assignments(owner, name)[1]):
            return []
        is_wide = self.hierarchy.is_widely_extended(owner)
        heirs = self.hierarchy.heirs_assigning(owner, name) if is_wide else self._heirs(owner)[1:]
        return [(heir.source, own) for heir in heirs if (own := self._own_assignments(heir, name))]

    def _over_default(self, owner: Target, name: str) -> Iterator[tuple[Source, list[Binding]]]:
        """What a base gives each object, which hides a value in the body of a type that extends it."""
        source, own = self.assignments(owner, name)
        language = language_of(source.path)
        if language and language.duck_typed and not any(one.types or is_member(source, one.name_span) for one in own):
            for base in self.hierarchy.lineage(owner):
                given = self._own_assignments(base, name)
                if given := [one for one in given if is_member(base.source, one.name_span)]:
                    yield base.source, given

    def _own_assignments(self, owner: Target, name: str) -> list[Binding]:
        source, symbol = owner
        if source.data.find(name.encode(errors="replace"), *symbol.span) < 0:
            return []
        spans = tuple(filter(symbol.span.covers, self._binding_spans(source, name, members=True)))
        bindings = self.catalog.bindings(source, spans) if spans else ()
        return [b for b in bindings if (b.name, b.kind) == (name, "attribute") and symbol.span.covers(b.name_span)]

    def bindings_of(self, source: Source, chain: Chain, offset: int) -> list[tuple[Source, list[Binding]]]:
        """Of the variable or attribute that the chain ends in."""
        if len(chain) == 1:
            return [(source, self.locals(source, chain[0], offset))]
        holders = (one.type for one in self.values(source, chain[:-1], offset) if isinstance(one, Instance))
        return [self.assignments(holder, chain[-1]) for holder in holders]

    def members(self, value: Value, name: str) -> Sequence[Target | Module | External]:
        """The definitions that `value.name` means. Empty if none is known."""
        if isinstance(value, Instance):
            return _preferring(self.hierarchy.lookup(value.type, name), static=False)
        if isinstance(value, Inherited):
            return self.hierarchy.lookup(value.above, name, inherited=True)
        if isinstance(value, Target) and value.symbol.kind in TYPE_KINDS:
            return _preferring(self.hierarchy.lookup(value, name), static=True)
        return self.namespaces.inside(value, name) if isinstance(value, Target | Module | External) else []


def _preferring(members: list[Target], static: bool) -> list[Target]:
    """A type and its instances can each have a member of one name."""
    return [one for one in members if is_static(one.symbol) == static] or members


def _has_detached_members(one: Target) -> bool:
    return bool((language := language_of(one.source.path)) and language.detached_members)
