"""Questions about code, each answered by the first server that can."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import anyio

from ..core.edits import CodeAction
from ..core.found import Found, merged, unique
from ..core.gaps import Gap
from ..core.source import Location, Source
from ..core.symbols import Target
from ..workspace.context import Context, concurrently, in_thread
from ..workspace.files import Snapshot
from .asking import Work, ask, ask_any, consult, typed_module
from .framing import ServerError
from .pool import MAX_SERVERS, Pool
from .positions import word_in
from .projects import reach
from .routing import choose, choose_one
from .session import INNER_SHARE, Session, seconds_left
from .sync import MAX_OPEN

DEFINITIONS_SECONDS = 3  # for a question; a change can use half of the server's timeout


def warm(ctx: Context, source: Source) -> None:
    """Starts the file's server in the background, unless that would take a question to the user."""

    async def nothing(session: Session) -> Found[None]:
        return Found()

    async def start() -> None:
        choice = await choose_one(ctx, source.path, ask=False)
        if choice.launches and not choice.needs:
            slot = pool.slot(choice.launches[0])
            if not (slot.lock.locked() or slot.failed):
                await consult(ctx, choice.launches[0], [source], nothing)

    pool = ctx.workspace.service(Pool)
    if not any(slot.server and slot.server.answers_for(source.path) for slot in pool.slots.values()):
        ctx.workspace.start(start)


def _locations(session: Session, reply: Any) -> list[Location]:
    entries = [reply] if isinstance(reply, dict) else reply or ()
    found = (
        session.locate(entry["targetUri"], entry["targetSelectionRange"])
        if "targetUri" in entry
        else session.locate(entry["uri"], entry["range"])
        for entry in entries
    )
    by_place = {(location.path, location.span): location for location in found if location}
    return list(by_place.values())


def _note_torn(session: Session, began_with: Snapshot, places: Sequence[Location]) -> None:
    """A search joins this answer to matches in the call's snapshot, so both must have seen the same text."""
    words = {place.text.encode() for place in places}
    texts = session.sync.differing(began_with, session.sync.snapshot)
    if torn := sorted(path for path, text in texts.items() if any(word in text for word in words)):
        session.server.gaps.append(Gap("changed_during_call", tuple(torn)))


def _navigation(at: Location, method: str, search: bool, **more: object) -> Work[Location]:
    async def work(session: Session) -> Found[Location]:
        session.require(method)
        await session.loaded()
        locations = await in_thread(_locations, session, await session.request(method, session.at(at) | more))
        if search and session.server.marks_whole_use:
            locations = [Location(use.source, word_in(use, at.text) or use.span) for use in locations]
        if search and session.server.matches_by_name:
            locations = await _of_one_definition(session, at, locations)
        if search or not locations:
            session.note_blind_spots([at.source])
        if search:
            await in_thread(_note_torn, session, await session.ctx.snapshot(), [at])
        return Found(sorted(locations, key=lambda place: (place.path, place.span)) if search else locations)

    return work


async def _of_one_definition(session: Session, at: Location, uses: list[Location]) -> list[Location]:
    own, *others = (await _definitions(session, [at, *uses])).items
    return [use for use, definitions in zip(uses, others, strict=True) if set(definitions or ()) & set(own or ())]


async def references(ctx: Context, at: Location) -> Found[Location]:
    """Without the declaration, and only in the projects that are loaded: the caller checks every other use."""

    async def work(session: Session) -> Found[Location]:
        await session.loaded()
        with_keys = session.server.declares_keys
        navigate = _navigation(at, "textDocument/references", True, context={"includeDeclaration": with_keys})
        found = await navigate(session)
        if session.server.declares_keys != with_keys:  # a server that has just started tells its version late
            return await work(session)
        return found.with_items(one for one in found.items if one != at) if with_keys else found

    return await ask(ctx, [at.source], work)


async def implementations(ctx: Context, at: Location) -> Found[Location]:
    opened = await reach(ctx, at.source, at.text)
    work = _navigation(at, "textDocument/implementation", True)
    found = await ask_any(
        ctx, opened.items, work, Gap("cannot_implementations"), lambda server: server.finds_implementations
    )
    return found.with_items(found.items, *opened.gaps)


async def definition(ctx: Context, at: Location) -> Found[Location]:
    return await ask(ctx, [at.source], _navigation(at, "textDocument/definition", False))


async def type_definition(ctx: Context, at: Location) -> Found[Location]:
    return await ask(ctx, [at.source], _navigation(at, "textDocument/typeDefinition", False))


