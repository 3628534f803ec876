"""The ways in which places and names are written."""

import os
import re

from ...syntax.definitions import KINDS
from ...workspace.context import Context
from ...workspace.languages import LANGUAGES

TARGET_ID = re.compile(r"tg-[0-9a-f]+")
# After a path. What grep, a compiler or one of our rows puts behind the numbers is ignored.
POSITION = re.compile(r"(?P<line>\d+)(?::(?P<character>\d+)|-L?(?P<last>\d+))?(?:[: ].*)?")
_SEPARATORS = re.compile(r"::|->|[.#:\\]")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^][]*\]")
_KEYWORDS = KINDS.union(*(language.keywords.split() for language in LANGUAGES.values()))
# Applied in turn, each as (what is dressing, what stays of it).
_DRESSING = (
    (r"""^["']|["']$""", ""),
    (r"^(?:func\s*)?\((?:\w+\s+)?\*?(\w+)\)[.\s]\s*(?=\w)", r"\1."),  # a receiver: `(*Cart).Total`
    (r"^(?:\w+[\s*&]+)+(?=[^\s(]+\s*\()", ""),  # modifiers and a return type
    (r"\s*(?:\(.*|[:;{])$", ""),  # parameters
    (r"^[@$]", ""),
    (r"^(?:(?:self|cls|this|crate|super)(?:\.|::|->))+", ""),
    (r"\.prototype\.", "."),
    (r"(?:!|/\d+)$", ""),  # a macro's mark, an arity
)


def split_path(ctx: Context, text: str) -> tuple[str, str] | None:
    """The existing file and the rest of `path:rest`, or of `path#L12` as in a link."""
    for mark in re.finditer(r":|#L(?=\d)", text):
        if os.path.isfile(ctx.path(text[: mark.start()])):
            return text[: mark.start()], text[mark.end() :].lstrip(":")
    return None


def parts(name: str) -> list[str]:
    return [part for part in _SEPARATORS.split(name) if part] or [name]


def without_type_arguments(text: str) -> str:
    while (shorter := _TYPE_ARGUMENTS.sub("", text)) != text:
        text = shorter
    return text


def undressed(text: str) -> str:
    """`save` for `def save(self):`, `self.save`, `@save` or `save/2`."""
    text = without_type_arguments(text)
    for dressing, kept in _DRESSING:
        text = re.sub(dressing, kept, text)
    *before, name = text.split() or [""]
    return name if _KEYWORDS.issuperset(before) else text  # a phrase does not mean its last word
