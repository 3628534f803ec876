"""Follows the order in which modules load, to find an import cycle that fails. It belongs in a thread."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import permutations
from typing import NamedTuple

from ....analysis.catalog import Catalog
from ....analysis.namespaces import Meaning, Module, Namespaces, targets_among
from ....core.found import Found, unique
from ....core.gaps import Gap
from ....core.memo import cached_method
from ....core.source import Source, Span
from ....core.symbols import CALLABLE_KINDS, Target
from ....syntax.imports.spelling import is_entry
from ....syntax.modules import EVERY, WHOLE, Imported, Statement, Use, all_imports, statements, top_imports, uses
from ....syntax.modules.ecma_names import arguments_of, calls_a_parameter
from ....syntax.modules.python_deferring import has_class_hooks
from ....syntax.modules.python_imports import imports_in
from ....syntax.modules.python_names import dotted_use
from ....syntax.modules.records import Item
from ....syntax.modules.top_level import TopLevel
from ....workspace.languages import family_of
from ....workspace.paths import stem_of
from .loads import modules_run_by, with_packages
from .takings import targets_of

_MAX_ENTRIES = 150
_AT_ITS_END = 1 << 62
_WORD = re.compile(rb"[\w\x80-\xff]+")


class Failure(NamedTuple):
    route: list[str]  # from the module that is not ready, back to it
    name: str
    reader: str  # the module that asks for the name
    is_late: bool  # by an import in a function, which a call may well not reach


class _Step(NamedTuple):
    offset: int
    path: str  # the module that is loaded, or read from
    name: str = ""  # what is read; nothing for a load
    ready_at: int = 0  # how far that module must have run
    is_late: bool = False  # by an import in a function, which may be of the calling module itself


def new_failure(before: Namespaces, after: Namespaces, top: TopLevel, changed: Sequence[str]) -> Found[Failure]:
    """One that occurs when some module is the first to be imported, and did not before.

    `changed` starts with the destination and the origin. A new file is held to what its origin could do.
    """
    now = _Loader(after, top, changed)
    earlier = cache(lambda: _Loader(before, top, changed))

    def key(failure: Failure) -> tuple[str, str, str, bool]:
        return held_to(failure.reader), failure.route[-1], failure.name, failure.is_late

    def held_to(path: str) -> str:
        return path if before.source(path) else changed[1]

    def may_come_first(entry: str, has_failed: bool) -> bool:
        """Not a JavaScript module that only the others of its cycle load. One that nothing imported may be run."""
        may_be_run = entry in changed and not has_failed and not any(_imports_of(before, entry))
        return may_be_run or now.is_reached_from_outside(entry)

    for entry in list(now.members)[:_MAX_ENTRIES]:
        if failures := list(now.failures(entry)):
            known = list(earlier().failures(held_to(entry)))
            if top.HAS_LIVE_BINDINGS and not may_come_first(entry, has_failed=bool(known)):
                continue
            # Where an import stopped the loading already, nobody can have started with this module.
            stopped = [one.route for one in known if held_to(entry) == entry and _stops_loading(before, top, one)]
            keys = set(map(key, known))
            if new := [one for one in failures if key(one) not in keys and one.route not in stopped]:
                return Found(new[:1])
    cut = Gap("cycle_cut", number=len(now.members), limit=_MAX_ENTRIES)
    return Found(gaps=(cut,) if len(now.members) > _MAX_ENTRIES else ())


def _stops_loading(namespaces: Namespaces, top: TopLevel, failure: Failure) -> bool:
    """Whether it is that of a Python import under no condition, which nothing catches."""
    reader = namespaces.source(failure.reader)
    if not reader or failure.is_late or top.HAS_LIVE_BINDINGS:
        return False
    naming = (one for one in top_imports(reader) if one.name == failure.name and not one.type_only)
    return any(failure.route[-1] in targets_of(namespaces, reader, one) for one in naming)


def _imports_of(namespaces: Namespaces, path: str) -> Iterator[tuple[Source, Imported]]:
    word = os.fsencode(stem_of(path))
    for source in namespaces.snapshot.sources(family=family_of(path)).items:
        if word == b"index" or source.holds(word):
            yield from ((source, one) for one in all_imports(source) if path in targets_of(namespaces, source, one))


class _Loader:
    def __init__(self, namespaces: Namespaces, top: TopLevel, changed: Sequence[str]) -> None:
        self._namespaces, self._top = namespaces, top
        self._changed = changed
        self.members = self._in_cycles_with([path for path in changed if namespaces.source(path)])

    def _in_cycles_with(self, paths: list[str]) -> dict[str, None]:
        """The modules that these lead to, and that lead back. The facts suffice for this, so nothing is parsed."""
        importers: dict[str, list[str]] = {path: [] for path in paths}
        for path in (queue := list(paths)):
            for other in modules_run_by(self._namespaces, path, in_functions=path in paths):
                if other not in importers:
                    queue.append(other)
                importers.setdefault(other, []).append(path)
        members = dict.fromkeys(paths)
        for path in (queue := list(paths)):
            queue += (new := sorted(set(importers[path]).difference(members)))
            members |= dict.fromkeys(new)
        return members if any(importers[path] for path in members) else {}

    def is_reached_from_outside(self, path: str) -> bool:
        outside = (pair for pair in _imports_of(self._namespaces, path) if pair[0].path not in self.members)
        return is_entry(self._namespaces.snapshot, path) or any(
            one.form == "inline" or not (one.type_only or self._is_erased(source, one)) for source, one in outside
        )

    def failures(self, entry: str) -> Iterator[Failure]:
        running: dict[str, int] = {}  # each module that has started and not ended, with how far it is
        done: set[str] = set()
        not_started = -1 if self._top.HAS_LIVE_BINDINGS else _AT_ITS_END
        first = [_Step(0, path) for path in with_packages(self._namespaces, [entry]) if path in self.members]
        stack: list[tuple[str, Iterator[_Step]]] = [("", iter(first))]
        while stack:
            path, steps = stack[-1]
            if not (step := next(steps, None)):
                stack.pop()
                running.pop(path, None)
                done.add(path)
                continue
            running[path] = step.offset
            if step.path in done or (step.path == path and not step.is_late):
                continue
            if not step.name and step.path not in running:
                stack.append((step.path, iter(self._steps(step.path))))
            elif step.name and running.get(step.path, not_started) < step.ready_at and step in self._exact_steps(path):
                route = [one for one, _ in stack[1:]]
                route = route[route.index(step.path) if step.path in route else 0 :]
                yield Failure([*route, step.path], step.name, path, step.is_late)

    @cached_method
    def _steps(self, path: str) -> list[_Step]:
        """Where the facts give the imports, a few reads too many are taken, and most files need no parse."""
        source = self._namespaces.source(path)
        if not source or path in self._changed or (imports := self._plain_imports(source)) is None:
            return self._exact_steps(path)
        loads = (step for imported, offset in imports for step in self._loads_of(source, imported, offset))
        names = self._module_names(source, (imported for imported, _ in imports))
        places = (span for name in names for span in self._outside_functions(source, name))
        return self._in_order(*loads, *self._reads(source, (dotted_use(source, span) for span in places)))

    @cached_method
    def _exact_steps(self, path: str) -> list[_Step]:
        if not (source := self._namespaces.source(path)):
            return []
        loads = (step for one in statements(source) if not one.function for step in self._loads(source, one))
        if self._top.HAS_LIVE_BINDINGS:
            found = self._with_callbacks(source)
        else:  # other names were read by their imports
            modules = self._module_names(source, all_imports(source))
            names = (*modules, *(name for _, name in self._late_loads))
            found = self._uses(source, tuple(name for name in names if self._outside_functions(source, name)))
        return self._in_order(*loads, *self._reads(source, found))

    def _with_callbacks(self, source: Source) -> list[Use]:
        """A file's uses. Those in what it gives to a function that calls back at once are made while it loads."""
        found = self._uses(source)

        def calls_back(use: Use) -> bool:
            targets = targets_among(self._meanings(source, use))
            return any(calls_a_parameter(home, symbol.span) for home, symbol in targets)

        calls = (use for use in found if use.eager and use.called and calls_back(use))
        given = [span for use in calls if (span := arguments_of(source, use))]
        inside = (use for use in found if not use.in_type and any(span.covers(use.span) for span in given))
        return [*found, *(use._replace(eager=True, called=True) for use in inside)]

    def _in_order(self, *steps: _Step) -> list[_Step]:
        return sorted(dict.fromkeys(step for step in steps if step.path in self.members), key=lambda step: step.offset)

    def _plain_imports(self, source: Source) -> list[tuple[Imported, int]] | None:
        """Each with its offset. None unless all run, and the file can call nothing that imports late."""
        if self._top.HAS_LIVE_BINDINGS or source.holds(b"TYPE_CHECKING"):
            return None
        if any(self._outside_functions(source, name) for _, name in self._late_loads):
            return None
        imports = self._namespaces.scopes(source).imports_at_load
        return [(imported, one.span.start) for one in imports for imported in imports_in(one)]

    def _module_names(self, source: Source, imports: Iterable[Imported]) -> list[str]:
        """Those that it uses outside its functions."""
        names = (name for name in unique(one.bound for one in imports) if self._outside_functions(source, name))
        return [name for name in names if self._modules(source, name)]

    def _loads(self, source: Source, statement: Statement) -> Iterator[_Step]:
        for imported in (entry.imported for entry in statement.entries):
            if not (imported.type_only or self._is_erased(source, imported)):
                yield from self._loads_of(source, imported, statement.span.start)

    def _loads_of(self, source: Source, imported: Imported, start: int) -> Iterator[_Step]:
        is_live = self._top.HAS_LIVE_BINDINGS and imported.form != "require"
        offset = -1 if is_live else start
        targets = targets_of(self._namespaces, source, imported)
        yield from (_Step(offset, path) for path in with_packages(self._namespaces, targets))
        for other in (other for other in targets if other in self.members):
            if imported.form == "require" or (imported.name == EVERY and not is_live):
                yield _Step(offset, other, imported.local or EVERY, _AT_ITS_END)
            elif not is_live and imported.name and other in self._holders(source, imported):
                yield _Step(offset, other, imported.name, self._bound_at(other, imported.name))

    def _holders(self, source: Source, imported: Imported) -> list[str]:
        return targets_of(self._namespaces, source, imported._replace(name=WHOLE))

    @cached_property
    def _late_loads(self) -> dict[tuple[str, str], list[_Step]]:
        """By path and name, what a call of a definition in the changed files can import, or needs imported."""
        loads: dict[tuple[str, str], list[_Step]] = {}
        sources = list(filter(None, map(self._namespaces.source, self._changed)))
        for source in sources:
            late = [one for one in statements(source) if one.function]
            for item in self._items(source) if late else ():
                inside = (step for one in late if item.span.covers(one.span) for step in self._loads(source, one))
                if steps := list(inside):
                    loads |= {(source.path, name): steps for name in item.names}
        for source, step in self._awaited(sources):
            for name in self._users_of(source, step.name):
                loads[source.path, name] = [*loads.get((source.path, name), ()), step]
        for key in (queue := list(loads)):
            for user in ((source.path, name) for source in sources for name in self._users_of(source, key[1])):
                if more := [step for step in loads[key] if step not in loads.setdefault(user, [])]:
                    loads[user] = [*loads[user], *more]
                    queue.append(user)
        return loads

    def _awaited(self, sources: Sequence[Source]) -> Iterator[tuple[Source, _Step]]:
        """Where two Python files import each other, the names that each lacks while it waits for the other."""
        for source, other in permutations(sources[:2], 2) if not self._top.HAS_LIVE_BINDINGS else ():
            if source.path in modules_run_by(self._namespaces, other.path):
                for one in (one for one in top_imports(source) if one.bound and not one.type_only):
                    if other.path in targets_of(self._namespaces, source, one):
                        yield source, _Step(0, source.path, one.bound, self._bound_at(source.path, one.bound))

    @cached_method
    def _items(self, source: Source) -> list[Item]:
        return self._top.items(source)

    @cached_method
    def _users_of(self, source: Source, name: str) -> list[str]:
        if not source.holds(name.encode()):
            return []
        found = self._uses(source, (name,))
        return [user for item in self._items(source) if item.uses_among(found) for user in item.names]

    def _is_erased(self, source: Source, imported: Imported) -> bool:
        """A compiler drops an import that only types use. One that is an expression loads later."""
        if not self._top.HAS_LIVE_BINDINGS or not imported.bound:
            return imported.form == "inline"
        found = [use for use in self._uses(source) if use.name == imported.bound]
        return bool(found) and all(use.in_type for use in found)

    @staticmethod
    @lru_cache(maxsize=256)
    def _uses(source: Source, names: tuple[str, ...] | None = None) -> list[Use]:
        return uses(source, names)

    def _bound_at(self, path: str, name: str) -> int:
        if not (source := self._namespaces.source(path)):
            return 0
        scopes = self._namespaces.scopes(source)
        ends = [symbol.span.end for symbol in scopes.named.get(name, ()) if not symbol.parents]
        ends += (one.span.end for one in scopes.facts.imports if any(here == name for _, here in one.names))
        starred = (one for one in scopes.facts.imports if (EVERY, EVERY) in one.names)
        giving = (one.span.end for one in starred if self._namespaces.imported(source, name, one))
        return min(ends) if ends else next(giving, 0)

    def _reads(self, source: Source, found: Iterable[Use]) -> Iterator[_Step]:
        """The names of other modules that its code uses while it loads, and the imports in what it calls."""
        seen: set[Target] = set()
        for use in (use for use in found if use.eager):
            if not (use.members or use.stored or self._top.HAS_LIVE_BINDINGS):  # as in `dir(module)`
                whole = (path for module in self._modules(source, use.name) for path in module.paths)
                yield from (_Step(use.span.start, path, use.name, _AT_ITS_END) for path in whole)
            yield from self._passed_on(source, use)
            for home, symbol in self._reached(source, use, seen):
                yield _Step(use.span.start, home.path, symbol.name, symbol.span.end)
                if not (use.stored or (use.is_base and not self._has_class_hooks)):
                    yield from self._called(home.path, symbol.name, use.span.start)
        for item in self._items(source) if source.path in self._changed else ():
            for name in item.names if has_class_hooks(source, item.span) else ():
                yield from self._called(source.path, name, item.span.end)

    def _passed_on(self, source: Source, use: Use) -> Iterator[_Step]:
        """`shim.Filter` needs Python to have run the import of that name in `shim`, wherever it is defined."""
        for size, member in enumerate(() if self._top.HAS_LIVE_BINDINGS else use.members):
            name, holders = source.text(member), self._meanings(source, use._replace(members=use.members[:size]))
            for module in (one for one in holders if isinstance(one, Module)):
                if not any(isinstance(one, Module) for one in self._namespaces.inside(module, name)):
                    yield from (_Step(use.span.start, path, name, self._bound_at(path, name)) for path in module.paths)

    def _outside_functions(self, source: Source, name: str) -> Sequence[Span]:
        """By the facts alone, which spares most files a parse."""
        return _words_run(self._namespaces.catalog, source).get(name.encode(), ())

    def _called(self, path: str, name: str, offset: int) -> Iterator[_Step]:
        return (step._replace(offset=offset, is_late=True) for step in self._late_loads.get((path, name), ()))

    @cached_property
    def _has_class_hooks(self) -> bool:
        sources = filter(None, map(self._namespaces.source, self._changed))
        return any(has_class_hooks(source, Span(0, len(source.data))) for source in sources)

    def _modules(self, source: Source, name: str) -> list[Module]:
        return [one for one in self._namespaces.imported(source, name) if isinstance(one, Module) and one.paths]

    def _meanings(self, source: Source, use: Use) -> Sequence[Meaning]:
        meanings = self._namespaces.in_file(source, use.name)
        for member in use.members:
            if modules := [one for one in meanings if isinstance(one, Module)]:
                meanings = [inner for one in modules for inner in self._namespaces.inside(one, source.text(member))]
        return meanings

    def _reached(self, source: Source, use: Use, seen: set[Target]) -> Iterator[Target]:
        """What the use means and, if it is called, what that uses."""
        for target in targets_among(self._meanings(source, use)):
            yield target
            if use.called and self._top.HAS_LIVE_BINDINGS and target not in seen and target.source.path in self.members:
                seen.add(target)
                for inner in self._uses(target.source):
                    if target.symbol.span.covers(inner.span) and not inner.in_type:
                        yield from self._reached(target.source, inner, seen)


@lru_cache(maxsize=256)
def _words_run(catalog: Catalog, source: Source) -> dict[bytes, list[Span]]:
    """Where each word stands in a Python file's code, outside its imports and the bodies of its functions."""
    facts, found, start = catalog.facts(source), defaultdict(list), source.line_starts[0]
    bodies = (one.body for one in facts.symbols if one.kind in CALLABLE_KINDS and one.body)
    end = Span(len(source.data), len(source.data))
    for skipped in sorted((*bodies, *(one.span for one in facts.imports), end)):
        for word in _WORD.finditer(source.data, start, skipped.start):
            if facts.in_code(word.start()):
                found[word[0]].append(Span(*word.span()))
        start = max(start, skipped.end)
    return found
