"""Python's warning filters, which can go by the name of the module that a warning comes from."""

import re
import warnings
from collections.abc import Iterable, Iterator

from ...core.gaps import Gap
from ...core.source import Source
from ...workspace.files import Snapshot
from .path_strings import is_prose, is_record

_IN_CALL = re.compile(
    rb"""\b(?:filter|ignore_)warnings\((?:(?:[^()]|\([^()]*\))*?\bmodule=|(?:[^(),]+,){3}\s*)r?["']([^"'\n]+)"""
)
_IN_SETTING = re.compile(rb"""(?:\b|-W)(?:default|error|ignore|always|module|once):[^:\n]*:[\w.]*:([^:,\s"']+)""")


def holding_filters(snapshot: Snapshot) -> list[Source]:
    holding = (
        snapshot.containing(word, code=False).items
        for word in (b"filterwarnings", b"ignore_warnings(", b"PYTHONWARNINGS", b"-W")
    )
    sources = dict.fromkeys(source for sources in holding for source in sources)
    return [one for one in sources if not any(test(snapshot.project_path(one.path)) for test in (is_prose, is_record))]


def filters_left(sources: Iterable[Source], old: str, new: str) -> Iterator[Gap]:
    """Those that apply to the one module and not to the other."""
    for source in sources:
        for found in (*_IN_CALL.finditer(source.data), *_IN_SETTING.finditer(source.data)):
            pattern = found[1].decode(errors="replace").replace("\\\\", "\\")
            if _applies(pattern, old) and not _applies(pattern, new):
                yield Gap("filter_names_module", (source.place(found.start(1)),), old)


def _applies(pattern: str, module: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.match(pattern, module) is not None
    except re.error:
        return pattern == module
