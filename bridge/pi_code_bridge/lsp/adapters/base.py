"""How to get whole answers from a server. The defaults suit one of which nothing is known."""

import os
import shutil
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, TypeVar

from anyio.abc import Process

from ...core.gaps import Gap
from ...core.source import Source
from ...workspace.context import in_thread
from ..client import Client, document_at
from ..framing import Json, ServerError
from ..launch import Launch, extension_of
from ..toolchain import first_in

T = TypeVar("T")
Reports = dict[str, list[Json]]  # a file enters with the server's final word on it, never by silence
_PULL = "textDocument/diagnostic"


class Adapter(Client):
    signals_ready = False  # `ready` can be relied on; else every search is partial
    starts_quickly = False  # on a large project, it answers sooner than we can list the ignored files
    follows_disk = False  # an event is enough for a new file; other servers need it opened
    heeds_events = True  # it acts on a file event before its next answer; others restart for what cannot be opened
    matches_by_name = False  # its references are all uses of the word, so each must be led back to its definition
    declares_keys = False  # it takes an object literal's key for a declaration, and leaves that out of the references
    marks_whole_use = False  # a reference spans the call or the qualified name
    utf8_only = False  # it misreads files in other encodings unless they are open
    answers_closed = False  # navigation needs no didOpen
    imports_unsaved = False  # it can import an open file that is not on disk
    includes_any_file = True  # the language can import or include what is not source, such as a key
    moves_files = False
    finds_implementations = True
    symbol_cap = 0
    line_breaks = "\r"  # besides LF
    edit_commands = ".*"  # a pattern for the commands that only propose an edit
    extract: Mapping[str, str] = {}  # a pattern for the action's `kind: title`
    canaries: Mapping[str, str] = {}  # by extension, text that is an error in any file that is checked
    unchecked_code: str | None = None  # the diagnostic with which it says that it does not check a file
    downloads: ClassVar[Sequence[str]] = ()  # where a package that it lacks may arrive
    stale_methods: Sequence[str] = ()  # those that edits have made it get wrong until it is restarted
    signalled = False  # for an adapter to set when the server says that it has loaded the project
    _parsed_version = 0  # it has read the documents up to this version

    def __init__(self, launch: Launch, process: Process) -> None:
        super().__init__(launch, process)
        self.gaps: list[Gap] = []  # of the question under way
        self.troubles: dict[str, str] = {}  # what it says is wrong with the project
        self.lacks_package = False

    @classmethod
    async def prepare(cls, launch: Launch) -> None:
        """Before the process starts. A ServerError prevents that."""
        if original := first_in([launch.root], *launch.preset.copies):
            os.makedirs(launch.cache, exist_ok=True)
            await in_thread(shutil.copyfile, original, os.path.join(launch.cache, os.path.basename(original)))

    def note(self, gap: Gap) -> None:
        self.gaps.append(self.launch.says(gap))

    @property
    def ready(self) -> bool:
        return self.signals_ready or not self.working

    @property
    def health(self) -> str:
        return " ".join(" ".join(self.troubles.values()).split())[:300]

    def linked_folders(self) -> Iterable[str]:
        """Where it reads code, apart from the project and its row's `installed`. Belongs in a thread."""
        return self.watched_folders()

    async def survey(self) -> None:
        """Finds out what `linked_folders` is to give, if that takes a request."""

    def approach(self, path: str) -> None:
        """Before a request about a file, which may be closed."""

    def is_outdated_by(self, path: str) -> bool:
        """Whether a change to this file takes a restart, besides those that its row names."""
        return False

    def covers(self, path: str) -> bool:
        """False for a file that is in none of the projects that it has loaded."""
        return True

    def canary(self, source: Source) -> str | None:
        return self.canaries.get(extension_of(source.path))

    def emptied(self, source: Source) -> bytes:
        """The text that stands for a file whose deletion is tried."""
        return b""

    def has_line(self, path: str, line: int) -> bool:
        """False for a line that the adapter added to the file in the server's memory."""
        return True

    def saved(self, path: str) -> None:
        """Known servers need no such word, but some others act on nothing else."""
        if not self.signals_ready and self.can("textDocument/didSave"):
            self.connection.notify("textDocument/didSave", document_at(path))

    async def load(self) -> None:
        """Waits until a search would cover the whole project."""
        await self.connection.until(lambda: self.ready)

    async def parse_open(self) -> None:
        """Waits until it has read the text of every open file, which some servers put off until they are asked."""
        newest = self.last_version
        unparsed = [path for path, version in self.versions.items() if version > self._parsed_version]
        await self.parse(list(filter(self.answers_for, unparsed)))
        self._parsed_version = newest

    async def parse(self, paths: list[str]) -> None:
        if paths:
            await self.connection.request_all("textDocument/documentSymbol", list(map(document_at, paths)), {})

    async def between_reloads(self, work: Callable[[], Awaitable[T]]) -> T:
        """Runs the requests of one question."""
        return await work()

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        """Gets the diagnostics of open files. Even unchanged text is sent, as what it imports may have changed."""
        if self.signals_ready or self.can(_PULL):
            return await self._pull(sources, reports)
        for source in sources:
            self.published.pop(source.path, None)
            self.show(self.open[source.path], force=True)
            self.saved(source.path)

        def is_settled(path: str) -> bool:
            return self.can(_PULL) or (self.ready and self.has_published(path, None, self.versions[path]))

        for source in sources:
            await self.connection.until(partial(is_settled, source.path))
            if self.can(_PULL):  # registered just now
                return await self._pull(sources, reports)
            version, reports[source.path] = self.published[source.path]
            self.note(Gap("diagnostics_unversioned") if version is None else Gap("diagnostics_not_final"))
        return None

    def has_published(self, path: str, *versions: int | None) -> bool:
        return path in self.published and self.published[path].version in versions

    async def _pull(self, sources: Sequence[Source], reports: Reports) -> None:
        replies: dict[int, Any] = {}
        try:
            await self.connection.request_all(_PULL, [document_at(source.path) for source in sources], replies)
        finally:
            for index, reply in replies.items():
                if isinstance(reply, dict) and isinstance(reply.get("items"), list):
                    reports[sources[index].path] = reply["items"]
                else:
                    self.note(reply.gap if isinstance(reply, ServerError) else Gap("no_diagnostics_report"))

    async def compile(self, reports: Reports, files: Iterable[str], in_memory: bool) -> None:
        """Adds what only a compiler run over the project's `files` finds."""
