"""The project as a tree of folders, and as a web of imports."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from pi_code_bridge.analysis.imports import dependencies, hidden_links, import_graph, most_linked
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import count
from pi_code_bridge.features.folders import Folder, folder_tree
from pi_code_bridge.features.search.scopes import listing
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render.result import Result, Row
from ..targets import file_of
from ..workflow.folder_brief import importers_section
from ..workflow.sections import Section, dependency_row, file_row, section, sectioned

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


@dataclass
class ConnectedTree:
    path: Annotated[str | None, "a file; a folder, or none, ranks its files"] = None
    maxResults: Annotated[int, "for each list", Between(1, 500)] = 25


@tool("connected_tree", "A file's imports and importers; without one, the most imported and most importing files.")
async def connected_tree(ctx: Context, params: ConnectedTree) -> Result:
    path, most = await file_of(ctx, params.path or "."), params.maxResults
    if not os.path.isdir(path):
        found = await dependencies(ctx, await ctx.source(path))
        imports = section("imports", "-> marks the project's own", found, lambda one: dependency_row(ctx, one), most)
        return sectioned(ctx, ctx.relative(path), [], [imports, await importers_section(ctx, path, most)])
    graph, snapshot = await import_graph(ctx), await ctx.snapshot()
    sources = await in_thread(lambda: snapshot.sources(path, code=True))
    gaps = (*sources.gaps, *await in_thread(hidden_links, (source.path for source in sources.items)))

    def ranking(name: str, noun: str, by_importers: bool) -> Section:
        ranked = most_linked(ctx, graph.importers if by_importers else graph.imports, os.path.join(path, ""))
        found = Found(ranked[:most], (*graph.gaps, *gaps))
        return section(
            name, "tests aside", found, lambda p: file_row(ctx, p[0], f" ({count(p[1], noun)})", count=p[1]), most
        )

    sections = await in_thread(
        lambda: [ranking("most imported", "importer", True), ranking("most importing", "import", False)]
    )
    return sectioned(ctx, f"imports in {ctx.relative(path)}/", [], sections)
