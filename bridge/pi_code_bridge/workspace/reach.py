"""Which files can see a file, in a folder that is no project but holds some, as a home folder does."""

import os
import re
from collections import defaultdict
from functools import cache

from ..core.source import Source
from .files import Entry, Snapshot
from .languages import family_of
from .manifests import SETTINGS_SUFFIXES, module_folders, modules
from .paths import is_inside
from .project import is_project


def narrowed(snapshot: Snapshot, path: str) -> Snapshot:
    """To the files of its project, and of each project that names one in reach.

    The files that are in no project count as one more, whose folder is the root.
    """
    root = snapshot.root
    if not is_inside(os.path.dirname(path), root):
        return snapshot

    @cache
    def project_of(folder: str) -> str:
        """The outermost."""
        if folder == root or not is_inside(folder, root):
            return root
        outer = project_of(os.path.dirname(folder))
        return folder if outer == root and is_project(folder) else outer

    projects: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in snapshot.entries.values():
        projects[project_of(os.path.dirname(entry.path))][entry.path] = entry
    if len(projects.keys() - {root}) < 2:
        return snapshot
    reached = [project_of(os.path.dirname(path))]
    for project in reached:
        names = _names_of(project, projects[project]) if project != root else _relative_name(root, path)
        linking = {
            project_of(os.path.dirname(link))
            for link, target in snapshot.links.items()
            if project_of(target) == project
        }
        others = [other for other in projects if other not in reached]
        reached += [o for o in others if o in linking or _mentions(projects[o], names, family_of(path))]
    return snapshot.with_entries({file: entry for project in reached for file, entry in projects[project].items()})


def _names_of(project: str, entries: dict[str, Entry]) -> set[str]:
    """What another project may call it in a manifest or an import."""
    declared = modules(project, module_folders(entries)).items
    names = {os.path.basename(project), *(module.name for module in declared)}
    # A Python package need not have the name that it is installed by.
    packages = {os.path.dirname(path) for path in entries if path.endswith(os.sep + "__init__.py")}
    tops = {os.path.basename(package) for package in packages if os.path.dirname(package) not in packages}
    imports = {f"{word} {top}" for top in tops - {"test", "tests"} for word in ("from", "import")}
    return names | {name.replace("-", "_") for name in names} | imports


def _relative_name(root: str, path: str) -> set[str]:
    """A file in no project has no name but its path."""
    return {"../" + os.path.splitext(os.path.relpath(path, root).split(os.sep)[0])[0]}


def _mentions(entries: dict[str, Entry], names: set[str], family: str | None) -> bool:
    words = {needle: re.compile(rb"(?<!\w)%s(?!\w)" % re.escape(needle)) for needle in map(os.fsencode, names)}
    for path, entry in entries.items():
        if path.endswith(SETTINGS_SUFFIXES) or (entry.language and entry.language.family == family):
            text = entry.content()
            if isinstance(text, Source) and any(text.holds(n) and word.search(text.data) for n, word in words.items()):
                return True
    return False
