"""The callers of a Python function that returns another number of values. No checker sees this without annotations."""

from collections.abc import Iterator

from ...core.found import Found
from ...core.symbols import CALLABLE_KINDS, Target
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of
from ..inference import Inference
from ..references import callers
from .files import FileChange, is_on_edited_line
from .records import HIDE_USES, Break
from .symbols import ParsedChange


def with_other_results(inference: Inference, parsed: ParsedChange) -> Iterator[tuple[Target, int]]:
    """Each function that now always returns a tuple of some size, with that size. It belongs in a thread."""
    from ...syntax.results import result_sizes  # its package is slow to import

    before = parsed.file.before
    for _, target, old in parsed.symbols if family_of(parsed.file.path) == "python" else ():
        if before and old and target.symbol.kind in CALLABLE_KINDS and not inference.is_property(target):
            sizes, signature = result_sizes(target), inference.signature(target)
            size = sizes.pop() if len(sizes) == 1 and not (signature and signature.returns) else None
            if size and size not in result_sizes(Target(before, old)):
                yield target, size


async def takers_of_result(
    ctx: Context, inference: Inference, function: Target, size: int, files: dict[str, FileChange]
) -> Found[Break]:
    """Those that unpack another number of values, and as `possible` those that take it whole and are as they were."""
    from ...syntax.results import is_dropped, unpacked_size

    uses = await callers(ctx, function)

    def misfits() -> Iterator[Break]:
        for use in uses.items:
            at = use.location
            if use.certainty == "definition" or not inference.call_at(at):
                continue
            found = Break("use", at, function.symbol.qualified, use.certainty, use.evidence, misfit="result")
            if (unpacked := unpacked_size(*at)) is None:
                if not (is_dropped(*at) or is_on_edited_line(files, at)):
                    yield found._replace(certainty="possible", severity="warning", parameter=str(size))
            elif unpacked != size:
                yield found._replace(parameter=str(size))

    gaps = tuple(gap for gap in uses.gaps if gap.kind in HIDE_USES)
    return Found(await in_thread(lambda: list(misfits())), gaps, uses.servers)
