"""What needs a capital when a Go package is split, as only such names are seen from another."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...core.edits import TextEdit
from ...core.source import Location, Source, Span
from ...core.symbols import TYPE_KINDS, Symbol, Target
from ..modules import uses
from ..modules.editing import is_hidden_at
from ..modules.go_items import has_unkeyed_literal, interface_methods
from .go_packages import declared_in
from .go_split import Split
from .moves import Moves

_ENDINGS = {"function": "Func", "method": "Method", "field": "Field"}
# Selected, a literal's key, or declared as a method.
_MEMBER = re.compile(
    rb"""(?mx) (?<=[\w)\]}]) \. (?:\s|//.*)*+ ([a-z_]\w*)
    | [{,] (?:\s|//.*)*+ ([a-z_]\w*) :(?!=)
    | ^func\ \([^)]*\)\ ([a-z_]\w*)"""
)


def public_names(symbol: Symbol) -> tuple[str, str]:
    """With a capital, and with its kind too, for when that name is taken."""
    capital = symbol.name[:1].upper() + symbol.name[1:]
    return capital, capital + ("Type" if symbol.kind in TYPE_KINDS else _ENDINGS.get(symbol.kind, "Value"))


def _members(moves: Moves, sources: Iterable[Source]) -> list[Target]:
    symbols = ((source, symbol) for source in sources for symbol in moves.facts(source).symbols)
    return [Target(source, symbol) for source, symbol in symbols if symbol.parents and not symbol.local]


def _member_words(moves: Moves, sources: Iterable[Source]) -> Iterator[Location]:
    for source in sources:
        in_code = moves.facts(source).in_code
        for found in _MEMBER.finditer(source.data):
            span = Span(*found.span(found.lastindex or 0))
            if in_code(span.start) and (found.lastindex != 1 or in_code(found.start())):  # not a comment's full stop
                yield Location(source, span)


def members_at_stake(moves: Moves, split: Split) -> list[Target]:
    """The unexported fields and methods whose names stand on the other side too. References tell which are meant."""
    if not (split.needed or split.given):
        return []
    sources = (*split.moved, *split.rest)
    members = [one for one in _members(moves, sources) if not one.symbol.name[:1].isupper()]
    names = {one.symbol.name for one in members}
    words = {(at.text, split.goes(at)) for at in _member_words(moves, sources) if at.text in names}
    return [one for one in members if (one.symbol.name, not split.goes(one.location)) in words]


def fields_set_in_order(moves: Moves, split: Split) -> list[Target]:
    """The unexported fields that the other side sets without naming them."""
    sources, crossing = (*split.moved, *split.rest), split.needed | split.given
    literals = (Location(s, use.span) for s in sources for use in uses(s, crossing) if has_unkeyed_literal(s, use.span))
    types = {at.text for at in literals if split.goes(at) != (at.text in split.names)}
    fields = (one for one in _members(moves, sources) if one.symbol.kind == "field" and one.symbol.parents[0] in types)
    return [one for one in fields if not one.symbol.name[:1].isupper()]


def methods_asked_for(moves: Moves, split: Split) -> list[Target]:
    """The unexported methods that an interface on the other side lists. Without a capital they would not fit it."""
    sources = (*split.moved, *split.rest)
    asked = {(at.text, split.goes(at)) for source in sources for at in interface_methods(source)}
    methods = (one for one in _members(moves, sources) if one.symbol.kind == "method" and one.symbol.name[:1].islower())
    return [one for one in methods if (one.symbol.name, not split.goes(one.location)) in asked]


def is_embedded(moves: Moves, sources: Iterable[Source], name: str) -> bool:
    structs = (one for source in sources for one in moves.facts(source).symbols if one.kind == "struct")
    return any(base.name == (name,) for one in structs for base in one.bases)


def exported_name(moves: Moves, sources: Sequence[Source], name: str) -> str:
    """For a name at the top level; empty if it can have none."""
    symbols = (one for source in sources for one in moves.facts(source).symbols)
    symbol = next(one for one in symbols if one.name == name and not one.parents and not one.local)
    return next((new for new in public_names(symbol) if _can_become(moves, sources, name, new)), "")


def _can_become(moves: Moves, sources: Sequence[Source], name: str, capital: str) -> bool:
    """The new name must be free, and each use must be told from its namesakes."""
    symbols = [one for source in sources for one in moves.facts(source).symbols if one.name in (name, capital)]
    is_taken = capital in declared_in(moves, sources) or not capital[:1].isupper()
    if is_taken or any(one.local and one.kind in TYPE_KINDS for one in symbols):
        return False
    # An embedded type gives its name to a field. A key may be a map's, where the literal does not say.
    is_field = any(one.parents and one.name == name for one in symbols) and not is_embedded(moves, sources, name)
    for source in (source for source in sources if source.holds(name.encode()) or source.holds(capital.encode())):
        own = {use.span for use in uses(source, [name])}
        if uses(source, [capital]) or any(is_hidden_at(source, capital, span.start) for span in own):
            return False
        if not is_field and any(at.text == name and at.span not in own for at in _member_words(moves, [source])):
            return False
    return True


def export_edits(source: Source, symbols: Sequence[Symbol], names: Mapping[str, str]) -> Iterator[TextEdit]:
    """With the word that starts a name's comment."""
    spans = [use.span for use in uses(source, names)]
    for symbol in (one for one in symbols if one.name in names and not one.parents and not one.local):
        comments = re.finditer(rb"(?m)^\s*// (%s)\b" % symbol.name.encode(), source.data)
        spans += (symbol.name_span, *(Span(*one.span(1)) for one in comments))
    return (TextEdit(span, names[source.text(span)].encode()) for span in spans)
