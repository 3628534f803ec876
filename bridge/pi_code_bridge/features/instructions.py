"""The instruction files, such as AGENTS.md, that apply to a folder."""

import os

from ..core.found import Found, unique
from ..core.source import Source
from ..workspace.context import Context
from ..workspace.paths import ancestors, is_inside
from ..workspace.reading import Unreadable, read_source


def instruction_files(ctx: Context, folder: str) -> Found[Source]:
    """Shallowest first. A link that leads out of the project is not followed. It belongs in a thread."""
    root, names = ctx.workspace.root, ctx.config.workflow.instructionFileNames
    folders = reversed([above for above in ancestors(folder) if is_inside(above, root)])
    paths = (os.path.join(above, name) for above in folders for name in names)
    sources, gaps = [], []
    for path in unique(os.path.realpath(path) for path in paths if os.path.isfile(path)):
        try:
            if not is_inside(path, root):
                raise Unreadable(path, "it is outside the project")
            sources.append(read_source(path))
        except Unreadable as error:
            gaps.append(error.gap)
    return Found(sources, tuple(gaps))
