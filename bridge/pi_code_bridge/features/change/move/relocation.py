"""What is known of a move's two modules before anything is edited. It belongs in a thread."""

from collections.abc import Callable, Collection, Sequence

from ....analysis.namespaces import Namespaces
from ....core.source import Source
from ....core.symbols import VALUE_KINDS, Symbol
from ....syntax.imports.spelling import Example, is_entry, relative, resolved
from ....syntax.modules import WHOLE
from ....syntax.modules.top_level import TopLevel
from ....syntax.moving import conventions, symbol_text
from ....syntax.moving.moves import with_files
from ....syntax.moving.python_modules import new_packages
from ....workspace.languages import language_of
from .cargo import Contents
from .importers import Speller
from .takings import Takings


class Relocation:
    def __init__(
        self,
        namespaces: Namespaces,
        top: TopLevel,
        old: Source,
        new: str,
        importers: Sequence[Source],
        shown: Callable[[str], str],
    ) -> None:
        self.namespaces, self.top, self.old, self.new, self.shown = namespaces, top, old, new, shown
        snapshot = namespaces.snapshot
        self.existing = namespaces.source(new)
        self.is_front = symbol_text.is_package_file(old.path) or is_entry(snapshot, old.path)  # of its package
        self.new_packages = new_packages(snapshot, new, old.path)
        listing = with_files(snapshot, [*self.new_packages, self.existing or Source(new, b"")])
        self.speller = Speller(namespaces, listing, [old, *importers])
        self.old_dotted, self.new_dotted = self._dotted(old.path, importers), self._dotted(new, importers)
        self.takings = Takings(namespaces, old, importers, self.old_dotted)
        self.contents = Contents(old, top, self.takings)
        self.reached: Collection[str] = ()  # names that are read from the old module in a way that has no rewriting

    def _dotted(self, path: str, importers: Sequence[Source]) -> str:
        """A module's name in strings, in a language that has such names."""
        language, snapshot = language_of(path), self.namespaces.snapshot
        if not (language and language.dotted):
            return ""
        modules = ((one, i.module) for one in importers for i in self.namespaces.scopes(one).facts.imports)
        naming = (
            (one, module)
            for one, module in modules
            if module[:1] != "." and resolved(snapshot, one.path, module) == self.old.path
        )
        importer, module = next(naming, (self.old, ""))
        return self.speller.module(importer.path, path, Example(module, self.old.path)) or ""

    def new_spellings(self, names: Sequence[str]) -> dict[str, str]:
        """Of the dotted names that lead to what moves."""
        old, new = self.old_dotted, self.new_dotted
        forms = ("{}.{}", "{}:{}", "from {} import {}") if old and new else ()
        return {form.format(old, name): form.format(new, name) for form in forms for name in names}

    def symbols(self, name: str) -> list[Symbol]:
        return [symbol for symbol in self.namespaces.scopes(self.old).named.get(name, ()) if not symbol.parents]

    def is_function_or_type(self, name: str) -> bool:
        return any(symbol.kind not in VALUE_KINDS for symbol in self.symbols(name))

    def stays_public(self, name: str) -> bool:
        """Whether the old module must go on offering it: to other projects, to a framework, or so that it is loaded."""
        old, symbols, root = self.old, self.symbols(name), self.namespaces.snapshot.root
        is_model = conventions.is_application_file(old.path) and any(symbol.bases for symbol in symbols)
        is_expected = conventions.is_found_by_name(name, relative(old.path, root), relative(self.new, root))
        if name in self.reached or is_model or is_expected or any(map(symbol_text.registers, symbols)):
            return True
        if self.is_function_or_type(name) and self.takings.is_pickled(name):
            return True
        if not any(export.local == name for export in self.top.exports(old)):
            return False
        return self.is_front or bool(self.takings.of("__all__")) or any(map(self._passes_it_on, self.takings.importers))

    def _passes_it_on(self, source: Source) -> bool:
        """As one object, so that any of its names may be read from it."""
        imports = (entry.imported for _, entry in self.takings.imports(source))
        if any(one.name == WHOLE and one.form in ("export", "inline") for one in imports):
            return True
        return self.top.HAS_LIVE_BINDINGS and self.takings.passes_it_around(source)
