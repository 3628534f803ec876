"""The symbol that is looked for, with the other definitions that belong to it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ...core.found import Found, merged, unique
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import Target
from ...syntax.embedded import language_at
from ...syntax.members import extends_any_type, is_declared_as_parameter
from ...syntax.shorthand import shorthand_at
from ...syntax.surroundings import (
    is_attachment,
    is_member,
    is_merged,
    is_object_key,
    objects_assigned_over,
    receiver_name,
)
from ...workspace.context import in_thread
from ...workspace.languages import family_of
from ...workspace.paths import is_inside, is_installed, is_stub, stem_of
from ..hierarchy import Family, Hierarchy, family_of_member
from ..inference import Inference
from ..occurrences import Occurrence
from .twins import Twins, declares

Key = tuple[str, int]
_MAX_FAMILY = 2000


def key_of(location: Location) -> Key:
    return location.source.path, location.span.start


def _module_name(path: str) -> str:
    return stem_of(os.path.dirname(path) if stem_of(path) == "__init__" else path).removesuffix("-stubs")


class Subject:
    def __init__(self, hierarchy: Hierarchy, target: Target) -> None:
        symbol = target.symbol
        self.hierarchy = hierarchy
        self.target = target
        self.name = symbol.name
        facts = hierarchy.namespaces.scopes(target.source).facts
        self.language = language_at(target.source.path, facts, symbol.name_span.start)
        self.is_member = symbol.is_member
        is_unlisted = symbol.span == symbol.name_span and not symbol.signature
        # An object made in a function can leave it, and its members with it.
        self.is_private = is_unlisted or (symbol.local and not self.is_member) or not self.language
        self.is_special = bool(self.language and self.language.is_special(self.name))
        self.is_prop = False  # of a component
        self.is_attached = False  # a function that is made a member, as in `cls.name = name`
        self.is_keyed = False  # a function that is put in an object, as in `return { name }` and `exports.name = name`
        self.same: dict[Key, Target] = {key_of(target.location): target}  # with its prototypes, stubs and the like
        self.overloads: dict[Key, Target] = {}
        self.companions: dict[Key, Target] = {}  # see `join`; to a change they are overrides
        self.joined: list[Target] = []
        self.bases: dict[Key, Target] = {}
        self.overrides: dict[Key, Target] = {}
        self.heirs: Sequence[Target] = ()
        self.twins = Twins(hierarchy, ())

    @cached_property
    def is_loose_key(self) -> bool:
        """A member of an object that has no type, as in `{ total: 1 }` and `cart.total = 1`."""
        at, is_unlisted = self.target.location, not self.target.symbol.signature
        return self.is_private and is_unlisted and (is_member(*at) or is_object_key(*at))

    @cached_property
    def is_installed(self) -> bool:
        """It is a library's, and not the project's."""
        path, root = self.target.source.path, self.hierarchy.namespaces.snapshot.root
        return not is_inside(path, root) or is_installed(path[len(root) :])

    def is_installed_as(self, other: Target) -> bool:
        """A server may see a library through its stubs where we have its source, or the other way round."""
        ours, theirs = ((_module_name(one.source.path), one.symbol.qualified) for one in (self.target, other))
        return self.is_installed and ours == theirs

    def note_attachment(self, matches: Iterable[Occurrence]) -> None:
        if self.target.symbol.kind == "function":
            own = [match.location for match in matches if match.location.source == self.target.source and match.in_code]
            shadowing = Inference(self.hierarchy).locals
            members = [at for at in own if is_attachment(*at) and not shadowing(at.source, self.name, at.span.start)]
            exports = [at for at in members if receiver_name(*at) == "exports" and self._is_plain_export]
            self.is_keyed = bool(exports) or any(shorthand_at(at) == "value" for at in own)
            self.is_attached = members != exports
            self.is_private = self.is_private and not self.is_attached

    @property
    def _is_plain_export(self) -> bool:
        """After `module.exports = Cart`, whatever else the module exports is a member of that."""
        return not self.is_private and not self.hierarchy.namespaces.exported(self.target.source, "default")

    def become_prop(self, declarations: Iterable[Target], is_shared: bool) -> None:
        """Unless other files can name its type, only the component has it, whatever else has that shape."""
        self.is_prop = True
        for one in declarations:
            self.overloads.pop(key := key_of(one.location), None)
            self.same[key] = one
        if not is_shared:
            self.is_member, self.bases, self.overrides, self.heirs = False, {}, {}, ()

    async def gather(self, definitions: Sequence[Target], whole_family: bool) -> Found[None]:
        """`definitions` are the project's of this name. The whole family has also the bases' other overrides."""
        self.twins = Twins(self.hierarchy, definitions)
        self._add_twins(self.target, definitions)
        if whole_family and self.language and self.language.needs_includes:  # an overload's body may be in another file
            for declared in [one for one in self.same.values() if one.symbol.secondary]:
                self._add_twins(declared, definitions)
        # A subclass may extend the type as its stub declares it.
        starts = unique((*(one for one in self.same.values() if is_stub(one.source.path)), self.target))
        found: Found[None] = await self._spread(starts, whole_family) if self.is_member else Found()
        self._merge_overloads(whole_family)
        return found

    async def join(self, members: Sequence[Target], whole_family: bool) -> Found[None]:
        """Takes in members that no inheritance ties to the symbol, but that some use of it can mean as well."""
        self.joined += members
        (self.overrides if whole_family else self.companions).update((key_of(one.location), one) for one in members)
        return await self._spread(members, whole_family) if whole_family and members else Found()

    async def _spread(self, members: Sequence[Target], whole_family: bool) -> Found[None]:
        parts, pending, seen = [], list(members), set(members)
        while pending and len(seen) < _MAX_FAMILY:
            family, basis = await family_of_member(self.hierarchy, pending.pop())
            parts.append(basis)
            await in_thread(self._add_family, family, whole_family)
            if whole_family:
                # An override that no other base joins is covered by the member above it.
                tops = (one for one in family.bases if one.source.path in self.hierarchy.namespaces.snapshot.entries)
                new = [one for one in (*tops, *await in_thread(self._joining, family)) if one not in seen]
                seen.update(new)
                pending += new
        if whole_family or not (self.language and self.language.overloads):
            self._add_twins_of_relatives()
        cut = [Gap("family_cut", subject=self.name, limit=_MAX_FAMILY)] if pending else []
        return merged(parts).with_items((), *cut)

    def _add_twins_of_relatives(self) -> None:
        by_parents = defaultdict(list)
        for one in self.twins.definitions:
            by_parents[one.symbol.parents[-1:]].append(one)
        for group in (self.bases, self.overrides):
            for member in list(group.values()):
                self._add_twins(member, by_parents[member.symbol.parents[-1:]], group)

    def _joining(self, family: Family) -> list[Target]:
        """Overrides that come from a mixin or implement an interface, and so may have bases of their own."""
        heirs = set(family.heirs)
        return [one for one in family.overrides if self.hierarchy.owner(one) not in heirs]

    def _add_family(self, family: Family, whole_family: bool) -> None:
        self.heirs = unique((*self.heirs, *family.heirs))
        listed = self.hierarchy.namespaces.snapshot.entries
        for base in family.bases:
            is_ours = whole_family and base.source.path in listed
            (self.overrides if is_ours else self.bases)[key_of(base.location)] = base
        self.overrides |= {key_of(one.location): one for one in family.overrides}
        for key in self.same:
            self.bases.pop(key, None)
            self.overrides.pop(key, None)

    def _add_twins(self, one: Target, definitions: Iterable[Target], into: dict[Key, Target] | None = None) -> None:
        for other in definitions:
            if other != one and not self.is_private and self.twins.are_one(one, other):
                is_overload = self.language and self.language.overloads and not declares(one, other)
                group = into if into is not None else self.overloads if is_overload else self.same
                group[key_of(other.location)] = other

    def _merge_overloads(self, whole_family: bool) -> None:
        if whole_family:
            self.same |= self.overloads
            self.overloads = {}

    @property
    def family(self) -> list[Target]:
        return [*self.same.values(), *self.bases.values(), *self.overrides.values()]

    def has(self, key: Key) -> bool:
        return key in self.same or key in self.bases or key in self.overrides

    @property
    def registrars(self) -> Sequence[str]:
        """Its decorators that may hand it to a framework."""
        language, decorators = self.language, self.target.symbol.decorators
        return unique(one.name for one in decorators if language and not language.only_wraps(one.name))

    def lists(self, key: Key) -> bool:
        """The definition gets a row."""
        return self.has(key) or key in self.overloads or key in self.companions

    @cached_property
    def stands_in_for_libraries(self) -> bool:
        """Its type can pass for a library's without extending it: by a special method, or by registering with one."""
        owner = self.hierarchy.owner(self.target) if self.is_member else None
        if not (owner and self.language) or self.hierarchy.is_constructor(self.target):
            return False
        names = (decorator.name.split(".") for decorator in owner.symbol.decorators)
        is_registered = any(parts[-1] == "register" and parts[-2:][0][:1].isupper() for parts in names)
        return is_registered or (self.is_special and not self.bases)

    @cached_property
    def is_extension(self) -> bool:
        """It can be a member of types that do not declare it, a library's too."""
        blocks = (one for one in self.heirs if one.symbol.kind == "impl")
        is_for_others = any(self.hierarchy.implementer(one) == one for one in blocks)
        return is_for_others or any(extends_any_type(one.symbol) for one in (self.target, *self.heirs[:1]))

    @cached_property
    def may_be_added(self) -> bool:
        """Whether a type that lacks it may get it in a way that inheritance does not show."""
        family = family_of(self.target.source.path)
        if family == "javascript":  # an object literal's members can be copied into any class
            return self.is_member and not self.hierarchy.owner(self.target)
        # Code that compiles has it from somewhere: an extension, `Deref`, or the base of an anonymous class.
        return family != "python" and (self.is_member or self.is_extension)

    @cached_property
    def is_assigned_over(self) -> bool:
        """A script copies other objects' keys onto those of its type, as `Object.assign(new Cart(), options)` does."""
        source, symbol = self.target
        if not (self.is_member and self.language and self.language.family == "javascript"):
            return False
        if not self.heirs:  # an object literal's; a compiler knows which others go with it
            return not self.language.typed and is_merged(source, symbol.parents[-1])
        names, namespaces = {one.symbol.name for one in self.carriers}, self.hierarchy.namespaces
        for source in namespaces.snapshot.containing(b"Object.assign(", family="javascript").items:
            for offset, receiver in objects_assigned_over(source):
                around = (Target(source, one) for one in namespaces.scopes(source).at(offset))
                if receiver in names or (receiver == "this" and not self.carriers.isdisjoint(around)):
                    return True
        return False

    @cached_property
    def is_set_by_name(self) -> bool:
        """A field; in C# a property too, and in Java an annotation's element."""
        source, symbol = self.target
        is_element = any("@interface" in one.symbol.signature for one in self.heirs[:1])
        return symbol.kind == "field" or is_element or (symbol.kind == "property" and source.path.endswith(".cs"))

    @cached_property
    def is_also_parameter(self) -> bool:
        return self.target.symbol.kind == "field" and is_declared_as_parameter(*self.target)

    @cached_property
    def may_fit_any_interface(self) -> bool:
        """As in Go, where a library's type may be an interface that ours satisfies without a word about it."""
        language, symbol = self.language, self.target.symbol
        is_implicit = bool(language and language.structural and language.detached_members)
        return is_implicit and symbol.kind == "method" and symbol.exported

    @cached_property
    def carriers(self) -> set[Target]:
        """The types whose values may turn out to have the symbol, or an override of it."""
        owners = filter(None, map(self.hierarchy.owner, self.family))
        ancestors = (ancestor for heir in self.heirs for ancestor in self.hierarchy.lineage(heir))
        return {*ancestors, *(owner for owner in owners if self.hierarchy.is_structural(owner))}

    @cached_property
    def subtypes(self) -> set[Target]:
        """The types from whose methods `super` may lead to the symbol, or to a member that goes with it."""
        owners = set(map(self.hierarchy.owner, (self.target, *self.overrides.values())))
        lines = (self.hierarchy.lineage(heir) for heir in self.heirs)
        return {one for line in lines for at, owner in enumerate(line) if owner in owners for one in line[:at]}
