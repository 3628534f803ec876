"""A server's symbols: those of one file, those of whole projects by name, and what one calls."""

import re
from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from ..core.found import Found, merged, unique
from ..core.gaps import Gap
from ..core.source import Location, Source, Span
from ..core.symbols import CALLABLE_KINDS, Symbol, Target
from ..workspace.context import Context, concurrently, in_thread
from ..workspace.files import Snapshot
from ..workspace.paths import is_inside
from .asking import ask
from .client import document_at
from .launch import Choice
from .pool import MAX_SERVERS
from .positions import uri_of, word_in
from .projects import entry_points
from .routing import projects_in
from .session import Session
from .typed import converter, each

_Project = tuple[Choice, list[str]]
_Callee = tuple[Target, list[Location]]

_WHOLE_FILE = {"start": {"line": 0, "character": 0}, "end": {"line": 2**31 - 1, "character": 0}}
_IN_A_LINE_OF_CODE = rb"(?m)^(?![ \t]*(?:[#@*]|//|/\*)).*?"
_KINDS = {"EnumMember": "member", "Property": "field", "TypeParameter": "type", "Operator": "function"}


def _kind(kind: types.SymbolKind) -> str:
    return _KINDS.get(kind.name, kind.name.lower())


def _locate(session: Session, uri: str, given: types.Range) -> Location | None:
    return session.locate(uri, converter.unstructure(given))


def _name_in(whole: Location, name: str) -> Span:
    """Flat symbols give only the whole definition, which may begin with a comment or decorator."""
    words = re.findall(r"[\w$]+", name.partition("(")[0] or name)
    return word_in(whole, "".join(words[-1:]), _IN_A_LINE_OF_CODE) or Span(whole.span.start, whole.span.start)


def _flat(session: Session, entry: types.SymbolInformation) -> Target | None:
    if not (whole := _locate(session, entry.location.uri, entry.location.range)):
        return None
    parents = (entry.container_name,) if entry.container_name else ()
    name_span = _name_in(whole, entry.name)
    # One server puts the whole import path before a name.
    name = own if (own := whole.source.text(name_span)) and entry.name.endswith(f".{own}") else entry.name
    return Target(whole.source, Symbol(name, _kind(entry.kind), whole.span, name_span, parents))


def _flat_symbols(session: Session, reply: Any) -> list[Target]:
    # A server may name only the file.
    placed = [entry | {"location": {"range": _WHOLE_FILE} | entry["location"]} for entry in reply or ()]
    return [target for entry in each(placed, types.SymbolInformation) if (target := _flat(session, entry))]


def _target(session: Session, uri: str, entry: types.DocumentSymbol | types.CallHierarchyItem) -> Target | None:
    whole, name = _locate(session, uri, entry.range), _locate(session, uri, entry.selection_range)
    if not (whole and name):
        return None
    name_span = _name_in(name, entry.name) if name.span == whole.span else name.span
    return Target(whole.source, Symbol(entry.name, _kind(entry.kind), whole.span, name_span))


def _outline(session: Session, source: Source, reply: Any) -> list[Target]:
    def walk(entries: list[types.DocumentSymbol], parents: tuple[str, ...], local: bool) -> Iterator[Target]:
        for entry in sorted(entries, key=lambda entry: entry.range.start):
            if target := _target(session, uri_of(source.path), entry):
                symbol = target.symbol._replace(parents=parents, depth=len(parents), local=local)
                yield Target(source, symbol)
                inside_body = local or symbol.kind in CALLABLE_KINDS
                yield from walk(list(entry.children or ()), (*parents, entry.name), inside_body)

    if reply and "location" in reply[0]:
        return sorted(_flat_symbols(session, reply), key=lambda target: target.symbol.span.start)
    return list(walk(each(reply, types.DocumentSymbol), (), False))


async def in_document(source: Source, session: Session) -> Found[Target]:
    session.require("textDocument/documentSymbol")
    reply = await session.request("textDocument/documentSymbol", document_at(source.path))
    if not reply and not session.server.signals_ready:
        session.note_blind_spots()
    return Found(await in_thread(_outline, session, source, reply))


async def _callables(at: Location, session: Session) -> list[types.CallHierarchyItem]:
    session.require(method := "textDocument/prepareCallHierarchy")
    await session.loaded()
    return each(await session.request(method, session.at(at)), types.CallHierarchyItem)


async def hierarchy_items(at: Location, session: Session) -> Found[Target]:
    if not (items := await _callables(at, session)):
        session.note_blind_spots([at.source])
    return Found(await in_thread(lambda: [target for item in items if (target := _target(session, item.uri, item))]))


def _callees(session: Session, caller_uri: str, reply: Any) -> Iterator[_Callee]:
    for call in each(reply, types.CallHierarchyOutgoingCall):
        if callee := _target(session, call.to.uri, call.to):
            sites = filter(None, {_locate(session, caller_uri, given) for given in call.from_ranges})
            yield callee, sorted(sites, key=lambda site: site.span)


async def outgoing(at: Location, session: Session) -> Found[_Callee]:
    if not (callers := await _callables(at, session)):
        return Found.unavailable(session.launch.says(Gap("no_function_here")))
    session.note_blind_spots([at.source])  # a call that it cannot resolve is left out
    callees: list[_Callee] = []
    for caller in callers:
        reply = await session.request("callHierarchy/outgoingCalls", {"item": converter.unstructure(caller)})
        await in_thread(callees.extend, _callees(session, caller.uri, reply))
    return Found(sorted(callees, key=lambda callee: [site.span for site in callee[1]]))


def _mentioning(snapshot: Snapshot, projects: list[_Project], query: str) -> list[_Project]:
    """The others could add only loose matches, at the cost of a server and its gaps."""
    needle = query.encode(errors="replace").lower()

    def may_hold(path: str) -> bool:
        content = snapshot.entries[path].content()
        return not isinstance(content, Source) or needle in content.data.lower()

    return [project for project in projects if any(map(may_hold, project[1]))]


async def in_workspace(ctx: Context, query: str, scope: str | None) -> Found[Target]:
    async def in_project(project: _Project) -> Found[Target]:
        sources = await in_thread(entry_points, *project)

        async def work(session: Session) -> Found[Target]:
            session.require("workspace/symbol")
            await session.loaded()
            reply = await session.request("workspace/symbol", {"query": query})
            session.note_blind_spots(sources)
            if 0 < session.server.symbol_cap <= len(reply or ()):
                session.note(Gap("symbol_cap", limit=session.server.symbol_cap))
            return Found(await in_thread(_flat_symbols, session, reply))

        return await ask(ctx, sources, work, project[0])

    projects = await projects_in(ctx, scope, searchable=True)
    projects = projects or [project for project in await projects_in(ctx, scope, False) if project[0].launches]
    if not projects:
        return Found.unavailable(Gap("no_symbol_server"))
    if len(projects) > 1:
        projects = await in_thread(_mentioning, await ctx.snapshot(), projects, query) or projects
    found = merged(await concurrently(in_project, projects[:MAX_SERVERS]))
    inside = [target for target in unique(found.items) if not scope or is_inside(target.source.path, scope)]
    inside.sort(key=lambda t: (t.symbol.name != query, query.lower() not in t.symbol.name.lower(), len(t.symbol.name)))
    if len(projects) > MAX_SERVERS:
        return found.with_items(inside, Gap("projects_unsearched", number=len(projects), limit=MAX_SERVERS))
    return found.with_items(inside)
