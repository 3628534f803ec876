"""Renders changed files, for review, health and plans."""

from collections.abc import Iterator

from pi_code_bridge.analysis.changes.files import FileChange
from pi_code_bridge.core.found import Evidence
from pi_code_bridge.core.source import Source
from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.context import Context

from .result import Row
from .rows import WITHHELD

_LINE_CHARACTERS = 200


def file_row(ctx: Context, change: FileChange, evidence: Evidence = "structural") -> Row:
    """`path (renamed from old, +3 -1)`. It compares lines, so it belongs in a thread."""
    added, removed = sum(len(hunk.new) for hunk in change.hunks), sum(len(hunk.old) for hunk in change.hunks)
    origin = ctx.relative(change.old_path) if change.old_path and change.kind == "renamed" else None
    words = [f"renamed from {origin}" if origin else change.kind, change.note]
    if change.hunks:
        words.append(f"+{added} -{removed}")
    file, line = ctx.relative(change.path), change.hunks[0].new.start if change.hunks else 1
    item = {"file": file, "line": line, "evidence": evidence, "change": change.kind, "added": added, "removed": removed}
    return Row(f"{file} ({', '.join(filter(None, words))})", item | ({"from": origin} if origin else {}))


def diff_lines(ctx: Context, change: FileChange) -> Iterator[str]:
    def side(mark: str, source: Source | None, lines: range) -> Iterator[str]:
        for line in lines:
            if source and line <= source.line_count:
                yield f"  {mark}{line}: {clip(source.line_text(line), _LINE_CHARACTERS) if is_shown else WITHHELD}"

    is_shown = all(ctx.may_show(path) for path in (change.old_path, change.new_path) if path)
    for old, new in change.hunks:
        yield from side("-", change.before, old)
        yield from side("+", change.after, new)
