"""From proposed edits to a plan that has been tried in the servers' memory."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...analysis.changes.dependents import at_risk
from ...analysis.changes.files import FileChange, gone_and_arrived
from ...analysis.changes.importers import imports_of
from ...analysis.changes.symbols import ParsedChange, parsed_changes
from ...analysis.references import Other, Reference
from ...core.diagnostics import Diagnostic
from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.found import Found, merged, unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source
from ...lsp.diagnostics import DELETED_AS_EMPTY
from ...workspace.context import Context, in_thread
from . import store
from .mentions import is_history
from .store import StoredEdit, StoredPlan
from .tidy import Tidied, tidied
from .trial import try_out
from .writer import require_own, steps_for, use_counts

# A file without types cannot show that one no longer fits another. A server that failed has a gap of its own.
UNTYPED_FILES = ("exempt_from_checks", "files_not_checked")


class Proposal(NamedTuple):
    title: str
    files: Found[FileEdit]
    at_risk: Sequence[Source] | None = None  # to try besides the edited files; None: all that depend on those
    name: str = ""  # what is renamed or moved
    unresolved: Sequence[Location] = ()  # uses of that name in code that may need the change and do not get it
    mentions: Sequence[Location] = ()  # in comments, strings and docs
    importers: Found[Location] | None = None  # of the files that are gone afterwards; None: not looked for yet
    doubtful: Sequence[Reference] = ()  # uses that the caller must include or leave out; see `Sites`
    left: Sequence[tuple[Location, Other]] | None = (
        None  # all that still holds the name; None: only `mentions` is known
    )
    notes: Sequence[str] = ()  # what was done that the title and the files do not say
    folder: str = ""  # one that moves whole
    watched: str = ""  # a name that stays, and of which a later use would need the change too
    outcome: str = ""  # what holds once it is written, and would otherwise take a search
    broken: Sequence[Location] = ()  # what it would break, whether or not a server says so
    is_accounted: bool = False  # it is sound by its own analysis, so a server that cannot try it leaves no gap
    excused: Sequence[str] = ()  # the kinds of gap in trying it that do not bear on it


class Plan(NamedTuple):
    id: str
    proposal: Proposal
    changes: Found[FileChange]  # its gaps make the plan partial
    errors: Sequence[Diagnostic]  # those that it would add
    unresolved: Sequence[Location]
    tried: int  # files
    edits: int
    parsed: Sequence[ParsedChange]
    tidy: Tidied
    is_tried_in_part: bool = False


class Edited:
    """Holds the locations that an edit touches."""

    def __init__(self, files: Iterable[FileEdit]) -> None:
        self._spans = {file.source.path: sorted(edit.span for edit in file.edits) for file in files if file.source}

    def __contains__(self, at: Location) -> bool:
        spans = self._spans.get(at.path, [])
        index = bisect_left(spans, at.span.start, key=lambda span: span.end)
        return index < len(spans) and spans[index].start <= at.span.end


def required(proposed: Found[FileEdit], task: str) -> Found[FileEdit]:
    """There is no fallback to text where a server has no answer."""
    if not proposed.available:
        raise BridgeError(f"Cannot {task}", gaps=proposed.gaps)
    return proposed


def require_fitting(text: str, source: Source) -> None:
    """New text is UTF-8, which would corrupt a file in another encoding."""
    if not text.isascii() and source.data.decode(errors="ignore").encode() != source.data:
        raise BridgeError(f"{source.path} is not UTF-8, so it cannot take text beyond ASCII. Convert the file first.")


async def make_plan(ctx: Context, proposal: Proposal) -> Plan:
    files, snapshot = proposal.files.items, await ctx.snapshot()
    await in_thread(require_own, ctx, [path for file in files for path in _paths(file)])
    tidy = await tidied(ctx, files)
    results = await in_thread(lambda: [(FileChange.between(file.source, file.result()), file) for file in tidy.files])
    results = sorted((pair for pair in results if pair[0].before != pair[0].after), key=lambda pair: pair[0].path)
    if not (changes := [change for change, _ in results]):
        raise BridgeError(f"There is nothing to do: {proposal.title} would change no file.")
    watched, edited_files = proposal.name or proposal.watched, [StoredEdit.of(file) for _, file in results]
    uses = await in_thread(use_counts, snapshot, watched)
    stored = StoredPlan(proposal.title, edited_files, (), watched, uses, proposal.folder)
    await in_thread(steps_for, ctx, stored)  # refuses now what could not be applied

    importers = proposal.importers or await imports_of(ctx, *gone_and_arrived(changes))
    parsed = (await parsed_changes(ctx, changes)).items
    others = await at_risk(ctx, parsed) if proposal.at_risk is None else Found(proposal.at_risk)
    untouched = {source.path: source for source in (*others.items, *(at.source for at in importers.items))}
    for change in changes:
        untouched.pop(change.old_path or "", None)
    trial = await try_out(ctx, parsed, list(untouched.values()), reworded=bool(watched))
    errors = trial.errors

    edited = Edited(files)
    unresolved = unique((*proposal.unresolved, *(at for at in importers.items if at not in edited)))
    gaps = []
    if unresolved:
        gaps.append(Gap("uses_left", subject=proposal.name, number=len(unresolved)))
    if proposal.broken:
        gaps.append(Gap("breaks_uses", number=len(proposal.broken)))
    if proposal.doubtful:
        gaps.append(Gap("doubtful_uses", number=len(proposal.doubtful)))
    if errors.items:
        gaps.append(Gap("adds_errors", number=errors.total))
    elif errors.gaps:
        broken = (one.file.path for one in parsed if one.file.before and one.after.broken and not one.before.broken)
        gaps += gaps_at("breaks_syntax", broken)
    checks: Found[object] = merged([others.with_items(()), errors.with_items(())])
    bearing = tuple(gap for gap in checks.gaps if (gap.cause or gap).kind not in proposal.excused)
    checks = Found(gaps=() if proposal.is_accounted else bearing, servers=checks.servers)
    basis = merged([Found((), (*gaps, *snapshot.gaps)), proposal.files, importers, checks])
    # What still imports a file that is gone has just been looked for.
    found = Found(changes, tuple(gap for gap in basis.gaps if gap != DELETED_AS_EMPTY), basis.servers)
    plan_id = await in_thread(store.save, ctx.workspace, stored._replace(gaps=found.gaps))
    edits = sum(len(set(file.edits)) for file in files)
    return Plan(
        plan_id,
        proposal._replace(mentions=[at for at in proposal.mentions if at not in edited and not is_history(ctx, at)]),
        found,
        errors.items,
        unique((*unresolved, *proposal.broken)),
        trial.files,
        edits,
        parsed,
        tidy,
        trial.is_in_part,
    )


def _paths(file: FileEdit) -> list[str]:
    return [path for path in (file.source and file.source.path, file.path) if path]
