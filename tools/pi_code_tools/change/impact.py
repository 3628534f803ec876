"""`code_impact`."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Annotated

from pi_code_bridge.analysis.changes.propagation import Affected
from pi_code_bridge.analysis.changes.repositories import uncommitted
from pi_code_bridge.analysis.runners import commands_for
from pi_code_bridge.analysis.tests import provenance
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import count, some
from pi_code_bridge.features import impact
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render.breaks import break_line
from ..render.references import accounting_lines, reference_row
from ..render.result import Hint, Result, Row
from ..render.rows import by_file, place
from ..targets import select, unresolved

_MAX_COMMAND_FILES = 40


@dataclass
class CodeImpact:
    targetId: Annotated[str | None, "an id from code_resolve, a name, Class.method, path:line or path:symbol"] = None
    changeSetFiles: Annotated[list[str] | None, "files that will change, in place of a target"] = None
    change: Annotated[str | None, "what you mean to do; it is no evidence"] = None
    includeTests: Annotated[bool, "default true"] = True
    maxResults: Annotated[int, Between(1, 200), "for each list"] = 20


@tool(
    "code_impact",
    "What changing a symbol or some files would affect: symbols and files, direct and transitive, "
    "the likely tests, and the command that runs them.",
)
async def code_impact(ctx: Context, params: CodeImpact) -> Result:
    if params.targetId and params.changeSetFiles:
        raise BridgeError("Give `targetId` or `changeSetFiles`, not both.")
    if params.targetId:
        resolution = await select(ctx, params.targetId, None)
        if not (target := resolution.target):
            return unresolved(ctx, params.targetId, resolution, ids=True)
        subject, found = target.symbol.qualified, await impact.of_target(ctx, target, params.includeTests)
    elif params.changeSetFiles:
        paths = {ctx.path(given): given for given in params.changeSetFiles}
        deleted = await _deleted(ctx, [path for path in paths if not os.path.exists(path)])
        sources = [await ctx.source(given) for path, given in paths.items() if path not in deleted]
        subject = some([ctx.relative(path) for path in paths])
        found = await impact.of_files(ctx, sources, deleted, params.includeTests)
    else:
        return Result(
            "impact: insufficient evidence", Found.unavailable(Gap("description_only")), fields={"risk": "unknown"}
        )
    most, tests = params.maxResults, found.tests.items if found.tests else ()
    runnable = [test.source.path for test in tests if test.labels]
    commands = await in_thread(commands_for, ctx, runnable[:_MAX_COMMAND_FILES])
    runs = [f"run: {command}" for command in commands]
    if runs and len(runnable) > _MAX_COMMAND_FILES:
        runs.append(f"that runs the nearest {_MAX_COMMAND_FILES} of {len(runnable):,} test files")
    files = [{"file": ctx.relative(file.source.path), "distance": file.distance} for file in found.files[:most]]
    listed = [{"file": ctx.relative(t.source.path), "reasons": t.reasons, "evidence": t.evidence} for t in tests[:most]]
    nearest = [affected.use.location for affected in found.symbols.items[:1]]
    return Result(
        f"impact {subject}: risk {found.risk} ({found.reason})",
        found.symbols,
        [*_pending(ctx, found.pending, most), *_body(ctx, found, most), *runs],
        {"risk": found.risk, "files": files, "fileCount": len(found.files), "tests": listed, "testCommands": commands},
        [Hint("read", {"path": place(ctx, at)}, "the nearest use") for at in nearest],
        more="maxResults shows more",
    )


async def _deleted(ctx: Context, missing: list[str]) -> list[str]:
    """A path that is not on disk is a mistake, unless git knows that it was."""
    repositories = (await uncommitted(ctx)).values() if missing else ()
    return [c.old_path for changes in repositories for c in changes.found.items if c.old_path and c.old_path in missing]


def _pending(ctx: Context, pending: impact.Pending, most: int) -> Iterator[str]:
    for target, verdict in list(pending.signatures.items())[:most]:
        yield f"uncommitted: the new signature of {target.symbol.qualified} is {verdict}"
    if pending.broken:
        yield "broken now:"
        yield from (break_line(ctx, one) for one in pending.broken[:most])


def _heading(affected: Affected) -> str:
    if affected.use.certainty == "possible":
        return "possible, and not followed:"
    return "direct:" if affected.depth == 1 else "transitive:"


def _body(ctx: Context, found: impact.Impact, most: int) -> Iterator[Row | str]:
    yield "Evidence: semantic+structural" if found.symbols.servers else "Evidence: structural"
    if found.uses:
        yield from accounting_lines(replace(found.uses, others=Counter()))
    for heading, group in groupby(found.symbols.items[:most], key=_heading):
        yield heading
        rows = []
        for use, depth, _ in group:
            row = reference_row(ctx, use)
            text = f"{row.text} ({use.certainty})" if use.certainty in ("likely", "definition") else row.text
            rows.append(Row(text, row.item | {"depth": depth}))
        yield from by_file(rows)
    for label, is_direct in (("direct", True), ("transitive", False)):
        files = [ctx.relative(file.source.path) for file in found.files if (file.distance == 1) == is_direct]
        if files:
            yield f"{count(len(files), label + ' file')}: {some(files, most)}"
    if found.tests and (tests := found.tests.items):
        farther = f", the nearest of {found.tests.total:,}" if found.tests.omitted else ""
        yield f"Likely Tests ({provenance(tests)}): {len(tests):,}{farther}"
        for test in tests[:most]:
            labels = some([label.name for label in test.labels]) or "no recognized test blocks"
            yield f"  {ctx.relative(test.source.path)} ({', '.join(test.reasons)}): {labels}"
    elif found.tests is not None:
        yield "No likely tests found by bounded companion/package discovery."
