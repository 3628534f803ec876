"""Proposed changes to files. They are inert: nothing here has been checked against the disk, or written."""

from typing import NamedTuple

from .errors import BridgeError
from .notebook import read_notebook
from .source import Source, Span


class TextEdit(NamedTuple):
    span: Span
    data: bytes  # in UTF-8, with the file's own line ends


class FileEdit(NamedTuple):
    """All that happens to one file: it is changed, moved (and perhaps changed), created or deleted."""

    source: Source | None  # the exact content that the spans refer to; None for a new file
    path: str | None  # where the file is afterwards; None if it is deleted
    edits: tuple[TextEdit, ...] = ()

    def result(self) -> Source | None:
        """The file afterwards. An edit that is given twice counts once; overlapping edits raise BridgeError."""
        if self.path is None:
            return None
        data, parts, done = self.source.data if self.source else b"", [], 0
        # The sort is stable, so insertions at one point keep their order.
        edits = sorted(dict.fromkeys(self.edits), key=lambda edit: edit.span)
        for span, new in edits:
            if not done <= span.start <= span.end <= len(data):
                line = self.source.line_of(span.start) if self.source else 1
                raise BridgeError(f"The edits to {self.path} overlap at line {line}, so none can be applied.")
            parts += [data[done : span.start], new]
            done = span.end
        if self.source and self.source.notebook:
            if not (notebook := read_notebook(self.source.notebook.edited(edits))):
                raise BridgeError(f"The edits would leave {self.path} no valid notebook, so none can be applied.")
            return Source(self.path, notebook.text, notebook=notebook)
        return Source(self.path, b"".join((*parts, data[done:])), self.source.encoding if self.source else "")


class CodeAction(NamedTuple):
    id: str  # good for as long as the file is unchanged
    title: str
    kind: str  # such as `quickfix` or `refactor.extract.function`
