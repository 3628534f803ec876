"""Which folder is the project, and how far beyond it a symlink may lead."""

import os

from .listing import home_folder, lists
from .paths import is_inside, nearest_with

_PROJECT_MARKERS = ("pyproject.toml", "package.json", "go.mod", "Cargo.toml")


def is_project(folder: str) -> bool:
    """The home folder is none, even as a repository."""
    marked = any(os.path.exists(os.path.join(folder, marker)) for marker in (".git", *_PROJECT_MARKERS))
    return marked and not is_inside(home_folder(), folder)


def may_follow(target: str, root: str) -> bool:
    """Whether to list what a symlink out of the root leads to. A clone brings its links, so few places qualify."""
    parent = os.path.dirname(root)
    if is_inside(root, target) or not is_inside(target, parent):
        return False
    names = target[len(parent) :].strip(os.sep).split(os.sep)
    if any(name.startswith(".") for name in names):
        return False
    # Beside a project in the home folder, or near the top of the disk, lies much that is no code.
    is_crowded = is_inside(home_folder(), parent) or os.path.dirname(parent) == parent
    return not is_crowded or is_project(os.path.join(parent, names[0]))


def project_root(cwd: str) -> str:
    """The repository or project that pi was started in, unless that ignores `cwd`."""
    for markers in ((".git",), _PROJECT_MARKERS):
        found = nearest_with(cwd, markers)
        if found and is_project(found) and (found == cwd or lists(found, cwd)):
            return found
    return cwd
