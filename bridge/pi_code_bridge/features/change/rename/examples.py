"""Go's examples, whose names say what they show. `go test` fails if that does not exist. It belongs in a thread."""

import os
import re
from collections.abc import Iterator

from ....analysis.inference import Inference
from ....core.source import Location, Span
from ....syntax.names import occurrences


def in_example_names(inference: Inference, name: Location) -> Iterator[Location]:
    """`Total` in `ExampleCart_Total_empty`, where a definition has the name."""
    if not name.path.endswith(".go") or not name.text[:1].isupper():
        return
    symbols = inference.catalog.facts(name.source).symbols
    if not (symbol := next((one for one in symbols if one.name_span == name.span and not one.local), None)):
        return
    start, folder = "Example" + "".join(f"{one}_" for one in symbol.parents), os.path.dirname(name.path)
    pattern = re.compile(rf"{re.escape(start + symbol.name)}(_\w+)?")
    for source in inference.namespaces.snapshot.containing(b"func Example", folder, "go").items:
        is_beside = os.path.dirname(source.path) == folder and source.path.endswith("_test.go")
        for example in inference.catalog.facts(source).symbols if is_beside else ():
            for whole in occurrences(source, example.name) if pattern.fullmatch(example.name) else ():
                offset = whole.start + len(start.encode())
                yield Location(source, Span(offset, offset + len(symbol.name.encode())))
