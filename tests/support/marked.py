"""A small project as one block of text, with named places in it.

    --- lib.py
    def ‹def›total(x): ...
    --- main.py
    ‹call›total(1)

`‹name›` marks the character after it. As an argument, `"‹def›"` becomes `lib.py:1:5`.
"""

import re
from textwrap import dedent

_MARK = re.compile(r"‹(\w*)›")


class Marked:
    def __init__(self, text):
        self.files, self.marks = {}, {}
        _, *parts = re.split(r"(?m)^--- (.+)\n", dedent(text))
        for path, content in zip(parts[::2], parts[1::2], strict=True):
            self.files[path] = _MARK.sub("", content)
            for mark in _MARK.finditer(content):
                lines = _MARK.sub("", content[: mark.start()]).split("\n")
                self.marks[mark[1]] = path, len(lines), len(lines[-1]) + 1

    def point(self, name=""):
        """`path:line:character`."""
        return "{}:{}:{}".format(*self.marks[name])

    def places(self, *names):
        """Each as `path:line`, as in `Answer.places`."""
        return ["{}:{}".format(*self.marks[name]) for name in names]

    def filled(self, args):
        return {
            key: _MARK.sub(lambda mark: self.point(mark[1]), value) if isinstance(value, str) else value
            for key, value in args.items()
        }


def files_of(text):
    return Marked(text).files
