"""The definitions that an unresolved use could mean, and how well each fits. It belongs in a thread."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product, starmap
from typing import NamedTuple

from ...core.memo import cached_method
from ...core.source import Source
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...core.usage import CALL, INDEX, LITERAL, SELF, Call, Chain
from ...core.words import parts_of
from ...syntax.surroundings import is_given_a_literal, members_used
from ...workspace.context import Context
from ...workspace.paths import is_stub, is_test, shared_folders, stem_of
from ..library import Presence
from ..occurrences import Occurrence
from .judging import Judge
from .records import Row, Site, Verdict
from .subject import key_of

# Log odds. docs/navigation.md says how they were measured.
_EVERYDAY_MEMBER, _INSTALLED_MEMBER = 1.5, -1.0
_USED_ELSEWHERE = 0.4
_NAMED_AFTER_IT = 3.0
_SEEN_WITH_THAT_NAME = 2.5
_HAS_MEMBER, _LACKS_MEMBER = 1.2, -1.5
_SAME_FILE, _FILE_NAMES_IT, _SHARED_FOLDER = 2.0, 1.5, 0.5
_TEST_FROM_ELSEWHERE = -4.0
_OTHER_SHAPE = -2.5  # a field that is called, or a method that is not
_MARGIN = 0.3
_MAX_TYPES = 40
_CALLED_KINDS = CALLABLE_KINDS | TYPE_KINDS


@dataclass(eq=False)
class Candidate:
    """Definitions that inheritance ties together."""

    definitions: list[Target] = field(default_factory=list)
    owners: list[Target] = field(default_factory=list)
    uses: int = 0  # that are resolved
    receivers: Counter[str] = field(default_factory=Counter)  # their receivers' names
    members: set[str] = field(default_factory=set)
    words: dict[str, float] = field(default_factory=dict)  # of its types' names, with their weights

    def naming(self, noun: str) -> float:
        return self.words.get(noun) or max(
            (weight for own, weight in self.words.items() if _abbreviates(noun, own)), default=0
        )


class _Clues(NamedTuple):
    source: Source
    receiver: str
    noun: str  # the last word of that
    members: frozenset[str]  # the others that are used on it in the same function
    is_call: bool


class Candidates:
    def __init__(self, ctx: Context, judge: Judge, matches: Sequence[Occurrence]) -> None:
        self._ctx = ctx
        self._judge = judge
        self._subject = judge.subject
        self._matches = matches
        self._receivers = Counter[str]()
        self._is_best: dict[object, bool] = {}
        self._fits: dict[object, list[Target]] = {}
        self._naming = cache(Candidate.naming)
        self._is_test = cache(is_test)

    @property
    def ours(self) -> Candidate:
        return self._all[0]

    @cached_property
    def _all(self) -> list[Candidate]:
        subject, hierarchy = self._subject, self._subject.hierarchy
        ours = Candidate(subject.family)
        by_root = dict.fromkeys(filter(None, map(hierarchy.owner, subject.family)), ours)
        for match in self._matches:
            one = match.defines and Target(match.location.source, match.defines)
            if one and (
                key_of(one.location) in subject.companions or (is_stub(one.source.path) and subject.twins.has_code(one))
            ):
                continue
            if not one or not (owner := hierarchy.owner(one)):
                if one and not subject.has(key_of(one.location)) and not subject.is_member and not one.symbol.local:
                    by_root[one] = Candidate([one])
                continue
            roots = [above for above in hierarchy.lineage(owner) if hierarchy.own_members(above, subject.name)]
            candidate = next((by_root[root] for root in roots if root in by_root), None) or Candidate()
            for root in (owner, *roots):
                by_root.setdefault(root, candidate)
            candidate.owners.append(owner)
            if not subject.has(key_of(one.location)):
                candidate.definitions.append(one)
        candidates = list(dict.fromkeys((ours, *by_root.values())))
        ours.owners += subject.heirs[:_MAX_TYPES]
        for candidate in candidates:
            self._describe(candidate)
        return candidates

    def _describe(self, candidate: Candidate) -> None:
        hierarchy = self._subject.hierarchy
        types = {above for owner in candidate.owners[: 2 * _MAX_TYPES] for above in hierarchy.lineage(owner)}
        for source, symbol in types:
            symbols = hierarchy.namespaces.scopes(source).facts.definitions
            candidate.members.update(one.name for one in symbols if one.parents[-1:] == (symbol.name,))
        names = [owner.symbol.name for owner in types if not is_test(self._ctx.project_path(owner.source.path))]
        names = names or [owner.symbol.name for owner in types]
        names += [stem_of(one.source.path) for one in candidate.definitions if not one.symbol.parents]
        candidate.words = {word: _NAMED_AFTER_IT / 2 for name in names for word in parts_of(name)}
        candidate.words |= {word: _NAMED_AFTER_IT for name in names for word in _nouns(name)}

    def learn(self, resolved: Iterable[tuple[Occurrence, Verdict]]) -> None:
        """A project tends to call the objects of one type by one name."""
        by_name = {one.symbol.qualified: candidate for candidate in self._all for one in candidate.definitions}
        for match, verdict in resolved:
            candidate = self.ours if isinstance(verdict, Row) else by_name.get(verdict.symbol)
            if candidate and (name := match.receiver_name):
                candidate.uses += 1
                candidate.receivers[name] += 1
                self._receivers[name] += 1

    def ours_fitting(self, call: Call | None) -> list[Target]:
        return self._fitting(self.ours, call)

    def rivals_fitting(self, call: Call | None) -> Iterator[Candidate]:
        return (one for one in self._all[1:] if self._fitting(one, call))

    def _fitting(self, candidate: Candidate, call: Call | None) -> list[Target]:
        """It parses the definitions' files, so ask only about a candidate that matters."""
        if (key := (candidate, call and shape_of(call))) not in self._fits:
            takes = self._judge.inference.takes
            is_data = call and candidate is not self.ours and self.is_plain_data(candidate)
            fitting = (one for one in candidate.definitions if not call or takes(one, call))
            self._fits[key] = [] if is_data else list(fitting)
        return self._fits[key]

    @cached_method
    def is_plain_data(self, candidate: Candidate) -> bool:
        """It is only ever given literals, so it cannot be called."""
        inference, name = self._judge.inference, self._subject.name
        if not self._judge.stand_ins or any(one.symbol.kind != "field" for one in candidate.definitions):
            return False
        owners = list(filter(None, map(self._subject.hierarchy.owner, candidate.definitions)))
        if {one.value for owner in owners for one in inference.assignments(owner, name)[1]} != {(LITERAL,)}:
            return False
        heirs_own = (one for owner in owners for _, own in inference.reassignments(owner, name) for one in own)
        outside = (one for one in self._matches if one.in_code and one.is_assigned and not one.defines)
        others = (one.location for one in outside if one.is_member and one.receiver_name not in ("self", "this"))
        return all(one.value == (LITERAL,) for one in heirs_own) and all(is_given_a_literal(*at) for at in others)

    @cached_method
    def looks_like_ours(self, rival: Candidate) -> bool:
        stand_ins, pairs = self._judge.stand_ins, product(self.ours.owners[: 2 * _MAX_TYPES], rival.owners[:_MAX_TYPES])
        if stand_ins and all(map(self._passes_on, rival.definitions)):
            return True
        is_same_sort = self._is_callable(rival.definitions[0]) == self._is_callable(self._subject.target)
        if not (stand_ins and is_same_sort):
            return False
        own, theirs = self.ours.definitions[:_MAX_TYPES], rival.definitions[:_MAX_TYPES]
        return (
            stand_ins.share_a_header(own, theirs)
            or any(starmap(stand_ins.are_siblings, product(own, theirs)))
            or any(starmap(stand_ins.look_alike, pairs))
        )

    def _passes_on(self, rival: Target) -> bool:
        """All that it does is to return the namesake of an object that its own holds, which is likely ours."""
        source, symbol = rival
        results = self._judge.namespaces.catalog.results(source, symbol.span) if symbol.kind in CALLABLE_KINDS else ()
        chains = [chain[:-1] if chain[-1:] == (CALL,) else chain for _, chain in results]
        is_relay = len(chains) == 1 and len(chains[0]) == 3 and chains[0][::2] == (SELF, symbol.name)
        return is_relay and bool(self._naming(self.ours, "".join(receiver_words(chains[0][:2])[-1:])))

    def is_ours_best(self, site: Site, call: Call | None, library: Presence) -> bool:
        (source, span), name, around = site.match.location, site.match.receiver_name, site.match.enclosing
        used = members_used(source, name, around.span) - {source.text(span)} if name and around else set()
        noun, is_ours_only = "".join(receiver_words(site.receiver)[-1:]), library.rules_out(site.call)
        clues = _Clues(source, name, noun, frozenset(used), site.call is not None)
        if (key := (clues, is_ours_only, call and shape_of(call))) not in self._is_best:
            self._is_best[key] = self._fits_best(clues, call, library, is_ours_only)
        return self._is_best[key]

    def _fits_best(self, clues: _Clues, call: Call | None, library: Presence, is_ours_only: bool) -> bool:
        if library.is_everyday and not self._points_to_ours(clues):
            return False
        to_beat = self._score(self.ours, self._fitting(self.ours, call), clues) - _MARGIN
        if not is_ours_only and (_EVERYDAY_MEMBER if library.is_everyday else _INSTALLED_MEMBER) > to_beat:
            return False
        # Leaving out the definitions that do not fit can only lower a score.
        rivals = (one for one in self._all[1:] if one.definitions)
        strong = (one for one in rivals if self._score(one, one.definitions, clues) > to_beat)
        return all(self._score(one, fit, clues) <= to_beat for one in strong if (fit := self._fitting(one, call)))

    def _points_to_ours(self, clues: _Clues) -> bool:
        """By more than nearness, which is not enough against a string's or a list's member."""
        ours = self.ours
        return bool(self._naming(ours, clues.noun) or ours.receivers[clues.receiver] or clues.members & ours.members)

    def _score(self, candidate: Candidate, fitting: Sequence[Target], clues: _Clues) -> float:
        score = _USED_ELSEWHERE * math.log1p(candidate.uses) + self._naming(candidate, clues.noun)
        if seen := candidate.receivers[clues.receiver]:
            score += _SEEN_WITH_THAT_NAME * seen / self._receivers[clues.receiver]
        if candidate.owners:
            score += _HAS_MEMBER * min(3, len(clues.members & candidate.members))
            score += _LACKS_MEMBER * min(1, len(clues.members - candidate.members))
        if all(self._is_callable(one) != clues.is_call for one in fitting):
            score += _OTHER_SHAPE
        return score + self._nearness(candidate, clues.source)

    def _is_callable(self, one: Target) -> bool:
        return one.symbol.kind in _CALLED_KINDS and not self._judge.inference.is_property(one)

    @cached_method
    def _nearness(self, candidate: Candidate, user: Source) -> float:
        return max(self._distance_score(one, user) for one in candidate.definitions)

    def _distance_score(self, one: Target, user: Source) -> float:
        if one.source.path == user.path:
            return _SAME_FILE
        there, here = self._ctx.project_path(one.source.path), self._ctx.project_path(user.path)
        score = _SHARED_FOLDER * min(3, shared_folders(there, here))
        if one.symbol.parents and one.symbol.parents[-1] in self._judge.namespaces.imported_names(user):
            return score + _FILE_NAMES_IT
        is_apart = self._is_test(there) and os.path.dirname(there) != os.path.dirname(here)
        return score + _TEST_FROM_ELSEWHERE if is_apart else score


def shape_of(call: Call) -> tuple[object, ...]:
    """All that decides whether it fits a function."""
    arguments = tuple((one.keyword, one.spread, one.may_expand) for one in call.arguments)
    return arguments, call.argument_list is None, call.receiver[-1][:1].isupper() if call.receiver else None


def is_named_after(receiver: Chain, type_name: str) -> bool:
    return any(_abbreviates(word, noun) for word in receiver_words(receiver)[-1:] for noun in _nouns(type_name))


def _nouns(type_name: str) -> list[str]:
    """The last word says what a thing is, unless it only says that the class is a base."""
    return [word for word in parts_of(type_name) if word not in ("base", "mixin")][-1:]


def receiver_words(receiver: Chain) -> list[str]:
    names = [step for step in receiver if step not in (CALL, INDEX) and not step.startswith("<")]
    return [word for word in parts_of(names[-1]) if not word.isdigit()] if names else []


def _abbreviates(word: str, whole: str) -> bool:
    """`conn` for connection, `ops` for operations, `fields` for field."""
    stem = word.removesuffix("s")
    return len(word) > 2 and whole.startswith(stem)
