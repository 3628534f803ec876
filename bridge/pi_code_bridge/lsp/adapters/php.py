"""Intelephense."""

from collections.abc import Mapping

from ...workspace.files import Change
from ..client import document_at
from .pushing import Pushing


class Intelephense(Pushing):
    def on_log(self, message: str) -> None:
        self.read_version(message, before="Initialising intelephense ")
        self.signalled |= "Indexing finished" in message
        if "is over the maximum file size" in message:
            self.troubles["size"] = message

    def announce(self, events: Mapping[str, Change]) -> None:
        """An event would set it indexing half a second later, and while it does it leaves out most checks."""

    def provoke(self, path: str) -> None:
        super().provoke(path)  # or it would keep what it knew of the file's imports
        self.connection.notify("textDocument/didSave", document_at(path))
