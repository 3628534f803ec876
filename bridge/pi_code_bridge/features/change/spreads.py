"""The calls that fill a parameter or field from data, whose keys no rename reaches."""

from collections.abc import Iterable

from ...analysis.arguments import assign
from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...analysis.occurrences import occurrences_in
from ...analysis.references import Reference, References, constructions
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source
from ...core.symbols import Target
from ...core.usage import Call
from ...syntax.conventions import conventions_of
from ...syntax.surroundings import is_asserted, is_assigned, is_member, is_object_key
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of
from .fillers import setting_it_by_name
from .written_keys import has_written_keys


def filled_from_data(
    inference: Inference, rows: Iterable[Reference], name: str, taker: Target | None
) -> tuple[Gap, ...]:
    """It belongs in a thread."""
    signature = taker and inference.signature(taker)

    def is_open(source: Source, call: Call) -> bool:
        spreads = [one for one in call.arguments if one.spread == "keywords"]
        if any(one.keyword == name for one in call.arguments) or all(
            has_written_keys(inference, Location(source, one.value)) for one in spreads
        ):
            return False
        plain = call._replace(arguments=tuple(one for one in call.arguments if not one.spread))
        return not signature or all(not one or one.name != name for _, one in assign(plain, signature).given)

    uses = (row.location for row in rows if row.role == "call" and row.location.source.holds(b"**"))
    places = (at.place for at in uses if (call := inference.call_or_construction(at)) and is_open(at.source, call))
    return gaps_at("filled_from_data", places, name)


def only_ever_cast(inference: Inference, field: Target, found: References) -> tuple[Gap, ...]:
    """Code reads this field of a TypeScript interface and never sets it, so the data that is cast brings the key."""
    owner = inference.hierarchy.owner(field) if field.symbol.kind == "field" else None
    if not owner or family_of(field.source.path) != "javascript" or owner.symbol.kind not in ("interface", "type"):
        return ()
    uses = [row.location for row in found.items if row.certainty != "definition" or is_object_key(*row.location)]
    if not uses or any(is_object_key(*at) or (is_member(*at) and is_assigned(*at)) for at in uses):
        return ()
    name = owner.symbol.name
    sources = own_code_with(inference, owner, name)
    words = (word for one in sources for word in occurrences_in(one, inference.catalog.facts(one), name))
    casts = (word.location for word in words if word.in_code and not word.in_import and is_asserted(*word.location))
    return gaps_at("filled_from_data", (at.place for at in casts), field.symbol.name)


async def field_filled_from_data(ctx: Context, inference: Inference, field: Target) -> tuple[Gap, ...]:
    """Where a constructor is made from the fields, as a dataclass's is, or they are set by their names."""
    rules, hierarchy = conventions_of(field.source.path), inference.hierarchy
    owner = await in_thread(hierarchy.owner, field) if field.symbol.kind == "field" and rules.introspects else None
    setting = await in_thread(list, setting_it_by_name(inference, owner, field.symbol.name)) if owner else []
    if setting or not (owner and rules.takes_its_fields(owner)):
        return gaps_at("filled_from_data", (at.place for at in setting), field.symbol.name)
    made = await constructions(ctx, hierarchy, owner, field, is_question=False)
    gaps = await in_thread(filled_from_data, inference, made.items, field.symbol.name, None)
    return (*gaps, *(gap for gap in made.gaps if gap.kind not in ("runs_for_subclass", "unresolved_uses")))
