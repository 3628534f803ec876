"""The tests that are likely to cover a file or a symbol, and why each is thought to."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from ..core.found import Evidence, Found, unique
from ..core.gaps import Gap
from ..core.source import Location, Source
from ..core.symbols import Facts, Named, Target
from ..workspace.context import Context, in_thread
from ..workspace.files import Snapshot
from ..workspace.languages import family_of
from ..workspace.paths import is_test, is_vendored
from .catalog import facts_of, with_facts
from .imports import FOLDER_STEMS, ImportGraph, import_graph
from .mentioning import names_any
from .references import Reference

# Strongest first. `fixture`: one that runs unasked uses it. `inline`: the file holds tests itself. `uses`: a use that
# is not resolved.
Reason = Literal["references", "fixture", "inline", "name", "imports", "uses"]
_ORDER: tuple[Reason, ...] = ("references", "fixture", "inline", "name", "imports", "uses")
_TEST_AFFIX = re.compile(r"^tests?[_-]|^Test(?=[A-Z])|[_-](test|spec)s?$|(?<=[a-z0-9])(Tests?|Spec)$")
_NAMED_BY_FOLDER = (*FOLDER_STEMS, "execute", "test", "tests")
_MAX_NAMES = 400


class TestFile(NamedTuple):
    source: Source
    reasons: tuple[Reason, ...]
    labels: tuple[Named, ...]  # the test blocks that use the symbol; where none does, all of them

    @property
    def evidence(self) -> Evidence:
        return (
            "semantic" if "references" in self.reasons else "heuristic" if self.reasons == ("name",) else "structural"
        )

    @property
    def location(self) -> Location:
        return Location(self.source, self.labels[0].span if self.labels else self.source.line_span(1))


def provenance(tests: Iterable[TestFile]) -> str:
    return "semantic+conventions" if any("references" in test.reasons for test in tests) else "conventions-only"


async def tests_for_symbol(ctx: Context, target: Target, uses: Found[Reference]) -> Found[TestFile]:
    """From the symbol's references, which may be unavailable, and from its file's name. It needs no index."""
    reasons = await by_convention(ctx, [target.source.path])
    offsets: dict[str, list[int]] = defaultdict(list)
    for use in uses.items:
        offsets[use.location.path].append(use.location.span.start)
    parsed = await with_facts(ctx, Found(list({use.location.source for use in uses.items})))
    testing = {
        s.path for s, facts in parsed.items if is_test(ctx.project_path(s.path)) or _around(facts, offsets[s.path])
    }
    for use in uses.items:
        if use.location.path in testing:
            reasons[use.location.path].add("references" if use.confirmed else "uses")
    return await described(ctx, reasons, offsets, Found((), uses.gaps, uses.servers))


async def tests_for_files(ctx: Context, paths: Sequence[str]) -> Found[TestFile]:
    """From names and imports. A test that reaches a file only through other code is not found."""
    graph, snapshot, reasons = await import_graph(ctx), await ctx.snapshot(), await by_convention(ctx, paths)
    tests, gaps = await in_thread(test_files, snapshot), list(graph.gaps)
    for path in paths:
        for importer in graph.importers.get(path, frozenset()) & tests.sources.keys():
            reasons[importer].add("imports")
        if path in graph.imports and isinstance(source := snapshot.entries[path].content(), Source):
            users = await in_thread(_users, graph, tests, source, await facts_of(ctx, source))
            gaps += users.gaps
            for user in users.items:
                reasons[user].add("uses")
    return await described(ctx, reasons, {}, Found((), tuple(gaps)))


class Suite(NamedTuple):
    sources: dict[str, Source]
    by_subject: dict[str, list[str]]


@lru_cache(maxsize=1)
def test_files(snapshot: Snapshot) -> Suite:
    tests = Suite({}, {})
    for source in snapshot.sources(code=True).items:
        shown = source.path[len(snapshot.root) + 1 :].replace(os.sep, "/")
        if is_test(shown) and not is_vendored(shown):
            tests.sources[source.path] = source
            tests.by_subject.setdefault(_subject(source.path), []).append(source.path)
    return tests


def _subject(path: str) -> str:
    """What a file is about: `cart` for cart.py, cart/index.ts, test_cart.py, cart.spec.ts and CartTest.java."""
    folder, name = os.path.split(path)
    stem = re.sub(r"(\.(test|spec|t))?\.\w+$", "", name)
    stem = os.path.basename(folder) if stem in _NAMED_BY_FOLDER else stem
    return re.sub(r"[._-]", "", _TEST_AFFIX.sub("", stem)).lower()


async def by_convention(ctx: Context, paths: Sequence[str]) -> dict[str, set[Reason]]:
    snapshot = await ctx.snapshot()
    tests = await in_thread(test_files, snapshot)
    reasons: dict[str, set[Reason]] = defaultdict(set)
    for path in paths:
        if not (family := family_of(path)):
            continue
        subject = _subject(path)
        tool_names = (f"code{subject}tool", f"{subject}tool", f"execute{subject}")
        subjects = (subject, *tool_names) if os.path.basename(path).startswith("execute.") else (subject,)
        named = [p for s in subjects for p in tests.by_subject.get(s, ()) if p != path and family_of(p) == family]
        # Of the many test_utils.py, those that share the most folder names with the file are its own.
        shared = {p: len(set(p.split(os.sep)[:-1]).intersection(path.split(os.sep))) for p in named}
        most = max(shared.values(), default=0)
        for test in named:
            if shared[test] == most:
                reasons[test].add("name")
        source = snapshot.entries[path].content() if path in snapshot.entries else None
        if isinstance(source, Source) and (await facts_of(ctx, source)).tests:
            reasons[path].add("inline")
    return reasons


def _users(graph: ImportGraph, tests: Suite, source: Source, facts: Facts) -> Found[str]:
    """Tests that name one of the file's definitions, and stand beside it or import a file that passes it on."""
    reach = [source.path]
    for path in reach:
        facades = (p for p in graph.importers.get(path, ()) if os.path.basename(p).split(".")[0] in FOLDER_STEMS)
        reach += [p for p in sorted(facades) if p not in reach and p not in tests.sources]
    folder = os.path.dirname(source.path)
    near = {importer for path in reach[1:] for importer in graph.importers.get(path, ())}
    near.update(path for path in tests.sources if path.startswith(folder) and os.path.dirname(path) == folder)
    tops = sorted((s for s in facts.symbols if not s.depth), key=lambda symbol: not symbol.exported)
    every = unique(symbol.name for symbol in tops)
    names = every[:_MAX_NAMES]
    candidates = [tests.sources[path] for path in near & tests.sources.keys() if path != source.path]
    users = [s.path for s in candidates if names_any(s, names)]
    is_cut = len(names) < len(every) and len(users) < len(candidates)
    return Found(users, (Gap("too_many_names_for_tests", (source.path,), limit=_MAX_NAMES),) if is_cut else ())


def _around(facts: Facts, offsets: Sequence[int]) -> tuple[Named, ...]:
    return tuple(test for test in facts.tests if any(test.span.start <= at < test.span.end for at in offsets))


async def described(
    ctx: Context, reasons: dict[str, set[Reason]], offsets: dict[str, list[int]], basis: Found[object]
) -> Found[TestFile]:
    entries = (await ctx.snapshot()).entries
    contents = await in_thread(lambda: [entries[path].content() for path in reasons if path in entries])
    parsed = await with_facts(ctx, basis.with_items(source for source in contents if isinstance(source, Source)))
    tests = [
        TestFile(
            source,
            tuple(reason for reason in _ORDER if reason in reasons[source.path]),
            _around(facts, offsets.get(source.path, ())) or facts.tests,
        )
        for source, facts in parsed.items
        if source.data
    ]

    def strength(test: TestFile) -> tuple[object, ...]:
        absent = [reason not in test.reasons for reason in _ORDER]
        return not test.labels, absent, -len(offsets.get(test.source.path, ())), test.source.path

    return parsed.with_items(sorted(tests, key=strength))
