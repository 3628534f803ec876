"""Rewrites all that leads to or from a file or folder that moves."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from ...core.edits import TextEdit
from ...core.gaps import Gap
from ...core.source import Source, Span
from ...workspace.files import Snapshot
from ...workspace.languages import family_of, language_of
from ...workspace.manifests import SCRIPT_EXTENSION
from ...workspace.paths import is_built, is_inside, stem_of
from ..imports.spelling import Example, is_entry, module_place, relative
from ..modules import all_imports, edited
from . import conventions, dotted_names, go_files, go_packages, lookups, python_modules, specifiers
from .moves import Moves, with_files
from .path_expressions import expression_edits
from .path_strings import PathStrings, embeddings, is_prose, is_record, overlap

_FOLLOWED = ("python", "node", "go", "path")
_PADDING = re.compile(rb"\S\S {3,}\S")


def follows_imports(path: str) -> bool:
    """False where only a language server can."""
    language = language_of(path)
    return not language or language.imports in _FOLLOWED or not (language.imports or language.implicit)


def stub_of(path: str) -> str:
    """Where a module's declarations are, if it has a file for them."""
    return path + "i" if family_of(path) == "python" else os.path.splitext(path)[0] + ".d.ts"


def companions(old: str, new: str) -> dict[str, str]:
    """Files that are found by the name of this one: its stub, its snapshots, its mock."""

    def named(path: str) -> list[str]:
        folder, name = os.path.split(path)
        of_tests = [os.path.join(folder, "__snapshots__", name + ".snap"), os.path.join(folder, "__mocks__", name)]
        return [stub_of(path), *of_tests]

    if family_of(old) != family_of(new) or family_of(old) not in ("python", "javascript"):
        return {}
    return {one: other for one, other in zip(named(old), named(new), strict=True) if os.path.isfile(one)}


def packages_for(snapshot: Snapshot, old: str, new: str, paths: Collection[str]) -> list[Source]:
    """The new files that make packages of the folders above a moved Python file or folder."""
    if not any(path.endswith(".py") for path in paths):
        return []
    return python_modules.new_packages(
        snapshot, new if old in paths else os.path.join(os.path.dirname(new), "-.py"), old
    )


def _strategy(source: Source) -> str:
    return language.imports if (language := language_of(source.path)) else ""


def concerned(moves: Moves) -> list[Source]:
    """The text files that may have to change."""
    name = os.path.basename(moves.old)
    stem = name if moves.is_folder else name.partition(".")[0].lstrip("_") or name
    folder = os.path.dirname(moves.old)
    stands_for_folder = SCRIPT_EXTENSION.sub("", name) in ("index", "__init__.py")
    words = [stem, os.path.basename(folder) + ("" if stands_for_folder else "/")]

    def may_refer(source: Source) -> bool:
        is_near = is_inside(folder, os.path.dirname(source.path)) or (
            stands_for_folder and is_inside(source.path, folder)
        )
        return source.path in moves.files or is_near or any(source.holds(os.fsencode(word)) for word in words)

    def is_edited(source: Source) -> bool:
        shown = moves.before.project_path(source.path)
        return source.path in moves.files or not (is_built(shown) or is_record(shown))

    return [source for source in moves.before.sources().items if may_refer(source) and is_edited(source)]


def neighbours(moves: Moves) -> list[Source]:
    """The files that see a moved one without an import, before or afterwards."""
    folders = map(os.path.dirname, (moves.old, moves.new)) if go_files.leaves_package(moves) else ()
    return [source for folder in folders for source in go_packages.files_in(moves, folder)]


def module_names(moves: Moves, importers: Sequence[Source]) -> tuple[str, str | None] | None:
    """The dotted name of what moves, before and afterwards."""
    return dotted_names.names_of(moves, _absolute_import(moves, importers))


def rewritten(
    moves: Moves, sources: Sequence[Source], importers: Sequence[Source], names: tuple[str, str | None] | None
) -> dict[str, Source]:
    """Each file that changes, by its present path and still under it."""
    sources = list(dict.fromkeys((*sources, *importers)))
    strings = {source: list(_string_edits(moves, source, names)) for source in sources}
    # Manifests and aliases decide what the imports must be, so they come first.
    settings = [Source(moves.of(source.path), edited(source, edits).data) for source, edits in strings.items() if edits]
    moves.after = with_files(moves.after, settings)
    importing = {*moves.files, *(source.path for source in importers)}
    stem = os.fsencode(stem_of(module_place(moves.old)))
    results = {}
    go_name = go_packages.name_after_folder_move(moves) if moves.is_folder else ""
    for source, edits in strings.items():
        strategy, may_import = _strategy(source), source.path in importing or source.holds(stem)
        if strategy == "node":
            edits += specifiers.node_edits(moves, source)
        elif strategy == "path":
            own = list(specifiers.include_edits(moves, source))
            edits = [*own, *(edit for edit in edits if not any(overlap(edit.span, one.span) for one in own))]
        result = edited(source, edits)
        if strategy == "python" and may_import and _names_python(moves):
            result = python_modules.rewritten(moves, result)
        elif strategy == "go" and may_import and moves.is_folder:
            result = go_packages.after_folder_move(moves, result, go_name)
        results[source.path] = result
    if family_of(moves.old) == "go" and not moves.is_folder:
        for path, result in go_files.after_file_move(moves, importers).items():
            # Its paths are found again, as they may share a line with a name that is now qualified.
            results[path] = edited(result, _string_edits(replace(moves, gaps=[]), result, names))
    moves.gaps += (*_lost(moves, names), *lookups.captured_imports(moves, results))
    for path, result in results.items():
        if respelled := list(expression_edits(moves, result)):
            results[path] = edited(result, respelled)
    for source in (one for one in sources if one.path in moves.files or results[one.path] != one):
        moves.gaps += lookups.unreachable_from_script(
            moves, source, Source(moves.of(source.path), results[source.path].data)
        )
    return results


