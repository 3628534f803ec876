"""One question to one server: start it, bring it up to date, ask, and make sure that the disk held still."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import anyio

from ..core.found import Found, merged, unique
from ..core.gaps import Gap
from ..core.source import Source
from ..workspace.context import Context, in_thread, load_module
from ..workspace.log import open_log
from .adapters import adapter_of
from .adapters.base import Adapter
from .framing import ServerError
from .launch import Choice, Launch
from .pool import Pool, Slot
from .routing import choose_one, is_trusted
from .selection import Selector, Server
from .session import INNER_SHARE, Incapable, Session

T = TypeVar("T")
Work = Callable[[Session], Awaitable[Found[T]]]
_ATTEMPTS = 4


async def typed_module(name: str) -> Any:
    """One of this package that reads replies through lsprotocol, which takes 15 MB and most sessions never need."""
    return await load_module(f"{__package__}.{name}")


async def consult(ctx: Context, launch: Launch, sources: Sequence[Source], work: Work[T]) -> Found[T]:
    """Runs `work` with the sources open. Any trouble but `Incapable` makes the answer unavailable."""
    slot = ctx.workspace.service(Pool).slot(launch)
    try:
        with anyio.move_on_after(launch.seconds) as deadline:
            async with slot.lock:
                try:
                    return await _persist(ctx, slot, launch, sources, work)
                finally:
                    if slot.sync:
                        slot.sync.trim()
                    slot.used = time.monotonic()
                    late = deadline.deadline - anyio.current_time() <= launch.seconds * (1 - INNER_SHARE)
                    busy = slot.server and slot.server.initialized and (slot.server.working or not slot.server.ready)
                    slot.timeouts = slot.timeouts + 1 if late and not busy else 0
        reason = launch.timeout
        if slot.server and slot.server.signals_ready and not slot.server.ready:
            reason = Gap("timed_out_loading", cause=reason)
    except Incapable:
        raise
    except ServerError as error:
        health = slot.server.health if slot.server else ""
        reason = Gap("failed_with_trouble", detail=health, cause=error.gap) if health else error.gap
    except (LookupError, TypeError, ValueError, AttributeError, ExceptionGroup):
        open_log(ctx.workspace.log_path).exception("unreadable reply", server=launch.name)
        reason = Gap("malformed_reply")
    if not slot.failed:
        slot.error = reason
    return Found.unavailable(launch.says(reason))


async def _persist(ctx: Context, slot: Slot, launch: Launch, sources: Sequence[Source], work: Work[T]) -> Found[T]:
    """Asks again if the server died, or if the answer may rest on other content than ours."""
    extra: dict[str, Source] = {}
    for attempt in range(1, _ATTEMPTS + 1):
        inherited = slot.server if slot.state == "running" else None
        try:
            session = await _prepare(ctx, slot, launch, sources, retry=attempt > 1)
            for source in extra.values():
                session.server.show(source)
            found = await work(session)
        except ServerError:
            interrupted = slot.server and not slot.server.alive and (slot.server is inherited or slot.server.dismissed)
            if interrupted and attempt < _ATTEMPTS:
                continue
            raise
        changed = await in_thread(session.sync.overtaken, ctx)
        extra = {path: source for path, source in (extra | session.to_open).items() if path not in changed}
        if session.given.intersection(changed) or not (changed or session.to_open):
            break
    if unsure := unique((*changed, *session.to_open)):
        session.server.gaps.append(Gap("changed_during_call", unsure))
    if session.unreadable:
        session.note(Gap("named_unreadable", tuple(sorted(session.unreadable))))
    return replace(found, gaps=unique((*found.gaps, *session.server.gaps)), servers=(launch.name,))


async def _prepare(ctx: Context, slot: Slot, launch: Launch, sources: Sequence[Source], retry: bool) -> Session:
    pool = ctx.workspace.service(Pool)
    while True:
        sync = await pool.running(slot, launch)
        await sync.server.connection.until(lambda: sync.server.initialized)  # noqa: B023
        if sync.snapshot is None:
            for source in sources:  # a new server loads their project while we list the files
                sync.server.show(source)
        else:
            await sync.server.survey()
        shared = await ctx.snapshot() if slot.tree is ctx.workspace.tree and not retry else None
        drift = await in_thread(sync.drift, ctx, shared)
        if not drift.restart:
            break
        await pool.stop(slot)
    sync.catch_up(ctx, drift)
    session = Session(ctx, sync)
    for source in sources:
        session.show(source)
    return session


async def ask(ctx: Context, sources: Sequence[Source], work: Work[T], choice: Choice | None = None) -> Found[T]:
    """The answer of the first capable server for the first source. A linter's only adds to the next one's."""
    choice = choice or await choose_one(ctx, sources[0].path)
    gaps, lacks = [*choice.gaps, *ctx.config.gaps("lsp")], []
    answers: list[Found[T]] = []
    navigates = False

    async def noting_kind(session: Session) -> Found[T]:
        nonlocal navigates
        navigates = session.server.can("textDocument/definition")
        return await session.server.between_reloads(lambda: work(session))

    for launch in choice.launches:
        try:
            found = await consult(ctx, launch, sources, noting_kind)
        except Incapable as error:
            lacks.append(launch.says(error.gap))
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
    ctx: Context, sources: Sequence[Source], work: Work[T], unable: Gap, able: Callable[[type[Adapter]], bool]
) -> Found[T]:
    """By the file's own server; if that is known to be `unable`, by another that is installed, or else naming one."""
    choice = await choose_one(ctx, path := sources[0].path)
    selector = Selector(ctx, choice.wants_consent and await is_trusted(ctx))

    def is_able(server: Server | Launch) -> bool:
        return able(adapter_of(server.preset))

    own = [launch for launch in choice.launches if is_able(launch) or not launch.preset.name]
    others = await in_thread(selector.alternatives, path, is_able)
    needs = [need for other in others for need in other.needs]
    if needs and not own and not any(other.launches for other in others) and await is_trusted(ctx, needs):
        others = await in_thread(Selector(ctx, True).alternatives, path, is_able)
    spare = [launch for other in others for launch in other.launches if launch not in own]
    spare.sort(key=lambda launch: not launch.preset.by_default)
    if own or spare:
        return await ask(ctx, sources, work, Choice([*own, *spare], choice.gaps))
    lacks = [launch.says(unable) for launch in choice.launches]
    return Found.unavailable(*choice.gaps, *lacks, *(gap for other in others for gap in other.gaps))
