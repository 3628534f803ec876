"""Which definitions a change adds, removes or alters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ...core.found import Found
from ...core.source import Source
from ...core.symbols import VALUE_KINDS, Facts, Symbol, Target
from ...syntax.readings import header_of
from ...workspace.context import Context, Workspace, in_thread
from ..catalog import with_facts
from ..inference import Inference
from .files import FileChange

How = Literal["added", "removed", "signature", "changed"]
_MAX_KEPT = 50


class SymbolChange(NamedTuple):
    how: How
    target: Target  # as it is now; if it is removed, as it was
    old: Symbol | None = None


class ParsedChange(NamedTuple):
    file: FileChange
    before: Facts
    after: Facts
    symbols: list[SymbolChange]  # a member that came or went with its type is not listed


class _Earlier:
    """The facts of the old versions that were last compared. The catalog keeps only one version of a file."""

    def __init__(self, workspace: Workspace) -> None:
        self.facts: dict[Source, Facts] = {}


async def parsed_changes(ctx: Context, changes: Sequence[FileChange]) -> Found[ParsedChange]:
    earlier = ctx.workspace.service(_Earlier)
    known, old = earlier.facts, [change.before for change in changes if change.before]
    sources = [*(source for source in old if source not in known), *(one.after for one in changes if one.after)]
    parsed = await with_facts(ctx, Found(sources))

    def compare() -> Iterator[ParsedChange]:
        facts: dict[Source | None, Facts] = {None: Facts(), **dict([*known.items(), *parsed.items])}
        if old:
            earlier.facts = {source: facts[source] for source in old[:_MAX_KEPT] if not facts[source].problem}
        for change in changes:
            before, after = facts[change.before], facts[change.after]
            unknown = before.problem or after.problem
            yield ParsedChange(change, before, after, [] if unknown else _compare(change, before, after))

    return parsed.with_items(await in_thread(lambda: list(compare())))


def altered_names(changes: Sequence[ParsedChange]) -> list[str]:
    """Those by which other code uses what changed, the gravest first. New names have no users to break."""
    altered = sorted((s for c in changes for s in c.symbols if s.how != "added"), key=lambda s: s.how == "changed")
    names = [change.target.symbol.name for change in altered]
    # A member may be used without its name, as a constructor is.
    names += [name for change in altered if change.how != "changed" for name in change.target.symbol.parents]
    return list(dict.fromkeys(names))


def _compare(change: FileChange, before: Facts, after: Facts) -> list[SymbolChange]:
    old, new = _by_name(change.before, before), _by_name(change.after, after)
    found = []
    for name in old | new:
        # Overloads share a name: those that are untouched cancel out, and the rest pair up in order.
        gone = [pair for pair in old.get(name, {}).items() if pair[0] not in new.get(name, {})]
        come = [pair for pair in new.get(name, {}).items() if pair[0] not in old.get(name, {})]
        for (_, was), (_, now) in zip(gone, come, strict=False):
            is_same = now.symbol.kind in VALUE_KINDS or _interface(was) == _interface(now)
            found.append(SymbolChange("changed" if is_same else "signature", now, was.symbol))
        found += [SymbolChange("removed", target) for _, target in gone[len(come) :]]
        found += [SymbolChange("added", target) for _, target in come[len(gone) :]]
    whole = {(c.how, c.target.symbol.qualified) for c in found if c.how in ("added", "removed")}
    found = [c for c in found if (c.how, ".".join(c.target.symbol.parents)) not in whole]
    return sorted(found, key=lambda change: change.target.symbol.span)


def _interface(target: Target) -> tuple[object, ...]:
    """The header, and what the decorators say of how it is called."""
    is_static = any(one.name == "staticmethod" for one in target.symbol.decorators)
    return header_of(target), Inference.is_property(target), is_static


def _by_name(source: Source | None, facts: Facts) -> dict[str, dict[bytes, Target]]:
    """Each definition under its own text, which leaves out its members'."""
    symbols: dict[str, dict[bytes, Target]] = defaultdict(dict)
    if not source:
        return symbols
    listed = [symbol for symbol in facts.symbols if not symbol.local]
    for index, symbol in enumerate(listed):
        parts, done = [], symbol.span.start
        for inner in (listed[at] for at in range(index + 1, len(listed))):
            if inner.span.start >= symbol.span.end:
                break
            if inner.span.start >= done and inner.depth > symbol.depth:
                parts.append(source.data[done : inner.span.start].strip())
                done = inner.span.end
        text = b"".join((*parts, source.data[done : symbol.span.end].strip())).replace(b"\r\n", b"\n")
        symbols[symbol.qualified][text] = Target(source, symbol)
    return symbols
