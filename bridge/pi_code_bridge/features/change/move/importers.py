"""Points the users of moved names at their new module. It belongs in a thread."""

import os
from collections.abc import Mapping, Sequence

from ....analysis.namespaces import Namespaces
from ....core.edits import TextEdit
from ....core.gaps import Gap
from ....core.source import Location, Source, Span
from ....syntax.imports.spelling import Example, resolved, spelled
from ....syntax.modules import (
    Imported,
    Statement,
    add_import,
    edited,
    holding,
    remove_import,
    statements,
    top_imports,
    uses,
)
from ....syntax.modules.editing import is_hidden_at
from ....syntax.modules.text import note_after
from ....syntax.modules.top_level import TopLevel
from ....syntax.moving import symbol_text
from ....syntax.moving.module_files import module_word
from ....syntax.shorthand import shorthand_at
from ....workspace.files import Snapshot
from ....workspace.languages import family_of
from .takings import Taking


class Speller:
    """Writes imports between the project's files, in the style of those that are there."""

    def __init__(self, before: Namespaces, after: Snapshot, examples: Sequence[Source], usual: Example) -> None:
        """`usual` is followed where no import shows a style."""
        self._before, self.after, self._examples, self._usual = before, after, examples, usual

    def module(self, importer: str, target: str, like: Example | None = None) -> str | None:
        like = like or self._example(importer, target)
        module = spelled(self.after, importer, target, like)
        if module and module.startswith(".") and not like.module.startswith("."):
            # A package's name does not show how the project ends its paths.
            return spelled(self.after, importer, target, self._example(importer, target, start="."))
        return module

    def _example(self, importer: str, target: str, start: str = "") -> Example:
        """The import, in this file or else in one like it, of the module that is nearest to the target."""
        for source in filter(None, (self._before.source(importer), *self._examples)):
            modules = (
                imported.module
                for imported in self._before.scopes(source).facts.imports
                if imported.module.startswith(start)
            )
            found = (Example(module, resolved(self._before.snapshot, source.path, module)) for module in modules)
            if examples := [one for one in found if family_of(one.target) == family_of(target)]:
                return max(examples, key=lambda one: len(os.path.commonpath([one.target, target])))
        return self._usual

    def add(
        self,
        source: Source,
        imported: Imported,
        near: Statement | None = None,
        like: Source | None = None,
        note: str = "",
    ) -> Source:
        def is_ours(module: str) -> bool:
            return bool(
                resolved(self.after, source.path, module) or resolved(self._before.snapshot, source.path, module)
            )

        return add_import(source, imported, near, is_ours, like, note)


