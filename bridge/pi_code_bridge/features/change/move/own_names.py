"""Moved code that reads names from the module which it joins, as `tax.rate` in `tax.py`. It belongs in a thread."""

from collections.abc import Collection, Iterator

from ....core.edits import TextEdit
from ....core.source import Source, Span
from ....syntax.modules import WHOLE, Imported, Use, edited, remove_import, uses
from ....syntax.modules.editing import is_hidden_at
from ....syntax.moving.symbol_text import is_given_a_value


def members_read(source: Source, module: Imported, found: Collection[Use]) -> Iterator[tuple[Use, Span | None]]:
    """The uses that are the module, each with the name that it reads from that."""
    is_dotted = module.name == WHOLE and module.module.startswith(module.bound + ".")
    steps = module.module.split(".")[1:] if is_dotted else []
    for use in found:
        if [source.text(one) for one in use.members[: len(steps)]] == steps:
            yield use, next(iter(use.members[len(steps) :]), None)


def without_qualifiers(source: Source, module: Imported, own: Collection[str]) -> Source:
    """`own` are the file's names. Its import of itself stays if any use cannot do without."""
    found = uses(source, [module.bound])
    edits = [
        TextEdit(Span(use.span.start, name.start), b"")
        for use, name in members_read(source, module, found)
        if name and source.text(name) in own and _can_stand_alone(source, name)
    ]
    result = edited(source, edits)
    return remove_import(result, module) if len(edits) == len(found) else result


def _can_stand_alone(source: Source, name: Span) -> bool:
    return not is_given_a_value(source, name) and not is_hidden_at(source, source.text(name), name.start)
