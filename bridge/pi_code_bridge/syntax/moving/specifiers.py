"""Imports that are paths: those of JavaScript and TypeScript, C's includes, and the like."""

import os
import re
from collections.abc import Iterator

from ...core.edits import TextEdit
from ...core.gaps import Gap
from ...core.source import Source, Span
from ...core.symbols import Import
from ...workspace.files import Snapshot
from ...workspace.paths import is_inside
from ..imports import layout_of, possible_targets, resolve_import
from ..imports.spelling import Example, dot_relative, relative, resolved, spelled
from ..modules.ecma_items import is_common, is_es_module
from .moves import Moves

# Calls and declarations that take a module's name, and imports in documentation types.
_NAMES_A_MODULE = re.compile(
    rb"""(?x) (?: \b(?: (?P<mock>\w*[mM]ock\w*|\w+Actual|proxyquire|rewire) | require\.resolve | meta\.resolve
                      | import | require ) (?:<.*>)? \( \s*+ (?:(?:/\*.*?\*/|//.*)\s*+)*+
                | \bdeclare\ module\ | @import\ .*\ from\ )
        ["'`] (?P<module>[^"'`\n$]+) ["'`]"""
)


def _module_span(source: Source, imported: Import) -> Span | None:
    start = source.data.rfind(imported.module.encode(), *imported.span)
    return Span(start, start + len(imported.module.encode())) if start >= 0 else None


def mocked_modules(source: Source) -> list[Span]:
    return [Span(*found.span("module")) for found in _NAMES_A_MODULE.finditer(source.data) if found["mock"]]


def augmented_modules(source: Source) -> list[Span]:
    named = _NAMES_A_MODULE.finditer(source.data)
    return [Span(*found.span("module")) for found in named if found[0].startswith(b"declare")]


def node_modules_named(moves: Moves, source: Source) -> set[Span]:
    spans = {Span(*found.span("module")) for found in _NAMES_A_MODULE.finditer(source.data)}
    for imported in moves.facts(source).imports:
        quoted = re.compile(rb"""["'](%s)["']""" % re.escape(imported.module.encode()))
        spans.update(Span(*found.span(1)) for found in quoted.finditer(source.data, *imported.span))
    return spans


def node_edits(moves: Moves, source: Source) -> Iterator[TextEdit]:
    importer = moves.of(source.path)
    for span in node_modules_named(moves, source):
        module = source.text(span)
        if target := resolved(moves.before, source.path, module):
            if resolved(moves.after, importer, module) == moves.of(target):
                continue
            if respelled := spelled(moves.after, importer, moves.of(target), Example(module, target)):
                yield TextEdit(span, respelled.encode())
            else:
                moves.gaps.append(Gap("import_not_spelled", (source.place(span.start),)))
        elif module.startswith("."):  # of a file that is ignored, or yet to be generated
            named = os.path.normpath(os.path.join(os.path.dirname(source.path), module))
            if os.path.normpath(os.path.join(os.path.dirname(importer), module)) != moves.of(named):
                text = dot_relative(moves.of(named), os.path.dirname(importer))
                yield TextEdit(span, (text + "/" if module.endswith("/") else text).encode())
        elif any(path in moves.files for path in possible_targets(moves.before, source, Import(module, (), span))):
            moves.gaps.append(Gap("imports_unresolved", (source.place(span.start),)))


def changes_module_system(moves: Moves, source: Source) -> bool:
    """Whether Node would no longer run a script as what it is written as."""
    was, now = _is_run_as_module(moves.before, source.path), _is_run_as_module(moves.after, moves.of(source.path))
    return was != now and (is_common(source) if now else is_es_module(source))


def _is_run_as_module(snapshot: Snapshot, path: str) -> bool:
    layout = layout_of(snapshot)
    manifest = layout.nearest(os.path.dirname(path), "package.json")
    is_default = bool(manifest) and layout.manifest(manifest).get("type") == "module"
    return path.endswith(".mjs") or (is_default and not path.endswith(".cjs"))


def include_edits(moves: Moves, source: Source) -> Iterator[TextEdit]:
    """An import that is looked for beside its file, and then in folders that the build gives."""
    folder, new_folder = os.path.dirname(source.path), os.path.dirname(moves.of(source.path))
    for imported in moves.facts(source).imports:
        span, targets = _module_span(source, imported), resolve_import(moves.before, source, imported)
        if not span or not targets or (targets[0] not in moves.files and folder == new_folder):
            continue
        target, module = targets[0], imported.module
        is_bracketed = source.data[span.start - 1 : span.start] == b"<"
        # The name as it is written can lack an extension or a leading `_`.
        written = os.path.join(os.path.dirname(target), os.path.basename(module))
        new = os.path.join(os.path.dirname(moves.of(target)), _renamed(module, target, moves.of(target)))
        base = written.removesuffix(os.sep + os.path.normpath(module))
        if os.path.normpath(os.path.join(folder, module)) == written and not is_bracketed:
            text = (dot_relative if module.startswith("./") else relative)(new, new_folder)
        elif base == written:  # a variable or a site's root comes first, which path strings deal with
            continue
        elif is_inside(new, moves.of(base)):
            text = relative(new, moves.of(base))
        elif is_bracketed:
            moves.gaps.append(Gap("import_not_spelled", (source.place(span.start),)))
            continue
        else:
            text = relative(new, new_folder)
        if os.path.normpath(text) != os.path.normpath(module):
            yield TextEdit(span, text.encode())


def _renamed(module: str, old: str, new: str) -> str:
    name = os.path.basename(module)
    if name == os.path.basename(old):
        return os.path.basename(new)
    stem = os.path.splitext(os.path.basename(new))[0]
    return name if os.path.basename(old) == os.path.basename(new) else stem.removeprefix("_")
