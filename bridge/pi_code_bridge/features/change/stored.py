"""Whether a type or field is serialised or stored under its name. It belongs in a thread."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from ...analysis.inference import Inference
from ...core.found import unique
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...syntax.conventions import conventions_of
from ...syntax.members import is_static
from ...syntax.shorthand import is_taken_out
from ...syntax.subscripts import keys_taken
from ...syntax.surroundings import is_member, receiver_name
from ...syntax.unwrapping import after
from ...workspace.context import Context
from ...workspace.languages import family_of
from ...workspace.paths import is_test
from .listed_attributes import pairings_with_parameters
from .serialisers import is_standard_enum, region_around, serialisers_of
from .takers import given_as_options, options_of

_TEST_DATA = re.compile(r"(?<!package)(?<!config)\.(json|ya?ml)$")


def stored_by_name(
    ctx: Context, inference: Inference, target: Target, new: str = "", is_deleted: bool = False
) -> list[Gap]:
    hierarchy, symbol, rules = inference.hierarchy, target.symbol, conventions_of(target.source.path)
    if symbol.kind in TYPE_KINDS:
        stored = [one for one in hierarchy.lineage(target) if rules.stores_name(one)]
        return [Gap("stored_by_name", (one.location.place,), symbol.qualified) for one in stored[:1]]
    is_data = symbol.kind in ("field", "property", "member") or rules.is_accessor(symbol)
    if (
        not is_data
        or rules.is_unstored(target, new)
        or is_static(symbol)
        or (rules.has_own_key(target) and not is_deleted)
    ):
        return []
    if not (owner := hierarchy.owner(target)):
        return []
    if rules.holds_options(owner):
        return [Gap("read_by_name", (owner.location.place,), symbol.qualified)]
    if rules.is_plain_field(target) and not _is_enum(owner):
        return []
    holder = hierarchy.namespaces.scopes(target.source).facts.enclosing(symbol.name_span.start)
    is_declared = not holder or rules.is_accessor(symbol) or holder.kind not in CALLABLE_KINDS
    is_enumeration = symbol.kind == "member" or _is_enum(owner)
    may_be_an_option = not is_enumeration and symbol.name[0] not in "_#"
    if may_be_an_option and (taking := next(given_as_options(inference, owner), None)):
        return [Gap("read_as_option", (taking.place,), symbol.qualified)]
    # A plain enumeration's member is found by its value, which a rename keeps and a deletion takes away.
    keeps_value = bool(new) and _is_enum(owner) and not rules.has_names_for_values(owner)
    above = [one for one in hierarchy.lineage(owner) if not (keeps_value and is_standard_enum(one))]
    evidence = [one.location for one in above if is_declared and rules.stores_fields(one, rules.is_accessor(symbol))]
    evidence += [owner.location] if _is_enum(owner) and not keeps_value else []
    serialisers = () if evidence else serialisers_of(ctx, inference, owner, is_enumeration, is_deleted)
    # What only an object has is not among its class's names.
    reaching = (at for at in serialisers if is_declared or not after(at.source, at.span.start).startswith(b"vars(cls)"))
    first = next(chain(evidence, reaching, pairings_with_parameters(inference, owner, symbol.name)), None)
    if first and first.path not in hierarchy.namespaces.snapshot.entries:  # a library's base does it
        first = owner.location
    return [Gap("stored_by_name", (first.place,), symbol.qualified)] if first else []


def expected_by_tests(ctx: Context, field: Target, others: Iterable[Location]) -> list[Gap]:
    """A script's tests compare its objects with snapshots and data files, key by key."""
    if field.symbol.kind != "field" or family_of(field.source.path) != "javascript":
        return []

    def is_expected(at: Location) -> bool:
        path, line = ctx.project_path(at.path), at.source.line_text(at.line)
        is_data = _TEST_DATA.search(path) is not None and (is_test(path) or "fixtures" in path) and path[0] != "."
        is_snapshot = path.endswith(".snap") or (f'"{at.text}"' in line and at.source.holds(b"InlineSnapshot("))
        is_key = re.match(rf"""[\s-]*"?{re.escape(at.text)}"?:""", line) is not None
        return is_key and (is_data or is_snapshot)

    return [Gap("stored_by_name", (at.place,), field.symbol.qualified) for at in islice(filter(is_expected, others), 1)]


def stored_as_key(inference: Inference, key: Target, uses: Sequence[Location]) -> list[Gap]:
    """For the key of an object without a type. One that the project never reads is there for someone else."""
    if not any(is_member(*at) or is_taken_out(at) for at in uses):
        return [Gap("read_by_name", (key.location.place,), key.symbol.name)]
    rules = conventions_of(key.source.path)
    regions = unique(region_around(inference.namespaces.scopes(at.source), at) for at in (key.location, *uses))
    holders = {receiver_name(*at) for at in uses if is_member(*at)}.union(key.symbol.parents[-1:])
    for source, span in regions:
        for call in inference.catalog.usage(source, (span,)).calls:
            if span.covers(call.name_span) and any(one[-1] in holders for one in options_of(inference, source, call)):
                return [Gap("read_as_option", (source.place(call.name_span.start),), key.symbol.name)]
    found = [at for region in regions for at in rules.serialisers_in(*region, of_enumeration=False)]
    found += (at for region in regions for at, _ in keys_taken(region.source) if region.span.covers(at.span))
    return [Gap("stored_by_name", (at.place,), key.symbol.name) for at in found[:1]]


def _is_enum(owner: Target) -> bool:
    return any(base.name[-1].endswith(("Enum", "Flag")) for base in owner.symbol.bases)
