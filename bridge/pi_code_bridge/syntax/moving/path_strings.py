"""Paths in strings, configuration and build files that lead to or from what moves."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from ...core.edits import TextEdit
from ...core.gaps import Gap
from ...core.source import Location, Source, Span
from ...core.symbols import Facts
from ...workspace.languages import family_of
from ...workspace.paths import ancestors, is_documentation, is_inside
from ..imports.spelling import dot_relative, relative
from ..unwrapping import before, hits, places, statement, statement_at
from .moves import Moves

_PROGRAMS = ("python", "javascript", "go", "c", "cpp", "rust", "java", "kotlin", "ruby", "php", "csharp", "swift")
_PATH_BYTES = rb"[\w@.+~/\x80-\xff-]"
_FLAG = re.compile(rb"-[ILC]|@(?=\./)")
_BUILD_FILE = re.compile(
    r"(?i)(^|/)((gnu)?makefile[^/]*|kbuild|cmakelists\.txt|meson\.build|build(\.bazel)?|manifest\.in|package\.json"
    r"|[^/]*\.(mk|cmake)|(requirements|constraints)[^/]*\.txt)$"
)
_HISTORY = re.compile(r"(?i)(^|/)(change(log|s)|news|history|releases?)\b|\.(pot?|log|patch|diff|map|sum)$|[.-]lock\b")
_DIRECTIVE = re.compile(rb"\s*(//go:(?P<embed>embed)|//go:generate|///\s*<reference|(//\s*)?#cgo)")
_MACRO = re.compile(rb"#\s*(?:define|if|elif)\b")
_ANCHOR = re.compile(rb"\b__file__\b|\b__dirname\b|\bimport\.meta\.(?:url|dirname)\b")
_UP = re.compile(rb"\bdirname\(|\.parent\b|\bwith_name\(|__dirname|meta\.dirname|new URL\(|\.parents\[(\d)\]")
# What stands before a bare word that is a folder, on its line or at the start of its list.
_TAKES_FOLDER = re.compile(
    rb"""(?ix) (?: \b(?:[\w-]*(?:include|exclude|dir|directory|path|root|source|src|files|package|workspace|where)s?
                     |context|baseUrl|add_subdirectory|copy|add|cd|graft|prune|recursive-include) \b ["']?
                   \s*[:=(+?\ ]=? \s* (?:\[[^][]*|(?:\n\s*-\ .*)*\n\s*-\ |[^\n]*?) | \s-[IC]\ ? ) ["']? \Z"""
)
_JOINED = re.compile(
    rb"""(?:\b(?:Path|join|resolve|Join|listdir|readdir\w*|walk)\((?:[^"'()]|\([^"']*\))*|/ ?)["']\Z"""
)
_PATTERN = re.compile(rb"(?<![\w./*$-])(?:[\w./-]*+(?:\*++|\$\{\w+\}))++[\w./-]*+")
_PREFIX = re.compile(rb"""\b(?:require|import)\(["'](\.[\w./-]*+)["']\s*\+""")
_LOADS_BY_PATTERN = re.compile(rb"(?i)glob|\bimport\(|\brequire\(|go:embed|new URL\(")
_IMPORT_CALL = re.compile(rb"\b(?:import|require)\(`\Z")
_KEEPS_A_PATH = re.compile(rb"\s*(?:const |let |var )?(?!require\b)\w+ *=(?!=|.*(?:[=!]=|[lL]ogger))")
_LISTS_ITS_FOLDER = re.compile(
    rb"""(?x) \b(?:iter_modules|walk_packages|listdir|scandir|readdir\w*)
              \( \[? (?:__path__|__dirname|import\.meta\.dirname|[\w.]*dirname\(__file__\)) [\]),]
            | __file__\)\.parent\.(?:iterdir\(|glob\(["']\*\.py)"""
)
_DERIVED = {".ts": ("", ".js"), ".tsx": ("", ".js"), ".js": ("",), ".jsx": ("",), ".mts": (".mjs",)}
_DERIVED |= dict.fromkeys((".c", ".cc", ".cpp", ".S"), (".o", ".obj", ".lo"))
_LOOK_BACK = 400


def is_prose(path: str) -> bool:
    """Of a path from the project's root."""
    return is_documentation(path) and not _BUILD_FILE.search(path)


def is_in_directive(at: Location) -> bool:
    """In a comment that names files for the compiler, such as `//go:embed`."""
    return _DIRECTIVE.match(at.source.data, at.source.line_span(at.line).start) is not None


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def embeddings(source: Source) -> Iterator[int]:
    """Where it embeds files, which must be in or below its own folder."""
    return (found.start("embed") for found in _DIRECTIVE.finditer(source.data) if found["embed"])


def is_record(path: str) -> bool:
    """It tells of the past, or a tool writes it."""
    return family_of(path) not in _PROGRAMS and _HISTORY.search(path) is not None


def own_paths(source: Source, facts: Facts) -> Iterator[Location]:
    """Where code takes the path of its file, and not of a folder above that."""
    for anchor in _ANCHOR.finditer(source.data):
        is_of_another = source.data.endswith(b".", 0, anchor.start())
        if facts.in_code(anchor.start()) and not is_of_another and not _UP.search(statement(source, anchor.start())):
            yield Location(source, Span(*anchor.span()))


def listings_of_own_folder(source: Source) -> Iterator[Span]:
    return (at.span for at in places(_LISTS_ITS_FOLDER, source))


class PathStrings:
    def __init__(self, moves: Moves, source: Source, imports: Collection[Span]) -> None:
        """The text of `imports` is left to others."""
        self._moves, self._source, self._imports = moves, source, imports
        self._folder = os.path.dirname(source.path)
        self._new_folder = os.path.dirname(moves.of(source.path))
        self._shown = moves.before.project_path(source.path)
        self._facts = moves.facts(source) if family_of(source.path) in _PROGRAMS else None
        self._done: list[Span] = []

    def edits(self) -> list[TextEdit]:
        edits = list(self._anchored())
        for span in self._tokens():
            is_taken = any(overlap(span, other) for other in (*self._imports, *self._done))
            if not is_taken and self._can_be_path(span) and (text := self._rewritten(span)):
                edits.append(TextEdit(span, os.fsencode(text)))
                self._done.append(span)
        self._check_patterns()
        self._check_own_paths()
        return [edit for edit in edits if edit.data != self._source.data[slice(*edit.span)]]

    def _line(self, offset: int) -> Span:
        return self._source.line_span(self._source.line_of(offset))

    def _before(self, span: Span) -> bytes:
        return self._source.data[max(0, span.start - _LOOK_BACK) : span.start]

    def _tokens(self) -> Iterator[Span]:
        data, moves = self._source.data, self._moves
        name = os.path.basename(moves.old)
        needle = os.fsencode(name if moves.is_folder else name.partition(".")[0] or name)
        # The name itself may hold characters, such as spaces, that end any other path.
        tokens = re.compile(rb"(?:%s|%s)++" % (re.escape(needle), _PATH_BYTES))
        for found in tokens.finditer(data):
            if needle in found[0] or (self._folder != self._new_folder and re.search(rb"[./]\w", found[0])):
                flag = _FLAG.match(data, found.start())
                end = found.end() - 1 if re.search(rb"\w\.$", found[0]) else found.end()  # a full stop
                yield Span(flag.end() if flag else found.start(), end)

    def _can_be_path(self, span: Span) -> bool:
        lead = self._before(span)
        if lead.endswith(b":") and self._source.data.startswith(b"//", span.start):
            return False
        if is_prose(self._shown):
            return lead.endswith((b"](", b'src="', b'href="'))
        if not self._facts:
            return True
        line = self._line(span.start)
        is_in_macro = self._is_quoted(span) and _MACRO.match(self._source.data, line.start)
        return bool(self._facts.string_at(span.start) or is_in_macro or _DIRECTIVE.match(self._source.data, line.start))

    def _is_quoted(self, span: Span) -> bool:
        data = self._source.data
        return data[span.start - 1 : span.start] == data[span.end : span.end + 1] in (b'"', b"'", b"`")

    def _rewritten(self, span: Span) -> str | None:
        token, earlier = os.fsdecode(self._source.data[slice(*span)]), self._before(span)
        has_extension, path = bool(os.path.splitext(token)[1]), token
        if earlier.endswith(b"$") and "/" in token:  # `$ROOT/src/a.c`
            path = token[token.index("/") :]
        follows_variable = path != token or earlier.endswith((b")", b"}", b">"))
        if path.startswith("/") and not (has_extension or follows_variable):
            return None  # more likely a route
        lead, path = token[: len(token) - len(path.lstrip("/"))], path.lstrip("/")
        if not path.strip("./") or not self._is_marked_as_path(span, token):
            return None
        for base in self._bases():
            if found := self._existing(os.path.normpath(os.path.join(base, path))):
                text = self._from_base(span, path, base, *found)
                return text and lead + text
        text = self._by_ending(span, path) if has_extension else None
        return text and lead + text

    def _is_marked_as_path(self, span: Span, token: str) -> bool:
        """A bare word is a folder's name only where a path is expected."""
        if "/" in token:
            return True
        if "." in token:
            return not self._facts or self._is_quoted(span) or not self._facts.string_at(span.start)
        if self._facts and _JOINED.search(before(self._source, span.start)):
            return self._is_quoted(span)
        is_settings = not self._facts or ".config." in self._shown or self._shown.endswith("setup.py")
        is_key = re.compile(rb"""["']?\s*[:=]""").match(self._source.data, span.end)
        return is_settings and not is_key and _TAKES_FOLDER.search(self._before(span)) is not None

    def _bases(self) -> Iterator[str]:
        """The file's own folder, and those that a command may be run in."""
        root, markers = self._moves.before.root, ("package.json", "pyproject.toml", "go.mod", "Makefile", "manage.py")
        for folder in ancestors(self._folder):
            is_project = any(os.path.join(folder, name) in self._moves.before.entries for name in markers)
            if is_inside(folder, root) and (is_project or folder in (self._folder, root)):
                yield folder

    def _existing(self, path: str) -> tuple[str, str] | None:
        """The path and where it is afterwards. It may be that of what a moved file is compiled to."""
        moves, (stem, extension) = self._moves, os.path.splitext(self._moves.old)
        if not moves.is_folder and not os.path.isdir(path):
            for ending in _DERIVED.get(extension, ()):
                if path == stem + ending and path not in moves.before.entries:
                    return path, os.path.splitext(moves.new)[0] + ending
        is_in_moved = moves.is_folder and is_inside(path, moves.old) and os.path.isdir(os.path.dirname(path))
        return (path, moves.of(path)) if is_in_moved or moves.exists(path) else None

    def _from_base(self, span: Span, path: str, base: str, old: str, new: str) -> str | None:
        moves = self._moves
        is_own = base == self._folder and self._folder != self._new_folder
        directive = _DIRECTIVE.match(self._source.data, self._line(span.start).start)
        # A program's plain paths start at the working directory, which for Go's tests is their folder.
        is_from_cwd = self._facts and not directive and not self._source.path.endswith("_test.go")
        new_base = self._new_folder if is_own else moves.of(base)
        if is_own and is_from_cwd and base == moves.before.root:
            new_base = base
        if os.path.normpath(os.path.join(new_base, path)) == new:
            return None
        text = (dot_relative if path.startswith(".") and "/" in path else relative)(new, new_base)
        is_unsure = is_from_cwd and new_base != base and not path.startswith(".")
        if is_unsure or (directive and directive["embed"] and text.startswith("..")):
            moves.gaps.append(Gap("path_left", (self._source.place(span.start),)))
            return None
        return text + "/" if path.endswith("/") else text

    def _by_ending(self, span: Span, path: str) -> str | None:
        """A path from a folder that we do not know, such as a template's name."""
        moves, ending = self._moves, os.sep + os.path.normpath(path)
        matching = [old for old in moves.files if old.endswith(ending)]
        if not matching or (moves.of(matching[0]).endswith(ending) and ("/" in path or moves.is_folder)):
            return None
        if sum(other.endswith(ending) for other in moves.before.entries) > 1 and "/" not in path:
            return None
        base, new = matching[0].removesuffix(ending), moves.of(matching[0])
        if is_inside(new, base):
            return relative(new, base)
        moves.gaps.append(Gap("path_left", (self._source.place(span.start),)))
        return None

    def _anchored(self) -> Iterator[TextEdit]:
        """Paths that a program builds from its own, as in `join(__dirname, "data", name)`."""
        source, moves, facts = self._source, self._moves, self._facts
        for anchor in _ANCHOR.finditer(source.data) if facts else ():
            line, text = statement_at(source, anchor.start()), statement(source, anchor.start())
            ups = sum(int(up[1]) + 1 if up[1] else 1 for up in _UP.finditer(text))
            if not (facts and ups and facts.in_code(anchor.start())) or re.search(rb"__dirname\s*=", text):
                continue
            base, new_base = (list(ancestors(path))[:ups][-1] for path in (self._folder, self._new_folder))
            start = line.start if b"new URL(" in text else anchor.end()
            first = re.compile(rb"""["'`](/?)([^"'`$%{*\n]*)""").search(source.data, start, line.end)
            if not first or (b"with_name(" in text and base != new_base):
                if moves.of(base) != new_base:
                    moves.gaps.append(Gap("depends_on_place", (source.place(anchor.start()),), anchor[0].decode()))
                continue
            span, path = Span(*first.span(2)), os.fsdecode(first[2])
            self._done.append(span)
            new = moves.of(os.path.normpath(os.path.join(base, path)))
            if os.path.normpath(os.path.join(new_base, path)) != new:
                text_now = (dot_relative if path.startswith("./") else relative)(new, new_base)
                yield TextEdit(span, os.fsencode(text_now + "/" if path.endswith("/") or not path else text_now))

    def _check_own_paths(self) -> None:
        """Other lines may build on a variable that holds the file's path, or go through the files beside it."""
        source, moves = self._source, self._moves
        if not self._facts:
            return
        is_parted = moves.of(self._folder) != self._new_folder
        for at in own_paths(source, self._facts) if is_parted else ():
            if _KEEPS_A_PATH.match(statement(source, at.span.start)):
                moves.gaps.append(Gap("depends_on_place", (at.place,), at.text))
        if self._folder == os.path.dirname(moves.old) != os.path.dirname(moves.new) and source.path != moves.old:
            moves.gaps += (Gap("pattern_misses", (source.place(one.start),)) for one in listings_of_own_folder(source))

    def _check_patterns(self) -> None:
        """A glob or a template that finds a file now, and would not afterwards."""
        source, moves = self._source, self._moves
        if not (self._facts or _BUILD_FILE.search(self._shown)):
            return
        patterns = [(Span(*found.span()), found[0]) for found in _PATTERN.finditer(source.data)]
        for hit in hits(_PREFIX, source):  # what is added may be a name, or a path
            patterns += ((hit.at(1).span, hit.match[1] + rest) for rest in (b"*", b"**"))
        for span, text in patterns:
            if self._facts and not _LOADS_BY_PATTERN.search(statement(source, span.start)):
                continue
            if b"." not in text or any(span.start <= done.start < span.end for done in self._done):
                continue
            pattern = _glob(text.decode())

            def finds(path: str, folder: str, pattern: re.Pattern[str] = pattern) -> bool:
                return pattern.fullmatch(relative(path, folder)) is not None

            # A relative import starts from its file. Other patterns may start from the working directory.
            has_left = self._folder != self._new_folder and _IMPORT_CALL.search(before(source, span.start))
            paths = moves.before.entries if has_left and text.startswith(b".") else moves.files
            kept = (path for path in paths if path != source.path or not has_left)
            if any(finds(old, self._folder) and not finds(moves.of(old), self._new_folder) for old in kept):
                moves.gaps.append(Gap("pattern_misses", (source.place(span.start),)))


def _glob(text: str) -> re.Pattern[str]:
    pieces = re.split(r"(\*\*/?|\*|\$\{\w+\})", str(PurePosixPath(text)))
    wild = (".*" if piece.startswith("**") else "[^/]*" for piece in pieces[1::2])
    pattern = "".join(re.escape(piece) + next(wild, "") for piece in pieces[::2])
    return re.compile(pattern if text.startswith("..") else r"(?!\.\./)" + pattern)
