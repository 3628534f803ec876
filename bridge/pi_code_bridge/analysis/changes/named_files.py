"""Strings and settings that still name a file which is gone, by its path or its dotted name. It belongs in a thread."""

import os
import re
from collections.abc import Iterator, Sequence

from ...core.found import Found, unique
from ...core.source import Location, Source, Span
from ...syntax.imports.spelling import dotted_name, module_place
from ...syntax.moving.dotted_names import module_edits
from ...syntax.moving.moves import Moves, with_files
from ...syntax.moving.path_strings import PathStrings, is_prose, is_record
from ...workspace.files import Snapshot
from ...workspace.languages import family_of
from ...workspace.paths import is_built, is_vendored, stem_of
from ..namespaces import Namespaces
from .files import FileChange
from .records import Break


def naming_gone_files(namespaces: Namespaces, gone: Sequence[FileChange]) -> Found[Break]:
    """What a move of each would rewrite. A string can mean something else, or be a file that is yet to be written."""
    now = namespaces.snapshot
    earlier = {one.old_path: one.before or Source(one.old_path, b"") for one in gone if one.old_path}
    before = with_files(now, earlier.values(), (one.new_path for one in gone if one.new_path))
    modules = {dotted_name(now, path) for path in now.entries if family_of(path) == "python"}
    found: list[Break] = []
    for old, new in ((one.old_path, one.new_path) for one in gone if one.old_path):
        moves = Moves(before, now, namespaces.catalog.facts, old, new or f"{old}~", {old: new or f"{old}~"})
        places = list(_paths_to(moves))
        name = dotted_name(before, old) if family_of(old) == "python" else None
        if name and name not in modules and not os.path.isdir(module_place(old)):
            places += _names_of(moves, name)
        found += (Break("named_file", at, now.project_path(old), "likely", "heuristic", "warning") for at in places)
    return Found(found)


def _holding(snapshot: Snapshot, *needles: str) -> Iterator[Source]:
    for source in unique(one for word in needles for one in snapshot.containing(os.fsencode(word), code=False).items):
        shown = snapshot.project_path(source.path)
        if not (
            is_prose(shown) or is_record(shown) or is_built(shown) or is_vendored(shown) or shown.endswith("ignore")
        ):
            yield source


def _paths_to(moves: Moves) -> Iterator[Location]:
    folder, name = os.path.basename(os.path.dirname(moves.old)), os.path.basename(moves.old)
    parts = tuple(re.escape(os.fsencode(part)) for part in (folder, name))
    needles, joined = [name], re.compile(rb"""["']%s["']\)?\s*[/,]\s*["'](%s)["']""" % parts)  # "data" / "a.json"
    if family_of(moves.old) == "javascript":  # as in `jest.mock("./cart")`
        needles.append(f"/{stem_of(moves.old)}")
    for source in _holding(moves.after, *needles):
        imports = [one.span for one in moves.facts(source).imports]
        yield from (Location(source, edit.span) for edit in PathStrings(moves, source, imports).edits())
        if folder != os.path.basename(os.path.dirname(moves.new)):
            yield from (Location(source, Span(*found.span(1))) for found in joined.finditer(source.data))


def _names_of(moves: Moves, name: str) -> Iterator[Location]:
    for source in _holding(moves.after, name):
        yield from (Location(source, edit.span) for edit in module_edits(moves, source, name, name))
