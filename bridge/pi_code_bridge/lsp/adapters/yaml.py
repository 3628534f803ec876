"""yaml-language-server. Each file stands alone, so there is no project to wait for."""

import re
from collections.abc import Sequence

from ...core.gaps import Gap
from ...core.source import Source
from .base import Reports
from .pushing import Pushing

_REMOTE_SCHEMA = re.compile(r"(?:Unable to load schema|Problems loading reference).*?(https?://[^\s']+)")


class Yaml(Pushing):
    signalled = heeds_events = True

    async def initialize(self) -> None:
        await super().initialize()
        # It then asks us for the schema that a file names by URL, where it would download it. We decline.
        self.connection.notify("yaml/registerContentRequest")

    def is_outdated_by(self, path: str) -> bool:
        """It reads a schema only once."""
        return path.endswith(".json")

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        await super().check(sources, reports)
        for source in sources:
            for entry in list(reports[source.path]):
                if remote := _REMOTE_SCHEMA.search(entry["message"]):
                    reports[source.path].remove(entry)
                    self.note(Gap("schema_not_fetched", subject=remote[1]))
