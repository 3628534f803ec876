"""Python's imports of, and in, modules that move."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile

from ...core.edits import TextEdit
from ...core.gaps import Gap
from ...core.source import Source, Span
from ...core.symbols import Facts
from ...workspace.files import Snapshot
from ...workspace.paths import ancestors, is_inside
from ..imports.spelling import Example, dotted, is_package, module_place, resolved
from ..modules import (
    WHOLE,
    Entry,
    Imported,
    add_import,
    all_imports,
    edited,
    holding,
    remove_import,
    statements,
    top_imports,
    uses,
)
from ..modules.python_items import exports
from ..unwrapping import before, shows
from .moves import Moves
from .symbol_text import bare_words, quoted_member

_RELATIVE_NAME = re.compile(rb"""["'](?P<name>\.[\w.]*)(?:(?P<more>[{%]|["']\s*\+)|["':])""")
_OWN_PACKAGE = re.compile(rb"""\b(__name__(?=\.r(?:partition|split)\(|\.split\(["']\.["']\)\[:-)|__package__\b)""")
_LOADS_RELATIVE = re.compile(rb"import_module\(.*\b(?:__package__|__name__|__spec__\.parent)\b")


def place_after(moves: Moves, old: str) -> str:
    for ending in (".py", os.sep + "__init__.py", ".pyi"):
        if old + ending in moves.files:
            return module_place(moves.files[old + ending])
    return moves.of(old) if moves.is_folder else old


def _is_module(moves: Moves, path: str) -> bool:
    is_file = any(path + ending in moves.before.entries for ending in (".py", ".pyi"))
    return is_file or (os.path.isdir(path) and _holds_files(moves.before, path))


def _holds_files(snapshot: Snapshot, folder: str) -> bool:
    inside = os.path.join(folder, "")
    return is_package(snapshot, folder) or any(path.startswith(inside) for path in snapshot.entries)


def _relative_place(importer: str, module: str) -> str:
    name = module.lstrip(".")
    ups = [os.pardir] * (len(module) - len(name))
    return os.path.normpath(os.path.join(importer, *ups, *name.split(".")))


def place_of(moves: Moves, importer: str, imported: Imported) -> str:
    """Of the module that the statement starts with. Empty if it is from outside the project."""
    if imported.module.startswith("."):
        return _relative_place(importer, imported.module)
    if found := resolved(moves.before, importer, imported.module):
        return module_place(found)
    below = imported.name and resolved(moves.before, importer, f"{imported.module}.{imported.name}")
    return os.path.dirname(module_place(below))  # a folder without an `__init__.py`


def rewritten(moves: Moves, source: Source) -> Source:
    """The result keeps the path that the file has now."""
    edits, added = _qualified_uses(moves, source)
    replaced: list[tuple[int, Imported, Imported]] = []
    for index, statement in enumerate(statements(source)):
        changes = {entry: _respelled(moves, source, entry) for entry in statement.entries}
        if all(entry.imported == new for entry, new in changes.items()):
            continue
        is_whole = statement.first.name == WHOLE
        is_uniform = all((new.name == WHOLE) == is_whole for new in changes.values())
        if is_uniform and (is_whole or len({new.module for new in changes.values()}) == 1):
            edits += (edit for entry, new in changes.items() for edit in _in_place(entry, new))
        else:
            replaced += ((index, entry.imported, new) for entry, new in changes.items() if entry.imported != new)
    result = edited(source, edits)
    for index, old, new in reversed(replaced):
        near = statements(source)[index].span.start
        statement = min(holding(result, old), key=lambda one: abs(one.span.start - near))
        result = remove_import(add_import(result, new, statement), old, statement.span.start)
    for imported in added:
        bound = all_imports(result)
        is_root = imported.module == imported.local
        if uses(result, [imported.local]) and not any(
            one == imported or (is_root and one.local == imported.local) for one in bound
        ):
            result = add_import(result, imported)
    return result


def _in_place(entry: Entry, new: Imported) -> Iterator[TextEdit]:
    old = entry.imported
    if new.module != old.module:
        yield TextEdit(entry.module_span, new.module.encode())
    if new.name != old.name:
        yield TextEdit(entry.span, (new.name if new.name == new.local else f"{new.name} as {new.local}").encode())


def _is_unaliased(imported: Imported) -> bool:
    return imported.name == WHOLE and imported.local == imported.module.partition(".")[0] and imported.form != "public"


def _respelled(moves: Moves, source: Source, entry: Entry) -> Imported:
    imported, importer = entry.imported, moves.of(source.path)
    if not (origin := place_of(moves, source.path, imported)):
        return imported
    below = os.path.join(origin, imported.name)
    names_module = (
        imported.name != WHOLE and _is_module(moves, below) and not _is_attribute(moves, source, origin, imported)
    )
    old = below if names_module else origin
    new, written = place_after(moves, old), f"{imported.module}.{imported.name}" if names_module else imported.module
    if imported.module.startswith("."):
        kept = _relative_place(importer, imported.module)
        if (os.path.join(kept, imported.name) if names_module else kept) == new:
            return imported
    elif module_place(resolved(moves.after, importer, written)) == new or (new == old and importer == source.path):
        return imported
    like = Example(imported.module, origin)
    if (name := dotted(moves.after, importer, new, like)) and names_module and not name.strip("."):
        name = dotted(moves.after, importer, new, Example())
    if not name:
        moves.gaps.append(Gap("import_not_spelled", (source.place(entry.span.start),)))
        return imported
    if not names_module:
        return imported._replace(
            module=name, local=name.partition(".")[0] if _is_unaliased(imported) else imported.local
        )
    last = os.path.basename(new)
    parent = name.removesuffix(last)
    parent = parent.removesuffix(".") if parent.strip(".") else parent
    return imported._replace(module=parent, name=last) if parent else imported._replace(module=last, name=WHOLE)


def _is_attribute(moves: Moves, importer: Source, package: str, imported: Imported) -> bool:
    """Whether the package gives the name of one of its modules to something else, as in `from .run import run`."""
    own = moves.source(os.path.join(package, "__init__.py"))
    if not own or own.path == importer.path:
        return False
    entries = all_imports(own)
    is_defined = any(symbol.name == imported.name and not symbol.parents for symbol in moves.facts(own).symbols)
    return is_defined or any(
        one.local == imported.name and place_of(moves, own.path, one) != package for one in entries
    )


def _qualified_uses(moves: Moves, source: Source) -> tuple[list[TextEdit], list[Imported]]:
    """`shop.tax.rate`, where `shop.tax` moves; with the imports that may be missing afterwards."""
    roots: dict[str, tuple[str, Imported, Example]] = {}
    for imported in all_imports(source):
        if imported.local and (origin := place_of(moves, source.path, imported)):
            bound = os.path.join(origin, imported.name) if imported.name else origin
            if _is_unaliased(imported):
                bound = list(ancestors(origin))[imported.module.count(".")]
            if is_inside(module_place(moves.old), bound) or (_is_unaliased(imported) and is_inside(bound, moves.old)):
                roots[imported.local] = bound, imported, Example(imported.module, origin)
    edits, added = [], []
    for use in uses(source, roots) if roots else ():
        (bound, imported, like), names = roots[use.name], list[str]()
        for member in map(source.text, use.members):
            if not _is_module(moves, os.path.join(bound, *names, member)):
                break
            names.append(member)
        old, is_absolute = os.path.join(bound, *names), _is_unaliased(imported)
        new, end = place_after(moves, old), use.members[len(names) - 1].end if names else use.span.end
        quoted = quoted_member(source, Span(use.span.start, end))  # as in `getattr(package, "module")`
        if quoted and os.path.join(old, source.text(quoted)) == module_place(moves.old):
            moves.gaps.append(Gap("import_not_spelled", (source.place(quoted.start),)))
        if new == (old if is_absolute else os.path.join(place_after(moves, bound), *names)):
            if is_absolute:
                added.append(Imported(use.name, WHOLE, use.name))
            continue
        name = dotted(moves.after, moves.of(source.path), new, Example() if like.module.startswith(".") else like)
        top = (name or "").partition(".")[0]
        if not name or use.exported or (top not in roots and _is_taken(moves, source, top)):
            moves.gaps.append(Gap("import_not_spelled", (source.place(use.span.start),)))
            continue
        edits.append(TextEdit(Span(use.span.start, end), name.encode()))
        if not (is_absolute and is_inside(like.target, module_place(moves.old))):
            added.append(Imported(name, WHOLE, top))
    return edits, list(dict.fromkeys(added))


def _is_taken(moves: Moves, source: Source, name: str) -> bool:
    imports = all_imports(source)
    if others := [one for one in imports if one.local == name]:
        return not all(map(_is_unaliased, others))
    facts = moves.facts(source)
    return any(not any(one.span.covers(span) for one in facts.imports) for span in bare_words(source, facts, name))


def lost_relative_names(moves: Moves, source: Source) -> Iterator[Span]:
    """As in `import_module(".name", __package__)`, where one of the two modules moves.

    The name may be computed, or stand in a table of the file.
    """
    for found in (
        _RELATIVE_NAME.finditer(source.data)
        if source.holds(b"import_module(") and shows(_LOADS_RELATIVE, source)
        else ()
    ):
        name = found["name"].decode()
        is_given = before(source, found.start()).rstrip(b"f").endswith(b"import_module(")
        if not (is_given or (name.strip(".") and _is_module(moves, _relative_place(source.path, name)))):
            continue
        old, new = (_relative_place(path, name) for path in (source.path, moves.of(source.path)))
        is_among_them = found["more"] and os.path.dirname(moves.old) == old != os.path.dirname(moves.new)
        if place_after(moves, old) != new or is_among_them:
            yield Span(*found.span("name"))


def hidden_names(own: Source, facts: Facts, name: str) -> Iterator[Gap]:
    """Loading a module binds its name in its package, whose own file may have that name for something else."""
    spans = [symbol.name_span for symbol in facts.symbols if symbol.name == name and not symbol.parents]
    spans += (one.span for one in facts.imports if any(here == name for _, here in one.names))
    return (Gap("module_hides_name", (own.place(span.start),), name) for span in spans[:1])


def package_troubles(moves: Moves) -> Iterator[Gap]:
    """With the packages that a module leaves and joins."""
    old, new = module_place(moves.old), module_place(moves.new)
    left, joined = (moves.source(os.path.join(os.path.dirname(place), "__init__.py")) for place in (old, new))
    name, new_name = os.path.basename(old), os.path.basename(new)
    if os.path.dirname(old) != os.path.dirname(new) and not moves.is_folder and (source := moves.source(moves.old)):
        asking = (one for one in _OWN_PACKAGE.finditer(source.data) if moves.facts(source).in_code(one.start()))
        yield from (Gap("depends_on_place", (source.place(one.start()),), one[1].decode()) for one in asking)
    if left and old != new and left.path not in moves.files and all(one.bound != name for one in top_imports(left)):
        listed = (export for export in exports(left) if export.local == name)
        is_defined = any(symbol.name == name and not symbol.parents for symbol in moves.facts(left).symbols)
        yield from (Gap("module_is_listed", (left.place(one.span.start),), name) for one in listed if not is_defined)
    if joined and old != new and joined.path not in moves.files:
        # It may give the name to the moved module itself, or to what that defines, as in `from .run import run`.
        places = (place_of(moves, joined.path, one) for one in top_imports(joined) if one.bound == new_name)
        if not any(place in (old, os.path.dirname(old)) for place in places):
            yield from hidden_names(joined, moves.facts(joined), new_name)


def new_packages(snapshot: Snapshot, path: str, like: str) -> list[Source]:
    """The `__init__.py` of each folder that is made for a module: inside a package, or for a module from one."""
    made = list(takewhile(lambda folder: not _holds_files(snapshot, folder), ancestors(os.path.dirname(path))))
    is_packaged = made and (
        is_package(snapshot, os.path.dirname(made[-1])) or is_package(snapshot, os.path.dirname(like))
    )
    if not is_packaged or not path.endswith(".py"):
        return []
    markers = (os.path.join(folder, "__init__.py") for folder in made if os.path.basename(folder) != "src")
    return [Source(marker, b"") for marker in markers if marker != path and not os.path.exists(marker)]
