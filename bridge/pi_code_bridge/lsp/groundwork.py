"""What a server's row asks for before it starts: a safety check, and files of its own in the cache."""

import os
import shutil
import tempfile
from contextlib import suppress

import rignore

from ..workspace.context import in_thread
from ..workspace.process import run
from .framing import ServerError
from .selection import HOW_TO_ALLOW, Launch
from .toolchain import first_in, link_or_copy


async def lay_groundwork(launch: Launch) -> None:
    preset = launch.preset
    if launch.restricted and preset.unsafe_files:
        await in_thread(_refuse_unsafe_files, launch)
    if original := first_in([launch.root], *preset.copies):
        os.makedirs(launch.cache, exist_ok=True)
        await in_thread(shutil.copyfile, original, os.path.join(launch.cache, os.path.basename(original)))
    if mirror := preset.mirror:
        top = os.fsdecode((await run(mirror["command"], launch.root, launch.env, seconds=20)).stdout).strip()
        if top and os.path.isdir(folder := os.path.join(top, mirror["folder"])):
            await in_thread(_mirror, folder, os.path.join(launch.cache, "mirror"), mirror["without"])


def _refuse_unsafe_files(launch: Launch) -> None:
    unsafe_files = launch.preset.unsafe_files
    names = {name.partition("/")[0] for name in unsafe_files}
    # Ignore rules are the repository's own, so they must not hide anything from this search.
    rules = dict.fromkeys(["ignore_hidden", "read_ignore_files", "read_git_ignore", "read_git_exclude"], False)
    for path in rignore.walk(launch.repository, overrides=["!.git"], **rules):  # type: ignore[arg-type]
        if path.name.lower() in names and (unsafe := first_in([str(path.parent)], *unsafe_files)):
            cause = f"{os.path.relpath(unsafe, launch.repository)} can make it run the repository's programs"
            raise ServerError(f"was not started: {cause}, and this project is not trusted; {HOW_TO_ALLOW}")


def _mirror(folder: str, mirror: str, without: str) -> None:
    status = os.stat(folder)
    marker = f"of-{status.st_ino}-{status.st_mtime_ns}"
    if os.path.exists(os.path.join(mirror, marker)):
        return
    os.makedirs(os.path.dirname(mirror), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(mirror)) as scratch:
        draft = os.path.join(scratch, "draft")
        shutil.copytree(folder, draft, copy_function=link_or_copy)
        with suppress(FileNotFoundError):
            os.replace(os.path.join(draft, without), os.path.join(draft, marker))
        shutil.rmtree(mirror, ignore_errors=True)
        with suppress(OSError):  # another worker was quicker
            os.rename(draft, mirror)
