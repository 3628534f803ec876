"""Files and folders that are named by less than their path."""

import os

from ..core.errors import BridgeError
from ..core.found import Found, unique
from ..core.words import some
from ..workspace.context import Context, in_thread
from ..workspace.manifests import Module, module_folders, modules


async def all_modules(ctx: Context) -> Found[Module]:
    """Also those that no workspace declares, apart from fixtures and vendored ones."""
    entries = (await ctx.snapshot()).entries

    def find() -> Found[Module]:
        folders = [
            folder for folder in module_folders(entries) if not ctx.is_test_or_vendored(os.path.join(folder, "_"))
        ]
        return modules(ctx.workspace.root, folders)

    return await in_thread(find)


async def declared_folders(ctx: Context, name: str) -> list[str]:
    """The folders of the modules that a manifest calls so, in full or else after the last slash."""
    named = [m for m in (await all_modules(ctx)).items if name in (m.name, m.name.rpartition("/")[2])]
    return list(unique(module.folder for module in [m for m in named if m.name == name] or named))


async def paths_ending(ctx: Context, text: str) -> list[str]:
    """The project's files whose paths end so. Tests and vendored files count only where no other does."""
    ending, entries = os.sep + os.path.normpath(text), (await ctx.snapshot()).entries
    paths = await in_thread(lambda: sorted(path for path in entries if path.endswith(ending)))
    return [path for path in paths if not ctx.is_test_or_vendored(path)] or paths


async def module_paths(ctx: Context, name: str) -> list[str]:
    """The code files and folders that a name such as `pricing` or `shop.pricing` may be."""
    ending, entries = os.sep + name.replace(".", os.sep), (await ctx.snapshot()).entries

    def find() -> list[str]:
        near = [path for path, entry in entries.items() if ending in path and entry.language]
        paths = {path for path in near if os.path.splitext(path)[0].endswith(ending)}
        paths.update(path[: at + len(ending)] for path in near if (at := path.rfind(ending + os.sep)) >= 0)
        inside = sorted(path for path in paths if len(path) > len(ctx.workspace.root))
        return [path for path in inside if not ctx.is_test_or_vendored(os.path.join(path, ""))] or inside

    return await in_thread(find)


async def existing_path(ctx: Context, given: str) -> str:
    """As `Context.existing`, but the error names the files that end so."""
    if not os.path.exists(ctx.path(given)) and (paths := await paths_ending(ctx, given)):
        raise BridgeError(f"There is no file {given}. Did you mean {some([ctx.relative(p) for p in paths], 5)}?")
    return ctx.existing(given)
