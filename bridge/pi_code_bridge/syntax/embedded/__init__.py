"""Finds the code in a file that is not all code: a component, a page or a notebook.

The rest is blanked and the pieces are joined into one program at the same offsets, which the usual queries then read.
"""

import re
from dataclasses import replace
from functools import cache, lru_cache

from ...core.source import Source, Span
from ...core.symbols import Facts
from ...workspace.languages import LANGUAGES, Language, language_of
from .layout import Binder, Layout, Mention, Region

__all__ = [
    "Binder",
    "Layout",
    "Mention",
    "code_language",
    "code_of",
    "is_markup",
    "language_at",
    "layout_of",
    "mention_at",
]

# A tag at the start of a line or a closing one, or a start with a brace or front matter, or a notebook's key.
_HOST_SYNTAX = re.compile(rb'(?m)^\s{0,80}<[!A-Za-z]|</\w+>|/>|\A(?:\xef\xbb\xbf)?\s*+(?:[{<]|---)|"cell_type"')


@lru_cache(maxsize=512)
def layout_of(source: Source) -> Layout:
    """Of a file whose language has a `host`."""
    if _is_bare_code(source):
        return Layout(source.data, [Region(Span(0, len(source.data)), "script")])
    # A project without such files does not pay for compiling the readers' patterns.
    from .cells import read_cells
    from .dialects import Astro, Html, Mdx
    from .svelte import Svelte
    from .vue import Vue

    language, readers = (
        language_of(source.path),
        {"vue": Vue, "svelte": Svelte, "astro": Astro, "mdx": Mdx, "html": Html},
    )
    reader = readers.get(language.host) if language else None
    return reader(source.data).read() if reader else read_cells(source)


def _is_bare_code(source: Source) -> bool:
    """A change parses pieces of code, such as one header, under the path of the file that they are for."""
    language = language_of(source.path)
    can_tell = language and (language.component or language.host == "notebook") and not source.notebook
    return bool(can_tell and source.data.strip() and not _HOST_SYNTAX.search(source.data))


def code_of(source: Source) -> bytes:
    """The file as a parser or a checker of its code should see it."""
    language = language_of(source.path)
    return layout_of(source).code if language and language.host else source.data


def code_language(source: Source) -> Language | None:
    """The language that reads the file's code."""
    language = language_of(source.path)
    if not language or not language.host:
        return language
    if language.guest:
        return LANGUAGES[language.guest]
    return _with_jsx(language) if layout_of(source).has_jsx else language


def is_markup(source: Source, offset: int) -> bool:
    """Outside the code of a file that is not all code."""
    language = language_of(source.path)
    return bool(language and language.host and not language.guest and not layout_of(source).kind_at(offset))


def mention_at(source: Source, offset: int) -> Mention | None:
    language = language_of(source.path)
    mentions = layout_of(source).mentions if language and language.host else ()
    return next((one for one in mentions if one.name and one.span.start <= offset < one.span.end), None)


def language_at(path: str, facts: Facts, offset: int) -> Language | None:
    """The file's own, apart from a page's scripts."""
    language = language_of(path)
    return LANGUAGES[language.guest] if language and facts.in_script(offset) else language


@cache
def _with_jsx(language: Language) -> Language:
    return replace(language, grammar="tsx", queries=[*language.queries, "jsx"])
