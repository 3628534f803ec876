"""Tests that leave their Go package for its `_test` one, from where they can import what imports the package."""

import os
from collections.abc import Sequence

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ..modules import WHOLE, Imported, add_import, edited, uses
from ..modules.go import package_name
from ..modules.go_items import declarations
from ..modules.text import descendants, root_of, text_of
from .go_packages import clause_of, declared_in, files_in, import_path, is_free
from .moves import Moves


def tests_put_outside(moves: Moves, moved: Sequence[Source]) -> list[Source]:
    """Those that use the moved code, and those that share helpers with them. None if one needs what is unexported."""
    folder, package = os.path.dirname(moves.old), clause_of(moved[0])
    beside, path = files_in(moves, folder), import_path(moves.before, folder)
    inside = [one for one in beside if clause_of(one) == package]
    code = [one for one in inside if not one.path.endswith("_test.go")]
    tests = [one for one in inside if one not in code and one not in moved]
    going = _with_sharers(moves, [one for one in tests if uses(one, declared_in(moves, moved))], tests)
    own, names = declared_in(moves, going), declared_in(moves, code)
    outside = [one for one in beside if clause_of(one) == package + "_test"]
    is_taken = any(one.holds(f"{package}.{name}".encode()) for one in outside for name in own)
    if package == "main" or not path or is_taken or own & declared_in(moves, outside):
        return []
    symbols = (symbol for one in code for symbol in moves.facts(one).symbols if not symbol.local)
    hidden = {symbol.name for symbol in symbols if not symbol.name[:1].isupper()}
    if not all(is_free(moves, one, package) and _is_self_contained(one, names, hidden) for one in going):
        return []
    return [_put_outside(one, names, Imported(path, WHOLE, package)) for one in going]


def _with_sharers(moves: Moves, found: list[Source], tests: Sequence[Source]) -> list[Source]:
    def shares(one: Source, other: Source) -> bool:
        return bool(uses(one, declared_in(moves, [other])) or uses(other, declared_in(moves, [one])))

    for source in found:
        found += (other for other in tests if other not in found and shares(source, other))
    return found


def _is_self_contained(test: Source, names: set[str], hidden: set[str]) -> bool:
    """It gives the package's types no method, and has no word for one of their unexported members."""
    nodes = descendants(root_of(test))
    members = (one for one in nodes if one.type in ("field_identifier", "keyed_element"))
    words = {text_of(test, one.children[0] if one.children else one) for one in members}
    adds_methods = any(one.receiver in names for one in declarations(test))
    return not (adds_methods or words & hidden or uses(test, names & hidden))


def _put_outside(test: Source, names: set[str], package: Imported) -> Source:
    starts = [use.span.start for use in uses(test, names)]
    edits = [TextEdit(Span(start, start), f"{package.local}.".encode()) for start in starts]
    edits += [TextEdit(clause, f"{package.local}_test".encode())] if (clause := package_name(test)) else []
    return add_import(edited(test, edits), package) if starts else edited(test, edits)
