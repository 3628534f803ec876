"""Python classes that are constructed for an annotation which names them. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ....analysis.inference import Inference
from ....analysis.mentioning import own_code_with
from ....core.source import Location
from ....core.symbols import Target
from ....syntax.modules import uses
from ....syntax.modules.python_deferring import is_in_annotation
from ..takers import outside_tests

_CONTAINERS = ("injector", "lagom", "punq", "dishka", "rodi", "wireup", "kink")
_READERS = ("get_type_hints(", ".annotation", ".__annotations__")
_ASKED_FOR = re.compile(rb"(?:\s*=|,)\s*(?:\w+\.)?Depends\(\s*\)")


def injections(inference: Inference, made: Sequence[Target], calls: Sequence[Location]) -> Iterator[Location]:
    """The annotations for which FastAPI, a container or code that reads annotations may make an object."""
    if not made or not made[0].source.path.endswith(".py"):
        return

    def holding(text: str) -> bool:
        return bool(outside_tests(inference, own_code_with(inference, made[0], text)))

    is_made_by_hand = outside_tests(inference, [at.source for at in calls])
    has_container = any(holding(f"{word} {name}") for name in _CONTAINERS for word in ("from", "import"))
    may_be_any = has_container or (not is_made_by_hand and any(map(holding, _READERS)))
    for at in _annotations(inference, made) if may_be_any or holding("Depends(") else ():
        if may_be_any or _ASKED_FOR.match(at.source.data, at.span.end):
            yield at


def _annotations(inference: Inference, made: Sequence[Target]) -> Iterator[Location]:
    for one in made:
        for source in own_code_with(inference, one, one.symbol.name):
            for use in (use for use in uses(source, [one.symbol.name]) if is_in_annotation(source, use)):
                is_result = source.data.endswith(b"-> ", 0, use.span.start)
                if not is_result and one in inference.namespaces.at(source, use.name, use.span.start):
                    yield Location(source, use.span)
