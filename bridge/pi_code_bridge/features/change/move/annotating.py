"""Writes the types of names that a move exports, in a project whose compiler will not infer those."""

from ....core.edits import TextEdit
from ....core.found import Found
from ....core.gaps import Gap
from ....core.source import Location, Source
from ....lsp.queries import hover
from ....syntax.modules import edited, top_imports
from ....syntax.modules.ecma_types import Untyped, annotation, isolates_declarations, untyped
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from .relocation import Relocation
from .transfer import Transfer


async def annotated(ctx: Context, move: Relocation, transfer: Transfer) -> Found[Source]:
    """The old file with the types that the move calls for, if it calls for any."""
    edits, gaps = [], []
    for place in await in_thread(_untyped_exports, move, transfer):
        at = Location(move.old, place.name)
        shown = "".join((await hover(ctx, at)).items)
        if edit := await in_thread(_annotation, move, place, shown):
            edits.append(edit)
        else:
            gaps.append(Gap("type_not_written", (at.place,), at.text))
    return Found([edited(move.old, edits)] if edits else [], tuple(gaps))


def _untyped_exports(move: Relocation, transfer: Transfer) -> list[Untyped]:
    top, old = move.top, move.old
    if not isolates_declarations(move.namespaces.snapshot, old.path):
        return []
    moved = {export.local for export in top.exports(transfer.results[move.new])}.intersection(transfer.cargo.names)
    exported = moved.union(transfer.cargo.needs) - {export.local for export in top.exports(old)}
    return list(untyped(old, exported))


def _annotation(move: Relocation, place: Untyped, shown: str) -> TextEdit | None:
    """None also where the server names a type of the project that the file does not import."""
    if not (typed := annotation(move.old, place, shown)):
        return None
    edit, types = typed
    unbound = types - {*move.contents.defining, *(one.bound for one in top_imports(move.old))}
    found = (one for name in unbound for one in move.namespaces.definitions(name, family_of(move.old.path)))
    return None if any(target.symbol.exported for target in found) else edit
