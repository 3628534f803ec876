"""Final diagnostics for given contents, from every server of each file."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import anyio

from ..core.diagnostics import SEVERITIES, Diagnosed, Diagnostic
from ..core.found import Found, merged, unique
from ..core.gaps import Gap
from ..core.magics import is_fine_in_a_cell
from ..core.source import Location, Source
from ..workspace.context import Context, concurrently, in_thread
from .adapters.base import Adapter, Reports
from .asking import consult
from .framing import Json
from .launch import Launch
from .pool import MAX_SERVERS
from .positions import Mapper
from .routing import choose
from .session import INNER_SHARE, Session, seconds_left
from .sync import MAX_OPEN

Overlay = Mapping[str, Source | None]
# A caller that has made sure that nothing imports the deleted files may drop this gap.
DELETED_AS_EMPTY = Gap("deleted_as_empty")
_OPENING_COMMENTS = re.compile(rb"(?s)(?:\xef\xbb\xbf|\s+|(?://|#)[^\n]*|/\*.*?\*/)*+")  # may turn checks on or off
_LITERAL = re.compile(r'"|\d{4}')  # how a message shows a value


async def diagnostics(ctx: Context, sources: Sequence[Source], overlay: Overlay | None = None) -> Diagnosed:
    """`overlay` gives other contents for some paths (None: deleted), in the servers' memory and for this call alone.

    A source that is in the overlay is checked with the overlay's content.
    """
    overlay = overlay or {}
    files = {source.path: tried for source in sources if (tried := overlay.get(source.path, source))}
    choices = await choose(ctx, list(files))
    parts: list[Found[Diagnostic]] = []
    unchecked = {path for path, choice in choices.items() if not choice.launches}
    navigable: set[str] = set()  # files with a configured server that is more than a linter
    room = anyio.Semaphore(MAX_SERVERS // 2)

    async def with_server(group: list[tuple[Launch, Source]]) -> None:
        own, checked = [source for _, source in group], set[str]()

        async def work(session: Session) -> Found[Diagnostic]:
            if session.server.can("textDocument/definition"):
                navigable.update(source.path for source in own)
            return await _check(session, own, overlay, checked)

        async with room:
            parts.append(found := await consult(ctx, group[0][0], own[:1], work))
        unchecked.update(source.path for source in own if source.path not in checked or not found.available)

    for standby in (False, True):
        groups: dict[tuple[str, str], list[tuple[Launch, Source]]] = defaultdict(list)
        for path, choice in choices.items():
            for launch in choice.launches:
                if launch.standby == standby and path not in navigable:
                    groups[launch.name, launch.root].append((launch, files[path]))
        await concurrently(with_server, groups.values())

    found = merged(parts)
    gaps = [*found.gaps, *(gap for choice in choices.values() for gap in choice.gaps)]
    if unchecked:
        gaps.insert(0, Gap("files_not_checked", tuple(sorted(unchecked))))
    if found.servers and any(source is None for source in overlay.values()):
        gaps.append(DELETED_AS_EMPTY)
    return Diagnosed(
        sorted(found.items, key=lambda d: (SEVERITIES.index(d.severity), d.location.path, d.location.span)),
        unique((*gaps, *ctx.config.gaps("lsp"))),
        found.servers,
        available=not files or any(part.available for part in parts),
        checked=tuple(path for path in files if path not in unchecked),
        unchecked=tuple(path for path in files if path in unchecked),
    )


async def _check(session: Session, sources: list[Source], overlay: Overlay, checked: set[str]) -> Found[Diagnostic]:
    server, sync, reports, exempt = session.server, session.sync, Reports(), set[str]()
    contents = {
        alias: source
        for path, source in overlay.items()
        for alias in (path, *(sync.snapshot.aliases_of(path) if sync.snapshot else ()))
        if server.serves(alias)
    }
    originals = await in_thread(lambda: {path: sync.content(path) for path in contents})
    tried = {path: _shown(server, path, source, originals[path]) for path, source in contents.items()}
    sync.tried.update(path for path, original in originals.items() if not original)

    async def own_analysis() -> None:
        reports.clear()
        for start in range(0, len(sources), MAX_OPEN):
            batch = sources[start : start + MAX_OPEN]
            session.given.update(source.path for source in batch)
            exempt.update(await _open_and_vet(session, batch))
            await server.check(batch, reports)
            sync.trim(spare=tried)

    with _trying(server, tried, originals), anyio.move_on_after(seconds_left() * INNER_SHARE) as deadline:
        await server.between_reloads(own_analysis)
        await server.compile(reports, sync.snapshot.entries if sync.snapshot else (), in_memory=bool(tried))
    if deadline.cancelled_caught:
        session.note(session.launch.timeout)
    if marker := server.unchecked_code:
        exempt.update(path for path, entries in reports.items() if any(e.get("code") == marker for e in entries))
    if exempt := exempt & reports.keys():
        session.note(Gap("exempt_from_checks", tuple(sorted(exempt))))
    checked.clear()
    checked.update(reports.keys() - exempt)
    session.note_blind_spots(sources, search=False)
    if not reports:
        return Found.unavailable()
    if len(reports) < len(sources):
        session.note(Gap("checked_some", number=len(sources), limit=len(reports)))
    return Found(await in_thread(lambda: [d for s in sources for d in _records(session, s, reports.get(s.path, []))]))


def _shown(server: Adapter, path: str, source: Source | None, original: Source | None) -> Source:
    if source:
        return Source(path, source.data, notebook=source.notebook)
    return Source(path, server.emptied(original) if original else b"")


async def _open_and_vet(session: Session, sources: Sequence[Source]) -> list[str]:
    """Opens the files, and names those that settings exempt: they would pass as clean even with a planted error."""
    server, vetted = session.server, session.sync.vetted
    trials = {}
    for source in sources:
        if canary := server.canary(source):
            comments = match[0] if (match := _OPENING_COMMENTS.match(source.data)) else b""
            trials[source.path] = b"%b\n%b\n" % (comments, canary.encode())
    untried = [Source(path, text) for path, text in trials.items() if vetted.get(path, (None,))[0] != text]
    reports = Reports()
    try:
        for trial in untried:
            server.show(trial)
        await server.check(untried, reports)
    finally:
        for source in sources:
            server.show(source)
    vetted |= {path: (trials[path], bool(entries)) for path, entries in reports.items()}
    return [path for path in trials if not vetted.get(path, (None, False))[1]]


@contextmanager
def _trying(server: Adapter, tried: dict[str, Source], originals: Overlay) -> Iterator[None]:
    created = [path for path in tried if originals[path] is None]
    for path in sorted(tried, key=lambda path: path not in created):  # before whatever imports them
        server.show(tried[path])
    if unseen := [path for path in created if not (server.imports_unsaved and os.path.isdir(os.path.dirname(path)))]:
        server.gaps.append(Gap("unsaved_import", tuple(unseen), server.launch.name))
    try:
        yield
    finally:
        for path, original in originals.items():
            if original:
                server.show(original)
            else:
                server.close(path)


def _records(session: Session, source: Source, entries: list[Json]) -> Iterator[Diagnostic]:
    mapper = Mapper(source, session.server.line_breaks)
    for entry in entries:
        message, code = entry["message"].strip(), entry.get("code")
        if _LITERAL.search(message) or not session.ctx.may_show(source.path):
            message = session.redacted(message, source)
        severity = SEVERITIES[min(max(entry.get("severity") or 1, 1), 4) - 1]
        location = Location(source, mapper.span(entry["range"]))
        if not is_fine_in_a_cell(location, str(code)):
            yield Diagnostic(location, severity, message, "" if code is None else str(code), session.launch.name)
