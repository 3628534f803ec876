"""What the rest of a module does as it loads, which the users of moved code may count on. It belongs in a thread."""

import re
import sys
from collections.abc import Mapping, Sequence

from ....analysis.namespaces import Module, Namespaces
from ....core.found import Found
from ....core.gaps import Gap
from ....core.source import Source
from ....core.symbols import Target
from ....syntax.imports.spelling import Example, resolved
from ....syntax.modules import WHOLE, Imported, Use, holding, statements, top_imports
from ....syntax.modules.python_deferring import has_class_hooks
from ....syntax.modules.records import Item
from ....syntax.moving import conventions, symbol_text
from ....syntax.moving.module_files import module_word, packages_above
from .cargo import Cargo
from .relocation import Relocation
from .takings import Taking, targets_of

_RUNS = (b"for ", b"with ")
_SETS_A_PART = re.compile(rb"(?:\]|\.\w+) *[-+|]?=(?![=>])")
_MUTABLE = re.compile(
    rb"=[\s(]*(?:[\[{]|new (?!RegExp)|(?!(?:re\.compile|frozenset|tuple|object|Symbol|TypeVar)\()[\w.]+\()"
)
_DECLARES = (b"export ", b"declare ", b"module.exports", b"exports.", b"assert ", b"del ")


def effects(move: Relocation, cargo: Cargo) -> list[Item]:
    """The statements that stay and act beyond their module: on the moved code, on another module or on the process."""
    data, staying = move.old.data, move.contents.defining.keys() - cargo.names
    holders = {name for name in cargo.names if holds_things(move, name)}

    def is_effect(item: Item) -> bool:
        eager = [use for use in move.contents.uses[item] if use.eager and not use.in_type]
        if any(use.name in cargo.names and _keeps_things(move, use) for use in eager):
            return True
        called = (use.name for use in eager if use.called)
        if holders and not item.is_last and any(use.name in holders for use in move.contents.reached_from(called)):
            return True
        decorated = (one for name in item.names for one in move.symbols(name) if symbol_text.registers(one))
        if any(one.name.partition(".")[0] not in staying for symbol in decorated for one in symbol.decorators):
            return True
        if item.is_last or item.extends in staying or data.startswith(_DECLARES, item.start):
            return False
        is_statement = not item.names or data.startswith(_RUNS, item.start)
        is_setting = _SETS_A_PART.search(data, item.start, item.span.end) and any(u.name not in staying for u in eager)
        return is_statement and bool(item.is_call or item.extends or is_setting or any(use.called for use in eager))

    return [item for item in move.contents.items if item not in cargo.items and is_effect(item)]


def imports_for_effect(move: Relocation) -> bool:
    """Whether it imports a Python module that it does not use. JavaScript's bare imports go along with the code."""
    if move.top.HAS_LIVE_BINDINGS:
        return False
    used = {use.name for found in move.contents.uses.values() for use in found}
    for imported in (one for one in top_imports(move.old) if one.bound not in used and not one.type_only):
        meanings = move.namespaces.imported(move.old, imported.bound)
        is_module = imported.name == WHOLE or any(isinstance(one, Module) for one in meanings)
        if is_module and imported.module.partition(".")[0] not in sys.stdlib_module_names:
            return True
    return False


def holds_things(move: Relocation, name: str) -> bool:
    """A variable whose value can be added to."""
    items = () if move.is_function_or_type(name) else move.contents.defining[name]
    return any(_MUTABLE.search(move.old.data, item.start, item.span.end) for item in items)


def _keeps_things(move: Relocation, use: Use) -> bool:
    """As `@show.register` does, a decorator that fills a table, or a base that knows its subclasses."""
    for symbol in move.symbols(use.name):
        if use.is_base:
            lists_them = move.old.data.find(conventions.LISTS_SUBCLASSES, *symbol.span) >= 0
            return lists_them or has_class_hooks(move.old, symbol.span)
        if use.called and use.members:
            return move.old.data.endswith(b"@", 0, use.span.start)
        if use.called and conventions.keeps_what_it_gets(Target(move.old, symbol)):
            return True
    return False


def still_loading(move: Relocation, followed: Sequence[Taking], results: Mapping[str, Source]) -> Found[Source]:
    """The users that would no longer load the old module, each with an import of it."""
    packages = packages_above(move.namespaces.snapshot, move.new)
    if move.old.path in packages or loads_module(move, results[move.new], move.old.path, in_functions=False):
        return Found()
    sources = filter(None, map(move.namespaces.source, packages))
    is_loaded = any(loads_module(move, source, move.old.path, in_functions=False) for source in sources)
    users, gaps = dict[str, Source](), []
    for taking in followed:
        path, imported = taking.source.path, taking.imported
        if path in (move.old.path, *users) or (is_loaded and path not in packages):
            continue
        if imported and imported.form == "inline" and imported.type_only:
            continue
        if loads_module(move, results[path], move.old.path):
            continue
        if imported and imported.form != "inline":
            if loads_module(move, taking.source, move.old.path):
                users[path] = _with_bare_import(move, results[path], taking.source, imported)
        elif not taking.replaces:
            gaps.append(Gap("old_module_not_loaded", (taking.location.place,)))
    return Found(list(users.values()), tuple(gaps))


def _with_bare_import(move: Relocation, source: Source, original: Source, like: Imported) -> Source:
    """Beside the import that has taken the place of `like`."""
    old, speller = move.old, move.speller
    module = speller.module(source.path, old.path, Example(like.module, old.path)) or like.module
    local = symbol_text.free_name(source, move.namespaces.catalog.facts(source), module_word(old.path))
    imported, note = move.top.bare_import(like, module, local)
    is_at_top = any(one.top for one in holding(original, like))
    new = (one for one in statements(source) if resolved(speller.after, source.path, one.first.module) == move.new)
    return speller.add(source, imported, None if is_at_top else next(new, None), old, note)


def loads_module(move: Relocation, source: Source, path: str, in_functions: bool = True) -> bool:
    """By an import of its own. A compiler drops one that only gives a type."""
    types = {name for name in move.contents.defining if move.contents.is_type(name)}
    entries = (entry for one in statements(source) if in_functions or one.top for entry in one.entries)
    running = (entry.imported for entry in entries if not entry.imported.type_only and entry.imported.name not in types)
    after = Namespaces(move.namespaces.catalog, move.speller.after)
    return any(path in targets_of(after, source, imported) for imported in running)
