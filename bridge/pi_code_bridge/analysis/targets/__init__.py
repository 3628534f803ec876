"""From what a caller wrote (a name, `Class.method`, `path:line`, `path:symbol`, an id) to the symbol that is meant."""

from .ids import keep_targets, target_by_id
from .names import overridden, owner_of
from .notation import Written, parse_target
from .points import as_target, target_at, target_on_line
from .ranking import Resolution, of_kind
from .request import resolve

__all__ = [
    "Resolution",
    "Written",
    "as_target",
    "keep_targets",
    "of_kind",
    "overridden",
    "owner_of",
    "parse_target",
    "resolve",
    "target_at",
    "target_by_id",
    "target_on_line",
]
