"""The callers of a Python function that returns another kind of result, which no checker sees without annotations."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.found import Found
from ...core.symbols import CALLABLE_KINDS, Target
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of
from ..inference import Inference
from ..references import callers
from .files import FileChange, is_on_edited_line
from .records import HIDE_USES, Break
from .symbols import ParsedChange

if TYPE_CHECKING:
    from ...syntax.results import Shape


def with_other_results(inference: Inference, parsed: ParsedChange) -> Iterator[tuple[Target, "Shape"]]:
    """Each function whose results all have a shape that none had before. It belongs in a thread."""
    from ...syntax.results import result_shapes  # its package is slow to import

    before = parsed.file.before
    for _, target, old in parsed.symbols if family_of(parsed.file.path) == "python" else ():
        if not (before and old) or target.symbol.kind not in CALLABLE_KINDS or inference.is_property(target):
            continue
        was, now, signature = result_shapes(Target(before, old)), result_shapes(target), inference.signature(target)
        if len(now) == 1 and was.isdisjoint(now) and not (signature and signature.returns):
            shape = now.pop()
            # Any value may be an iterator, and no caller relied on a result that was not given.
            if shape == "generator" or not (was == {"nothing"} or (shape == "value" and "generator" in was)):
                yield target, shape


async def takers_of_result(
    ctx: Context, inference: Inference, function: Target, shape: "Shape", files: dict[str, FileChange]
) -> Found[Break]:
    """Those that unpack another number of values, and as `possible` the others that are as they were."""
    from ...syntax.results import is_dropped, is_iterated, unpacked_size

    uses = await callers(ctx, function)
    is_indifferent = is_iterated if shape == "generator" else is_dropped

    def misfits() -> Iterator[Break]:
        for use in uses.items:
            at = use.location
            if use.certainty == "definition" or not inference.call_at(at):
                continue
            found = Break("use", at, function.symbol.qualified, use.certainty, use.evidence, misfit="result")
            if isinstance(shape, int) and (unpacked := unpacked_size(*at)):
                if unpacked != shape:
                    yield found._replace(misfit="size", parameter=str(shape))
            elif not (is_indifferent(*at) or is_on_edited_line(files, at)):
                yield found._replace(certainty="possible", severity="warning")

    gaps = tuple(gap for gap in uses.gaps if gap.kind in HIDE_USES)
    return Found(await in_thread(lambda: list(misfits())), gaps, uses.servers)
