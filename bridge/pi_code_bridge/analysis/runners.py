"""The commands that run given test files."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path

from ..workspace.context import Context
from ..workspace.languages import Runner, language_of
from ..workspace.paths import ancestors, is_inside


def _home(runner: Runner, path: str, root: str) -> str | None:
    for folder in ancestors(os.path.dirname(path)):
        for manifest in (Path(folder, name) for name in runner.manifests if is_inside(folder, root)):
            if os.path.isfile(manifest) and runner.needs.encode() in manifest.read_bytes():
                return folder if not runner.under or Path(folder, runner.under) == Path(path).parent else None
    return None if runner.needs or runner.under else root


def commands_for(ctx: Context, paths: Iterable[str]) -> list[str]:
    """Shell lines, to be run in the working directory. It belongs in a thread."""
    groups: dict[tuple[Runner, str], dict[str, None]] = {}
    for path in paths:
        language = language_of(path)
        for runner in language.runners if language else ():
            if home := _home(runner, path, ctx.workspace.root):
                file = Path(os.path.relpath(path, home))
                name = _operand(file.as_posix())
                argument = runner.argument.format(file=name, folder=file.parent.as_posix(), stem=file.stem)
                groups.setdefault((runner, home), {})["." if argument == "./." else argument] = None
                break
    lines = []
    for (runner, home), arguments in groups.items():
        line = shlex.join([*runner.command, *filter(None, arguments)])
        lines.append(line if home == ctx.cwd else f"(cd {shlex.quote(_operand(ctx.relative(home)))} && {line})")
    return lines


def _operand(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path
