"""The life of servers: one for each name and root, started on need, replaced when outdated, stopped when idle."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import anyio

from ..core.errors import BridgeError
from ..core.gaps import Gap
from ..workspace.cache import private_folder
from ..workspace.context import Workspace, concurrently, in_thread
from ..workspace.log import open_log
from ..workspace.paths import is_inside
from ..workspace.process import spawn
from ..workspace.tree import FileTree
from .adapters import adapter_of
from .adapters.base import Adapter
from .framing import ServerError
from .launch import Launch
from .sync import Sync
from .unlisted import UnlistedTree

IDLE_SECONDS = 600
MAX_SERVERS = 8
_LULL_SECONDS = 0.5
_MAX_CRASHES = 3
_TIMEOUTS_BEFORE_RESTART = 2
_CRASH_MEMORY_SECONDS = 180


@dataclass(eq=False)
class Slot:
    """A server's place. Only the holder of `lock` talks to the server or replaces it."""

    launch: Launch
    tree: FileTree
    lock: anyio.Lock = field(default_factory=lambda: anyio.Lock(fast_acquire=True))
    sync: Sync | None = None
    used: float = 0
    crashes: list[float] = field(default_factory=list)
    timeouts: int = 0  # in a row
    error: Gap | None = None
    failed: bool = False  # the last start or run ended badly

    @property
    def server(self) -> Adapter | None:
        return self.sync.server if self.sync else None

    @property
    def state(self) -> Literal["running", "starting", "stopped", "failed"]:
        if not self.server or not self.server.alive:
            return "failed" if self.failed else "stopped"
        return "running" if self.server.initialized else "starting"

    async def unused_for(self, seconds: float) -> None:
        while (remaining := seconds if self.lock.locked() else self.used + seconds - time.monotonic()) > 0:
            await anyio.sleep(remaining)


class Pool:
    def __init__(self, workspace: Workspace) -> None:
        self.slots: dict[tuple[str, str], Slot] = {}
        self.asking = anyio.Lock()
        self._workspace = workspace
        self._unlisted: dict[tuple[str, tuple[str, ...]], UnlistedTree] = {}
        self._footer: str | None = None
        workspace.cleanup.push_async_callback(self._close)

    def slot(self, launch: Launch) -> Slot:
        if (key := (launch.name, launch.root)) not in self.slots:
            listed = is_inside(launch.root, self._workspace.root)
            self.slots[key] = Slot(launch, self._workspace.tree if listed else FileTree(launch.repository))
        return self.slots[key]

    async def running(self, slot: Slot, launch: Launch) -> Sync:
        """The slot's server, started if need be. It may still be initializing."""
        slot.used = time.monotonic()
        if launch != slot.launch:
            await self.stop(slot)
            slot.crashes, slot.error = [], None
        slot.launch = launch
        if slot.server and not slot.server.alive:
            self._note_crash(slot, slot.server)
        if slot.server and (slot.server.dismissed or slot.failed or slot.timeouts >= _TIMEOUTS_BEFORE_RESTART):
            await self.stop(slot)
        if not slot.sync:
            slot.crashes = [when for when in slot.crashes if slot.used - when < _CRASH_MEMORY_SECONDS]
            if len(slot.crashes) >= _MAX_CRASHES:
                raise ServerError(Gap("server_resting", number=_MAX_CRASHES, cause=slot.error))
            with anyio.CancelScope(shield=True):
                try:
                    server = await self._spawn(launch)
                except ServerError as error:
                    slot.error, slot.failed = error.gap, True
                    raise
                slot.sync = Sync(server, slot.tree, partial(self._unlisted_tree, slot))
                slot.timeouts, slot.failed = 0, False
                self._workspace.start(self._own, slot, slot.sync)
            live = sorted((other for other in self.slots.values() if other.sync), key=lambda other: other.used)
            for surplus in live[:-MAX_SERVERS]:
                self._workspace.start(self.retire, surplus)
        assert slot.sync
        slot.sync.server.launch = launch  # its timeout may differ
        return slot.sync

    async def _spawn(self, launch: Launch) -> Adapter:
        adapter = adapter_of(launch.preset)
        with suppress(OSError):
            private_folder(self._workspace.places.cache_dir, "servers")
        try:
            await adapter.prepare(launch)
            return adapter(launch, await spawn(launch.command, launch.cwd, launch.env))
        except (OSError, ValueError, BridgeError) as error:
            raise ServerError(Gap("not_started", detail=str(error))) from None

    def _unlisted_tree(self, slot: Slot, folder: str) -> UnlistedTree:
        """Servers of one language share one."""
        if (key := (folder, slot.launch.read_extensions)) not in self._unlisted:
            self._unlisted.setdefault(key, UnlistedTree(folder, slot.launch.read_extensions, slot.tree))
        return self._unlisted[key]

    async def stop(self, slot: Slot) -> None:
        server, slot.sync = slot.server, None
        if server:
            await server.stop()
            self._show_footer()

    async def retire(self, slot: Slot) -> None:
        """Stops the server once the call that is using it is done."""
        async with slot.lock:
            await self.stop(slot)

    async def restart(self) -> int:
        """Stops every server at once and forgets its failures. Calls under way start theirs again."""

        async def reset(slot: Slot) -> None:
            if server := slot.server:
                server.dismissed = True
                if slot.lock.locked():  # a polite shutdown would make it refuse the call's requests
                    server.connection.end(Gap("server_stopped"))
                await server.stop()
            slot.crashes, slot.error, slot.failed = [], None, False

        stopped = sum(slot.state in ("running", "starting") for slot in self.slots.values())
        await concurrently(reset, list(self.slots.values()))
        self._show_footer()
        return stopped

    async def _own(self, slot: Slot, sync: Sync) -> None:
        """Runs for as long as the server does."""
        self._show_footer()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._attend, slot, sync)
            await sync.server.connection.run()
            tasks.cancel_scope.cancel()
        if slot.sync is sync:
            self._note_crash(slot, sync.server)
            await sync.server.stop()
            self._show_footer()

    async def _attend(self, slot: Slot, sync: Sync) -> None:
        try:
            await sync.server.initialize()
        except ServerError as error:
            sync.server.connection.end(error.gap)
            await sync.server.stop()
            return
        self._show_footer()
        await slot.unused_for(_LULL_SECONDS)
        await self._workspace.idle()
        self._workspace.start(in_thread, sync.list_unlisted)
        await slot.unused_for(IDLE_SECONDS)
        self._workspace.start(self.retire, slot)

    def _note_crash(self, slot: Slot, server: Adapter) -> None:
        if not (slot.failed or server.dismissed):
            slot.error, slot.failed = server.connection.ended or server.connection.exit_reason(), True
            slot.crashes.append(time.monotonic())
            stderr = server.connection.stderr.decode(errors="replace")
            open_log(self._workspace.log_path).warning(
                "server ended", server=slot.launch.name, reason=slot.error.kind, stderr=stderr
            )

    def _show_footer(self) -> None:
        marks = {"running": "", "starting": " (starting)", "failed": " (failed)"}
        names = {slot.launch.name + marks[slot.state] for slot in self.slots.values() if slot.state in marks}
        if (footer := f"LSP: {', '.join(sorted(names))}" if names else None) != self._footer:
            self._footer = footer
            for client in self._workspace.clients:
                client.host.status("lsp", footer)

    async def _close(self) -> None:
        await concurrently(self.stop, list(self.slots.values()))
        for tree in {*self._unlisted.values(), *(slot.tree for slot in self.slots.values())} - {self._workspace.tree}:
            tree.close()
