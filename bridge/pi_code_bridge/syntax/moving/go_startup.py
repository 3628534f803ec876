"""The order in which Go packages set their variables and run `init`, where a move changes it and that matters."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from ...core.gaps import Gap
from ...core.memo import cached_method
from ...core.source import Source
from ..imports.spelling import resolved
from ..modules import WHOLE, Imported, Use, statements, top_imports
from ..modules.go_conduct import Conduct, Invocation, conduct_of
from ..modules.go_items import Declaration, declarations
from ..nodes import words
from .go_packages import build_of, clause_of, files_in, import_path
from .go_split import Split
from .moves import Moves

Name = tuple[str, str]  # its package's folder, or for a library the import path, and its own
_OUTSIDE: Name = ("", "")  # the process, and all that libraries keep
_PURE = words("""big binary bits bytes cmp context errors fmt hex list maps math path reflect regexp slices sort strconv
    strings sync atomic template time unicode unsafe url utf8 base64 base32""")
_ACTS = re.compile(
    r"(?:fmt\.(?:F?[pP]rint|Scan)|(?:\w+/)*rand\.|os\.(?:Set|Unset|Ch|Create|Mk|Remove|Write)).*|print(ln)?"
)
_ALTERS = re.compile(r"(?:Add|CompareAnd|Delete|Do|Inc|Int|LoadOr|Next|Pop|Push|Read|Set|Store|Swap|Write)\w*")
_LOCKING = words("Lock Unlock RLock RUnlock")
_LOCK = re.compile(r"\bsync\.(RW)?Mutex\b")
_INIT = re.compile(rb"func\s+init\(")


@dataclass
class _Reach:
    read: set[Name] = field(default_factory=set)
    changed: set[Name] = field(default_factory=set)
    entered: set[Name] = field(default_factory=set)  # the tables in which it sets an entry
    code: list[Declaration] = field(default_factory=list)


class _Code:
    """What code touches, with all that it calls. Methods are told apart by name alone."""

    def __init__(self, moves: Moves) -> None:
        self._moves = moves

    def interfere(self, first: Declaration, second: Declaration) -> bool:
        one = self.reach(first)
        if not (one.read or one.changed or one.entered):
            return False
        other = self.reach(second)
        if self.waits_for(first, second) or self.waits_for(second, first):
            return False
        pairs = (one, other), (other, one)
        if any(a.changed & (b.read | b.changed | b.entered) or a.entered & b.read for a, b in pairs):
            return True
        if not one.entered & other.entered:
            return False
        # As they register things, the order matters only if they use one key.
        getters = [method for method in one.code if method in other.code and self._is_getter(method)]
        keys, rival_keys = (self._possible_keys([d for d in side.code if d not in getters]) for side in (one, other))
        return not (keys and rival_keys and keys.isdisjoint(rival_keys))

    def _is_getter(self, declaration: Declaration) -> bool:
        """A call of `Name()` reaches that of every type, so its literal says nothing of the caller."""
        conduct = self._conduct(declaration, True)
        return bool(declaration.receiver) and not (conduct.calls or conduct.changed)

    def _possible_keys(self, code: Sequence[Declaration]) -> set[str]:
        """Its literals, and those of the constants and variables that it uses, with their names."""
        keys = set[str]()
        for one in (queue := list(code)):
            conduct = self._conduct(one, True)
            keys |= conduct.literals
            for package, name in (self._name(one.source, use) for use in conduct.read if use not in conduct.entered):
                values = [other for other in self._declared(package, name) if other.keyword in ("const", "var")]
                values = [other for other in values if not _LOCK.search(other.text)]
                keys.update([name] if values else ())
                queue += (other for other in values if other not in queue)
        return keys

    def waits_for(self, user: Declaration, variable: Declaration) -> bool:
        """A variable is set before those that use it, wherever it stands."""
        names = {(os.path.dirname(variable.source.path), name) for name in variable.names}
        return bool(names) and names <= self.reach(user).read | self.reach(user).entered

    @cached_method
    def reach(self, start: Declaration) -> _Reach:
        reach, folders = _Reach(), {os.path.dirname(start.source.path)}
        reach.code = queue = [start]
        for one in queue:
            conduct = self._conduct(one, one != start or _is_init(one))
            locks = [use for call in conduct.calls if self._is_locking(one.source, call) for use in call.given]
            apart = {*conduct.entered, *locks}
            reach.read.update(self._variables(one.source, [use for use in conduct.read if use not in apart]))
            reach.changed.update(self._variables(one.source, [use for use in conduct.changed if use not in apart]))
            reach.entered.update(self._variables(one.source, conduct.entered))
            folders.update(self._name(one.source, use)[0] for use in conduct.read)
            for call in (call for call in conduct.calls if not self._is_locking(one.source, call)):
                callees = self._callees(one.source, call, folders)
                self._add_call(
                    reach, one.source, call._replace(is_statement=call.is_statement or _is_blank(one)), callees
                )
                handed = (self._declared(*self._name(one.source, use)) for use in call.given)
                callbacks = (other for named in handed for other in named if other.keyword == "func")
                queue += (other for other in dict.fromkeys((*callees, *callbacks)) if other not in queue)
        return reach

    def _is_locking(self, source: Source, call: Invocation) -> bool:
        """Of a variable that is one of the standard library's locks, which leaves no trace."""
        variables = self._declared(*self._name(source, call.start)) if call.start and call.name in _LOCKING else ()
        return any(_LOCK.search(one.text) for one in variables)

    def _add_call(self, reach: _Reach, source: Source, call: Invocation, callees: Sequence[Declaration]) -> None:
        if callees:
            is_altering = any(self._conduct(one, True).may_change_given for one in callees)
        else:
            is_altering = call.is_statement or _ALTERS.fullmatch(call.name) is not None
        if is_altering:
            reach.changed.update(self._variables(source, call.given))
        package, name = self._name(source, call.start) if call.start else ("", "")
        is_library = bool(package) and not os.path.isabs(package)
        is_open = is_library and ("." in package or package.rpartition("/")[2] not in _PURE)
        if _ACTS.fullmatch(f"{package}.{name}" if is_library else name) or (is_open and call.is_statement):
            reach.changed.add(_OUTSIDE)
        elif is_open:
            reach.read.add(_OUTSIDE)

    def _callees(self, source: Source, call: Invocation, folders: set[str]) -> list[Declaration]:
        package, name = self._name(source, call.start) if call.start else ("", "")
        if name == call.name or not call.is_selected:
            return [one for one in self._declared(package, name) if one.keyword in ("func", "var")]
        return [one for folder in sorted(folders) for one in self._declared(folder, "." + call.name)]

    def _variables(self, source: Source, found: Sequence[Use]) -> Iterator[Name]:
        for name in (self._name(source, use) for use in found):
            if any(one.keyword == "var" for one in self._declared(*name)):
                yield name
            elif name[0] == "os" and name[1] in ("Args", "Stdout", "Stderr", "Stdin"):
                yield _OUTSIDE

    def _name(self, source: Source, use: Use) -> Name:
        package = self._packages(source).get(use.name) if use.members else None
        return (package, source.text(use.members[0])) if package else (os.path.dirname(source.path), use.name)

    @cached_method
    def _packages(self, source: Source) -> dict[str, str]:
        paths = {one: resolved(self._moves.before, source.path, one.module) for one in top_imports(source)}
        return {one.local: os.path.dirname(path) or one.module for one, path in paths.items()}

    def _declared(self, package: str, name: str) -> Sequence[Declaration]:
        return self._by_name(package).get(name, ())

    @cached_method
    def _by_name(self, package: str) -> dict[str, list[Declaration]]:
        """A method's name has a dot before it."""
        found = defaultdict(list)
        for one in (one for source in files_in(self._moves, package) for one in declarations(source)):
            for name in ["." + one.method] if one.receiver else one.names:
                found[name].append(one)
        return found

    @cached_method
    def _conduct(self, declaration: Declaration, is_called: bool) -> Conduct:
        return conduct_of(declaration, is_called)


