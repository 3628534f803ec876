"""Imports the names that a new type, default or value brings into a file. It belongs in a thread."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ....analysis.inference import Inference
from ....analysis.namespaces import External
from ....core.source import Source, Span
from ....syntax.dialects import dialect_of
from ....syntax.modules import WHOLE, Imported, add_import, statements
from ....syntax.modules.editing import DIALECTS
from ....workspace.languages import family_of

Mention = tuple[str, Span]
_MAX_DONORS = 40


class Importer:
    """It imports from packages, and from modules that the file imports already, which can close no cycle."""

    def __init__(self, inference: Inference, home: Source) -> None:
        self._inference, self._namespaces, self._home = inference, inference.namespaces, home

    def is_known(self, source: Source, name: str, offset: int) -> bool:
        dialect = dialect_of(source.path)
        return bool(
            (dialect and name in (dialect.predeclared or ()))
            or any(entry.imported.bound == name for one in statements(source) for entry in one.entries)
            or self._inference.locals(source, name, offset)
            or self._inference.member_in_scope(source, name, offset)
            or self._namespaces.at(source, name, offset)
        )

    def supplied(self, before: Source, after: Source, names: Iterable[Mention]) -> tuple[Source, list[Mention]]:
        """The file with the imports that it needs, and the names that stay unknown."""
        unknown = []
        for name, at in names:
            if self.is_known(before, name, at.start):
                continue
            can_import = family_of(before.path) in DIALECTS
            if can_import and (imported := next(self._candidates(before, name), None)):
                after = add_import(after, imported, is_ours=self._namespaces.may_be_ours)
            elif self._needs_import(name):
                unknown.append((name, at))
        return after, unknown

    def _needs_import(self, name: str) -> bool:
        """As against a name that may be the language's own."""
        dialect, namespaces = dialect_of(self._home.path), self._namespaces
        if (dialect and dialect.predeclared) or name in namespaces.imported_names(self._home):
            return True
        defined = namespaces.definitions(name, family_of(self._home.path))
        return any(not one.symbol.parents and one.symbol.exported for one in defined)

    def _candidates(self, source: Source, name: str) -> Iterator[Imported]:
        namespaces, dialect = self._namespaces, dialect_of(source.path)
        yield from self._from_package(self._home, name)
        meant = namespaces.in_file(self._home, name)
        for statement in statements(source):
            first = statement.first
            if statement.top and first.name != WHOLE and first.form in ("import", "require") and not first.type_only:
                offered = namespaces.in_module(namespaces.module(source, first.module, statement.span), name)
                if offered and (not meant or list(offered) == list(meant)) and not isinstance(offered[0], External):
                    yield first._replace(name=name, local=name)
        if not meant:
            holding = namespaces.snapshot.containing(name.encode(errors="replace")).items
            donors = islice((one for one in holding if family_of(one.path) == family_of(source.path)), _MAX_DONORS)
            usual = {imported for donor in donors for imported in self._from_package(donor, name)}
            if len(usual) == 1:
                yield usual.pop()
            elif not usual and dialect and name in dialect.standard_modules:
                yield Imported(name, WHOLE, name)

    def _from_package(self, donor: Source, name: str) -> Iterator[Imported]:
        for statement in statements(donor):
            for imported, _, _ in statement.entries if statement.top else ():
                is_ours = imported.module.startswith(".") or self._namespaces.may_be_ours(imported.module)
                if imported.bound == name and not is_ours:
                    meant = self._namespaces.in_file(donor, name)
                    if all(isinstance(one, External) for one in meant):
                        yield imported
