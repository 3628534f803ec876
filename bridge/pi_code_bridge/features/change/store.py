"""Plans in the user's cache, so that another process can apply one. A plan is bound to its project."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgpack

from ...core.errors import BridgeError
from ...core.gaps import Gap
from ...core.words import clip
from ...workspace.context import Workspace

_FORMAT = 2
_KEPT_PLANS = 50
_KEPT_BYTES = 256 << 20
_MAX_PLAN_BYTES = 64 << 20


class Step(NamedTuple):
    """What happens to one file."""

    old_path: str | None  # None: it is created
    new_path: str | None  # None: it is deleted
    before: bytes
    after: bytes

    @property
    def paths(self) -> list[str]:
        return [path for path in dict.fromkeys((self.old_path, self.new_path)) if path]


class StoredPlan(NamedTuple):
    title: str
    steps: list[Step]
    gaps: list[Gap]
    name: str  # of what is renamed or moved; a use of it that appears later makes the plan stale
    uses: dict[str, int]  # how often it stands in each code file


def private_folder(workspace: Workspace, name: str) -> Path:
    """It will hold copies of the user's source, so only the owner may enter."""
    folder = Path(workspace.places.cache_dir, name)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def pack(value: object) -> bytes:
    data: bytes = msgpack.packb(value, unicode_errors="surrogateescape")
    return data


def save(workspace: Workspace, plan: StoredPlan) -> str:
    plan_id, data = f"plan-{secrets.token_hex(5)}", pack((_FORMAT, workspace.root, plan))
    if len(data) > _MAX_PLAN_BYTES:
        raise BridgeError(f"The plan holds over {_MAX_PLAN_BYTES >> 20} MB of text. Change fewer files at once.")
    try:
        folder = private_folder(workspace, "plans")
        _prune(folder)
        (folder / plan_id).write_bytes(data)
    except OSError as error:
        raise BridgeError(f"The plan cannot be kept in {workspace.places.cache_dir}: {error.strerror}.") from None
    return plan_id


def _prune(folder: Path) -> None:
    with suppress(FileNotFoundError):  # another process is doing the same
        room = _KEPT_BYTES
        for rank, entry in enumerate(sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime_ns), 1):
            room -= entry.stat().st_size
            if rank >= _KEPT_PLANS or room < 0:
                os.unlink(entry)


def _path(workspace: Workspace, plan_id: str) -> Path:
    return Path(workspace.places.cache_dir, "plans", plan_id if re.fullmatch(r"plan-[0-9a-f]+", plan_id) else "-")


def load(workspace: Workspace, plan_id: str) -> StoredPlan:
    unknown = BridgeError(f"There is no plan {clip(plan_id, 60)}. Make one with code_refactor_plan.")
    try:
        if not (data := _path(workspace, plan_id).read_bytes()):
            raise BridgeError(f"{plan_id} has been applied already, and a plan applies once.")
        version, root, fields = msgpack.unpackb(data, use_list=False, unicode_errors="surrogateescape")
    except (OSError, ValueError):
        raise unknown from None
    if version != _FORMAT:
        raise unknown
    if root != workspace.root:
        raise BridgeError(f"{plan_id} was made for the project {root}. Apply it there, or make a plan here.")
    plan = StoredPlan(*fields)
    return plan._replace(steps=[Step(*step) for step in plan.steps], gaps=[*map(_gap, plan.gaps)])


def _gap(fields: Any) -> Any:
    return fields and (fields if isinstance(fields, str) else Gap(*fields[:-1])._replace(cause=_gap(fields[-1])))


def spend(workspace: Workspace, plan_id: str) -> None:
    with suppress(OSError):  # the files no longer match the plan either
        os.truncate(_path(workspace, plan_id), 0)
