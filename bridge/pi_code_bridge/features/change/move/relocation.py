"""What is known of a move's two modules before anything is edited. It belongs in a thread."""

import os
from collections.abc import Callable, Collection, Sequence

from ....analysis.fixtures import fixture_decorator
from ....analysis.namespaces import Namespaces
from ....core.source import Source
from ....core.symbols import VALUE_KINDS, Symbol
from ....syntax.imports.spelling import Example, dotted_from, is_entry, is_package, module_place, relative, resolved
from ....syntax.modules import WHOLE, top_imports
from ....syntax.modules.ecma_items import is_common
from ....syntax.modules.top_level import TopLevel
from ....syntax.moving import conventions, symbol_text
from ....syntax.moving.module_files import is_package_file, module_word
from ....syntax.moving.moves import Moves, with_files
from ....syntax.moving.python_modules import new_packages
from ....workspace.languages import language_of
from ....workspace.paths import is_inside
from .cargo import Cargo, Contents
from .importers import Speller
from .runner_context import RunnerContext, is_used_unasked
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
        self.is_front = is_package_file(old.path) or is_entry(snapshot, old.path)  # of its package
        self.new_packages = new_packages(snapshot, new, old.path)
        listing = with_files(snapshot, [*self.new_packages, self.existing or Source(new, b"")])
        importer, example = self._naming(importers)
        self.speller = Speller(
            namespaces, listing, [old, *importers], example if example.module and not importers else Example()
        )
        is_dotted = bool((language := language_of(old.path)) and language.dotted)
        self.fixtures = language.fixtures if language else None
        dotted = (self.speller.module(importer, path, example) if is_dotted else "" for path in (old.path, new))
        self.old_dotted, self.new_dotted = (name or "" for name in dotted)  # the modules' names in strings
        self.takings = Takings(namespaces, old, importers, self.old_dotted)
        self.contents = Contents(old, top, self.takings)
        self.reached: Collection[str] = ()  # names that are read from the old module in a way that has no rewriting

    def _naming(self, importers: Sequence[Source]) -> tuple[str, Example]:
        """A file that gives the old module's whole dotted name, and that name. It shows where names start."""
        path, snapshot = self.old.path, self.namespaces.snapshot
        if not ((language := language_of(path)) and language.dotted):
            return path, Example()
        for source in importers:
            for module in (one.module for one in self.namespaces.scopes(source).facts.imports):
                if module[:1] != "." and resolved(snapshot, source.path, module) == path:
                    return source.path, Example(module, path)
        # Outside a package, only a string can show that the folder is part of the name.
        whole = "" if is_package(snapshot, os.path.dirname(path)) else dotted_from(snapshot.root, module_place(path))
        if whole and "." in whole and (naming := snapshot.containing(whole.encode(), code=False).items):
            return naming[0].path, Example(whole, path)
        return path, Example("", path)

    def as_file_move(self) -> Moves:
        """As if all of the old file went to the new place."""
        before, old = self.namespaces, self.old.path
        return Moves(before.snapshot, self.speller.after, before.catalog.facts, old, self.new, {old: self.new})

    def new_spellings(self, names: Sequence[str]) -> dict[str, str]:
        """Of the dotted names that lead to what moves."""
        old, new = self.old_dotted, self.new_dotted
        forms = ("{}.{}", "{}:{}", "from {} import {}") if old and new else ()
        return {form.format(old, name): form.format(new, name) for form in forms for name in names}

    def symbols(self, name: str) -> list[Symbol]:
        return [symbol for symbol in self.namespaces.scopes(self.old).named.get(name, ()) if not symbol.parents]

    def renamed_exports(self, names: Sequence[str]) -> dict[str, str]:
        """A default export takes its own name in a file that has another default."""
        existing, exported = self.existing, self.namespaces.exported
        if not existing or all(one.name != "default" for one in self.namespaces.scopes(existing).facts.exports):
            return {}
        if exported(existing, "default") == exported(self.old, "default"):
            return {}
        return {
            one.public: one.local
            for one in self.top.exports(self.old)
            if one.public == "default" and one.local in names
        }

    def is_function_or_type(self, name: str) -> bool:
        return any(symbol.kind not in VALUE_KINDS for symbol in self.symbols(name))

    def imported_by_destination(self) -> list[str]:
        return [entry.imported.name for _, entry in self.takings.imports(self.existing)] if self.existing else []

    def is_shared_fixture(self, name: str) -> bool:
        """It goes to a `conftest.py` above its file, where its tests find it without an import."""
        (folder, file), rules = os.path.split(self.new), self.fixtures
        if not (rules and file == rules.shared_file and is_inside(self.old.path, folder)):
            return False
        return any(fixture_decorator(symbol, rules) for symbol in self.symbols(name))

    def serves_only(self, name: str, cargo: Cargo) -> bool:
        """It is a fixture in a file of tests, and none of those that stay gets it."""
        old, rules, tests = self.old, self.fixtures, self.namespaces.scopes(self.old).facts.tests
        fixtures = [one for one in self.symbols(name) if rules and fixture_decorator(one, rules)]
        if not (rules and fixtures and tests) or any(is_used_unasked(old, one) for one in fixtures):
            return False
        rest = "\n".join(old.text(item.span) for item in self.contents.items if item not in cargo.items)
        asked = RunnerContext(self.namespaces, old, rules).asked_for(rest).values()
        return name not in self.reached and all(one.symbol not in fixtures for one in asked)

    def stays_public(self, name: str) -> bool:
        """Whether the old module must go on offering it: to other projects, to a framework, or so that it is loaded."""
        if self.is_shared_fixture(name):
            return False
        old, symbols, root = self.old, self.symbols(name), self.namespaces.snapshot.root
        is_model = conventions.is_application_file(old.path) and any(symbol.bases for symbol in symbols)
        is_expected = conventions.is_found_by_name(name, relative(old.path, root), relative(self.new, root))
        if name in self.reached or is_model or is_expected or any(map(symbol_text.registers, symbols)):
            return True
        if self.is_function_or_type(name) and self.takings.is_pickled(name):
            return True
        if self.takings.is_entry_point(name) or self.takings.is_read_from_either(name) or self._looks_it_up(name):
            return True
        if not any(export.local == name for export in self.top.exports(old)):
            return False
        return self.is_front or bool(self.takings.of("__all__")) or any(map(self._passes_it_on, self.takings.importers))

    def is_passed_on(self, path: str, name: str) -> bool:
        """Whether other files may look for an imported name at the top of this Python file."""
        if path == self.old.path:
            return self.stays_public(name)
        namespaces, source = self.namespaces, self.namespaces.source(path)
        if not source or all(one.bound != name for one in top_imports(source)):
            return False
        if is_package_file(path):
            return True
        word = module_word(path)
        naming = namespaces.snapshot.containing(os.fsencode(word)).items
        is_in_string = namespaces.snapshot.containing(os.fsencode(f"{word}.{name}"), code=False).items
        return bool(is_in_string) or Takings(namespaces, source, naming, "").is_taken(name)

    def _looks_it_up(self, name: str) -> bool:
        """In JavaScript, `this` is the module only in a function that CommonJS exports."""
        if self.top.HAS_LIVE_BINDINGS and not (is_common(self.old) and self.top.public_names(self.old, name)):
            return False
        return symbol_text.looks_itself_up(self.old, name)

    def _passes_it_on(self, source: Source) -> bool:
        """As one object, so that any of its names may be read from it."""
        if not self.top.HAS_LIVE_BINDINGS:
            return False
        imports = (entry.imported for _, entry in self.takings.imports(source))
        is_whole = any(one.name == WHOLE and one.form in ("export", "inline") for one in imports)
        return is_whole or self.takings.passes_it_around(source)
