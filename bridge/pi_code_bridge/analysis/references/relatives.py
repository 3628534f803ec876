"""The namesakes that belong with a symbol though no inheritance says so. It belongs in a thread."""

from collections.abc import Callable, Iterable, Sequence

from ...core.found import unique
from ...core.source import Location
from ...core.symbols import CALLABLE_KINDS, Target
from ...syntax.members import anonymous_bases
from ...syntax.surroundings import has_type_test
from ..inference import Foreign, Instance
from ..library import Presence
from ..occurrences import Occurrence
from .judging import Judge
from .subject import Key, key_of


class Relatives:
    def __init__(self, judge: Judge, matches: Sequence[Occurrence], presence: Callable[[], Presence]) -> None:
        self._judge = judge
        self._subject = judge.subject
        self._own = matches
        self._presence = presence

    def definitions(self) -> list[Target]:
        return [Target(match.location.source, match.defines) for match in self._own if match.defines]

    def doubles(self) -> list[Target]:
        """A test's imitation of a method runs in its place, unless it may be a library's that it imitates."""
        subject, stand_ins = self._subject, self._judge.stand_ins
        if not (stand_ins and subject.heirs and subject.target.symbol.kind == "method") or subject.is_special:
            return []
        doubles = stand_ins.doubles(subject.target, subject.heirs, subject.hierarchy.namesakes(subject.target))
        new = [one for one in doubles if not subject.has(key_of(one.location))]
        return new if new and self._presence().rules_out(None) else []

    def _rivals(self) -> dict[Key, Target]:
        """Other types' and objects' members of the same name, or other modules' symbols."""
        subject = self._subject
        if subject.is_member:
            alike = [one for one in self.definitions() if one.symbol.parents]
        else:
            tops = (one for one in self.definitions() if not (one.symbol.parents or one.symbol.secondary))
            alike = [one for one in tops if one.source != subject.target.source and not subject.is_private]
        return {key: one for one in alike if not subject.lists(key := key_of(one.location))}

    def implied_siblings(self) -> list[Target]:
        """A use on a base that leaves the member to its subclasses ties them together, as if the base declared it."""
        hierarchy, name = self._subject.hierarchy, self._subject.name
        if not (self._subject.heirs and (rivals := self._rivals())):
            return []
        above = {one for heir in self._subject.heirs for one in hierarchy.lineage(heir)}
        lacking = {one for one in above if not hierarchy.lookup(one, name)}
        files = {match.location.source for match in self._own}
        naming = {one for one in files if any(one.holds(base.symbol.name.encode()) for base in lacking)}
        uses = (match for match in self._own if match.location.source in naming)
        used = lacking.intersection(one for match in uses for one in self._judge.receiver_types(match))
        members = (one for base in used for heir in hierarchy.heirs(base) for one in hierarchy.lookup(heir, name))
        found = {key_of(one.location) for one in members}
        return [one for key, one in rivals.items() if key in found]

    def anonymous_overrides(self) -> list[Target]:
        """In a class that has no name, and so no place in the hierarchy."""
        subject, signature = self._subject, self._judge.inference.signature
        types = {one.symbol.name for one in subject.heirs}
        others = (one for one in self.definitions() if types and not subject.lists(key_of(one.location)))
        homeless = (one for one in others if one.symbol.kind in CALLABLE_KINDS and not subject.hierarchy.owner(one))
        found = [one for one in homeless if not one.source.path.endswith(".py") and types & anonymous_bases(*one)]
        if subject.language and subject.language.overloads and found and (own := signature(subject.target)):
            return [one for one in found if (its := signature(one)) and len(its.parameters) == len(own.parameters)]
        return found

    def shared_with_libraries(self, uses: Iterable[Occurrence]) -> list[Occurrence]:
        """Where a library has such a member: those on `re.Match | Hit`, or on a protocol that no class of ours fits."""
        subject = self._subject
        if not (self._judge.stand_ins and subject.is_member) or subject.bases:
            return []
        owner = subject.hierarchy.owner(subject.target)
        is_only_a_shape = bool(owner and subject.hierarchy.is_structural(owner)) and not subject.overrides
        members = (use for use in uses if use.in_code and use.is_member)
        shared = [use for use in members if is_only_a_shape or self._may_be_a_library_s(use)]
        return shared if shared and not self._presence().rules_out(None) else []

    def _may_be_a_library_s(self, use: Occurrence) -> bool:
        around = use.enclosing
        if use.receiver_name == "self" or (
            around and has_type_test(use.location.source, use.receiver_name, around.span)
        ):
            return False
        values = self._judge.receivers(use)
        is_foreign = any(isinstance(one, Foreign) and one.type_name for one in values)
        return is_foreign and any(isinstance(one, Instance) for one in values)

    def may_be_shared(self, reported: Iterable[Occurrence]) -> list[Occurrence]:
        """What may tie the symbol to a rival: a confirmed use on a union, or a member of an object with a type."""
        if not self._rivals():
            return []
        if not self._subject.is_member:
            return list(filter(_is_imported_twice, reported))
        return [*(match for match in reported if match.is_member), *filter(self._is_member_of_object, self._own)]

    def _is_member_of_object(self, match: Occurrence) -> bool:
        member, language = match.defines, self._subject.language
        if not (member and member.parents and language and language.subscripts_members):
            return False
        return not self._subject.hierarchy.owner(Target(match.location.source, member))

    def tied(
        self, asked: Sequence[Occurrence], answers: Sequence[list[Location] | None], with_holders: bool
    ) -> list[Target]:
        """The rivals that a server gives together with the symbol."""
        answered = ((match, ends) for match, ends in zip(asked, answers, strict=True) if ends)
        groups = [[m.location, *ends] if m.defines else ends for m, ends in answered if m.defines or len(ends) > 1]
        rivals = self._rivals() if groups else {}
        keyed = ([key_of(at) for at in group] for group in groups)
        shared = (keys for keys in keyed if any(map(self._subject.has, keys)))
        tied = unique(rivals[key] for keys in shared for key in keys if key in rivals)
        return [one for one in tied if with_holders or not self._holds_the_method(one)]

    def _holds_the_method(self, rival: Target) -> bool:
        """As after `self.save = cart.save`, where a server gives both for each use."""
        if self._subject.target.symbol.kind != "method" or rival.symbol.kind != "field":
            return False
        return any(one.value[-1:] == (one.name,) for one in self._judge.inference.bindings_of_definition(rival))


def _is_imported_twice(match: Occurrence) -> bool:
    """As after `try: from fast import f` and `except ImportError: from slow import f`."""
    name = match.receiver_name if match.is_member else match.location.text
    return not match.in_import and sum(here == name for one in match.facts.imports for _, here in one.names) > 1
