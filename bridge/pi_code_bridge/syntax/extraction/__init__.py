"""Reads the control flow around a selection, and writes it as a function or variable. It belongs in a thread."""

from ...core.source import Location
from ...workspace.languages import family_of
from .ecma_writer import EcmaWriter
from .python_writer import PythonWriter
from .writer import Home, Writer

__all__ = ["Home", "Writer", "can_extract", "writer_for"]

_WRITERS: dict[str | None, type[Writer]] = {"python": PythonWriter, "javascript": EcmaWriter}


def can_extract(path: str) -> bool:
    return family_of(path) in _WRITERS


def writer_for(at: Location, as_statements: bool) -> Writer:
    """With `as_statements`, a selection that is both a statement and an expression is taken as the first."""
    return _WRITERS[family_of(at.path)](at, as_statements)
