"""Two versions of one file, and the lines in which they differ."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from ...core.source import Location, Source, Span

ChangeKind = Literal["added", "deleted", "modified", "renamed"]


class Hunk(NamedTuple):
    """Lines that differ, counted from 1. An empty range starts at the line that follows."""

    old: range
    new: range


def lines_of(source: Source | None) -> list[bytes]:
    return source.data.replace(b"\r\n", b"\n").split(b"\n") if source and source.data else []


@dataclass(frozen=True)
class FileChange:
    old_path: str | None
    new_path: str | None
    before: Source | None  # None where the file is absent, or is not text
    after: Source | None
    note: str = ""  # such as why there is no text

    @staticmethod
    def between(before: Source | None, after: Source | None) -> "FileChange":
        return FileChange(before.path if before else None, after.path if after else None, before, after)

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""

    @property
    def kind(self) -> ChangeKind:
        if not (self.old_path and self.new_path):
            return "added" if self.new_path else "deleted"
        return "modified" if self.old_path == self.new_path else "renamed"

    @cached_property
    def hunks(self) -> list[Hunk]:
        """Line ends do not count, so a checkout with CRLF compares equal to its blob."""
        steps = Levenshtein.opcodes(lines_of(self.before), lines_of(self.after))
        hunks: list[Hunk] = []
        for tag, old_start, old_end, new_start, new_end in steps.as_list():
            if tag != "equal":
                joined = hunks.pop() if hunks and hunks[-1].old.stop == old_start + 1 else None
                old, new = (joined.old.start, joined.new.start) if joined else (old_start + 1, new_start + 1)
                hunks.append(Hunk(range(old, old_end + 1), range(new, new_end + 1)))
        return hunks

    def locate(self, line: int, is_old: bool) -> tuple[bool, int]:
        """For a line of either version: whether it was edited, and then its hunk's index, else its number now."""
        index = bisect_right(self.hunks, line, key=lambda hunk: (hunk.old if is_old else hunk.new).start) - 1
        old, new = self.hunks[index] if index >= 0 else (range(0), range(0))
        if line in (old if is_old else new):
            return True, index
        return False, line + new.stop - old.stop if is_old else line

    def now_at(self, at: Location) -> Location | None:
        """Where a place of the earlier version is now, unless its line was edited."""
        if at.source != self.before:
            return at
        is_edited, line = self.locate(at.line, is_old=True)
        if is_edited or not self.after:
            return None
        shift = self.after.line_span(line).start - at.source.line_span(at.line).start
        return Location(self.after, Span(at.span.start + shift, at.span.end + shift))


def is_on_edited_line(files: Mapping[str, FileChange], at: Location) -> bool:
    return at.path in files and files[at.path].locate(at.line, is_old=False)[0]


def gone_and_arrived(changes: Sequence[FileChange]) -> tuple[set[str], set[str]]:
    """The paths that exist only before, and only after."""
    before, after = {c.old_path for c in changes if c.old_path}, {c.new_path for c in changes if c.new_path}
    return before - after, after - before
