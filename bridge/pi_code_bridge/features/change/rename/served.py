"""A server's own rename, for what our syntax cannot follow: a module, or a language without a grammar."""

import os
from bisect import bisect_left
from collections.abc import Sequence

from ....analysis.hierarchy import hierarchy_of
from ....analysis.inference import Inference
from ....analysis.occurrences import hiding_uses, occurrences_of
from ....core.edits import FileEdit
from ....core.errors import BridgeError
from ....core.source import Location
from ....core.symbols import Target
from ....core.words import clip
from ....lsp import edits
from ....syntax.names import occurrences
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from ..plans import Edited, Proposal, required
from .rust_modules import finished_module


async def rename_by_server(ctx: Context, target: Target, new: str) -> Proposal:
    old, qualified = target.location.text, target.symbol.qualified
    files = required(await edits.rename(ctx, target.location, new), f"rename {qualified}")
    if target.location not in (edited := Edited(files.items)):
        raise BridgeError(f"The server's rename leaves out the definition of {qualified}, so it is not offered.")
    await in_thread(_require_old_text, ctx, files.items, old)
    words = await occurrences_of(ctx, old, target.source.path)
    left = [word for word in words.items if word.location not in edited]
    extension = os.path.splitext(target.source.path)[1]
    code = [w.location for w in left if w.location.path.endswith(extension) and w.facts.in_code(w.location.span.start)]
    prose = [word.location for word in left if word.location not in code]
    proposal = Proposal(f"rename {qualified} to {new}", files, (), old, code, prose)
    if family_of(target.source.path) != "rust":
        return proposal
    proposal = proposal._replace(files=files.with_items(files.items, *hiding_uses(ctx, words.gaps, target.source.path)))
    return await in_thread(finished_module, Inference(await hierarchy_of(ctx)), proposal, new)


def _require_old_text(ctx: Context, files: Sequence[FileEdit], old: str) -> None:
    """Each edit replaces the old name, or inserts beside it. Anything else rests on text that is not on disk."""
    for file in files:
        names = occurrences(file.source, old) if file.source else []
        for span in (edit.span for edit in file.edits if file.source):
            near = names[bisect_left(names, span.start, key=lambda name: name.end) :][:2]
            if file.source and not any(span.covers(n) or (span.start == span.end and span.start in n) for n in near):
                at = Location(file.source, span)
                raise BridgeError(
                    f"The server's rename would replace `{clip(at.text, 40)}` at {ctx.relative(at.path)}:{at.line}, "
                    f"where `{old}` does not stand, so it is not offered.",
                    cure="fresh_server",
                )
