"""Python code that reaches `_size` or `size_` through the word `size`. It belongs in a thread."""

import re
from collections.abc import Iterator

from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...core.found import unique
from ...core.source import Location, Source
from ...core.symbols import Target
from ...syntax.introspection import underscored_names
from ...syntax.unwrapping import plain_text, statement_at
from .reflection import code_around

_ACCESS = re.compile(r"\b(?:(?:[gs]et|has|del)attr|vars)\((?P<given>\w+)|(?P<owner>\w+)\.__dict__")
_SIGNS = {True: ('"_"', "'_'", '"_{', "'_{", '"_%s', "'_%s"), False: ('"_"', "'_'", '}_"', "}_'", 's_"', "s_'")}


def reached_by_its_stem(inference: Inference, member: Target) -> Iterator[Location]:
    """As in `getattr(self, f"_{name}")`, where the project spells the name without its underscore."""
    name, hierarchy = member.symbol.name, inference.hierarchy
    is_leading, owner = name.startswith("_"), hierarchy.owner(member)
    stem = name[1:] if is_leading else name.removesuffix("_")
    if not owner or stem in ("", name) or stem.strip("_") != stem:
        return
    quoting = unique(one for quote in "'\"" for one in own_code_with(inference, member, f"{quote}{stem}{quote}"))
    types = [one for one in hierarchy.related(owner) if one.source.path in inference.namespaces.snapshot.entries]
    homes = unique(one.source for one in types)
    may_be_given = bool(quoting or own_code_with(inference, member, f"{stem}=") or hierarchy.lookup(owner, stem))
    building = unique(one for sign in _SIGNS[is_leading] for one in own_code_with(inference, member, sign))
    for at in (at for source in building if may_be_given for at in underscored_names(source, is_leading=is_leading)):
        accesses = _ACCESS.finditer(plain_text(code_around(inference, at)))
        holders = {one["given"] or one["owner"] for one in accesses}
        around = inference.type_around(at.source, at.span.start)
        is_near = at.source in quoting and (at.source in homes or at.source.holds(owner.symbol.name.encode()))
        if around in types:
            yield from [at] if holders else ()
        elif (is_near and holders - {"self", "cls"}) or any(_is_given(inference, at, one, stem) for one in homes):
            yield at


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
