"""Final diagnostics for given contents, from every server of each file."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import anyio

from ..core.diagnostics import SEVERITIES, Diagnosed, Diagnostic
from ..core.found import Found, merged, unique
from ..core.gaps import Gap
from ..core.source import Location, Source
from ..core.words import count, some
from ..workspace.context import Context, concurrently, in_thread
from .asking import consult, undisturbed
from .checks import collect, compile_project, skipped
from .documents import MAX_OPEN
from .framing import Json
from .pool import MAX_SERVERS
from .positions import Mapper
from .routing import choose
from .selection import Launch
from .session import INNER_SHARE, Session

Overlay = Mapping[str, Source | None]
# A caller that has made sure that nothing imports the deleted files may drop this gap.
DELETED_AS_EMPTY = Gap("deleted_as_empty")


async def diagnostics(ctx: Context, sources: Sequence[Source], overlay: Overlay | None = None) -> Diagnosed:
    """`overlay` gives other contents for some paths (None: deleted), in the servers' memory and for this call alone.

    A source that is in the overlay is checked with the overlay's content.
    """
    overlay = overlay or {}
    files = {source.path: tried for source in sources if (tried := overlay.get(source.path, source))}
    choices = dict(zip(files, (await choose(ctx, list(files)))[1], strict=True))
    parts: list[Found[Diagnostic]] = []
    unchecked = {path for path, choice in choices.items() if not choice.launches}
    navigable: set[str] = set()  # files with a configured server that is more than a linter
    room = anyio.Semaphore(MAX_SERVERS // 2)

    async def with_server(group: list[tuple[Launch, Source]]) -> None:
        own, checked = [source for _, source in group], set[str]()

        async def work(session: Session) -> Found[Diagnostic]:
            if session.client.can("textDocument/definition"):
                navigable.update(source.path for source in own)
            return await _check(session, own, overlay, checked)

        async with room:
            parts.append(found := await consult(ctx, group[0][0], own, work, opened=1))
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
        gaps.insert(0, f"not checked: {some(sorted(map(ctx.relative, unchecked)))}")
    if found.servers and any(source is None for source in overlay.values()):
        gaps.append(DELETED_AS_EMPTY)
    return Diagnosed(
        sorted(found.items, key=lambda d: (SEVERITIES.index(d.severity), d.location.path, d.location.span)),
        unique((*gaps, *ctx.config.problems.get("lsp", ()))),
        found.servers,
        available=not files or any(part.available for part in parts),
        checked=tuple(path for path in files if path not in unchecked),
        unchecked=tuple(path for path in files if path in unchecked),
    )


async def _check(session: Session, sources: list[Source], overlay: Overlay, checked: set[str]) -> Found[Diagnostic]:
    documents, reports, ignored = session.documents, dict[str, list[Json]](), set[str]()
    tried = {path: source or Source(path, b"") for path, source in overlay.items() if documents.serves(path)}
    originals = await in_thread(lambda: {path: documents.content(path) for path in tried})

    async def own_analysis(session: Session) -> None:
        reports.clear()
        for start in range(0, len(sources), MAX_OPEN):
            batch = sources[start : start + MAX_OPEN]
            session.given.update(source.path for source in batch)
            ignored.update(await skipped(session, batch))
            await collect(session, batch, reports)
            documents.trim(spare=tried)

    with _trying(session, tried, originals), anyio.move_on_after(session.seconds_left() * INNER_SHARE) as deadline:
        await undisturbed(own_analysis, session)
        await compile_project(session, reports, in_memory=bool(tried))
    if deadline.cancelled_caught:
        session.timed_out()
    if marker := session.preset.unchecked_code:
        ignored.update(path for path, entries in reports.items() if any(e.get("code") == marker for e in entries))
    if ignored := ignored & reports.keys():
        names = some(sorted(map(session.ctx.relative, ignored)))
        session.note(f"checks no more than the syntax of {names}, if that: the project's settings leave it out")
    checked.clear()
    checked.update(reports.keys() - ignored)
    session.note_blind_spots(sources)
    if not reports:
        return Found.unavailable()
    if len(reports) < len(sources):
        session.note(f"checked {len(reports):,} of {count(len(sources), 'file')}")
    return Found(await in_thread(lambda: [d for s in sources for d in _records(session, s, reports.get(s.path, []))]))


@contextmanager
def _trying(session: Session, tried: dict[str, Source], originals: Overlay) -> Iterator[None]:
    documents = session.documents
    created = [path for path in tried if originals[path] is None]
    for path in sorted(tried, key=lambda path: path not in created):  # before whatever imports them
        documents.show(tried[path])
    able = session.preset.imports_unsaved
    if unseen := [path for path in created if not (able and os.path.isdir(os.path.dirname(path)))]:
        session.gaps.append(Gap("unsaved_import", tuple(unseen), session.launch.name))
    try:
        yield
    finally:
        for path, original in originals.items():
            if original:
                documents.show(original)
            else:
                documents.close(path)


def _records(session: Session, source: Source, entries: list[Any]) -> list[Diagnostic]:
    mapper = Mapper(source, session.preset.line_breaks)
    return [
        Diagnostic(
            Location(source, mapper.span(entry["range"])),
            SEVERITIES[min(max(entry.get("severity") or 1, 1), 4) - 1],
            entry["message"].strip(),
            "" if entry.get("code") is None else str(entry["code"]),
            session.launch.name,
        )
        for entry in entries
    ]
