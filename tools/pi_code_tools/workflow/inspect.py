"""`code_inspect`: the facts at one point."""

from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.analysis.contents import contents
from pi_code_bridge.core.edits import CodeAction
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.source import Location
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip
from pi_code_bridge.features import servers
from pi_code_bridge.features.servers.points import inspected, nodes_around
from pi_code_bridge.workspace.context import Context, concurrently

from ..registry import tool
from ..render.diagnostics import diagnostic_row
from ..render.result import Result, Row
from ..render.rows import item, line_row, place, source_line, syntax_evidence, target_row
from .sections import Reading, Section, section, sectioned

_NEAR_LINES = 3
_MAX_NODES = 6
_HOVER_CHARACTERS = 2000


@dataclass
class Inspect:
    file: Annotated[str, "a path; or, alone, path:line:character or a targetId"]
    line: Annotated[int | None, Between(1)] = None
    character: Annotated[int | None, "default: the first on the line", Between(1)] = None
    maxResults: Annotated[int, Between(1, 100)] = 10


@tool("code_inspect", "Facts at one position: syntax, enclosing symbol, type, definition, diagnostics, code actions.")
async def code_inspect(ctx: Context, params: Inspect) -> Result:
    at, most = await inspected(ctx, params.file, params.line, params.character), params.maxResults
    around = await contents(ctx, at.source, lambda f: [Target(at.source, s) for s in [f.enclosing(at.span.start)] if s])
    syntax = await nodes_around(at)
    if syntax.items:
        syntax = Found([" < ".join(syntax.items[:_MAX_NODES])])

    async def definitions() -> Section:
        found = await servers.definition(ctx, at)
        return section("definition", "semantic", found, lambda end: line_row(ctx, end, "semantic"), most)

    def action_row(action: CodeAction) -> Row:
        return Row(f"{action.id} {action.title}", item(ctx, at, "semantic", id=action.id))

    async def actions() -> Section:
        return section("code actions", "semantic", await servers.code_actions(ctx, at), action_row, most)

    near = diagnostics_near(ctx, at, at.line - _NEAR_LINES, at.line + _NEAR_LINES, most)
    sections = [
        section("syntax", "structural", syntax, lambda text: Row(text, item(ctx, at, "structural", text=text)), 1),
        section("enclosing", syntax_evidence(at.path), around, lambda target: target_row(ctx, target), 1),
        *await concurrently(lambda asking: asking, (hover_section(ctx, at), definitions(), near, actions())),
    ]
    summary = f"inspect {place(ctx, at)}:{at.character} {clip(at.text, 60)}".rstrip()
    readings = [Reading(at.path, *target.lines) for target in around.items]
    return sectioned(ctx, summary, [f"{at.line}: {source_line(ctx, at)}"], sections, readings)


async def hover_section(ctx: Context, at: Location) -> Section:
    def row(text: str) -> Row:
        text = clip(
            "\n".join(line for line in text.split("\n") if line.strip(" -") and line[:3] != "```"), _HOVER_CHARACTERS
        )
        return Row(text.replace("\n", "\n  "), item(ctx, at, "semantic", text=text))

    return section("type and docs", "semantic", await servers.hover(ctx, at), row, 1)


async def diagnostics_near(ctx: Context, at: Location, first: int, last: int, most: int) -> Section:
    report = await servers.diagnostics(ctx, [at.source])
    found = report.with_items(one for one in report.items if first <= one.location.line <= last)
    return section("diagnostics here", "semantic", found, lambda one: diagnostic_row(ctx, one), most)
