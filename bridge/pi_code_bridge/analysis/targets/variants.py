"""Targets that a name alone does not tell apart: one overload, or a function's parameter or variable."""

import re
from collections.abc import Sequence

from ...core.source import Source, Span
from ...core.symbols import CALLABLE_KINDS, Symbol, Target
from ...core.words import without_type_arguments
from ...syntax.members import is_static
from ...syntax.names import occurrences
from ...syntax.surroundings import words_in
from ...workspace.context import Context, in_thread
from ..hierarchy import hierarchy_of
from ..inference import Inference
from .ranking import Resolution, rank_of, ranked


async def overload(ctx: Context, text: str, resolution: Resolution) -> Resolution:
    """`abbreviate(String, int)` by its parameters; `Base#call` is an instance's method, and `Base.call` its class's."""
    candidates = list(resolution.found.items)
    if resolution.target or len(candidates) < 2:
        return resolution
    if listed := re.search(r"\((.*)\)", without_type_arguments(text), re.DOTALL):
        inference = Inference(await hierarchy_of(ctx))
        wanted = [set(re.findall(r"\w+", part)) for part in listed[1].split(",") if part.strip()]
        candidates = (
            await in_thread(lambda: [one for one in candidates if _takes(inference, one, wanted)]) or candidates
        )
    if len({(one.source, one.symbol.qualified) for one in candidates}) == 1 and re.search(r"\w[#.]\w", text):
        candidates = [one for one in candidates if is_static(one.symbol) != ("#" in text)] or candidates
    return ranked(ctx, resolution.found.with_items(candidates))


def _takes(inference: Inference, function: Target, wanted: list[set[str]]) -> bool:
    if not (signature := inference.signature(function)):
        return False
    source, own = function.source, [one for one in signature.parameters if one.kind != "receiver"]
    words = [{source.text(word) for word in words_in(source, one.span)} for one in own]
    return len(own) == len(wanted) and all(given <= its for given, its in zip(wanted, words, strict=True))


async def head_of_family(ctx: Context, candidates: Sequence[Target]) -> Target | None:
    """Of equally good matches, the one that all the others override."""
    rivals = [one for one in candidates if rank_of(ctx, one) == rank_of(ctx, candidates[0])]
    hierarchy = await hierarchy_of(ctx)

    def overridden_by_all(member: Target) -> bool:
        top, owners = hierarchy.owner(member), [hierarchy.owner(one) for one in rivals if one != member]
        return all(owner and owner != top and top in hierarchy.lineage(owner) for owner in owners)

    return await in_thread(lambda: next(filter(overridden_by_all, rivals), None)) if len(rivals) > 1 else None


async def variable_at(ctx: Context, source: Source, word: Span) -> Target | None:
    """The parameter or local variable that a bare name means, at its first binding."""
    inference = Inference(await hierarchy_of(ctx))
    if word in (await in_thread(inference.catalog.usage, source, (word,))).labels:
        return None
    if not (bindings := await in_thread(inference.locals, source, source.text(word), word.start)):
        return None
    span = min(binding.name_span for binding in bindings)
    listed = (one for one in inference.catalog.facts(source).symbols if one.name_span == span)
    return Target(source, next(listed, Symbol(source.text(span), "variable", span, span)))


async def variable_of(ctx: Context, function: Target, name: str) -> Target | None:
    source, symbol = function
    facts = (await hierarchy_of(ctx)).namespaces.scopes(source).facts
    for word in occurrences(source, name) if symbol.kind in CALLABLE_KINDS else ():
        if symbol.span.covers(word) and word != symbol.name_span and facts.in_code(word.start):
            found = await variable_at(ctx, source, word)
            if found and found.symbol.name_span == word:
                return found
    return None
