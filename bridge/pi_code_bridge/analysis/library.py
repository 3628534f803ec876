"""Whether the standard library or an installed package has a member of some name."""

import io
import os
import re
import sys
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import anyio

from .. import syntax
from ..core.errors import BridgeError
from ..core.source import Source
from ..core.symbols import Target
from ..core.usage import Call
from ..lsp.projects import package_folders
from ..syntax.surroundings import may_import
from ..workspace.cache import evict, private_folder, project_key
from ..workspace.context import Context, Workspace, concurrently, in_thread
from ..workspace.languages import language_of
from ..workspace.process import run
from ..workspace.stamps import stamp_at
from .dependencies import Dependencies

_EVERYDAY = {
    name for kind in (str, bytes, list, dict, set, int, io.StringIO, re.Pattern, re.Match) for name in dir(kind)
}
_OF_NAMED_TUPLES = ("_asdict", "_field_defaults", "_fields", "_make", "_replace")
_SECONDS_FOR_A_CHANGE, _SECONDS_FOR_A_QUESTION = 40, 5  # to wait while the packages are first read
_KEPT = 20


class Member(NamedTuple):
    kind: str  # method, attribute or global
    fewest: float  # arguments
    most: float
    module: str  # the top-level one
    inner: tuple[str, ...] = ()  # for a global, the modules below that which may offer it


class Presence(NamedTuple):
    is_known: bool = False  # all that is installed has been read
    is_everyday: bool = False  # on a type that all code uses, such as a string or a list
    members: tuple[Member, ...] = ()
    for_tests: frozenset[str] = frozenset()  # the modules that only tests meet
    is_private: bool = False

    def seen_from(self, user: Source, is_test: bool) -> "Presence":
        """Code that reaches for a library's private member imports that library."""
        members = (one for one in self.members if is_test or one.module not in self.for_tests)
        return self._replace(
            members=tuple(one for one in members if not self.is_private or may_import(user, one.module))
        )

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
        dependencies = Dependencies(await ctx.snapshot(), member.source, "".join(filter(None, texts[1:])))

        def in_reach() -> Presence:
            members = [one for one in standard if dependencies.has_standard(one.module, one.kind == "global")]
            members += (one for one in chain(*installed) if dependencies.has(one.module, one.kind == "global"))
            if member.symbol.is_member:
                members = [one for one in members if one.kind != "global" or dependencies.holds(one.module, one.inner)]
            for_tests = {one.module for one in members if dependencies.is_for_tests(one.module)}
            is_private = name.startswith("_") and not name.endswith("_") and name not in _OF_NAMED_TUPLES
            return Presence(all(texts), members=tuple(members), for_tests=frozenset(for_tests), is_private=is_private)

        return await in_thread(in_reach)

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
    members = ((kind, float(fewest), float(most), path.rstrip().split(".")) for kind, fewest, most, path in lines)
    return [Member(kind, fewest, most, top, tuple(inner)) for kind, fewest, most, (top, *inner) in members]
