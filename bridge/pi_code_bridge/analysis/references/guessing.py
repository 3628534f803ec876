"""Weighs the definitions that a use could mean, where nothing says what its receiver is. It belongs in a thread."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product, starmap
from typing import NamedTuple

from ...core.found import unique
from ...core.source import Source
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...core.usage import CALL, INDEX, SUPER, Call, Chain
from ...core.words import parts_of
from ...syntax.dialects import dialect_of
from ...syntax.surroundings import holds_module, is_dereferenced, members_used
from ...workspace.context import Context
from ...workspace.paths import is_stub, is_test, shared_folders
from ..library import Presence
from ..occurrences import Occurrence
from .judging import Judge
from .origins import outside_makers
from .records import Other, Row, Site, Verdict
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


@dataclass(eq=False)
class _Candidate:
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


class Guesser:
    def __init__(
        self, ctx: Context, judge: Judge, matches: Sequence[Occurrence], library: Callable[[], Presence]
    ) -> None:
        self._ctx = ctx
        self._judge = judge
        self._subject = judge.subject
        self._matches = matches
        self._library = library
        self._ours = _Candidate()
        self._receivers = Counter[str]()
        self._verdicts: dict[object, Verdict] = {}
        self._is_best: dict[object, bool] = {}
        self._fits: dict[object, list[Target]] = {}
        self._contested: dict[object, Call | None] = {}  # each shape of use that only a rival can mean as well
        self._nearness = cache(self._nearness_once)
        self._naming = cache(_Candidate.naming)
        self._is_test = cache(is_test)

    @cached_property
    def _candidates(self) -> list[_Candidate]:
        subject, hierarchy = self._subject, self._subject.hierarchy
        self._ours.definitions += subject.family
        by_root = dict.fromkeys(filter(None, map(hierarchy.owner, subject.family)), self._ours)
        for match in self._matches:
            one = match.defines and Target(match.location.source, match.defines)
            if one and (key_of(one.location) in subject.companions or self._is_stub_of_a_file(one.source)):
                continue
            if not one or not (owner := hierarchy.owner(one)):
                if one and not subject.has(key_of(one.location)) and not subject.is_member and not one.symbol.local:
                    by_root[one] = _Candidate([one])
                continue
            roots = [above for above in hierarchy.lineage(owner) if hierarchy.own_members(above, subject.name)]
            candidate = next((by_root[root] for root in roots if root in by_root), None) or _Candidate()
            for root in (owner, *roots):
                by_root.setdefault(root, candidate)
            candidate.owners.append(owner)
            if not subject.has(key_of(one.location)):
                candidate.definitions.append(one)
        candidates = list(dict.fromkeys((self._ours, *by_root.values())))
        self._ours.owners += subject.heirs[:_MAX_TYPES]
        for candidate in candidates:
            self._describe(candidate)
        return candidates

    def _is_stub_of_a_file(self, source: Source) -> bool:
        """Its definitions repeat that file's."""
        language, listed = self._subject.language, self._judge.namespaces.snapshot.entries
        stem = os.path.join(os.path.dirname(source.path), _stem(source))
        return is_stub(source.path) and language is not None and stem + language.extensions[0] in listed

    def _describe(self, candidate: _Candidate) -> None:
        hierarchy = self._subject.hierarchy
        types = {above for owner in candidate.owners[: 2 * _MAX_TYPES] for above in hierarchy.lineage(owner)}
        for source, symbol in types:
            symbols = hierarchy.namespaces.scopes(source).facts.symbols
            candidate.members.update(one.name for one in symbols if one.parents[-1:] == (symbol.name,))
        names = [owner.symbol.name for owner in types if not is_test(self._ctx.project_path(owner.source.path))]
        names = names or [owner.symbol.name for owner in types]
        names += [_stem(one.source) for one in candidate.definitions if not one.symbol.parents]
        candidate.words = {word: _NAMED_AFTER_IT / 2 for name in names for word in parts_of(name)}
        candidate.words |= {word: _NAMED_AFTER_IT for name in names for word in _nouns(name)}

    def learn(self, resolved: Iterable[tuple[Occurrence, Verdict]]) -> None:
        """A project tends to call the objects of one type by one name."""
        by_name = {one.symbol.qualified: candidate for candidate in self._candidates for one in candidate.definitions}
        for match, verdict in resolved:
            candidate = self._ours if isinstance(verdict, Row) else by_name.get(verdict.symbol)
            if candidate and (name := match.receiver_name):
                candidate.uses += 1
                candidate.receivers[name] += 1
                self._receivers[name] += 1

    def guess(self, site: Site) -> Verdict:
        call = None if self._subject.is_attached else site.call  # it may have gained a receiver
        # Uses that look alike in one function get one verdict.
        around = site.match.enclosing
        key = (
            site.match.location.path,
            around and around.span,
            site.receiver,
            is_dereferenced(*site.match.location),
            site.call and _shape_of(site.call),
        )
        if key not in self._verdicts:
            self._verdicts[key] = self._guess(site, call)
        return self._verdicts[key]

    def _fitting(self, candidate: _Candidate, call: Call | None) -> list[Target]:
        """It parses the definitions' files, so ask only about a candidate that matters."""
        if (key := (candidate, call and _shape_of(call))) not in self._fits:
            takes = self._judge.inference.takes
            self._fits[key] = [one for one in candidate.definitions if not call or takes(one, call)]
        return self._fits[key]

    def _guess(self, site: Site, call: Call | None) -> Verdict:
        subject, rivals = self._subject, self._candidates[1:]
        ours = self._fitting(self._ours, call)
        if not any(subject.has(key_of(one.location)) for one in ours):
            return Other("arguments")
        # A computed base can be our type only where that is handed on, which has a row of its own.
        if subject.hierarchy.is_constructor(subject.target) and (site.receiver == (SUPER,) or not site.call):
            return Other("symbol")
        if self._cannot_be_dereferenced and is_dereferenced(*site.match.location):
            return Other("symbol")
        if site.receiver and not (subject.is_member or subject.is_attached):
            return self._through_module(site, [one for one in rivals if self._fitting(one, call)])
        library = self._library()
        is_ours_only = library.rules_out(site.call)
        may_be_alone = is_ours_only and bool(site.receiver) and not subject.is_attached
        is_alone = may_be_alone and not any(self._fitting(one, call) for one in rivals)
        if may_be_alone and not is_alone:
            self._contested[call and _shape_of(call)] = call
        if is_alone and (site.call or not self._is_another_attribute) and not self._may_be_a_packages(site):
            is_only = not subject.companions and all(key_of(one.location) in subject.same for one in ours)
            return Row("confirmed" if is_only else "dispatch")
        (source, span), name, around = site.match.location, site.match.receiver_name, site.match.enclosing
        used = members_used(source, name, around.span) - {source.text(span)} if name and around else set()
        clues = _Clues(
            source, name, "".join(_receiver_words(site.receiver)[-1:]), frozenset(used), site.call is not None
        )
        if (key := (clues, is_ours_only, call and _shape_of(call))) not in self._is_best:
            self._is_best[key] = self._fits_best(clues, call, library, is_ours_only)
        return Row("likely" if self._is_best[key] else "possible")

    def look_alikes(self) -> list[Target]:
        """The rivals that leave a use in doubt, where each that the use can mean is of a type just like ours."""
        if not (stand_ins := self._judge.stand_ins):
            return []

        @cache
        def is_alike(rival: _Candidate) -> bool:
            pairs = product(self._ours.owners[: 2 * _MAX_TYPES], rival.owners[:_MAX_TYPES])
            is_same_sort = self._is_callable(rival.definitions[0]) == self._is_callable(self._subject.target)
            return is_same_sort and any(starmap(stand_ins.look_alike, pairs))

        groups = (
            [one for one in self._candidates[1:] if self._fitting(one, call)] for call in self._contested.values()
        )
        alike = (rival for group in groups if all(map(is_alike, group)) for rival in group)
        return list(unique(one for rival in alike for one in rival.definitions))

    def _may_be_a_packages(self, site: Site) -> bool:
        """The receiver comes from a package, whose members we have not read if it is not installed."""
        source, span = site.match.location
        dialect = dialect_of(source.path)
        makers = outside_makers(self._judge.inference, source, site.receiver, span.start)
        packages = {one.name.partition(".")[0] for one in makers}
        return bool(dialect and packages - dialect.standard_modules)

    def _fits_best(self, clues: _Clues, call: Call | None, library: Presence, is_ours_only: bool) -> bool:
        if library.is_everyday and not self._points_to_ours(clues):
            return False
        to_beat = self._score(self._ours, self._fitting(self._ours, call), clues) - _MARGIN
        if not is_ours_only and (_EVERYDAY_MEMBER if library.is_everyday else _INSTALLED_MEMBER) > to_beat:
            return False
        # Leaving out the definitions that do not fit can only lower a score.
        rivals = (one for one in self._candidates[1:] if one.definitions)
        strong = (one for one in rivals if self._score(one, one.definitions, clues) > to_beat)
        return all(self._score(one, fit, clues) <= to_beat for one in strong if (fit := self._fitting(one, call)))

    def _points_to_ours(self, clues: _Clues) -> bool:
        """By more than nearness, which is not enough against a string's or a list's member."""
        ours = self._ours
        return bool(self._naming(ours, clues.noun) or ours.receivers[clues.receiver] or clues.members & ours.members)

    def _through_module(self, site: Site, rivals: Sequence[_Candidate]) -> Verdict:
        """`x.name` is a top-level symbol only if `x` is its module, which is rarely handed around."""
        is_named = any(
            site.match.receiver_name == one.rpartition(".")[2] for one in self._subject.target.symbol.parents[-1:]
        )
        if is_named or self._ours.words.keys() & _receiver_words(site.receiver):
            return Row("likely")
        if holds_module(site.match.location.source, site.receiver[0], _stem(self._subject.target.source)):
            return Row("likely")
        if self._is_constructed(site):
            return Other("symbol", f"members called {self._subject.name}")
        # Where we do not follow every import, a receiver that we cannot place may well be the module.
        is_followed = bool((language := self._subject.language) and (language.names_imports or language.implicit))
        in_library = is_followed and not self._library().rules_out(site.call)
        has_rival = in_library or any(candidate.owners for candidate in rivals)
        if has_rival or self._is_assigned_elsewhere:
            return Other("symbol", f"members called {self._subject.name}")
        return Row("possible" if rivals else "likely")

    def _is_constructed(self, site: Site) -> bool:
        """The receiver is a variable that is only ever given new objects."""
        source, name = site.match.location.source, site.receiver[-1]
        catalog = self._judge.namespaces.catalog
        values = [
            one.value for one in catalog.bindings(source, catalog.binding_spans(source, name)) if one.name == name
        ]
        return bool(values) and all(value[-1:] == (CALL,) and value[-2][:1].isupper() for value in values)

    @cached_property
    def _cannot_be_dereferenced(self) -> bool:
        """A plain method has no members or items, where brackets cannot hold its type arguments."""
        language, family = self._subject.language, self._subject.family
        return bool(language and language.dotted) and all(
            one.symbol.kind == "method" and not one.symbol.decorators for one in family
        )

    @cached_property
    def _is_assigned_elsewhere(self) -> bool:
        """Some object gets an attribute or key of this name that no definition declares."""
        return any(map(self._gives_attribute, self._matches))

    @cached_property
    def _is_another_attribute(self) -> bool:
        """An assignment to an unknown object is one more use of ours, while no object is known to have another."""
        if not self._is_assigned_elsewhere:
            return False
        members = (one for one in self._matches if one.in_code and one.is_member)
        is_key = any(self._gives_attribute(one) for one in self._matches if not (one.in_code and one.is_member))
        return is_key or any(isinstance(self._judge.by_inference(one), Other) for one in members)

    def _gives_attribute(self, match: Occurrence) -> bool:
        if not match.in_code:
            makers, around = self._subject.language.record_makers if self._subject.language else (), match.enclosing
            return bool(around and not match.in_comment and any(maker in around.signature for maker in makers))
        if match.defines or not match.is_assigned or not (match.is_member or self._judge.site(match).is_label):
            return False
        return not isinstance(self._judge.by_inference(match), Row)

    def _score(self, candidate: _Candidate, fitting: Sequence[Target], clues: _Clues) -> float:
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
        return one.symbol.kind in CALLABLE_KINDS | TYPE_KINDS and not self._judge.inference.is_property(one)

    def _nearness_once(self, candidate: _Candidate, user: Source) -> float:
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


def _shape_of(call: Call) -> tuple[object, ...]:
    """All that decides whether it fits a function."""
    arguments = tuple((one.keyword, one.spread, one.may_expand) for one in call.arguments)
    return arguments, call.argument_list is None, call.receiver[-1][:1].isupper() if call.receiver else None


def _stem(source: Source) -> str:
    return os.path.basename(source.path).partition(".")[0]


def is_named_after(receiver: Chain, type_name: str) -> bool:
    return any(_abbreviates(word, noun) for word in _receiver_words(receiver)[-1:] for noun in _nouns(type_name))


def _nouns(type_name: str) -> list[str]:
    """The last word says what a thing is, unless it only says that the class is a base."""
    return [word for word in parts_of(type_name) if word not in ("base", "mixin")][-1:]


def _receiver_words(receiver: Chain) -> list[str]:
    names = [step for step in receiver if step not in (CALL, INDEX) and not step.startswith("<")]
    return [word for word in parts_of(names[-1]) if not word.isdigit()] if names else []


def _abbreviates(word: str, whole: str) -> bool:
    """`conn` for connection, `ops` for operations, `fields` for field."""
    stem = word.removesuffix("s")
    return len(word) > 2 and whole.startswith(stem)
