"""Python's warning filters, which can go by the name of the module that a warning comes from."""

import re
import warnings
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from ...core.found import unique
from ...core.gaps import Gap
from ...core.source import Location, Source, Span
from ...workspace.files import Snapshot
from ...workspace.vocabulary import holding
from ..unwrapping import hits_beside
from .path_strings import is_prose, is_record

_IN_CALL = re.compile(rb"""warnings\((?:(?:[^()]|\([^()]*\))*?\bmodule\s*=\s*|(?:[^(),]+,){3}\s*)r?["']([^"'\n]+)""")
_IN_SETTING = re.compile(rb"""(?:\b|-W)(?:default|error|ignore|always|module|once):[^:\n]*:[\w.]*:([^:,\s"']+)""")
_COLONS = re.compile(rb":[^:\n]*+:[\w.]*+:.*")  # far faster to find than the whole
_SETTINGS = (b"filterwarnings", b"PYTHONWARNINGS")
_OPTION = re.compile(rb"-W(?:\W|default|error|ignore|always|module|once)")
_SIGNS = (*_SETTINGS, b"ignore_warnings(", b"-W")


def filters_left(snapshot: Snapshot, old: str, new: str, results: Mapping[str, Source]) -> Iterator[Gap]:
    """Those that apply to the one module and not to the other. `results` has the files that the move rewrites."""
    differing = (one for one, other in zip_longest(old.split("."), new.split(".")) if one and one != other)
    word = next(differing, old.rpartition(".")[2])
    naming = snapshot.containing(word.encode(), code=False).items
    filtering = unique(one for sign in _SIGNS for one in holding(naming, sign))
    for source in (results.get(one.path, one) for one in filtering):
        for at in _filters(source):
            pattern, shown = at.text.replace("\\\\", "\\"), snapshot.project_path(source.path)
            if _applies(pattern, old) and not _applies(pattern, new) and not (is_prose(shown) or is_record(shown)):
                yield Gap("filter_names_module", (at.place,), old)


def _filters(source: Source) -> Iterator[Location]:
    calls = hits_beside([b"warnings("], _IN_CALL, source)
    yield from (one.at(1) for one in calls if one.text.data.endswith((b"filter", b"ignore_"), 0, one.match.start()))
    if any(map(source.holds, _SETTINGS)) or _OPTION.search(source.data):
        for start, end in (found.span() for found in _COLONS.finditer(source.data)):
            settings = _IN_SETTING.finditer(source.data, source.data.rfind(b"\n", 0, start) + 1, end)
            yield from (Location(source, Span(*one.span(1))) for one in settings)


def _applies(pattern: str, module: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.match(pattern, module) is not None
    except re.error:
        return pattern == module
