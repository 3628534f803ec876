"""What a change can leave broken."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ...core.found import Evidence
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Span
from ..references import Certainty

BreakKind = Literal[
    "call",  # its arguments do not fit
    "shifted",  # they fit, but one now goes to another parameter
    "unverified",  # a use whose arguments cannot be seen, as where the function is passed on
    "retyped",  # a use that is as it was, though the declared types or modifiers are not
    "use",  # it treats the function or its result as what that no longer is: a property, async, a pair
    "override",
    "removed",
    "orphan",  # an import of a file that is gone
    "named_file",  # a string or a setting with the path or dotted name of such a file
    "cycle",  # a name is read from a module that has not loaded that far
    "type_only",  # a use that runs, of a name that is imported for type checkers alone
    "unused_import",
    "conflict",  # the mark of a merge
]
# The gaps of references that mean that a use may have no row at all.
HIDE_USES = frozenset(
    {
        "attached",
        "changed_during_call",
        "files_not_read",
        "not_checked_out",
        "not_parsed",
        "runs_for_subclass",
        "runs_unnamed",
        "too_many_files",
    }
)


class Break(NamedTuple):
    kind: BreakKind
    location: Location
    subject: str  # the symbol that changed, or the imported name
    certainty: Certainty = "confirmed"
    evidence: Evidence = "structural"
    severity: Literal["error", "warning"] = "error"
    misfit: str = ""  # the kind of `Misfit`
    parameter: str = ""
    extent: Span | None = None  # the whole call or header

    @property
    def lines(self) -> range:
        first, last = self.location.source.line_range(self.extent or self.location.span)
        return range(first, last + 1)


def doubts_about(found: Iterable[Break]) -> tuple[Gap, ...]:
    return gaps_at("may_be_broken", dict.fromkeys(one.location.place for one in found))
