"""The commands that run given test files."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path

from ..workspace.context import Context
from ..workspace.languages import Runner, language_of
from ..workspace.paths import ancestors, is_inside


def _holds(path: Path, *texts: str) -> bool:
    data = b"\n" + path.read_bytes() if os.path.isfile(path) else None
    return data is not None and any(text.encode() in data for text in texts)


def _home(runner: Runner, path: str, root: str) -> str | None:
    """Where the runner is started for this file, if the project uses it."""
    if runner.holds and not _holds(Path(path), *runner.holds):
        return None
    for folder in (folder for folder in ancestors(os.path.dirname(path)) if is_inside(folder, root)):
        if any(_holds(Path(folder, name), runner.needs) for name in runner.manifests):
            is_under = not runner.under or Path(folder, runner.under) == Path(path).parent
            return folder if is_under and is_inside(path, str(Path(folder, runner.within))) else None
    return root if runner.holds else None


def _argument(runner: Runner, path: str, home: str) -> str:
    file = Path(os.path.relpath(path, Path(home, runner.within)))
    return runner.argument.format(
        file=_operand(file.as_posix()),
        module=_operand(".".join((*file.parent.parts, file.stem))),
        folder=file.parent.as_posix(),
        stem=file.stem,
    )


def commands_for(ctx: Context, paths: Iterable[str]) -> list[str]:
    """Shell lines, to be run in the working directory; none where no runner is known. It belongs in a thread."""
    groups: dict[tuple[Runner, str], dict[str, None]] = {}
    for path in paths:
        language = language_of(path)
        for runner in language.runners if language else ():
            if home := _home(runner, path, ctx.workspace.root):
                argument = _argument(runner, path, home)
                groups.setdefault((runner, home), {})["." if argument == "./." else argument] = None
                break
    lines = []
    for (runner, home), arguments in groups.items():
        line = shlex.join([*runner.command, *filter(None, arguments)])
        lines.append(line if home == ctx.cwd else f"(cd {shlex.quote(_operand(ctx.relative(home)))} && {line})")
    return lines


def _operand(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path
