"""The top level of a module, in each language whose definitions can move between files."""

import re
from collections.abc import Sequence
from typing import Protocol

from ...core.source import Source, Span
from ...workspace.languages import family_of
from . import ecma_items, python_items
from .editing import has_markup
from .records import Export, Imported, Item
from .text import cut, edited, exact_text, insertion, replacement


class TopLevel(Protocol):
    BLANK_LINES: int  # between definitions
    BUILT_IN: frozenset[str]
    HAS_LIVE_BINDINGS: bool  # an import is of the variable, not of its value at the time
    ABOUT_ITS_MODULE: re.Pattern[bytes]  # code that means something else in another file

    def items(self, source: Source) -> list[Item]: ...
    def exports(self, source: Source) -> list[Export]: ...
    def public_names(self, source: Source, name: str) -> list[str]: ...
    def is_private(self, source: Source, name: str) -> bool: ...
    def is_module(self, source: Source) -> bool: ...
    def without_export(self, source: Source, name: str) -> Source: ...
    def with_export(self, source: Source, name: str, public: str, like: Source, is_new: bool) -> Source: ...
    def preamble(self, like: Source) -> str: ...
    def with_settings(self, source: Source, like: Source, moved: Sequence[Span], is_new: bool) -> Source: ...
    def finished(self, source: Source, before: Source) -> Source: ...
    def import_of(self, like: Source, module: str, name: str, local: str, is_type: bool) -> Imported: ...
    def passed_on(self, like: Source, module: str, name: str, is_type: bool) -> tuple[Imported, str]: ...
    def bare_import(self, like: Imported, module: str, local: str) -> tuple[Imported, str]: ...
    def module_import(self, like: Imported, module: str, local: str) -> tuple[Imported, str]: ...


_TOP_LEVELS: dict[str | None, TopLevel] = {"python": python_items, "javascript": ecma_items}


def top_level_of(path: str) -> TopLevel | None:
    return None if has_markup(path) else _TOP_LEVELS.get(family_of(path))


def text_of_items(source: Source, items: Sequence[Item], blank_lines: int) -> str:
    """Those that were neighbours keep the gap between them."""
    text, end = "", None
    for item in items:
        if end is not None:
            between = exact_text(source, Span(end, item.span.start))
            text += "\n" * (blank_lines + 1) if between.strip() else between
        text, end = text + exact_text(source, item.span), item.span.end
    return text


def without_items(source: Source, items: Sequence[Item]) -> Source:
    for item in reversed(items):
        source = edited(source, [cut(source, item.span)])
    return source


def with_text(source: Source, text: str, before: Item | None, blank_lines: int, like: Source) -> Source:
    """A file with no lines yet takes the line ends of `like`."""
    gap = "\n" * (blank_lines + 1)
    if before:
        return edited(source, [insertion(source, before.span.start, text + gap)])
    end = len(source.data.rstrip())
    text = f"{gap}{text}\n" if end > source.line_starts[0] else f"{text}\n"
    return edited(source, [replacement(source if b"\n" in source.data else like, Span(end, len(source.data)), text)])