def _names_python(moves: Moves) -> bool:
    return any(path.endswith((".py", ".pyi")) or family_of(path) == "python" for path in moves.files)


def _absolute_import(moves: Moves, importers: Iterable[Source]) -> Example:
    """Of those that name what moves, the longest: it shows where the names start."""
    examples = [Example()]
    for source in (source for source in importers if _strategy(source) == "python"):
        for imported in all_imports(source):
            origin = "" if imported.module.startswith(".") else python_modules.place_of(moves, source.path, imported)
            if origin and (is_inside(origin, module_place(moves.old)) or origin == os.path.dirname(moves.old)):
                examples.append(Example(imported.module, origin))
        if len(examples) > 1:
            break
    return max(examples, key=lambda example: len(example.module))


def _string_edits(moves: Moves, source: Source, names: tuple[str, str | None] | None) -> Iterator[TextEdit]:
    strategy, shown = _strategy(source), moves.before.project_path(source.path)
    imports = [one.span for one in moves.facts(source).imports] if strategy in ("go", "path") else []
    if strategy == "node":
        imports = list(specifiers.node_modules_named(moves, source))
    elif strategy == "path" and family_of(source.path) not in ("c", "cpp"):
        imports = []  # where both have an edit, the import's wins
    dotted = list(dotted_names.module_edits(moves, source, *names)) if names and not is_prose(shown) else []
    yield from dotted
    yield from PathStrings(moves, source, [*imports, *(edit.span for edit in dotted)]).edits()
    if moves.is_folder and not is_prose(shown) and any(p.endswith(".go") for p in moves.files):
        old, new = go_packages.import_path(moves.before, moves.old), go_packages.import_path(moves.after, moves.new)
        pattern = re.compile(rb"(?<![\w./-])%s(?:(?![\w-])|(?=_test\b))" % re.escape(old.encode()))
        if old and new and old != new:
            spans = [Span(*found.span()) for found in pattern.finditer(source.data)]
            if strategy == "go":  # as in a program that a test writes out
                quoted = (span for span in spans if moves.facts(source).string_at(span.start))
                spans = [span for span in quoted if not any(one.covers(span) for one in imports)]
            if len(old) != len(new) and "testdata" in shown.split("/"):
                lined_up = (span for span in spans if _is_in_columns(source, span))
                moves.gaps += (Gap("output_is_lined_up", (source.place(span.start),)) for span in lined_up)
            yield from (TextEdit(span, new.encode()) for span in spans)


def _is_in_columns(source: Source, span: Span) -> bool:
    """The widest cell has no padding, so the lines around it count too."""
    line = source.line_of(span.start)
    near = range(max(1, line - 2), min(source.line_count, line + 2) + 1)
    return any(_PADDING.search(source.data, *source.line_span(one)) for one in near)


def _lost(moves: Moves, names: tuple[str, str | None] | None) -> Iterator[Gap]:
    """What finds a file by its place, with no path that could be rewritten."""
    root = moves.before.root
    for old, new in moves.files.items():
        leaves_application = conventions.is_application_file(old) and not moves.is_folder
        if conventions.loses_role(relative(old, root), relative(new, root), moves.is_folder) or (
            leaves_application and module_place(old) != module_place(new)
        ):
            yield Gap("found_by_place", (old,))
        elif family_of(old) == "javascript" and is_entry(moves.before, old) and not is_entry(moves.after, new):
            yield Gap("entry_point_left", (old,))
    scripts = filter(None, (moves.source(path) for path in moves.files if path.endswith((".js", ".cjs", ".mjs"))))
    yield from (Gap("module_system", (one.path,)) for one in scripts if specifiers.changes_module_system(moves, one))
    yield from lookups.globals_left_out(moves)
    if _names_python(moves):
        yield from python_modules.package_troubles(moves)
        yield from (*lookups.off_the_path(moves, names and names[1]), *lookups.imports_by_search_path(moves))
    if go_files.leaves_package(moves):
        for source in filter(None, map(moves.source, moves.files)):
            yield from (Gap("path_left", (source.place(offset),)) for offset in embeddings(source))
    if not moves.is_folder and os.path.dirname(moves.old) != os.path.dirname(moves.new):
        yield from lookups.loaders_of_folder(moves, names[1] if names else None)
    if not names:
        return
    for source in moves.before.containing(b"import", family="python").items:
        if dotted_names.loads_by_name(source):
            computed = dotted_names.computed_imports(source, moves.facts(source), *names)
            spans = (*computed, *python_modules.lost_relative_names(moves, source))
            yield from (Gap("computed_import", (source.place(span.start),)) for span in spans)


def rebased(moves: Moves, source: Source) -> Source:
    """The file with its own imports and paths as they must be at its new place, and under that path."""
    is_node = _strategy(source) == "node"
    imports = specifiers.node_modules_named(moves, source) if is_node else set()
    moved = os.path.dirname(source.path) != os.path.dirname(moves.new)
    edits = PathStrings(moves, source, imports).edits() if moved else []
    result = edited(source, [*edits, *(specifiers.node_edits(moves, source) if is_node else ())])
    return Source(moves.new, (result if is_node else python_modules.rewritten(moves, result)).data)
