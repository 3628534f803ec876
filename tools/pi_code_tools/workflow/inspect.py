"""`code_inspect`: the facts at one point."""

from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.analysis.contents import contents
from pi_code_bridge.analysis.targets import parse_target, resolve
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip
from pi_code_bridge.lsp import queries
from pi_code_bridge.lsp.diagnostics import diagnostics
from pi_code_bridge.syntax.extract import node_path
from pi_code_bridge.syntax.names import word_at
from pi_code_bridge.workspace.context import Context, concurrently, in_thread

from ..registry import tool
from ..render.diagnostics import diagnostic_row
from ..render.result import Result, Row
from ..render.rows import item, place, source_line, syntax_evidence, target_row
from .sections import Reading, Section, line_row, section, sectioned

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
    at, most = await _point(ctx, params), params.maxResults
    queries.warm(ctx, at.source)
    around = await contents(ctx, at.source, lambda f: [Target(at.source, s) for s in [f.enclosing(at.span.start)] if s])
    nodes = " < ".join(kind for kind, _ in (await in_thread(node_path, at.source, at.span.start))[:_MAX_NODES])
    syntax = Found([nodes]) if nodes else Found.unavailable("no grammar parses this file")

    async def definitions() -> Section:
        found = await queries.definition(ctx, at)
        return section("definition", "semantic", found, lambda end: line_row(ctx, end, "semantic"), most)

    async def actions() -> Section:
        await queries.load_types()
        from pi_code_bridge.lsp.edits import code_actions

        found = await code_actions(ctx, at)
        return section(
            "code actions",
            "semantic",
            found,
            lambda a: Row(f"{a.id} {a.title}", item(ctx, at, "semantic", id=a.id)),
            most,
        )

    near = diagnostics_near(ctx, at, at.line - _NEAR_LINES, at.line + _NEAR_LINES, most)
    sections = [
        section("syntax", "structural", syntax, lambda text: Row(text, item(ctx, at, "structural", text=text)), 1),
        section("enclosing", syntax_evidence(at.path), around, lambda target: target_row(ctx, target), 1),
        *await concurrently(lambda asking: asking, (hover_section(ctx, at), definitions(), near, actions())),
    ]
    summary = f"inspect {place(ctx, at)}:{at.character} {clip(at.text, 60)}".rstrip()
    readings = [Reading(at.path, *target.lines) for target in around.items]
    return sectioned(ctx, summary, [f"{at.line}: {source_line(ctx, at)}"], sections, readings)


async def _point(ctx: Context, params: Inspect) -> Location:
    file, line, character = params.file, params.line, params.character
    if (given := parse_target(ctx, file)).line is not None:
        file, line, character = given.path, line or given.line, character or given.character
    elif line is None:
        if not (target := (await resolve(ctx, file, warm=True)).target):
            raise BridgeError(f"{clip(file, 120)} is not one symbol. Give `file`, `line` and `character`.")
        return target.location
    source = await ctx.source(file)
    text = source.line_text(line)
    offset = source.offset(line, character or len(text) - len(text.lstrip()) + 1)
    word = word_at(source, offset)
    return Location(source, word if word and offset < word.end else Span(offset, offset))


async def hover_section(ctx: Context, at: Location) -> Section:
    def row(text: str) -> Row:
        text = clip(
            "\n".join(line for line in text.split("\n") if line.strip(" -") and line[:3] != "```"), _HOVER_CHARACTERS
        )
        return Row(text.replace("\n", "\n  "), item(ctx, at, "semantic", text=text))

    return section("type and docs", "semantic", await queries.hover(ctx, at), row, 1)


async def diagnostics_near(ctx: Context, at: Location, first: int, last: int, most: int) -> Section:
    report = await diagnostics(ctx, [at.source])
    found = report.with_items(one for one in report.items if first <= one.location.line <= last)
    return section("diagnostics here", "semantic", found, lambda one: diagnostic_row(ctx, one), most)
