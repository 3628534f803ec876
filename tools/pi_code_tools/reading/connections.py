"""`connected_tree`: the project as a web of imports."""

import os
from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.analysis.imports import dependencies, hidden_links, import_graph, most_linked
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import count
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render.result import Result
from ..targets import file_of
from ..workflow.folder_brief import importers_section
from ..workflow.sections import Section, dependency_row, file_row, section, sectioned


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
