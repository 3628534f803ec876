"""Edits that a server proposes. None is written: each answer is a list of FileEdit, or unavailable with the reason."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ..core.edits import FileEdit
from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Location, Source
from ..workspace.context import Context
from .asking import ask, ask_any, typed_module
from .framing import Json
from .positions import uri_of
from .projects import reach
from .session import Session


async def _proposed(session: Session, proposals: Sequence[Json | None], nothing: Gap) -> Found[FileEdit]:
    found: Found[FileEdit] = await (await typed_module("workspace_edit")).proposed(session, proposals, nothing)
    return found


async def rename(ctx: Context, at: Location, new_name: str) -> Found[FileEdit]:
    async def work(session: Session) -> Found[FileEdit]:
        session.require("textDocument/rename")
        await session.loaded()
        reply = await session.request("textDocument/rename", session.at(at) | {"newName": new_name})
        changes = (reply or {}).get("documentChanges") or []
        # rust-analyzer gives a module's move alone, and its edits when it is told of that move.
        is_bare_move = changes and all(one.get("kind") == "rename" for one in changes)
        moves = {"files": [{key: one.get(key) for key in ("oldUri", "newUri")} for one in changes]}
        is_asked = is_bare_move and session.server.can("workspace/willRenameFiles")
        edits = await session.request("workspace/willRenameFiles", moves) if is_asked else None
        session.note_blind_spots([at.source])
        return await _proposed(session, [edits, reply], Gap("cannot_rename"))

    # Uses under other roots show when the caller looks for what is left of the old name.
    return await ask(ctx, (await reach(ctx, at.source, at.text)).items, work)


async def will_rename(ctx: Context, source: Source, new_path: str) -> Found[FileEdit]:
    """The move itself, and the edits that make imports follow it."""

    async def work(session: Session) -> Found[FileEdit]:
        session.require("workspace/willRenameFiles")
        await session.loaded()
        move = {"oldUri": uri_of(source.path), "newUri": uri_of(new_path)}
        reply = await session.request("workspace/willRenameFiles", {"files": [move]})
        session.note_blind_spots([source])
        return await _proposed(session, [reply, {"documentChanges": [{"kind": "rename", **move}]}], Gap("cannot_move"))

    opened = await reach(ctx, source, Path(source.path).stem)
    found = await ask_any(ctx, opened.items, work, Gap("cannot_move"), lambda server: server.moves_files)
    return found.with_items(found.items, *opened.gaps)


async def code_action(ctx: Context, action_id: str) -> Found[FileEdit]:
    """The edits of an action that `queries.code_actions` listed. An unknown or stale id raises BridgeError."""
    found: Found[FileEdit] = await (await typed_module("actions")).by_id(ctx, action_id)
    return found


async def extract(ctx: Context, at: Location, what: Literal["function", "variable"]) -> Found[FileEdit]:
    """Extracts a span under a name of the server's choosing."""
    found: Found[FileEdit] = await (await typed_module("actions")).extract(ctx, at, what)
    return found
