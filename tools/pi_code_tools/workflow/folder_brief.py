"""Orientation in the project, a module or a folder."""

import os
from collections.abc import Iterator

import anyio

from pi_code_bridge.analysis.imports import ImportGraph, hidden_links, import_graph, most_linked
from pi_code_bridge.analysis.places import all_modules
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.source import Source
from pi_code_bridge.core.words import clip, count, some
from pi_code_bridge.features.folders import Folder, folder_tree
from pi_code_bridge.features.instructions import instruction_files
from pi_code_bridge.features.search.scopes import listing
from pi_code_bridge.workspace.context import Context, in_thread
from pi_code_bridge.workspace.languages import language_of
from pi_code_bridge.workspace.manifests import Module
from pi_code_bridge.workspace.paths import is_inside, is_sample

from ..render.result import Result, Row
from ..render.rows import line_row
from .sections import Reading, Section, file_row, section, sectioned

_GRAPH_SECONDS = 20
_INSTRUCTION_CHARACTERS = 4000
_ALL_INSTRUCTION_CHARACTERS = 10_000
_HEAD_LINES = 80


async def _graph(ctx: Context) -> ImportGraph:
    """A first look at a huge project must not wait for all of it to be parsed."""
    with anyio.move_on_after(_GRAPH_SECONDS):
        return await import_graph(ctx)
    return ImportGraph(gaps=(Gap("still_indexing_imports"),))


async def importers_section(ctx: Context, path: str, most: int) -> Section:
    graph = await _graph(ctx)
    importers = sorted(graph.importers_of(path), key=lambda at: ctx.is_test_or_vendored(at.path))
    outside = [] if path in (await ctx.snapshot()).entries else [Gap("not_listed")]
    unread = [] if language_of(path) else [Gap("only_parsed_importers")]
    found = Found(importers, (*graph.gaps, *outside, *unread, *graph.doubts_about([path]), *hidden_links([path])))
    return section("imported by", "structural", found, lambda at: line_row(ctx, at), most)


async def folder_brief(ctx: Context, path: str, most: int) -> Result:
    tree, languages, gaps = await in_thread(folder_tree, await listing(ctx, path), path)
    every, graph = await all_modules(ctx), await _graph(ctx)
    central = await in_thread(most_linked, ctx, graph.importers, os.path.join(path, ""))
    required = [name for module in every.items for name in module.requires]
    inside = [module for module in every.items if is_inside(module.folder, path)]
    samples = {module for module in inside if module.folder != path and is_sample(ctx.project_path(module.manifest))}
    inside.sort(key=lambda module: (module.folder != path, module in samples, -required.count(module.name)))
    above = [module for module in every.items if is_inside(path, module.folder) and module not in inside]
    names, instructions = {module.name for module in every.items}, await in_thread(instruction_files, ctx, path)

    def central_row(pair: tuple[str, int]) -> Row:
        return file_row(ctx, pair[0], f" ({count(pair[1], 'importer')})", importers=pair[1])

    sections = [
        section("modules", "manifests", every.with_items(inside), lambda one: _module_row(ctx, one, names), most),
        section("contents", "largest first", Found(list(_contents(ctx, tree)), gaps), lambda row: row, most),
        section("most depended on", "imports, tests aside", Found(central[:most], graph.gaps), central_row, most),
        Section("instructions", "the repository's own text", instructions, _instruction_rows(ctx, instructions)),
    ]
    kind = "project" if path == ctx.workspace.root else "module" if inside and inside[0].folder == path else "folder"
    head = (
        [f"languages: {', '.join(f'{name} {files:,}' for name, files in languages.most_common(5))}"]
        if languages
        else []
    )
    if above and kind == "folder":
        owner = max(above, key=lambda module: len(module.folder))
        head.append(f"part of module {clip(owner.name, 80)} ({ctx.relative(owner.manifest)})")
    starts = [
        entry
        for one in inside[:2]
        if one not in samples
        for entry in one.entry_points[:1]
        if not ctx.is_test_or_vendored(entry)
    ]
    sources = [await ctx.source(file) for file in (*starts, *(file for file, _ in central[:2])) if _is_text(tree, file)]
    return sectioned(
        ctx,
        f"{kind} {ctx.relative(path)}: {count(tree.files, 'file')}, {count(tree.lines, 'line')}",
        head,
        [one for one in sections if one.found.items or one.found.gaps],
        [Reading(source.path, 1, min(source.line_count, _HEAD_LINES)) for source in sources],
    )


def _is_text(folder: Folder, path: str) -> bool:
    *between, name = os.path.relpath(path, folder.path).split(os.sep)
    for part in between:
        folder = folder.folders.get(part) or Folder("")
    return bool(folder.own.get(name))


def _module_row(ctx: Context, module: Module, own_names: set[str]) -> Row:
    entries = [ctx.relative(path) for path in module.entry_points]
    uses = [name for name in module.requires if name in own_names and name != module.name]
    label = f" {clip(module.name, 80)}"
    if module.description:
        label += f": {clip(' '.join(module.description.split()), 100)}"
    if entries:
        label += f"\n    entry points: {some(entries, 4)}"
    if uses:
        label += f"\n    uses: {some(uses, 5)}"
    return file_row(ctx, module.manifest, label, module=clip(module.name, 80), entryPoints=entries[:10])


def _contents(ctx: Context, tree: Folder) -> Iterator[Row]:
    """Folders before files."""
    for folder in sorted(tree.folders.values(), key=lambda folder: (-folder.lines, folder.path)):
        yield file_row(ctx, folder.path, f"/ {count(folder.files, 'file')}, {count(folder.lines, 'line')}", "heuristic")
    for name, lines in sorted(tree.own.items(), key=lambda pair: (-(pair[1] or 0), pair[0])):
        yield file_row(ctx, os.path.join(tree.path, name), f" {count(lines, 'line')}" if lines else "", "heuristic")


def _instruction_rows(ctx: Context, found: Found[Source]) -> list[Row | str]:
    """Shallowest first, but the deepest are the most specific, so they have first call on the room."""
    rows: list[Row | str] = []
    room = _ALL_INSTRUCTION_CHARACTERS
    for source in reversed(found.items):
        whole = source.line_text(1, source.line_count or 1).replace("\r\n", "\n")
        limit = min(room, _INSTRUCTION_CHARACTERS)
        text = whole if len(whole) <= limit else whole[:limit].rpartition("\n")[0]
        room, shown = room - len(text), text.count("\n") + 1 if text else 0
        rest = f"{ctx.relative(source.path)}:{shown + 1}-{source.line_count}"
        label = "".join(f"\n  | {line}" for line in text.split("\n") if text)
        if text != whole:
            label += f"\n  cut; read {rest}"
        row = file_row(ctx, source.path, label, "heuristic", endLine=shown)
        rows.insert(0, Row(f"  {row.text}", row.item))
    return rows
