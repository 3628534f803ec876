"""bash-language-server, whose diagnostics are ShellCheck's."""

import re
from collections.abc import Iterable, Sequence

from ...core.gaps import Gap
from ...core.source import Source
from ...workspace.process import which
from .base import Reports
from .pushing import Pushing


class Bash(Pushing):
    versioned = matches_by_name = True
    line_breaks = ""
    unsound = ("textDocument/rename",)  # it leaves out the scripts that source the file

    def on_log(self, message: str) -> None:
        if failure := re.search("BackgroundAnalysis: ((?:stopped|failed|skipping as).*)", message):
            self.troubles["index"] = failure[1]
        if unread := re.search("BackgroundAnalysis: (Failed analyzing .*)", message):
            self.troubles["file"] = unread[1]
        listed = re.search(r"BackgroundAnalysis: (Glob resolved with (\d+) files)", message)
        if listed and int(listed[2]) >= self.options["backgroundAnalysisMaxFiles"]:
            self.troubles["limit"] = f"{listed[1]}, which is its backgroundAnalysisMaxFiles"
        if not self.signalled and (failure or "BackgroundAnalysis: Completed" in message):
            self.signalled = True
            for source in list(self.open.values()):  # it drops what is opened while it starts
                self.show(source, force=True)

    async def compile(self, reports: Reports, files: Iterable[str], in_memory: bool) -> None:
        if in_memory:
            self.note(Gap("sourced_from_disk"))

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        if not which(self.options.get("shellcheckPath") or "shellcheck", self.launch.env["PATH"]):
            self.note(Gap("linter_missing", subject="shellcheck"))
        await super().check(sources, reports)