def _is_init(declaration: Declaration) -> bool:
    return _INIT.match(declaration.source.data, declaration.start) is not None


def _is_blank(declaration: Declaration) -> bool:
    return declaration.keyword == "var" and not declaration.names


def _runs(sources: Sequence[Source]) -> list[Declaration]:
    return [one for source in sources for one in declarations(source) if one.keyword == "var" or _is_init(one)]


def _turn(declaration: Declaration, path: str = "") -> tuple[bool, str, int]:
    """A package sets its variables and then runs each `init`, both in the order of its files' names."""
    return _is_init(declaration), os.path.basename(path or declaration.source.path), declaration.start


def _gap(declaration: Declaration) -> Gap:
    name = "init" if _is_init(declaration) else next(iter(declaration.names), "_")
    return Gap("runs_on_import", (declaration.source.path,), name)


def reordered_by_name(moves: Moves) -> Iterator[Gap]:
    """For a file that stays in its package."""
    if not (own := moves.source(moves.old)) or not (moved := _runs([own])):
        return
    first, last = sorted((moves.old, moves.new))
    beside = (one for one in files_in(moves, os.path.dirname(moves.old)) if clause_of(one) == clause_of(own))
    code, everything = _Code(moves), _runs(list(beside))
    if not (passed := [one for one in everything if first < one.source.path < last]):
        return
    for one in moved:
        # What waits for a variable changes its turn with it.
        group = [one, *(other for other in everything if not _is_init(other) and code.waits_for(other, one))]
        others = [other for other in passed if _is_init(one) == _is_init(other) and other not in group]
        if any(code.interfere(*pair) for pair in product(group, others)):
            yield _gap(one)


