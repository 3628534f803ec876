"""Which files a search covers."""

import os
from collections.abc import Sequence
from functools import lru_cache

from ...core.errors import BridgeError
from ...core.found import Found, merged, unique
from ...core.source import Source
from ...workspace.context import Context, in_thread
from ...workspace.files import Snapshot
from ...workspace.languages import language_of
from ...workspace.paths import is_inside, is_test, is_vendored
from ...workspace.tree import FileTree

Scopes = str | Sequence[str] | None


async def listing(ctx: Context, scope: str) -> Snapshot:
    """The project's files, or those of a folder that is outside it or ignored by it."""
    if is_inside(scope, ctx.workspace.root):
        snapshot, prefix = await ctx.snapshot(), os.path.join(scope, "")
        if scope == snapshot.root or any(path == scope or path.startswith(prefix) for path in snapshot.entries):
            return snapshot
    return await in_thread(FileTree(scope, watch=False).snapshot)


def scope_paths(ctx: Context, scopes: Scopes) -> tuple[str, ...]:
    """The default is the working directory."""
    return unique(map(ctx.existing, [scopes] if isinstance(scopes, str) else scopes or ["."]))


async def sources_in(ctx: Context, scopes: Scopes, code: bool = False) -> Found[Source]:
    """The text files of these files and folders, each once."""
    parts = []
    for scope in scope_paths(ctx, scopes):
        if os.path.isdir(scope):
            parts.append(await in_thread((await listing(ctx, scope)).sources, scope, None, code))
        else:
            parts.append(Found([await ctx.source(scope)]))
    if len(parts) == 1:
        return parts[0]
    found = merged(parts)
    return found.with_items({source.path: source for source in found.items}.values())


@lru_cache(maxsize=1 << 16)
def file_order(root: str, path: str) -> tuple[object, ...]:
    """The project's own code comes first, then its tests, its other files, and what is vendored."""
    relative = path.removeprefix(root).replace(os.sep, "/")
    return is_vendored(relative), language_of(path) is None, is_test(relative), path


def matching_glob(glob: str, folders: Sequence[str], sources: Found[Source]) -> Found[Source]:
    """As in ripgrep: with no slash it matches a name at any depth, and `!` excludes. Else it starts at a folder."""
    from wcmatch import glob as wildcards  # 30 ms that a search without a glob need not wait for

    pattern = glob.removeprefix("!").removeprefix("./").rstrip("/")
    pattern = pattern.lstrip("/") if "/" in pattern else f"**/{pattern}"
    flags = wildcards.GLOBSTAR | wildcards.BRACE | wildcards.DOTGLOB | wildcards.FORCEUNIX
    try:
        matcher = wildcards.compile([pattern, f"{pattern}/**"], flags=flags)
    except Exception as error:  # wcmatch exports no type for a pattern that expands too far
        raise BridgeError(f"Cannot use the glob `{glob}`: {error}") from None
    starts = {os.path.join(folder, "") for folder in folders}

    def wanted(source: Source) -> bool:
        relative = (source.path[len(start) :] for start in starts if source.path.startswith(start))
        return any(matcher.match(path.replace(os.sep, "/")) for path in relative) != glob.startswith("!")

    if not (kept := list(filter(wanted, sources.items))) and sources.items:
        raise BridgeError(f"The glob `{glob}` matches no file here, so nothing was searched. An example: **/*.py")
    return sources.with_items(kept)
