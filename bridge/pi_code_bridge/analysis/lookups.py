"""Members that code asks for by a string. It belongs in a thread."""

from collections.abc import Iterator

from ..core.found import unique
from ..core.source import Source, Span
from ..core.symbols import Symbol
from ..core.usage import SELF, UNKNOWN, Argument, Call, Chain, chain_of
from ..core.words import parts_of
from ..syntax.attribute_tables import copied_table, holder_of_table, table_asked_for
from ..syntax.conventions import conventions_of
from ..syntax.literals import words_beside_holes
from ..workspace.files import Snapshot
from ..workspace.languages import Language, family_of
from .namespaces import Namespaces

_REFLECTING_TYPES = ("java", "go", "csharp")  # their lookups are made on a mirror of the type, not on the object


def looked_up_on(namespaces: Namespaces, language: Language | None, source: Source, literal: Span) -> Chain:
    """The receiver of `getattr(x, "name")`, `x.send("name")` or `x.__dict__["name"]`, given the literal."""
    lookups = language.by_name if language else ()
    around = namespaces.scopes(source).at(literal.start)
    within = around[0].span if around else Span(0, len(source.data))
    if around and (holder := _holder_of_key(source, literal, around[0])):
        return chain_of(holder.split("."))
    if not any(source.data.find(name.encode(), *within) >= 0 for name in lookups):
        return ()
    for call in namespaces.catalog.usage(source, (literal,)).calls:
        position = next((at for at, one in enumerate(call.arguments[:2]) if one.value == literal), None)
        if call.name in lookups and position is not None:
            if family_of(source.path) in _REFLECTING_TYPES:
                return (UNKNOWN,)
            return (call.arguments[0].chain if position else call.receiver) or (UNKNOWN,)
    return ()


def holder_and_name(source: Source, call: Call) -> tuple[Chain, Argument]:
    """Of a lookup with arguments: `getattr(job, name)`, or Ruby's `job.send(name, …)`."""
    if family_of(source.path) == "ruby":
        return call.receiver or (SELF,), call.arguments[0]
    if family_of(source.path) in _REFLECTING_TYPES:
        return (UNKNOWN,), call.arguments[0]
    return call.arguments[0].chain if call.arguments[1:] else call.receiver, call.arguments[:2][-1]


def _holder_of_key(source: Source, literal: Span, function: Symbol) -> str:
    """The object in whose attributes it is a key. A copy of those counts where it is the object's state."""
    rules = conventions_of(source.path)
    table = table_asked_for(source, literal) if rules.introspects else ""
    if table.isidentifier() and function.name in rules.state_methods:
        table = copied_table(source, table, function.span)
    return holder_of_table(table)


def may_compute(snapshot: Snapshot, language: Language, name: str) -> Iterator[Source]:
    """The files with a lookup, and with a piece of the name beside a hole in a string. It needs no parse."""
    words, bare = set(parts_of(name)), name.strip("_")

    def is_part(piece: str) -> bool:
        is_an_end = len(piece) > 1 and piece != bare and (bare.startswith(piece) or bare.endswith(piece))
        return is_an_end or (len(words) > 1 and piece in name and words.issuperset(parts_of(piece)))

    holding = (snapshot.containing(word.encode(), None, language.family).items for word in language.by_name[:3])
    for source in unique(one for sources in holding for one in sources):
        if any(map(is_part, words_beside_holes(source))):
            yield source
