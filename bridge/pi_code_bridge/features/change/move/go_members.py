"""Exports the fields and methods that one part of a Go package needs of the other, when a file leaves it."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ....analysis.hierarchy import hierarchy_of
from ....analysis.inference import Inference
from ....analysis.references import Reference, references
from ....core.edits import TextEdit
from ....core.errors import BridgeError
from ....core.found import Found, merged
from ....core.gaps import Gap
from ....core.source import Source
from ....core.symbols import Target
from ....core.words import some
from ....syntax.conventions import conventions_of
from ....syntax.modules import edited
from ....syntax.moving.go_exports import (
    fields_set_in_order,
    is_embedded,
    members_at_stake,
    methods_asked_for,
    public_names,
)
from ....syntax.moving.go_files import split_of
from ....syntax.moving.go_packages import refusal
from ....syntax.moving.go_split import Split
from ....syntax.moving.moves import Moves
from ....workspace.context import Context, in_thread
from ..plans import Proposal
from ..rename import rename
from ..sites import Choice
from ..stored import stored_by_name


class Exported(NamedTuple):
    files: Found[Source] = Found()  # as they are afterwards
    doubtful: tuple[Reference, ...] = ()
    notes: tuple[str, ...] = ()
    is_accounted: bool = True


async def exported_members(ctx: Context, moves: Moves, choice: Choice) -> Exported:
    if not (split := await in_thread(split_of, moves)):
        return Exported()
    members = await in_thread(lambda: [*fields_set_in_order(moves, split), *methods_asked_for(moves, split)])
    for member in await in_thread(members_at_stake, moves, split):
        rows = choice.sites(await references(ctx, member, whole_family=True))
        sides = {split.goes(at) for at in (member.location, *(r.location for r in (*rows.rows.items, *rows.doubtful)))}
        if len(sides) > 1 and member not in members:
            members.append(member)
    if not members:
        return Exported()
    names, renames = dict[Target, str](), list[Proposal]()
    for member in members:
        names[member], proposal = await _exported(ctx, member, choice)
        renames.append(proposal)
    edits: dict[Source, list[TextEdit]] = defaultdict(list)
    for file in (file for one in renames for file in one.files.items):
        if file.source:
            edits[file.source] += file.edits
    inference = Inference(await hierarchy_of(ctx))
    gaps = await in_thread(
        lambda: [gap for one in names.items() for gap in _exposed(ctx, inference, moves, split, *one)]
    )
    renamed = merged(one.files for one in renames)
    # These had no key to lose, and `_exposed` tells whether they get one.
    renamed = replace(renamed, gaps=tuple(gap for gap in renamed.gaps if gap.kind != "stored_by_name"))
    return Exported(
        renamed.with_items((edited(*pair) for pair in edits.items()), *gaps),
        tuple(row for one in renames for row in one.doubtful),
        (f"exported the members {some([one.symbol._replace(name=name).qualified for one, name in names.items()], 8)}",),
        all(one.is_accounted for one in renames),
    )


async def _exported(ctx: Context, member: Target, choice: Choice) -> tuple[str, Proposal]:
    """Its new name, and the rename."""
    for name in public_names(member.symbol):
        with suppress(BridgeError):  # it is taken
            return name, await rename(
                ctx, member, name, sorted(choice.certainties), os.path.dirname(member.source.path)
            )
    raise refusal(
        f"it shares {member.symbol.qualified} with the rest of its own. Give that a name with a capital first"
    )


def _exposed(ctx: Context, inference: Inference, moves: Moves, split: Split, member: Target, capital: str) -> list[Gap]:
    """Libraries look for methods and fields with capitals. A type with none yet has nothing to be serialised for."""
    source, symbol = member
    owner = inference.hierarchy.owner(member)
    if symbol.kind == "method":
        is_known = conventions_of(source.path).is_protocol(capital)
        return [Gap("found_once_exported", (member.location.place,), capital)] if is_known else []
    fields = (one for one in moves.facts(source).symbols if one.kind == "field" and one.parents == symbol.parents)
    is_shown = any(one.name[:1].isupper() for one in fields) or (owner and owner.symbol.bases)
    if not (is_shown or is_embedded(moves, (*split.moved, *split.rest), symbol.parents[0])):
        return []
    is_stored = stored_by_name(ctx, inference, Target(source, symbol._replace(name=capital)))
    return [Gap("found_once_exported", (member.location.place,), capital)] if is_stored else []
