"""Replaces each match of a structural pattern."""

import os
from itertools import groupby

from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.found import Found
from ...core.gaps import Gap, gaps_at
from ...core.words import clip
from ...syntax.patterns import Match, find_matches
from ...syntax.rewriting import rewritten
from ...workspace.context import Context, in_thread
from ...workspace.files import Snapshot
from ...workspace.paths import is_vendored
from .plans import UNTYPED_FILES, Proposal, require_fitting


async def rewrite(ctx: Context, pattern: str, replacement: str, scope: str | None) -> Proposal:
    top = scope or ctx.cwd
    files = await in_thread(_edits, await ctx.snapshot(), top, pattern, replacement)
    if not files.items:
        nothing = f"Nothing in {ctx.relative(top)} matches `{clip(pattern, 80)}`"
        raise BridgeError(nothing if files.gaps else f"{nothing}.", gaps=files.gaps)
    return Proposal(f"rewrite `{clip(pattern, 60)}` as `{clip(replacement, 60)}`", files, excused=UNTYPED_FILES)


def _edits(snapshot: Snapshot, top: str, pattern: str, replacement: str) -> Found[FileEdit]:
    sources = snapshot.sources(top, code=True)
    own = (source for source in sources.items if not is_vendored(source.path[len(top) :].replace(os.sep, "/")))
    matches = find_matches(pattern, own)
    files, nested, regrouped, repeated = [], 0, list[str](), list[str]()
    for source, group in groupby(matches.items, key=lambda match: match.location.source):
        require_fitting(replacement, source)
        outermost: list[Match] = []
        for match in group:
            if outermost and match.location.span.start < outermost[-1].location.span.end:
                nested += 1
            else:
                outermost.append(match)
        result = rewritten(source, replacement, outermost)
        files.append(FileEdit(source, source.path, result.edits))
        regrouped += (source.place(span.start) for span in result.regrouped)
        repeated += (source.place(span.start) for span in result.repeated)
    gaps = [*sources.gaps, *gaps_at("replacement_misfits", regrouped), *gaps_at("effect_repeated", repeated)]
    if nested:
        gaps.append(Gap("nested_matches", number=nested))
    return matches.with_items(files, *gaps)
