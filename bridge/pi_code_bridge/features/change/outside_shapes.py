"""What stands for a script's type, or takes its objects, and keeps a member as it was: a library's type, or a proxy."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...analysis.references import References
from ...core.edits import TextEdit
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location
from ...core.symbols import Target
from ...syntax.casts import type_of_result
from ...syntax.members import is_static
from ...syntax.shorthand import entry_beside, field_beside, shorthand_at
from ...syntax.surroundings import is_type_key, word_counts
from ...syntax.unwrapping import places
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of
from .serialisers import region_around
from .shapes import Edit, errors_with, fits_by_shape, is_checked, where_types_meet

_MARK = "formerMemberProbe"
# The entry meets itself, as a required one.
_ONLY_OPTIONAL = rf"[^']*'\{{ {_MARK}: 0; \}} \| undefined' is not \w+ to type '\{{ {_MARK}"
_PROXY_OF_NOTHING = re.compile(rb"\bnew (?P<at>Proxy)(?:<[^()]*>)?\((?:\{|\(\) ?=>|function\b|Object\.create\()")


async def outside_shapes(
    ctx: Context, inference: Inference, member: Target, found: References, uses: Iterable[Location]
) -> tuple[Gap, ...]:
    """`uses` are all that change with the member."""
    symbol = member.symbol
    if family_of(member.source.path) != "javascript" or not symbol.is_member or is_static(symbol):
        return ()
    family = unique((member, *found.family))
    if proxies := await in_thread(list, _proxies(inference, family)):
        return gaps_at("answered_by_proxy", (at.place for at in proxies), symbol.name)
    if not fits_by_shape(member, found) or symbol.name.startswith("#"):
        return ()
    meetings = await _meetings_with_former_name(ctx, member, family, unique((member.location, *uses)))
    return gaps_at("fits_a_namesake", unique(at.place for at in meetings))


def _proxies(inference: Inference, family: Sequence[Target]) -> Iterator[Location]:
    """Those that make up their members, and are declared as one of the types, or else stand in code that names one."""
    if not (sources := own_code_with(inference, family[0], "new Proxy")):
        return
    hierarchy = inference.hierarchy
    owners = {
        heir.symbol.name for owner in filter(None, map(hierarchy.owner, family)) for heir in hierarchy.heirs(owner)
    }
    for source in sources:
        scopes = inference.namespaces.scopes(source)
        for at in places(_PROXY_OF_NOTHING, source):
            declared = type_of_result(at)
            words = word_counts(*declared) if declared else ()
            if not words or "any" in words or "unknown" in words:
                words = word_counts(*region_around(scopes, at))
            if scopes.facts.in_code(at.span.start) and not owners.isdisjoint(words):
                yield at


async def _meetings_with_former_name(
    ctx: Context, member: Target, family: Sequence[Target], uses: Sequence[Location]
) -> list[Location]:
    """No error shows that a member is missing where it is optional.

    So the member gets another name in memory, and its types gain an entry of the old name that fits nothing.
    """
    name = member.symbol.name
    if not (entries := await in_thread(list, _unfitting_entries(family, name))):
        return []
    renaming = await in_thread(lambda: [_renamed(at) for at in uses if at.text == name and is_checked(at.source)])
    meeting = await where_types_meet(ctx, member, family)
    sources = list(filter(is_checked, unique((*(source for source, _ in entries), *meeting.items))))
    clash = re.compile(rf"(?s)[.']{re.escape(name)}' are incompatible(?!{_ONLY_OPTIONAL}).*{_MARK}")
    errors = await errors_with(ctx, sources, [*entries, *renaming])
    return [one.location for one in errors or () if clash.search(one.message)]


def _unfitting_entries(family: Sequence[Target], name: str) -> Iterator[Edit]:
    """One for each type, though it may have overloads."""
    for at in {(one.source, one.symbol.parents): one.location for one in family if is_checked(one.source)}.values():
        if entry := (entry_beside if is_type_key(*at) else field_beside)(at, name, _MARK):
            yield at.source, entry


def _renamed(at: Location) -> Edit:
    """A shorthand's variable keeps its name."""
    text = f"${at.text}: {at.text}" if shorthand_at(at) else f"${at.text}"
    return at.source, TextEdit(at.span, text.encode(errors="replace"))
