"""From the protocol's WorkspaceEdit to edits in bytes."""

import os
from collections.abc import Iterable, Sequence

from lsprotocol import types

from ..core.edits import FileEdit, TextEdit
from ..core.errors import BridgeError
from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Source, Span
from ..workspace.context import in_thread
from ..workspace.paths import is_inside
from .framing import Json, ServerError
from .positions import Mapper, is_utf8, path_of, text_of, uri_of
from .session import Session
from .typed import converter

_AnyEdit = types.TextEdit | types.AnnotatedTextEdit | types.SnippetTextEdit


async def proposed(session: Session, proposals: Sequence[Json | None], nothing: Gap) -> Found[FileEdit]:
    files = await in_thread(_file_edits, session, list(filter(None, proposals)))
    return Found(files) if files else Found.unavailable(session.launch.says(nothing))


def _file_edits(session: Session, proposals: Iterable[Json]) -> list[FileEdit]:
    builder = _Builder(session)
    for proposal in proposals:
        edit = converter.structure(proposal, types.WorkspaceEdit)
        for change in edit.document_changes or ():
            builder.add(change)
        if not edit.document_changes:
            for uri, edits in (edit.changes or {}).items():
                builder.edit(uri, edits)
    files = [*builder.files.values(), *builder.deleted]
    return [file for file in files if file.edits or not file.source or file.source.path != file.path]


def _is_respelled(path: str, moved: str) -> bool:
    return moved.casefold() == path.casefold() and os.path.exists(moved) and os.path.samefile(moved, path)


def _path(uri: str) -> str:
    if not (path := path_of(uri)):
        raise ServerError(Gap("edit_not_a_file", subject=uri))
    return os.path.realpath(path)


def _destination(uri: str) -> str:
    """On Windows `realpath` takes the case of a file that exists, which would undo a move that changes only that."""
    folder, name = os.path.split(path := _path(uri))
    asked = os.path.basename(path_of(uri) or "")
    return os.path.join(folder, asked) if asked.casefold() == name.casefold() else path


def _encoded(text: str, source: Source) -> bytes:
    data = source.data
    line_end = "\r\n" if data[: data.find(b"\n") + 1].endswith(b"\r\n") else "\n"
    text = text.replace("\r\n", "\n").replace("\n", line_end)
    if text.isascii() or source.encoding or is_utf8(source):
        return text.encode()
    if len(text_of(source)) == len(data) and max(text) <= "\xff":
        return text.encode("latin-1")
    raise ServerError(Gap("edit_not_encodable", (source.path,)))


class _Builder:
    """Changes come in order, and each refers to the state that the earlier ones left."""

    def __init__(self, session: Session) -> None:
        self.files: dict[str, FileEdit] = {}  # by the path that each has by now
        self.deleted: list[FileEdit] = []
        self._session = session
        self._gone: set[str] = set()
        self._spellings: dict[str, str] = {}  # the URI under which each file was first edited

    def add(self, change: types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile) -> None:
        match change:
            case types.TextDocumentEdit(text_document=document):
                known = self._session.server.versions.get(path_of(document.uri) or "")
                if document.version and known and document.version != known:
                    raise ServerError(Gap("edit_outdated", (_path(document.uri),)))
                self.edit(document.uri, change.edits)
            case types.CreateFile():
                if not self._exists(path := _path(change.uri)):
                    self.files[path] = FileEdit(None, path)
                elif not (change.options and change.options.ignore_if_exists):
                    raise ServerError(Gap("edit_creates_existing", (path,)))
            case types.RenameFile():
                old, new = _path(change.old_uri), _destination(change.new_uri)
                for path in self._under(old):
                    # On a case-insensitive disk, a file's new spelling exists already.
                    if self._exists(moved := new + path[len(old) :]) and not _is_respelled(path, moved):
                        raise ServerError(Gap("edit_creates_existing", (moved,)))
                    self.files[moved] = self._take(path)._replace(path=moved)
            case types.DeleteFile():
                taken = [self._take(path) for path in self._under(_path(change.uri))]
                self.deleted += [FileEdit(file.source, None) for file in taken if file.source]

    def edit(self, uri: str, edits: Sequence[_AnyEdit]) -> None:
        file = self._get(path := _path(uri))
        # Through a symlink a server sees a second file, whose edits refer to the original text too.
        is_alias = self._spellings.setdefault(path, uri) != uri
        current = file.source if file.source and is_alias else self._current(file)
        mapper = Mapper(current, self._session.server.line_breaks)
        new = []
        for edit in edits:
            if isinstance(edit, types.SnippetTextEdit):
                raise ServerError(Gap("edit_is_snippet"))
            if not self._session.server.has_line(path, edit.range.start.line):
                continue
            span = mapper.span(converter.unstructure(edit.range))
            if file.source and mapper.is_ambiguous(span):
                self._session.distrust(file.source)
            new.append(TextEdit(span, _encoded(edit.new_text, current)))
        if is_alias and file.source:
            new = list(dict.fromkeys((*file.edits, *new)))
        elif file.edits and set(new) != set(file.edits):
            data = self._current(FileEdit(current, path, tuple(new))).data
            new = [TextEdit(Span(0, len(file.source.data) if file.source else 0), data)]
        self.files[path] = file._replace(edits=tuple(new))

    def _current(self, file: FileEdit) -> Source:
        try:
            result = file.result()
        except BridgeError:
            raise ServerError(Gap("edit_overlaps", (str(file.path),))) from None
        assert result
        return result

    def _exists(self, path: str) -> bool:
        return path in self.files or (path not in self._gone and os.path.lexists(path))

    def _get(self, path: str) -> FileEdit:
        if path in self.files:
            return self.files[path]
        if path in self._gone or not (mapper := self._session.mapper(uri_of(path))):
            raise ServerError(Gap("edit_unreadable", (path,)))
        return FileEdit(mapper.source, path)

    def _take(self, path: str) -> FileEdit:
        file = self._get(path)
        self.files.pop(path, None)
        self._gone.add(path)
        return file

    def _under(self, top: str) -> list[str]:
        """The file itself, or each file in the folder."""
        on_disk = (os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names)
        paths = {path for path in (*on_disk, *self.files) if is_inside(path, top) and self._exists(path)}
        return sorted(paths) or [top]
