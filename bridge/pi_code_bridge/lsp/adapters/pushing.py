"""What servers share that read files in the background and push diagnostics in their own time."""

from collections.abc import Awaitable, Callable, Sequence

from ...core.source import Source
from .base import Adapter, Reports, T


class Pushing(Adapter):
    signals_ready = True
    heeds_events = False
    versioned = False  # its diagnostics say which text they are for

    @property
    def ready(self) -> bool:
        return self.signalled

    async def load(self) -> None:
        await super().load()
        await self.parse_open()

    async def between_reloads(self, work: Callable[[], Awaitable[T]]) -> T:
        """Until it has loaded, even an answer about one file may be empty."""
        await self.load()
        return await work()

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        """Once it has taken in every text, whatever it begins to check is current."""
        await self.parse_open()
        for source in sources:
            self.published.pop(source.path, None)
            self.provoke(source.path)
        for source in sources:
            await self.until_published(source.path)
            reports[source.path] = self.published[source.path].diagnostics

    async def until_published(self, path: str) -> None:
        version = self.versions[path] if self.versioned else None
        await self.connection.until(lambda: self.has_published(path, version))

    def provoke(self, path: str) -> None:
        """Makes it publish for an open file."""
        self.show(self.open[path], force=True)
