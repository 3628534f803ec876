"""Whether the standard library or an installed package has a member of some name."""

import io
import os
import re
import sys
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import anyio

from .. import syntax
from ..core.errors import BridgeError
from ..core.found import unique
from ..core.symbols import Target
from ..core.usage import Call
from ..lsp.projects import package_folders
from ..syntax.names import whole_words
from ..syntax.surroundings import may_import
from ..workspace.cache import evict, private_folder, project_key
from ..workspace.context import Context, Workspace, concurrently, in_thread
from ..workspace.files import Snapshot, stamp_at
from ..workspace.languages import language_of
from ..workspace.process import run

_EVERYDAY = {
    name for kind in (str, bytes, list, dict, set, int, io.StringIO, re.Pattern, re.Match) for name in dir(kind)
}
# The standard modules whose objects reach a project through other code. Those of the rest need an import.
_WIDESPREAD = re.compile(
    "abc|argparse|array|ast|asyncio|builtins|collections|concurrent|contextlib|dataclasses|datetime|decimal|enum"
    "|fractions|functools|http|importlib|io|ipaddress|itertools|json|logging|numbers|os|pathlib|posix|queue|re|select"
    "|socket|sqlite3|ssl|subprocess|tempfile|thread|threading|time|types|typing|unittest|urllib|uuid|weakref|zoneinfo"
)
_SECONDS_FOR_A_CHANGE, _SECONDS_FOR_A_QUESTION = 40, 5  # to wait while the packages are first read
_KEPT = 20


class Member(NamedTuple):
    kind: str  # method, attribute or global
    fewest: float  # arguments
    most: float
    module: str


class Presence(NamedTuple):
    is_known: bool = False  # all that is installed has been read
    is_everyday: bool = False  # on a type that all code uses, such as a string or a list
    members: tuple[Member, ...] = ()

    @property
    def may_have_method(self) -> bool:
        return not self.is_known or any(one.kind == "method" for one in self.members)

    def rules_out(self, call: Call | None) -> bool:
        """No library has a member of the name that this use could mean."""
        if not self.is_known or not call or call.argument_list is None or any(one.spread for one in call.arguments):
            return self.is_known and not self.members
        return not any(one.fewest <= len(call.arguments) <= one.most for one in self.members)


def is_everyday(name: str) -> bool:
    return name in _EVERYDAY


class _Names:
    """Those of one state of one folder. `text` stays None if they cannot be read."""

    def __init__(self) -> None:
        self.read = anyio.Event()
        self.text: str | None = None


class Libraries:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: dict[str, _Names] = {}

    async def presence(self, ctx: Context, member: Target, is_question: bool = False) -> Presence:
        language, name = language_of(member.source.path), member.symbol.name
        if not language or not language.library_reader:
            return Presence()
        if is_everyday(name):
            return Presence(is_everyday=True)
        program = os.path.join(os.path.dirname(syntax.__file__), language.library_reader)
        folders = [[], *([folder] for folder in package_folders(ctx, member.source.path))]
        seconds = _SECONDS_FOR_A_QUESTION if is_question else _SECONDS_FOR_A_CHANGE
        texts = await concurrently(lambda arguments: self._names([program, *arguments], seconds), folders)
        standard, *installed = (_members(text or "", name) for text in texts)
        snapshot = await ctx.snapshot()
        members = await in_thread(_in_use, snapshot, language.family, standard)
        members += await in_thread(_depended_on, snapshot, "".join(filter(None, texts[1:])), list(chain(*installed)))
        return Presence(all(texts), members=tuple(members))

    async def _names(self, command: list[str], seconds: float) -> str | None:
        # Installing or removing a package changes its folder's stamp.
        key = project_key(ascii((sys.version, [(path, stamp_at(path)) for path in command])))
        if key not in self._known:
            self._known[key] = _Names()
            self._workspace.start(self._read, command, key)
        with anyio.move_on_after(seconds):
            await self._known[key].read.wait()
        return self._known[key].text

    async def _read(self, command: list[str], key: str) -> None:
        names, cache_dir = self._known[key], self._workspace.places.cache_dir
        with suppress(OSError, BridgeError):
            if (path := Path(cache_dir, "libraries", key)).exists():
                names.text = path.read_text("utf-8")
            elif not (
                done := await run([sys.executable, "-I", "-S", *command], os.path.dirname(command[0]))
            ).returncode:
                names.text = "\n" + done.stdout.decode(errors="replace")
                evict(folder := private_folder(cache_dir, "libraries"), max_entries=_KEPT)
                (draft := folder / f"{key}.{os.getpid()}").write_text(names.text, "utf-8")
                draft.replace(path)
        names.read.set()


def _members(text: str, name: str) -> list[Member]:
    lines = (line.split(" ", 3) for line in re.findall(rf"\n{re.escape(name)} (.*)", text))
    return [Member(kind, float(fewest), float(most), module.rstrip()) for kind, fewest, most, module in lines]


def _in_use(snapshot: Snapshot, family: str, standard: list[Member]) -> list[Member]:
    """Those that the project's code can come by."""

    @cache
    def is_in_use(module: str) -> bool:
        sources = snapshot.sources(family=family).items
        return bool(_WIDESPREAD.fullmatch(module)) or any(may_import(source, module) for source in sources)

    return [one for one in standard if is_in_use(one.module)]


def _depended_on(snapshot: Snapshot, names: str, installed: list[Member]) -> list[Member]:
    """Without those of the packages that the project neither mentions nor needs through another."""

    @cache
    def is_mentioned(word: str) -> bool:
        spellings = unique((word, word.replace("-", "_"), word.replace("-", "."), word.title()))
        found = ((one, snapshot.containing(one.encode(), code=False).items) for one in spellings)
        return any(whole_words(source, one) for one, sources in found for source in sources)

    @cache
    def leading_to(word: str) -> list[str]:
        return re.findall(rf"\n<{re.escape(word)} (\S+)", names)

    @cache
    def is_needed(module: str) -> bool:
        for word in (words := [module]):
            if is_mentioned(word):
                return True
            words += [one for one in leading_to(word) if one not in words]
        return not leading_to(module)  # no record says whose it is

    return [one for one in installed if is_needed(one.module)]
