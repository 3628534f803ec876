"""The calls of a function in documentation tests. It belongs in a thread."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ....analysis.inference import Inference, Value
from ....analysis.references import Reference
from ....core.source import Location, Source
from ....core.symbols import Target
from ....core.usage import Call
from ....syntax.examples import SUFFIXES, Examples, examples_in
from ....workspace.languages import family_of
from ....workspace.paths import is_built
from .family import CallSite, sorted_uses


class ExampleCalls(NamedTuple):
    examples: Examples
    sure: Sequence[CallSite]
    unsure: Sequence[CallSite]


def example_calls(
    inference: Inference, target: Target, called: Sequence[Target], aliases: Sequence[Target], is_alone: bool
) -> Iterator[ExampleCalls]:
    """`called` is the function's family, or the types that a constructor makes.

    A method `is_alone` if no library has a member of its name.
    """
    snapshot, suffix = (
        inference.namespaces.snapshot.reach_of(target.source.path),
        os.path.splitext(target.source.path)[1],
    )
    if suffix not in SUFFIXES:
        return
    names, ours = {one.symbol.name for one in (*called, *aliases)}, set(map(_key, called))
    is_method = not aliases and all(one.symbol.kind == "method" for one in called)
    hosts = {host for name in names for host in snapshot.containing(name.encode(errors="replace"), code=False).items}
    for host in sorted(hosts, key=lambda host: host.path):
        if is_built(snapshot.project_path(host.path)) or not (examples := examples_in(host, suffix)):
            continue
        code = examples.code
        spans = (span for name in names for span in inference.catalog.occurrences(code, name))
        rows = [
            Reference(Location(code, at), "structural", "call", None, "confirmed")
            for at in spans
            if examples.holds(at.start)
        ]
        sites = [
            (site, _is_ours(inference, code, site.call, ours, is_alone, is_method))
            for site in sorted_uses(inference, target, rows).calls
        ]
        sure, unsure = ([site for site, is_ours in sites if is_ours is verdict] for verdict in (True, None))
        yield ExampleCalls(examples, sure, unsure)


def may_be_in_examples(inference: Inference, method: Target) -> bool:
    """A file with Python's doctests names it."""
    snapshot = inference.namespaces.snapshot.reach_of(method.source.path)
    naming = snapshot.containing(method.symbol.name.encode(errors="replace"), code=False).items
    return any(one.holds(b">>>") for one in naming)


def _is_ours(
    inference: Inference, code: Source, call: Call, ours: Collection[tuple[str, str]], is_alone: bool, is_method: bool
) -> bool | None:
    """None if that is unknown."""
    values = inference.values(code, (*call.receiver, call.name), call.name_span.start)
    if all(value is not None for value in values):
        verdicts = {_key(value) in ours for value in values}
        return verdicts.pop() if len(verdicts) == 1 else None
    if is_method and not call.receiver:
        return False
    # An example leaves out what its reader knows, such as the import.
    namesakes = inference.namespaces.definitions(call.name, family_of(code.path))
    is_unique = all(_key(one) in ours and bool(one.symbol.parents) == bool(call.receiver) for one in namesakes)
    return True if is_unique and (is_alone or not call.receiver) else None


def _key(value: Value) -> tuple[str, str]:
    """The examples' file holds a copy of its host's definitions."""
    return (value.source.path, value.symbol.qualified) if isinstance(value, Target) else ("", "")
