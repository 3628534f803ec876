"""Strict conversion of outside data (tool arguments, settings) into dataclasses."""

import json
from collections.abc import Callable, Iterable
from dataclasses import MISSING, dataclass, fields, is_dataclass
from difflib import get_close_matches
from functools import cache
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from .errors import BridgeError
from .words import clip

if TYPE_CHECKING:
    import cattrs

T = TypeVar("T")
_NOUNS = {bool: "true or false", int: "a whole number", float: "a number", str: "a string", dict: "an object"}


@dataclass(frozen=True)
class Between:
    """Inclusive bounds on a number, for `Annotated`."""

    low: int
    high: int | None = None


def unknown_name(what: str, name: str, known: Iterable[str]) -> str:
    known = list(known)
    near = get_close_matches(name, known, 1)
    return f"unknown {what} `{name}`; " + (f"did you mean `{near[0]}`?" if near else f"use {', '.join(known)}.")


def alternatives(kind: Any) -> list[Any]:
    """The members of a union apart from None, or the type itself."""
    is_union = get_origin(kind) in (Union, UnionType)
    return [member for member in get_args(kind) if member is not NoneType] if is_union else [kind]


@cache
def field_types(cls: type) -> dict[str, Any]:
    return get_type_hints(cls, include_extras=True)


def required_fields(cls: Any) -> list[str]:
    return [one.name for one in fields(cls) if one.default is MISSING and one.default_factory is MISSING]


def structure(value: object, kind: type[T]) -> T:
    """`value` as `kind`, or a BridgeError that names the key and what it must be. Nothing is coerced."""
    return _converter().structure(value, kind)


def field(value: object, kind: type[T], *keys: str) -> T:
    """A part of a manifest. Whatever is missing or of another type reads as empty."""
    part: Any = value
    for key in keys:
        part = part.get(key) if isinstance(part, dict) else None
    return part if isinstance(part, kind) else kind()


def strings(value: object) -> list[str]:
    """All the strings in a part of a manifest, such as the paths in a tree of conditions."""
    found, pending = [], [value]
    while pending:
        if isinstance(part := pending.pop(), str):
            found.append(part)
        elif isinstance(part, list | dict):
            pending += reversed(list(part.values()) if isinstance(part, dict) else part)
    return found


def _describe(kind: Any) -> str:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return "one of " + ", ".join(map(str, get_args(kind)))
    if origin in (Union, UnionType):
        return " or ".join(map(_describe, alternatives(kind)))
    return "a list" if origin is list else _NOUNS.get(origin, "an object")


def _require(holds: bool, value: object, expected: str) -> None:
    if not holds:
        raise BridgeError(f"must be {expected}, not {clip(json.dumps(value, default=str), 60)}.")


def _fits(value: object, kind: Any) -> bool:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return value in get_args(kind)
    return type(value) is (dict if is_dataclass(origin) else origin) or (origin is float and type(value) is int)


def _checked(convert: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def hook(value: Any, kind: Any) -> Any:
        _require(any(_fits(value, member) for member in alternatives(kind)), value, _describe(kind))
        return convert(value, kind)

    return hook


def _annotated(value: Any, kind: Any) -> Any:
    base, *notes = get_args(kind)
    result = structure(value, base)
    for note in notes:
        if isinstance(note, Between):
            expected = f"at least {note.low}" if note.high is None else f"from {note.low} to {note.high}"
            _require(note.low <= result <= (note.high or result), value, expected)
    return result


def _record(value: dict[str, Any], cls: Any) -> Any:
    types, given = field_types(cls), {}
    for key, item in value.items():
        if key not in types:
            raise BridgeError(unknown_name("key", key, types))
        try:
            if item is not None:
                given[key] = structure(item, types[key])
        except BridgeError as error:
            raise BridgeError(f"`{key}` {error}") from None
    if missing := [name for name in required_fields(cls) if name not in given]:
        raise BridgeError(f"`{missing[0]}` is required.")
    return cls(**given)


def _union(value: Any, kind: Any) -> Any:
    return structure(value, next(member for member in alternatives(kind) if _fits(value, member)))


def _list(value: list[Any], kind: Any) -> Any:
    return [structure(item, *get_args(kind)) for item in value]


def _mapping(value: dict[str, Any], kind: Any) -> Any:
    return {key: structure(item, get_args(kind)[1]) for key, item in value.items()}


def _is(*origins: object) -> Callable[[Any], bool]:
    return lambda kind: (get_origin(kind) or kind) in origins


@cache
def _converter() -> "cattrs.BaseConverter":
    import cattrs  # a fifth of the worker's start, which the first prompt waits for

    converter = cattrs.BaseConverter(detailed_validation=False)
    converter.register_structure_hook_func(_is(Literal), _checked(lambda value, _: value))
    converter.register_structure_hook_func(_is(list), _checked(_list))
    converter.register_structure_hook_func(_is(dict), _checked(_mapping))
    converter.register_structure_hook_func(_is(Union, UnionType), _checked(_union))
    converter.register_structure_hook_func(_is(Annotated), _annotated)
    converter.register_structure_hook_func(is_dataclass, _checked(_record))
    for _plain in (bool, int, float, str):
        converter.register_structure_hook(_plain, _checked(lambda value, _: value))
    return converter
