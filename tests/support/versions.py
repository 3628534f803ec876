"""A project before and after a change, as one block of marked-up text in which `«old¦new»` is what differs."""

import re

from .marked import files_of

_CHANGE = re.compile(r"(?s)«(.*?)¦(.*?)»")


def versions(text, line_end="\n"):
    files = files_of(text)
    return [
        {path: _CHANGE.sub(version, content).replace("\n", line_end) for path, content in files.items()}
        for version in (r"\1", r"\2")
    ]
