"""`code_graph`: the relations of one symbol or file."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, get_args

from pi_code_bridge.analysis import references as relations
from pi_code_bridge.analysis import tests
from pi_code_bridge.analysis.callees import CallSite, calls_of
from pi_code_bridge.analysis.contents import contents
from pi_code_bridge.analysis.implementations import implementations
from pi_code_bridge.analysis.imports import dependencies
from pi_code_bridge.analysis.targets import as_target
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found, unique
from pi_code_bridge.core.source import Location, Source
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Named, Target
from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.callees import leads_to
from ..render.references import accounting_fields, accounting_lines, reference_rows
from ..render.result import Result, Row
from ..render.rows import item, syntax_evidence, target_row
from ..targets import TARGET, handle_rows, select, target_fields, unresolved
from .sections import Reading, Section, dependency_row, section, sectioned, test_row

Relation = Literal["all", "references", "callees", "imports", "exports", "implements", "tests"]
_OF_FILES = ("imports", "exports", "tests")
_NEED_SERVER = {"references", "implements", "tests"}
_SITE_LINES = 5


@dataclass
class Graph:
    targetId: Annotated[str | None, "from code_resolve"] = None
    symbol: Annotated[str | None, TARGET] = None
    file: Annotated[str | None, "with line and character; alone, for imports, exports and tests"] = None
    line: Annotated[int | None, Between(1)] = None
    character: Annotated[int | None, Between(1)] = None
    scope: Annotated[str | None, "where to look for symbol"] = None
    relations: Annotated[list[Relation], "default: references"] = field(default_factory=list)
    calleeDepth: Annotated[Literal["direct", "deep"], "deep includes nested functions"] = "direct"
    maxResults: Annotated[int, "for each relation", Between(1, 500)] = 15


@tool("code_graph", "A symbol's references, callees, imports, exports, implementations and tests, with their evidence.")
async def code_graph(ctx: Context, params: Graph) -> Result:
    everything, name, file = "all" in params.relations, params.targetId or params.symbol, params.file
    wanted = get_args(Relation)[1:] if everything else unique(params.relations) or ("references",)
    if file and not name and not params.line:
        if os.path.isfile(ctx.path(file)):
            return await _of_file(
                ctx, await ctx.source(file), _OF_FILES if everything or not params.relations else wanted, params
            )
        name, file = file, None
    warm = bool(_NEED_SERVER.intersection(wanted))
    resolution = await select(
        ctx, name, file or (None if params.line else params.scope), params.line, params.character, warm
    )
    if not (target := resolution.target):
        return unresolved(ctx, name or f"{file}:{params.line}", resolution, ids=True)
    uses = relations.References()
    if "references" in wanted or "tests" in wanted:
        uses = await relations.references(ctx, target, needs_server=True)
    sections = [await _relation(ctx, relation, target, uses, params) for relation in wanted]
    head = [*resolution.notes, handle_rows(ctx, [target])[0].text]
    readings = [Reading(target.source.path, *target.lines), *_sites(uses)]
    fields = {"targetId": target.id, **target_fields(ctx, target), **_test_fields(sections)}
    if "references" in wanted:
        fields |= accounting_fields(uses)
    return sectioned(ctx, f"graph {target.symbol.qualified}", head, sections, readings, fields, resolution.found.gaps)


async def _of_file(ctx: Context, source: Source, wanted: tuple[str, ...], params: Graph) -> Result:
    if others := [relation for relation in wanted if relation not in _OF_FILES]:
        raise BridgeError(f"{others[0]} needs a symbol: give `symbol`, `targetId`, or `line` and `character`.")
    sections = [await _file_relation(ctx, relation, source, params.maxResults) for relation in wanted]
    return sectioned(ctx, f"graph {ctx.relative(source.path)}", [], sections, fields=_test_fields(sections))


async def _relation(ctx: Context, name: str, target: Target, uses: relations.References, params: Graph) -> Section:
    most = params.maxResults
    if name == "references":
        return Section(name, "semantic", uses, [*reference_rows(ctx, uses.items[:most]), *accounting_lines(uses)])
    if name == "tests":
        return _tests(ctx, await tests.tests_for_symbol(ctx, target, uses), most)
    if name == "implements":
        found = await implementations(ctx, target.location)
        others = found.with_items(
            at for at in found.items if at.span != target.symbol.name_span or at.source != target.source
        )
        shown = [target_row(ctx, await as_target(ctx, at), "semantic") for at in others.items[:most]]
        return Section(name, "semantic", others, [Row(f"  {row.text}", row.item) for row in shown])
    if name != "callees":
        return await _file_relation(ctx, name, target.source, most)
    calls = await calls_of(ctx, [target], params.calleeDepth == "deep")
    by_callee: dict[str, list[CallSite]] = {}
    for site in calls.items:
        by_callee.setdefault(site.call.callee, []).append(site)

    def row(same: list[CallSite]) -> Row:
        at, call, (ending, fields) = same[0].location, same[0].call, leads_to(ctx, same[0])
        callee, times = clip(call.callee, 100), f" ({len(same)} times)" if len(same) > 1 else ""
        text = f"{at.line}:{at.character} {callee}{times}{ending}"
        return Row(text, item(ctx, at, "structural", name=call.name, callee=callee, **fields))

    return section(name, f"structural, {params.calleeDepth}", calls.with_items(by_callee.values()), row, most)


async def _file_relation(ctx: Context, name: str, source: Source, most: int) -> Section:
    if name == "tests":
        return _tests(ctx, await tests.tests_for_files(ctx, [source.path]), most)
    basis = syntax_evidence(source.path)
    if name == "imports":
        return section(name, basis, await dependencies(ctx, source), lambda one: dependency_row(ctx, one), most)

    def row(export: Named) -> Row:
        at = Location(source, export.span)
        return Row(f"{at.line}: {export.name}", item(ctx, at, "structural", name=export.name))

    return section(name, basis, await contents(ctx, source, lambda facts: facts.exports), row, most)


def _tests(ctx: Context, found: Found[tests.TestFile], most: int) -> Section:
    return section("tests", tests.provenance(found.items), found, lambda test: test_row(ctx, test), most)


def _test_fields(sections: list[Section]) -> dict[str, Any]:
    keys = ("file", "labelStatus", "labels")
    return {
        one.name: {
            "status": "found" if one.found.items else "none",
            "provenance": one.basis,
            "files": [{key: row.item[key] for key in keys} for row in one.rows[:20] if isinstance(row, Row)],
        }
        for one in sections
        if one.name == "tests"
    }


def _sites(uses: Found[relations.Reference]) -> Iterator[Reading]:
    """The lines around the first real use in each file."""
    first = {use.location.path: use.location for use in reversed(uses.items[:100]) if use.role != "import"}
    for at in reversed(first.values()):
        yield Reading(at.path, max(1, at.line - _SITE_LINES), min(at.source.line_count, at.line + _SITE_LINES))