class Importers:
    def __init__(
        self,
        namespaces: Namespaces,
        top: TopLevel,
        speller: Speller,
        new: str,
        dotted: str,
        moved: Mapping[str, str],
        renamed: Mapping[str, str],
    ) -> None:
        """`dotted` is the new module's name in strings.

        `moved` has the names, by their exported ones, and `renamed` those that are exported otherwise there.
        """
        self._namespaces, self._top, self._speller = namespaces, top, speller
        self._new, self._dotted, self._moved, self._renamed = new, dotted, moved, renamed
        self.gaps: list[Gap] = []

    def module_for(self, source: Source, like: Imported) -> str | None:
        example = Example(like.module, resolved(self._namespaces.snapshot, source.path, like.module))
        return self._speller.module(source.path, self._new, example if example.target else None)

    def rewritten(self, source: Source, takings: Sequence[Taking]) -> Source:
        edits: list[TextEdit] = []
        added: dict[Imported, Imported] = {}  # with the import that each is to stand beside
        replaced: dict[Imported, None] = {}
        for taking in takings:
            imported = taking.imported
            if not imported:
                edits.append(TextEdit(taking.module, self._dotted.encode()))
            elif source.path == self._new:
                edits += self._in_destination(taking, imported)
                replaced |= {imported: None} if taking.how == "import" else {}
            elif not (module := self.module_for(source, imported)) or (
                imported.form == "inline" and imported.name in self._renamed
            ):
                self.gaps.append(Gap("import_not_spelled", (source.place(taking.name.start),)))
            elif taking.how == "member":
                is_local = not all(one.top for one in holding(source, imported))
                planned = [one for one in added if not is_local and all(s.top for s in holding(source, added[one]))]
                whole, qualifier = self._whole_module(taking, imported, module, planned)
                edits.append(TextEdit(taking.module, qualifier.encode()))
                if name := self._renamed.get(source.text(taking.name)):
                    edits.append(TextEdit(taking.name, name.encode()))
                added.setdefault(whole, imported)
            elif imported.name in self._renamed:
                added[imported._replace(module=module, name=self._renamed[imported.name])] = imported
                replaced[imported] = None
            elif imported.form == "inline" or (
                not _statement_at(source, taking.name).top and _is_alone(source, taking, takings)
            ):
                edits.append(TextEdit(taking.module, module.encode()))
            else:
                added[imported._replace(module=module)] = imported
                replaced[imported] = None
        result = edited(source, edits)
        for new, old in added.items():
            result = self.beside(result, old, new, copies_note=old in replaced)
        for old in replaced:
            for _ in holding(result, old):
                result = remove_import(result, old)
        return result

    def beside(self, source: Source, old: Imported, new: Imported, copies_note: bool = False) -> Source:
        """Adds an import at each place where the file has another."""
        for index in range(len(holding(source, old))):
            near = holding(source, old)[index]
            entry = next(entry for entry in near.entries if entry.imported == old)
            first_line = source.line_span(source.line_of(near.span.start))
            note = (
                note_after(source, entry.span.end)
                or note_after(source, near.span.end)
                or symbol_text.remark(source, first_line)
            )
            source = self._speller.add(source, new, near, note=symbol_text.spaced(note) if note and copies_note else "")
        return source

    def with_name_from_star(self, source: Source, star: Imported, name: str, is_type: bool) -> Source:
        """What `*` no longer gives is imported, or passed on, by name."""
        if source.path == self._new:
            return source
        if not (module := self.module_for(source, star)):
            self.gaps.append(Gap("import_not_spelled", (source.path,)))
            return source
        imported, note = self._top.passed_on(source, module, name, is_type)
        near = holding(source, star)[0]
        return self._speller.add(source, imported, near, note="" if uses(source, [name]) else note)

    def _whole_module(
        self, taking: Taking, like: Imported, module: str, planned: list[Imported]
    ) -> tuple[Imported, str]:
        source = taking.source
        facts, wanted = self._namespaces.scopes(source).facts, module_word(self._new)
        imports = top_imports(source)
        for imported in (*imports, *planned):
            same = self._top.module_import(imported, module, imported.local)
            is_usable = same[0] == imported and imported.local and not imported.type_only
            if is_usable and not is_hidden_at(source, imported.local, taking.name.start):
                return same
        return self._top.module_import(like, module, symbol_text.free_name(source, facts, wanted))

    def _in_destination(self, taking: Taking, imported: Imported) -> list[TextEdit]:
        """The file that gets the name uses it as it is."""
        source, spans = taking.source, None
        local = self._moved.get(imported.name if taking.how == "import" else source.text(taking.name), "")
        if taking.how == "import" and imported.form != "inline":
            local = local or imported.name
            spans = [use.span for use in uses(source, [imported.bound])] if imported.bound not in ("", local) else []
        elif taking.how == "member" and taking.name.start == taking.module.end + 1 and not taking.replaces:
            local, spans = local or source.text(taking.name), [Span(taking.module.start, taking.name.end)]
        if spans is not None and not any(is_hidden_at(source, local, span.start) for span in spans):
            keys = (f"{source.text(span)}: " if shorthand_at(Location(source, span)) else "" for span in spans)
            return [TextEdit(span, (key + local).encode()) for span, key in zip(spans, keys, strict=True)]
        self.gaps.append(Gap("import_not_spelled", (source.place(taking.name.start),)))
        return []


def _statement_at(source: Source, entry: Span) -> Statement:
    return next(one for one in statements(source) if any(other.span == entry for other in one.entries))


def _is_alone(source: Source, taking: Taking, takings: Sequence[Taking]) -> bool:
    """Whether all that its statement imports is moved."""
    return all(any(one.name == entry.span for one in takings) for entry in _statement_at(source, taking.name).entries)
