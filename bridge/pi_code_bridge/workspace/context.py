"""What lasts as long as the worker (`Workspace`), and as long as one call (`Context`)."""

import os
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar, TypeVarTuple

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup

from ..core.errors import BridgeError
from ..core.source import Source
from .client import Client
from .config import Config, ConfigFile, Scope, Topic, config_file, load_config
from .files import Snapshot
from .host import Host
from .log import open_log
from .paths import below, holds_credentials, is_test, is_vendored
from .reading import read_source
from .spelling import absolute, real_path
from .tree import FileTree

T = TypeVar("T")
U = TypeVar("U")
Ts = TypeVarTuple("Ts")
_modules: dict[str, ModuleType] = {}
_importing = threading.Lock()  # two threads that enter one package by different modules can deadlock


async def in_thread(work: Callable[[*Ts], T], *arguments: *Ts) -> T:
    """Keeps CPU and disk work off the pipe. An abort returns at once and lets the work finish for others."""
    return await anyio.to_thread.run_sync(work, *arguments, abandon_on_cancel=True)


async def load_module(name: str) -> ModuleType:
    """Imports it off the event loop."""

    def load() -> ModuleType:
        with _importing:
            return _modules.setdefault(name, import_module(name))

    return _modules.get(name) or await in_thread(load)


async def concurrently(work: Callable[[T], Awaitable[U]], values: Iterable[T]) -> list[U]:
    """`work` on all values at once, with results in order. The first failure ends the rest, and is raised bare."""
    results: dict[int, U] = {}

    async def one(index: int, value: T) -> None:
        results[index] = await work(value)

    try:
        async with anyio.create_task_group() as tasks:
            for index, value in enumerate(values):
                tasks.start_soon(one, index, value)
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    return [results[index] for index in range(len(results))]


@dataclass(frozen=True)
class Places:
    agent_dir: str
    cache_dir: str
    typescript_dir: str | None = None  # the bundled `typescript` npm package


class Workspace:
    def __init__(self, root: str, places: Places, tasks: TaskGroup, cleanup: AsyncExitStack) -> None:
        self.places = places
        self.root = root
        self.log_path = os.path.join(places.cache_dir, "worker.log")
        self.clients: list[Client] = []
        self.cleanup = cleanup  # unwound, with a deadline, before the tasks are cancelled
        self.tree = FileTree(self.root, cache_dir=places.cache_dir)
        self._tasks = tasks
        self._services: dict[object, Any] = {}
        self._calls: set[anyio.Event] = set()  # the end of each that is under way
        cleanup.callback(self.tree.close)

    def service(self, kind: Callable[["Workspace"], T]) -> T:
        """The one instance of a stateful engine or back end, made on first need."""
        if kind not in self._services:
            self._services.setdefault(kind, kind(self))
        instance: T = self._services[kind]
        return instance

    def start(self, work: Callable[[*Ts], Awaitable[object]], *arguments: *Ts) -> None:
        """Runs work that calls share, so that no abort ends it. A failure is logged and spares the worker."""

        async def guarded() -> None:
            try:
                await work(*arguments)
            except Exception:
                open_log(self.log_path).exception("background work failed")

        self._tasks.start_soon(guarded)

    @contextmanager
    def answering(self) -> Iterator[None]:
        self._calls.add(ended := anyio.Event())
        try:
            yield
        finally:
            self._calls.remove(ended)
            ended.set()

    async def idle(self) -> None:
        """Waits until no call is under way. Threads share the interpreter, so work that can wait would slow one."""
        while self._calls:
            await next(iter(self._calls)).wait()

    def connect(self, cwd: str, host: Host) -> Client:
        self.clients.append(client := Client(real_path(cwd), host))
        return client


class Context:
    def __init__(self, workspace: Workspace, client: Client, host: Host | None = None) -> None:
        """`host` ties what the client is told to this one call."""
        self.workspace = workspace
        self.client = client
        self.cwd = client.cwd
        self.host = host or client.host
        self.plans_a_change = False  # it then waits for answers that a question would go without
        self._snapshot: Snapshot | None = None
        self._named: set[str] = set()

    def config_file(self, topic: Topic, scope: Scope) -> ConfigFile:
        return config_file(topic, scope, self.workspace.places.agent_dir, self.cwd, self.workspace.root)

    def load_config(self) -> Config:
        scopes: tuple[Scope, ...] = ("global", "project")
        topics: tuple[Topic, ...] = ("lsp", "reader", "supi")
        return load_config([self.config_file(topic, scope) for scope in scopes for topic in topics])

    @cached_property
    def config(self) -> Config:
        return self.load_config()

    async def snapshot(self) -> Snapshot:
        """The project's files, no older than the start of this call."""
        if self._snapshot is None:
            self._snapshot = await in_thread(self.workspace.tree.snapshot)
        return self._snapshot

    def path(self, given: str) -> str:
        """The real path of one that a caller gave, in any form that pi's own tools take."""
        self._named.add(path := real_path(absolute(given, self.cwd), self.cwd))
        return path

    def new_path(self, given: str) -> str:
        """Where a file is to be put: the last part stays as typed, so that a move can change its case alone."""
        folder, name = os.path.split(os.path.abspath(absolute(given, self.cwd)))
        return os.path.join(real_path(folder, self.cwd), name)

    def may_show(self, path: str) -> bool:
        """The text of a file that holds credentials is shown only to a call that names the file."""
        return path in self._named or not holds_credentials(path)

    def existing(self, given: str) -> str:
        if not os.path.exists(path := self.path(given)):
            raise BridgeError(f"There is no file or folder {given}. Paths are relative to {self.cwd}.")
        return path

    async def source(self, given: str) -> Source:
        return await in_thread(read_source, self.existing(given))

    def relative(self, path: str) -> str:
        """The path as it is shown: relative inside the working directory, else absolute."""
        return below(path, self.cwd)

    def project_path(self, path: str) -> str:
        """The path from the project root, for `is_test` and `is_vendored`."""
        return below(path, self.workspace.root)

    def is_test_or_vendored(self, path: str) -> bool:
        return is_test(shown := self.project_path(path)) or is_vendored(shown)
