"""Reads and edits a file as a module: its imports, its top-level statements and its exports.

Each edit returns the file as it is afterwards, so edits can follow one another; `edits_between` sums them up.
It is for Python, JavaScript, TypeScript and Go. Any other file has no imports here. All of it belongs in a thread.
"""

from .editing import (
    add_import,
    all_imports,
    holding,
    remove_import,
    statements,
    top_imports,
    unused_imports,
    used_names,
    uses,
    without_unused_imports,
)
from .records import EVERY, WHOLE, Entry, Imported, Statement, Use
from .text import cut, edited, edits_between

__all__ = [
    "EVERY",
    "WHOLE",
    "Entry",
    "Imported",
    "Statement",
    "Use",
    "add_import",
    "all_imports",
    "cut",
    "edited",
    "edits_between",
    "holding",
    "remove_import",
    "statements",
    "top_imports",
    "unused_imports",
    "used_names",
    "uses",
    "without_unused_imports",
]
