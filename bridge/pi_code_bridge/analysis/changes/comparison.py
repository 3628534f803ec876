"""Tells the problems that a change introduced from those that were there before it."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from ...core.diagnostics import Diagnostic
from .files import FileChange

_Place = tuple[str, bool, int]  # the path afterwards; whether the line was edited; the line afterwards, or its hunk


def introduced(
    before: Sequence[Diagnostic], after: Sequence[Diagnostic], changes: Sequence[FileChange], reworded: bool = False
) -> list[Diagnostic]:
    """Each old problem accounts for one new one: in the same place, or else on a line that was moved.

    With `reworded`, as after a rename, the message may differ where the place and the rule are the same.
    """
    old_files = {change.old_path: change for change in changes if change.before and change.after}
    new_files = {change.new_path: change for change in changes if change.before and change.after}
    whole = {change.path for change in changes if not (change.before and change.after)}

    def placed(diagnostic: Diagnostic, is_old: bool) -> tuple[Diagnostic, _Place]:
        path, line = diagnostic.location.path, diagnostic.location.line
        if not (change := (old_files if is_old else new_files).get(path)):
            return diagnostic, (path, path in whole, line)
        return diagnostic, (change.path, *change.locate(line, is_old))

    def text(diagnostic: Diagnostic) -> str:
        return diagnostic.location.source.line_text(diagnostic.location.line).strip()

    keys: list[Callable[[Diagnostic, _Place], Hashable]] = [
        lambda d, place: (place, d.code, d.message, text(d)),
        lambda d, place: (place, d.code, d.message),
        lambda d, place: (place[0], d.code, d.message, text(d)),
        lambda d, place: (place[1] or place, d.code, d.message, text(d)),
    ]
    if reworded:
        keys.append(lambda d, place: (place, d.code))
    # Most problems are in files that did not change, and are the same to the byte.
    same = set(before).intersection(after)
    old, new = [placed(d, True) for d in before if d not in same], [placed(d, False) for d in after if d not in same]
    for key in keys:
        shared = Counter(key(*pair) for pair in old) & Counter(key(*pair) for pair in new)
        old, new = _without(old, key, shared.copy()), _without(new, key, shared)
    return [diagnostic for diagnostic, _ in new]


def _without(
    pairs: list[tuple[Diagnostic, _Place]], key: Callable[[Diagnostic, _Place], Hashable], matched: Counter[Hashable]
) -> list[tuple[Diagnostic, _Place]]:
    kept = []
    for pair in pairs:
        matched[own := key(*pair)] -= 1
        if matched[own] < 0:
            kept.append(pair)
    return kept
