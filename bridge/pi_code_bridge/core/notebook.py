"""A Jupyter notebook as the text of its cells, and edits of that text as edits of the JSON."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .errors import BridgeError

Range = tuple[int, int]

_decode = json.JSONDecoder().raw_decode
_TOKEN = re.compile(r"[^ \t\r\n,:]")
_CHARACTER = re.compile(rb"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|(?P<plain>[^\\]+)")


class Cell(NamedTuple):
    number: int  # from 1, counting cells of every kind
    kind: str  # `code`, `markdown` or `raw`
    start: int  # in the text, where a line end follows each cell
    end: int
    value: Range  # of `source` in the JSON
    strings: tuple[Range, ...]  # the strings of that value, with their quotes


class Notebook(NamedTuple):
    """`text` has each line of a cell on its line of the file, where the JSON gives it one, and nothing else."""

    stored: bytes
    text: bytes
    cells: tuple[Cell, ...]
    kernel: str  # its language, in lower case; empty if it names none

    def cell_at(self, offset: int) -> Cell | None:
        cell = self.cells[bisect_right(self.cells, offset, key=lambda cell: cell.start) - 1] if self.cells else None
        return cell if cell and cell.start <= offset <= cell.end else None

    def edited(self, edits: Iterable[tuple[Range, bytes]]) -> bytes:
        """The JSON after edits of the text, which are in order and do not overlap."""
        parts, done = [], 0
        for place, new in edits:
            for cell, start, end, text in self._by_cell(place, new):
                (first, last), escaped = self._stored_edit(cell, start, end, text)
                parts += [self.stored[done:first], escaped]
                done = max(done, last)
        return b"".join((*parts, self.stored[done:]))

    def _by_cell(self, place: Range, new: bytes) -> Iterator[tuple[Cell, int, int, bytes]]:
        """Lines that are added between cells join the code before them, or else the first code."""
        start, end = place
        touched = [cell for cell in self.cells if cell.start < max(end, start + 1) and start <= cell.end]
        if len(touched) > 1 and new.strip():
            raise BridgeError(f"One edit would join cells {touched[0].number} to {touched[-1].number} of a notebook.")
        for cell in touched:
            first, last = max(start, cell.start), min(end, cell.end)
            text = new.removesuffix(b"\n") if end > cell.end else new
            takes_last_lines = end > cell.end and not new and self.text.endswith(b"\n", cell.start, first)
            yield cell, first - 1 if takes_last_lines else first, last, text
        if touched or not new.strip():
            return
        if not (code := [cell for cell in self.cells if cell.kind == "code"]):
            raise BridgeError("The notebook has no code cell to add to.")
        if before := [cell for cell in code if cell.end < start]:
            yield before[-1], before[-1].end, before[-1].end, b"\n" + new.removesuffix(b"\n")
        else:
            yield code[0], code[0].start, code[0].start, new

    def _stored_edit(self, cell: Cell, start: int, end: int, new: bytes) -> tuple[Range, bytes]:
        lines = re.findall(rb"[^\n]*\n|[^\n]+", new)
        if new.endswith(b"\n") and end < cell.end:
            lines.append(b"")
        escaped = [json.dumps(line.decode(), ensure_ascii=False)[1:-1].encode() for line in lines]
        opening = cell.value[0] + 1
        if not cell.strings:
            return (opening, opening), b", ".join(b'"%b"' % line for line in escaped)
        is_list = self.stored.startswith(b"[", cell.value[0])
        separator = b'",%b"' % self.stored[opening : cell.strings[0][0]] if is_list else b""
        return (self._stored_offset(cell, start), self._stored_offset(cell, end)), separator.join(escaped)

    def _stored_offset(self, cell: Cell, offset: int) -> int:
        """An offset between two strings is at the start of the second."""
        left = offset - cell.start
        for start, end in cell.strings:
            for character in _CHARACTER.finditer(self.stored, start + 1, end - 1):
                size = len(character[0] if character["plain"] else _unquoted(b'"%b"' % character[0]))
                if left < size:
                    return character.start() + left if character["plain"] else character.start()
                left -= size
        return cell.strings[-1][1] - 1


def read_notebook(stored: bytes) -> Notebook | None:
    """None if it is not one of format 4."""
    # In Latin-1 each byte is a character, so the decoder's offsets are those of the file.
    text = stored.decode("latin-1")
    try:
        top = _members(text, text.index("{"))
        cells = [_members(text, start) for start, _ in _items(text, top["cells"][0])]
        metadata = json.loads(stored[slice(*top["metadata"])]) if "metadata" in top else {}
        kernel = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name", "")
        return _laid_out(stored, text, cells, kernel.lower())
    except (ValueError, LookupError, AttributeError, RecursionError):
        return None


def _laid_out(stored: bytes, json_text: str, members: list[dict[str, Range]], kernel: str) -> Notebook:
    text, cells, lines, lines_in_file, counted = bytearray(), list[Cell](), 0, 0, 0
    for number, cell in enumerate(members, 1):
        value = cell["source"]
        strings = tuple(_items(json_text, value[0])) if json_text[value[0]] == "[" else (value,)
        content = b"".join(_unquoted(stored[start:end]) for start, end in strings)
        first = strings[0][0] if strings else value[0]
        lines_in_file, counted = lines_in_file + stored.count(b"\n", counted, first), first
        text += b"\n" * (lines_in_file - lines)
        lines = max(lines, lines_in_file) + content.count(b"\n") + 1
        kind = _unquoted(stored[slice(*cell["cell_type"])]).decode()
        cells.append(Cell(number, kind, len(text), len(text) + len(content), value, strings))
        text += content + b"\n"
    return Notebook(stored, bytes(text), tuple(cells), kernel)


def _items(text: str, opening: int) -> Iterator[Range]:
    """Of the array or object that opens there; an object's keys and values come in turn."""
    end = opening + 1
    while (token := _TOKEN.search(text, end)) and token[0] not in "]}":
        end = _decode(text, token.start())[1]
        yield token.start(), end


def _members(text: str, opening: int) -> dict[str, Range]:
    items = list(_items(text, opening))
    return {text[start + 1 : end - 1]: value for (start, end), value in zip(items[::2], items[1::2], strict=True)}


def _unquoted(string: bytes) -> bytes:
    text: str = json.loads(string.decode())
    return text.encode(errors="replace")
