"""Plans in the user's cache, so that another process can apply one. A plan holds edits, and no copy of a file."""

import os
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgpack

from ...core.edits import FileEdit, TextEdit
from ...core.errors import BridgeError
from ...core.gaps import Gap
from ...core.source import Span
from ...core.words import clip
from ...workspace.cache import evict, private_folder
from ...workspace.context import Workspace

_FORMAT = 4
_KEPT_PLANS = 50
_KEPT_BYTES = 256 << 20


class StoredEdit(NamedTuple):
    old_path: str | None
    new_path: str | None
    digest: str  # of the text that the edits are for
    edits: tuple[TextEdit, ...]

    @staticmethod
    def of(file: FileEdit) -> "StoredEdit":
        source, path, edits = file
        return StoredEdit(source.path, path, source.digest, edits) if source else StoredEdit(None, path, "", edits)


class StoredPlan(NamedTuple):
    title: str
    files: Sequence[StoredEdit]
    gaps: Sequence[Gap]
    name: str  # of what is renamed or moved; a use of it that appears later makes the plan stale
    uses: dict[str, int]  # how often it stands in each code file
    folder: str = ""  # one that moves whole; a file that appears in it makes the plan stale

    @property
    def paths(self) -> list[str]:
        return [*dict.fromkeys(path for file in self.files for path in (file.old_path, file.new_path) if path)]


def save(workspace: Workspace, plan: StoredPlan) -> str:
    plan_id = f"plan-{secrets.token_hex(5)}"
    try:
        folder = private_folder(workspace.places.cache_dir, "plans")
        evict(folder, max_entries=_KEPT_PLANS - 1, max_bytes=_KEPT_BYTES)
        (folder / plan_id).write_bytes(msgpack.packb((_FORMAT, workspace.root, plan), unicode_errors="surrogateescape"))
    except OSError as error:
        raise BridgeError(f"The plan cannot be kept in {workspace.places.cache_dir}: {error.strerror}.") from None
    return plan_id


def _path(workspace: Workspace, plan_id: str) -> Path:
    return Path(workspace.places.cache_dir, "plans", plan_id if re.fullmatch(r"plan-[0-9a-f]+", plan_id) else "-")


def load(workspace: Workspace, plan_id: str) -> StoredPlan:
    unknown = BridgeError(f"There is no plan {clip(plan_id, 60)}.", cure="make_plan")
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
    title, files, gaps, name, uses, folder = fields
    return StoredPlan(title, [_edit(*file) for file in files], [_gap(gap) for gap in gaps], name, uses, folder)


def _edit(old_path: str | None, new_path: str | None, digest: str, edits: Any) -> StoredEdit:
    return StoredEdit(old_path, new_path, digest, tuple(TextEdit(Span(*span), data) for span, data in edits))


def _gap(fields: Any) -> Gap:
    return Gap(*fields[:-1])._replace(cause=fields[-1] and _gap(fields[-1]))


def spend(workspace: Workspace, plan_id: str) -> None:
    with suppress(OSError):  # the files no longer match the plan either
        os.truncate(_path(workspace, plan_id), 0)
