"""Fields that code can set without their names: by position, or from data."""

from ....analysis.hierarchy import Hierarchy
from ....analysis.inference import Inference
from ....analysis.references import Reference, constructions
from ....core.gaps import Gap, gaps_at
from ....core.symbols import Target
from ....syntax.conventions import conventions_of
from ....syntax.members import is_declared_as_parameter, is_static
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from ..spreads import filled_from_data
from .layouts import relying_on_layout


async def taken_by_position(ctx: Context, hierarchy: Hierarchy, field: Target) -> list[Gap]:
    """Where a value meant for the field would go to its neighbour, or nowhere."""
    source, symbol = field
    owner = await in_thread(hierarchy.owner, field) if symbol.kind == "field" and not is_static(symbol) else None
    if not owner:
        return []
    conventions = conventions_of(source.path)
    is_aggregate = conventions.is_ordered(owner) and not await in_thread(hierarchy.constructors, owner)
    if is_aggregate and family_of(source.path) == "c" and owner.symbol.name:
        relying = await in_thread(next, relying_on_layout(Inference(hierarchy), owner), None)
        return list(gaps_at("set_by_position", [relying.place] if relying else ()))
    if is_aggregate or await in_thread(is_declared_as_parameter, source, symbol):
        return [Gap("ordered_field", subject=symbol.qualified)]
    if not conventions.is_built_from_fields(owner):
        return []
    made = await constructions(ctx, hierarchy, owner, field, is_question=False)

    def may_reach(row: Reference) -> bool:
        call = Inference(hierarchy).call_at(row.location)
        return not call or any(not one.keyword and one.spread != "keywords" for one in call.arguments)

    places = await in_thread(lambda: [row.location.place for row in made.items if may_reach(row)])
    places += [place for gap in made.gaps if gap.kind == "runs_for_subclass" for place in gap.places]
    spread = await in_thread(filled_from_data, Inference(hierarchy), made.items, symbol.name, None)
    return [
        *gaps_at("set_by_position", places),
        *spread,
        *(gap for gap in made.gaps if gap.kind != "runs_for_subclass"),
    ]
