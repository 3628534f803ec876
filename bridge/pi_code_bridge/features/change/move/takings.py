"""What other files take from one module, and how. It belongs in a thread."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ....analysis.namespaces import Meaning, Module, Namespaces
from ....analysis.patching import is_patched
from ....core.found import unique
from ....core.memo import cached_method
from ....core.source import Location, Source, Span
from ....core.symbols import Import
from ....syntax.imports import resolve_import
from ....syntax.modules import EVERY, WHOLE, Entry, Imported, Statement, Use, statements, uses
from ....syntax.modules.ecma_comments import documented_imports
from ....syntax.modules.ecma_names import is_plain_script
from ....syntax.moving import symbol_text
from ....syntax.moving.dotted_names import loads_by_name
from ....syntax.moving.module_files import module_word
from ....syntax.moving.packaging import is_entry_point
from ....syntax.moving.path_strings import is_prose, is_record
from ....workspace.languages import family_of
from ....workspace.paths import is_built
from ....workspace.vocabulary import holding
from .module_objects import chains_ending, is_in_class, is_outside_imports, lookups_in_package

_STAR = re.compile(rb"(?:import|export|type)[\s\\/]*+\*")


class Taking(NamedTuple):
    how: Literal["import", "member", "string", "listed"]  # the last: among other names, in a comment's import
    source: Source
    name: Span  # for an import, its entry
    module: Span  # what names the module: the path in an import or a string, or the qualifier
    imported: Imported | None = None  # the import itself, or the one that gives the qualifier
    replaces: bool = False  # it gives the module's name another value, as a test's patch does

    @property
    def location(self) -> Location:
        return Location(self.source, self.name)


class Takings:
    def __init__(self, namespaces: Namespaces, module: Source, importers: Sequence[Source], dotted: str) -> None:
        """`dotted` is the module's name in strings, if it has one."""
        self._namespaces, self._module, self._dotted = namespaces, module, dotted
        self._word = os.fsencode(module_word(module.path))
        self.importers = importers

    def imports(self, source: Source) -> Iterator[tuple[Statement, Entry]]:
        """Those of the file that lead to the module."""
        for statement in statements(source):
            for entry in statement.entries:
                if self._module.path in targets_of(self._namespaces, source, entry.imported):
                    yield statement, entry

    @cached_property
    def stars(self) -> list[tuple[Source, Imported]]:
        starred = (source for source in self.importers if _STAR.search(source.data))
        return [(one, e.imported) for one in starred for _, e in self.imports(one) if e.imported.name == EVERY]

    @cached_property
    def is_imported_whole(self) -> bool:
        """In JavaScript, nothing else can put the module in a variable."""
        found = (entry.imported for source in self.importers for _, entry in self.imports(source))
        return any(one.name == WHOLE and (one.local or one.form == "inline") for one in found)

    def is_handed_around(self, readers: Sequence[Source]) -> bool:
        """Whether the module can be in a variable of these files: it is passed on, or loaded by its name."""
        if any(map(self.passes_it_around, self.importers)):
            return True
        if not self._dotted:
            return False
        if self._is_handed_on_by_others() or any(lookups_in_package(self._namespaces, self._module.path)):
            return True
        quoted = (quote + self._dotted.encode() + quote for quote in (b'"', b"'"))
        naming = [one for text in quoted for one in self._namespaces.snapshot.containing(text).items]
        return any(map(loads_by_name, (*readers, *naming))) or ("." in self._dotted and bool(naming))

    @cached_property
    def naming(self) -> list[Source]:
        """The text files that import it or hold its name. Looking through these spares a scan of the project."""
        return list(unique((*self._namespaces.snapshot.containing(self._word, code=False).items, *self.importers)))

    @cached_property
    def _aliases(self) -> list[tuple[str, Location]]:
        """What the Python files that import the module itself call it."""
        imports = ((s, one) for s in self.importers for one in self._namespaces.scopes(s).facts.imports)
        return [(alias, Location(s, one.span)) for s, one in imports if (alias := _alias_for(one, self._dotted))]

    def _is_handed_on_by_others(self) -> bool:
        """A class holds it, or a file passes around what an importer calls it."""
        if any(is_in_class(self._namespaces, *at) for _, at in self._aliases):
            return True
        for alias in dict(self._aliases):
            sources = self._namespaces.snapshot.containing(alias.encode(), code=False).items
            if any(self.passes_it_around(one) for one in sources if one.path.endswith(".py")):
                return True
        return False

    def passes_it_around(self, source: Source) -> bool:
        """Whether the file uses the module as an object, and not just to read a name from it."""
        if self._dotted and not self._may_pass_it_around(source):
            return False
        bare = (span for use, span, _ in self.module_uses(source) if all(m.start < span.end for m in use.members))
        return any(not symbol_text.quoted_member(source, span) for span in bare)

    def _may_pass_it_around(self, source: Source) -> bool:
        """By a Python file's words and facts, which spares most files a parse."""
        facts, known = self._namespaces.scopes(source).facts, {os.fsdecode(self._word), *dict(self._aliases)}
        bound = {here: there for one in facts.imports for there, here in one.names}
        starts = {*bound, *(one.module.partition(".")[0] for one in facts.imports)}
        for name in known.union(here for here, there in bound.items() if there in known or there == EVERY != here):
            for start, chain in chains_ending(source, name, is_last=True):
                is_use = chain[0] in starts and is_outside_imports(facts, start)
                if is_use and self._is_meant_by(source, chain):
                    return True
        return False

    def is_pickled(self, name: str) -> bool:
        """Stored data names a class by the module that defined it."""
        naming = holding(self.naming, self._dotted.encode()) if self._dotted else ()
        return any(symbol_text.holds_pickle(source, self._dotted, name) for source in naming)

    def is_entry_point(self, name: str) -> bool:
        """An installed copy of the project's metadata has the old place until the project is installed again."""
        return any(is_entry_point(one.source, one.module) for one in self.of(name) if one.how == "string")

    def is_read_from_either(self, name: str) -> bool:
        """Through a name that a condition gives to this module or to another."""
        for source in (source for source in self.importers if source.holds(f".{name}".encode())):
            aliases = {entry.imported.bound for one, entry in self.imports(source) if not one.top}
            read = aliases.intersection(first for first, *_ in symbol_text.qualifiers(source, name))
            if any(_has_rivals(source, alias) for alias in read):
                return True
        return False

    def is_taken(self, name: str) -> bool:
        return bool(self.of(name)) or any(self.uses_from_star(source, name) for source, _ in self.stars)

    def uses_from_star(self, source: Source, name: str) -> bool:
        facts = self._namespaces.scopes(source)
        is_bound = any(here == name for one in facts.facts.imports for _, here in one.names)
        is_defined = any(not symbol.parents for symbol in facts.named.get(name, ()))
        return not is_bound and not is_defined and bool(uses(source, [name]))

    @cached_method
    def of(self, name: str) -> list[Taking]:
        found = list[Taking]()
        for source in self.importers:
            if self._may_import(source, name):
                named = (entry for _, entry in self.imports(source) if entry.imported.name == name)
                found += (
                    Taking("import", source, e.span, e.module_span, e.imported)
                    for e in named
                    if self._is_member(source, e)
                )
        return [*found, *self._qualified(name)]

    def patches_of(self, name: str) -> list[Taking]:
        """No import is one, so the importers need no parse."""
        return [one for one in self._qualified(name) if one.replaces]

    @cached_method
    def _qualified(self, name: str) -> list[Taking]:
        snapshot, found = self._namespaces.snapshot, list[Taking]()
        family = family_of(self._module.path)
        for source in holding(self.naming, name.encode()):
            if is_built(shown := snapshot.project_path(source.path)):
                continue
            if family_of(source.path) == family and self._may_be_qualified(source, name):
                found += self._members(source, name)
            if family == "javascript" and is_plain_script(source.path):
                found += self._documented(source, name)
            if self._dotted and source.holds(self._dotted.encode()) and not (is_prose(shown) or is_record(shown)):
                facts = self._namespaces.scopes(source).facts
                for module, span in symbol_text.qualified_strings(source, facts, self._dotted, name):
                    replaces = is_patched(self._namespaces, Location(source, module))
                    found.append(
                        Taking(
                            "string", source, span, module, None, replaces and not symbol_text.continues(source, span)
                        )
                    )
        return found

    def _documented(self, source: Source, name: str) -> Iterator[Taking]:
        for span, module, is_alone in documented_imports(source, self._namespaces.scopes(source).facts, name):
            imported = Imported(source.text(module), name, "", "inline", type_only=True)
            if self._module.path in targets_of(self._namespaces, source, imported):
                yield Taking("import" if is_alone else "listed", source, span, module, imported)

    def _may_import(self, source: Source, name: str) -> bool:
        """Python's facts list every imported name, which spares most files a parse."""
        if family_of(source.path) != "python":
            return name == "default" or source.holds(name.encode())
        imports = self._namespaces.scopes(source).facts.imports
        naming = (one for one in imports if any(there == name for there, _ in one.names))
        holders = (resolve_import(self._namespaces.snapshot, source, one._replace(names=())) for one in naming)
        return any(self._module.path in paths for paths in holders)

    def _is_member(self, source: Source, entry: Entry) -> bool:
        """False for `from package import module`."""
        return self._module.path in targets_of(self._namespaces, source, entry.imported._replace(name=WHOLE))

    def _may_be_qualified(self, source: Source, name: str) -> bool:
        """By the words before it, which spares most files a parse."""
        return any(self._is_meant_by(source, chain) for chain in symbol_text.qualifiers(source, name))

    def _is_meant_by(self, source: Source, chain: Sequence[str]) -> bool:
        meanings = self._namespaces.imported(source, chain[0])
        for member in chain[1:]:
            meanings = self._inside(meanings, member)
        return self._is_among(meanings)

    def _inside(self, meanings: Sequence[Meaning], member: str) -> list[Meaning]:
        return [inner for one in meanings if isinstance(one, Module) for inner in self._namespaces.inside(one, member)]

    def _is_among(self, meanings: Sequence[Meaning]) -> bool:
        return any(isinstance(one, Module) and self._module.path in one.paths for one in meanings)

    def _members(self, source: Source, name: str) -> Iterator[Taking]:
        for use, module, imported in self.module_uses(source):
            member = next((span for span in use.members if span.start >= module.end), None)
            quoted = None if member else symbol_text.quoted_member(source, module)
            if (span := member or quoted) and source.text(span) == name:
                if quoted:
                    replaces = is_patched(self._namespaces, Location(source, module))
                else:
                    replaces = symbol_text.is_given_a_value(source, span)
                yield Taking("member", source, span, module, imported, replaces)

    @cached_method
    def module_uses(self, source: Source) -> list[tuple[Use, Span, Imported]]:
        """Each expression that is the module itself, with the import that it starts from."""
        namespaces, found = self._namespaces, []
        facts = namespaces.scopes(source).facts
        bound = {here for one in facts.imports for _, here in one.names if here != EVERY}
        bound.update(one.module.partition(".")[0] for one in facts.imports)
        roots = {name for name in bound if any(isinstance(one, Module) for one in namespaces.imported(source, name))}
        if not roots:
            return []
        for use in uses(source, roots):
            meanings, end = namespaces.imported(source, use.name), use.span.end
            for member in (*use.members, None):
                if self._is_among(meanings):
                    if imported := self._binding(source, use):
                        found.append((use, Span(use.span.start, end), imported))
                    break
                if member:
                    meanings, end = self._inside(meanings, source.text(member)), member.end
        return found

    def _binding(self, source: Source, use: Use) -> Imported | None:
        if _has_rivals(source, use.name):
            return None
        visible = (one for one in statements(source) if not one.function or one.function.covers(use.span))
        imports = [entry.imported for one in visible for entry in one.entries if entry.imported.bound == use.name]
        direct = (one for one in imports if self._module.path in targets_of(self._namespaces, source, one))
        return next(direct, imports[-1] if imports else None)


