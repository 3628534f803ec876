"""Gives every match of a symbol's name a verdict."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import anyio.from_thread

from ...core.gaps import Gap
from ...core.memo import cached_method
from ...core.source import Location, Source
from ...core.symbols import TYPE_KINDS, Target
from ...syntax.embedded import is_markup
from ...syntax.import_text import computed_loads
from ...syntax.literals import content_of
from ...syntax.shorthand import is_taken_out
from ...syntax.surroundings import is_hash_private, is_in_own_value, is_object_key
from ...workspace.context import Context, in_thread
from ...workspace.files import Snapshot
from ...workspace.languages import family_of
from ...workspace.paths import is_built
from ..library import Libraries
from ..namespaces import targets_among
from ..occurrences import Occurrence, occurrences_of
from .aliases import aliases_of
from .bundles import is_bundle
from .callbacks import Callbacks
from .components import in_components, routers
from .fixtures import Requests, fixture_options
from .guessing import Guesser
from .judging import Judge
from .meetings import meetings
from .module_values import is_handed_around
from .rebindings import around_rebinding
from .records import Caller, Other, Reference, Row, Verdict
from .relatives import Relatives
from .replacements import may_be_replaced
from .server_verdicts import ServerVerdicts
from .strings import Reader
from .subject import Key, Subject, key_of
from .unchecked import UncheckedScripts
from .variables import through_variables

_LIKELY = Row("likely")
_REPORTED = Row("confirmed", "semantic")


class Accounting:
    def __init__(self, ctx: Context, subject: Subject, matches: Sequence[Occurrence], is_question: bool) -> None:
        self._ctx = ctx
        self._subject = subject
        self._is_question = is_question
        self._family = subject.language.family if subject.language else None
        self._matches = {key_of(match.location): match for match in matches}
        self._own = [match for match in matches if self._is_in_reach(match)]
        self._judge = Judge(ctx, subject, self._own)
        self._verdicts: dict[Key, Verdict] = {
            key_of(m.location): Other("symbol") for m in self._own if self._is_own_value(m)
        }
        for match in self._own if self._family == "python" else ():
            if verdict := around_rebinding(self._judge, match):
                self._verdicts[key_of(match.location)] = verdict
        self._aliases: set[Key] = set()
        self._loaders: list[Location] = []
        self._knowing_alias: list[Source] = []
        self.through_variables: set[Location] = set()
        self.only_reported: list[Target] = []
        self.met: list[Target] = []  # the rivals whose objects reach a use of the symbol
        libraries = ctx.workspace.service(Libraries)
        self._presence = presence = cache(
            lambda: anyio.from_thread.run(libraries.presence, ctx, subject.target, is_question)
        )
        self.guesser = Guesser(ctx, self._judge, self._own, presence)
        self.relatives = Relatives(self._judge, self._own, presence)

    def _is_in_reach(self, match: Occurrence) -> bool:
        """Source that could name the symbol."""
        return match.family == self._family and not self._is_built(match.location.source)

    @cached_method
    def _is_built(self, source: Source) -> bool:
        """Unless the symbol's own file is."""
        namespaces, target = self._subject.hierarchy.namespaces, self._subject.target

        def is_output(one: Source) -> bool:
            return is_built(self._ctx.project_path(one.path)) or is_bundle(namespaces, one, target)

        return is_output(source) and not is_output(target.source)

    async def add_aliases(self) -> Sequence[Gap]:
        subject = self._subject
        aliases = await aliases_of(self._ctx, subject, self._own)
        found, self._loaders, self._knowing_alias = aliases.matches, aliases.loaders, aliases.knowing
        options = await in_thread(fixture_options, self._judge.inference, subject.target)
        if options and options.get("name", subject.name) != subject.name:
            found += aliases.kept(await occurrences_of(self._ctx, options["name"], subject.target.source.path))
        found = [match for match in found if self._is_in_reach(match) and key_of(match.location) not in self._matches]
        self._matches |= {key_of(match.location): match for match in found}
        self._aliases.update(key_of(match.location) for match in found)
        self._own += found
        self._judge.add(found)
        return aliases.gaps

    def take_fixture_requests(self) -> None:
        subject, inference = self._subject, self._judge.inference
        if subject.language and fixture_options(inference, subject.target) is not None:
            requests = Requests(inference, subject.target, subject.language, self._own)
            self._verdicts |= {key_of(m.location): verdict for m in self._own if (verdict := requests.verdict(m))}

    def take_component_uses(self, reported: Sequence[Occurrence]) -> None:
        known = {key_of(match.location) for match in reported}
        for match, verdict in in_components(self._judge, self._own):
            self._matches.setdefault(key := key_of(match.location), match)
            is_doubt = isinstance(verdict, Row) and verdict.is_doubt
            is_settled = key in known and (is_doubt or verdict == Row("confirmed"))
            self._verdicts[key] = _REPORTED if is_settled else verdict

    def take_reported(self, reported: Sequence[Occurrence]) -> None:
        """A server's references mix up the members of a family, so with one they settle only what is not code."""
        subject = self._subject
        for match in reported:
            key = key_of(match.location)
            is_known = key in self._matches
            if key in self._verdicts or subject.has(key) or match.in_comment or self._is_built(match.location.source):
                continue
            if match.defines and self._judge.definition(match):
                # Such as a method of an object literal, which implements an interface's.
                if subject.is_member and key not in subject.overloads:
                    subject.overrides[key] = Target(match.location.source, match.defines)
                    self.only_reported.append(subject.overrides[key])
            elif not (is_known and match.in_code and (subject.bases or subject.overrides)):
                self._matches.setdefault(key, match)
                self._verdicts[key] = _REPORTED

    def _is_own_value(self, match: Occurrence) -> bool:
        """Servers take the outer name in `filter = filter` and `show = staticmethod(show)` for the one that is set."""
        (source, span), (home, symbol) = match.location, self._subject.target
        if source.path != home.path or not is_in_own_value(source, symbol, span.start):
            return False
        meant = targets_among(self._judge.namespaces.at(source, symbol.name, span.start))
        is_set_before = any(one.source == home and one.symbol.qualified == symbol.qualified for one in meant)
        return match.in_code and not (match.is_member or is_set_before)

    def reported_uses(self) -> list[Occurrence]:
        return [match for match in self._own if self._verdicts.get(key_of(match.location)) == _REPORTED]

    def open_uses(self) -> list[Occurrence]:
        """The matches in code that are still to be judged."""
        uses = []
        for match in self._own:
            if (key := key_of(match.location)) not in self._verdicts and match.in_code:
                if self._is_out_of_sight(match):
                    self._verdicts[key] = Other("symbol")
                elif match.defines and (verdict := self._judge.definition(match)):
                    self._verdicts[key] = verdict
                else:
                    uses.append(match)
        return uses

    def _is_out_of_sight(self, match: Occurrence) -> bool:
        subject = self._subject
        if is_hash_private(*match.location):
            return True
        if not subject.is_private or match.location.source == subject.target.source:
            return False
        return not (subject.is_loose_key and _is_a_key(match))

    def note_unions(self, asked: Sequence[Occurrence], answers: Sequence[list[Location] | None]) -> None:
        """A use that can mean a companion too is one through which the symbol can run."""
        for match, ends in zip(asked, answers, strict=True):
            is_shared = any(key_of(end) in self._subject.companions for end in ends or ())
            if is_shared and self._verdicts.get(key := key_of(match.location)) == _REPORTED:
                self._verdicts[key] = Row("dispatch", "semantic")

    def doubt_unions_with_libraries(self) -> None:
        """A change cannot take the library's member along."""
        rows = (one for one in self._own if isinstance(self._verdicts.get(key_of(one.location)), Row))
        for match in self.relatives.shared_with_libraries(rows):
            self._verdicts[key_of(match.location)] = Row("possible")

    def judge(self, uses: Sequence[Occurrence], answers: Sequence[list[Location] | None]) -> None:
        # The family may have grown since the definitions were judged.
        self._verdicts |= {key: Row("definition") for key in self._verdicts if self._subject.lists(key)}
        undecided, served = [], ServerVerdicts(self._ctx, self._judge)
        for match, ends in zip(uses, answers, strict=True):
            key, verdict = key_of(match.location), served.of(match, ends or ())
            if self._subject.is_loose_key and _is_a_key(match) and set(ends or ()) <= {match.location}:
                verdict = Row("possible")
            if verdict := verdict or self._judge.by_inference(match):
                self._verdicts[key] = verdict
            if key in self._aliases and not verdict and (_may_hold_module(match) or self._is_alias_handed_around):
                self._verdicts[key] = Row("possible")
            if key not in self._aliases and (not verdict or (verdict == _LIKELY and match.is_member)):
                undecided.append(match)
        if undecided:
            self.guesser.learn((self._matches[key], verdict) for key, verdict in self._verdicts.items())
        for match in undecided:
            key = key_of(match.location)
            self._verdicts[key] = self.guesser.settle(self._judge.site(match), self._verdicts.get(key))
        for match in uses:
            verdict = self._verdicts.get(key := key_of(match.location))
            if (isinstance(verdict, Other) or verdict == Row("possible")) and (row := self._judge.as_double(match)):
                self._verdicts[key] = row

    @cached_property
    def _is_alias_handed_around(self) -> bool:
        return any(is_handed_around(self._judge.inference, source) for source in self._knowing_alias)

    def follow_objects(self) -> None:
        """Overrules the types where objects are seen to flow otherwise. An answer with doubts is not worth the cost."""
        judged = [(use, verdict) for use in self._own if (verdict := self._verdicts.get(key_of(use.location)))]
        if self._is_question:
            has_doubts = any(isinstance(verdict, Row) and verdict.is_doubt for _, verdict in judged)
            judged = [] if has_doubts else [pair for pair in judged if isinstance(pair[1], Other)]
        for use, rivals in meetings(self._judge, judged):
            self.met += rivals
            if isinstance(self._verdicts[key := key_of(use.location)], Other):
                self._verdicts[key] = Row("dispatch" if self._is_question else "possible")

    def doubt_object_keys(self, is_served: bool) -> None:
        """An object literal can be copied over an object, or satisfy an interface, which only a server can tell."""
        subject, hierarchy = self._subject, self._subject.hierarchy
        owners = () if is_served else filter(None, map(hierarchy.owner, subject.family))
        if subject.is_assigned_over or any(map(hierarchy.is_structural, owners)):
            for match in self._own:
                key = key_of(match.location)
                if isinstance(self._verdicts.get(key), Other) and match.in_code and is_object_key(*match.location):
                    self._verdicts[key] = Row("possible")

    def doubt_unchecked_scripts(self) -> None:
        """For a change, after the strings are judged. In TypeScript, the compiler tells what is given for a type."""
        if self._family == "javascript" and self._subject.is_member:
            scripts = UncheckedScripts(self._judge)
            for match in self._own:
                if isinstance(self._verdicts.get(key := key_of(match.location)), Other) and scripts.may_provide(match):
                    self._verdicts[key] = Row("possible")

    def doubt_replacements(self) -> None:
        unplaced = Other("symbol", f"members called {self._subject.name}")
        for match in self._own if self._family == "python" and not self._subject.is_private else ():
            verdict = self._verdicts.get(key := key_of(match.location))
            is_outside = verdict == unplaced or (isinstance(verdict, Other) and verdict.reason == "library")
            if is_outside and match.in_code and match.is_member and may_be_replaced(self._judge, match):
                self._verdicts[key] = Row("possible")

    def doubt_computed_imports(self) -> None:
        """A script that loads a module by a computed name may take the symbol from it."""
        home, symbol = self._subject.target
        if self._family != "javascript" or self._subject.is_member or self._subject.is_private:
            return
        may_load = cache(lambda source: source != home and any(computed_loads(source, home.path)))
        for match in (one for one in self._own if one.in_code and not one.in_import and may_load(one.location.source)):
            verdict = self._verdicts.get(key := key_of(match.location))
            is_unplaced = verdict == Other("symbol", f"members called {symbol.name}")
            if is_unplaced or (is_taken_out(match.location) and isinstance(verdict, Other)):
                self._verdicts[key] = Row("possible")

    def doubt_embedded_fields(self) -> None:
        """In Go a type that is embedded is a field of its name too, whose uses only a server ties to it."""
        if self._family != "go" or self._subject.target.symbol.kind not in TYPE_KINDS:
            return
        holders = (one.enclosing for one in self._own if self._verdicts.get(key_of(one.location)) == Row("confirmed"))
        if any(base.name[-1] == self._subject.name for holder in holders if holder for base in holder.bases):
            for match in self._own:
                verdict = self._verdicts.get(key := key_of(match.location))
                if isinstance(verdict, Other) and (match.is_member or verdict.reason == "label"):
                    self._verdicts[key] = Row("possible")

    def judge_text(self, reach: Snapshot, with_callbacks: bool) -> None:
        subject = self._subject
        reader = None
        if subject.language and not subject.is_private:
            reader = Reader(self._ctx, self._judge, self.guesser, subject.language)
        for key, match in self._matches.items():
            if key not in self._verdicts:
                self._verdicts[key] = self._outside_code(match, reader)
        judged = [(self._matches[key], verdict) for key, verdict in self._verdicts.items()]
        if with_callbacks:
            self._verdicts |= Callbacks(self._judge, judged, self._presence).verdicts()
        self._verdicts |= (indirect := through_variables(self._judge, judged))
        self.through_variables = {self._matches[key].location for key in indirect}
        for location in reader.computed(reach) if reader else ():
            facts = self._judge.namespaces.scopes(location.source).facts
            self._matches[key_of(location)] = Occurrence(location, facts)
            self._verdicts[key_of(location)] = Row("possible", "heuristic")

    def _outside_code(self, match: Occurrence, reader: Reader | None) -> Verdict:
        start = match.location.span.start
        if self._is_built(match.location.source):
            return Other("built")
        if match.family != self._family:
            return reader.in_other_file(match) if reader else Other("language" if match.in_code else "text")
        if match.in_code:
            return Other("symbol")
        if is_markup(match.location.source, start):
            return Other("markup")
        if literal := match.facts.string_at(start):
            if self._subject.is_loose_key and content_of(match.location.source, literal) == match.location.span:
                return Row("possible", "heuristic")
            return reader.in_string(match, literal) if reader else Other("string")
        return reader.in_comment(match) if reader else Other("comment")

    def rows(self) -> Iterator[Reference]:
        own = key_of(self._subject.target.location)
        for key, verdict in self._verdicts.items():
            if isinstance(verdict, Row) and key != own:
                match = self._matches[key]
                role = "definition" if verdict.certainty == "definition" else "use" if match.defines else match.role
                yield Reference(match.location, verdict.evidence, role, match.enclosing, verdict.certainty)

    def left(self) -> list[tuple[Location, Other]]:
        others = ((key, verdict) for key, verdict in self._verdicts.items() if key not in self._aliases)
        namesake = Other("symbol", self._subject.target.symbol.qualified)
        return [
            (self._matches[key].location, Other("symbol") if verdict == namesake else verdict)
            for key, verdict in others
            if isinstance(verdict, Other)
        ]

    def outside_callers(self, rows: Sequence[Reference]) -> Iterator[Caller]:
        subject, listed = self._subject, self._judge.namespaces.snapshot.entries
        source, symbol = subject.target
        installed = [base for base in subject.bases.values() if base.source.path not in listed]
        unread = filter(None, map(subject.hierarchy.unread_base_with, subject.family))
        overridden = [*(base.symbol.qualified for base in installed), *(f"{base}.{symbol.name}" for base in unread)]
        yield from (Caller("override", name) for name in overridden[:1])
        if (options := fixture_options(self._judge.inference, subject.target)) is not None:
            if options.get("autouse") == "True":
                yield Caller("autouse")
        elif any(test.span == symbol.span for test in self._judge.namespaces.scopes(source).facts.tests):
            yield Caller("test")
        else:
            yield from (Caller("decorator", name) for name in subject.registrars)
        yield from (Caller("loader", f"{self._ctx.relative(at.path)}:{at.line}") for at in self._loaders)
        if not rows:
            yield from routers(subject)
        for row in rows:
            if row.confirmed and not family_of(row.location.path):
                yield Caller("entry point", self._ctx.relative(row.location.path))
                break


def _is_a_key(match: Occurrence) -> bool:
    return match.is_member or is_taken_out(match.location) or is_object_key(*match.location)


def _may_hold_module(match: Occurrence) -> bool:
    """Our inference follows neither the value of `import(…)` or `require(…)`, nor each of Rust's paths."""
    has_inline_import = match.family == "javascript" and any(not one.names for one in match.facts.imports)
    return has_inline_import or (match.family == "rust" and not match.is_member)
