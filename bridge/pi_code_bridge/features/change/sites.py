"""The places that a change of a symbol edits, and those that stand in its way."""

from collections.abc import Sequence
from typing import NamedTuple

from ...analysis.references import Other, Reference, References, references
from ...analysis.targets import parse_target
from ...core.errors import BridgeError
from ...core.found import Found, unique
from ...core.gaps import gaps_at
from ...core.source import Location
from ...core.symbols import Target
from ...core.words import clip, some
from ...syntax.literals import is_own_value
from ...syntax.moving.path_strings import is_prose
from ...workspace.context import Context
from ...workspace.paths import is_inside

_CERTAINTIES = {"none": (), "likely": ("likely",), "possible": ("likely", "possible")}
_PROSE = ("text", "comments")  # with documents, and without


class Sites(NamedTuple):
    rows: Found[Reference]  # to edit, besides the target's own name; the plan takes over its gaps
    doubtful: Sequence[Reference]  # neither sure nor decided by the caller; for `Proposal.doubtful`
    left: Sequence[tuple[Location, Other]]  # every other match of the name
    references: References

    @property
    def notes(self) -> list[str]:
        names = unique(one.symbol.qualified for one in self.references.look_alikes)
        return [f"{some(names, 6)} changed with it, as one use can mean either"] if names else []


class _Place(NamedTuple):
    written: str
    path: str
    lines: range | None = None  # None: the whole file or folder

    def holds(self, at: Location) -> bool:
        return is_inside(at.path, self.path) and (self.lines is None or at.line in self.lines)


class Choice:
    """What `include` and `scope` say of unresolved uses.

    A caller who names places, or `none`, has read the rows and picked from them, so the others are left alone.
    `scope` is an absolute path. A sure use outside it is a gap, and a doubtful one is left alone.
    """

    def __init__(self, ctx: Context, include: Sequence[str] = (), scope: str | None = None) -> None:
        words = [word.strip() for entry in include for word in entry.split(",") if word.strip()]
        self.certainties = {certainty for word in words for certainty in _CERTAINTIES.get(word, ())}
        self._places = [_place(ctx, word) for word in words if word not in (*_CERTAINTIES, *_PROSE, "tests")]
        self._leaves_the_rest = bool(self._places) or "none" in words
        self.scope = scope
        self.takes_tests = "tests" in words
        self.prose = [word for word in _PROSE if word in words]

    def require_matched(self, found: Sequence[References]) -> None:
        """A mistyped place must not pass for a decision."""
        matches = [at for one in found for at in (*(row.location for row in one.items), *(at for at, _ in one.left))]
        for place in self._places:
            if not any(map(place.holds, matches)):
                raise BridgeError(
                    f"`include` names {clip(place.written, 120)}, where the symbol's name does not stand."
                )

    def sites(self, found: References) -> Sites:
        edited, doubtful, outside, left = [], [], [], []
        for row in found.items:
            if not self.is_in_scope(row.location):
                if row.confirmed:
                    outside.append(row.location.place)
                left.append((row.location, Other("scope")))
            elif row.confirmed or row.certainty in self.certainties or self._names(row.location):
                edited.append(row)
            elif any(is_own_value(row.location, one) for one in found.family):
                left.append((row.location, Other("string")))
            elif self._leaves_the_rest:
                left.append((row.location, Other("scope")))
            else:
                doubtful.append(row)
        left += found.left
        # A server's troubles matter only while a use is in doubt, and the caller has settled those.
        gaps = [gap for gap in found.gaps if gap.kind != "unresolved_uses" and gap not in found.server_gaps]
        rows = Found(edited, (*gaps, *gaps_at("outside_scope", outside)), found.servers)
        return Sites(rows, doubtful, left, found)

    def names_line(self, at: Location) -> bool:
        """Whether the caller asked for this very line."""
        return any(place.lines and place.holds(at) for place in self._places)

    def takes_mention(self, at: Location) -> bool:
        """One in a comment or a document."""
        is_asked = "text" in self.prose or ("comments" in self.prose and not is_prose(at.path))
        return is_asked and self.is_in_scope(at)

    def is_in_scope(self, at: Location) -> bool:
        return not self.scope or is_inside(at.path, self.scope)

    def _names(self, at: Location) -> bool:
        return any(place.holds(at) for place in self._places)


def _place(ctx: Context, word: str) -> _Place:
    given = parse_target(ctx, word)
    if given.line is not None:
        return _Place(word, ctx.existing(given.path), range(given.line, (given.last_line or given.line) + 1))
    try:
        return _Place(word, ctx.existing(word))
    except BridgeError:
        raise BridgeError(
            f"`include` takes likely, possible, comments, text, tests, none or path:line, not `{clip(word, 80)}`."
        ) from None


async def sites_of_each(ctx: Context, targets: Sequence[Target], choice: Choice) -> list[Sites]:
    found = [await references(ctx, target, whole_family=True) for target in targets]
    choice.require_matched(found)
    return [choice.sites(one) for one in found]
