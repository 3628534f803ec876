"""Go: a folder is a package, so a move changes import paths, package clauses and qualifiers."""

import os
import re
from collections.abc import Iterable, Iterator

from ...core.edits import TextEdit
from ...core.errors import BridgeError
from ...core.gaps import Gap
from ...core.source import Location, Source, Span
from ...core.symbols import TYPE_KINDS
from ...workspace.files import Snapshot
from ...workspace.languages import LANGUAGES
from ...workspace.manifests import package_name as declared_name
from ...workspace.paths import is_inside
from ..doc_places import is_in_output_comment
from ..imports import layout_of
from ..imports.spelling import relative, resolved
from ..modules import edited, statements, uses
from ..modules.go import package_name, usual_name
from ..names import is_legal_name
from .moves import Moves
from .symbol_text import bare_words

_CONSTRAINT = re.compile(
    r"(_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows))?"
    r"(_(386|amd64|arm|arm64|loong64|mips\w*|ppc64|ppc64le|riscv64|s390x|wasm))?(_test)?\.go$"
)
RUNS_ON_IMPORT = re.compile(rb"(?m)^func (init)\(|^var (_) = [\w.]+\(")
_BUILD_LINE = re.compile(rb'(?m)^(?://go:build .*|// \+build .*|import "C")')


def refusal(reason: str) -> BridgeError:
    return BridgeError(f"Cannot move the file to another package: {reason}.")


def build_suffix(path: str) -> str:
    """What a file's name says of when it is built."""
    if os.path.basename(path).startswith(("_", ".")):
        return "never"
    return found[0] if (found := _CONSTRAINT.search(path)) else ""


def build_of(source: Source) -> tuple[str, list[bytes]]:
    return build_suffix(source.path), _BUILD_LINE.findall(source.data)


def import_path(snapshot: Snapshot, folder: str) -> str:
    layout = layout_of(snapshot)
    manifest = layout.nearest(folder, "go.mod")
    module = manifest and declared_name(manifest, layout.manifest(manifest))
    return f"{module}/{relative(folder, os.path.dirname(manifest))}".removesuffix("/.") if module else ""


def clause_of(source: Source) -> str:
    return source.text(span) if (span := package_name(source)) else ""


def files_in(moves: Moves, folder: str) -> list[Source]:
    paths = layout_of(moves.before).by_folder.get(folder, [])
    return [source for path in paths if path.endswith(".go") and (source := moves.source(path))]


def package_in(moves: Moves, folder: str) -> str:
    """A lone `main` is often a generator that the build leaves out."""
    names = [clause_of(source).removesuffix("_test") for source in files_in(moves, folder)]
    return min(names, key=lambda name: name == "main", default="")


def name_for(folder: str) -> str:
    name = re.sub(r"\W", "", usual_name(folder.replace(os.sep, "/")))
    if not is_legal_name(LANGUAGES["go"], name):
        raise BridgeError(f"`{os.path.basename(folder)}` cannot be the name of a Go package.")
    return name


def name_at(moves: Moves, folder: str) -> str:
    return package_in(moves, folder) or name_for(folder)


def clause_edits(source: Source, old: str, new: str) -> list[TextEdit]:
    if not (span := package_name(source)) or source.text(span) not in (old, old + "_test"):
        return []
    comment = re.compile(rb"(?m)^(?://|/\*\s*) ?Package (%s)\b" % re.escape(old.encode())).search(
        source.data, 0, span.end
    )
    spans = [Span(span.start, span.start + len(old.encode())), *([Span(*comment.span(1))] if comment else [])]
    return [TextEdit(one, new.encode()) for one in spans]


def is_free(moves: Moves, source: Source, name: str) -> bool:
    beside = (other for other in files_in(moves, os.path.dirname(source.path)) if other.holds(name.encode()))
    is_declared = any(name in declared_in(moves, [other]) for other in beside)
    return not is_declared and set(bare_words(source, moves.facts(source), name)) <= {package_name(source)}


def check_internal(moves: Moves, source: Source, offset: int, folder: str) -> None:
    home, mark, _ = (folder + os.sep).rpartition(f"{os.sep}internal{os.sep}")
    if mark and is_inside(home, moves.before.root) and not is_inside(moves.of(source.path), home):
        moves.gaps.append(Gap("import_not_allowed", (source.place(offset),)))


def printed_types(moves: Moves, source: Source) -> Iterator[Gap]:
    """`%T` shows a type after its package's name, and a test or its data may expect that."""
    types = {symbol.name for symbol in moves.facts(source).symbols if symbol.kind in TYPE_KINDS}
    qualifier = f"{clause_of(source)}.".encode()
    pattern = re.compile(rb"(?<![\w/])%s(\w+)" % re.escape(qualifier))
    for other in moves.before.containing(qualifier, code=False).items if types else ():
        is_data = not other.path.endswith(".go") and "testdata" in moves.before.project_path(other.path).split("/")
        found = pattern.finditer(other.data) if is_data or other.path.endswith("_test.go") else ()
        for at in (Location(other, Span(*one.span(1))) for one in found):
            if at.text in types and (
                is_data or moves.facts(other).string_at(at.span.start) or is_in_output_comment(at)
            ):
                yield Gap("type_is_printed", (at.place,), at.text)


def after_folder_move(moves: Moves, source: Source) -> Source:
    old_name = package_in(moves, moves.old)
    is_named_for_folder = old_name == usual_name(os.path.basename(moves.old)) and old_name != "main"
    new_name = name_for(moves.new) if is_named_for_folder else old_name
    edits = clause_edits(source, old_name, new_name) if os.path.dirname(source.path) == moves.old else []
    if edits and new_name != old_name:
        moves.gaps += printed_types(moves, source)
    for entry in (statement.entries[0] for statement in statements(source)):
        if not (target := resolved(moves.before, source.path, entry.imported.module)):
            continue
        folder = os.path.dirname(target)
        check_internal(moves, source, entry.span.start, moves.of(folder))
        if (path := import_path(moves.after, moves.of(folder))) == entry.imported.module or moves.of(folder) == folder:
            continue
        if not path:
            moves.gaps.append(Gap("import_not_spelled", (source.place(entry.span.start),)))
            continue
        edits.append(TextEdit(entry.module_span, path.encode()))
        if folder == moves.old and new_name != old_name and entry.span.start + 1 == entry.module_span.start:
            if is_free(moves, source, new_name):
                edits += (TextEdit(use.span, new_name.encode()) for use in uses(source, [old_name]) if use.members)
            else:
                edits.append(TextEdit(Span(entry.span.start, entry.span.start), f"{old_name} ".encode()))
    return edited(source, edits)


def declared_in(moves: Moves, sources: Iterable[Source]) -> set[str]:
    symbols = (symbol for source in sources for symbol in moves.facts(source).symbols)
    return {symbol.name for symbol in symbols if not symbol.parents and not symbol.local} - {"init", "_"}
