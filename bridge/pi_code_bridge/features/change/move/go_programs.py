"""Go programs that stand in strings, which a test or generator writes out and runs. It belongs in a thread."""

import os
from collections.abc import Iterator, Sequence

from ....analysis.occurrences import occurrences_in
from ....core.found import unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Source
from ....syntax.introspection import is_program
from ....syntax.moving.go_packages import clause_of
from ....syntax.moving.moves import Moves
from ....workspace.languages import family_of


def programs_left_behind(moves: Moves, moving: Sequence[Source]) -> tuple[Gap, ...]:
    """They take a name from the package that it leaves."""
    files = (one for one in moving if family_of(one.path) == "go" and not moves.is_folder)
    leaving = (one for one in files if os.path.dirname(one.path) != os.path.dirname(moves.of(one.path)))
    return gaps_at("evaluated", unique(at.place for file in leaving for at in _uses_in_strings(moves, file)))


def _uses_in_strings(moves: Moves, file: Source) -> Iterator[Location]:
    package = clause_of(file)
    for name in (one.name for one in moves.facts(file).symbols if one.exported and not one.parents):
        for source in moves.before.containing(f"{package}.{name}".encode(), family="go").items:
            for word in occurrences_in(source, moves.facts(source), name):
                literal = word.facts.string_at(word.location.span.start)
                if literal and word.receiver_name == package and is_program(Location(source, literal)):
                    yield word.location
