"""Where a variable that hides another does not exist yet."""

from ..core.source import Source, Span
from .extract import node_path

_DECLARING = ("declaration", "let_", "clause", "parameter")


def precedes_declaration(source: Source, use: Span, declared: Span) -> bool:
    """The use stands before the declaration or in its value, as the second `x` does in `let x = x + 1`."""
    around = (span for kind, span in node_path(source, declared.start) if any(word in kind for word in _DECLARING))
    return use != declared and use.start < next(around, declared).end
