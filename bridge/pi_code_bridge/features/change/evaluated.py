"""Text that is run: templates, programs in strings, and what `eval` and `exec` are given. It belongs in a thread."""

import os
import re
from collections.abc import Iterator, Sequence

from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...analysis.occurrences import occurrences_in
from ...analysis.references import References
from ...core.found import unique
from ...core.source import Location, Source
from ...core.symbols import Target
from ...syntax import introspection
from ...syntax.conventions import conventions_of
from ...syntax.moving.module_files import module_word
from ...syntax.surroundings import is_called, is_member
from ...syntax.unwrapping import unwrapped
from ...workspace.paths import is_test
from .clashes import code_around
from .reflection import modules_listed

_EVALUATING = ("eval(", "exec(", "exec_(", "timeit.", "rofile.run")
_SHOWS = re.compile(r"\b(repr|str)\(|%r|!r\}")


def evaluations(inference: Inference, target: Target, found: References) -> Iterator[Location]:
    """Strings that use it in a program or near an `eval`, and those calls where the text is made elsewhere."""
    (home, symbol), rules = target, conventions_of(target.source.path)
    yield from in_programs(inference, target, found)
    sources = unique(one for word in _EVALUATING for one in own_code_with(inference, target, word))
    every = (at for source in sources for at in rules.evaluations(source))
    if not (calls := [at for at in every if inference.catalog.facts(at.source).in_code(at.span.start)]):
        return

    def quoted(source: Source) -> list[Location]:
        matches = occurrences_in(source, inference.catalog.facts(source), symbol.name)
        return [one.location for one in matches if not one.in_code and not one.in_comment]

    def is_tested(at: Location) -> bool:
        return is_test(inference.namespaces.snapshot.project_path(at.path))

    files, folders = {at.source for at in calls}, {os.path.dirname(at.path) for at in calls if not is_tested(at)}
    runs_shown_text = any(_SHOWS.search(code_around(inference, at).text) for at in calls)
    for source in own_code_with(inference, target, symbol.name):
        if source in files:
            yield from (at for at in quoted(source) if _is_run_as_written(inference, at, calls, target))
        if source in files or os.path.dirname(source.path) in folders:
            texts = (at for at in quoted(source) if introspection.reads_as_code(at, bool(symbol.parents)))
            yield from (at for at in texts if runs_shown_text or not introspection.is_only_shown(*at))
    users, listing = {home, *(row.location.source for row in found.items)}, modules_listed(inference, target)
    may_be_shown = not symbol.parents or any(not home.data.startswith(b" ", at.span.end) for at in quoted(home))
    for at in calls:
        shows_it = at.text.endswith("repr(") and at.source in users and may_be_shown
        if shows_it or at.source in listing:
            yield at


def _is_run_as_written(inference: Inference, at: Location, calls: Sequence[Location], target: Target) -> bool:
    """A variable's bare name, in the very string that is given to one of the calls."""
    literal = inference.catalog.facts(at.source).string_at(at.span.start)
    text = unwrapped(at.source)
    openings = {text.here(one.span.end) for one in calls if one.source == at.source}
    is_given = literal and text.here(literal.start) in openings
    return bool(is_given) and not target.symbol.parents and target in inference.namespaces.in_file(at.source, at.text)


def in_programs(inference: Inference, target: Target, found: References) -> Iterator[Location]:
    """A string with imports of its own, which a test may write to a file and run, or one with it as a decorator."""
    decorator = f"@{module_word(target.source.path)}.{target.symbol.qualified}"
    for at in (at for at, other in found.left if other.reason == "string" and at.text == target.symbol.name):
        literal = inference.catalog.facts(at.source).string_at(at.span.start)
        is_used = is_member(*at) or (is_called(*at) and not target.symbol.parents)
        decorates = at.source.line_text(at.line).strip().partition("(")[0] == decorator
        if decorates or (literal and is_used and introspection.is_program(Location(at.source, literal))):
            yield at
