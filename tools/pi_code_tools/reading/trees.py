"""`repo_tree`: the project as a tree of folders."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from pi_code_bridge.core.found import Found
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import count
from pi_code_bridge.features.folders import Folder, folder_tree
from pi_code_bridge.features.search.scopes import listing
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render.result import Result, Row
from ..targets import file_of
from ..workflow.sections import file_row

_COMFORTABLE_ROWS = 150
_DEFAULT_DEPTHS = (4, 3, 2)


@dataclass
class RepoTree:
    root: Annotated[str | None, "folder; default: cwd"] = None
    depth: Annotated[int | None, f"default: as deep as fits {_COMFORTABLE_ROWS} lines", Between(1)] = None


@tool("repo_tree", "The tree of folders and files, without ignored ones, with line counts and totals.")
async def repo_tree(ctx: Context, params: RepoTree) -> Result:
    path = await file_of(ctx, params.root or ".")
    top = path if os.path.isdir(path) else os.path.dirname(path)
    tree, _, gaps = await in_thread(folder_tree, await listing(ctx, top), top)
    fitting = (d for d in _DEFAULT_DEPTHS if not any(islice(_entries(tree, d), _COMFORTABLE_ROWS, None)))
    depth = params.depth or next(fitting, 1)
    entries = await in_thread(lambda: list(_entries(tree, depth)))

    def row(path: str, text: str, lines: int | None) -> Row:
        return Row(text, file_row(ctx, path, evidence="heuristic", lines=lines).item)

    return Result(
        f"{ctx.relative(top)}/: {count(tree.files, 'file')}, {count(tree.lines, 'line')} (to depth {depth})",
        Found(entries, gaps),
        (row(*entry) for entry in entries),
        {"files": tree.files, "lines": tree.lines},
    )


def _entries(folder: Folder, depth: int, indent: str = "") -> Iterator[tuple[str, str, int | None]]:
    for name, child in sorted(folder.folders.items()):
        yield child.path, f"{indent}{name}/ ({count(child.files, 'file')}, {count(child.lines, 'line')})", child.lines
        if depth > 1:
            yield from _entries(child, depth - 1, indent + "  ")
    for name, lines in sorted(folder.own.items()):
        yield os.path.join(folder.path, name), f"{indent}{name}" + ("" if lines is None else f" {lines:,}"), lines
