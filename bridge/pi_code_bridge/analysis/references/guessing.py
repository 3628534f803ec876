"""Judges a use where nothing says what its receiver is, by what else it could mean. It belongs in a thread."""

from collections.abc import Callable, Sequence
from functools import cached_property

from ...core.found import unique
from ...core.symbols import Target
from ...core.usage import CALL, INDEX, SELF, SUPER, Binding, Call
from ...syntax.dialects import dialect_of
from ...syntax.import_text import holds_module
from ...syntax.surroundings import is_dereferenced
from ...workspace.context import Context
from ...workspace.paths import is_test, stem_of
from ..keywords import call_with, has_a_taker
from ..library import Presence
from ..namespaces import External
from ..occurrences import Occurrence
from .candidates import Candidate, Candidates, is_named_after, receiver_words, shape_of
from .judging import Judge
from .module_values import is_handed_around
from .origins import outside_makers
from .records import Other, Row, Site, Verdict
from .subject import key_of

_KEEPING_NO_KEYWORDS = ("dict", "format", "subTest")  # as attributes
_GIVING_MODULES = ("importlib", "sys.modules")


class Guesser:
    def __init__(
        self, ctx: Context, judge: Judge, matches: Sequence[Occurrence], library: Callable[[], Presence]
    ) -> None:
        self._ctx = ctx
        self._judge = judge
        self._subject = judge.subject
        self._matches = matches
        self._library = library
        self._candidates = Candidates(ctx, judge, matches)
        self.learn = self._candidates.learn
        self._verdicts: dict[object, Verdict] = {}
        self._contested: dict[object, Call | None] = {}  # each shape of use that only a rival can mean as well

    def settle(self, site: Site, known: Verdict | None) -> Verdict:
        """Where inference knows only some of a receiver's types, there may still be nothing else that fits."""
        if known and known != Row("likely"):
            return known
        guess = self.guess(site)
        return known if known and guess not in (Row("confirmed"), Row("dispatch")) else guess

    def guess(self, site: Site) -> Verdict:
        gains_receiver = self._subject.is_attached or self._subject.is_extension
        call = None if gains_receiver else site.call
        # Uses that look alike in one function get one verdict.
        around = site.match.enclosing
        key = (
            site.match.location.path,
            around and around.span,
            site.receiver,
            is_dereferenced(*site.match.location),
            site.call and shape_of(site.call),
        )
        if key not in self._verdicts:
            self._verdicts[key] = self._guess(site, call)
        return self._verdicts[key]

    def _guess(self, site: Site, call: Call | None) -> Verdict:
        subject, candidates = self._subject, self._candidates
        ours = candidates.ours_fitting(call)
        if not any(subject.has(key_of(one.location)) for one in ours):
            return Other("arguments")
        # A computed base can be our type only where that is handed on, which has a row of its own.
        if subject.hierarchy.is_constructor(subject.target) and (site.receiver == (SUPER,) or not site.call):
            return Other("symbol")
        if call and candidates.is_plain_data(candidates.ours) and any(candidates.rivals_fitting(call)):
            return Other("arguments")
        if self._cannot_be_dereferenced and is_dereferenced(*site.match.location):
            return Other("symbol")
        if site.receiver and not (subject.is_member or subject.is_attached or subject.is_extension):
            return self._through_module(site, list(candidates.rivals_fitting(call)))
        user = site.match.location.source
        library = self._library().seen_from(user, is_test(self._ctx.project_path(user.path)))
        may_be_alone = library.rules_out(site.call) and bool(site.receiver) and not subject.is_attached
        is_alone = may_be_alone and not any(candidates.rivals_fitting(call))
        if may_be_alone and not is_alone:
            self._contested[call and shape_of(call)] = call
        if is_alone and (site.call or not self._is_another_attribute) and not self._may_be_undeclared(site):
            is_only = not subject.companions and all(key_of(one.location) in subject.same for one in ours)
            return Row("confirmed" if is_only else "dispatch")
        return Row("likely" if candidates.is_ours_best(site, call, library) else "possible")

    def look_alikes(self) -> list[Target]:
        """The rivals that leave a use in doubt, where each that the use can mean is of a type just like ours."""
        groups = (list(self._candidates.rivals_fitting(call)) for call in self._contested.values())
        alike = (rival for group in groups if all(map(self._candidates.looks_like_ours, group)) for rival in group)
        return list(unique(one for rival in alike for one in rival.definitions))

    def _may_be_undeclared(self, site: Site) -> bool:
        """Something that no type declares may have the name."""
        if self._is_read_only and site.match.in_code and not site.call and self._is_set_on_another:
            return True
        if self._is_copied_in or self._is_offered_by_a_module:
            return True
        return self._may_be_a_packages(site) or bool(
            site.call and self._candidates.is_plain_data(self._candidates.ours)
        )

    @cached_property
    def _is_copied_in(self) -> bool:
        """As in `self.verbose = settings.verbose`, unless that is named as one of its own type would be."""
        types = [one.symbol.name for one in self._subject.heirs[:1]]
        origins = [one.value[:-1] for one in self._assignments if one.value[1:][-1:] == (self._subject.name,)]
        others = (one for one in origins if one not in ((SELF,), ("other",)))
        return any(not any(is_named_after(one, name) for name in types) for one in others)

    @cached_property
    def _assignments(self) -> list[Binding]:
        """Those of the symbol's own types to it."""
        subject, inference = self._subject, self._judge.inference
        owners = filter(None, map(subject.hierarchy.owner, subject.family))
        return [one for owner in owners for one in inference.assignments(owner, subject.name)[1]]

    @cached_property
    def _is_read_only(self) -> bool:
        family, inference = self._subject.family, self._judge.inference
        names = {decorator.name for one in family for decorator in one.symbol.decorators}
        return names == {"property"} and all(map(inference.is_property, family))

    @cached_property
    def _is_set_on_another(self) -> bool:
        return any(one.is_member and self._gives_attribute(one) for one in self._matches)

    @cached_property
    def _is_offered_by_a_module(self) -> bool:
        """One that a variable may hold has a definition of the name."""
        inference, language = self._judge.inference, self._subject.language
        tops = unique(one.location.source for one in self._matches if one.defines and not one.defines.parents)
        if not (tops and language and language.names_imports and self._subject.is_member):
            return False
        sites = (self._judge.site(one) for one in self._matches if one.in_code and one.is_member)
        makers = (
            outside_makers(inference, at.location.source, chain, at.location.span.start) for at, chain, *_ in sites
        )
        is_loaded = any(one.name.startswith(_GIVING_MODULES) for group in makers for one in group)
        return is_loaded or any(is_handed_around(inference, module) for module in tops)

    def _may_be_a_packages(self, site: Site) -> bool:
        """The receiver comes from a package, whose members we have not read if it is not installed."""
        source, span = site.match.location
        dialect = dialect_of(source.path)
        makers = outside_makers(self._judge.inference, source, site.receiver, span.start)
        packages = {one.name.partition(".")[0] for one in makers}
        return bool(dialect and packages - dialect.standard_modules)

    def _through_module(self, site: Site, rivals: Sequence[Candidate]) -> Verdict:
        """`x.name` is a top-level symbol only if `x` is its module, which is rarely handed around."""
        is_named = any(
            site.match.receiver_name == one.rpartition(".")[2] for one in self._subject.target.symbol.parents[-1:]
        )
        if is_named or self._candidates.ours.words.keys() & receiver_words(site.receiver):
            return Row("likely")
        if holds_module(site.match.location.source, site.receiver[0], stem_of(self._subject.target.source.path)):
            return Row("likely")
        if site.match.family == "rust" and not site.match.is_member:  # the end of a path that we could not follow
            return Row("possible")
        if self._is_constructed(site):
            return Other("symbol", f"members called {self._subject.name}")
        # To the functions that it exports, a CommonJS module is `this`.
        is_at_home = site.match.location.source == self._subject.target.source
        if self._subject.is_keyed and is_at_home and site.match.receiver_name in ("this", "exports"):
            return Row("likely")
        # Where we do not follow every import, a receiver that we cannot place may well be the module.
        is_followed = bool((language := self._subject.language) and (language.names_imports or language.implicit))
        in_library = is_followed and not self._library().rules_out(site.call)
        has_rival = in_library or any(candidate.owners for candidate in rivals)
        if has_rival or self._is_assigned_elsewhere:
            if self._is_module_handed_around or self._is_loaded(site):
                return Row("possible")
            return Other("symbol", f"members called {self._subject.name}")
        return Row("possible" if rivals else "likely")

    @cached_property
    def _is_module_handed_around(self) -> bool:
        language = self._subject.language
        is_a_value = bool(language and language.names_imports)
        return is_a_value and is_handed_around(self._judge.inference, self._subject.target.source)

    def _is_loaded(self, site: Site) -> bool:
        """As after `plugin = import_module(name)`."""
        source, span = site.match.location
        inference, receiver = self._judge.inference, site.receiver
        bindings = inference.locals(source, receiver[0], span.start) if len(receiver) == 1 else ()
        chains = (receiver, *(one.value for one in bindings))
        callees = (
            inference.values(source, chain[:-1], span.start) for chain in chains if chain[-1:] in ((CALL,), (INDEX,))
        )
        return any(
            isinstance(one, External) and one.name.startswith(_GIVING_MODULES) for values in callees for one in values
        )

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
        if not match.is_member and self._goes_to_a_parameter(match):
            return False
        return not isinstance(self._judge.by_inference(match), Row)

    def _goes_to_a_parameter(self, label: Occurrence) -> bool:
        inference = self._judge.inference
        call = call_with(inference, label.location)
        return call is not None and (call.name in _KEEPING_NO_KEYWORDS or has_a_taker(inference, label.location))
