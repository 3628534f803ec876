"""Types that pass for another without extending it, as a test's double does. It belongs in a thread."""

import re
from collections.abc import Sequence

from ...core.memo import cached_method
from ...core.source import Source
from ...core.symbols import Target
from ...core.words import parts_of
from ...workspace.context import Context
from ...workspace.languages import Language
from ...workspace.paths import is_test, stem_of
from ..inference import Inference

_DOUBLE = re.compile("(?i)dummy|fake|mock|stub|spy")
_FEWEST_SHARED = 2  # one member in common is chance
_FEWEST_ALIKE = 3
_TELLING_WORDS = 3  # in a name that no parameter backs up


class StandIns:
    def __init__(self, ctx: Context, inference: Inference, language: Language) -> None:
        self._ctx = ctx
        self._inference = inference
        self._hierarchy = inference.hierarchy
        self._language = language

    @cached_method
    def passes_for(self, one: Target, abstract: Target) -> bool:
        """It has all that the abstract type asks for."""
        required = {name for above in self._hierarchy.lineage(abstract) for name in self._abstract_methods(above)}
        return len(required) >= _FEWEST_SHARED and all(self._hierarchy.lookup(one, name) for name in required)

    def is_part_of(self, one: Target, protocol: Target) -> bool:
        """Most of its methods are the protocol's, so it can serve code that needs no others."""
        if not self._hierarchy.is_structural(protocol) or self._hierarchy.is_structural(one):
            return False
        methods = [name for name in self._methods(one) if not name.startswith("_")]
        return 2 * sum(bool(self._hierarchy.lookup(protocol, name)) for name in methods) > len(methods)

    def look_alike(self, one: Target, other: Target) -> bool:
        """Apart from what both inherit from one base, most members of one of them are the other's too."""
        lines = set(self._hierarchy.lineage(one)), set(self._hierarchy.lineage(other))
        own, others = (
            {n for above in line - (lines[0] & lines[1]) for n in self._public_names(above)} for line in lines
        )
        shared = len(own & others)
        return shared >= _FEWEST_ALIKE and 2 * shared > min(len(own), len(others))

    def share_a_header(self, some: Sequence[Target], others: Sequence[Target]) -> bool:
        """Members with one name of several words, and the same names for what they must be given, serve one purpose."""
        if (words := len(parts_of(some[0].symbol.name))) < 2:
            return False
        own, theirs = (set(map(self._required_parameters, methods)) for methods in (some, others))
        is_telling = words >= _TELLING_WORDS or some[0].symbol.name.startswith("_")
        return any(shared or is_telling for shared in own & theirs)

    def are_siblings(self, one: Target, other: Target) -> bool:
        """Members that take the same, of types with a base of the project's in common."""
        first, second = map(self._hierarchy.owner, (one, other))
        if not (first and second):
            return False
        shared = set(self._hierarchy.lineage(first)).intersection(self._hierarchy.lineage(second))
        is_related = any(base.source.path in self._hierarchy.namespaces.snapshot.entries for base in shared)
        return is_related and self._required_parameters(one) == self._required_parameters(other)

    @cached_method
    def _required_parameters(self, method: Target) -> tuple[str, ...]:
        signature = self._inference.signature(method) if method.symbol.kind == "method" else None
        parameters = signature.parameters if signature else ()
        return tuple(one.name for one in parameters if one.kind != "receiver" and not one.optional)

    def may_be_patched_in(self, types: Sequence[Target]) -> bool:
        """A type and its heirs, of the tests' own making: it neither holds tests nor extends the code under test."""
        listed, facts_of = self._hierarchy.namespaces.snapshot.entries, self._inference.catalog.facts
        ancestors = (above for above in self._hierarchy.lineage(types[0]) if above.source.path in listed)
        tests = (test for source, one in types for test in facts_of(source).tests if one.span.covers(test.span))
        return all(map(self._is_in_tests, ancestors)) and not any(tests)

    def doubles(self, member: Target, types: Sequence[Target], namesakes: dict[Target, Target]) -> list[Target]:
        """The namesakes that imitate the member of these types, and no other."""
        if self._is_in_tests(member):
            return []
        originals = [own for own in types if not self._is_in_tests(own)]
        bare = ((one, owner) for one, owner in namesakes.items() if _has_no_base(owner) and self._is_in_tests(owner))
        in_tests = [one for one, owner in bare if any(self._imitates(owner, own) for own in originals)]
        if not in_tests:
            return []
        lineage = self._hierarchy.lineage
        ours = {above for own in types for above in lineage(own)}.intersection(namesakes.values())
        others = [one for one, its in namesakes.items() if ours.isdisjoint(lineage(its)) and not self._is_in_tests(one)]
        parameters = self._parameters(member)
        is_telling = all(self._parameters(one) != parameters for one in others)
        rivals = [namesakes[one] for one in others]
        return [
            one
            for one in in_tests
            if (is_telling and self._parameters(one) == parameters)
            or self._is_nearest(namesakes[one], originals, rivals)
        ]

    def _is_nearest(self, double: Target, originals: Sequence[Target], rivals: Sequence[Target]) -> bool:
        """It has several methods of one of the originals, and more than of any rival."""
        shared = max(self._shared(double, one) for one in originals)
        return shared >= _FEWEST_ALIKE and all(self._shared(double, one) < shared for one in rivals)

    def _imitates(self, double: Target, original: Target) -> bool:
        """Most of its methods are the original's."""
        shared, is_named = self._shared(double, original), _DOUBLE.search(double.symbol.name) is not None
        return 2 * shared > len(self._methods(double)) and (shared >= _FEWEST_SHARED or is_named)

    def _shared(self, double: Target, original: Target) -> int:
        return sum(bool(self._hierarchy.lookup(original, name)) for name in self._methods(double))

    def _is_in_tests(self, one: Target) -> bool:
        return is_test(self._ctx.project_path(one.source.path))

    def _parameters(self, function: Target) -> list[str] | None:
        signature = self._inference.signature(function)
        return signature and [one.name for one in signature.parameters if one.kind != "receiver"]

    @cached_method
    def _methods(self, owner: Target) -> set[str]:
        names = (one.symbol.name for one in self._hierarchy.members(owner) if one.symbol.kind == "method")
        return {name for name in names if not self._language.is_special(name)}

    @cached_method
    def _public_names(self, owner: Target) -> set[str]:
        return {one.symbol.name for one in self._hierarchy.members(owner) if not one.symbol.name.startswith("_")}

    def _abstract_methods(self, owner: Target) -> set[str]:
        return {
            one.symbol.name
            for one in self._hierarchy.members(owner)
            if any(re.fullmatch(self._language.abstract, decorator.name) for decorator in one.symbol.decorators)
        }


def _has_no_base(one: Target) -> bool:
    return all(base.name == ("object",) for base in one.symbol.bases)


def is_tested_by(source: Source, test: Source) -> bool:
    """As `cart.py` is by `test_cart.py`."""
    own, other = (parts_of(stem_of(one.path)) for one in (source, test))
    return bool(own) and set(own) < set(other)
