"""Models fill the parameters that they do not need with `0`, `""`, `[]` or `{}`. Those count as absent."""

from dataclasses import is_dataclass
from typing import Any, get_args, get_origin

from pi_code_bridge.core.structure import bounds, field_types, required_fields

_MAY_BE_EMPTY = ("newName",)  # the replacement in a rewrite


def without_fillers(value: Any, kind: Any) -> Any:
    if isinstance(value, list):
        return [without_fillers(item, kind) for item in value if not _is_blank(item)]
    if not isinstance(value, dict) or not (record := _record_in(kind)):
        return value
    types, required = field_types(record), required_fields(record)
    return {
        key: without_fillers(item, types.get(key))
        for key, item in value.items()
        if key in required or not _is_blank(item) or _has_meaning(key, item, types.get(key))
    }


def _is_blank(value: object) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_blank, value.values() if isinstance(value, dict) else value))
    return value is not False and not value


def _has_meaning(key: str, blank: object, kind: Any) -> bool:
    if limits := bounds(kind):
        return blank == limits.low
    return blank == "" and kind is not None and key in _MAY_BE_EMPTY


def _record_in(kind: Any) -> Any:
    """The dataclass in a type such as `list[Range] | None`."""
    if get_origin(kind) is dict:
        return None
    return kind if is_dataclass(kind) else next(filter(None, map(_record_in, get_args(kind))), None)
