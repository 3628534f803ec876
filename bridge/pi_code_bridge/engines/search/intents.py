"""Reads a request as a place, an overview, dependencies or tests, and otherwise as a question to rank."""

import os
import re
from dataclasses import replace

from ...core.errors import BridgeError
from ...core.found import Found, unique
from ...core.source import Location, Source, Span
from ...core.symbols import VALUE_KINDS, Target
from ...core.words import count, some
from ...workspace.context import Context, in_thread
from ...workspace.paths import is_inside
from .. import relations
from ..catalog import facts_of, with_facts
from ..project import tests
from ..project.imports import dependencies, hidden_links, import_graph
from ..resolve import resolve, split_path
from .query import Answer, Candidate, search
from .question import Question
from .scopes import file_order, listing, sources_in

_MAX_QUERY = 2000
_MAX_LISTED = 30
_REQUEST = re.compile(
    r"(?:(?P<overview>overview|outline)|(?P<deps>deps|dependencies|imports)|(?P<tests>tests?))"
    r"\s+(?:of|for)\s+(?:the\s+)?(?P<subject>.+?)[?]?|(?P<whole>(?:project\s+)?overview)",
    re.IGNORECASE,
)
_WHOLE_PROJECT = re.compile(r"(this )?(project|repo|repository|codebase)", re.IGNORECASE)
_LINES = re.compile(r"(\d+)(?:[:-]\d+)?")


async def answer(ctx: Context, text: str, scope: str) -> Answer:
    text = " ".join(text.split())
    if not text or len(text) > _MAX_QUERY:
        raise BridgeError(f"Give a question, a symbol or a path of at most {_MAX_QUERY:,} characters.")
    if request := _REQUEST.fullmatch(text):
        subject = (request["subject"] or "project").strip("`'\"")
        about = scope if _WHOLE_PROJECT.fullmatch(subject) else await _subject(ctx, subject, scope)
        if request["tests"]:
            return await _tests(ctx, about, subject, scope)
        if about:
            return await (_dependencies if request["deps"] else _overview)(ctx, about)
        return await search(ctx, Question.of(subject), scope)
    if located := await _located(ctx, text.strip("`"), scope):
        return located
    # A bare word is a topic or a symbol, even if a folder has that name.
    if re.search(r"[./\\]", text) and (path := await _path(ctx, text.strip("`"), scope)):
        return await _overview(ctx, path)
    return await search(ctx, Question.of(text), scope)


async def _path(ctx: Context, text: str, scope: str) -> str | None:
    """The file or folder, given from the working directory, from the scope, or by an ending that only it has."""
    for path in (ctx.path(text), ctx.path(os.path.join(scope, text))):
        if os.path.isdir(path) and not is_inside(path, ctx.workspace.root) and not is_inside(path, scope):
            raise BridgeError(f"{text} is a folder outside the project. To search it, give it as `scope`.")
        if os.path.exists(path):
            return path
    if " " in text or not re.search(r"[./]", text):
        return None
    ending, start = os.sep + os.path.normpath(text), os.path.join(scope, "")
    paths = [path for path in (await listing(ctx, scope)).entries if path.endswith(ending) and path.startswith(start)]
    if len(paths) > 1:
        shown = sorted(map(ctx.relative, paths))
        raise BridgeError(
            f"{text} could be any of {count(len(paths), 'file')}: {some(shown, 8)}. Give more of the path."
        )
    return paths[0] if paths else None


async def _subject(ctx: Context, text: str, scope: str) -> str | Target | None:
    if (path := await _path(ctx, text, scope)) or " " in text or ("/" in text and ":" not in text):
        return path
    return (await resolve(ctx, text, scope, suggest=False)).target


async def _located(ctx: Context, text: str, scope: str) -> Answer | None:
    """`path:line`, `path:symbol` or a targetId."""
    file, _, rest = text.partition(":")
    file, rest = split_path(ctx, text) or (file, rest)
    is_path = rest and re.fullmatch(r".*\.\w+", file) and (" " not in file or os.path.isfile(ctx.path(file)))
    if is_path and (lines := _LINES.fullmatch(rest)):
        source = await ctx.source(await _path(ctx, file, scope) or file)
        start, end = source.line_span(int(lines[1]))
        start = end - len(source.data[start:end].lstrip())
        here = Candidate(Location(source, Span(start, end)), (await facts_of(ctx, source)).enclosing(start))
        return Answer(Found([here]), intent="location", subject=text)
    if (is_path and os.path.isfile(ctx.path(file))) or re.fullmatch(r"tg-[0-9a-f]+", text):
        found = (await resolve(ctx, text, suggest=False)).found
        if found.items:
            candidates = found.with_items(Candidate(target.location, target.symbol) for target in found.items)
            return Answer(candidates.first(_MAX_LISTED), intent="location", subject=text)
    return None


