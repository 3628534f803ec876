"""What tests do to the old module as a whole, and no edit can point at the new one. It belongs in a thread."""

import os
import re
from collections.abc import Iterator

from ....core.gaps import Gap
from ....core.source import Location, Span
from ....syntax.imports.spelling import resolved
from ....syntax.introspection import is_in_built_path
from ....syntax.moving import symbol_text
from ....syntax.moving.module_files import module_word
from ....syntax.moving.specifiers import mocked_modules
from ....syntax.unwrapping import before, hits
from ....workspace.languages import family_of
from ....workspace.paths import stem_of
from ....workspace.vocabulary import holding
from .cargo import Cargo
from .relocation import Relocation

_PATCH = re.compile(rb"""\b(?:patch\.object|setattr)\((?P<holder>[\w.]+), ["'](?P<name>\w+)["']""")
_ASSIGNMENT = re.compile(rb"(?m)^[ \t]*(?P<holder>[\w.]+)\.(?P<name>\w+) = ")
_PATH_END = re.compile(rb"""(?:\}|%s|["'])\.(\w+)["']""")


def replacements_missed(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    yield from _mocks(move, cargo)
    if move.old_dotted:
        yield from _patches_of_several(move, cargo)
        yield from _patches_by_built_path(move, cargo)
        yield from _patches_through_a_variable(move, cargo)
        yield from _reloads(move, cargo)


def _mocks(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    old, snapshot = move.old, move.namespaces.snapshot
    if not (move.top.HAS_LIVE_BINDINGS and any(move.top.public_names(old, name) for name in cargo.names)):
        return
    word = os.fsencode(stem_of(old.path))
    for source in snapshot.containing(word, family=family_of(old.path)).items:
        for span in mocked_modules(source):
            if resolved(snapshot, source.path, source.text(span)) == old.path:
                yield Gap("module_is_mocked", (source.place(span.start),))


def _patches_of_several(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    word = module_word(move.old.path)
    for source in holding(move.takings.naming, b"patch.multiple("):
        for name in (*cargo.names, *cargo.uses):
            offsets = symbol_text.patched_together(source, word, name)
            yield from (Gap("patch_is_split", (source.place(offset),), name) for offset in offsets)


def _patches_by_built_path(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """As `patch(f"{MODULE}.send")`, in a file that has the module's name as a string or asks the module for it."""
    names, word = {*cargo.names, *cargo.uses}, module_word(move.old.path)
    spellings = [f"{quote}{move.old_dotted}{quote}".encode() for quote in "'\""] + [os.fsencode(f"{word}.__name__")]
    for source in (one for one in move.takings.naming if one.path.endswith(".py") and any(map(one.holds, spellings))):
        for at in (Location(source, Span(*found.span(1))) for found in _PATH_END.finditer(source.data)):
            if at.text in names and is_in_built_path(at, at.span):
                yield Gap("patch_is_split", (at.place,), at.text)


def _patches_through_a_variable(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """In a file that loads the module by its name or passes it around, as after `cart = import_module("shop.cart")`."""
    names, quoted = {*cargo.names, *cargo.uses}, [f"{quote}{move.old_dotted}{quote}".encode() for quote in "'\""]
    keys = [f"{quote}{name}{quote}".encode() for name in names for quote in "'\""]
    for source in (one for one in move.takings.naming if one.path.endswith(".py") and one != move.old):
        is_loaded = any(map(source.holds, quoted))
        may_patch = source.holds(b"patch.object(") or source.holds(b"setattr(")
        if not (is_loaded or (may_patch and any(map(source.holds, keys)))):
            continue
        patches = [hit for hit in hits(_PATCH, source) if hit.at("name").text in names]
        if is_loaded:
            loading = rb"([\w.]+) = [\w.]+[(\[](?:%s)" % b"|".join(map(re.escape, quoted))
            holders = {hit.match[1] for hit in hits(loading, source)}
            assigned = (hit for hit in hits(_ASSIGNMENT, source) if hit.match["holder"] in holders)
            patches += (hit for hit in assigned if hit.at("name").text in names)
        unknown = [hit for hit in patches if not move.namespaces.imported(source, hit.at("holder").text.split(".")[0])]
        if unknown and (is_loaded or move.takings.passes_it_around(source)):
            yield from (Gap("patch_is_split", (hit.at("name").place,), hit.at("name").text) for hit in unknown)


def _reloads(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """Loading the old module again would no longer work a moved value out anew."""
    values = (item for item in cargo.items if not any(map(move.is_function_or_type, item.names)))
    if any(use.called or use.members for item in values for use in move.contents.uses[item]):
        for source in holding(move.takings.importers, b"reload("):
            given = (span for _, span, _ in move.takings.module_uses(source))
            reloaded = (span for span in given if before(source, span.start).endswith(b"reload("))
            yield from (Gap("module_is_reloaded", (source.place(span.start),)) for span in reloaded)
