"""Renders the lines that a change wrote, so that nobody needs its diff."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from pi_code_bridge.analysis.changes.files import FileChange
from pi_code_bridge.analysis.changes.symbols import ParsedChange
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.features.change.samples import Sample, changed_lines, distinct
from pi_code_bridge.workspace.context import Context

from .rows import line_label, source_line

_ALL_LINES = 400  # characters within which every changed line is shown
_SHAPES = 700  # for one line of each shape
_LINE = 120
_LINES_AND_FILES, _FEWEST_FOR_FILES = 420, 160


def written_lines(ctx: Context, changes: Sequence[ParsedChange]) -> list[str]:
    """It belongs in a thread."""
    samples = changed_lines(changes)
    shown = _fitting(ctx, dict.fromkeys(samples, 1), _ALL_LINES)
    if len(shown) < len(samples):
        shown = _fitting(ctx, distinct(samples), _SHAPES)
    files, lines = {change.file.path: change.file for change in changes}, []
    for path, group in groupby(filter(shown.__contains__, samples), key=lambda sample: sample.path):
        lines += [_file_name(ctx, files.pop(path)), *(_line(ctx, sample, shown[sample]) for sample in group)]
    if unshown := len(samples) - sum(shown.values()):
        lines.append(f"and {count(unshown, 'more changed line')}")
    if files:
        room = max(_LINES_AND_FILES - sum(map(len, lines)), _FEWEST_FOR_FILES)
        names = [_file_name(ctx, one) for one in files.values()]
        lines.append(("also " if lines else "") + within(names, room, _by_folder))
    return lines


def _fitting(ctx: Context, numbers: dict[Sample, int], room: int) -> dict[Sample, int]:
    def first_ones(room: int) -> Iterator[Sample]:
        paths = set()
        for sample, number in numbers.items():
            room -= len(_line(ctx, sample, number)) + (0 if sample.path in paths else len(ctx.relative(sample.path)))
            if room < 0:
                return
            paths.add(sample.path)
            yield sample

    return {sample: numbers[sample] for sample in first_ones(room)}


def _line(ctx: Context, sample: Sample, number: int) -> str:
    text = f"  {'-' if sample.is_removed else ''}{line_label(sample.at)}: {clip(source_line(ctx, sample.at), _LINE)}"
    if sample.block and not sample.at.source.notebook:
        comments = ", comments included" if sample.has_comments else ""
        text += f"  ({sample.block[0]}-{sample.block[1]} {'removed' if sample.is_removed else 'written'}{comments})"
    return f"{text}  (and {number - 1:,} like it)" if number > 1 else text


def _file_name(ctx: Context, change: FileChange) -> str:
    name = ctx.relative(change.path)
    return name if change.kind == "modified" else f"{name} ({'moved' if change.kind == 'renamed' else change.kind})"


def _by_folder(paths: Sequence[str]) -> str:
    """Neighbours share their folder, as in `src/{a.py, b.py}`."""
    parts = []
    for folder, group in groupby(paths, key=posixpath.dirname):
        names = [posixpath.basename(path) for path in group]
        listed = ", ".join(names)
        parts.append(posixpath.join(folder, f"{{{listed}}}" if folder and len(names) > 1 else listed))
    return ", ".join(parts)


def within(names: Sequence[str], characters: int, joined: Callable[[Sequence[str]], str] = ", ".join) -> str:
    """As many as fit, and at least one."""
    shown = 1
    while shown < len(names) and len(joined(names[: shown + 1])) <= characters:
        shown += 1
    return joined(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")
