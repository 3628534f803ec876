"""Intelephense."""

from collections.abc import Mapping, Sequence

from ...core.source import Source
from ...workspace.files import Change
from ..client import document_at
from .base import Reports
from .pushing import Pushing


class Intelephense(Pushing):
    def on_log(self, message: str) -> None:
        self.read_version(message, before="Initialising intelephense ")
        self.signalled |= "Indexing finished" in message
        if "is over the maximum file size" in message:
            self.troubles["size"] = message

    def announce(self, events: Mapping[str, Change]) -> None:
        """An event would set it indexing half a second later, and while it does it leaves out most checks."""

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        """Its diagnostics have no version, so the first to arrive may be of a check that began before the change."""
        await super().check(sources, {})
        await super().check(sources, reports)

    def provoke(self, path: str) -> None:
        super().provoke(path)  # or it would keep what it knew of the file's imports
        self.connection.notify("textDocument/didSave", document_at(path))
