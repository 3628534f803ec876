"""Python code that can tell when an extracted function puts one more frame on the stack."""

import re
from collections.abc import Iterator, Sequence

from ...analysis.callees import CallSite, calls_of, entry_of
from ...analysis.hierarchy import hierarchy_of
from ...analysis.inference import Inference
from ...analysis.namespaces import Namespaces
from ...core.found import unique
from ...core.gaps import Gap
from ...core.source import Location, Span
from ...core.symbols import CALLABLE_KINDS, Target
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of

_MAX_FUNCTIONS = 400  # that are followed; past them the range may lead anywhere
_FRAMES = re.compile(rb"\.f_back\b|\b_getframe\(|\b(?:inspect\.|extract_)stack\(|\bgetouterframes\(")
_COUNTS = re.compile(rb"(?s)\blen\((?:\w+\.)?(?:stack|extract_stack|getouterframes)\(|\b(?:while|for) .*\.f_back\b")
# One that walks up to a certain frame finds it at any depth.
_SEEKS = re.compile(rb"\bf_(?:code|globals|locals)\b|\bgetfile\(|\bgetmodule\(")
_READS_CALLER = re.compile(rb"\b(?:f_locals|co_name|co_qualname)\b|\]\.function\b")
_LIMIT = re.compile(rb"\b[gs]etrecursionlimit\(")


async def noticed_frame(ctx: Context, at: Location) -> list[Gap]:
    """The range leads to a count of frames, calls what looks at its caller, or recurses up to a chosen limit."""
    if family_of(at.path) != "python":
        return []
    inference = Inference(await hierarchy_of(ctx))
    namespaces = inference.namespaces
    own = await in_thread(_function_at, namespaces, at)
    readers = await in_thread(_frame_readers, namespaces) if own else []
    limit = await in_thread(_limit_bearing_on, namespaces, at) if own else None
    if not (own and (readers or limit)):
        return []
    ends = {one: one.location for one in readers if _has(one, _COUNTS) and not _has(one, _SEEKS)}
    if limit:
        ends[own] = limit
    sites = [site for site in (await calls_of(ctx, [own])).items if at.span.covers(site.call.name_span)]
    level = await in_thread(_run_by, ctx, inference, sites, own)
    if onlooker := next((one for one in level if one in readers and _has(one, _READS_CALLER)), None):
        return [Gap("frame_is_noticed", (onlooker.location.place,))]
    seen = set(level)
    while level and ends:
        if not seen.isdisjoint(ends) or len(seen) > _MAX_FUNCTIONS:
            reached = [place for one, place in ends.items() if one in seen] or ends.values()
            return [Gap("frame_is_noticed", tuple(one.place for one in reached))]
        called = await in_thread(_run_by, ctx, inference, (await calls_of(ctx, level)).items, own)
        seen.update(level := [one for one in called if one not in seen])
    return []


def _function_at(namespaces: Namespaces, at: Location) -> Target | None:
    around = namespaces.scopes(at.source).at(at.span.start)
    return next((Target(at.source, one) for one in around if one.kind in CALLABLE_KINDS), None)


def _has(function: Target, pattern: re.Pattern[bytes]) -> bool:
    return pattern.search(function.source.data, *function.symbol.span) is not None


def _in_code(namespaces: Namespaces, pattern: re.Pattern[bytes], *needles: bytes) -> Iterator[Location]:
    holding = (namespaces.snapshot.containing(needle, family="python").items for needle in needles)
    for source in unique(source for sources in holding for source in sources):
        found = (Span(*one.span()) for one in pattern.finditer(source.data))
        yield from (Location(source, span) for span in found if namespaces.scopes(source).facts.in_code(span.start))


def _frame_readers(namespaces: Namespaces) -> Sequence[Target]:
    places = _in_code(namespaces, _FRAMES, b"f_back", b"_getframe(", b"stack(", b"getouterframes(")
    return unique(one for at in places if (one := _function_at(namespaces, at)))


def _limit_bearing_on(namespaces: Namespaces, at: Location) -> Location | None:
    """Setting it bears on all code. Reading it is taken to guard a recursion of the same file."""
    places = _in_code(namespaces, _LIMIT, b"recursionlimit(")
    return next((one for one in places if one.text.startswith("set") or one.source == at.source), None)


def _run_by(ctx: Context, inference: Inference, sites: Sequence[CallSite], own: Target) -> Sequence[Target]:
    """A call on an unknown receiver may run any method of that name."""
    namespaces = inference.namespaces
    called = [callee.target for site in sites for callee in site.callees]
    for name in unique(site.call.name for site in sites if site.is_dynamic and site.call.receiver):
        methods = (one for one in namespaces.definitions(name, "python") if one.symbol.kind == "method")
        called += (one for one in methods if one.source == own.source or not ctx.is_test_or_vendored(one.source.path))
    ours = (one for one in called if one.source.path in namespaces.snapshot.entries)
    return unique(entry for one in ours if (entry := entry_of(inference, one)))
