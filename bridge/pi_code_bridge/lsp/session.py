"""One question to one server: start it, bring it up to date, ask, and make sure that the disk held still."""

import os
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import anyio

from ..core.found import Found, merged, unique
from ..core.source import Location, Source
from ..core.words import count, some
from ..workspace.context import Context, in_thread
from ..workspace.log import open_log
from .client import Client
from .documents import Documents, on_disk, written_ns
from .framing import Json, ServerError
from .pool import Pool, Slot
from .positions import Mapper, is_plain, path_of, uri_of
from .routing import choose
from .selection import Choice, Launch

T = TypeVar("T")
_ATTEMPTS = 4
_TIMEOUTS_BEFORE_RESTART = 2
INNER_SHARE = 0.9  # of the time left, for work that reports what it has got when that runs out
_READY_SHARE = 0.75  # of the time left; the rest is for asking anyway


class Incapable(ServerError):
    """The server is well, but does not offer what was asked."""


class Session:
    """Sole use of a server that is in step with the disk."""

    def __init__(self, ctx: Context, launch: Launch, client: Client, documents: Documents) -> None:
        self.ctx = ctx
        self.launch = launch
        self.preset = launch.preset
        self.client = client
        self.documents = documents
        self.request = client.connection.request
        self.gaps: list[str] = []
        self.given: set[str] = set()  # paths whose content the caller chose, so that asking again would not help
        self.unlisted: dict[str, int | None] = {}
        self.to_open: dict[str, Source] = {}  # where positions cannot be trusted until the server has our text
        self._mappers: dict[str, Mapper | None] = {}
        self._unshown: set[str] = set()

    def note(self, gap: str) -> None:
        self.gaps.append(f"{self.launch.name} {gap}")

    def seconds_left(self) -> float:
        return anyio.current_effective_deadline() - anyio.current_time()

    def timed_out(self) -> None:
        self.gaps.append(f"{self.launch.name} {_timeout(self.launch)}")

    def show(self, source: Source) -> None:
        """Opens a file with the caller's content."""
        self.given.add(source.path)
        self.documents.show(source)

    def distrust(self, source: Source) -> None:
        """Has the question asked again with this file open, unless it is."""
        if source.path not in self.documents.open:
            self.to_open[source.path] = source

    def needing_open(self, sources: list[Source]) -> list[Source]:
        """Those in which the server, reading for itself, would not find our positions. Belongs in a thread."""
        opened, content = self.documents.open, self.documents.content
        if not self.preset.answers_closed:
            return sources
        return [s for s in sources if s.path in opened or not is_plain(s.data) or s != content(s.path)]

    def require(self, method: str) -> None:
        if not self.client.can(method):
            raise Incapable(f"does not offer {method.rpartition('/')[2]}")

    def document(self, source: Source) -> Json:
        return {"textDocument": {"uri": uri_of(source.path)}}

    def at(self, location: Location) -> Json:
        position = Mapper(location.source, self.preset.line_breaks).position(location.span.start)
        return {**self.document(location.source), "position": position}

    def mapper(self, uri: str) -> Mapper | None:
        """For the content that the server saw. Reads the disk, so it belongs in a thread."""
        if uri not in self._mappers:
            source = self._source(path) if (path := path_of(uri)) else None
            self._mappers[uri] = Mapper(source, self.preset.line_breaks) if source else None
            if not source and not (path and not os.path.lexists(path)):
                self._unshown.add(self.ctx.relative(path) if path else uri)
        return self._mappers[uri]

    def locate(self, uri: str, given: Json) -> Location | None:
        """None for a file that is gone, or that cannot be shown, which becomes a gap. Belongs in a thread."""
        if not (mapper := self.mapper(uri)):
            return None
        source, span = mapper.source, mapper.span(given)
        if mapper.is_ambiguous(span):
            self.distrust(source)
        return Location(source, span)

    def _source(self, path: str) -> Source | None:
        documents = self.documents
        listed = documents.snapshot.entries if documents.snapshot else {}
        if path not in documents.open and path not in listed:
            path = os.path.realpath(path)
        if path not in listed:
            self.unlisted[path] = written_ns(path)
        if path in documents.open or path in listed:
            return documents.open.get(path) or documents.content(path)
        source = on_disk(path)
        if source and path not in documents.unlisted and documents.written_since_start(path):
            self.to_open[path] = source
        return source

    async def loaded(self) -> None:
        """Waits for the server's signal that it knows the whole project, and notes what it cannot know."""
        documents, preset = self.documents, self.preset
        if preset.ready == "progress" and not _lists_files(self.launch.project_file(self.launch.root)):
            self.note("has no list of the project's files to index")  # so no signal will come
            return
        with anyio.move_on_after(self.seconds_left() * _READY_SHARE):
            if preset.indexes_open:
                await self.parse_open()
            await self.client.connection.until(lambda: self.client.ready)
        if not self.client.ready or (preset.indexes_open and documents.unparsed):
            self.note("is still loading the project, so this may be incomplete; ask again later")

    async def parse_open(self) -> None:
        documents = self.documents
        params = [self.document(documents.open[path]) for path in documents.unparsed]
        await self.client.connection.request_all("textDocument/documentSymbol", params, {})
        documents.unparsed.clear()

    def note_blind_spots(self, sources: Iterable[Source] = ()) -> None:
        """For an answer that claims to cover everything: why it may not."""
        preset, launch = self.preset, self.launch
        folders = {os.path.dirname(source.path) for source in sources} or {launch.root}
        if preset.project_files and not all(launch.project_file(folder) for folder in folders):
            self.note(f"found no {preset.project_files[0]}, so it may not see the whole project")
        if self.client.health:
            self.note(f"reports a problem with the project (/lsp-restart once it is fixed): {self.client.health}")
        if launch.withheld:
            self.note(launch.restriction)

    def note_reach(self, sources: Iterable[Source] = ()) -> None:
        """As `note_blind_spots`, for a search."""
        self.note_blind_spots(sources)
        if self.preset.ready == "unknown":
            self.note("gives no signal that it has loaded the project, so this may be incomplete")

    def all_gaps(self) -> list[str]:
        unshown = sorted(self._unshown)
        named = f"{self.launch.name} also named {count(len(unshown), 'file')} that cannot be read: {some(unshown)}"
        return self.gaps + [named] * bool(unshown)


