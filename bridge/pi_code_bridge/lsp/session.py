"""What a question can do with a server: show it files, map its positions and note its blind spots."""

import os
from collections.abc import Iterable

import anyio

from ..core.found import AnyGap, unique
from ..core.source import Location, Source
from ..core.words import count, some
from ..workspace.context import Context
from .client import Client, written_ns
from .documents import Documents, on_disk
from .framing import Json, ServerError
from .positions import Mapper, is_plain, path_of, uri_of
from .selection import Launch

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
        self.gaps: list[AnyGap] = []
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
        self.gaps.append(f"{self.launch.name} {timeout_of(self.launch)}")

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
        if source and path not in documents.unlisted and self.client.is_older_than(path):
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
        if documents.header_changed:  # only now, or a build that was under way could be indexed last
            documents.header_changed = False
            for path in [path for path in documents.open if not documents.is_header(path)]:
                documents.reopen(path)
            await self.parse_open()

    def note_blind_spots(self, sources: Iterable[Source] = ()) -> None:
        """For an answer that claims to cover everything: why it may not."""
        preset, launch = self.preset, self.launch
        folders = {os.path.dirname(source.path) for source in sources} or {launch.root}
        if preset.project_files and not all(launch.project_file(folder) for folder in folders):
            names = " or ".join(unique(map(os.path.basename, preset.project_files)))
            self.note(f"found no {names}, so it may not see the whole project")
        if self.client.health:
            self.note(f"reports a problem with the project: {self.client.health}")
        if launch.withheld:
            self.note(launch.restriction)

    def note_reach(self, sources: Iterable[Source] = ()) -> None:
        """As `note_blind_spots`, for a search."""
        self.note_blind_spots(sources)
        if self.preset.ready == "unknown":
            self.note("gives no signal that it has loaded the project, so this may be incomplete")

    def all_gaps(self) -> list[AnyGap]:
        unshown = sorted(self._unshown)
        named = f"{self.launch.name} also named {count(len(unshown), 'file')} that cannot be read: {some(unshown)}"
        return self.gaps + [named] * bool(unshown)


def _lists_files(project_file: str | None) -> bool:
    try:
        return bool(project_file and os.path.getsize(project_file) > len("[\n]\n "))
    except OSError:
        return False


def timeout_of(launch: Launch) -> str:
    return f"timed out after {launch.seconds:g} s; its `timeout` in lsp.json sets that"