def reordered_by_split(moves: Moves, split: Split, changed: Mapping[str, Source]) -> Iterator[Gap]:
    """A package is set up after those that it imports, and only if the program imports it."""
    old, new, code = os.path.dirname(moves.old), os.path.dirname(moves.new), _Code(moves)
    hosts = [one for one in files_in(moves, new) if not clause_of(one).endswith("_test")]
    going = [one for one in _runs([*split.moved, *split.rest]) if one in split.going]
    staying = [one for one in _runs([*split.moved, *split.rest]) if one not in split.going]
    rest, joined = ([changed.get(one.path, one) for one in side] for side in (split.rest, (*split.moved, *hosts)))

    def is_new_first(in_old: Sequence[Source], in_new: Sequence[Source]) -> bool | None:
        if _imports(moves, in_old, new):
            return True
        return False if _imports(moves, in_new, old) else None

    def turn_afterwards(one: Declaration) -> tuple[bool, str, int]:
        if one.source in split.moved:
            return _turn(one, moves.of(one.source.path))
        return _turn(one._replace(start=len(split.moved[0].data) + going.index(one)), moves.new)

    was_new_first, new_first = is_new_first([*split.moved, *split.rest], hosts), is_new_first(rest, joined)
    is_run = _is_always_run(moves, split, changed)
    for one in going:
        passed = [other for other in staying if new_first != (_turn(one) < _turn(other))]
        passed += (other for other in _runs(hosts) if was_new_first != (_turn(other) < turn_afterwards(one)))
        passed += (
            other for other in going if (_turn(one) < _turn(other)) != (turn_afterwards(one) < turn_afterwards(other))
        )
        changes = code.reach(one).changed | code.reach(one).entered
        is_missed = not is_run and any(at != old or name not in split.names for at, name in changes)
        if is_missed or any(code.interfere(one, other) for other in passed):
            yield _gap(one)
    for one in (one for one in staying if one.source in split.moved):  # it is in another file now
        if any(code.interfere(one, other) for other in staying if other.source != one.source):
            yield _gap(one)


def _imports(moves: Moves, sources: Sequence[Source], folder: str) -> bool:
    path = import_path(moves.after, folder)
    return any(one.first.module == path for source in sources for one in statements(source))


def _is_always_run(moves: Moves, split: Split, changed: Mapping[str, Source]) -> bool:
    """What moves still runs for all users if the old package imports the new one in every build, or all of it moves."""
    rest = [changed[one.path] for one in split.rest if build_of(one) == (".go", [])]
    for_effect = Imported(import_path(moves.before, os.path.dirname(moves.old)), WHOLE, "_")
    is_emptied = all(one.path.endswith("_test.go") for one in split.rest)
    is_imported = _imports(moves, rest, os.path.dirname(moves.new))
    return is_imported or (is_emptied and not any(for_effect in top_imports(source) for source in changed.values()))
