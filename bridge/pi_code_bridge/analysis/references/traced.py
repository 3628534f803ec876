"""Judges a use in doubt by all that can reach its receiver. It belongs in a thread."""

from ...workspace.context import Context
from ...workspace.paths import is_test
from ..inference import Instance, Value
from ..occurrences import Occurrence
from ..tracing import Tracing
from .judging import Judge
from .records import Other, Row, Verdict, strongest


class Tracer:
    def __init__(self, ctx: Context, judge: Judge) -> None:
        self._ctx = ctx
        self._judge = judge
        self._tracing = Tracing(judge.inference)

    def verdict(self, match: Occurrence) -> Verdict | None:
        """None unless each value is known, and all agree."""
        if not (self._judge.subject.is_member and match.in_code and match.is_member) or match.family != "python":
            return None
        site, (source, span) = self._judge.site(match), match.location
        if None not in self._judge.receivers(match):
            return None  # the doubt is of another sort
        values = self._tracing.values(source, site.receiver, span.start)
        if None in values or (not self._is_test(source.path) and all(map(self._is_a_double, values))):
            return None
        verdicts = [self._judge.of_members([value], site) for value in values]
        rows = [one for one in verdicts if isinstance(one, Row) and not one.is_doubt]
        if len(rows) == len(verdicts):
            return strongest(rows)
        return verdicts[0] if all(isinstance(one, Other) for one in verdicts) else None

    def _is_a_double(self, value: Value) -> bool:
        """What the project's users pass in its place is not seen."""
        return isinstance(value, Instance) and self._is_test(value.type.source.path)

    def _is_test(self, path: str) -> bool:
        return is_test(self._ctx.project_path(path))
