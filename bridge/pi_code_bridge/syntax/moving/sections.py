"""The parts of a file that comments mark for a tool to cut out."""

import re
from collections.abc import Iterator

from ...core.source import Source, Span

# As in `# [START name]`, `# --8<-- [start:name]`, `// BEGIN name` and `###{name`.
_START = re.compile(rb"(?m)^(?:#|//)[^\w\n]*(?:\{|(?:START|BEGIN)[ :_-]+|\[start:)([\w-]+)[^\w\n]*$")
_END = re.compile(rb"(?m)^(?:#|//)[^\w\n]*(?:\}|END\b|\[end:)")


def marked_sections(source: Source) -> Iterator[tuple[str, Span]]:
    """Each with its label."""
    for start in _START.finditer(source.data):
        if end := _END.search(source.data, start.end()):
            yield start[1].decode(), Span(start.end(), end.start())
