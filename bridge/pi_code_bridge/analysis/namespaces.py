"""What a name means where it stands, by definitions and imports alone. Every method belongs in a thread."""

import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..core.found import unique
from ..core.source import Source, Span
from ..core.symbols import (
    CALLABLE_KINDS,
    COMPONENT,
    OPTION_KINDS,
    TYPE_KINDS,
    VALUE_KINDS,
    Import,
    Symbol,
    Target,
)
from ..syntax.import_text import exported_word, is_whole_export
from ..syntax.imports import resolve_import
from ..syntax.php_names import namespace_at
from ..syntax.surroundings import is_in_own_value, names_destructor
from ..workspace.context import Context
from ..workspace.files import Snapshot
from ..workspace.languages import family_of, language_of, package_of
from .catalog import Catalog


class Module(NamedTuple):
    """As one file imports it."""

    importer: Source
    name: str
    paths: tuple[str, ...]  # none for a folder that has no file of its own


class External(NamedTuple):
    """Something that is imported from outside the project."""

    name: str


Meaning = Target | Module | External


class Namespaces:
    def __init__(self, catalog: Catalog, snapshot: Snapshot) -> None:
        self.catalog = catalog
        self.snapshot = snapshot
        self.scopes = catalog.scopes
        self.definitions = lru_cache(maxsize=256)(self._definitions)
        self.in_module = lru_cache(maxsize=4096)(lambda module, name: self._in_module(module, name, Span(0, 0), set()))
        self._packages: dict[tuple[str, str], str] = {}
        self._in_file: dict[tuple[Source, str], Sequence[Meaning]] = {}

    def source(self, path: str) -> Source | None:
        content = self.snapshot.entries[path].content() if path in self.snapshot.entries else None
        return content if isinstance(content, Source) else None

    def _definitions(self, name: str, family: str | None) -> list[Target]:
        """All of that name in the project's files of one language family."""
        sources = (s for s in self.catalog.definers(self.snapshot, name, None).items if family_of(s.path) == family)
        return [Target(source, symbol) for source in sources for symbol in self.scopes(source).named.get(name, ())]

    def at(self, source: Source, name: str, offset: int) -> Sequence[Meaning]:
        """A bare name, from the innermost scope outwards. Empty if nothing says what it is."""
        scopes = self.scopes(source)
        named = scopes.named.get(name, ())
        visible = [symbol for symbol in named if not is_in_own_value(source, symbol, offset)]
        nested = [symbol for symbol in visible if symbol.depth and symbol.kind != "constructor"]
        nested = [symbol for symbol in nested if not names_destructor(source, symbol.name_span)]
        around = scopes.at(offset) if nested else []
        for scope in around:
            # The code of a method does not see its class's names; the header of a nested type or method does.
            bodies = (s.body for s in around if s.depth > scope.depth and s.kind in CALLABLE_KINDS)
            if scope.kind in TYPE_KINDS and any(body and body.start <= offset for body in bodies):
                inside = [s for s in nested if s.kind in TYPE_KINDS and _sees_members(source)]
            else:
                inside = nested if scope.kind not in TYPE_KINDS or _has_class_scope(source) else []
            if found := [Target(source, symbol) for symbol in inside if scopes.holder(symbol) == scope]:
                return found
        if named and not visible:
            return self.imported(source, name)
        if family_of(source.path) == "ruby" and name[:1].isupper():
            return self._ruby_constant(source, name, offset)
        return self.in_file(source, name) or self._without_import(source, name, offset)

    def _ruby_constant(self, source: Source, name: str, offset: int) -> Sequence[Target]:
        """That of the nearest class or module around it, wherever that was opened. An ancestor's is left open."""
        around = (one for one in self.scopes(source).at(offset) if one.kind in ("class", "module"))
        homes = ((*one.parents, one.name) for one in around if one.name_span.end <= offset)
        namesakes = self.definitions(name, "ruby")
        found = ([one for one in namesakes if one.symbol.parents == home] for home in (*homes, ()))
        return next(filter(None, found), [])

    def php_namespace(self, one: Target) -> tuple[str, ...]:
        return namespace_at(self.scopes(one.source).facts, one.symbol.span.start)

    def in_file(self, source: Source, name: str) -> Sequence[Meaning]:
        """At the top of a file: its own definitions, else what it imports under the name."""
        if (source, name) not in self._in_file:
            self._in_file[source, name] = self._in_file_once(source, name, set())
        return self._in_file[source, name]

    def _in_file_once(self, source: Source, name: str, seen: set[tuple[str, str]]) -> Sequence[Meaning]:
        if (source.path, name) in seen:
            return []
        seen.add((source.path, name))
        own = [Target(source, symbol) for symbol in self.scopes(source).named.get(name, ()) if not symbol.parents]
        own = [target for target in own if target.symbol.kind not in ("impl", COMPONENT)]
        if own and (language := language_of(source.path)) and language.instance_scope:
            # A variable or an import hides the component's prop or option of the same name.
            variables = [target for target in own if target.symbol.kind not in OPTION_KINDS]
            own = variables or ([] if self.imported(source, name, None, set(seen)) else own)
        # `const { a } = library` and `mod a;` only pass on what is defined elsewhere.
        if any(not target.symbol.secondary for target in own):
            return own
        return self.imported(source, name, None, seen) or own

    def imported(
        self, source: Source, name: str, only: Import | None = None, seen: set[tuple[str, str]] | None = None
    ) -> Sequence[Meaning]:
        imports, seen = [only] if only else self.scopes(source).facts.imports, seen or set()
        found: list[Meaning] = []
        for statement in imports:
            for there, here in statement.names:
                if here == name:
                    found += (
                        self.whole(source, statement, seen)
                        if there == "*"
                        else self._taken(source, statement, there, seen)
                    )
            if not statement.names and self._bound_name(source, statement) == name:
                whole = (
                    name
                    if statement.module.startswith(f"{name}.") and "/" not in statement.module
                    else statement.module
                )
                module = self.module(source, whole, statement.span)
                is_ours = self._is_ours(module) or resolve_import(self.snapshot, source, statement)
                found.append(module if is_ours else External(whole))
        for statement in () if found else reversed(imports):
            if ("*", "*") in statement.names:
                module = self.module(source, statement.module, statement.span)
                found += self._in_module(module, name, None, seen) or self._in_type(module, name)
        return unique(found)

    def whole(self, source: Source, statement: Import, seen: set[tuple[str, str]] | None = None) -> Sequence[Meaning]:
        """The module of an import, after whatever CommonJS puts in its place."""
        module = self.module(source, statement.module, statement.span)
        if not self._is_ours(module):
            return [External(module.name)]
        files = filter(None, map(self.source, module.paths))
        return [*(one for file in files for one in self._as_whole(file, seen or set())), module]

    def _taken(self, source: Source, statement: Import, name: str, seen: set[tuple[str, str]]) -> Sequence[Meaning]:
        module = self.module(source, statement.module, statement.span)
        members = self._in_module(module, name, statement.span, seen) or self._in_block(module, name)
        members = members or self._in_type(module, name)
        return members if members or self._is_ours(module) else [External(f"{module.name}.{name}")]

    def _in_block(self, module: Module, name: str) -> Sequence[Target]:
        """Of a Rust module that is written out, as `mod cart { … }` is."""
        if family_of(module.importer.path) != "rust":
            return []
        steps = module.name.split("::")
        held = [one for one in self.definitions(name, "rust") if one.symbol.parents[-1:] == (steps[-1],)]
        beside = [one for one in held if one.source == module.importer]
        return beside or (held if steps[0] in ("crate", "super", "self") else [])

    def _in_type(self, module: Module, name: str) -> Sequence[Meaning]:
        """Java imports from a type too: a static member, or a nested type."""
        steps = module.name.split(".") if family_of(module.importer.path) == "java" else []
        if (outer := next((index for index, step in enumerate(steps) if step[:1].isupper()), None)) is None:
            return []
        home = self.module(module.importer, ".".join(steps[: outer + 1]), Span(0, 0))
        meanings = self._in_module(home, steps[outer], None, set())
        for step in (*steps[outer + 1 :], name):
            meanings = [inner for meaning in meanings for inner in self.inside(meaning, step)]
        return meanings

    def _bound_name(self, source: Source, statement: Import) -> str:
        """`a` for Python's `import a.b`; in Go, the name that the imported package gives itself."""
        language = language_of(source.path)
        if not (language and language.shares_folder):
            return statement.module.partition(".")[0] if language and language.dotted else ""
        from ..syntax.modules.go import package_name, usual_name  # its package is slow to import

        key = os.path.dirname(source.path), statement.module
        if key not in self._packages:
            files = filter(None, map(self.source, resolve_import(self.snapshot, source, statement)))
            declared = (one.text(name) for one in files if (name := package_name(one)))
            own = (name for name in declared if name != "main" and not name.endswith("_test"))
            self._packages[key] = next(own, "") or usual_name(statement.module)
        return self._packages[key]

    def module(self, importer: Source, name: str, span: Span) -> Module:
        return Module(
            importer, name, tuple(resolve_import(self.snapshot, importer, Import(name, (), span), with_itself=True))
        )

    def _in_module(self, module: Module, name: str, span: Span | None, seen: set[tuple[str, str]]) -> Sequence[Meaning]:
        """Its own name or, given the `span` of the statement that asks, a module below it."""
        for source in filter(None, map(self.source, module.paths)):
            found = self.exported(source, name, seen)
            if found and not all(isinstance(one, Target) and one.symbol.kind == "module" for one in found):
                return found
        if span is None:
            return []
        paths = resolve_import(
            self.snapshot, module.importer, Import(module.name, ((name, name),), span), with_itself=True
        )
        language = language_of(module.importer.path)
        if not language or set(paths) <= set(module.paths):
            return []
        if language.implicit:  # a class has a file of its own name
            return [one for source in filter(None, map(self.source, paths)) for one in self.in_file(source, name)]
        separator = "" if module.name.endswith(".") else "." if language.dotted else "::"
        return [Module(module.importer, module.name + separator + name, tuple(paths))]

    def exported(self, source: Source, name: str, seen: set[tuple[str, str]] | None = None) -> Sequence[Meaning]:
        """What another file gets under the name: also through `export default a` and `export { a as name }`."""
        facts, seen = self.scopes(source).facts, seen or set()
        if name == "default" and facts.symbols and facts.symbols[0].kind == COMPONENT:
            return [Target(source, facts.symbols[0])]
        if other := self._exported_in_its_place(source, name):
            return self._in_file_once(source, other, seen)
        if found := self._in_file.get((source, name)) or self._in_file_once(source, name, seen):
            return found
        for export in (export for export in facts.exports if export.name == name):
            if word := exported_word(source, export.span):
                return self._in_file_once(source, word, seen)
        return self._as_whole(source, seen) if name == "default" else []

    def _exported_in_its_place(self, source: Source, name: str) -> str:
        """`a` after `export { a as name }` or `exports.name = a`, though the file has a `name` of its own."""
        scopes = self.scopes(source)
        own = [one.name_span for one in scopes.named.get(name, ())] if family_of(source.path) == "javascript" else ()
        listed = (one.span for one in scopes.facts.exports if own and one.name == name and one.span not in own)
        words = (exported_word(source, span) for span in listed if not is_whole_export(source, span))
        return next((word for word in words if word != name and word in scopes.named), "")

    def _as_whole(self, source: Source, seen: set[tuple[str, str]]) -> Sequence[Meaning]:
        """What a CommonJS module itself is."""
        exports = self.scopes(source).facts.exports if family_of(source.path) == "javascript" else ()
        whole = next((one for one in exports if is_whole_export(source, one.span)), None)
        return self._in_file_once(source, whole.name, seen) if whole else []

    def imported_names(self, source: Source) -> set[str]:
        return self.scopes(source).imported_names

    def may_be_ours(self, imported: str) -> bool:
        """An import that is not resolved, but starts like a relative path, an alias or one of the project's folders."""
        top = imported.replace("::", ".").replace("/", ".").partition(".")[0]
        return top in ("", "@", "~", "crate") or top.startswith(("#", "$")) or top in self._top_folders

    @cached_property
    def _top_folders(self) -> set[str]:
        depth = self.snapshot.root.count(os.sep) + 1
        return {part for path in self.snapshot.entries for part in path.split(os.sep)[:-1][depth : depth + 1]}

    @staticmethod
    def _is_ours(module: Module) -> bool:
        return bool(module.paths) or module.name.startswith(".")

    def _without_import(self, source: Source, name: str, offset: int) -> Sequence[Target]:
        """Where files see each other anyway: the file's neighbours first, then the whole project."""
        language = language_of(source.path)
        if not language or not language.implicit:
            return []
        tops = [target for target in self.definitions(name, language.family) if self.is_top_level(target)]
        if language.family == "php":
            home = namespace_at(self.scopes(source).facts, offset)
            tops = [one for one in tops if one.symbol.kind != "namespace"]
            return next(filter(None, ([t for t in tops if self.php_namespace(t) == at] for at in (home, ()))), [])
        folder = os.path.dirname(source.path)
        beside = [target for target in tops if os.path.dirname(target.source.path) == folder]
        beside = beside or [target for target in tops if package_of(target.source.path) == package_of(source.path)]
        return beside if language.shares_folder and beside else [top for top in tops if top.symbol.exported]

    def is_top_level(self, target: Target) -> bool:
        """Outside any type or function, though perhaps in a namespace."""
        symbol, holder = target.symbol, self.scopes(target.source).holder(target.symbol)
        in_namespace = holder is None or holder.kind in ("module", "namespace") or symbol.kind == "member"
        return in_namespace and not symbol.local and symbol.kind not in ("method", "field", "constructor", "impl")

    def dotted(self, source: Source, names: Sequence[str], offset: int) -> Sequence[Meaning]:
        """`a.b.C`, through modules and nested definitions."""
        meanings = self.at(source, names[0], offset)
        for name in names[1:]:
            meanings = [inner for meaning in meanings for inner in self.inside(meaning, name)]
        return meanings

    def inside(self, meaning: Meaning, name: str) -> Sequence[Meaning]:
        """For a type, only what its own file gives it: `Hierarchy` knows the rest."""
        if isinstance(meaning, External):
            return [External(f"{meaning.name}.{name}")]
        if isinstance(meaning, Module):
            return self.in_module(meaning, name)
        source, symbol = meaning
        if symbol.kind in VALUE_KINDS:
            return []
        parents = (*symbol.parents, symbol.name)
        if family_of(source.path) == "ruby" and name[:1].isupper():  # any file can open it again
            return [one for one in self.definitions(name, "ruby") if one.symbol.parents == parents]
        namesakes = self.scopes(source).named.get(name, ())
        held = [one for one in namesakes if one.parents == parents]
        # Two classes of one name, as in the branches of an `if`, each have their own.
        return [Target(source, one) for one in held if symbol.span.covers(one.span) or not self._is_held(source, one)]

    def _is_held(self, source: Source, symbol: Symbol) -> bool:
        holders = self.scopes(source).at(symbol.span.start)
        return any(holder.kind in TYPE_KINDS and holder != symbol for holder in holders)


def _sees_members(source: Source) -> bool:
    return bool((language := language_of(source.path)) and language.implicit_self)


def _has_class_scope(source: Source) -> bool:
    return bool((language := language_of(source.path)) and (language.class_scope or language.implicit_self))


@lru_cache(maxsize=1)
def _of_snapshot(catalog: Catalog, snapshot: Snapshot) -> Namespaces:
    return Namespaces(catalog, snapshot)


async def namespaces_of(ctx: Context) -> Namespaces:
    return _of_snapshot(ctx.workspace.service(Catalog), await ctx.snapshot())


def targets_among(meanings: Sequence[object]) -> list[Target]:
    return [meaning for meaning in meanings if isinstance(meaning, Target)]
