"""Statements that would run in another order after a move of symbols. It belongs in a thread."""

import re
import sys
from collections.abc import Iterator

from ....core.found import unique
from ....core.gaps import Gap
from ....core.source import Source
from ....syntax.modules import Use, statements, top_imports
from ....syntax.modules.records import Item
from ....syntax.unwrapping import after, before, hits, places
from .cargo import Cargo
from .relocation import Relocation
from .transfer import Transfer

_CHANGES = re.compile(
    rb"(?:\[[^\n=]*\]|\.\w+)+ *(?:[-+|]?=(?![=>])|\+\+)"
    rb"|\.(?:add|append|clear|delete|extend|insert|next|pop|push|remove|set|setdefault|shift|update)\("
)
_READS_ENVIRONMENT = re.compile(rb"""(?:\b(?:environ(?:\.get\(|\[)|getenv\()\s*["']|\bprocess\.env\.)(\w+)""")
_SETS_ENVIRONMENT = rb"""(?x) (?:environ\[["']%(key)s["']\]|process\.env\.%(key)s)\s*=(?!=)
    | environ\.setdefault\(\s*["']%(key)s["'] | \bload_dotenv\( | \bdotenv["')]*\.config\("""
_VAR = re.compile(rb"(?:export )?var\s[^;\n]*=")
_PURE = frozenset(("re", "typing", "typing_extensions", "collections", "enum", "functools", "operator", "string"))


def changed_order(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    yield from _imports_prepared_for(move, transfer)
    yield from _values_prepared_for(move, transfer)
    yield from _environment_read_early(move, transfer.cargo)
    yield from _read_before_additions(move, transfer.cargo)
    yield from _state_shared_while_loading(move, transfer.cargo)
    yield from _read_before_it_is_set(move, transfer.cargo)


def _imports_prepared_for(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """A Python import may need what runs above it, such as an addition to `sys.path`."""
    first = transfer.effects[0].start if transfer.effects and not move.top.HAS_LIVE_BINDINGS else len(move.old.data)
    for statement in (one for one in statements(move.old) if one.top and one.span.start > first):
        for name in (entry.imported.bound for entry in statement.entries):
            if name in transfer.cargo.uses and statement.first.module.partition(".")[0] not in sys.stdlib_module_names:
                yield Gap("import_is_prepared", (move.old.place(statement.span.start),), name)


def _values_prepared_for(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """As `KEY = os.getenv("KEY")` is by a `load_dotenv()` above it."""
    cargo, first = transfer.cargo, next((item.start for item in transfer.effects if not item.names), None)
    if first is None or transfer.runs_after_old_module:
        return
    outside = {one.bound for one in top_imports(move.old) if one.module not in _PURE}
    outside.update(("process", "globalThis", "window") if move.top.HAS_LIVE_BINDINGS else ())
    for item in cargo.items:
        reads = (use for use in move.contents.uses[item] if use.eager and (use.called or use.members))
        is_value = not any(map(move.is_function_or_type, item.names))
        if item.start > first and is_value and any(use.name in outside for use in reads):
            yield Gap("runs_out_of_order", (move.old.place(item.start), move.old.place(first)))


def _environment_read_early(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """A file that is there already may be loaded before the program has set what a moved value reads."""
    values = [item for item in cargo.items if move.existing and not any(map(move.is_function_or_type, item.names))]
    snapshot = move.namespaces.snapshot
    for key in (hit.match[1] for item in values for hit in hits(_READS_ENVIRONMENT, move.old, item.span)):
        setting = re.compile(_SETS_ENVIRONMENT % {b"key": key})
        for source in unique(one for word in (key, b"dotenv") for one in snapshot.containing(word).items):
            if source not in (move.old, move.existing) and (at := next(places(setting, source), None)):
                yield Gap("setting_read_early", (at.place,), key.decode())


def _read_before_additions(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """The other file sees a table only once it is complete."""
    old = move.old
    for name in (name for name in (*cargo.needs, *cargo.used_by_rest) if not move.is_function_or_type(name)):
        last = max((item.start for item in move.contents.items if item.extends == name), default=0)
        for use in cargo.staying_uses[name] if name in cargo.names else cargo.uses[name]:
            if use.eager and use.span.start < last and not (use.stored or _is_decorator(old, use)):
                yield Gap("runs_out_of_order", (old.place(use.span.start), old.place(last)))


def _state_shared_while_loading(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """Statements that change places, where one changes a variable that the other sees. Its file runs first."""
    contents = move.contents
    variables = {name for name in contents.defining if not move.is_function_or_type(name)}

    def state(item: Item) -> tuple[set[str], set[str]]:
        """What it sees and what it changes. The order in which decorators register is taken not to matter."""
        own = [use for use in contents.uses[item] if use.eager and not (use.stored or _is_decorator(move.old, use))]
        called = contents.reached_from(use.name for use in own if use.called)
        found = [use for use in (*own, *called) if use.name in variables and use.name not in item.names]
        return {use.name for use in found}, {use.name for use in found if changes_it(move.old, use)}

    moved = {item: seen for item in cargo.items if (seen := state(item))[0]}
    staying = [item for item in contents.items if moved and item not in cargo.items and not item.is_last]
    for other, (other_sees, other_changes) in zip(staying, map(state, staying), strict=True):
        for item, (sees, changes) in moved.items():
            shared = (sees & other_changes) | (changes & other_sees)
            if any((name in cargo.names) == (other.start < item.start) for name in shared):
                yield Gap("runs_out_of_order", tuple(map(move.old.place, sorted((item.start, other.start)))))


def _read_before_it_is_set(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """Above its line a `var` has no value yet, and in another file it would have one."""
    contents = move.contents
    setting = {name: one for one in contents.items if _VAR.match(move.old.data, one.start) for name in one.names}
    for item in contents.items if setting else ():
        own = [use for use in contents.uses[item] if use.eager and not use.exported]
        for use in (*own, *contents.reached_from(use.name for use in own if use.called)):
            later = setting.get(use.name, item)
            if later.start > item.start and (later in cargo.items) != (item in cargo.items):
                yield Gap("runs_out_of_order", (move.old.place(item.start), move.old.place(later.start)))


def _is_decorator(source: Source, use: Use) -> bool:
    return source.data.endswith(b"@", 0, use.span.start)


def changes_it(source: Source, use: Use) -> bool:
    is_advanced = before(source, use.span.start).endswith(b"next(")
    return use.written or is_advanced or _CHANGES.match(after(source, use.span.end)) is not None