Work = Callable[[Session], Awaitable[Found[T]]]


def _lists_files(project_file: str | None) -> bool:
    try:
        return bool(project_file and os.path.getsize(project_file) > len("[\n]\n "))
    except OSError:
        return False


def _timeout(launch: Launch) -> str:
    return f"timed out after {launch.seconds:g} s; its `timeout` in lsp.json sets that"


async def consult(ctx: Context, launch: Launch, sources: Sequence[Source], work: Work[T]) -> Found[T]:
    """Runs `work` with the sources open. Raises only `Incapable`; other trouble makes the answer unavailable."""
    slot = ctx.workspace.service(Pool).slot(launch)
    try:
        with anyio.move_on_after(launch.seconds) as deadline:
            async with slot.lock:
                try:
                    found = await _persist(ctx, slot, launch, sources, work)
                finally:
                    if slot.documents:
                        slot.documents.trim()
                    slot.used = time.monotonic()
                    late = deadline.deadline - anyio.current_time() <= launch.seconds * (1 - INNER_SHARE)
                    busy = slot.client and slot.client.initialized and (slot.client.working or not slot.client.ready)
                    slot.timeouts = slot.timeouts + 1 if late and not busy else 0
                return found
        loading = launch.preset.ready == "status" and slot.client and not slot.client.ready
        reason = _timeout(launch) + "; it is still loading the project, so ask again later" * bool(loading)
    except Incapable:
        raise
    except ServerError as error:
        reason = str(error) + (f"; it reports: {slot.client.health}" if slot.client and slot.client.health else "")
    except (LookupError, TypeError, ValueError, AttributeError, ExceptionGroup):
        open_log(ctx.workspace.log_path).exception("unreadable reply", server=launch.name)
        reason = "sent a reply that breaks the protocol"
    if not slot.failed:
        slot.error = reason
    return Found.unavailable(f"{launch.name} {reason}")


