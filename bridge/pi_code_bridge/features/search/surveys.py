"""The overview, the dependencies or the tests of a file, a folder or a symbol, as candidates."""

import os
from dataclasses import replace

from ...analysis import references as relations
from ...analysis import tests
from ...analysis.catalog import with_facts
from ...analysis.contents import contents
from ...analysis.imports import dependencies, hidden_links, import_graph
from ...core.found import Found, unique
from ...core.source import Location, Source, Span
from ...core.symbols import VALUE_KINDS, Target
from ...core.words import count, some
from ...workspace.context import Context, in_thread
from .query import Answer, Candidate, search
from .question import Question
from .scopes import file_order, sources_in

MAX_LISTED = 30


async def overview(ctx: Context, about: str | Target) -> Answer:
    if isinstance(about, str) and os.path.isdir(about):
        return Answer(await _folder(ctx, about), intent="overview", subject=ctx.relative(about))
    source = about.source if isinstance(about, Target) else await ctx.source(about)
    within = about.symbol.span if isinstance(about, Target) else Span(0, len(source.data))
    defined = await contents(ctx, source, lambda facts: facts.symbols)
    symbols = [s for s in defined.items if within.covers(s.span) and not s.local]
    # Where they do not all fit, the outer ones and those that are more than a value stay.
    kept = set(sorted(symbols, key=lambda s: (s.kind in VALUE_KINDS, s.depth))[:MAX_LISTED])
    candidates = [Candidate(Location(source, s.name_span), s) for s in symbols if s in kept]
    whole = Candidate(Location(source, source.line_span(1)), None, note="" if defined.gaps else "no definitions")
    found = Found(candidates or [whole], defined.gaps, omitted=len(symbols) - len(kept))
    return Answer(found, intent="overview", subject=_named(ctx, about))


async def _folder(ctx: Context, folder: str) -> Found[Candidate]:
    """Its files, the most imported first, each with what it defines."""
    sources, graph, root = await sources_in(ctx, folder, code=True), await import_graph(ctx), ctx.workspace.root

    def importance(source: Source) -> tuple[object, ...]:
        return file_order(root, source.path)[:-1], -len(graph.importers.get(source.path, ())), source.path

    ranked = await in_thread(lambda: sorted(sources.items, key=importance))
    parsed = await with_facts(ctx, sources.with_items(ranked, *graph.gaps).first(MAX_LISTED))
    candidates = []
    for source, facts in parsed.items:
        tops = sorted((s for s in facts.symbols if not s.depth), key=lambda s: (s.kind in VALUE_KINDS, not s.exported))
        defined = some(unique(symbol.name for symbol in tops), 5) or "no definitions"
        note = f"{defined}; imported by {len(graph.importers.get(source.path, ()))}"
        candidates.append(Candidate(Location(source, source.line_span(1)), None, note=note))
    return parsed.with_items(candidates)


async def dependencies_of(ctx: Context, about: str | Target) -> Answer:
    """A file's imports, then its importers. For a folder, the imports that cross its edge."""
    graph = await import_graph(ctx)
    found: Found[Candidate] = Found()
    if isinstance(about, str) and os.path.isdir(about):
        start, paths = os.path.join(about, ""), {s.path for s in (await sources_in(ctx, about, code=True)).items}
        edges = await in_thread(lambda: sorted((a, b) for a, others in graph.imports.items() for b in others))
        leaving = {b: graph.imports[a][b] for a, b in edges if a.startswith(start) and not b.startswith(start)}
        outgoing = [Candidate(at, None, note=f"imports {ctx.relative(path)}") for path, at in sorted(leaving.items())]
        users = {a: graph.imports[a][b] for a, b in edges if b.startswith(start) and not a.startswith(start)}
    else:
        source = about.source if isinstance(about, Target) else await ctx.source(about)
        own, about = await dependencies(ctx, source), source.path
        found, paths = own.with_items(()), {about}
        users = {at.path: at for at in graph.importers_of(about)}
        outgoing = [
            Candidate(at, None, note=f"imports {some([*map(ctx.relative, paths)]) or imported.module + ' (external)'}")
            for at, imported, paths in own.items
        ]
    ordered = sorted(users, key=lambda path: file_order(ctx.workspace.root, path))
    incoming = [Candidate(users[path], None, note="importer") for path in ordered]
    shown = outgoing[:MAX_LISTED] + incoming[: MAX_LISTED // 2]
    gaps = (*found.gaps, *graph.gaps, *graph.doubts_about(paths), *hidden_links(paths))
    found = Found(shown, unique(gaps), omitted=len(outgoing) + len(incoming) - len(shown))
    subject = f"{ctx.relative(about)} ({count(len(outgoing), 'import')}, {count(len(incoming), 'importer')})"
    return Answer(found, intent="deps", subject=subject)


async def tests_of(ctx: Context, about: str | Target | None, topic: str, scope: str) -> Answer:
    found: Found[tests.TestFile] = Found()
    if isinstance(about, Target):
        found = await tests.tests_for_symbol(ctx, about, await relations.references(ctx, about))
    elif about:
        sources = await sources_in(ctx, about, code=True)
        found = await tests.tests_for_files(ctx, [source.path for source in sources.items])
        found = found.with_items(found.items, *sources.gaps)
    if not about or not found.items:
        by_topic = await search(ctx, replace(Question.of(topic), only_tests=True, about_tests=True), scope)
        worded = by_topic.found.with_items(by_topic.found.items, *found.gaps)
        return replace(by_topic, found=worded, intent="tests", subject=f"{topic}, by its words")
    candidates = []
    for test in found.items:
        note = f"{count(len(test.labels), 'test')}; by {', '.join(test.reasons)}"
        candidates.append(Candidate(test.location, None, test.evidence, note))
    return Answer(found.with_items(candidates).first(MAX_LISTED), "medium", "tests", _named(ctx, about))


def _named(ctx: Context, about: str | Target) -> str:
    return about.symbol.qualified if isinstance(about, Target) else ctx.relative(about)
