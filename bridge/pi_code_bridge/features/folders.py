"""Folders with the files and lines that they hold."""

import os
from collections import Counter
from dataclasses import dataclass, field

from ..core.gaps import Gap
from ..core.source import Source
from ..workspace.files import MAX_TEXT_BYTES, Snapshot


@dataclass
class Folder:
    path: str
    folders: dict[str, "Folder"] = field(default_factory=dict)
    own: dict[str, int | None] = field(default_factory=dict)  # each file's lines; None where it is no text
    files: int = 0  # these two count all that is below it
    lines: int = 0


def folder_tree(snapshot: Snapshot, top: str) -> tuple[Folder, Counter[str], tuple[Gap, ...]]:
    """The tree, the number of files in each language, and the gaps. It belongs in a thread."""
    prefix, room = os.path.join(top, ""), MAX_TEXT_BYTES
    folders, languages = {top: Folder(top)}, Counter[str]()

    def folder_at(path: str) -> Folder:
        if path not in folders:
            parent, name = os.path.split(path)
            folders[path] = folder_at(parent).folders[name] = Folder(path)
        return folders[path]

    for path, entry in snapshot.entries.items():
        if path.startswith(prefix):
            parent, _, name = path.rpartition(os.sep)
            content = entry.content() if room > 0 else None
            room -= entry.size if isinstance(content, Source) else 0
            folder_at(parent or top).own[name] = content.line_count if isinstance(content, Source) else None
            if entry.language:
                languages[entry.language.label] += 1
    for folder in sorted(folders.values(), key=lambda folder: -len(folder.path)):
        folder.files = len(folder.own) + sum(child.files for child in folder.folders.values())
        folder.lines = sum(filter(None, folder.own.values())) + sum(child.lines for child in folder.folders.values())
    uncounted = [Gap("lines_not_counted", limit=MAX_TEXT_BYTES >> 20)] if room <= 0 else []
    return folders[top], languages, (*snapshot.gaps, *uncounted)
