"""The strings and examples that go with a name, though they are no uses of it."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ....analysis.hook_names import holders_asked
from ....analysis.inference import Inference, Instance
from ....analysis.keywords import named_parameter, sets_any_attribute
from ....analysis.mentioning import own_code_with
from ....analysis.namespaces import targets_among
from ....analysis.occurrences import Occurrence, occurrences_at
from ....analysis.references import Certainty, Reference, References
from ....analysis.references.strings import is_given_to_lookup
from ....core.found import unique
from ....core.source import Location, Source, Span
from ....core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Symbol, Target
from ....core.usage import chain_of
from ....core.words import parts_of
from ....syntax import doc_places, modules
from ....syntax.casts import omitted_from
from ....syntax.conventions import conventions_of
from ....syntax.dialects import dialect_of
from ....syntax.introspection import (
    is_filled_from_attributes,
    is_filled_from_the_file,
    is_format_field,
    is_in_built_path,
    is_in_call_error,
    is_in_quoted_code,
    is_in_traceback,
    is_in_word_list,
    is_reason,
    reads_a_name,
)
from ....syntax.literals import content_of, is_entry, is_key, is_translated, neighbours
from ....syntax.moving.module_files import module_word, packages_above
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from ....workspace.paths import is_test
from ..clashes import bindings
from ..example_uses import with_blocks_that_run
from ..harmless import Harmless
from ..mentions import Mentions, tested_examples
from ..takers import callees_given
from .derived import may_tell_its_name
from .expected_text import is_in_derived_text, is_spelled_by_macro


async def with_strings(ctx: Context, inference: Inference, target: Target, found: References) -> References:
    found = await in_thread(with_blocks_that_run, inference, target, found)
    prose = [at for at, other in found.left if other.reason in ("string", "comment")]
    guessed = {row.location for row in found.items if not row.confirmed and row.location.text == target.symbol.name}
    places = [*prose, *(row.location for row in found.items if row.location in guessed and row.evidence == "heuristic")]
    texts = (at for at, other in found.left if other.reason == "text")
    examples = await in_thread(tested_examples, ctx, inference.namespaces.snapshot, target.source.path, texts)
    matches = await occurrences_at(ctx, (*places, *examples))
    judged = await in_thread(lambda: list(_Strings(ctx, inference, target, found, matches).rows()))
    return found.with_rows(row for row in judged if row.confirmed or row.location not in guessed)


class _Strings:
    def __init__(
        self, ctx: Context, inference: Inference, target: Target, found: References, matches: Sequence[Occurrence]
    ) -> None:
        self._ctx = ctx
        self._inference = inference
        self._target = target
        self._matches = matches
        self._rules = conventions_of(target.source.path)
        self._definitions = unique((target, *found.family))
        self._is_member = target.symbol.is_member
        self._mentions = Mentions(target, found, self._is_member)
        self._is_used = any(row.confirmed and row.role in ("call", "use") for row in found.items)
        self._handed_on = [row.location for row in found.items if row.confirmed and row.role == "use"]
        self._is_unique = not any(other.reason in ("symbol", "library", "arguments") for _, other in found.left)
        self._users = {row.location.path for row in found.items if row.confirmed} | {target.source.path}
        self._lines = {(row.location.path, row.location.line) for row in found.items if row.confirmed}
        self._messages = {
            side
            for match in matches
            if not self._in_test(match) and (literal := match.facts.string_at(match.location.span.start))
            for side in neighbours(match.location, content_of(match.location.source, literal))
        }

    def rows(self) -> Iterator[Reference]:
        for match in self._matches:
            is_prose = match.in_comment or (self._rules.doctests and doc_places.is_in_example(match.location))
            certainty = self._in_comment(match) if is_prose else self._in_string(match)
            if certainty := certainty or self._in_expected_text(match):
                yield Reference(match.location, "heuristic", "use", match.enclosing, certainty)

    def _in_test(self, match: Occurrence) -> bool:
        """Rust has its tests among its code."""
        is_inline = match.family == "rust" and any(one.span.covers(match.location.span) for one in match.facts.tests)
        return is_inline or is_test(self._ctx.project_path(match.location.path))

    def _in_expected_text(self, match: Occurrence) -> Certainty | None:
        """That of a test's string, or of an example's output."""
        at = match.location
        if not (self._in_test(match) and self._rules.may_be_printed(at, self._target)):
            return None
        is_expected = doc_places.is_in_output_comment(at) if match.in_comment else self._is_unexplained(match)
        return "likely" if is_expected else None

    def _in_comment(self, match: Occurrence) -> Certainty | None:
        at, symbol = match.location, self._target.symbol
        if self._rules.doc_names_it and any(doc_places.opens_comment_of(at, one) for one in self._definitions):
            return "confirmed"
        if not (self._rules.doctests and doc_places.is_in_example(at)):
            return None
        if not doc_places.is_example_code(at):
            return self._in_output(match) if symbol.kind in TYPE_KINDS else None
        if not self._is_member and match.is_member and self._is_taken_from(match, [self._target]):
            return "confirmed"
        if match.is_member != self._is_member and (self._is_member or not self._is_unique):
            is_keyword = match.is_assigned and symbol.kind in VALUE_KINDS and at.path in self._users
            return "possible" if is_keyword and not self._is_a_parameter_too else None
        if not self._is_member:
            docstring = match.facts.string_at(at.span.start)
            if not match.is_member and doc_places.is_variable_of_example(at, docstring.start if docstring else 0):
                return None
            if match.is_assigned or (at.path not in self._users and any(bindings(match.facts, symbol.name, ()))):
                return None
            return "confirmed" if at.path in self._users or self._mentions.means_it(match) else "possible"
        if at.source.data.endswith((b"'.", b'".'), 0, at.span.start):
            return None  # a string's own
        if self._is_taken_from_a_module(match) or re.match(r"\s*>>> (from|import) ", at.source.line_text(at.line)):
            return None
        if match.receiver_name in {one.symbol.parents[-1] for one in self._definitions if one.symbol.parents}:
            return "confirmed"
        if self._is_taken_from_another_type(match):
            return None
        around = match.enclosing
        is_own = around and at.path == self._target.source.path and symbol.parents[-1] in (around.name, *around.parents)
        return "confirmed" if self._is_unique and len(parts_of(symbol.name)) > 1 else "likely" if is_own else "possible"

    def _is_taken_from_another_type(self, match: Occurrence) -> bool:
        """As in `>>> Bill.total(…)`, where each class of that name has a `total` that is not ours."""
        hierarchy, family = self._inference.hierarchy, family_of(self._target.source.path)
        named = self._inference.namespaces.definitions(match.receiver_name, family) if match.receiver_name else []
        members = [
            hierarchy.lookup(one, self._target.symbol.name) if one.symbol.kind == "class" else [] for one in named
        ]
        return bool(members) and all(own and own[0] not in self._definitions for own in members)

    def _is_taken_from_a_module(self, match: Occurrence) -> bool:
        """As in `>>> cart.total(…)`, where the module `cart` has a function of that name, or is a standard one."""
        source, receiver = match.location.source, match.receiver_name
        dialect = dialect_of(self._target.source.path)
        is_imported = source.holds(f"import {receiver}".encode()) and not source.holds(f"{receiver} = ".encode())
        if dialect and receiver in dialect.standard_modules and is_imported:
            return True
        namesakes = self._inference.namespaces.definitions(
            self._target.symbol.name, family_of(self._target.source.path)
        )
        return self._is_taken_from(match, [one for one in namesakes if not one.symbol.parents])

    def _is_taken_from(self, match: Occurrence, definitions: Sequence[Target]) -> bool:
        """Its receiver has the name of a module that offers one of these, or of a package that passes it on."""
        namespaces, receiver = self._inference.namespaces, match.receiver_name
        if match.location.source.holds(f"{receiver} = ".encode()):
            return False
        for one in definitions:
            paths = (one.source.path, *packages_above(namespaces.snapshot, one.source.path))
            named = filter(None, (namespaces.source(path) for path in paths if module_word(path) == receiver))
            if any(one in namespaces.in_file(source, one.symbol.name) for source in named):
                return True
        return False

    @cached_property
    def _is_a_parameter_too(self) -> bool:
        """Of the constructors that set the member, which make no attributes of other keywords."""
        inference, name = self._inference, self._target.symbol.name
        owners = [inference.hierarchy.owner(one) for one in self._definitions]
        return all(
            owner
            and not sets_any_attribute(inference, owner)
            and any(named_parameter(inference, one, name) for one in inference.hierarchy.constructors(owner))
            for owner in owners
        )

    def _in_output(self, match: Occurrence) -> Certainty:
        """A value shows its type's name, unless the code spells that name out."""
        if self._is_unique and doc_places.is_raised_in_example(match.location):
            return "confirmed"
        return "confirmed" if match.location.path in self._users and not self._messages else "possible"

    def _in_string(self, match: Occurrence) -> Certainty | None:
        (source, span), symbol = match.location, self._target.symbol
        literal = match.facts.string_at(span.start)
        if not literal or match.in_import or _is_test_label(match) or is_translated(source, literal):
            return None
        if self._rules.introspects and self._in_test(match) and is_reason(match.location):
            return None
        # An annotation in quotes, or an entry that is added to a list of exports.
        if not self._is_member and any(use.span == span for use in modules.uses(source, [symbol.name], literal)):
            meanings = self._inference.namespaces.at(source, symbol.name, span.start)
            if meanings:
                return "confirmed" if any(one in self._definitions for one in meanings) else None
        content = content_of(source, literal)
        if content == span and is_spelled_by_macro(self._inference, self._handed_on):
            return "possible"
        if self._in_test(match) and is_in_derived_text(self._inference, match.location, content, self._target):
            return "likely" if self._is_unexplained(match) else None
        if not (self._is_member or symbol.kind in self._rules.strings_name):
            return None
        if match.family == "rust" and not self._in_test(match) and symbol.kind == "field":
            return None  # it has no lookup by name
        if is_in_quoted_code(match.location, self._is_member):
            return "possible"
        if self._is_member and any(self._lists_members(one, span) for one in match.facts.symbols):
            return "confirmed" if any(one.source == source and _owns(match, one) for one in self._definitions) else None
        if content == span or (self._is_member and is_in_word_list(match.location, content)):
            return self._as_name(match, literal)
        if self._rules.introspects and not symbol.parents and is_filled_from_the_file(match.location):
            meant = self._inference.namespaces.in_file(source, symbol.name)
            return "confirmed" if self._target in meant and source.path in self._users else None
        is_field = self._is_member and is_format_field(match.location)
        is_field = is_field or (symbol.kind == "field" and is_filled_from_attributes(match.location))
        if self._rules.introspects and (is_field or is_in_built_path(match.location, content)):
            return "possible"
        # A test expects a message with the name, and no other string has it, so it comes from the symbol itself.
        is_expected = self._in_test(match) and self._may_be_shown(match.location, content)
        return "likely" if is_expected and self._is_unexplained(match) else None

    def _as_name(self, match: Occurrence, literal: Span) -> Certainty | None:
        """The string holds nothing else, or only other names."""
        (source, span), symbol = match.location, self._target.symbol
        is_home, is_compound = source == self._target.source, len(parts_of(symbol.name)) > 1
        is_own = not self._is_member and is_home and symbol.span.covers(span)
        is_in_bases = symbol.kind in TYPE_KINDS and symbol.body and span.end <= symbol.body.start
        if is_own and (symbol.kind in VALUE_KINDS or is_in_bases) and self._rules.names_itself(self._target):
            return "confirmed"
        if is_own and symbol.kind in VALUE_KINDS:
            return None
        whole = omitted_from(match.location) if self._is_member else ""
        if whole and any(one in self._related for one in self._inference.namespaces.at(source, whole, span.start)):
            return "confirmed"
        around = match.enclosing
        if around and around.name == symbol.name and not is_home and self._rules.names_itself(Target(source, around)):
            return None  # as another file's `T = TypeVar("T")`
        if around and around.name in self._rules.state_methods and around.parents == symbol.parents:
            return "possible"
        # As in `{"total": self.total}`, where the key is spelled out so that it stays.
        if is_key(source, literal) and (source.path, match.location.line) in self._lines:
            return None
        if self._is_member and self._is_unique and is_compound and is_given_to_lookup(self._inference, source, literal):
            return "confirmed"
        if symbol.kind in TYPE_KINDS:
            return None if self._is_a_namesake_s(source) else "possible"
        if self._names_nothing(match, literal):
            return None
        is_telling = is_compound or not self._is_used or (is_home and symbol.kind == "field")
        return "possible" if is_telling or self._may_be_looked_up(source, literal) else None

    def _names_nothing(self, match: Occurrence, literal: Span) -> bool:
        at, harmless = Location(match.location.source, literal), Harmless(self._inference, self._target.symbol.name)
        if not (self._rules.introspects and at.path.endswith(".py")):
            return False
        # A message that a test expects may be Python's own, unless the code spells the name out in one.
        if harmless.is_label(at) or ((self._messages or not self._in_test(match)) and harmless.is_only_shown(at)):
            return True
        if self._takes_keys_for_names:
            return False
        if harmless.is_plain_key(at):
            return True
        is_unlike_a_key = self._is_called_method and not harmless.is_spread_key(at)
        return (is_unlike_a_key or self._is_a_key_of_its_own) and self._is_plain_entry(match)

    @cached_property
    def _takes_keys_for_names(self) -> bool:
        owner = self._inference.hierarchy.owner(self._target)
        return not owner or sets_any_attribute(self._inference, owner)

    @cached_property
    def _is_a_key_of_its_own(self) -> bool:
        """Code carries a value between the key and the name by hand, as in `self.verbose = options["verbose"]`."""
        entries = (one for one in self._matches if one.location.path in self._users and self._is_plain_entry(one))
        return any(map(self._has_the_name_in_code, entries))

    @property
    def _is_called_method(self) -> bool:
        is_property = self._inference.is_property
        return self._is_used and all(one.symbol.kind == "method" and not is_property(one) for one in self._definitions)

    def _is_plain_entry(self, match: Occurrence) -> bool:
        """In a function that neither makes a class nor reaches members by their names."""
        (source, span), around = match.location, match.enclosing
        literal = match.facts.string_at(span.start)
        if not (literal and around and around.kind in CALLABLE_KINDS and content_of(source, literal) == span):
            return False
        is_reflective = (
            self._rules.reaches_by_name(source, around.span) or source.data.find(b"type(", *around.span) >= 0
        )
        return is_entry(source, literal) and not is_reflective

    def _has_the_name_in_code(self, match: Occurrence) -> bool:
        source, line = match.location.source, match.location.source.line_span(match.location.line)
        spans = self._inference.catalog.occurrences(source, self._target.symbol.name)
        return any(line.covers(span) and match.facts.in_code(span.start) for span in spans)

    def _may_be_looked_up(self, source: Source, literal: Span) -> bool:
        """Its file, a function that it is given to, or the member's type reaches things by their names."""
        inference, target, rules = self._inference, self._target, self._rules
        if not self._is_member:
            is_script = source == target.source and family_of(source.path) == "bash"
            is_at_hand = is_script or any(source.holds(os.fsencode(module_word(one))) for one in self._offering)
            return is_at_hand and rules.reaches_by_name(source)
        owner = inference.hierarchy.owner(target)
        if owner and is_key(source, literal) and sets_any_attribute(inference, owner):
            return True
        if owner and family_of(source.path) == "javascript" and self._takes_any_string_for_a_key:
            return True
        holders = holders_asked(inference, Location(source, literal), is_run=False)
        if any(one is None or (one.type if isinstance(one, Instance) else one) in self._related for one in holders):
            return True
        if source.path not in self._users:
            return False
        own = callees_given(inference, Location(source, literal))
        return rules.reaches_by_name(source) or any(rules.reaches_by_name(one.source, one.symbol.span) for one in own)

    @cached_property
    def _offering(self) -> list[str]:
        """Its module, and the packages that pass it on."""
        namespaces, target = self._inference.namespaces, self._target
        packages = filter(None, map(namespaces.source, packages_above(namespaces.snapshot, target.source.path)))
        passing = (one for one in packages if target in namespaces.in_file(one, target.symbol.name))
        return [target.source.path, *(one.path for one in passing)]

    @cached_property
    def _takes_any_string_for_a_key(self) -> bool:
        return bool(own_code_with(self._inference, self._target, f"as keyof {self._target.symbol.parents[-1]}"))

    @cached_property
    def _related(self) -> Sequence[Target]:
        owner = self._inference.hierarchy.owner(self._target)
        return self._inference.hierarchy.related(owner) if owner else ()

    def _is_a_namesake_s(self, source: Source) -> bool:
        """Another type has the name, the file does not use ours, and ours never tells its name."""
        inference, target = self._inference, self._target
        if source.path in self._users or not self._rules.introspects:
            return False
        namesakes = inference.namespaces.definitions(target.symbol.name, family_of(source.path))
        others = [one for one in namesakes if one.symbol.kind in TYPE_KINDS and one not in self._definitions]
        return bool(others) and not may_tell_its_name(inference, target)

    def _may_be_shown(self, at: Location, content: Span) -> bool:
        """A type's name is in its objects' text, as is a record's field. Python names a function that does not fit."""
        symbol = self._target.symbol
        if symbol.kind == "field":
            mark, opening = (b": ", " {") if at.path.endswith(".rs") else (b"=", "(")
            is_labelled = at.source.data.startswith(mark, at.span.end)
            return is_labelled and symbol.parents[-1] + opening in at.source.text(content)
        is_told = at.path in self._users and " " in at.source.text(content) and self._is_told_by_wrapper
        return symbol.kind in TYPE_KINDS or is_in_call_error(at) or is_in_traceback(at) or is_told

    @cached_property
    def _is_told_by_wrapper(self) -> bool:
        """A decorator, or a function that it is given to, reads its name."""
        inference, (source, symbol) = self._inference, self._target
        named = (inference.values(source, chain_of(one.name.split(".")), one.span.start) for one in symbol.decorators)
        takers = (one for at in self._handed_on for one in callees_given(inference, at))
        wrappers = (*(one for values in named for one in targets_among(values)), *takers)
        return symbol.kind in CALLABLE_KINDS and any(reads_a_name(one.source, one.symbol.span) for one in wrappers)

    def _lists_members(self, symbol: Symbol, span: Span) -> bool:
        return symbol.name in self._rules.member_lists and symbol.span.covers(span)

    def _is_unexplained(self, match: Occurrence) -> bool:
        source, span = match.location
        content = content_of(source, match.facts.string_at(span.start) or span)
        return self._messages.isdisjoint(neighbours(match.location, content))


def _owns(match: Occurrence, member: Target) -> bool:
    return (around := match.enclosing) is not None and (*around.parents, around.name) == member.symbol.parents


def _is_test_label(match: Occurrence) -> bool:
    source, span = match.location
    if (around := match.enclosing) and any(decorator.span.covers(span) for decorator in around.decorators):
        return False
    return any(source.line_of(test.span.start) == source.line_of(span.start) for test in match.facts.tests)