async def definitions_of(ctx: Context, places: Sequence[Location]) -> Found[list[Location] | None]:
    """One entry for each place, in order. None: there is no server for its file, or no time was left to ask."""
    answers: list[list[Location] | None] = [None] * len(places)
    choices = await choose(ctx, unique(place.path for place in places))
    groups: dict[object, list[int]] = defaultdict(list)
    for index, place in enumerate(places):
        groups[choices[place.path].key].append(index)

    async def for_one_server(indexes: list[int]) -> Found[Any]:
        own = [places[index] for index in indexes]
        found = await ask(ctx, [own[0].source], lambda session: _definitions(session, own), choices[own[0].path])
        for index, answer in zip(indexes, found.items, strict=False):
            answers[index] = answer
        return found

    largest = sorted(groups.values(), key=len, reverse=True)
    found = merged(await concurrently(for_one_server, largest[:MAX_SERVERS]))
    if len(largest) > MAX_SERVERS:
        return found.with_items(answers, Gap("projects_unchecked", number=len(largest) - MAX_SERVERS))
    return found.with_items(answers)


async def _definitions(session: Session, places: list[Location]) -> Found[list[Location] | None]:
    session.require(method := "textDocument/definition")
    await session.loaded()
    by_file: dict[Source, list[int]] = defaultdict(list)
    for index, place in enumerate(places):
        by_file[place.source].append(index)
    files, replies = list(by_file), dict[int, Any]()
    is_patient, most = session.ctx.plans_a_change, session.launch.seconds / 2
    seconds = most if is_patient else min(DEFINITIONS_SECONDS, most)
    with anyio.move_on_after(min(seconds, seconds_left() * INNER_SHARE)) as deadline:
        for start in range(0, len(files), MAX_OPEN):
            batch, results = files[start : start + MAX_OPEN], dict[int, Any]()
            for source in await in_thread(session.needing_open, batch):
                session.show(source)
            for source in batch:
                session.server.approach(source.path)
            indexes = [index for source in batch for index in by_file[source]]
            params = await in_thread(lambda: [session.at(places[index]) for index in indexes])  # noqa: B023
            try:
                await session.server.connection.request_all(method, params, results)
            finally:
                replies |= {indexes[i]: reply for i, reply in results.items() if not isinstance(reply, ServerError)}
            session.sync.trim()
    if unasked := len(places) - len(replies):
        late = Gap("uses_unchecked", number=unasked, limit=seconds, cure="longer_timeout" if is_patient else "")
        session.note(late if deadline.cancelled_caught else Gap("uses_refused", number=unasked))
    await in_thread(_note_torn, session, await session.ctx.snapshot(), places)
    answers = await in_thread(lambda: {index: _locations(session, reply) for index, reply in replies.items()})
    return Found([answers.get(index) for index in range(len(places))])


async def hover(ctx: Context, at: Location) -> Found[str]:
    async def work(session: Session) -> Found[str]:
        session.require("textDocument/hover")
        contents = (await session.request("textDocument/hover", session.at(at)) or {}).get("contents") or []
        parts = contents if isinstance(contents, list) else [contents]
        text = "\n\n".join(part if isinstance(part, str) else part["value"] for part in parts).strip()
        if text:
            return Found([await in_thread(session.redacted, text, at.source)])
        session.note_blind_spots([at.source])
        return Found()

    return await ask(ctx, [at.source], work)


async def document_symbols(ctx: Context, source: Source) -> Found[Target]:
    warm(ctx, source)
    return await ask(ctx, [source], partial((await typed_module("symbols")).in_document, source))


async def workspace_symbols(ctx: Context, query: str, scope: str | None = None) -> Found[Target]:
    """From the server of each project in the scope. Servers match loosely, so the nearest names come first."""
    found: Found[Target] = await (await typed_module("symbols")).in_workspace(ctx, query, scope)
    return found


async def call_hierarchy(ctx: Context, at: Location) -> Found[Target]:
    warm(ctx, at.source)
    return await ask(ctx, [at.source], partial((await typed_module("symbols")).hierarchy_items, at))


async def outgoing_calls(ctx: Context, at: Location) -> Found[tuple[Target, list[Location]]]:
    """Each callee with the places where it is called. Callers come from references, which miss fewer."""
    warm(ctx, at.source)
    return await ask(ctx, [at.source], partial((await typed_module("symbols")).outgoing, at))


async def code_actions(ctx: Context, at: Location) -> Found[CodeAction]:
    """Quick fixes and refactorings for a span, from every server of the file."""
    return await ask(ctx, [at.source], partial((await typed_module("actions")).offered_actions, at))
