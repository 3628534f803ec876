"""The symbols or the range that a change is asked for. None is guessed."""

import re
from collections.abc import Sequence

from pi_code_bridge.analysis.references import references
from pi_code_bridge.analysis.targets import Resolution, head_of_family, parse_target, resolve
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.workspace.context import Context
from pi_code_bridge.workspace.languages import family_of, language_of

from ..render.result import Result
from ..targets import select, unresolved

_MAX_TIED = 20  # more namesakes than this are hardly one family, and slow to search for


class NoTarget(Exception):
    """Carries the answer that lists the candidates or near names."""

    def __init__(self, result: Result) -> None:
        result.fields["written"] = False
        self.result = result


async def symbol(ctx: Context, name: str) -> Target:
    resolution = _unmistakable(name, await select(ctx, name, None))
    if not resolution.target:
        raise NoTarget(unresolved(ctx, name, resolution))
    return resolution.target


def _unmistakable(name: str | None, resolution: Resolution) -> Resolution:
    """A look prefers the source's `Result.runner` to a test's plain `runner`, but a change must not guess."""
    best, exact = resolution.target, [one for one in resolution.found.items if one.symbol.qualified == name]
    if not best or not exact or best in exact:
        return resolution
    if best.symbol.kind == "field" and len(exact) == 1:
        return Resolution.of(exact[0])
    return Resolution(resolution.found)


async def symbols(ctx: Context, text: str) -> list[Target]:
    """Separated by commas. In `a.py:f, g`, the file is also where `g` is looked for first."""
    targets: list[Target] = []
    for name in filter(None, map(str.strip, re.split(r",(?![^(]*\))", text))):
        beside = await resolve(ctx, name, targets[-1].source.path, suggest=False) if targets else None
        targets.append((beside and beside.target) or await symbol(ctx, name))
    if not targets:
        raise BridgeError("Give `target`: symbols, with commas between them.")
    return list(dict.fromkeys(targets))


async def _one_family(ctx: Context, resolution: Resolution) -> Target | None:
    """Overloads, overrides and a definition in each branch of a condition change together, so any of them will do."""
    candidates = resolution.found.items
    if resolution.target or not candidates:
        return resolution.target
    is_one_name = len({(one.source, one.symbol.qualified) for one in candidates}) == 1
    if is_one_name and not any(map(_may_only_share_its_name, candidates)):
        return candidates[0]
    return await head_of_family(ctx, candidates) or await _tied_by_uses(ctx, candidates)


def _may_only_share_its_name(one: Target) -> bool:
    """As the variables of two functions do, and the methods that a Rust type has for two traits."""
    return not one.symbol.signature or (family_of(one.source.path) == "rust" and one.symbol.is_member)


async def _tied_by_uses(ctx: Context, candidates: Sequence[Target]) -> Target | None:
    """Methods of unrelated classes that have to change as one, since a use can mean any of them."""
    if len(candidates) > _MAX_TIED or any(one.symbol.kind != "method" for one in candidates):
        return None
    family = (await references(ctx, candidates[0], whole_family=True)).family
    return candidates[0] if set(candidates) <= set(family) else None


async def function_to_change(ctx: Context, name: str) -> Target:
    resolution = _unmistakable(name, await select(ctx, name, None))
    has_overloads = any(
        (language := language_of(one.source.path)) and language.overloads for one in resolution.found.items
    )
    if has_overloads:
        target = resolution.target or await head_of_family(ctx, resolution.found.items)
    else:
        target = await _one_family(ctx, resolution)
    if not target:
        raise NoTarget(unresolved(ctx, name, resolution))
    return target


async def symbol_to_rename(
    ctx: Context, name: str | None, file: str | None = None, line: int | None = None, character: int | None = None
) -> Target:
    resolution = _unmistakable(name, await select(ctx, name, file, line, character))
    asked = (name or "").rpartition(":")[2]
    if not (target := await _one_family(ctx, resolution)):
        raise NoTarget(unresolved(ctx, name or f"{file}:{line}", resolution))
    if asked.isidentifier() and not target.symbol.name.endswith(asked):
        meant = f"{ctx.relative(target.source.path)}:{target.symbol.qualified}"
        raise BridgeError(f"{asked} is another name for {meant}. Rename that, or edit the import that gives the name.")
    return target


async def selection(ctx: Context, target: str) -> Location:
    """The end is exclusive; without characters, the lines are taken whole."""
    given = parse_target(ctx, target)
    if given.line is None:
        raise BridgeError("Give `target` as path:line-line or path:line:col-line:col.")
    source, last = await ctx.source(given.path), given.last_line or given.line
    stop = source.offset(last, given.last_character) if given.last_character else source.line_span(last).end
    return trimmed(Location(source, Span(source.offset(given.line, given.character or 1), stop)))


def trimmed(at: Location) -> Location:
    source, span = at
    text = source.data[span.start : span.end]
    if not text.strip():
        raise BridgeError("The range holds no code. Lines and characters count from 1, and the end is exclusive.")
    return Location(source, Span(span.end - len(text.lstrip()), span.start + len(text.rstrip())))


def is_whole_lines(at: Location) -> bool:
    return trimmed(Location(at.source, at.source.line_span(*at.source.line_range(at.span)))) == at
