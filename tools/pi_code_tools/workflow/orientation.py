"""`code_orientation`: a brief on the project, a module, a folder, a file or a symbol."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pi_code_bridge.analysis.contents import contents, members_of
from pi_code_bridge.analysis.imports import dependencies
from pi_code_bridge.analysis.places import declared_folders, existing_path, module_paths, paths_ending
from pi_code_bridge.analysis.targets import Resolution, parse_target
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Source
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import VALUE_KINDS, Target
from pi_code_bridge.core.words import count, some
from pi_code_bridge.workspace.context import Context, concurrently
from pi_code_bridge.workspace.languages import language_of

from ..registry import tool
from ..render.result import Result, Row
from ..render.rows import outline_row, syntax_evidence
from ..targets import handle_rows, select, target_fields, unresolved
from .folder_brief import folder_brief, importers_section
from .inspect import diagnostics_near, hover_section
from .sections import Reading, dependency_row, section, sectioned


@dataclass
class Orientation:
    focus: Annotated[str | None, "a path, module name or symbol; omit it for the project"] = None
    targetId: Annotated[str | None, "from code_resolve; wins over the rest"] = None
    line: Annotated[int | None, "with a file as focus, and character", Between(1)] = None
    character: Annotated[int | None, Between(1)] = None
    maxResults: Annotated[int, "for each list; default 10", Between(1, 200)] = 10


@tool(
    "code_orientation",
    "A brief on the project, a module, folder, file or symbol: entry points, central files, local instructions.",
)
async def code_orientation(ctx: Context, params: Orientation) -> Result:
    focus, most = params.focus, params.maxResults
    if params.targetId:
        return await _symbol(ctx, params.targetId, await select(ctx, params.targetId, None), most)
    if params.line or params.character:
        if not (params.line and params.character and focus and os.path.isfile(ctx.existing(focus))):
            raise BridgeError("A position needs all of `focus` (a file), `line` and `character`.")
        resolution = await select(ctx, None, focus, params.line, params.character)
        return await _symbol(ctx, f"{focus}:{params.line}", resolution, most)
    if not focus or os.path.exists(ctx.path(focus)):
        return await _place(ctx, focus or "", [ctx.path(focus) if focus else ctx.workspace.root], most)
    if folders := await declared_folders(ctx, focus):
        return await _place(ctx, focus, folders, most)
    if "/" in focus and not parse_target(ctx, focus).path:
        await existing_path(ctx, focus.partition(":")[0])
    resolution = await select(ctx, focus, None)
    if not resolution.found.items and (paths := await paths_ending(ctx, focus) or await module_paths(ctx, focus)):
        return await _place(ctx, focus, paths, most)
    return await _symbol(ctx, focus, resolution, most)


async def _place(ctx: Context, focus: str, paths: Sequence[str], most: int) -> Result:
    if len(paths) > 1:
        raise BridgeError(f"Several modules are called {focus}. Give one of {some([*map(ctx.relative, paths)], 10)}.")
    if os.path.isdir(paths[0]):
        return await folder_brief(ctx, paths[0], most)
    return await _file(ctx, await ctx.source(paths[0]), most)


async def _symbol(ctx: Context, asked: str, resolution: Resolution, most: int) -> Result:
    if not (target := resolution.target):
        return unresolved(ctx, asked, resolution, ids=True)
    symbol, at = target.symbol, target.location
    members = await members_of(ctx, target)
    members = members.with_items(sorted(members.items, key=lambda member: member.symbol.kind in VALUE_KINDS))
    (row,) = handle_rows(ctx, [target], resolution.evidence)
    basis = row.item["evidence"]
    sections = [
        section("definition", basis, resolution.found.with_items([row]), lambda row: row, 1),
        *await concurrently(
            lambda asking: asking, (hover_section(ctx, at), diagnostics_near(ctx, at, *target.lines, most))
        ),
    ]
    if members.items:
        sections.insert(1, section("members", syntax_evidence(at.path), members, partial(outline_row, ctx), most))
    if symbol.doc and not any(symbol.doc in row.text for row in sections[-2].rows if isinstance(row, Row)):
        sections[0].rows.append(f"  {symbol.doc}")
    fields = {"targetId": target.id, **target_fields(ctx, target)}
    return sectioned(
        ctx, f"{symbol.kind} {symbol.qualified}", resolution.notes, sections, [Reading(at.path, *target.lines)], fields
    )


async def _file(ctx: Context, source: Source, most: int) -> Result:
    language, basis = language_of(source.path), syntax_evidence(source.path)
    parsed = await contents(ctx, source, lambda facts: (s for s in facts.symbols if not s.depth and not s.secondary))
    tops = [Target(source, symbol) for symbol in parsed.items]
    # Where not all fit, the large and public ones say most about the file.
    tops.sort(key=lambda target: (not target.symbol.exported, target.symbol.span.start - target.symbol.span.end))
    readings = [Reading(source.path, *target.lines) for target in tops[:2]]
    tops[:most] = sorted(tops[:most], key=lambda target: target.symbol.span)
    imports = await dependencies(ctx, source)
    imports = imports.with_items(sorted(imports.items, key=lambda dependency: not dependency.paths))
    sections = [
        section("definitions", basis, parsed.with_items(tops), lambda one: outline_row(ctx, one), most),
        section("imports", basis, imports, lambda one: dependency_row(ctx, one), most),
    ]
    if not language:
        sections = []
    size = f"{count(source.line_count, 'line')} of {language.label if language else 'text'}"
    summary = f"file {ctx.relative(source.path)}: {size}"
    sections.append(await importers_section(ctx, source.path, most))
    return sectioned(ctx, summary, [], sections, readings or [Reading(source.path, 1, max(1, source.line_count))])
