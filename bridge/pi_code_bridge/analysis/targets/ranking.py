"""Which of several definitions is meant, if any one clearly is."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...core.found import Evidence, Found
from ...core.symbols import VALUE_KINDS, Target
from ...core.words import count
from ...syntax.conventions import conventions_of
from ...syntax.members import is_static
from ...workspace.context import Context
from ...workspace.languages import family_of
from ...workspace.paths import is_inside, is_sample, is_stub, is_test, is_vendored


@dataclass(frozen=True)
class Resolution:
    found: Found[Target]  # every exact match, best first
    target: Target | None = None  # set only where one is clearly meant
    suggestions: tuple[str, ...] = ()  # near names, where nothing matches
    notes: tuple[str, ...] = ()  # how the request was read, where that is not obvious
    evidence: Evidence = "structural"  # heuristic: a use was tied to its definition by name alone
    parts: tuple[Target, ...] = ()  # other definitions that are one symbol with the target

    @staticmethod
    def of(target: Target, *notes: str) -> "Resolution":
        return Resolution(Found([target]), target, notes=notes)

    def noting(self, note: str) -> "Resolution":
        return replace(self, notes=(note, *self.notes))


class Rank(NamedTuple):
    """Lower is likelier to be meant. An equal rank is true ambiguity."""

    vendored: bool
    test: bool
    local: bool
    sample: bool
    declaration_only: bool
    constructor: bool
    minor: bool  # a field, or a name in markup
    outside: bool  # of the working directory

    @property
    def origin(self) -> tuple[bool, ...]:
        """All false for the project's own source."""
        return self.vendored, self.test, self.local, self.sample


def rank_of(ctx: Context, target: Target) -> Rank:
    symbol, path = target.symbol, ctx.project_path(target.source.path)
    return Rank(
        is_vendored(path),
        is_test(path),
        symbol.local,
        is_sample(path),
        symbol.secondary or is_stub(path),
        symbol.kind == "constructor",
        symbol.kind in ("selector", "element") or (symbol.kind in VALUE_KINDS and bool(symbol.parents)),
        not is_inside(target.source.path, ctx.cwd),
    )


def ranked(ctx: Context, found: Found[Target]) -> Resolution:
    """Merges overloads into their definition, and picks a target unless another ranks as high."""
    if not found.items:
        return Resolution(found)
    ranks = {target: rank_of(ctx, target) for target in found.items}
    targets: list[Target] = []
    defined = set()
    for target in sorted(ranks, key=lambda t: (ranks[t], len(t.symbol.parents), t.source.path, t.symbol.span)):
        if not target.symbol.secondary:
            defined.add(target.symbol.qualified)
        if not (target.symbol.secondary and target.symbol.qualified in defined):
            targets.append(target)
    best = targets[0]
    rivals = [t for t in targets[1:] if ranks[t] == ranks[best]]
    if not all(_are_one(best, rival) for rival in rivals):
        return Resolution(found.with_items(targets))
    others = targets[1 + len(rivals) :]
    resolution = Resolution(found.with_items([best, *others]), best, parts=tuple(rivals))
    # A class's constructors are part of it.
    if passed := [t for t in others if not (ranks[t].constructor and t.symbol.parents[-1:] == (best.symbol.name,))]:
        example = f"{ctx.relative(passed[0].source.path)}:{passed[0].location.line}"
        return resolution.noting(
            f"passed over {count(len(passed), 'lesser match', 'lesser matches')}, such as {example}"
        )
    return resolution


def _are_one(best: Target, other: Target) -> bool:
    """Signatures with no body anywhere, such as an interface's overloads; or `interface X` beside `const X`."""
    merges = conventions_of(best.source.path).merges
    is_part = other.symbol.secondary or best.symbol.kind in merges or other.symbol.kind in merges
    is_part = is_part or (family_of(best.source.path) == "javascript" and all(map(_is_bare_method, (best, other))))
    return is_part and (other.source, other.symbol.qualified) == (best.source, best.symbol.qualified)


def _is_bare_method(one: Target) -> bool:
    return one.symbol.kind == "method" and not one.symbol.body and not is_static(one.symbol)


def of_kind(ctx: Context, resolution: Resolution, kinds: Collection[str]) -> Resolution | None:
    """Only the matches of these kinds, if there are any."""
    fitting = [target for target in (*resolution.found.items, *resolution.parts) if target.symbol.kind in kinds]
    return ranked(ctx, resolution.found.with_items(fitting)) if fitting else None
