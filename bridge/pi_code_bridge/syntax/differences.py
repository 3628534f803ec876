"""The parts of a file's text that tell whether two versions of it differ for other code."""

import re
from collections.abc import Iterable, Iterator

from ..core.source import Source, Span
from ..core.symbols import Facts, Target
from ..core.usage import Parameter, Signature
from .readings import header_of

# A comment that a compiler or checker reads: a type, a build tag, an include, an export.
_DIRECTIVE = re.compile(
    rb"""@\w+\s*\{(?!@)|@(?:template|import|deprecated|internal|private|protected|readonly|ts-|jsx|var\b)|---@
    |//(?:go:|export\ |\ ?\+build)|<reference\b|\{-\#|\#\s*(?:type:|pyright:|include\b|cgo\b)|coding[:=]""",
    re.VERBOSE,
)
_DEFAULT = re.compile(r"(?<![=!<>])=(?![=>]).*", re.DOTALL)
_RETURN_ANNOTATION = ("->", ":")


def is_directive(source: Source, span: Span) -> bool:
    return _DIRECTIVE.search(source.data, *span) is not None


def _comments(source: Source, facts: Facts) -> Iterator[Span]:
    spans = map(Span, facts.prose[::2], facts.prose[1::2])
    return (span for span in spans if not facts.string_at(span.start) and not is_directive(source, span))


def code_lines(source: Source, facts: Facts, without: Iterable[Span] = ()) -> list[bytes]:
    """With no blank lines, and no comments but those that tools read."""
    parts, done = [], 0
    for start, end in sorted((*_comments(source, facts), *without)):
        parts.append(source.data[done:start])
        done = max(done, end)
    lines = b"".join((*parts, source.data[done:])).splitlines()
    return list(filter(None, map(bytes.rstrip, lines)))


def declared_type(source: Source, parameter: Parameter) -> str:
    """All that a parameter says besides its name and default, without layout."""
    text = _DEFAULT.sub("", source.text(parameter.span))
    text = "".join(re.sub(rf"\b{re.escape(parameter.name)}\b\??", "", text, count=1).split())
    return text.lstrip("*") if parameter.kind in ("rest", "keywords") else text


def _frame(function: Target, signature: Signature) -> tuple[str, str]:
    """The header before and after its parameters."""
    listed = function.source.text(signature.parameter_list) if signature.parameter_list else "()"
    before, _, after = header_of(function).partition("".join(listed.split()).replace(",)", ")"))
    return before, after


def keeps_frame(old: Target, was: Signature, new: Target, now: Signature) -> bool:
    """The modifiers and the result are the same, unless the result has only gained an annotation."""
    (old_start, old_end), (new_start, new_end) = _frame(old, was), _frame(new, now)
    return old_start == new_start and (old_end == new_end or (not old_end and new_end.startswith(_RETURN_ANNOTATION)))
