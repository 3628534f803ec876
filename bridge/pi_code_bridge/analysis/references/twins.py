"""Which definitions of one name are one symbol written twice. It belongs in a thread."""

import os
from collections.abc import Sequence

from ...core.symbols import COMPONENT, OPTION_KINDS, TYPE_KINDS, Target
from ...syntax.members import is_static
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_stub, modules_of_stub
from ..hierarchy import Hierarchy
from ..namespaces import Meaning, targets_among


class Twins:
    def __init__(self, hierarchy: Hierarchy, definitions: Sequence[Target]) -> None:
        """`definitions` are the project's of the name."""
        self._hierarchy = hierarchy
        self.definitions = definitions

    def are_one(self, one: Target, other: Target) -> bool:
        is_declared = self._describes(one, other) or self._inherits_in_stub(one, other)
        is_twin = _are_twins(one, other) and self._trait_of(one) == self._trait_of(other)
        return is_twin or is_declared or self._merge(one, other)

    def _trait_of(self, member: Target) -> list[str]:
        """A Rust type has a method of one name for itself, and for each of its traits."""
        block = self._hierarchy.owner(member) if family_of(member.source.path) == "rust" else None
        return [base.name[-1] for base in block.symbol.bases] if block and block.symbol.kind == "impl" else []

    def _describes(self, one: Target, other: Target) -> bool:
        """One is in a stub. Its module takes the other from elsewhere, or the other's own stub takes it."""
        stubs = [each for each in (one, other) if is_stub(each.source.path)]
        if len(stubs) != 1 or one.symbol.qualified != other.symbol.qualified:
            return False
        if one.symbol.parents:
            return not self.has_code(stubs[0])
        stub, code = (one, other) if one in stubs else (other, one)
        if family_of(code.source.path) == "javascript":
            return self._offers(os.path.splitext(code.source.path)[0] + ".d.ts", stub) or self._is_sole(code, stub)
        return any(self._offers(path, code) for path in modules_of_stub(stub.source.path))

    def _is_sole(self, code: Target, stub: Target) -> bool:
        """No other script exports what the stub could declare, as where one file declares a whole package."""
        tops = (one for one in self.definitions if one.symbol.exported and not one.symbol.parents)
        exported = {one for one in tops if not is_stub(one.source.path) and not one.symbol.secondary}
        return exported == {code} and code.source.path.endswith("js") and stub.symbol.kind in ("class", "function")

    def _offers(self, path: str, definition: Target) -> bool:
        module = self._hierarchy.namespaces.source(path)
        return module is not None and definition in self._hierarchy.namespaces.in_file(module, definition.symbol.name)

    def _inherits_in_stub(self, one: Target, other: Target) -> bool:
        """The stub of a member's module declares it on a base that only the stub has: `class Cart extends Cart_ {}`."""
        member, stub = sorted((one, other), key=lambda each: is_stub(each.source.path))
        if is_stub(member.source.path) or not is_stub(stub.source.path) or _module_of(member) != _module_of(stub):
            return False
        if not member.symbol.parents or self.has_code(stub):
            return False
        types = targets_among(self._hierarchy.namespaces.in_file(stub.source, member.symbol.parents[-1]))
        return any(stub in self._hierarchy.lookup(declared, stub.symbol.name) for declared in types)

    def _merge(self, one: Target, other: Target) -> bool:
        """TypeScript's `declare module "./cart" { interface Cart {…} }` adds to that module's own."""
        return one.symbol.kind in TYPE_KINDS and not self._declared_as(one).isdisjoint(self._declared_as(other))

    def _declared_as(self, one: Target) -> set[Meaning]:
        (source, symbol), namespaces = one, self._hierarchy.namespaces
        headers = (f"module {quote}{name}{quote}" for name in symbol.parents[:1] for quote in "'\"")
        if len(symbol.parents) != 1 or not any(source.holds(text.encode(errors="replace")) for text in headers):
            return {one}
        module = namespaces.module(source, symbol.parents[0], symbol.span)
        return {one, *namespaces.in_module(module, symbol.name)}

    def has_code(self, stub: Target) -> bool:
        """The module beside the stub defines it."""
        return any(not is_stub(one.source.path) and _are_twins(stub, one) for one in self.definitions)


def declares(one: Target, other: Target) -> bool:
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
    if language and language.family == "ruby":  # any file can open a class again
        is_in_a_class = bool(one.symbol.parents) or one.symbol.kind in ("class", "module")
        return is_in_a_class and is_static(one.symbol) == is_static(other.symbol)
    if language and language.implicit:
        if all("partial" in each.symbol.signature.split() for each in (one, other)):
            return True
        return declares(one, other) and ((one.symbol.exported and other.symbol.exported) or name == other_name)
    return (folder, name) == (other_folder, other_name) and (is_stub(one.source.path) or is_stub(other.source.path))


def _module_of(one: Target) -> tuple[str, str]:
    """Its folder, and its file's name without any extension."""
    folder, name = os.path.split(one.source.path)
    return folder, name.partition(".")[0]
