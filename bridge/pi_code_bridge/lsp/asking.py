"""One question to one server: start it, bring it up to date, ask, and make sure that the disk held still."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import anyio

from ..core.found import Found, merged, unique
from ..core.source import Source
from ..core.words import some
from ..workspace.context import Context, in_thread
from ..workspace.log import open_log
from . import dependencies
from .framing import ServerError
from .pool import Pool, Slot
from .presets import Preset
from .routing import choose, is_trusted
from .selection import Choice, Launch, Selector
from .session import INNER_SHARE, Incapable, Session, timeout_of

T = TypeVar("T")
Work = Callable[[Session], Awaitable[Found[T]]]
_ATTEMPTS = 4
_TIMEOUTS_BEFORE_RESTART = 2


async def consult(
    ctx: Context, launch: Launch, sources: Sequence[Source], work: Work[T], opened: int | None = None
) -> Found[T]:
    """Runs `work` with the sources, or the first few, `opened`. Trouble but `Incapable` makes it unavailable."""
    slot = ctx.workspace.service(Pool).slot(launch)
    try:
        with anyio.move_on_after(launch.seconds) as deadline:
            async with slot.lock:
                try:
                    if await _is_spent(ctx, slot, sources):
                        await ctx.workspace.service(Pool).stop(slot)
                    found = await _persist(ctx, slot, launch, sources[:opened], work)
                finally:
                    if slot.documents:
                        slot.documents.trim()
                    slot.used = time.monotonic()
                    late = deadline.deadline - anyio.current_time() <= launch.seconds * (1 - INNER_SHARE)
                    busy = slot.client and slot.client.initialized and (slot.client.working or not slot.client.ready)
                    slot.timeouts = slot.timeouts + 1 if late and not busy else 0
                return found
        loading = launch.preset.ready == "status" and slot.client and not slot.client.ready
        reason = timeout_of(launch) + "; it is still loading the project, so ask again later" * bool(loading)
    except Incapable:
        raise
    except ServerError as error:
        reason = str(error) + (f"; it reports: {slot.client.health}" if slot.client and slot.client.health else "")
    except (LookupError, TypeError, ValueError, AttributeError, ExceptionGroup):
        open_log(ctx.workspace.log_path).exception("unreadable reply", server=launch.name)
        reason = "sent a reply that breaks the protocol"
    if not slot.failed:
        slot.error = reason
    return Found.unavailable(f"{launch.name} {reason}")


async def _is_spent(ctx: Context, slot: Slot, sources: Sequence[Source]) -> bool:
    """It hangs, or has read dependencies that have changed since, which no message makes every server read again."""
    if slot.timeouts >= _TIMEOUTS_BEFORE_RESTART:
        return True
    if not (slot.client and slot.documents and slot.documents.outlived(ctx)):
        return False
    return await in_thread(dependencies.have_changed, slot.client, sources, slot.tree.root)


async def _persist(ctx: Context, slot: Slot, launch: Launch, sources: Sequence[Source], work: Work[T]) -> Found[T]:
    """Asks again if the server died, or if the answer may rest on other content than ours."""
    extra: dict[str, Source] = {}
    for attempt in range(1, _ATTEMPTS + 1):
        inherited = slot.client if slot.state == "running" else None
        try:
            session = await _prepare(ctx, slot, launch, sources, retry=attempt > 1)
            for source in extra.values():
                session.documents.show(source)
            found = await work(session)
        except ServerError:
            interrupted = slot.client and not slot.client.alive and (slot.client is inherited or slot.client.dismissed)
            if interrupted and attempt < _ATTEMPTS:
                continue
            raise
        documents = session.documents
        documents.unlisted = session.unlisted | documents.unlisted
        changed = await in_thread(documents.overtaken)
        extra = {path: source for path, source in (extra | session.to_open).items() if path not in changed}
        if session.given.intersection(changed) or not (changed or session.to_open):
            break
    if unsure := [ctx.relative(path) for path in unique((*changed, *session.to_open))]:
        session.gaps.append(f"{some(unsure)} changed during this call; ask again")
    return replace(found, gaps=unique((*found.gaps, *session.all_gaps())), servers=(launch.name,))


async def _prepare(ctx: Context, slot: Slot, launch: Launch, sources: Sequence[Source], retry: bool) -> Session:
    pool = ctx.workspace.service(Pool)
    while True:
        client, documents = await pool.running(slot, launch)
        await client.connection.until(lambda: client.initialized)  # noqa: B023
        if documents.snapshot is None:
            for source in sources:  # a new server loads their project while we list the files
                documents.show(source)
        shared = await ctx.snapshot() if slot.tree is ctx.workspace.tree and not retry else None
        drift = await in_thread(documents.drift, shared, documents.outlived(ctx))
        if not drift.restart:
            break
        await pool.stop(slot)
    documents.catch_up(drift)
    session = Session(ctx, launch, client, documents)
    for source in sources:
        session.show(source)
    return session


async def undisturbed(work: Callable[[Session], Awaitable[T]], session: Session) -> T:
    """A server that reports its status answers nothing while it loads, and any file event can set it loading."""
    client, gaps = session.client, session.gaps
    if session.preset.ready != "status":
        return await work(session)
    for _ in range(_ATTEMPTS):
        await client.connection.until(lambda: client.ready)
        reloads, session.gaps = client.reloads, list(gaps)
        try:
            found = await work(session)
        except ServerError:
            if client.reloads == reloads:
                raise
        if client.reloads == reloads:
            return found
    raise ServerError("keeps reloading the project; ask again later")


async def ask(ctx: Context, sources: Sequence[Source], work: Work[T], choice: Choice | None = None) -> Found[T]:
    """The answer of the first capable server for the first source. A linter's only adds to the next one's."""
    choice = choice or (await choose(ctx, [sources[0].path]))[1][0]
    gaps, lacks = [*choice.gaps, *ctx.config.problems.get("lsp", ())], []
    answers: list[Found[T]] = []
    navigates = False

    async def noting_kind(session: Session) -> Found[T]:
        nonlocal navigates
        navigates = session.client.can("textDocument/definition")
        return await undisturbed(work, session)

    for launch in choice.launches:
        try:
            found = await consult(ctx, launch, sources, noting_kind)
        except Incapable as error:
            lacks.append(f"{launch.name} {error}")
            continue
        if not found.available:
            gaps += found.gaps
            continue
        answers = [*(answer for answer in answers if answer.items), found]
        if navigates:
            break
    if not answers:
        return Found.unavailable(*unique((*gaps, *lacks)))
    found = merged(answers)
    return replace(found, gaps=unique((*found.gaps, *gaps)))


async def ask_any(
    ctx: Context, sources: Sequence[Source], work: Work[T], task: str, able: Callable[[Preset], bool]
) -> Found[T]:
    """By the file's own server; if that is known not to do it, by another that is installed, or else naming one."""
    selector, (choice,) = await choose(ctx, [path := sources[0].path])
    own = [launch for launch in choice.launches if able(launch.preset) or not launch.preset.name]
    others = [pair for pair in await in_thread(selector.alternatives, path) if able(pair[0].preset)]
    needs = [need for _, other in others for need in other.needs]
    if needs and not own and not any(other.launches for _, other in others) and await is_trusted(ctx, needs):
        trusted = Selector(ctx, True)
        others = [pair for pair in await in_thread(trusted.alternatives, path) if able(pair[0].preset)]
    spare = [launch for _, other in others for launch in other.launches if launch not in own]
    spare.sort(key=lambda launch: not launch.preset.by_default)
    if own or spare:
        return await ask(ctx, sources, work, Choice([*own, *spare], choice.gaps))
    unable = [f"{launch.name} cannot {task}" for launch in choice.launches]
    return Found.unavailable(*choice.gaps, *unable, *(gap for _, other in others for gap in other.gaps))
