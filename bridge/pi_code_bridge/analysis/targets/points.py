"""The symbol that a line or a point stands for."""

import re
from dataclasses import replace

from ...core.errors import BridgeError
from ...core.found import Found, unique
from ...core.scopes import Scopes
from ...core.source import Location, Source, Span
from ...core.symbols import Symbol, Target
from ...core.words import clip
from ...lsp import queries
from ...syntax.embedded import mention_at
from ...syntax.names import is_legal_name, word_at
from ...syntax.surroundings import is_qualified, words_in
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ..catalog import facts_of
from ..components import Components
from ..hierarchy import hierarchy_of
from .names import by_name, meant_in, visible
from .ranking import Resolution, ranked
from .variants import variable_at

_MAX_LINE_BYTES = 400
_ALIAS = re.compile(rb"\sas\s+([\w\x80-\xff]+)$")  # a server may give all of `a as b` as the place of `b`
_OWN_MEMBER = re.compile(rb"\b(?:self|cls|this)\.([\w$\x80-\xff]+)$")  # any assignment may be given as its place


class NoSymbol(BridgeError):
    """The point is on whitespace, a comment, a keyword or the like."""


async def target_on_line(ctx: Context, source: Source, line: int) -> Resolution:
    """The symbol whose name stands on the line, else the one around the line, else those that the line uses."""
    span, facts = source.line_span(line), await facts_of(ctx, source)
    if named := [symbol for symbol in facts.symbols if span.covers(symbol.name_span)]:
        return Resolution.of(Target(source, named[0]))
    if symbol := facts.enclosing(source.unindented(span).start):
        return Resolution.of(Target(source, symbol), f"line {line} is inside {symbol.qualified}")
    words = words_in(source, Span(span.start, min(span.end, span.start + _MAX_LINE_BYTES)))
    names = unique(source.text(word) for word in words if facts.in_code(word.start))
    used = unique([target for name in names for target in await visible(ctx, source, name)])
    note = f"line {line} is in no definition" + (
        "; this is what it uses" if used else ": " + clip(source.text(span), 200)
    )
    if len({target.symbol.name for target in used}) > 1:
        return Resolution(Found(used), notes=(note,))
    return replace(ranked(ctx, Found(used)), notes=(note,))


async def target_at(ctx: Context, source: Source, offset: int) -> Resolution:
    """The symbol that is defined or used at a point."""
    facts, (line, character) = await facts_of(ctx, source), source.position(offset)
    for symbol in facts.definitions:
        if symbol.name_span.start <= offset < symbol.name_span.end or symbol.name_span == (offset, offset):
            return Resolution.of(Target(source, symbol))
    if mention_at(source, offset):
        components = Components(await hierarchy_of(ctx))
        if meant := await in_thread(components.meant_at, source, offset):
            return ranked(ctx, Found(meant))
    word, language = word_at(source, offset), language_of(source.path)
    if word and offset < word.end and language:
        name, is_member = source.text(word), is_qualified(source, word)
        is_name = is_member or is_legal_name(language, name)
        definitions: Found[Location] = await queries.definition(ctx, Location(source, word)) if is_name else Found()
        targets = unique([await as_target(ctx, definition) for definition in definitions.items])
        headed = [s for s in facts.symbols if s.span.start <= offset < s.name_span.start < source.line_span(line).end]
        if headed and facts.in_code(offset) and all(target.symbol == headed[-1] for target in targets):
            return Resolution.of(
                Target(source, headed[-1]), f"moved from {line}:{character} to the name {headed[-1].name}"
            )
        if targets:
            return replace(ranked(ctx, definitions.with_items(targets)), evidence="semantic")
        if is_name and facts.in_code(offset):
            if not is_member and (variable := await variable_at(ctx, source, word)):
                return Resolution.of(variable)
            guess = await (by_name(ctx, name) if is_member else meant_in(ctx, source, name))
            note = f"no server tied {name} at {line}:{character} to a symbol; matched by name"
            return replace(guess, notes=(note,), evidence="heuristic")
    raise NoSymbol(f"There is no symbol at {ctx.relative(source.path)}:{line}:{character}.", cure="inspect_point")


async def as_target(ctx: Context, definition: Location) -> Target:
    facts = await facts_of(ctx, definition.source)
    for symbol in facts.symbols:
        if symbol.name_span.start <= definition.span.start < symbol.name_span.end or symbol.span == definition.span:
            return Target(definition.source, symbol)
    assigned = _OWN_MEMBER.search(definition.source.data, max(0, definition.span.start - 5), definition.span.end)
    if assigned and assigned.start() <= definition.span.start:
        name, around = assigned[1].decode(errors="replace"), Scopes(facts).at(definition.span.start)
        owners = [(*one.parents, one.name) for one in around if one.kind == "class"][:1]
        if members := [one for one in facts.definitions if one.name == name and one.parents in owners]:
            return Target(definition.source, members[0])
    if alias := _ALIAS.search(definition.source.data, *definition.span):
        definition = Location(definition.source, Span(*alias.span(1)))
    # A parameter or local, which no outline lists.
    return Target(definition.source, Symbol(clip(definition.text, 80), "variable", definition.span, definition.span))
