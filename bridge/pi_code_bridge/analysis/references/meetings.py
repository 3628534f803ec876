"""The uses at which an object of the symbol's type meets another's, unknown to the types. It belongs in a thread."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...core.symbols import Target
from ...core.usage import SELF, SUPER
from ...syntax.conventions import conventions_of
from ...syntax.surroundings import has_type_test
from ..flows import Flows
from ..occurrences import Occurrence
from .judging import Judge
from .records import Other, Row, Verdict
from .subject import key_of


class Meeting(NamedTuple):
    use: Occurrence
    rivals: list[Target]  # the project's other members that it can run


def meetings(judge: Judge, judged: Iterable[tuple[Occurrence, Verdict]]) -> Iterator[Meeting]:
    subject, flows = judge.subject, Flows(judge.inference)
    if not subject.is_member or subject.is_special or conventions_of(subject.target.source.path).trusts_types:
        return
    definitions = [Target(one.location.source, one.defines) for one in judge.matches.values() if one.defines]
    rivals = [one for one in definitions if one.symbol.is_member and not subject.lists(key_of(one.location))]
    uses = (pair for pair in judged if pair[0].in_code and pair[0].is_member and not pair[0].defines)
    wanted = [(use, verdict) for use, verdict in uses if isinstance(verdict, Other) or rivals]
    for use, verdict in wanted:
        (source, span), around = use.location, use.enclosing
        if use.receiver_name in ("self", "this") or (around and has_type_test(source, use.receiver_name, around.span)):
            continue
        if (receiver := judge.site(use).receiver) in ((), (SELF,), (SUPER,)):
            continue
        is_doubt = isinstance(verdict, Row) and verdict.is_doubt
        arriving = (flows.arriving if is_doubt else flows.unforeseen)(source, receiver, span.start)
        members = [one for its in arriving for one in subject.hierarchy.lookup(its, subject.name)]
        others = [one for one in members if one in rivals]
        has_ours = any(subject.has(key_of(one.location)) for one in members)
        if isinstance(verdict, Other) and has_ours:
            yield Meeting(use, [*others, *(one for one in rivals if one.symbol.qualified == verdict.symbol)])
        elif isinstance(verdict, Row) and others and (has_ours or not is_doubt):
            yield Meeting(use, others)
