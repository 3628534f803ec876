"""What a question can do with a server: show it files, map its positions and note its blind spots."""

import os
from collections.abc import Sequence

import anyio

from ..core.found import unique
from ..core.gaps import Gap
from ..core.source import Location, Source
from ..workspace.context import Context
from ..workspace.reading import on_disk
from ..workspace.tree import MAX_FILES
from .client import document_at
from .framing import Json, ServerError
from .positions import Mapper, is_plain, path_of
from .redaction import WITHHELD, without_values
from .sync import Sync

INNER_SHARE = 0.9  # of the time left, for work that reports what it has got when that runs out
_READY_SHARE = 0.75  # of the time left; the rest is for asking anyway


class Incapable(ServerError):
    """The server is well, but does not offer what was asked."""


class Session:
    """Sole use of a server that is in step with the disk."""

    def __init__(self, ctx: Context, sync: Sync) -> None:
        self.ctx = ctx
        self.sync = sync
        self.server = server = sync.server
        self.launch = server.launch
        self.request = server.connection.request
        self.note = server.note
        self.given: set[str] = set()  # paths whose content the caller chose, so that asking again would not help
        self.to_open: dict[str, Source] = {}  # where positions cannot be trusted until the server has our text
        self.unreadable: set[str] = set()
        self._mappers: dict[str, Mapper | None] = {}
        server.gaps = []

    def show(self, source: Source) -> None:
        """Opens a file with the caller's content."""
        self.given.add(source.path)
        self.server.show(source)

    def distrust(self, source: Source) -> None:
        """Has the question asked again with this file open, unless it is."""
        if source.path not in self.server.open:
            self.to_open[source.path] = source

    def needing_open(self, sources: list[Source]) -> list[Source]:
        """Those in which the server, reading for itself, would not find our positions. Belongs in a thread."""
        if not self.server.answers_closed:
            return sources
        return [s for s in sources if s.path in self.server.open or not is_plain(s) or s != self.sync.content(s.path)]

    def require(self, method: str) -> None:
        if not self.server.can(method):
            raise Incapable(Gap("not_offered", subject=method.rpartition("/")[2]))
        if method in self.server.stale_methods:  # the question is then put to a new one
            self.server.dismissed = True
            self.server.connection.end(stopped := Gap("server_stopped"))
            raise ServerError(stopped)

    def at(self, location: Location) -> Json:
        position = Mapper(location.source, self.server.line_breaks).position(location.span.start)
        return document_at(location.path) | {"position": position}

    def mapper(self, uri: str) -> Mapper | None:
        """For the content that the server saw. Reads the disk, so it belongs in a thread."""
        if uri not in self._mappers:
            source = self._source(path) if (path := path_of(uri)) else None
            self._mappers[uri] = Mapper(source, self.server.line_breaks) if source else None
            if not source and not (path and not os.path.lexists(path)):
                self.unreadable.add(path or uri)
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
        listed = self.sync.snapshot.entries if self.sync.snapshot else {}
        if path not in listed and (path := os.path.realpath(path)) not in listed:
            self.sync.dependencies.named.add(path)
        return self.server.open.get(path) or self.sync.content(path)

    def redacted(self, text: str, about: Source) -> str:
        """A server's words about a file, less what they quote from a file with credentials. Belongs in a thread."""
        if not self.ctx.may_show(about.path):
            return WITHHELD
        if not self.server.includes_any_file:
            return text
        hidden = (path for path in self.sync.ignored_tree.snapshot().entries if not self.ctx.may_show(path))
        return without_values(text, filter(None, map(on_disk, hidden)), about)

    async def loaded(self) -> None:
        """Waits for the server's signal that it knows the whole project."""
        with anyio.move_on_after(seconds_left() * _READY_SHARE) as deadline:
            await self.server.load()
        if deadline.cancelled_caught:
            self.note(Gap("still_loading"))

    def note_blind_spots(self, sources: Sequence[Source] = (), search: bool = True) -> None:
        """For an answer that claims to cover everything: why it may not."""
        launch, project_files = self.launch, self.launch.preset.project_files
        folders = {os.path.dirname(source.path) for source in sources} or {launch.root}
        if outside := tuple(source.path for source in sources if not self.server.covers(source.path)):
            self.note(Gap("outside_project", outside))
        if project_files and not all(launch.project_file(folder) for folder in folders):
            self.note(Gap("no_project_file", subject=" or ".join(unique(map(os.path.basename, project_files)))))
        if too_large := tuple(sorted(self.sync.dependencies.too_large)):
            self.note(Gap("dependencies_unwatched", too_large, limit=MAX_FILES))
        if self.server.health:
            self.note(Gap("project_trouble", (launch.root,), detail=self.server.health))
        if launch.withheld:
            self.note(launch.restriction)
        if search and not self.server.signals_ready:
            self.note(Gap("no_ready_signal"))


def seconds_left() -> float:
    return anyio.current_effective_deadline() - anyio.current_time()
