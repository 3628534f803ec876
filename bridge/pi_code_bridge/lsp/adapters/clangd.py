"""clangd. A file reaches its index only once a request has made it parse the file, against headers as it knows them."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

from ...core.gaps import Gap
from ...core.source import Source
from ...workspace.files import Change
from ...workspace.stamps import stamp_at
from ..framing import Json
from .base import Adapter, Reports


class Clangd(Adapter):
    signals_ready = True
    line_breaks = ""
    symbol_cap = 1000
    extract: Mapping[str, str] = {"function": ": Extract to function", "variable": ": Extract subexpression"}
    _header_changed = False  # so the other open files may be indexed against its old text

    @cached_property
    def _has_files(self) -> bool:
        """With an empty compilation database, indexing never begins or ends."""
        database = self.launch.project_file(self.launch.root)
        return bool(database and (stamp := stamp_at(database)) and stamp[1] > len("[\n]\n "))

    @property
    def ready(self) -> bool:
        return self.signalled or not self._has_files

    def on_progress(self, token: str, value: Json) -> None:
        super().on_progress(token, value)
        if token == "backgroundIndexProgress":
            self.signalled = value["kind"] == "end"

    def show(self, source: Source, force: bool = False) -> None:
        self._header_changed |= _is_header(source.path) and self.open.get(source.path, source) != source
        super().show(source, force)

    def announce(self, events: Mapping[str, Change]) -> None:
        self._header_changed |= any(map(_is_header, events))
        super().announce(events)

    async def load(self) -> None:
        if self._has_files or self._header_changed:
            await self.parse_open()
        if self._header_changed:  # only now, or a build that was under way could be indexed last
            self._header_changed = False
            self._reopen([path for path in self.open if not _is_header(path)])
            await self.parse_open()
        return await super().load() if self._has_files else self.note(Gap("no_files_to_index"))

    def _reopen(self, paths: list[str]) -> None:
        """Unlike a change, this makes it read a file's headers before it answers."""
        for source in [self.open[path] for path in paths]:
            self.close(source.path)
            self.show(source)

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        """Headers go one by one, since no file may be built while a header's unsaved text is withdrawn."""
        headers = [[source.path] for source in sources if _is_header(source.path)]
        for paths in (*headers, [source.path for source in sources if not _is_header(source.path)]):
            self._reopen(paths)
            for path in paths:
                await self.connection.until(partial(self.has_published, path, self.versions[path]))
                reports[path] = self.published[path].diagnostics


def _is_header(path: str) -> bool:
    return path.lower().endswith((".h", ".hh", ".hpp", ".hxx"))
