"""The one grammar of targets: how ids, places and names are written."""

import os
import re
from typing import NamedTuple

from ...core.errors import BridgeError
from ...core.words import without_type_arguments
from ...syntax.definitions import KINDS
from ...workspace.context import Context
from ...workspace.languages import LANGUAGES, is_notebook
from ...workspace.reading import read_source

_ID = re.compile(r"tg-[0-9a-f]+")
_AFTER_PATH = re.compile(r":|#L(?=\d)")
_LIKE_A_PATH = re.compile(r"[^:]*/[^:]*|[^:]+\.\w+")
# What grep, a compiler or one of our rows puts behind the numbers is ignored.
_POSITION = re.compile(r"(\d{1,9})(?:[:C](\d{1,9}))?(?:-L?(\d{1,9})(?:[:C](\d{1,9}))?)?(?:[: ].*)?")
_CELL = re.compile(r"(?:\d{1,9} )?cell ?(\d{1,9})(?::(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9}))?)?(?:[: ].*)?")
_SEPARATORS = re.compile(r"::|->|[.#:\\]")
_KEYWORDS = KINDS.union(*(language.keywords.split() for language in LANGUAGES.values()))
# Applied in turn, each as (what surrounds a name, what stays of it).
_DECORATION = (
    (r"""^["']|["']$""", ""),
    (r"^(?:func\s*)?\((?:\w+\s+)?\*?(\w+)\)[.\s]\s*(?=\w)", r"\1."),  # a receiver: `(*Cart).Total`
    (r"^(?:\w+[\s*&]+)+(?=[^\s(]+\s*\()", ""),  # modifiers and a return type
    (r"\s*(?:\(.*|[:;{])$", ""),  # parameters
    (r"^[@$]", ""),
    (r"^(?:(?:self|cls|this|crate|super)(?:\.|::|->))+", ""),
    (r"\.prototype\.", "."),
    (r"(?:!|/\d+)$", ""),  # a macro's mark, an arity
)


class Written(NamedTuple):
    """A target as it was written: an id, a name, or a path that may go on with a name, a position or a range."""

    id: str = ""
    path: str = ""
    name: str = ""
    line: int | None = None
    character: int | None = None
    last_line: int | None = None
    last_character: int | None = None


def parse_target(ctx: Context, text: str) -> Written:
    """Text is a path if the file exists, or if it looks like one and a position follows. A lone word is a name."""
    if _ID.fullmatch(text):
        return Written(id=text)
    if re.search(r"[./\\]", text) and os.path.isfile(ctx.path(text)):
        return Written(path=text)
    splits = [(text[: mark.start()], text[mark.end() :].lstrip(":")) for mark in _AFTER_PATH.finditer(text)]
    existing = [(path, rest) for path, rest in splits if os.path.isfile(ctx.path(path))]
    missing = [(path, rest) for path, rest in splits if _LIKE_A_PATH.fullmatch(path) and _POSITION.fullmatch(rest)]
    if not (existing or missing):
        return Written(name=text)
    path, rest = (existing or missing)[0]
    if is_notebook(path) and (cell := _CELL.fullmatch(rest)):
        return _in_cell(ctx, path, *(int(number) if number else 0 for number in cell.groups()))
    if position := _POSITION.fullmatch(rest):
        return Written("", path, "", *(int(number) if number else None for number in position.groups()))
    return Written(path=path, name=rest)


def split_targets(ctx: Context, text: str) -> list[str]:
    """Several targets with commas between them. A comma in brackets, in a path or after a position is none of those."""
    given = parse_target(ctx, text)
    if given.path and "," not in text.removeprefix(given.path).partition(": ")[0]:
        return [text]
    targets, start, depth = [], 0, 0
    for at, character in enumerate(text + ","):
        if character in "([<":
            depth += 1
        elif character in ")]>":
            depth = max(0, depth - 1)
        elif character == "," and (not depth or at == len(text)):
            targets.append(text[start:at].strip())
            start = at + 1
    return list(dict.fromkeys(filter(None, targets))) or [text]


def _in_cell(ctx: Context, path: str, cell: int, line: int, character: int, last_line: int) -> Written:
    """A cell alone is the range of its lines."""
    first, last = read_source(ctx.path(path)).cell_range(cell)
    if not line:
        return Written(path=path, line=first, last_line=last)
    if first + line - 1 > last:
        raise BridgeError(f"Cell {cell} of {path} has {last - first + 1} lines, so there is no line {line}.")
    until = min(last, first + last_line - 1) if last_line else None
    return Written(path=path, line=first + line - 1, character=character or None, last_line=until)


def parts(name: str) -> list[str]:
    return [part for part in _SEPARATORS.split(name) if part] or [name]


def bare_name(text: str) -> str:
    """`save` for `def save(self):`, `self.save`, `@save` or `save/2`."""
    text = without_type_arguments(text)
    for decoration, kept in _DECORATION:
        text = re.sub(decoration, kept, text)
    *before, name = text.split() or [""]
    return name if _KEYWORDS.issuperset(before) else text  # a phrase does not mean its last word
