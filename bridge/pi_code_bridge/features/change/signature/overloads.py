"""Keeps a function apart from the others of its name, where overloads are different functions."""

from collections.abc import Mapping

from ....analysis.arguments import assign
from ....analysis.inference import Inference
from ....core.source import Location
from ....core.symbols import Target
from ....lsp import queries
from ....syntax.headers import Header, signature_of
from ....workspace.context import Context
from .family import CallSite, Uses, declared_at
from .parameters import Reshaped

Overloads = Mapping[Location, Header]


def other_overloads(inference: Inference, target: Target, uses: Uses) -> Overloads:
    """It belongs in a thread."""

    def types(header: Header) -> list[str]:
        return [slot.type.replace("final", "") for slot in header.slots]

    def place(header: Header) -> tuple[str, bool]:
        symbol = declared_at(inference, header)
        return symbol.qualified if symbol else "", header.body is None

    own = types(uses.headers[target.location])
    exact = {place(header) for header in uses.headers.values() if types(header) == own}
    # An override of a generic method spells its types otherwise, but then has no exact namesake beside it.
    return {
        at: header
        for at, header in uses.headers.items()
        if len(header.slots) != len(own) or (types(header) != own and place(header) in exact)
    }


async def without_overloads(ctx: Context, uses: Uses, others: Overloads) -> list[CallSite]:
    """Takes them and their calls out of `uses`. Returns the calls that may be either's."""
    for at in others:
        del uses.headers[at]
    shared = [site for site in uses.calls if _fits(site, others)]
    uses.calls[:] = [site for site in uses.calls if site not in shared]
    shared, unclear = [site for site in shared if _fits(site, uses.headers)], []
    answers = await queries.definitions_of(ctx, [site.location for site in shared])
    for site, ends in zip(shared, answers.items, strict=False):
        is_ours = {end in uses.headers for end in ends or () if end in uses.headers or end in others}
        if is_ours == {True}:
            uses.calls.append(site)
        elif is_ours != {False}:
            unclear.append(site)
    return [*unclear, *shared[len(answers.items) :]]


def _fits(site: CallSite, headers: Overloads) -> bool:
    return any(not assign(site.call, signature_of(header.slots)).misfit for header in headers.values())


def may_clash(change: Reshaped, others: Overloads) -> bool:
    """Whether another overload takes as many arguments as the new list does."""
    least, most = sum(not slot.optional for slot in change.slots), len(change.slots)
    for slots in (header.slots for header in others.values()):
        is_open = any(slot.kind == "rest" for slot in (*slots, *change.slots))
        if is_open or (sum(not slot.optional for slot in slots) <= most and least <= len(slots)):
            return True
    return False
