"""Which types extend which, and so which members override which."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from ..core.found import Found, merged, unique
from ..core.memo import cached_method
from ..core.source import Location, Source
from ..core.symbols import TYPE_KINDS, VALUE_KINDS, Symbol, Target
from ..core.usage import UNKNOWN, TypeName
from ..lsp import queries
from ..syntax.conventions import conventions_of
from ..syntax.headers import declares_override
from ..syntax.members import holds_data
from ..syntax.surroundings import calls_its_base, is_optional, may_assign
from ..workspace.context import Context, in_thread
from ..workspace.languages import family_of, language_of
from ..workspace.paths import is_built
from .catalog import Catalog
from .computed_bases import computed_bases, is_variable
from .extenders import Extenders
from .namespaces import External, Namespaces, namespaces_of, targets_among

_OWNER_KINDS = TYPE_KINDS | {"impl", "module"}
_DECLARING_OVERRIDES = ("rust", "java", "c", "javascript")
_MANY_EXTENDERS = 100  # files; past that, a search for what is assigned is cheaper than listing all subclasses


class Family(NamedTuple):
    """The members of one name that inheritance ties to a given one."""

    bases: Sequence[Target] = ()  # it can run in their place; installed packages' too
    overrides: Sequence[Target] = ()  # they can run in its place
    heirs: Sequence[Target] = ()  # its type, and the types that extend that

    @property
    def members(self) -> Sequence[Target]:
        return [*self.bases, *self.overrides]


class Hierarchy:
    """For one call, since it learns from servers. Its plain methods belong in a thread."""

    def __init__(self, ctx: Context, namespaces: Namespaces) -> None:
        self.namespaces = namespaces
        self._ctx = ctx
        self._learned: dict[Location, list[Target]] = {}
        self._bases: dict[Target, tuple[list[Target], list[Location]]] = {}
        self._lineages: dict[Target, list[Target]] = {}

    def owner(self, member: Target) -> Target | None:
        """The type that has the member; for a method of an `impl Trait` block, that block."""
        source, symbol = member
        around = [s for s in self.namespaces.scopes(source).at(symbol.name_span.start) if s != symbol]
        holder = next((s for s in around if s.name in symbol.parents[-1:]), None)
        if holder and (holder.kind != "impl" or holder.bases):
            is_owner = holder.kind in _OWNER_KINDS and (holder.kind != "module" or symbol.kind == "method")
            is_owner = is_owner or (symbol.kind == "field" and self.is_constructor_function(Target(source, holder)))
            return Target(source, holder) if is_owner else None
        return self._type_named(source, symbol.parents[-1:], symbol.span.start)

    def is_constructor_function(self, one: Target) -> bool:
        """A script's function that stands for a class: it sets fields on `this`, or has methods on its prototype."""
        source, symbol = one
        if symbol.kind != "function" or not symbol.name[:1].isupper() or family_of(source.path) != "javascript":
            return False
        fields = self.namespaces.scopes(source).facts.attributes
        has_fields = any(field.parents[-1:] == (symbol.name,) for field in fields)
        return has_fields or source.holds(f"{symbol.name}.prototype".encode(errors="replace"))

    def _has_members(self, one: Target) -> bool:
        return one.symbol.kind in _OWNER_KINDS or self.is_constructor_function(one)

    def implementer(self, owner: Target) -> Target:
        """The type that an `impl` block is for; any other type is itself."""
        source, symbol = owner
        return (symbol.kind == "impl" and self._type_named(source, (symbol.name,), symbol.span.start)) or owner

    def _type_named(self, source: Source, names: Sequence[str], offset: int) -> Target | None:
        meant = targets_among(self.namespaces.dotted(source, names, offset)) if names else []
        types = [target for target in meant if target.symbol.kind not in VALUE_KINDS]
        return min(types, key=lambda target: target.symbol.secondary, default=None)

    def _resolved_bases(self, owner: Target) -> tuple[list[Target], list[Location]]:
        """The bases that are known, and where the others are named."""
        if owner not in self._bases:
            known, unknown = [], []
            for base in owner.symbol.bases:
                at, offset = Location(owner.source, base.span), owner.symbol.span.start - 1
                meant = [] if UNKNOWN in base.name else self.namespaces.dotted(owner.source, base.name, offset)
                if list(meant) == [owner]:  # `class Model(Model)` extends the one that it imports
                    meant = self.namespaces.imported(owner.source, base.name[0])
                aliased = (one for target in targets_among(meant) for one in self._behind_alias(target))
                types = [t for t in aliased if self._has_members(t) and t != owner]
                computed = () if types else computed_bases(self.namespaces, owner.source, base, meant)
                known += types or self._learned.get(at) or [one for one in computed if not self.is_metaclass(one)]
                if not (types or self._learned.get(at)) or any(isinstance(one, External) for one in meant):
                    unknown.append(at)
            self._bases[owner] = known, unknown
        return self._bases[owner]

    def is_metaclass(self, one: Target) -> bool:
        language = language_of(one.source.path)
        bases = (base.name[-1] for above in self.lineage(one) for base in above.symbol.bases)
        return language is not None and not set(bases).isdisjoint(language.metaclasses)

    def _behind_alias(self, target: Target) -> list[Target]:
        """The type in `base = Cart`."""
        source, symbol = target
        if symbol.kind not in VALUE_KINDS:
            return [target]
        values = (one.value for one in self.namespaces.catalog.bindings(source, (symbol.name_span,)) if one.value)
        return [
            one for value in values for one in targets_among(self.namespaces.dotted(source, value, symbol.span.start))
        ]

    def lineage(self, owner: Target) -> list[Target]:
        """The type, then its ancestors, in the order in which the language looks for a member."""
        if owner not in self._lineages:
            self._lineages[owner] = [owner]  # in case broken code has a cycle
            bases, language = self._resolved_bases(owner)[0], language_of(owner.source.path)
            lines = [self.lineage(base) for base in bases]
            is_c3 = len(bases) > 1 and language and language.lookup == "c3"
            ancestors = _linearized([*lines, bases]) if is_c3 else (one for line in lines for one in line)
            self._lineages[owner] = list(unique((owner, *ancestors)))
        return self._lineages[owner]

    def unknown_bases(self, owner: Target) -> list[Location]:
        return [at for ancestor in self.lineage(owner) for at in self._resolved_bases(ancestor)[1]]

    def unread_base_with(self, method: Target) -> str:
        """A base that cannot be read, where the method calls or overrides a namesake that no other base has."""
        is_plain = method.symbol.kind == "method" and not self.is_constructor(method)
        owner = self.owner(method) if is_plain else None
        unknown = self.unknown_bases(owner) if owner else []
        if not (owner and unknown) or self.lookup(owner, method.symbol.name, inherited=True):
            return ""
        if calls_its_base(*method):
            return unknown[0].text
        rules, name = conventions_of(method.source.path), method.symbol.name
        is_declared = family_of(method.source.path) in _DECLARING_OVERRIDES and declares_override(*method.location)
        return next((at.text for at in unknown if is_declared and rules.may_have_member(at.text, name)), "")

    def own_members(self, owner: Target, name: str) -> list[Target]:
        language = language_of(owner.source.path)
        if found := targets_among(self.namespaces.inside(owner, name)):
            return [] if self._is_set_again(found[0], owner) else found
        if not language or not language.detached_members:
            return []
        namesakes = self.namespaces.definitions(name, language.family)
        owners = ((one, self.owner(one)) for one in namesakes if one.symbol.parents[-1:] == (owner.symbol.name,))
        return [one for one, own in owners if own and owner in (own, self.implementer(own))]

    def _is_set_again(self, member: Target, owner: Target) -> bool:
        """A method's assignment to a member that a base has defines nothing."""
        if member.symbol.name_span not in self.namespaces.scopes(member.source).attributes:
            return False
        return any(self.namespaces.inside(above, member.symbol.name) for above in self.lineage(owner)[1:])

    def attribute_defined_at(self, at: Location) -> Symbol | None:
        """See `Facts.attributes`."""
        symbol = self.namespaces.scopes(at.source).attributes.get(at.span)
        owner = symbol and self.owner(Target(at.source, symbol))
        return symbol if symbol and owner and not self._is_set_again(Target(at.source, symbol), owner) else None

    def members(self, owner: Target) -> list[Target]:
        """Those in its own body."""
        source, symbol = owner
        symbols = self.namespaces.scopes(source).facts.symbols
        start = bisect_left(symbols, symbol.span.start, key=lambda one: one.span.start)
        inside = takewhile(lambda one: one.span.start < symbol.span.end, islice(symbols, start, None))
        return [Target(source, one) for one in inside if one.depth == symbol.depth + 1]

    def constructors(self, owner: Target) -> list[Target]:
        """Its own."""
        return list(filter(self.is_constructor, self.members(owner)))

    def constructing(self, made: Target, inherited: bool = False) -> Target | None:
        """The nearest type of its lineage that has a constructor."""
        return next((one for one in self.lineage(made)[inherited:] if self.constructors(one)), None)

    def runs(self, made: Target, constructor: Target, owner: Target) -> bool:
        """Whether the type is made by the owner's constructor. Python inherits `__new__` and `__init__` apart."""
        if constructor.symbol.name in ("__new__", "__init__") and self.constructing(owner) == owner:
            return constructor in self.lookup(made, constructor.symbol.name)
        return self.constructing(made) == self.constructing(owner)

    def lookup(self, owner: Target, name: str, inherited: bool = False) -> list[Target]:
        """What `name` means on the type; with `inherited`, on its `super`."""
        ancestors = self.lineage(owner)[1:] if inherited else self.lineage(owner)
        return next(filter(None, (self.own_members(ancestor, name) for ancestor in ancestors)), [])

    def heirs(self, owner: Target, candidates: Iterable[Target] = ()) -> list[Target]:
        """The type and all that extend it. `candidates` are checked too, however their files spell the base."""
        heirs = dict.fromkeys((owner, *(one for one in candidates if owner in self.lineage(one))))
        searched: set[str] = set()
        for heir in (queue := list(heirs)):
            names = {heir.symbol.name, "default"} if self._is_default_export(heir) else {heir.symbol.name}
            possible = unique(one for name in sorted(names - searched) for one in self._may_extend(name))
            searched |= names
            new = [one for one in possible if one not in heirs and owner in self.lineage(one)]
            heirs |= dict.fromkeys(new)
            queue += new
        return list(heirs)

    def related(self, owner: Target) -> Sequence[Target]:
        """The type, those that extend it, and all their ancestors."""
        return unique(one for heir in self.heirs(owner) for one in self.lineage(heir))

    def heirs_assigning(self, owner: Target, name: str) -> list[Target]:
        """At least those of the types below it that assign to the name, found by the name."""
        holding = self.namespaces.snapshot.containing(
            name.encode(errors="replace"), family=family_of(owner.source.path)
        )
        sources = (source for source in holding.items if may_assign(source, name))
        types = (Target(s, one) for s in sources for one in self.namespaces.scopes(s).facts.symbols if one.bases)
        return [
            one for one in types if may_assign(one.source, name, one.symbol.span) and owner in self.lineage(one)[1:]
        ]

    @cached_method
    def is_widely_extended(self, owner: Target) -> bool:
        spellings = self._ctx.workspace.service(Extenders).files(self.namespaces.snapshot, owner.symbol.name)
        return sum(len(files) for _, files in spellings) > _MANY_EXTENDERS

    def _is_default_export(self, one: Target) -> bool:
        return family_of(one.source.path) == "javascript" and one in self.namespaces.exported(one.source, "default")

    @cached_method
    def _may_extend(self, name: str) -> list[Target]:
        """The types with a base of that name, or with one that may stand for another name."""
        spellings = self._ctx.workspace.service(Extenders).files(self.namespaces.snapshot, name)
        places = unique((source, base) for own, files in spellings for source in files for base in (own, UNKNOWN))
        return [one for source, base in places for one in self._by_base(source).get(base, ())]

    @cached_method
    def _by_base(self, source: Source) -> dict[str, list[Target]]:
        facts, types = self.namespaces.scopes(source).facts, defaultdict(list)
        aliases = {here for statement in facts.imports for there, here in statement.names if there != here}
        aliases.update(one.name for one in facts.symbols if one.kind in VALUE_KINDS or one.kind == "type")
        for symbol in facts.symbols:
            for name in {UNKNOWN if base.name[-1] in aliases else base.name[-1] for base in symbol.bases}:
                types[name].append(Target(source, symbol))
        return types

    def implementers(self, interface: Target) -> list[Target]:
        """The types that extend it, and those that have its shape."""
        required = min(self._required(interface), default="") if self.is_structural(interface) else ""
        members = self.namespaces.definitions(required, family_of(interface.source.path)) if required else []
        owners = unique(filter(None, map(self.owner, members)))
        alike = [owner for owner in owners if not self.is_structural(owner) and self._satisfies(owner, interface)]
        return [one for one in unique((*self.heirs(interface), *alike)) if one != interface]

    def namesakes(self, member: Target) -> dict[Target, Target]:
        """The project's members of the same name, each with its type."""
        every = self.namespaces.definitions(member.symbol.name, family_of(member.source.path))
        own = (one for one in every if one.symbol.parents and not is_built(self._ctx.project_path(one.source.path)))
        return {one: owner for one in own if (owner := self.owner(one)) and not self._is_set_again(one, owner)}

    def family(self, member: Target) -> Family:
        if not (owner := self.owner(member)) or not self._has_members(owner):
            return Family()
        name, namesakes = member.symbol.name, self.namesakes(member)
        heirs = self.heirs(owner, namesakes.values())
        above: dict[Target, None] = {}
        below: dict[Target, None] = {}
        for heir in heirs:
            # A mixin is tied to whatever a subclass lists beside it.
            position = (line := self.lineage(heir)).index(owner)
            below |= dict.fromkeys(line[:position])
            above |= dict.fromkeys(line[position + 1 :])
        for other in unique(namesakes.values()):
            if other not in above and other not in below and other != owner:
                if self.is_structural(other) and any(self._satisfies(heir, other) for heir in heirs):
                    above[other] = None
                elif self._satisfies(other, owner):
                    below[other] = None
        bases = unique(one for base in above for one in self.own_members(base, name))
        overrides = (one for one, its in namesakes.items() if its in below and one not in bases)
        return Family([base for base in bases if base != member], list(overrides), heirs)

    @staticmethod
    def is_constructor(member: Target) -> bool:
        symbol, language = member.symbol, language_of(member.source.path)
        return symbol.kind == "constructor" or bool(language and symbol.parents and language.constructs(symbol.name))

    def is_open(self, owner: Target) -> bool:
        """It may have members of the project's that its lineage does not show."""
        language = language_of(owner.source.path)
        if language and any(self.lookup(owner, name) for name in language.forwards):
            return True
        if any(map(self.is_constructor_function, self.lineage(owner))):  # any statement may give it a base
            return True
        bases = ((one.source, base) for one in self.lineage(owner) for base in one.symbol.bases)
        unknown = set(self.unknown_bases(owner))
        return any(self._may_be_ours(source, base) for source, base in bases if Location(source, base.span) in unknown)

    def _may_be_ours(self, source: Source, base: TypeName) -> bool:
        meant = [] if UNKNOWN in base.name else self.namespaces.dotted(source, base.name, base.span.start)
        if any(isinstance(one, External) for one in meant):
            return False
        return bool(meant) or UNKNOWN in base.name or is_variable(self.namespaces, source, base)

    def is_structural(self, owner: Target) -> bool:
        language = language_of(owner.source.path)
        marks = {owner.symbol.kind, *(base.name[-1] for base in owner.symbol.bases)}
        return language is not None and not marks.isdisjoint((*language.structural, *language.structural_bases))

    def _satisfies(self, owner: Target, interface: Target) -> bool:
        """It has every member that a structural type asks for. One that asks for none says nothing of any type."""
        required = self._required(interface) if self.is_structural(interface) else ()
        return bool(required) and all(self._provides(owner, interface, name) for name in required)

    def _provides(self, owner: Target, interface: Target, name: str) -> bool:
        members, wanted = self.lookup(owner, name), self.lookup(interface, name)
        is_go = family_of(interface.source.path) == "go"
        if is_go and not name[:1].isupper():  # each package has its own such names
            folders = {os.path.dirname(one.source.path) for one in wanted}
            members = [one for one in members if os.path.dirname(one.source.path) in folders]
        wants_method = any(one.symbol.kind == "method" for one in wanted)
        if wants_method:
            members = [one for one in members if not (one.symbol.kind == "field" if is_go else holds_data(one.symbol))]
        return bool(members)

    def _required(self, interface: Target) -> set[str]:
        """Not the members of `Protocol` itself and its bases, which a server shows."""
        listed = self.namespaces.snapshot.entries
        parts = (one for one in self.lineage(interface) if one.source.path in listed or self.is_structural(one))
        members = (member for part in parts for member in self.members(part))
        return {one.symbol.name for one in members if not is_optional(*one.location)} - {"__slots__"}

    async def learn_bases(self, types: Sequence[Target]) -> Found[None]:
        """Asks the servers about the bases that syntax could not resolve, such as an installed package's."""
        asked: list[Found[object]] = []
        while True:  # each round asks about new places only, so it ends
            places = await in_thread(lambda: unique(at for one in types for at in self.unknown_bases(one)))
            if not (places := tuple(at for at in places if at not in self._learned)):
                break
            asked.append(answers := await queries.definitions_of(self._ctx, places))
            self._learned |= await in_thread(self._types_at, places, answers.items)
            if any(self._learned[at] for at in places):
                self._bases, self._lineages = {}, {}
        return merged(answer for answer in asked if answer.available).with_items(())

    def _types_at(
        self, places: Sequence[Location], answers: Sequence[list[Location] | None]
    ) -> dict[Location, list[Target]]:
        catalog = self._ctx.workspace.service(Catalog)
        return {
            at: [
                Target(end.source, symbol)
                for end in answer or ()
                for symbol in catalog.facts(end.source).symbols
                if symbol.name_span == end.span and symbol.kind in TYPE_KINDS
            ]
            for at, answer in zip(places, answers, strict=True)
        }


def _linearized(lines: list[list[Target]]) -> list[Target]:
    """C3. Where the orders conflict, the first one wins."""
    order: list[Target] = []
    while lines := [line for line in lines if line]:
        heads = [line[0] for line in lines]
        order.append(next((head for head in heads if not any(head in line[1:] for line in lines)), heads[0]))
        lines = [[one for one in line if one != order[-1]] for line in lines]
    return order


async def hierarchy_of(ctx: Context) -> Hierarchy:
    return Hierarchy(ctx, await namespaces_of(ctx))


async def family_of_member(hierarchy: Hierarchy, member: Target) -> tuple[Family, Found[None]]:
    """With what the servers know of its types' bases, and how far that can be trusted."""
    family = await in_thread(hierarchy.family, member)
    learned = await hierarchy.learn_bases(family.heirs)
    return await in_thread(hierarchy.family, member) if learned.servers else family, learned
