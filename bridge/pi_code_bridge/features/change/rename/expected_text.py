"""Text that Python makes from a variable's name, and that a test expects. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ....analysis.inference import Inference
from ....analysis.mentioning import own_code_with
from ....analysis.occurrences import Occurrence
from ....core.gaps import Gap, gaps_at
from ....core.source import Location
from ....core.symbols import Target
from ....syntax.introspection import is_self_labelled
from ....workspace.paths import is_test

_BEFORE_AN_ARGUMENT = re.compile(r"""(?:"|\barguments?:? (?:\\?'\w+\\?',? (?:and )?)*)\\?'\Z""")


def labels_expected(inference: Inference, target: Target, edited: Sequence[Location]) -> tuple[Gap, ...]:
    """`f"{total=}"` spells the name out."""
    labelled, name = list(filter(is_self_labelled, edited)), target.symbol.name
    for source in own_code_with(inference, target, name) if labelled else ():
        is_of_tests = is_test(inference.namespaces.snapshot.project_path(source.path))
        for span in inference.catalog.occurrences(source, name):
            is_label = source.data.startswith((b"=", b" ="), span.end) and Location(source, span) not in labelled
            if is_of_tests and is_label and inference.catalog.facts(source).string_at(span.start):
                return gaps_at("name_is_used", (at.place for at in labelled), name)
    return ()


def in_errors_of_calls(words: Sequence[Occurrence], callers: set[str]) -> Iterator[Location]:
    """As in `missing 1 required positional argument: 'price'`, in a file that uses the function."""
    for word in (word for word in words if word.location.path in callers and not word.in_code):
        source, span = word.location
        if _BEFORE_AN_ARGUMENT.search(source.text(source.line_span(word.location.line)._replace(end=span.start))):
            yield word.location
