"""From what a caller wrote (a name, `Class.method`, `path:line`, `path:symbol`) to the symbol that is meant."""

import os
import re
from dataclasses import dataclass, replace

from ..core.errors import BridgeError
from ..core.found import Found, merged, unique
from ..core.source import Location, Source
from ..core.symbols import VALUE_KINDS, Symbol, Target
from ..core.words import clip, count
from ..lsp import queries
from ..syntax.names import occurrences, word_at
from ..workspace.context import Context
from ..workspace.paths import is_inside, is_test, is_vendored
from .catalog import facts_of, may_define, with_facts

_MAX_TARGET_CHARACTERS = 2000
_POSITION = re.compile(r"(\d+)(?::(\d+)|-\d+)?")
_SEPARATORS = re.compile(r"::|->|[.#:\\]")
# `def save(self)` and `save()` both mean `save`.
_DECORATED = re.compile(r"(?:\w+\s+)*([^\s()]+?)\s*(?:<[^()]*>)?(?:\(.*)?[:;]?")
_STUB_SUFFIXES = (".pyi", ".d.ts", ".d.mts", ".d.cts")


@dataclass(frozen=True)
class Resolution:
    found: Found[Target]  # every exact match, best first
    target: Target | None = None  # set only where one is clearly meant
    suggestions: tuple[str, ...] = ()  # near names, where nothing matches
    notes: tuple[str, ...] = ()  # how the request was read, where that is not obvious


def split_path(ctx: Context, text: str) -> tuple[str, str] | None:
    """The existing file and the rest of `path:rest`."""
    for colon in re.finditer(":", text):
        if os.path.isfile(ctx.path(text[: colon.start()])):
            return text[: colon.start()], text[colon.end() :].lstrip(":")
    return None


async def resolve(ctx: Context, text: str, file: str | None = None) -> Resolution:
    """`file` is a file or folder that holds the definition, or a file that uses the symbol."""
    text = text.strip().strip("`")
    if not text or len(text) > _MAX_TARGET_CHARACTERS:
        raise BridgeError("Give a symbol: a name, Class.method, path:line or path:symbol.")
    if located := split_path(ctx, text):
        file, text = located
        if position := _POSITION.fullmatch(text):
            source, line = await ctx.source(file), int(position[1])
            if position[2]:
                return await target_at(ctx, source, source.offset(line, int(position[2])))
            return await target_on_line(ctx, source, line)
    elif os.path.isfile(ctx.path(text)) and re.search(r"[./]", text):
        raise BridgeError(f"{text} is a file, not a symbol. `read` it, or name a symbol in it as {text}:name.")
    elif missing := re.fullmatch(r"(.*/.*|[^:]+\.\w+):\d+(:\d+)?", text):
        ctx.existing(missing[1])
    resolution = await _by_name(ctx, text, file)
    if not resolution.found.items and (bare := _DECORATED.fullmatch(text)) and bare[1] != text:
        resolution = await _by_name(ctx, bare[1], file)
        return replace(resolution, notes=(f"read `{clip(text, 80)}` as `{bare[1]}`", *resolution.notes))
    return resolution


async def target_on_line(ctx: Context, source: Source, line: int) -> Resolution:
    """The symbol whose name stands on the line, or else the one around the line."""
    span, facts = source.line_span(line), await facts_of(ctx, source)
    if named := [symbol for symbol in facts.symbols if span.covers(symbol.name_span)]:
        return _only(Target(source, named[0]))
    indent = len(source.data[span.start : span.end]) - len(source.data[span.start : span.end].lstrip())
    if symbol := facts.enclosing(span.start + indent):
        return _only(Target(source, symbol), f"line {line} is inside {symbol.qualified}")
    raise BridgeError(f"{ctx.relative(source.path)}:{line} is in no definition. Name the symbol, or `read` the lines.")


async def target_at(ctx: Context, source: Source, offset: int) -> Resolution:
    """The symbol that is defined or used at a point."""
    facts, (line, character) = await facts_of(ctx, source), source.position(offset)
    for symbol in facts.symbols:
        if symbol.name_span.start <= offset < symbol.name_span.end:
            return _only(Target(source, symbol))
    word = word_at(source, offset)
    definitions: Found[Location] = await queries.definition(ctx, Location(source, word)) if word else Found()
    if definitions.items:
        return _ranked(ctx, definitions.with_items(unique([await _as_target(ctx, d) for d in definitions.items])))
    if word and facts.in_code(offset):
        headed = [s for s in facts.symbols if s.span.start <= offset < s.name_span.start]
        if headed and source.line_of(headed[-1].name_span.start) == line:
            return _only(Target(source, headed[-1]), f"moved from {line}:{character} to the name {headed[-1].name}")
        by_name = await _by_name(ctx, source.text(word), None)
        return replace(by_name, notes=(f"no server tied {line}:{character} to a symbol; matched by name",))
    raise BridgeError(
        f"There is no symbol at {ctx.relative(source.path)}:{line}:{character}. code_inspect describes any point."
    )


