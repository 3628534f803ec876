"""Symbols of installed packages and the standard library, by dotted name. It belongs in a thread."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice

from ...core.source import Source, Span
from ...core.symbols import TYPE_KINDS, Target
from ...lsp.projects import library_folders
from ...workspace.context import Context
from ...workspace.files import Entry, Snapshot
from ...workspace.languages import LANGUAGES
from ..catalog import Catalog
from ..hierarchy import Hierarchy
from ..namespaces import External, Meaning, Namespaces, targets_among

_MAX_FILES = 20_000
_MAX_REDIRECTS = 4


def installed(ctx: Context, names: Sequence[str], redirects: int = 0) -> list[Target]:
    """`json.dumps`, `requests.Session.get` or `rxjs.Observable.pipe`."""
    for folder, language in library_folders(ctx) if len(names) > 1 else ():
        top = os.path.join(folder, names[0])
        own_file = (top + extension for extension in LANGUAGES[language].extensions)
        paths = [*islice(_files_below(top), _MAX_FILES), *filter(os.path.isfile, own_file)]
        if not paths:
            continue
        # The package alone, as if it were the project.
        snapshot = Snapshot(folder, {path: Entry(path, 0) for path in paths}, ())
        hierarchy = Hierarchy(ctx, Namespaces(ctx.workspace.service(Catalog), snapshot))
        importer = Source(os.path.join(folder, f"-{LANGUAGES[language].extensions[0]}"), b"")
        meanings: Sequence[Meaning] = [hierarchy.namespaces.module(importer, names[0], Span(0, 0))]
        for name in names[1:]:
            meanings = [inner for meaning in meanings for inner in _inside(hierarchy, meaning, name)]
        elsewhere = (
            one.name.split(".") for one in meanings if isinstance(one, External) and redirects < _MAX_REDIRECTS
        )
        if found := targets_among(meanings) or next(
            filter(None, (installed(ctx, one, redirects + 1) for one in elsewhere)), []
        ):
            return found
    return []


def _inside(hierarchy: Hierarchy, meaning: Meaning, name: str) -> Sequence[Meaning]:
    if isinstance(meaning, Target) and meaning.symbol.kind in TYPE_KINDS:
        return hierarchy.lookup(meaning, name)
    return hierarchy.namespaces.inside(meaning, name)


def _files_below(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = set(folders) - {"node_modules", "__pycache__"}
        yield from (os.path.join(folder, name) for name in names)
