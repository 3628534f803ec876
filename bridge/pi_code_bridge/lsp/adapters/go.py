"""gopls."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ...core.source import Source
from ..framing import Json
from .base import Adapter, Reports

_PACKAGE_CLAUSE = re.compile(rb"(?m)^package \w+")
_LOCAL_MODULES = {"go.mod": rb"=> +([./]\S+)", "go.work": rb"\s((?:\.\.)?/[^\s/]\S*)"}


class Gopls(Adapter):
    signals_ready = follows_disk = answers_closed = imports_unsaved = True
    includes_any_file = False
    line_breaks = ""
    symbol_cap = 100
    edit_commands = r"gopls\.(apply_fix|change_signature|add_import|extract_to_new_file|add_test|modify_tags)"
    extract: Mapping[str, str] = {
        "function": r"^refactor\.extract\.function",
        "variable": r"^refactor\.extract\.(variable|constant):",
    }
    downloads = ("$GOMODCACHE/cache/download", "$GOPATH/pkg/mod/cache/download", "~/go/pkg/mod/cache/download")

    def read_version(self, text: str, before: str = "") -> None:
        """It sends all its build information, with its own version last."""
        super().read_version(text.rpartition('"Version"')[2], before)

    def on_log(self, message: str) -> None:
        if failure := re.search("initial workspace load failed.*(\n.+)*", message):
            self.troubles["log"] = failure[0]

    def on_progress(self, token: str, value: Json) -> None:
        """It shows a lasting failure as work that does not end."""
        if value["kind"] == "begin" and value["title"].startswith("Error"):
            self.troubles[token] = f"{value['title']}: {value.get('message')}"
        elif value["kind"] != "end" or not self.troubles.pop(token, None):
            super().on_progress(token, value)

    def emptied(self, source: Source) -> bytes:
        """A file without a package clause can spoil each import of its package."""
        return found[0] + b"\n" if (found := _PACKAGE_CLAUSE.search(source.data)) else b""

    def linked_folders(self) -> Iterator[str]:
        """It does not ask to watch the modules that `replace` points to."""
        for name, pattern in _LOCAL_MODULES.items():
            with suppress(OSError):
                for link in re.findall(pattern, Path(self.launch.root, name).read_bytes()):
                    yield os.path.join(self.launch.root, os.fsdecode(link))

    def _reload_unsaved_packages(self, sources: Sequence[Source]) -> None:
        """In a folder that is not on disk, a file does not join a package that is loaded, until its imports change."""
        for source in (source for source in sources if not os.path.isdir(os.path.dirname(source.path))):
            self.show(Source(source.path, _PACKAGE_CLAUSE.sub(rb'\g<0>; import _ "unsafe"', source.data, count=1)))
            self.show(source)

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        self._reload_unsaved_packages(sources)
        # Each request about a package that is not loaded starts a `go list` of its own, so one of them goes ahead.
        for source in {(os.path.dirname(one.path), one.path.endswith("_test.go")): one for one in sources}.values():
            await super().check([source], reports)
        await super().check([source for source in sources if source.path not in reports], reports)
        known = (*reports.values(), *(pushed.diagnostics for pushed in self.published.values()))
        self.lacks_package |= any(entry.get("code") == "BrokenImport" for entries in known for entry in entries)
