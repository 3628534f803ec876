"""Reads a request as a bug report, a place, an overview, dependencies or tests, and otherwise as a question to rank."""

import os
import re

from ...analysis.catalog import facts_of
from ...analysis.targets import parse_target, resolve
from ...core.errors import BridgeError
from ...core.found import Found, unique
from ...core.source import Location
from ...core.symbols import VALUE_KINDS, Target
from ...core.words import count, some
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_inside
from .excerpts import Focus, excerpts_of
from .query import Answer, Candidate, search
from .question import Question
from .reports.answer import locate
from .reports.report import is_report
from .scopes import listing
from .surveys import MAX_LISTED, dependencies_of, overview, tests_of

_MAX_QUERY = 100_000
_MAX_PLACE = 500
_REQUEST = re.compile(
    r"(?:(?P<overview>overview|outline)|(?P<deps>deps|dependencies|imports)|(?P<tests>tests?))"
    r"\s+(?:of|for)\s+(?:the\s+)?(?P<subject>.+?)[?]?|(?P<whole>(?:project\s+)?overview)",
    re.IGNORECASE,
)
_WHOLE_PROJECT = re.compile(r"(this )?(project|repo|repository|codebase)", re.IGNORECASE)
_PATH_LIKE = re.compile(r"[\w.-]+(/[\w.-]+)+")


async def answer(ctx: Context, text: str, scope: str) -> Answer:
    if not text.strip() or len(text.replace("\r\n", "\n")) > _MAX_QUERY:
        raise BridgeError(f"Give a question, a report, a symbol or a path of at most {_MAX_QUERY:,} characters.")
    if await in_thread(is_report, text) and not _is_place(ctx, text):
        return await locate(ctx, text, scope)
    text = " ".join(text.split())
    if request := _REQUEST.fullmatch(text):
        subject = (request["subject"] or "project").strip("`'\"")
        of_tests = bool(request["tests"])
        about = scope if _WHOLE_PROJECT.fullmatch(subject) else await _subject(ctx, subject, scope, of_tests)
        if of_tests:
            return await tests_of(ctx, about, subject, scope)
        if about:
            return await (dependencies_of if request["deps"] else overview)(ctx, about)
        return await search(ctx, Question.of(subject), scope)
    if located := await _located(ctx, text.strip("`"), scope):
        return located
    # A bare word is a topic or a symbol, even if a folder has that name.
    if re.search(r"[./\\]", text) and (path := await _path(ctx, text.strip("`"), scope)):
        return await overview(ctx, path)
    if _PATH_LIKE.fullmatch(text):
        if path := _only(ctx, text, await _fitting(ctx, text, scope)):
            return await overview(ctx, path)
        if language_of(text):
            raise BridgeError(f"There is no file {text}. Give its name alone, or words for what it does.")
    return await search(ctx, Question.of(text), scope)


def _is_place(ctx: Context, text: str) -> bool:
    """A path with spaces and a line reads like a frame of a stack trace."""
    if len(text) > _MAX_PLACE or "\n" in text.strip():
        return False
    given = parse_target(ctx, text.strip())
    return given.line is not None and os.path.isfile(ctx.path(given.path))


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
    return _only(ctx, text, paths)


async def _fitting(ctx: Context, text: str, scope: str) -> list[str]:
    """The modules or folders that `core` or `click.core` names; failing that, the files that `src/cor` begins."""
    wanted = os.sep + os.path.normpath(text if "/" in text else text.replace(".", "/"))
    whole = re.compile(re.escape(wanted) + rf"(?:\.\w+$|(?={re.escape(os.sep)}))")
    entries, start = (await listing(ctx, scope)).entries, os.path.join(scope, "")
    paths = [p for p in entries if wanted in p[len(start) - 1 :] and p.startswith(start) and language_of(p)]
    paths = list(filter(ctx.may_show, paths))  # a part of a file's name does not name it
    paths = [path for path in paths if not ctx.is_test_or_vendored(path)] or paths
    named = unique(path[: match.end()] for path in paths if (match := whole.search(path, len(start) - 1)))
    return list(named) or (paths if "/" in text else [])


def _only(ctx: Context, text: str, paths: list[str]) -> str | None:
    if len(paths) > 1:
        shown = some(sorted(map(ctx.relative, paths)), 8)
        raise BridgeError(f"{text} could be any of {count(len(paths), 'file')}: {shown}. Give more of the path.")
    return paths[0] if paths else None


async def _subject(ctx: Context, text: str, scope: str, or_topic: bool) -> str | Target | None:
    """A path, else a symbol, else a module. A word that fits several modules is an error, unless it may be a topic."""
    if (path := await _path(ctx, text, scope)) or " " in text:
        return path
    target = (await resolve(ctx, text, scope, suggest=False)).target if "/" not in text or ":" in text else None
    paths = await _fitting(ctx, text, scope)
    if target and not (paths and target.symbol.kind in VALUE_KINDS):
        return target
    return None if or_topic and len(paths) > 1 else _only(ctx, text, paths)


async def _located(ctx: Context, text: str, scope: str) -> Answer | None:
    """`path:line`, `path:symbol` or a targetId."""
    given = parse_target(ctx, text)
    if given.line is not None and (" " not in given.path or os.path.isfile(ctx.path(given.path))):
        source = await ctx.source(await _path(ctx, given.path, scope) or given.path)
        span = source.unindented(source.line_span(given.line))
        here = Candidate(Location(source, span), (await facts_of(ctx, source)).enclosing(span.start))
        return await _at(ctx, Found([here]), text)
    if given.id or (given.path and given.name):
        found = (await resolve(ctx, text, suggest=False)).found
        if found.items:
            candidates = found.with_items(Candidate(target.location, target.symbol) for target in found.items)
            return await _at(ctx, candidates.first(MAX_LISTED), text)
    return None


async def _at(ctx: Context, found: Found[Candidate], subject: str) -> Answer:
    (source, span), symbol = found.items[0].location, found.items[0].symbol
    focus = Focus(source, await facts_of(ctx, source), symbol, [span.start])
    return Answer(found, intent="location", subject=subject, excerpts=await in_thread(excerpts_of, [focus], {}))
