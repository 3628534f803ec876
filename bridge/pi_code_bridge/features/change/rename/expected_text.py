"""Text with a Python variable's name, which a test expects or `eval` runs. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ....analysis.inference import Inference
from ....analysis.mentioning import own_code_with
from ....analysis.occurrences import Occurrence
from ....core.gaps import Gap, gaps_at
from ....core.source import Location
from ....core.symbols import Target
from ....syntax.conventions import conventions_of
from ....syntax.doc_places import is_in_example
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


def keywords_in_text(
    inference: Inference, function: Target, words: Sequence[Occurrence], users: set[str]
) -> Iterator[Location]:
    """As in `"Cart(size=1)"`, where a file that uses the function runs text, as `eval(repr(cart))` does."""
    quoted = [
        one for one in words if one.location.path in users and one.is_assigned and not (one.in_code or one.in_comment)
    ]
    sources = filter(None, map(inference.namespaces.source, users)) if quoted else ()
    calls = (at for source in sources for at in conventions_of(function.source.path).evaluations(source))
    if any(inference.catalog.facts(at.source).in_code(at.span.start) for at in calls):
        yield from (one.location for one in quoted if not is_in_example(one.location))
