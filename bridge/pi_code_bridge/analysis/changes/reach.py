"""Whether other files can tell that a file has changed. It belongs in a thread."""

from collections.abc import Sequence

from ...core.source import Source, Span
from ...core.symbols import CALLABLE_KINDS, Symbol
from ...syntax.differences import code_lines
from ...syntax.usage import whole_usage
from ...workspace.languages import Language, language_of
from .symbols import ParsedChange, altered_names


def reaches_others(change: ParsedChange) -> bool:
    """A comment does not, nor does the body of a function whose header says all that its callers rely on."""
    return _differs(change, [], [])


def reaches_by_name_alone(change: ParsedChange) -> bool:
    """No type that other code infers can differ: only parameters changed, or whole definitions came or went."""
    before, after = change.file.before, change.file.after
    if not (before and after):
        return False
    statements = {before.text(one.span) for one in change.before.imports}
    old_parts, new_parts = (
        list[Span](),
        [one.span for one in change.after.imports if after.text(one.span) not in statements],
    )
    names = altered_names([change])
    for how, (_, symbol), old in change.symbols:
        if how == "removed":
            old_parts.append(symbol.span)
        elif how == "added" and set(symbol.parents) <= set(names):
            new_parts.append(symbol.span)
        elif how == "signature" and old:
            old_parts += _parameter_lists(before, old)
            new_parts += _parameter_lists(after, symbol)
    return not _differs(change, old_parts, new_parts)


def _differs(change: ParsedChange, old_parts: Sequence[Span], new_parts: Sequence[Span]) -> bool:
    """Apart from those parts, comments and hidden bodies."""
    before, after, language = change.file.before, change.file.after, language_of(change.file.path)
    if not (before and after and language) or change.file.kind != "modified":
        return True
    if change.before.problem or change.after.problem or change.before.broken != change.after.broken:
        return True
    old_parts, new_parts = list(old_parts), list(new_parts)
    for _, (_, new), old in change.symbols:
        if old and (was := _hidden_body(before, old, language)) and (now := _hidden_body(after, new, language)):
            old_parts.append(was)
            new_parts.append(now)
    return code_lines(before, change.before, old_parts) != code_lines(after, change.after, new_parts)


def _parameter_lists(source: Source, function: Symbol) -> list[Span]:
    signatures = whole_usage(source, (function.name_span,)).signatures
    return [one.parameter_list for one in signatures if one.parameter_list and one.name_span == function.name_span]


def _hidden_body(source: Source, function: Symbol, language: Language) -> Span | None:
    if function.kind not in CALLABLE_KINDS - {"macro"} or language.bodies == "visible":
        return None
    if language.bodies == "hidden":
        return function.body
    found = whole_usage(source, (function.span,))
    is_annotated = any(one.returns for one in found.signatures if one.name_span == function.name_span)
    declares_members = any(one.kind == "attribute" and function.span.covers(one.name_span) for one in found.bindings)
    return function.body if is_annotated and not declares_members else None
