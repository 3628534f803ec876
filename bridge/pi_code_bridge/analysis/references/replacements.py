"""Members of a library's objects that stand for the project's after all. It belongs in a thread."""

import re

from ...core.source import Source
from ...syntax.invocations import is_used_as_mock
from ..namespaces import External
from ..occurrences import Occurrence
from .judging import Judge

_RECORDED_CALL = re.compile(r"(unittest\.)?mock\.call\b")


def may_be_replaced(judge: Judge, match: Occurrence) -> bool:
    """Its receiver is a mock, which has the names of what it replaces, or a library's variable that holds ours."""
    (source, span), receiver = match.location, judge.site(match).receiver
    head = next(
        (one for one in judge.inference.values(source, receiver[:1], span.start) if isinstance(one, External)), None
    )
    dotted = ".".join((head.name, *receiver[1:])) if head else ""
    if _RECORDED_CALL.match(dotted) or (not head and is_used_as_mock(source, span)):
        return True
    variable = dotted.partition(".")[2].rpartition(".")[2]
    return variable.isidentifier() and _is_given_one_of_ours(judge, variable)


def _is_given_one_of_ours(judge: Judge, variable: str) -> bool:
    """As by `sys.stdout = Tee()`, `redirect_stdout(…)` or `patch("sys.stdout", …)`, in code that names the type."""
    word, names = variable.encode(), [one.symbol.name.encode(errors="replace") for one in judge.subject.heirs]
    setting = re.compile(rb"""\.%s\b[\w., ]*=(?!=)|\bredirect_%s\(|["'.]%s["'],""" % (word, word, word))

    def is_near_the_type(source: Source, offset: int) -> bool:
        around = judge.namespaces.scopes(source).at(offset)
        text = source.data[slice(*around[-1].span)] if around else source.data
        return any(name in text for name in names)

    sources = judge.namespaces.snapshot.containing(word, family="python").items if names else ()
    naming = (source for source in sources if any(map(source.holds, names)))
    return any(is_near_the_type(source, one.start()) for source in naming for one in setting.finditer(source.data))
