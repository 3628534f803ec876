"""Code that reaches `_size` or `size_` through the word `size`. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...core.found import unique
from ...core.source import Location, Source
from ...core.symbols import Target
from ...syntax.introspection import underscored_names
from ...syntax.keyed_access import holders_in
from ...syntax.unwrapping import statement_at
from .clashes import code_around

_OWN = {"self", "cls", "this"}
# What a file holds that puts an underscore before or after a name.
_LEADING = ('"_"', "'_'", '"_{', "'_{", '"_%s', "'_%s", "`_$")
_TRAILING = ('"_"', "'_'", '}_"', "}_'", 's_"', "s_'")


def global_by_its_stem(inference: Inference, target: Target) -> Iterator[Location]:
    """As in `globals()["_" + name]`."""
    source, name = target.source, target.symbol.name
    if name.startswith("_") and source.holds(b"globals()") and _quoting(inference, target, name[1:]):
        builders = underscored_names(source, is_leading=True)
        yield from (at for at in builders if "globals()" in code_around(inference, at).text)


def member_by_its_stem(inference: Inference, member: Target, types: Sequence[Target]) -> Iterator[Location]:
    """As in `getattr(self, f"_{name}")`. `types` are its own, and then those related to that."""
    name, owner = member.symbol.name, types[0]
    is_leading = name.startswith("_")
    stem = name[1:] if is_leading else name.removesuffix("_")
    if stem in ("", name) or stem.strip("_") != stem:
        return
    quoting, homes = _quoting(inference, member, stem), unique(one.source for one in types)
    if not (quoting or own_code_with(inference, member, f"{stem}=") or inference.hierarchy.lookup(owner, stem)):
        return
    sources, signs = [*homes, *quoting], _LEADING if is_leading else _TRAILING
    if any(one in quoting or stem in inference.namespaces.scopes(one).named for one in homes):  # it may be handed on
        sources += (one for sign in signs for one in own_code_with(inference, member, sign))
    building = (one for one in unique(sources) if any(one.holds(sign.encode()) for sign in signs))
    for at in (at for source in building for at in underscored_names(source, is_leading)):
        holders, around = holders_in(code_around(inference, at)), inference.type_around(at.source, at.span.start)
        if around in types:
            is_found = bool(holders)
        else:
            is_near = at.source in quoting and (at.source in homes or at.source.holds(owner.symbol.name.encode()))
            is_found = is_near and bool(holders - _OWN if around else holders)
            is_found = is_found or any(_is_given(inference, at, home, stem) for home in homes)
        if is_found:
            yield at


def _quoting(inference: Inference, near: Target, word: str) -> Sequence[Source]:
    return unique(one for quote in "'\"" for one in own_code_with(inference, near, f"{quote}{word}{quote}"))


def _is_given(inference: Inference, builder: Location, source: Source, stem: str) -> bool:
    """The file sets or decorates the word with what holds the builder: `size = Stored()`, `@cached def size`."""
    names = {one.name for one in inference.namespaces.scopes(builder.source).at(builder.span.start)}
    around = inference.type_around(builder.source, builder.span.start)
    names.update(one.symbol.name for one in (inference.hierarchy.heirs(around) if around else ()))
    if not any(source.holds(name.encode()) for name in names):
        return False
    symbols = (one for one in inference.namespaces.scopes(source).named.get(stem, ()))
    decorators = " ".join(decorator.name for one in symbols for decorator in one.decorators)
    statements = (source.text(statement_at(source, at.start)) for at in inference.catalog.occurrences(source, stem))
    called = (name for text in statements for name in re.findall(r"(?<!def )\b(\w+)\(", text))
    return not names.isdisjoint((*called, *re.findall(r"\w+", decorators)))
