"""The other names under which files import a symbol, at any depth of re-export."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.found import Found, U, merged
from ...core.gaps import Gap
from ...core.source import Location, Source
from ...core.symbols import CALLABLE_KINDS, Facts, Import, Target
from ...syntax.import_text import exported_word
from ...syntax.imports import resolve_import
from ...syntax.mentions import is_handed_on
from ...syntax.shorthand import is_key_of_pattern
from ...syntax.surroundings import is_qualified
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of
from ...workspace.paths import stem_of
from ..catalog import with_facts
from ..imports import module_stem
from ..loaders import computed_loaders
from ..namespaces import Meaning
from ..occurrences import Occurrence, occurrences_in, occurrences_of
from .subject import Subject, key_of


@dataclass
class Aliases:
    subject: Subject
    matches: list[Occurrence] = field(default_factory=list)  # where the alias means the symbol, or is qualified
    loaders: list[Location] = field(default_factory=list)  # such as `lazy(() => import("./Page"))`, of a default export
    names: list[str] = field(default_factory=list)  # yet to be searched for
    offering: list[Source] = field(default_factory=list)  # the files whose default export it is, yet to be followed
    knowing: list[Source] = field(default_factory=list)  # the files that have it under an alias
    gaps: list[Gap] = field(default_factory=list)

    def kept(self, found: Found[U]) -> Sequence[U]:
        """Its items, with its gaps noted."""
        self.gaps += found.gaps
        return found.items

    def _is_among(self, meanings: Sequence[Meaning]) -> bool:
        return any(isinstance(one, Target) and key_of(one.location) in self.subject.same for one in meanings)

    def _is_imported(self, source: Source, name: str) -> bool:
        return self._is_among(self.subject.hierarchy.namespaces.imported(source, name))

    def note_renamings(self, files: dict[Source, Facts], name: str) -> None:
        """`import { name as other }`, `export { name as other }` and `export default name`."""
        namespaces = self.subject.hierarchy.namespaces
        wanted = (name, "*") if name == "default" else (name,)
        for source, facts in files.items():
            given = {here for one in facts.imports for there, here in one.names if there in wanted}
            self.names += (here for here in given - {name} if self._is_imported(source, here))
            is_imported = bool(given) or name in namespaces.imported_names(source)
            if source == self.subject.target.source or (is_imported and family_of(source.path) == "javascript"):
                renamed = (one.name for one in facts.exports if name == exported_word(source, one.span) != one.name)
                self.names += (one for one in renamed if self._is_among(namespaces.exported(source, one)))
                if self._is_among(namespaces.exported(source, "default")):
                    self.offering.append(source)

    def note_matches(self, every: Sequence[Occurrence], alias: str) -> None:
        files = _files(every)
        knowing = {source for source in files if self._is_imported(source, alias)}
        self.knowing += knowing
        self.matches += [one for one in every if one.location.source in knowing or is_qualified(*one.location)]
        self.note_renamings(files, alias)

    def note_importers(self, files: dict[Source, Facts], module: Source) -> None:
        """Also `module.default` and `{ default: name }`, where a file has the module as a value."""
        self.note_renamings(files, "default")
        self.loaders += computed_loaders(self.subject.hierarchy.namespaces, module)
        snapshot = self.subject.hierarchy.namespaces.snapshot
        for source, facts in files.items():
            whole = (one for one in facts.imports if all(there == "*" for there, _ in one.names))
            if own := [one for one in whole if module.path in resolve_import(snapshot, source, one)]:
                # In a function, `const name = require(…)` makes a variable like any other.
                lost = (one for one in own if is_handed_on(source, one.span) or (one.names and _is_local(facts, one)))
                self.loaders += (Location(source, one.span) for one in lost)
                words = (one for one in occurrences_in(source, facts, "default") if one.in_code)
                self.matches += (one for one in words if one.is_member or is_key_of_pattern(one.location))


async def aliases_of(ctx: Context, subject: Subject, matches: Sequence[Occurrence]) -> Aliases:
    found, target = Aliases(subject), subject.target
    is_in_a_block = family_of(target.source.path) == "rust" and not subject.is_member  # as in `mod cart { … }`
    if subject.is_private or (target.symbol.parents and not is_in_a_block):
        return found
    home = {target.source: await in_thread(subject.hierarchy.namespaces.catalog.facts, target.source)}
    await in_thread(found.note_renamings, home | _files(matches), subject.name)
    seen: set[str | Source] = {subject.name, "default"}
    while waiting := found.names or found.offering:
        if (one := waiting.pop()) in seen:
            continue
        seen.add(one)
        if isinstance(one, str):
            await in_thread(found.note_matches, found.kept(await occurrences_of(ctx, one, target.source.path)), one)
        else:
            await in_thread(found.note_importers, dict(found.kept(await _naming_file(ctx, one))), one)
    return found


def _is_local(facts: Facts, statement: Import) -> bool:
    holder = facts.enclosing(statement.span.start)
    return holder is not None and holder.kind in CALLABLE_KINDS


def _files(matches: Sequence[Occurrence]) -> dict[Source, Facts]:
    return {match.location.source: match.facts for match in matches}


async def _naming_file(ctx: Context, source: Source) -> Found[tuple[Source, Facts]]:
    """The files that may import this one."""
    folder, stem = os.path.dirname(source.path), module_stem(source.path)
    snapshot = await ctx.snapshot()
    parts = [await in_thread(snapshot.containing, os.fsencode(stem))]
    if stem != stem_of(source.path):
        parts.append(await in_thread(snapshot.sources, folder, None, True))
    return await with_facts(ctx, merged(parts))
