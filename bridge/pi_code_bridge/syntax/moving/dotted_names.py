"""Python's dotted names in strings and configuration: settings, entry points, patches."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

from ...core.edits import TextEdit
from ...core.gaps import Gap
from ...core.source import Source, Span
from ...core.symbols import Facts
from ...workspace.languages import family_of
from ..imports.spelling import Example, dotted_from, is_package, module_place, package_root, root_of
from ..unwrapping import shows
from .moves import Moves
from .symbol_text import may_be_loaded

_NEXT_PART = re.compile(rb"[.:](\w+)")
# What stands before a bare word that is a module.
_TAKES_MODULE = re.compile(
    rb"""(?x) (?: \b(?:import_module|__import__|importorskip|run_module|find_spec|reload|include)\(\s*["']
      | \bmodules\[["'] | \s-m["',\ ]+ | \b(?:from|import)\ (?=\Z)
      | \b(?:\w*_APPS|py[_-]modules|packages|pytest_plugins|extensions)\s*\+?=\s*[\[(][^\])]*["'] ) \Z"""
)
LOADING_WORDS = ("import_module(", "__import__(", "import_string(", "find_spec(")
_HOLE = re.compile(rb"\{[^{}]*\}|%(?:\(\w+\))?s")
_LOOK_BACK = 2000


def names_of(moves: Moves, example: Example) -> tuple[str, str | None] | None:
    """The module's or package's absolute name, before and afterwards. The example is an absolute import of it."""
    if not any(family_of(path) == "python" for path in moves.files):
        return None
    old, new = module_place(moves.old), module_place(moves.new)
    root = root_of(example) if example.module else package_root(moves.before, old)
    new_root = package_root(moves.after, new)
    is_loose = new_root == os.path.dirname(new) and not is_package(moves.after, new)
    keeps_root = is_loose or root != package_root(moves.before, old) or os.path.dirname(new_root) == root != old
    name = dotted_from(root, old)
    new_name = (keeps_root and os.path.basename(new_root) != "src" and dotted_from(root, new)) or dotted_from(
        new_root, new
    )
    return (name, new_name) if name and name != new_name else None


def module_edits(moves: Moves, source: Source, old: str, new: str | None) -> Iterator[TextEdit]:
    def matches(pattern: bytes) -> Iterator[re.Match[bytes]]:
        found = re.finditer(pattern, source.data)
        return (one for one in found if may_be_loaded(source, moves.facts(source), one.start()))

    for span in (Span(*one.span()) for one in matches(rb"(?<![\w./\\-])%s(?![\w/-])" % re.escape(old.encode()))):
        if _is_the_module(moves, source, span, "." in old):
            if new:
                yield TextEdit(span, new.encode())
            else:
                moves.gaps.append(Gap("import_not_spelled", (source.place(span.start),)))
    parent, _, last = old.rpartition(".")
    statement = rb"\bfrom %s import (%s)\b(?P<more>,| as)?" % (re.escape(parent.encode()), last.encode())
    new_parent, _, new_last = (new or "").rpartition(".")
    for found in matches(statement) if parent and new else ():
        alias = "" if new_last == last or found["more"] else f" as {last}"
        if found["more"] == b"," or not new_parent:
            moves.gaps.append(Gap("import_not_spelled", (source.place(found.start()),)))
        else:
            yield TextEdit(Span(found.start(), found.end(1)), f"from {new_parent} import {new_last}{alias}".encode())


def _is_the_module(moves: Moves, source: Source, span: Span, is_qualified: bool) -> bool:
    part = _NEXT_PART.match(source.data, span.end)
    name = part[1].decode() if part else ""
    old = module_place(moves.old)
    is_below = bool(name) and any(map(os.path.exists, (os.path.join(old, name), os.path.join(old, name + ".py"))))
    if is_below:
        return moves.is_folder
    if is_qualified:
        return name not in ("py", "pyi", "html", "txt")
    if not name:
        return stands_for_module(source, span)
    own = moves.source(os.path.join(old, "__init__.py") if moves.is_folder else moves.old)
    if not own or source.path.endswith(".html"):
        return False
    facts = moves.facts(own)
    imported = {here for one in facts.imports for _, here in one.names} | {one.module for one in facts.imports}
    return name in imported or any(symbol.name == name and not symbol.parents for symbol in facts.symbols)


def stands_for_module(source: Source, word: Span) -> bool:
    """As in `import_module("word")`."""
    lead = Span(max(0, word.start - _LOOK_BACK), word.start)
    return shows(_TAKES_MODULE, source, lead)


def loads_by_name(source: Source) -> bool:
    return any(source.holds(word.encode()) for word in LOADING_WORDS)


def computed_imports(source: Source, facts: Facts, old: str, new: str | None) -> Iterator[Span]:
    """Strings such as `f"plugins.{name}"` that can spell the module's name now, and cannot afterwards."""
    for literal, pattern, is_open in _name_patterns(source, tuple(facts.strings)):
        if pattern.fullmatch(old) and (is_open or not pattern.fullmatch(new or "")):
            yield literal


@lru_cache(maxsize=256)
def _name_patterns(source: Source, edges: tuple[int, ...]) -> list[tuple[Span, re.Pattern[str], bool]]:
    """Each string that makes a dotted name, with what it can spell, and whether its end is left open."""
    found = []
    for literal in map(Span, edges[::2], edges[1::2]):
        if source.data.find(b".", *literal) < 0:
            continue
        content = source.data[literal.start : literal.end].lstrip(b"rRfF").strip(b"\"'")
        pieces = _HOLE.split(content)
        if re.compile(rb"\s*\+").match(source.data, literal.end):
            pieces.append(b"")
        if re.search(rb"\+\s*\Z", source.data[max(0, literal.start - 8) : literal.start]):
            pieces.insert(0, b"")
        fixed = b"".join(pieces)
        if len(pieces) > 1 and b"." in fixed and re.fullmatch(rb"[\w.]*\w[\w.]*", fixed):
            pattern = re.compile(r"[\w.]+".join(re.escape(piece.decode()) for piece in pieces))
            found.append((literal, pattern, pieces[-1] == b""))
    return found
