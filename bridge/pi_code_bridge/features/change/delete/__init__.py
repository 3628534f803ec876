"""Deletes symbols, or a file, that nothing uses."""

from .files import delete_file
from .symbols import delete_symbols

__all__ = ["delete_file", "delete_symbols"]