def _alias_for(statement: Import, dotted: str) -> str:
    """The last name by which the file then knows the module, if the statement gives it a module of that name."""
    word = dotted.rpartition(".")[2]
    if statement.module == dotted and not statement.names:
        return word
    is_whole = statement.module == dotted
    giving = (here for there, here in statement.names if there == word or (is_whole and there == EVERY != here))
    return next(giving, "")


def _has_rivals(source: Source, name: str) -> bool:
    """Whether imports outside functions give the name to several modules. `import a.b` and `import a.c` do not."""
    imports = (entry.imported for one in statements(source) if not one.function for entry in one.entries)
    giving = [one for one in imports if one.bound == name and not one.type_only]
    return len({(one.module, one.name) for one in giving if one.name or not one.module.startswith(name + ".")}) > 1


def targets_of(namespaces: Namespaces, source: Source, imported: Imported, with_itself: bool = False) -> list[str]:
    names = ((imported.name, imported.local),) if imported.name not in (WHOLE, EVERY) else ()
    return resolve_import(namespaces.snapshot, source, Import(imported.module, names, Span(0, 0)), with_itself)


def may_come_from(namespaces: Namespaces, source: Source, stars: Sequence[Imported], name: str) -> bool:
    """By one of these of the file's `import *`. What a module outside the project gives is not known."""
    is_unknown = not all(targets_of(namespaces, source, one) for one in stars)
    return bool(stars) and ((is_unknown and name.islower()) or bool(namespaces.imported(source, name)))
