"""Python's loggers, which are named after their modules and take their settings from the packages above."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ...core.edits import TextEdit
from ...core.gaps import Gap
from ...core.source import Source, Span
from ...workspace.files import Snapshot
from ..modules import edited
from ..unwrapping import places
from .path_strings import is_prose, is_record

_LOGGER = re.compile(rb"\b(?:getLogger|get_logger)\((?P<at>__name__)\b")
_NAMING = rb"""(?x) (?:getLogger|get_logger|assert\w*Logs)\(\s*["']%(name)s["'] | \blogger\ *=\ *["']%(name)s["']
    | \bqualname\ *=\ *%(name)s\s | \bloggers["']?:[\s\S]*?[\s"']%(name)s["']?:"""


def logger_names(source: Source) -> list[Span]:
    """Where a module gives a logger its own name."""
    return [at.span for at in places(_LOGGER, source)] if source.holds(b"ogger(") else []


def with_logger_names(source: Source, module: str) -> Source:
    """Settings and tests know a logger by its name, so that is spelled out."""
    quote = "'" if source.data.count(b"'") > source.data.count(b'"') else '"'
    return edited(source, (TextEdit(span, f"{quote}{module}{quote}".encode()) for span in logger_names(source)))


def loggers_left(snapshot: Snapshot, moved: Iterable[Source], old: str, new: str) -> Iterator[Gap]:
    """The settings of the packages that modules with such a logger leave."""
    if not any(map(logger_names, moved)):
        return
    packages = accumulate(old.split(".")[:-1], "{}.{}".format)
    for package in (one for one in packages if not new.startswith(one + ".")):
        naming = re.compile(_NAMING % {b"name": re.escape(package.encode())})
        for source in snapshot.containing(package.encode(), code=False).items:
            shown = snapshot.project_path(source.path)
            if not (is_prose(shown) or is_record(shown)) and (at := next(places(naming, source), None)):
                yield Gap("logger_left", (source.place(at.span.end - 1),), package)
