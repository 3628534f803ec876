"""Text that is made from a name, and that a test expects or `eval` runs. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ....analysis.inference import Inference
from ....analysis.mentioning import own_code_with
from ....analysis.occurrences import Occurrence
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Span
from ....core.symbols import TYPE_KINDS, Target
from ....syntax.conventions import conventions_of
from ....syntax.doc_places import is_in_example
from ....syntax.introspection import is_self_labelled
from ....syntax.unwrapping import before
from ....workspace.languages import family_of
from ....workspace.paths import is_test

_BEFORE_AN_ARGUMENT = re.compile(r"""(?:"|\barguments?:? (?:\\?'\w+\\?',? (?:and )?)*)\\?'\Z""")
_OPEN_CALL = re.compile(rb"(\w+)!?\((?:[^()]*,)?\s*\Z")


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


def is_in_derived_text(inference: Inference, at: Location, content: Span, target: Target) -> bool:
    """As in `"Cart { total: 1 }"` and `"Some(Small)"`, which Rust's `Debug` makes of a type and a variant."""
    is_variant = target.symbol.kind == "member"
    shown = inference.hierarchy.owner(target) if is_variant else target
    if not (shown and shown.symbol.kind in TYPE_KINDS and conventions_of(shown.source.path).shows_its_name(shown)):
        return False
    return at.span.end == content.end or at.source.data.startswith((b" {", b"(", b")", b",", b"]", b" }"), at.span.end)


def is_spelled_by_macro(inference: Inference, uses: Sequence[Location]) -> bool:
    """One of them is the argument of a macro that makes text of it."""
    for at in (at for at in uses if family_of(at.path) in ("c", "rust")):
        call = _OPEN_CALL.search(before(at.source, at.span.start))
        named = inference.namespaces.definitions(call[1].decode(), family_of(at.path)) if call else ()
        macros = (one for one in named if one.symbol.kind == "macro")
        if (call and call[1] == b"stringify") or any(map(conventions_of(at.path).spells_its_arguments, macros)):
            return True
    return False
