"""Strict conversion of outside data (tool arguments, settings) into dataclasses."""

import json
from collections.abc import Iterable, Iterator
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
_EMPTY_REPLACEMENTS = (("newName", ""), ("to", ""))  # in a rewrite, it deletes the match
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
    try:
        return _converter().structure(value, kind)
    except ExceptionGroup as error:
        raise BridgeError(_explained(error)) from None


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


def _wrong(value: object, expected: str) -> BridgeError:
    return BridgeError(f"must be {expected}, not {clip(json.dumps(value, default=str), 60)}.")


def _fits(value: object, kind: Any) -> bool:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return value in get_args(kind)
    return type(value) is (dict if is_dataclass(origin) else origin) or (origin is float and type(value) is int)


def _is_blank(value: object) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_blank, value.values() if isinstance(value, dict) else value))
    return value is not False and not value


def _without_fillers(given: dict[str, Any], cls: Any) -> Iterator[tuple[str, Any]]:
    """Models fill the fields that they do not need with `0`, `""`, `[]` or `{}`."""
    types, required = field_types(cls), required_fields(cls)
    for key, value in given.items():
        is_lowest = (limits := _bounds(types.get(key))) and value == limits.low
        has_meaning = key in required or is_lowest or (key in types and (key, value) in _EMPTY_REPLACEMENTS)
        if value is not None and (has_meaning or not _is_blank(value)):
            yield key, [item for item in value if not _is_blank(item)] if isinstance(value, list) else value


def _bounds(kind: Any) -> Between | None:
    return next((note for note in get_args(kind) if isinstance(note, Between)), None)


def _explained(error: BaseException) -> str:
    """The first fault of those that cattrs gathered."""
    from cattrs import ClassValidationError, ForbiddenExtraKeysError

    if isinstance(error, ForbiddenExtraKeysError):
        return unknown_name("key", min(error.extra_fields), field_types(error.cl))
    if isinstance(error, ClassValidationError):
        of_fields, of_class = error.group_exceptions()
        if of_class:
            return _explained(of_class[0])
        cause, field_note = of_fields[0]
        return f"`{field_note.name}` {'is required.' if isinstance(cause, KeyError) else _explained(cause)}"
    return _explained(error.exceptions[0]) if isinstance(error, ExceptionGroup) else str(error)


@cache
def _converter() -> "cattrs.Converter":
    import cattrs  # a fifth of the worker's start, which the first prompt waits for
    from cattrs.cols import list_structure_factory, mapping_structure_factory
    from cattrs.gen import make_dict_structure_fn

    converter = cattrs.Converter(forbid_extra_keys=True)

    @cache
    def library_hook(kind: Any) -> Any:
        containers: dict[Any, Any] = {list: list_structure_factory, dict: mapping_structure_factory}
        factory = make_dict_structure_fn if is_dataclass(kind) else containers.get(get_origin(kind))
        return factory and factory(kind, converter)

    def strictly(value: Any, kind: Any) -> Any:
        """cattrs alone would coerce: "false" to True, and a string to a list of its letters."""
        limits = _bounds(kind)
        if get_origin(kind) is Annotated:
            kind = get_args(kind)[0]
        if not (member := next((member for member in alternatives(kind) if _fits(value, member)), None)):
            raise _wrong(value, _describe(kind))
        if limits and not limits.low <= value <= (limits.high or value):
            raise _wrong(value, f"from {limits.low} to {limits.high}" if limits.high else f"at least {limits.low}")
        if is_dataclass(member):
            value = dict(_without_fillers(value, member))
        return hook(value, member) if (hook := library_hook(member)) else value

    converter.register_structure_hook_func(lambda kind: bool(get_origin(kind)) or is_dataclass(kind), strictly)
    for plain in (bool, int, float, str):
        converter.register_structure_hook(plain, strictly)
    return converter
