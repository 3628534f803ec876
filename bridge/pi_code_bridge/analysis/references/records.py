"""What references are made of."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ...core.found import Evidence, Found
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import Symbol, Target
from ...core.usage import Call, Chain
from ..occurrences import Occurrence, Role

Certainty = Literal["confirmed", "definition", "dispatch", "likely", "possible"]
_DOUBTS = ("likely", "possible")
# Why a match has no row.
Reason = Literal[
    "symbol",
    "library",
    "local",
    "label",
    "arguments",
    "comment",
    "string",
    "text",
    "markup",
    "language",
    "built",
    "scope",
]


class Reference(NamedTuple):
    location: Location
    evidence: Evidence  # semantic where a server tied it to a definition
    role: Role
    enclosing: Symbol | None
    certainty: Certainty

    @property
    def confirmed(self) -> bool:
        """It is the symbol, or one of its family."""
        return self.certainty not in _DOUBTS


class Row(NamedTuple):
    """The verdict on a match that is, or may be, the symbol."""

    certainty: Certainty
    evidence: Evidence = "structural"

    @property
    def is_doubt(self) -> bool:
        return self.certainty in _DOUBTS


class Other(NamedTuple):
    """The verdict on a match that is not."""

    reason: Reason
    symbol: str = ""


Verdict = Row | Other


class Site(NamedTuple):
    """A match in code, as syntax sees it."""

    match: Occurrence
    receiver: Chain = ()
    call: Call | None = None
    is_label: bool = False


class Caller(NamedTuple):
    """Code outside the project that runs the symbol."""

    how: Literal["override", "decorator", "entry point", "test", "autouse", "route", "loader"]
    name: str = ""


@dataclass(frozen=True, slots=True)
class References(Found[Reference]):
    matches: int = 0  # of the name as a whole word, in all text: the rows', the others' and the symbol's own
    others: Counter[Other] = field(default_factory=Counter)
    left: Sequence[tuple[Location, Other]] = ()  # each of those others
    callers: Sequence[Caller] = ()
    family: Sequence[Target] = ()  # the definitions that go with it, installed packages' too
    server_gaps: Sequence[Gap] = ()  # those of its gaps that bear only on the rows in doubt
    through_variables: Collection[Location] = ()  # rows that name a variable which was given the symbol
    twins: Sequence[Target] = ()  # the symbol written again: its prototypes, stubs and versions for other platforms
    joined: Sequence[Target] = ()  # those of the family that a use ties to it, and no inheritance
    look_alikes: Sequence[Target] = ()  # those of them that a use cannot tell from it
    only_reported: Sequence[Target] = ()  # those of the family that only a server ties to it

    def with_rows(self, rows: Iterable[Reference]) -> "References":
        """Each takes the place of the verdict that its match had."""
        new = {row.location: row for row in rows}
        items = [*(row for row in self.items if row.location not in new), *new.values()]
        return replace(self, items=items, left=[pair for pair in self.left if pair[0] not in new])


def strongest(rows: Sequence[Row]) -> Row:
    return min(rows, key=lambda row: ("confirmed", "dispatch", "likely", "possible").index(row.certainty))
