"""What a script may give in the place of a member, where no compiler checks it. It belongs in a thread."""

from ...core.source import Source
from ...core.symbols import Target
from ...syntax.casts import is_assumed_member, loses_its_type
from ...syntax.literals import content_of, is_key
from ...syntax.members import anonymous_bases
from ...syntax.surroundings import is_object_key, is_optional, is_type_key
from ...workspace.languages import language_of
from ...workspace.paths import is_test
from ..occurrences import Occurrence
from .judging import Judge


class UncheckedScripts:
    def __init__(self, judge: Judge) -> None:
        self._judge, self._inference, self._subject = judge, judge.inference, judge.subject
        self._shapes = [one for one in judge.subject.family if is_type_key(*one.location)]

    def may_provide(self, match: Occurrence) -> bool:
        """Of a match that nothing ties to the member."""
        language = language_of(match.location.path)
        if not language or language.host:
            return False
        if language.typed:  # no compiler holds a mixin against the class that it is given
            is_mixed_in = match.defines and self._is_of_a_mixin(Target(match.location.source, match.defines))
            return is_mixed_in or (match.in_code and self._is_past_the_compiler(match))
        if not match.defines:
            return bool(self._shapes) and _is_key(match)
        member = Target(match.location.source, match.defines)
        if self._subject.hierarchy.owner(member):  # the hierarchy knows those that fit a type with required members
            return any(is_optional(*one.location) for one in self._shapes)
        if self._shapes and (match.is_member or _is_key(match)):
            return True
        if member.symbol.kind != "method":
            return False
        return self._is_a_patch(match) or self._is_of_a_mixin(member) or self._is_a_double(match)

    def _is_past_the_compiler(self, match: Occurrence) -> bool:
        """By way of a cast. Fields often share a name by chance, so the file must know one of the member's types."""
        at, is_method = match.location, self._subject.target.symbol.kind == "method"
        if not _is_key(match):
            return is_method and is_assumed_member(at)
        is_near = at.source == self._subject.target.source or self._imports_its_type(at.source)
        return (is_method or is_near) and loses_its_type(at)

    def _is_a_patch(self, match: Occurrence) -> bool:
        """As in `cart.total = () => 0`."""
        receivers = self._judge.receiver_types(match) if match.is_member else ()
        return not self._subject.carriers.isdisjoint(receivers)

    def _is_of_a_mixin(self, method: Target) -> bool:
        """As in `(Base) => class extends Base { … }`."""
        source, symbol = method
        return any(self._inference.locals(source, word, symbol.span.start) for word in anonymous_bases(*method))

    def _is_a_double(self, match: Occurrence) -> bool:
        """It is in a literal of a test that imports one of the member's types."""
        is_its_test = is_test(self._inference.namespaces.snapshot.project_path(match.location.path))
        return is_its_test and _is_key(match) and self._imports_its_type(match.location.source)

    def _imports_its_type(self, source: Source) -> bool:
        types = {one.symbol.name for one in self._subject.carriers}
        return not types.isdisjoint(self._inference.namespaces.imported_names(source))


def _is_key(match: Occurrence) -> bool:
    source, span = match.location
    if literal := match.facts.string_at(span.start):
        return content_of(source, literal) == span and is_key(source, literal)
    return match.in_code and is_object_key(source, span)
