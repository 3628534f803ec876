"""The symbol that is looked for, with the other definitions that belong to it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ...core.found import Found, merged, unique
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import COMPONENT, OPTION_KINDS, TYPE_KINDS, Target
from ...syntax.embedded import language_at
from ...syntax.members import extends_any_type, is_declared_as_parameter, is_static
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
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_inside, is_installed, is_stub, modules_of_stub, stem_of
from ..hierarchy import Family, Hierarchy, family_of_member
from ..inference import Inference
from ..namespaces import Meaning, targets_among
from ..occurrences import Occurrence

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
        self._definitions: Sequence[Target] = ()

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
        self._definitions = definitions
        self._add_twins(self.target, definitions)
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
        for one in self._definitions:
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
            if other == one or self.is_private:
                continue
            is_declared = self._describes(one, other) or self._inherits_in_stub(one, other)
            if _are_twins(one, other) or is_declared or self._merge(one, other):
                is_overload = self.language and self.language.overloads and not _declares(one, other)
                group = into if into is not None else self.overloads if is_overload else self.same
                group[key_of(other.location)] = other

    def _describes(self, one: Target, other: Target) -> bool:
        """One is in a stub. Its module takes the other from elsewhere, or the other's own stub takes it."""
        stubs = [each for each in (one, other) if is_stub(each.source.path)]
        if len(stubs) != 1 or one.symbol.qualified != other.symbol.qualified:
            return False
        if one.symbol.parents:
            return not self.has_twin(stubs[0])
        stub, code = (one, other) if one in stubs else (other, one)
        if family_of(code.source.path) == "javascript":
            return self._offers(os.path.splitext(code.source.path)[0] + ".d.ts", stub) or self._is_sole(code, stub)
        return any(self._offers(path, code) for path in modules_of_stub(stub.source.path))

    def _is_sole(self, code: Target, stub: Target) -> bool:
        """No other script exports what the stub could declare, as where one file declares a whole package."""
        tops = (one for one in self._definitions if one.symbol.exported and not one.symbol.parents)
        exported = {one for one in tops if not is_stub(one.source.path) and not one.symbol.secondary}
        return exported == {code} and code.source.path.endswith("js") and stub.symbol.kind in ("class", "function")

    def _offers(self, path: str, definition: Target) -> bool:
        module = self.hierarchy.namespaces.source(path)
        return module is not None and definition in self.hierarchy.namespaces.in_file(module, self.name)

    def _inherits_in_stub(self, one: Target, other: Target) -> bool:
        """The stub of a member's module declares it on a base that only the stub has: `class Cart extends Cart_ {}`."""
        member, stub = sorted((one, other), key=lambda each: is_stub(each.source.path))
        if is_stub(member.source.path) or not is_stub(stub.source.path) or _module_of(member) != _module_of(stub):
            return False
        if not member.symbol.parents or self.has_twin(stub):
            return False
        types = targets_among(self.hierarchy.namespaces.in_file(stub.source, member.symbol.parents[-1]))
        return any(stub in self.hierarchy.lookup(declared, self.name) for declared in types)

    def _merge(self, one: Target, other: Target) -> bool:
        """TypeScript's `declare module "./cart" { interface Cart {…} }` adds to that module's own."""
        return one.symbol.kind in TYPE_KINDS and not self._declared_as(one).isdisjoint(self._declared_as(other))

    def _declared_as(self, one: Target) -> set[Meaning]:
        (source, symbol), namespaces = one, self.hierarchy.namespaces
        headers = (f"module {quote}{name}{quote}" for name in symbol.parents[:1] for quote in "'\"")
        if len(symbol.parents) != 1 or not any(source.holds(text.encode(errors="replace")) for text in headers):
            return {one}
        module = namespaces.module(source, symbol.parents[0], symbol.span)
        return {one, *namespaces.in_module(module, symbol.name)}

    def has_twin(self, stub: Target) -> bool:
        return any(not is_stub(one.source.path) and _are_twins(stub, one) for one in self._definitions)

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


def _declares(one: Target, other: Target) -> bool:
    return one.symbol.secondary or other.symbol.secondary


def _are_overloads(one: Target) -> bool:
    """Where a bare name can mean either, a static member and an instance's share one name."""
    return bool((language := language_of(one.source.path)) and language.implicit_self and language.overloads)


def _have_one_name(one: Target, other: Target) -> bool:
    """After `using namespace shop`, C++ defines the header's `shop::Cart::total` as `Cart::total`."""
    if one.symbol.name != other.symbol.name or one.symbol.parents == other.symbol.parents:
        return one.symbol.qualified == other.symbol.qualified
    short, long = sorted((one, other), key=lambda target: len(target.symbol.parents))
    parents, language = short.symbol.parents, language_of(short.source.path)
    if not (parents and language and language.needs_includes) or long.symbol.parents[-len(parents) :] != parents:
        return False
    return long.symbol.secondary and short.source.holds(long.symbol.parents[-len(parents) - 1].encode())


def _are_twins(one: Target, other: Target) -> bool:
    """One symbol written twice: an overload, a prototype, a stub, or a version for another platform."""
    language = language_of(one.source.path)
    if not _have_one_name(one, other) or family_of(other.source.path) != family_of(one.source.path):
        return False
    if language and language.methods_apart and (one.symbol.kind == "field") != (other.symbol.kind == "field"):
        return False
    if one.source.path == other.source.path:
        is_alike = is_static(one.symbol) == is_static(other.symbol) or not one.symbol.parents or _are_overloads(one)
        kinds = {one.symbol.kind, other.symbol.kind}
        hides_option = language and language.instance_scope and kinds & OPTION_KINDS and kinds - OPTION_KINDS
        return is_alike and not (COMPONENT in kinds or hides_option)
    (folder, name), (other_folder, other_name) = _module_of(one), _module_of(other)
    if language and language.shares_folder:
        return folder == other_folder
    if language and language.implicit:
        return _declares(one, other) and ((one.symbol.exported and other.symbol.exported) or name == other_name)
    return (folder, name) == (other_folder, other_name) and (is_stub(one.source.path) or is_stub(other.source.path))


def _module_of(one: Target) -> tuple[str, str]:
    """Its folder, and its file's name without any extension."""
    folder, name = os.path.split(one.source.path)
    return folder, name.partition(".")[0]
