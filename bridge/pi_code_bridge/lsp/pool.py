"""The life of servers: one for each name and root, started on need, replaced when outdated, stopped when idle."""

import time
from dataclasses import dataclass, field
from typing import Literal

import anyio

from ..workspace.context import Workspace, concurrently, in_thread
from ..workspace.log import open_log
from ..workspace.paths import is_inside
from ..workspace.tree import FileTree
from .client import Client
from .documents import Documents
from .framing import ServerError
from .ignored import IgnoredTree
from .selection import Launch

IDLE_SECONDS = 600
MAX_SERVERS = 8
_LULL_SECONDS = 0.5
_MAX_CRASHES = 3
_CRASH_MEMORY_SECONDS = 180


@dataclass(eq=False)
class Slot:
    """A server's place. Only the holder of `lock` talks to the server or replaces it."""

    launch: Launch
    tree: FileTree
    lock: anyio.Lock = field(default_factory=lambda: anyio.Lock(fast_acquire=True))
    client: Client | None = None
    documents: Documents | None = None
    used: float = 0
    crashes: list[float] = field(default_factory=list)
    timeouts: int = 0  # in a row
    error: str = ""
    failed: bool = False  # the last start or run ended badly

    @property
    def state(self) -> Literal["running", "starting", "stopped", "failed"]:
        if not self.client or not self.client.alive:
            return "failed" if self.failed else "stopped"
        return "running" if self.client.initialized else "starting"

    async def unused_for(self, seconds: float) -> None:
        while (remaining := seconds if self.lock.locked() else self.used + seconds - time.monotonic()) > 0:
            await anyio.sleep(remaining)


class Pool:
    def __init__(self, workspace: Workspace) -> None:
        self.slots: dict[tuple[str, str], Slot] = {}
        self.asking = anyio.Lock()
        self._workspace = workspace
        self._ignored: dict[tuple[str, tuple[str, ...]], FileTree] = {}
        self._footer: str | None = None
        workspace.cleanup.push_async_callback(self._close)

    def slot(self, launch: Launch) -> Slot:
        if (key := (launch.name, launch.root)) not in self.slots:
            listed = is_inside(launch.root, self._workspace.root)
            self.slots[key] = Slot(launch, self._workspace.tree if listed else FileTree(launch.repository))
        return self.slots[key]

    async def running(self, slot: Slot, launch: Launch) -> tuple[Client, Documents]:
        """The slot's server, started if need be. It may still be initializing."""
        slot.used = time.monotonic()
        if launch != slot.launch:
            await self.stop(slot)
            slot.launch, slot.crashes, slot.error = launch, [], ""
        if slot.client and (slot.client.dismissed or not slot.client.alive):
            self._note_crash(slot, slot.client.connection.ended or "exited")
            await self.stop(slot)
        if not (slot.client and slot.documents):
            slot.crashes = [when for when in slot.crashes if slot.used - when < _CRASH_MEMORY_SECONDS]
            if len(slot.crashes) >= _MAX_CRASHES:
                raise ServerError(f"{slot.error}; it failed {_MAX_CRASHES} times, so it rests until /lsp-restart")
            with anyio.CancelScope(shield=True):
                try:
                    slot.client = await Client.spawn(launch)
                except ServerError as error:
                    slot.error, slot.failed = str(error), True
                    raise
                slot.documents, slot.timeouts = Documents(slot.client, slot.tree, self._ignored_tree(slot)), 0
                slot.failed = False
                self._workspace.start(self._own, slot, slot.client)
            live = sorted((other for other in self.slots.values() if other.client), key=lambda other: other.used)
            for surplus in live[:-MAX_SERVERS]:
                self._workspace.start(self.retire, surplus)
        assert slot.client and slot.documents
        return slot.client, slot.documents

    def _ignored_tree(self, slot: Slot) -> FileTree:
        """Servers of one language share one."""
        if (key := (slot.tree.root, slot.launch.extensions)) not in self._ignored:
            self._ignored[key] = IgnoredTree(slot.tree, slot.launch.extensions)
            self._workspace.cleanup.callback(self._ignored[key].close)
        return self._ignored[key]

    async def stop(self, slot: Slot) -> None:
        client, slot.client, slot.documents = slot.client, None, None
        if client:
            await client.stop()
            self._show_footer()

    async def retire(self, slot: Slot) -> None:
        """Stops the server once the call that is using it is done."""
        async with slot.lock:
            await self.stop(slot)

    async def restart(self) -> int:
        """Stops every server at once and forgets its failures. Calls under way start theirs again."""

        async def reset(slot: Slot) -> None:
            if client := slot.client:
                client.dismissed = True
                if slot.lock.locked():  # a polite shutdown would make it refuse the call's requests
                    client.connection.end("was stopped")
                await client.stop()
            slot.crashes, slot.error, slot.failed = [], "", False

        stopped = sum(slot.state in ("running", "starting") for slot in self.slots.values())
        await concurrently(reset, list(self.slots.values()))
        self._show_footer()
        return stopped

    async def _own(self, slot: Slot, client: Client) -> None:
        """Runs for as long as the server does."""
        self._show_footer()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._attend, slot, client)
            await client.connection.run()
            tasks.cancel_scope.cancel()
        if slot.client is client:
            self._note_crash(slot, client.connection.ended)
            await client.stop()
            self._show_footer()

    async def _attend(self, slot: Slot, client: Client) -> None:
        try:
            await client.initialize()
        except ServerError as error:
            client.connection.end(str(error))
            await client.stop()
            return
        self._show_footer()
        await slot.unused_for(_LULL_SECONDS)
        if slot.documents:
            self._workspace.start(in_thread, slot.documents.list_ignored)
        await slot.unused_for(IDLE_SECONDS)
        self._workspace.start(self.retire, slot)

    def _note_crash(self, slot: Slot, reason: str) -> None:
        if slot.documents and slot.client and not slot.client.dismissed:
            slot.documents, slot.error, slot.failed = None, reason, True
            slot.crashes.append(time.monotonic())
            stderr = slot.client.connection.stderr.decode(errors="replace")
            open_log(self._workspace.log_path).warning(
                "server ended", server=slot.launch.name, reason=reason, stderr=stderr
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
        for slot in self.slots.values():
            if slot.tree is not self._workspace.tree:
                slot.tree.close()
