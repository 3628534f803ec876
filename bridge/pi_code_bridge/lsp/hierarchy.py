"""A server's call hierarchy."""

from typing import Any

from lsprotocol import types

from ..core.found import Found
from ..core.source import Location
from ..core.symbols import Target
from ..workspace.context import Context, in_thread
from .asking import ask
from .session import Session
from .symbols import target_of
from .typed import each, locate

Callee = tuple[Target, list[Location]]


async def _prepare(session: Session, at: Location) -> list[Any]:
    session.require("textDocument/prepareCallHierarchy")
    await session.loaded()
    return await session.request("textDocument/prepareCallHierarchy", session.at(at)) or []


def _targets(session: Session, reply: Any) -> list[Target]:
    return [target for item in each(reply, types.CallHierarchyItem) if (target := target_of(session, item.uri, item))]


def _callees(session: Session, caller_uri: str, reply: Any) -> list[Callee]:
    callees = []
    for call in each(reply, types.CallHierarchyOutgoingCall):
        if callee := target_of(session, call.to.uri, call.to):
            sites = filter(None, {locate(session, caller_uri, given) for given in call.from_ranges})
            callees.append((callee, sorted(sites, key=lambda site: site.span)))
    return callees


async def items(ctx: Context, at: Location) -> Found[Target]:
    async def work(session: Session) -> Found[Target]:
        return Found(await in_thread(_targets, session, await _prepare(session, at)))

    return await ask(ctx, [at.source], work)


async def outgoing(ctx: Context, at: Location) -> Found[Callee]:
    async def work(session: Session) -> Found[Callee]:
        if not (callers := await _prepare(session, at)):
            return Found.unavailable(f"{session.launch.name} sees no function at this position")
        callees: list[Callee] = []
        for item in callers:
            reply = await session.request("callHierarchy/outgoingCalls", {"item": item})
            callees += await in_thread(_callees, session, item["uri"], reply)
        return Found(sorted(callees, key=lambda callee: [site.span for site in callee[1]]))

    return await ask(ctx, [at.source], work)
