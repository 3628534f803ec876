"""A server's own rename, for what our syntax cannot follow: a module, or a language without a grammar."""

import os
import re
from bisect import bisect_left
from collections.abc import Sequence

from ....analysis.hierarchy import hierarchy_of
from ....analysis.inference import Inference
from ....analysis.occurrences import Occurrence, occurrences_of
from ....core.edits import FileEdit, TextEdit
from ....core.errors import BridgeError
from ....core.found import Found, unique
from ....core.source import Location, Span
from ....core.symbols import Target
from ....core.words import clip
from ....lsp import edits
from ....syntax.examples import examples_in
from ....syntax.imports import layout_of
from ....syntax.names import occurrences
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from ..example_uses import in_code
from ..plans import Edited, Proposal, required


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
    return await in_thread(_of_rust_module, Inference(await hierarchy_of(ctx)), proposal, new)


def _of_rust_module(inference: Inference, proposal: Proposal, new: str) -> Proposal:
    """The server passes over doctests, macros and inactive code. There a module's name stands only in a path."""
    old, snapshot = proposal.name, inference.namespaces.snapshot
    unresolved = [at for at in proposal.unresolved if _is_in_a_path(inference, at)]
    unresolved += (at for at in proposal.mentions if re.search(r"#\[|include\w*!", at.source.line_text(at.line)))
    files = {file.source: file for file in proposal.files.items}
    is_alone = sum(one.symbol.kind == "module" for one in inference.namespaces.definitions(old, "rust")) < 2
    crates = "|".join(map(re.escape, layout_of(snapshot).packages("Cargo.toml")))
    for host in unique(at.source for at in proposal.mentions):
        examples = examples_in(host, ".rs", snapshot)
        for at in in_code(inference, examples, old) if examples else ():
            place = Location(host, examples.span_in_host(at.span)) if examples else at
            if not _is_in_a_path(inference, at):
                continue
            statement = at.source.text(Span(0, at.span.start)).rpartition(";")[2]
            if is_alone and re.search(rf"\b({crates})::(\w+::|\{{[^;]*)*\Z", statement):
                file = files.get(host) or FileEdit(host, host.path)
                files[host] = file._replace(edits=(*file.edits, TextEdit(place.span, new.encode())))
            else:
                unresolved.append(place)
    found = proposal.files.with_items(files.values())
    return proposal._replace(files=found, unresolved=unresolved, importers=Found(), is_accounted=True)


def _is_in_a_path(inference: Inference, at: Location) -> bool:
    word = Occurrence(at, inference.catalog.facts(at.source))
    return (
        word.in_import
        or at.source.data.startswith(b"::", at.span.end)
        or at.source.data.endswith(b"mod ", 0, at.span.start)
    )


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
