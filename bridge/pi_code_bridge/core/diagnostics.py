"""What a language server finds wrong."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from .found import Found
from .source import Location

Severity = Literal["error", "warning", "info", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info", "hint")


class Diagnostic(NamedTuple):
    location: Location
    severity: Severity
    message: str
    code: str  # the rule, such as `unresolved-import` or `2322`
    server: str


@dataclass(frozen=True, slots=True)
class Diagnosed(Found[Diagnostic]):
    """Only a checked file can be called clean. The gaps say why the others are not."""

    checked: tuple[str, ...] = ()  # paths on which every one of their servers gave a final answer
    unchecked: tuple[str, ...] = ()