async def _as_target(ctx: Context, definition: Location) -> Target:
    for symbol in (await facts_of(ctx, definition.source)).symbols:
        if symbol.name_span.start <= definition.span.start < symbol.name_span.end or symbol.span == definition.span:
            return Target(definition.source, symbol)
    # A parameter or local, which no outline lists.
    return Target(definition.source, Symbol(clip(definition.text, 80), "variable", definition.span, definition.span))


def _only(target: Target, *notes: str) -> Resolution:
    return Resolution(Found([target]), target, notes=notes)


def _parts(name: str) -> list[str]:
    return [part for part in _SEPARATORS.split(name) if part] or [name]


def _matches(target: Target, wanted: list[str]) -> bool:
    """The qualified name ends with the wanted parts; any left over must name folders or the module."""
    own = _parts(target.symbol.qualified)
    shared = min(len(own), len(wanted))
    modules = iter(re.split(r"[\\/.]", target.source.path))
    return own[-shared:] == wanted[-shared:] and all(part in modules for part in wanted[:-shared])


async def _by_name(ctx: Context, text: str, file: str | None) -> Resolution:
    wanted, scope = _parts(text), ctx.existing(file) if file else None
    if scope and os.path.isfile(scope):
        sources = Found([await ctx.source(scope)])
    else:
        # Some names hold separators themselves, such as an Elixir module's.
        sources = merged([await may_define(ctx, name, scope) for name in unique((wanted[-1], text))])
    parsed = await with_facts(ctx, sources.with_items(unique(sources.items)))
    last = wanted[-1]
    named = [Target(source, s) for source, facts in parsed.items for s in facts.symbols if s.name.endswith(last)]
    if matching := [target for target in named if _matches(target, wanted)]:
        # Within one file, `save` means the function `save` before the method `Model.save`.
        exact = [t for t in matching if t.source.path == scope and _parts(t.symbol.qualified) == wanted]
        return _ranked(ctx, parsed.with_items(exact or matching))
    if scope and os.path.isfile(scope) and (used := await _used_in(ctx, sources.items[0], last)):
        return used
    same_name = unique(target.symbol.qualified for target in named if target.symbol.name == last)
    return Resolution(parsed.with_items(()), suggestions=same_name[:5] or await _near_names(ctx, last))


async def _used_in(ctx: Context, source: Source, name: str) -> Resolution | None:
    facts = await facts_of(ctx, source)
    use = next((span for span in occurrences(source, name) if facts.in_code(span.start)), None)
    return await target_at(ctx, source, use.start) if use else None


async def _near_names(ctx: Context, name: str) -> tuple[str, ...]:
    return ()


def _standing(ctx: Context, target: Target) -> tuple[bool, ...]:
    """Lower is likelier to be meant. Equal standing is true ambiguity."""
    symbol, path = target.symbol, ctx.project_path(target.source.path)
    is_field = symbol.kind in VALUE_KINDS and bool(symbol.parents)
    stands_in = symbol.secondary or path.endswith(_STUB_SUFFIXES)
    outside = not is_inside(target.source.path, ctx.workspace.cwd)
    return is_vendored(path), is_test(path), symbol.local, stands_in, symbol.kind == "constructor", is_field, outside


def _ranked(ctx: Context, found: Found[Target]) -> Resolution:
    defined = {target.symbol.qualified for target in found.items if not target.symbol.secondary}
    targets = [t for t in found.items if not (t.symbol.secondary and t.symbol.qualified in defined)]
    standing = {target: _standing(ctx, target) for target in targets}
    targets.sort(key=lambda t: (standing[t], len(t.symbol.parents), t.source.path, t.symbol.span))
    best = targets[0]
    rivals = [t for t in targets[1:] if standing[t] == standing[best]]
    # Signatures with no body anywhere, such as an interface's overloads, are one symbol.
    if any(
        not (t.symbol.secondary and (t.source, t.symbol.qualified) == (best.source, best.symbol.qualified))
        for t in rivals
    ):
        return Resolution(found.with_items(targets))
    others = [t for t in targets[1:] if t not in rivals]
    if not others:
        return Resolution(found.with_items([best]), best)
    example = f"{ctx.relative(others[0].source.path)}:{others[0].location.line}"
    note = f"passed over {count(len(others), 'lesser match', 'lesser matches')}, such as {example}"
    return Resolution(found.with_items([best, *others]), best, notes=(note,))
