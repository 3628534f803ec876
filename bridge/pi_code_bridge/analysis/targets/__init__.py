"""From what a caller wrote (a name, `Class.method`, `path:line`, `path:symbol`, an id) to the symbol that is meant."""

from .ids import keep_targets, target_by_id
from .notation import Written, parse_target, split_targets
from .points import as_target, target_at, target_on_line
from .ranking import Resolution, of_kind
from .request import named_on_line, resolve
from .variants import head_of_family

__all__ = [
    "Resolution",
    "Written",
    "as_target",
    "head_of_family",
    "keep_targets",
    "named_on_line",
    "of_kind",
    "parse_target",
    "resolve",
    "split_targets",
    "target_at",
    "target_by_id",
    "target_on_line",
]
