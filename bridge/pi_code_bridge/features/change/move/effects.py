"""What the rest of a module does as it loads, which the users of moved code may count on. It belongs in a thread."""

from ....core.source import Source
from ....core.symbols import Target
from ....syntax.modules import Use, statements
from ....syntax.modules.python_deferring import has_class_hooks
from ....syntax.modules.records import Item
from ....syntax.moving import conventions, symbol_text
from .cargo import Cargo
from .relocation import Relocation
from .takings import targets_of

_RUNS = (b"for ", b"with ")
_DECLARES = (b"export ", b"declare ", b"module.exports", b"exports.", b"assert ", b"del ")


def effects(move: Relocation, cargo: Cargo) -> list[Item]:
    """The statements that stay and act beyond their module: on the moved code, on another module or on the process."""
    staying = move.contents.defining.keys() - cargo.names

    def is_effect(item: Item) -> bool:
        eager = [use for use in move.contents.uses[item] if use.eager and not use.in_type]
        if any(use.name in cargo.names and _keeps_things(move, use) for use in eager):
            return True
        decorated = (one for name in item.names for one in move.symbols(name) if symbol_text.registers(one))
        if any(one.name.partition(".")[0] not in staying for symbol in decorated for one in symbol.decorators):
            return True
        if item.is_last or item.extends in staying or move.old.data.startswith(_DECLARES, item.start):
            return False
        is_statement = not item.names or move.old.data.startswith(_RUNS, item.start)
        return is_statement and bool(item.is_call or item.extends or any(use.called for use in eager))

    return [item for item in move.contents.items if item not in cargo.items and is_effect(item)]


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


def loads_old_module(move: Relocation, source: Source, in_functions: bool = True) -> bool:
    """By an import of its own. A compiler drops one that only gives a type."""
    types = {name for name in move.contents.defining if move.contents.is_type(name)}
    entries = (entry for one in statements(source) if in_functions or one.top for entry in one.entries)
    running = (entry.imported for entry in entries if not entry.imported.type_only and entry.imported.name not in types)
    return any(move.old.path in targets_of(move.namespaces, source, imported) for imported in running)