async def _persist(ctx: Context, slot: Slot, launch: Launch, sources: Sequence[Source], work: Work[T]) -> Found[T]:
    """Asks again if the server died, or if the answer may rest on other content than ours."""
    pool = ctx.workspace.service(Pool)
    if slot.timeouts >= _TIMEOUTS_BEFORE_RESTART:
        await pool.stop(slot)
    extra: dict[str, Source] = {}
    for attempt in range(1, _ATTEMPTS + 1):
        inherited = slot.client if slot.state == "running" else None
        try:
            session = await _prepare(ctx, slot, launch, sources, retry=attempt > 1)
            for source in extra.values():
                session.documents.show(source)
            found = await work(session)
        except ServerError:
            interrupted = slot.client and not slot.client.alive and (slot.client is inherited or slot.client.dismissed)
            if interrupted and attempt < _ATTEMPTS:
                continue
            raise
        documents = session.documents
        documents.unlisted = session.unlisted | documents.unlisted
        changed = await in_thread(documents.overtaken)
        extra = {path: source for path, source in (extra | session.to_open).items() if path not in changed}
        if session.given.intersection(changed) or not (changed or session.to_open):
            break
    if unsure := [ctx.relative(path) for path in unique((*changed, *session.to_open))]:
        session.gaps.append(f"{some(unsure)} changed during this call; ask again")
    return replace(found, gaps=unique((*found.gaps, *session.all_gaps())), servers=(launch.name,))


async def _prepare(ctx: Context, slot: Slot, launch: Launch, sources: Sequence[Source], retry: bool) -> Session:
    pool = ctx.workspace.service(Pool)
    while True:
        client, documents = await pool.running(slot, launch)
        await client.connection.until(lambda: client.initialized)  # noqa: B023
        if documents.snapshot is None:
            for source in sources:  # a new server loads their project while we list the files
                documents.show(source)
        shared = await ctx.snapshot() if slot.tree is ctx.workspace.tree and not retry else None
        drift = await in_thread(documents.drift, shared, documents.outlived(ctx))
        if not drift.restart:
            break
        await pool.stop(slot)
    documents.catch_up(drift)
    session = Session(ctx, launch, client, documents)
    for source in sources:
        session.show(source)
    return session


async def undisturbed(work: Callable[[Session], Awaitable[T]], session: Session) -> T:
    """A server that reports its status answers nothing while it loads, and any file event can set it loading."""
    client, gaps = session.client, session.gaps
    if session.preset.ready != "status":
        return await work(session)
    for _ in range(_ATTEMPTS):
        await client.connection.until(lambda: client.ready)
        reloads, session.gaps = client.reloads, list(gaps)
        try:
            found = await work(session)
        except ServerError:
            if client.reloads == reloads:
                raise
        if client.reloads == reloads:
            return found
    raise ServerError("keeps reloading the project; ask again later")


async def ask(ctx: Context, sources: Sequence[Source], work: Work[T], choice: Choice | None = None) -> Found[T]:
    """The answer of the first capable server for the first source. A linter's only adds to the next one's."""
    choice = choice or (await choose(ctx, [sources[0].path]))[1][0]
    gaps, lacks = [*choice.gaps, *ctx.config.problems.get("lsp", ())], []
    answers: list[Found[T]] = []
    navigates = False

    async def noting_kind(session: Session) -> Found[T]:
        nonlocal navigates
        navigates = session.client.can("textDocument/definition")
        return await undisturbed(work, session)

    for launch in choice.launches:
        try:
            found = await consult(ctx, launch, sources, noting_kind)
        except Incapable as error:
            lacks.append(f"{launch.name} {error}")
            continue
        if not found.available:
            gaps += found.gaps
            continue
        answers = [*(answer for answer in answers if answer.items), found]
        if navigates:
            break
    if not answers:
        return Found.unavailable(*unique((*gaps, *lacks)))
    found = merged(answers)
    return replace(found, gaps=unique((*found.gaps, *gaps)))
