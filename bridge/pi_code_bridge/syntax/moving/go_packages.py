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
from ..introspection import is_program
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
IMPORTS_FOR_EFFECT = re.compile(rb"""(?m)^(?:import|\s)\s*_ "(?!embed"|unsafe")""")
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


def is_for_some_builds(source: Source) -> bool:
    suffix, lines = build_of(source)
    return not suffix.endswith(("_test.go", "never")) and (suffix != ".go" or bool(lines))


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
    return _printed(moves, source, {symbol.name for symbol in moves.facts(source).symbols if symbol.kind in TYPE_KINDS})


def printed_functions(moves: Moves, source: Source) -> Iterator[Gap]:
    """The runtime names a function after its import path, whatever the package is called."""
    is_asked = any(moves.before.containing(call, family="go").items for call in (b"FuncForPC(", b"CallersFrames("))
    symbols = moves.facts(source).symbols if is_asked else ()
    return _printed(moves, source, {symbol.name for symbol in symbols if symbol.kind == "function"})


def _printed(moves: Moves, source: Source, names: set[str]) -> Iterator[Gap]:
    qualifier = f"{clause_of(source)}.".encode()
    pattern = re.compile(rb"(?<![\w/])%s(\w+)" % re.escape(qualifier))
    for other in moves.before.containing(qualifier, code=False).items if names else ():
        is_data = not other.path.endswith(".go") and "testdata" in moves.before.project_path(other.path).split("/")
        found = pattern.finditer(other.data) if is_data or other.path.endswith("_test.go") else ()
        for at in (Location(other, Span(*one.span(1))) for one in found):
            if at.text in names and (
                is_data or moves.facts(other).string_at(at.span.start) or is_in_output_comment(at)
            ):
                yield Gap("type_is_printed", (at.place,), at.text)


def uses_in_programs(moves: Moves, source: Source) -> Iterator[Location]:
    """Of the file's names, in Go programs that stand in strings, which a test or generator writes out and runs."""
    names, qualifier = declared_in(moves, [source]), f"{clause_of(source)}.".encode()
    pattern = re.compile(rb"(?<![\w./])%s([A-Z]\w*)" % re.escape(qualifier))
    for other in moves.before.containing(qualifier, family="go").items:
        for at in (Location(other, Span(*one.span(1))) for one in pattern.finditer(other.data)):
            literal = at.text in names and moves.facts(other).string_at(at.span.start)
            if literal and is_program(Location(other, literal)):
                yield at


def name_after_folder_move(moves: Moves) -> str:
    """That of its new folder if it was named for the old one, unless some text expects the old name."""
    name, sources = package_in(moves, moves.old), files_in(moves, moves.old)
    if name != usual_name(os.path.basename(moves.old)) or name in ("main", usual_name(os.path.basename(moves.new))):
        return name
    moves.gaps += (gap for source in sources for gap in printed_functions(moves, source))
    if any(any(printed_types(moves, source)) or any(uses_in_programs(moves, source)) for source in sources):
        moves.notes.append(f"the package keeps the name {name}, which strings or tests' data expect")
        return name
    return name_for(moves.new)


def after_folder_move(moves: Moves, source: Source, new_name: str) -> Source:
    old_name, usual = package_in(moves, moves.old), usual_name(os.path.basename(moves.new))
    edits = clause_edits(source, old_name, new_name) if os.path.dirname(source.path) == moves.old else []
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
        alias = Span(entry.span.start, entry.module_span.start - 1)
        if folder != moves.old:
            continue
        if source.text(alias):
            is_needless = entry.imported.local == new_name == usual != usual_name(entry.imported.module)
            edits += [TextEdit(alias, b"")] if is_needless else []
        elif new_name != old_name and is_free(moves, source, new_name):
            edits += (TextEdit(use.span, new_name.encode()) for use in uses(source, [old_name]) if use.members)
        elif old_name == usual_name(entry.imported.module) != usual:
            edits.append(TextEdit(alias, f"{old_name} ".encode()))
    return edited(source, edits)


def declared_in(moves: Moves, sources: Iterable[Source]) -> set[str]:
    symbols = (symbol for source in sources for symbol in moves.facts(source).symbols)
    return {symbol.name for symbol in symbols if not symbol.parents and not symbol.local} - {"init", "_"}
