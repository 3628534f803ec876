"""The code that may load a module by a name that it puts together. It belongs in a thread."""

import os
import re
from collections.abc import Iterator

from ..core.found import unique
from ..core.source import Location, Source, Span
from ..syntax.import_text import computed_loads
from ..syntax.imports.spelling import dotted_name
from ..syntax.moving.dotted_names import LOADING_WORDS, computed_imports, loads_by_name
from ..workspace.languages import family_of
from ..workspace.paths import is_inside
from .namespaces import Namespaces

_LOADING = {"python": LOADING_WORDS, "javascript": ("require(", "import(")}
_NEAR = 200  # bytes of a setting's entry


def computed_loaders(namespaces: Namespaces, module: Source) -> Iterator[Location]:
    """Those whose written part fits it, as `f"plugins.{name}"` and `"./plugins/" + name` do."""
    snapshot, family = namespaces.snapshot, family_of(module.path)
    holding = (snapshot.containing(word.encode(), family=family).items for word in _LOADING.get(family or "", ()))
    name = dotted_name(snapshot, module.path) if family == "python" else None
    for source in unique(source for sources in holding for source in sources if source != module):
        if name:
            facts = namespaces.catalog.facts(source)  # a file that is not parsed may load anything
            spans = [Span(0, 0)] if facts.problem else list(computed_imports(source, facts, name, None))
        else:
            spans = [span for span, start in computed_loads(source, module.path) if start]
        yield from (Location(source, span) for span in spans)


def loaders_above(namespaces: Namespaces, module: Source) -> Iterator[Location]:
    """Those in the folders above a Python module, whatever names they are given."""
    for word in map(str.encode, LOADING_WORDS):
        for source in namespaces.snapshot.containing(word, family="python").items:
            if is_inside(module.path, os.path.dirname(source.path)):
                yield from (Location(source, Span(*one.span())) for one in re.finditer(re.escape(word), source.data))


def is_named_in_a_string(namespaces: Namespaces, module: Source) -> bool:
    name = dotted_name(namespaces.snapshot, module.path)
    quoted = (f"{quote}{name}{quote}".encode() for quote in "'\"" if name)
    return any(namespaces.snapshot.containing(text, code=False).items for text in quoted)


def is_listed_with(namespaces: Namespaces, name: Location, module: Source) -> bool:
    """The name's table or entry also spells the Python module, as in `{"Cart": "shop.cart"}`."""
    (source, span), dotted = name, dotted_name(namespaces.snapshot, module.path)
    if not dotted or not source.holds(os.fsencode(dotted.rpartition(".")[2])):
        return False
    whole = re.escape(dotted.encode())
    if family_of(source.path) != "python":
        pattern = re.compile(rb"(?<![\w./])%s(?![\w.:/])" % whole)
        return "." in dotted and pattern.search(source.data, max(0, span.start - _NEAR), span.end + _NEAR) is not None
    if is_inside(module.path, os.path.dirname(source.path)) and loads_by_name(source):
        whole = rb"(?:%s|[\w.]*\b%s)" % (whole, re.escape(dotted.rpartition(".")[2].encode()))
    elif "." not in dotted and not loads_by_name(source):
        return False
    table = namespaces.catalog.facts(source).enclosing(span.start)
    within = table.span if table else source.line_span(name.line)
    spellings = re.compile(rb"""["']%s["']""" % whole).finditer(source.data, *within)
    return any(not Span(*one.span()).covers(span) for one in spellings)
