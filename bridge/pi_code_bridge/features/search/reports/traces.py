"""The source files that a report names: in the frames of its stack traces, in links, and in passing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....workspace.languages import language_of
from ..corpus import OTHER_EXTENSIONS

_PATH = re.compile(
    r"""(?x)
    (?<![\w@~+$.-]) (?P<path> [\w@~+$.-]++ (?:[/\\]++[\w@~+$.-]++)*+ )
    (?: \?[\w=&.-]++ )?  # a development server's query
    (?: (?: ["']?,?\ (?:on\ )?line\  | :line\  | \#L | : | \( ) (?P<line>\d{1,7})
      | (?P<unnumbered>\ in\ [\w.<>]+\() )?
    """
)
_NEW_TRACE = re.compile(r"Traceback|Caused by|^goroutine \d|stack backtrace|(?i:stack ?trace)")
_DEEPEST_LAST = (".py", ".pyx", ".pyw")  # all other runtimes print the deepest frame first
_PACKAGE = re.compile(r"(?<![\w$.])((?:[\w$]++\.){2,}+)[\w$<>-]++\($")  # before `Cart.java` in a JVM's frame
_PATH_WITH_LINE = re.compile(r"\.\w{1,6}:\d")
_CALL_SITE = re.compile(r"\(\d+\): ")
_WORD = re.compile(r"\w+[?!]?")
_NEAR = 200  # characters of a frame on either side of its path


class Mention(NamedTuple):
    path: tuple[str, ...]  # as it was on the reporter's machine
    line: int  # 0 if not given; it may be of another version
    words: tuple[str, ...]  # those around it, among which a frame has its function's name
    trace: int | None  # which stack trace it is a frame of


def mentions_in(lines: list[str]) -> list[Mention]:
    """The frames of each trace are given deepest first."""
    found = list(_mentions(lines))
    backwards = [mention for mention in found if mention.path[-1].endswith(_DEEPEST_LAST)]
    return [*reversed(backwards), *(mention for mention in found if not mention.path[-1].endswith(_DEEPEST_LAST))]


def _mentions(lines: list[str]) -> Iterator[Mention]:
    trace = 0
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if _NEW_TRACE.search(line):
            trace += 1
        matches = [match for match in _PATH.finditer(line) if _is_source(match["path"].rstrip("."))]
        starts, ends = [0, *(m.end() for m in matches)], [*(m.start() for m in matches[1:]), len(line)]
        for start, match, end in zip(starts, matches, ends, strict=False):
            before, after = line[start : match.start()][-_NEAR:], line[match.end("path") : end][:_NEAR]
            parts = re.split(r"[/\\]+", match["path"].rstrip("."))
            if package := _PACKAGE.search(before):
                parts = [*package[1].split(".")[:-2], *parts]
            is_link = line.startswith("#L", match.end("path"))
            is_frame = bool(match["line"] or match["unnumbered"]) and not is_link
            words = tuple(_WORD.findall(_naming_text(above[:_NEAR], before, after, below[-_NEAR:])))
            yield Mention(tuple(parts), int(match["line"] or 0), words, trace if is_frame else None)


def _is_source(path: str) -> bool:
    return "." in path and bool(language_of(path) or path.endswith(OTHER_EXTENSIONS))


def _naming_text(above: str, before: str, after: str, below: str) -> str:
    """The text in which a frame names its function."""
    if _CALL_SITE.match(after):
        return below.partition("): ")[2]  # PHP names what was called from here, so the next frame names this one
    if before.strip(" \t/.") in ("", "at") and " in " not in after and not _PATH_WITH_LINE.search(above):
        return f"{above} {after}"  # as Go and Rust do
    return f"{before} {after}"
