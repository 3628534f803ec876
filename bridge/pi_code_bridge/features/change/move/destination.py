"""Puts moved code into its new file, with the imports that it needs there. It belongs in a thread."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ....analysis.namespaces import Namespaces, targets_among
from ....core.errors import BridgeError
from ....core.source import Source, Span
from ....core.words import some
from ....syntax.imports.spelling import resolved
from ....syntax.modules import EVERY, WHOLE, Imported, all_imports, remove_import, statements, top_imports, uses
from ....syntax.modules.editing import serving
from ....syntax.modules.python_deferring import has_class_hooks
from ....syntax.modules.records import Item, Use
from ....syntax.modules.top_level import TopLevel, text_of_items, with_text
from .cargo import Cargo
from .importers import Speller
from .own_names import members_read, without_qualifiers
from .takings import may_come_from, targets_of


@dataclass
class Destination:
    namespaces: Namespaces
    top: TopLevel
    speller: Speller
    cargo: Cargo
    old: Source
    rebased: Source  # the old file, with its imports and paths as they must be here
    shown: str  # the path, for messages

    def filled(self, source: Source, from_old: list[Imported], is_new: bool) -> Source:
        """`source` no longer imports the moved names."""
        source = self._without_imports_of_cargo(source)
        self._require_free(source)
        moved = [
            new
            for old, new in zip(self.top.items(self.old), self.top.items(self.rebased), strict=True)
            if old in self.cargo.items
        ]
        text = text_of_items(self.rebased, moved, self.top.BLANK_LINES)
        imports = [one for one in (*self._imports(), *from_old) if not self._has(source, one)]
        source = with_text(source, text, self._first_user(source), self.top.BLANK_LINES, self.old)
        source = self._without_imports_of_itself(source)
        source = self.top.with_settings(source, self.rebased, [item.span for item in moved], is_new)
        for imported in imports:
            source = remove_import(source, imported._replace(type_only=True))
            source = self.speller.add(source, imported, like=self.old)
        for imported in (one for one in imports if self._is_this_module(one)):
            source = without_qualifiers(source, imported, self._own_names(source))
        return source

    def _is_this_module(self, imported: Imported) -> bool:
        """Of one of the old file's imports, as it is written here."""
        paths = targets_of(self.namespaces, self.rebased, imported, with_itself=True)
        holders = targets_of(self.namespaces, self.rebased, imported._replace(name=WHOLE), with_itself=True)
        is_whole = imported.name == WHOLE or self.rebased.path not in holders
        return bool(imported.bound) and self.rebased.path in paths and is_whole

    def _own_names(self, source: Source) -> set[str]:
        """Those that its module offers under the same name."""
        if self.top.HAS_LIVE_BINDINGS:
            return {one.local for one in self.top.exports(source) if one.public == one.local} & {*self._defined(source)}
        return {*self._defined(source), *(one.bound for one in top_imports(source) if not one.type_only)}

    def _needed_at_once(self) -> set[str]:
        """The names that the moved code reads as it loads, also by way of this module."""
        eager = {name: [use for use in its if use.eager] for name, its in self.cargo.uses.items()}
        modules = (one for one in top_imports(self.rebased) if eager.get(one.bound) and self._is_this_module(one))
        read = (name for one in modules for _, name in members_read(self.old, one, eager[one.bound]))
        return {*(name for name in eager if eager[name]), *map(self.old.text, filter(None, read))}

    def _without_imports_of_itself(self, source: Source) -> Source:
        """Those inside the moved functions, which avoided a cycle with this file."""
        defined = self._defined(source)
        entries = (entry for one in statements(source) if one.function for entry in one.entries)
        for imported, span, _ in reversed([entry for entry in entries if entry.imported.local in defined]):
            holder = resolved(self.speller.after, self.old.path, imported.module)
            if imported.name == imported.local and holder == source.path:
                source = remove_import(source, imported, span.start)
        return source

    def _without_imports_of_cargo(self, source: Source) -> Source:
        """Those that come by way of a third file, which passes the name on."""
        original = self.namespaces.source(source.path)
        for imported in top_imports(source):
            name = imported.bound
            if original and name in self.cargo.names and self._means_the_same(original, name):
                source = remove_import(source, imported)
        return source

    def _means_the_same(self, source: Source, name: str) -> bool:
        """A `require` gives the module too, beside what it exports as a whole."""
        here, there = (list(self.namespaces.in_file(one, name)) for one in (source, self.old))
        return bool(here) and here in (there, targets_among(there))

    def _defined(self, source: Source) -> dict[str, Item]:
        return {name: item for item in self.top.items(source) for name in item.names}

    def _require_free(self, source: Source) -> None:
        cargo, bound = self.cargo, {*self._defined(source), *(one.bound for one in top_imports(source))}
        if taken := [name for name in cargo.names if name in bound]:
            raise BridgeError(f"{self.shown} has {some(taken)} already. Rename one of them first.")
        original = self.namespaces.source(source.path)
        own = {*self._defined(self.old), *(one.bound for one in top_imports(self.old))}
        hidden = [
            name
            for name in cargo.uses
            if name in bound and name not in own and not self._means_the_same(original or source, name)
        ]
        if original:
            imported = {one.bound for one in all_imports(original)}
            arriving = {*cargo.names, *(own.intersection(cargo.uses) - bound - imported)}
            unbound = arriving - {one.bound for one in top_imports(original)}
            free = {use.name for use in uses(original, unbound) if original.text(use.span)}  # a tag only implies one
            hidden += sorted(name for name in free if not self._means_the_same(original, name))
        if hidden:
            raise BridgeError(f"{some(hidden)} would mean something else in {self.shown}. Rename it there first.")
        publics = {export.public for export in self.top.exports(source)} - {"default"}  # that one takes its own name
        if taken := [
            one
            for name in cargo.names
            for one in self.top.public_names(self.old, name)
            if one in publics and one != name
        ]:
            raise BridgeError(f"{self.shown} exports {some(taken)} already.")

    def _imports(self) -> Iterator[Imported]:
        """The old file's that the moved code uses."""
        imports, path = top_imports(self.rebased), self.rebased.path
        local = [
            one
            for one in top_imports(self.old)
            if one.name != WHOLE
            and path in targets_of(self.namespaces, self.old, one._replace(name=WHOLE))
            and not self._is_submodule(one)
        ]
        stars, is_unbound = [one for one in top_imports(self.old) if one.name == EVERY], False
        for name, found in self.cargo.uses.items():
            giving = [imported for imported in imports if imported.bound == name and name not in self.cargo.needs]
            if home := next((one for one in local if one.bound == name), None):
                if home.name not in (name, "default"):
                    raise BridgeError(
                        f"The moved code calls {home.name} of {self.shown} `{name}`. Use its own name first."
                    )
                continue
            yield from dict.fromkeys(one for use in found for one in serving(self.old, use, giving))
            is_built_in = name in self.top.BUILT_IN and not may_come_from(self.namespaces, self.old, stars, name)
            is_known = giving or name in self.cargo.names or name in self.cargo.needs or is_built_in
            is_unbound = is_unbound or not is_known
        if is_unbound and not any(one.name == EVERY for one in local):
            yield from (one for one in imports if one.name == EVERY and one.form != "export")

    def _is_submodule(self, imported: Imported) -> bool:
        """As in `from . import cart`, which a package's own file needs too."""
        holders = targets_of(self.namespaces, self.old, imported._replace(name=WHOLE))
        return any(path not in holders for path in targets_of(self.namespaces, self.old, imported))

    def _has(self, source: Source, imported: Imported) -> bool:
        """Raises if the file gives the name another meaning."""
        name, original = imported.bound, self.namespaces.source(source.path)
        rivals = [one for one in top_imports(source) if name and one.bound == name]
        if not rivals and name not in self._defined(source):
            return False
        is_same = any((one.module, one.name) == (imported.module, imported.name) for one in rivals)
        if is_same or (original and self._means_the_same(original, name)):
            is_dotted = imported.name == WHOLE and imported.module.startswith(name + ".") and not is_same
            return not is_dotted and (imported.type_only or not rivals or not all(one.type_only for one in rivals))
        raise BridgeError(
            f"The moved code needs `{name}`, which means something else in {self.shown}. Rename one first."
        )

    def _first_user(self, source: Source) -> Item | None:
        """The statement that the code must come before, since it runs the code or deletes a name that it needs."""
        items, needed = self.top.items(source), set(self.cargo.names)
        direct, added = set(needed), set(needed)
        bound = {*self._defined(source), *(one.bound for one in top_imports(source))}
        every = uses(source, bound.intersection(self.cargo.uses))
        while added:  # a function that uses it counts where it is called
            every += (new := uses(source, added))
            added = {name for item in items if item.uses_among(new) for name in item.names} - needed
            needed |= added
        found = {item: item.uses_among(every) for item in items}

        has_hooks = has_class_hooks(source, Span(0, len(source.data)))

        def may_run(use: Use) -> bool:
            """Python can also run what it is handed, as it does a metaclass."""
            is_handed_on = not (use.stored or use.in_type or use.exported or (use.is_base and not has_hooks))
            return use.called or (is_handed_on and not self.top.HAS_LIVE_BINDINGS)

        def runs_it(item: Item) -> bool:
            return any(
                use.eager and (use.name in direct or (use.name in needed and may_run(use))) for use in found[item]
            )

        def deletes_a_need(item: Item) -> bool:
            return any(use.eager and use.written and use.name in self.cargo.uses for use in found[item])

        last_ones = list(takewhile(lambda item: item.is_last, reversed(items)))
        eager = self._needed_at_once()
        imports = [one for one in statements(source) if one.top and not one.first.type_only]
        giving = (
            one for one in imports if any(e.imported.bound in eager or e.imported.name == EVERY for e in one.entries)
        )
        needs = (*(item.start for item in items if eager.intersection(item.names)), *(one.span.start for one in giving))
        earliest = max(needs, default=-1)
        limits = [item for item in items if runs_it(item) or deletes_a_need(item) or item in last_ones]
        # An import below the first definition may lead to a module that needs the code.
        top = max(earliest, next((item.start for item in items if item.names and not item.is_guard), len(source.data)))
        limits += (Item(one.span, one.span.start) for one in imports if one.span.start > top)
        if not (first := min(limits, key=lambda item: item.start, default=None)) or first.start > earliest:
            return first
        if any(use.eager and use.name in direct for item in items if item.start <= earliest for use in found[item]):
            raise BridgeError(f"{self.shown} uses the moved code before it defines all that this code needs.")
        return next((item for item in items if item.start > earliest), None)
