"""From what a caller wrote (a name, `Class.method`, `path:line`, `path:symbol`, an id) to the symbol that is meant."""

from .ids import keep_targets, target_by_id
from .names import overridden, owner_of
from .notation import POSITION, TARGET_ID, split_path
from .points import as_target, target_at, target_on_line
from .request import resolve
from .standing import Resolution, of_kind

__all__ = [
    "POSITION",
    "TARGET_ID",
    "Resolution",
    "as_target",
    "keep_targets",
    "of_kind",
    "overridden",
    "owner_of",
    "resolve",
    "split_path",
    "target_at",
    "target_by_id",
    "target_on_line",
]
