"""What implements a type or a member: by name or by shape, at any depth."""

from ..core.found import Found, unique
from ..core.source import Location
from ..core.symbols import TYPE_KINDS, Target
from ..lsp import queries
from ..workspace.context import Context, in_thread
from .hierarchy import hierarchy_of
from .targets import as_target


async def implementations(ctx: Context, at: Location) -> Found[Location]:
    """The server's, and those that it leaves out, such as a protocol's or a mixin's."""
    listed, defined = await queries.implementations(ctx, at), await queries.definition(ctx, at)
    if not defined.available:
        return listed
    hierarchy, targets = await hierarchy_of(ctx), [await as_target(ctx, end) for end in defined.items or [at]]

    def below(target: Target) -> list[Target]:
        if target.symbol.kind not in TYPE_KINDS:
            return list(hierarchy.family(target).overrides)
        return hierarchy.implementers(target)

    ours = await in_thread(lambda: [one.location for target in targets for one in below(target)])
    basis = listed if listed.available else defined
    return basis.with_items(
        sorted(unique((*listed.items, *ours)), key=lambda place: (place.path, place.span)), *defined.gaps
    )
