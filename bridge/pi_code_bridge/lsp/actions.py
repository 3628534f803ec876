"""Code actions: listing them, and the edits of one."""

import hashlib
import os
import re
from typing import Literal
from urllib.parse import quote, unquote_to_bytes

import anyio
from lsprotocol import types

from ..core.edits import CodeAction, FileEdit
from ..core.errors import BridgeError
from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Location, Span
from ..workspace.context import Context, in_thread
from ..workspace.reading import on_disk
from .asking import ask, ask_any
from .client import document_at
from .framing import Json, ServerError
from .positions import Mapper
from .session import Incapable, Session, seconds_left
from .typed import converter, each
from .workspace_edit import proposed

# An id says where to ask for its action again, so it needs no memory and never holds stale edits.
_ACTION_ID = re.compile(r"ca-(?P<digest>\w{6})(?P<mark>\w{6})@(?P<file>.+):(?P<start>\d{1,9})\+(?P<size>\d{1,9})")
_ALSO_CALLED = {"function": "method", "variable": "constant"}
_EXTRACT_PAUSES = (0, 0.05, 0.15, 0.4, 1, 2)  # seconds
_DIAGNOSTICS_SHARE = 0.25  # of the time left


def _label(action: types.CodeAction) -> str:
    return f"{getattr(action.kind, 'value', action.kind) or ''}: {action.title}"


async def _list_actions(session: Session, at: Location, with_fixes: bool) -> list[types.CodeAction]:
    """Those that can be used."""
    session.require("textDocument/codeAction")
    reports: dict[str, list[Json]] = {}
    if with_fixes:
        with anyio.move_on_after(seconds_left() * _DIAGNOSTICS_SHARE) as deadline:
            await session.server.check([at.source], reports)
        if deadline.cancelled_caught:
            session.note(Gap("fixes_missing"))
    mapper = Mapper(at.source, session.server.line_breaks)
    spans = [(entry, mapper.span(entry["range"])) for entry in reports.get(at.path, ())]
    touching = [entry for entry, span in spans if span.start <= at.span.end and at.span.start <= span.end]
    params = {"range": mapper.range(at.span), "context": {"diagnostics": touching, "triggerKind": 1}}
    reply = await session.request("textDocument/codeAction", document_at(at.path) | params) or []
    entries = [{"title": e["title"], "command": e} if isinstance(e.get("command"), str) else e for e in reply]
    actions = await in_thread(each, entries, types.CodeAction)
    return [action for action in actions if not action.disabled and _only_edits(session, action)]


def _only_edits(session: Session, action: types.CodeAction) -> bool:
    """Other commands open a browser, run tests or write files themselves."""
    return bool(action.edit or not action.command or re.fullmatch(session.server.edit_commands, action.command.command))


async def _carry_out(session: Session, action: types.CodeAction) -> Found[FileEdit]:
    server = session.server
    if not action.edit and action.data is not None and server.can("codeAction/resolve"):
        (action,) = each([await session.request("codeAction/resolve", converter.unstructure(action))], types.CodeAction)
    if not _only_edits(session, action):
        raise ServerError(Gap("action_does_more", subject=action.title))
    server.proposed = proposals = [converter.unstructure(action.edit)] if action.edit else []
    try:
        if action.command and not proposals:
            call = {"command": action.command.command, "arguments": action.command.arguments or []}
            await session.request("workspace/executeCommand", call)
    finally:
        server.proposed = None
    return await proposed(session, proposals, Gap("action_without_edit", subject=action.title))


async def _marked_actions(session: Session, at: Location) -> dict[str, types.CodeAction]:
    """Each under a mark that is the same whenever this server lists it here."""
    marked, labels = {}, list[str]()
    for action in await _list_actions(session, at, with_fixes=True):
        labels.append(label := _label(action))
        origin = ascii((session.launch.name, label, labels.count(label)))
        marked[hashlib.sha256(origin.encode()).hexdigest()[:6]] = action
    return marked


async def offered_actions(at: Location, session: Session) -> Found[CodeAction]:
    where = f"{quote(os.fsencode(session.ctx.relative(at.path)))}:{at.span.start}+{at.span.end - at.span.start}"
    return Found(
        [
            CodeAction(f"ca-{at.source.digest[:6]}{mark}@{where}", action.title, _label(action).partition(":")[0])
            for mark, action in (await _marked_actions(session, at)).items()
        ]
    )


async def by_id(ctx: Context, action_id: str) -> Found[FileEdit]:
    if not (given := _ACTION_ID.fullmatch(action_id)):
        raise BridgeError(f"There is no code action {action_id}.", cure="whole_action_id")
    source = await in_thread(on_disk, path := ctx.path(os.fsdecode(unquote_to_bytes(given["file"]))))
    if not source or not source.digest.startswith(given["digest"]):
        raise BridgeError(f"{action_id} is stale: {ctx.relative(path)} has changed. List the actions again.")
    at = Location(source, Span(start := int(given["start"]), start + int(given["size"])))

    async def work(session: Session) -> Found[FileEdit]:
        if not (listed := (await _marked_actions(session, at)).get(given["mark"])):
            raise Incapable(Gap("action_gone"))
        return await _carry_out(session, listed)

    return await ask(ctx, [source], work)


async def extract(ctx: Context, at: Location, what: Literal["function", "variable"]) -> Found[FileEdit]:
    async def work(session: Session) -> Found[FileEdit]:
        pattern = session.server.extract.get(what, f"(?i)extract.*({what}|{_ALSO_CALLED[what]})")
        # A server with no ready signal offers nothing until it has analysed the file, and does not say when that is.
        for pause in (0,) if session.server.signals_ready else _EXTRACT_PAUSES:
            await anyio.sleep(pause)
            actions = await _list_actions(session, at, with_fixes=False)
            if fitting := [action for action in actions if re.search(pattern, _label(action))]:
                return await _carry_out(session, fitting[0])
        gap = Gap("range_not_statements") if what == "function" else Gap("range_not_expression")
        return Found.unavailable(session.launch.says(gap))

    return await ask_any(
        ctx, [at.source], work, Gap("cannot_extract", subject=what), lambda server: what in server.extract
    )
