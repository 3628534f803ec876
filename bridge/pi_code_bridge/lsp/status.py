"""The state of every server that the project has files for, or that has run."""

from typing import Literal, NamedTuple

from ..core.found import Found, unique
from ..core.gaps import Gap
from ..workspace.context import Context
from .launch import Launch, extension_of
from .pool import Pool, Slot
from .routing import projects_in
from .selection import Selector

State = Literal["running", "starting", "stopped", "failed", "unavailable"]


class ServerStatus(NamedTuple):
    name: str  # empty where no server can serve the extensions
    state: State  # `stopped`: it starts when it is needed
    root: str
    version: str
    extensions: tuple[str, ...]
    error: Gap | None  # the last one; for `unavailable`, the cause and the cure
    command: tuple[str, ...] = ()
    note: Gap | None = None  # what it goes without, for lack of consent
    pid: int | None = None


def _describe(launch: Launch, slot: Slot | None) -> ServerStatus:
    server = slot.server if slot and slot.server and slot.server.alive else None
    trouble = Gap("project_trouble", detail=server.health) if server and server.health else None
    return ServerStatus(
        launch.name,
        slot.state if slot else "stopped",
        launch.root,
        server.version if server else "",
        launch.extensions,
        slot.error if slot and slot.error else trouble,
        tuple(launch.command),
        launch.restriction if launch.withheld else None,
        server.connection.process.pid if server else None,
    )


async def servers(ctx: Context, survey: bool = True) -> Found[ServerStatus]:
    """Starts nothing and asks the user nothing. The gaps are the mistakes in the settings.

    Without `survey`, only those that have been started.
    """
    projects = await projects_in(ctx, None, searchable=False) if survey else []
    slots = ctx.workspace.service(Pool).slots
    launches = {(launch.name, launch.root): launch for choice, _ in projects for launch in choice.launches}
    launches |= {key: slot.launch for key, slot in slots.items() if slot.state != "stopped"}
    rows = [_describe(launch, slots.get(key)) for key, launch in sorted(launches.items())]
    lacking: dict[Gap, list[str]] = {}
    for choice, paths in projects:
        for gap in choice.gaps:
            lacking.setdefault(gap, []).extend(map(extension_of, paths))
    rows += [ServerStatus("", "unavailable", "", "", unique(found), gap) for gap, found in lacking.items()]
    return Found(rows, (*ctx.config.gaps("lsp"), *mistakes(ctx)))


def mistakes(ctx: Context) -> list[Gap]:
    """Entries in the settings that can have no effect."""
    return Selector(ctx, False).mistakes()


def missing(ctx: Context, path: str) -> list[Gap]:
    """Why a file has no server, unless that is the user's own choice. Belongs in a thread."""
    selector = Selector(ctx, False)
    meant = [server for server in (*selector.configured, *selector.presets) if extension_of(path) in server.extensions]
    choice = selector.choose(path)
    if choice.launches or choice.wants_consent or any(map(selector.is_disabled, meant)):
        return []
    return [] if meant and all(server.preset.incidental for server in meant) else choice.gaps[:1]


async def restart(ctx: Context) -> int:
    """Stops every server, and says how many ran. Each starts again when it is needed."""
    ctx.client.consent = ctx.client.consent or None  # a refusal is asked about again
    return await ctx.workspace.service(Pool).restart()


def stop(ctx: Context, names: list[str]) -> None:
    """Stops the servers with one of these names or languages, each once the call that is using it is done."""
    pool = ctx.workspace.service(Pool)
    for slot in pool.slots.values():
        if slot.launch.name in names or slot.launch.preset.language in names:
            ctx.workspace.start(pool.retire, slot)