async def _overview(ctx: Context, about: str | Target) -> Answer:
    if isinstance(about, str) and os.path.isdir(about):
        return Answer(await _folder(ctx, about), intent="overview", subject=ctx.relative(about))
    source = about.source if isinstance(about, Target) else await ctx.source(about)
    parsed = await with_facts(ctx, Found([source]))
    within = about.symbol.span if isinstance(about, Target) else Span(0, len(source.data))
    symbols = [s for s in parsed.items[0][1].symbols if within.covers(s.span) and not s.local]
    # Where they do not all fit, the outer ones and those that are more than a value stay.
    kept = set(sorted(symbols, key=lambda s: (s.kind in VALUE_KINDS, s.depth))[:_MAX_LISTED])
    candidates = [Candidate(Location(source, s.name_span), s) for s in symbols if s in kept]
    found = parsed.with_items(candidates or [Candidate(_top(source), None, note="no definitions")])
    return Answer(replace(found, omitted=len(symbols) - len(kept)), intent="overview", subject=_named(ctx, about))


async def _folder(ctx: Context, folder: str) -> Found[Candidate]:
    """Its files, the most imported first, each with what it defines."""
    sources, graph, root = await sources_in(ctx, folder, code=True), await import_graph(ctx), ctx.workspace.root

    def importance(source: Source) -> tuple[object, ...]:
        return file_order(root, source.path)[:-1], -len(graph.importers.get(source.path, ())), source.path

    ranked = await in_thread(lambda: sorted(sources.items, key=importance))
    parsed = await with_facts(ctx, sources.with_items(ranked, *graph.gaps).first(_MAX_LISTED))
    candidates = []
    for source, facts in parsed.items:
        tops = sorted((s for s in facts.symbols if not s.depth), key=lambda s: (s.kind in VALUE_KINDS, not s.exported))
        defined = some(unique(symbol.name for symbol in tops), 5) or "no definitions"
        note = f"{defined}; imported by {len(graph.importers.get(source.path, ()))}"
        candidates.append(Candidate(_top(source), None, note=note))
    return parsed.with_items(candidates)


async def _dependencies(ctx: Context, about: str | Target) -> Answer:
    """A file's imports, then its importers. For a folder, the imports that cross its edge."""
    graph = await import_graph(ctx)
    found: Found[Candidate] = Found((), graph.gaps)
    if isinstance(about, str) and os.path.isdir(about):
        start = os.path.join(about, "")
        edges = await in_thread(lambda: sorted((a, b) for a, others in graph.imports.items() for b in others))
        leaving = {b: graph.imports[a][b] for a, b in edges if a.startswith(start) and not b.startswith(start)}
        outgoing = [Candidate(at, None, note=f"imports {ctx.relative(path)}") for path, at in sorted(leaving.items())]
        users = {a: graph.imports[a][b] for a, b in edges if b.startswith(start) and not a.startswith(start)}
    else:
        source = about.source if isinstance(about, Target) else await ctx.source(about)
        own, about = await dependencies(ctx, source), source.path
        found = Found((), (*own.gaps, *graph.gaps, *hidden_links([about])))
        users = {at.path: at for at in graph.importers_of(about)}
        outgoing = [
            Candidate(at, None, note=f"imports {some([*map(ctx.relative, paths)]) or imported.module + ' (external)'}")
            for at, imported, paths in own.items
        ]
    ordered = sorted(users, key=lambda path: file_order(ctx.workspace.root, path))
    incoming = [Candidate(users[path], None, note="importer") for path in ordered]
    shown = outgoing[:_MAX_LISTED] + incoming[: _MAX_LISTED // 2]
    found = replace(found.with_items(shown), omitted=len(outgoing) + len(incoming) - len(shown))
    subject = f"{ctx.relative(about)} ({count(len(outgoing), 'import')}, {count(len(incoming), 'importer')})"
    return Answer(found, intent="deps", subject=subject)


async def _tests(ctx: Context, about: str | Target | None, topic: str, scope: str) -> Answer:
    if isinstance(about, Target):
        found = await tests.tests_for_symbol(ctx, about, await relations.references(ctx, about))
    elif about:
        found = await tests.tests_for_files(ctx, [s.path for s in (await sources_in(ctx, about, code=True)).items])
    if not about or not found.items:
        by_topic = await search(ctx, replace(Question.of(topic), only_tests=True, about_tests=True), scope)
        return replace(by_topic, intent="tests", subject=f"{topic}, by its words")
    candidates = (
        Candidate(
            test.location, None, test.evidence, f"{count(len(test.labels), 'test')}; by {', '.join(test.reasons)}"
        )
        for test in found.items
    )
    return Answer(found.with_items(candidates).first(_MAX_LISTED), "medium", "tests", _named(ctx, about))


def _named(ctx: Context, about: str | Target) -> str:
    return about.symbol.qualified if isinstance(about, Target) else ctx.relative(about)


def _top(source: Source) -> Location:
    return Location(source, source.line_span(1))
