"""The calls of a function in documentation tests. It belongs in a thread."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....analysis.inference import Inference
from ....analysis.occurrences import Occurrence
from ....analysis.references import Reference
from ....core.source import Location
from ....core.symbols import Target
from ....syntax.examples import SUFFIXES, Examples, examples_in, suffix_of
from ....workspace.paths import is_built
from ..example_uses import in_code, means_one_of
from .family import CallSite, sorted_uses


class ExampleCalls(NamedTuple):
    examples: Examples
    sure: Sequence[CallSite]
    unsure: Sequence[CallSite]
    overrides: Sequence[Location]
    values: Sequence[Reference]


def example_calls(
    inference: Inference, target: Target, called: Sequence[Target], aliases: Sequence[Target], is_alone: bool
) -> Iterator[ExampleCalls]:
    """`called` is the function's family, or the types that a constructor makes.

    A method `is_alone` if no library has a member of its name.
    """
    snapshot, suffix = inference.namespaces.snapshot.reach_of(target.source.path), suffix_of(target)
    if suffix not in SUFFIXES:
        return
    ours = [*called, *aliases]
    names = {one.symbol.name for one in ours}
    hosts = {host for name in names for host in snapshot.containing(name.encode(errors="replace"), code=False).items}
    for host in sorted(hosts, key=lambda host: host.path):
        if is_built(snapshot.project_path(host.path)) or not (examples := examples_in(host, suffix, snapshot)):
            continue
        facts = inference.catalog.facts(examples.code)
        words = (Occurrence(at, facts) for name in names for at in in_code(inference, examples, name))
        rows = [Reference(one.location, "structural", one.role, None, "confirmed") for one in words]
        uses = sorted_uses(inference, target, rows)
        sites = [(site, means_one_of(inference, site.location, ours, is_alone)) for site in uses.calls]
        sure, unsure = ([site for site, is_ours in sites if is_ours is verdict] for verdict in (True, None))
        overrides = [at for at in uses.headers if means_one_of(inference, at, ours, is_alone) and target.symbol.parents]
        values = [row for row in uses.values if means_one_of(inference, row.location, ours, is_alone)]
        yield ExampleCalls(examples, sure, unsure, overrides, values)


def may_be_in_examples(inference: Inference, method: Target) -> bool:
    """A file with Python's doctests names it."""
    snapshot = inference.namespaces.snapshot.reach_of(method.source.path)
    naming = snapshot.containing(method.symbol.name.encode(errors="replace"), code=False).items
    return any(one.holds(b">>>") for one in naming)
