"""The edits that give the rows of a symbol its new name. All of it belongs in a thread."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from ....analysis.inference import Inference
from ....analysis.keywords import call_with
from ....analysis.namespaces import Meaning, Module
from ....analysis.references import Reference, References
from ....analysis.references.module_values import is_handed_around
from ....core.edits import FileEdit, TextEdit
from ....core.gaps import Gap
from ....core.source import Location, Source, Span
from ....core.symbols import VALUE_KINDS, Target
from ....syntax.mentions import is_handed_on
from ....syntax.shadowing import precedes_declaration
from ....syntax.shorthand import import_taken_apart, is_key_without_value, key_offset, shorthand_at, type_of_shorthand
from ....syntax.surroundings import calls_a_method, is_initialized_field, is_member, is_qualified
from ....workspace.languages import family_of
from ....workspace.paths import is_stub
from ..example_uses import shorthand_in_example
from ..plans import require_fitting
from .examples import in_example_names
from .parameter import function_taking


class Respelling:
    def __init__(self, inference: Inference, target: Target, new: str) -> None:
        self._inference = inference
        self._target = target
        self.is_enclosed = False  # no other type can stand for the symbol's own
        self._old = target.symbol.name
        self._new = new
        self._hides_examples = not new[:1].isupper() and any(in_example_names(inference, target.location))
        self._is_member = target.symbol.is_member or target.symbol.kind == "member"
        self._is_variable = target.symbol.span == target.symbol.name_span and not target.symbol.signature
        self._is_own_variable = self._is_variable or (
            target.symbol.kind in ("variable", "constant")
            and not target.symbol.exported
            and not self._is_imported(target.location)
        )

    def spells(self, at: Location) -> bool:
        return at.text == self._old

    def gaps(self) -> list[Gap]:
        return [Gap("no_longer_a_test", subject=f"Example{self._new}")] if self._hides_examples else []

    def without_bystanders(self, rows: Sequence[Reference]) -> list[Reference]:
        """Some rows reach the symbol through a name of their own, which stays: an alias, a variable or a key."""
        rows = [row for row in rows if row.location.text == self._old or not row.location.text.isidentifier()]
        if self._is_own_variable and shorthand_at(self._target.location):
            # A server mixes it up with the member that it is taken from.
            rows = [
                row for row in rows if row.location.source == self._target.source and not self._is_named(row.location)
            ]
        places = {self._target.location, *(row.location for row in rows)}
        rows = [row for row in rows if not self._is_another_variable(row.location, places)]
        patterns = [row.location for row in rows if self._declares_variable(row.location)]
        keeps_key = not self._is_member and any(self._keeps_key(row.location) for row in rows)
        rows = [row for row in rows if not self._is_variable_of(row.location, patterns)]
        keys = [row for row in rows if keeps_key and self._is_key(row.location)]
        unsure = (row._replace(certainty="possible") for row in keys if self._may_hold_its_module(row.location.source))
        return [*(row for row in rows if row not in keys), *unsure]

    def _may_hold_its_module(self, source: Source) -> bool:
        """Where no import shows it, as in `import("./cart").then((cart) => …)`."""
        loads = (one for one in self._inference.catalog.facts(source).imports if not one.names)
        return self._is_handed_around or any(is_handed_on(source, one.span) for one in loads)

    @cached_property
    def _is_handed_around(self) -> bool:
        return is_handed_around(self._inference, self._target.source)

    def with_shorthands(self, found: References) -> References:
        """Syntax takes `{ name }` for a use of the variable alone, though it may set the field too."""
        owner, rows = self._target.symbol.parents[-1:], []
        for at, _ in found.left if self._is_member else ():
            if shorthand_at(at) and (named := type_of_shorthand(at)) in (*owner, "Self", ""):
                is_ours = bool(named) and self._is_its_type(named, at)
                if is_ours or not found.servers:  # a server misses it in a file that it has not loaded
                    rows.append(
                        Reference(
                            at, "structural", "use", None, "confirmed" if is_ours or named in owner else "possible"
                        )
                    )
        return found.with_rows(rows)

    def _is_its_type(self, named: str, at: Location) -> bool:
        inference, offset = self._inference, at.span.start
        owner = inference.hierarchy.owner(self._target)
        if named == "Self":
            return owner is not None and owner == inference.type_around(at.source, offset)
        return owner in inference.namespaces.at(at.source, named, offset)

    def files(self, places: Iterable[Location]) -> list[FileEdit]:
        edits: dict[Source, list[TextEdit]] = defaultdict(list)
        for at in (every := dict.fromkeys(places)):
            edits[at.source] += [self._key_and_value(at, every)] if is_key_without_value(at) else self._edits(at)
        for at in {one for name in every for one in in_example_names(self._inference, name)}:
            edits[at.source].append(TextEdit(at.span, self._new.encode()))
        for source in edits:
            require_fitting(self._new, source)
        return [FileEdit(source, source.path, tuple(changes)) for source, changes in edits.items()]

    def _edits(self, at: Location) -> list[TextEdit]:
        renamed = TextEdit(at.span, self._new.encode())
        is_rust_field = self._is_member and family_of(self._target.source.path) == "rust"
        shorthand = shorthand_at(at) or (shorthand_in_example(self._inference, at) if is_rust_field else None)
        if not shorthand or self._is_exported(at) or self._is_imported(at):
            return [renamed]
        start = key_offset(at)
        written = at.source.text(Span(start, at.span.start))
        if self._is_member or (shorthand == "pattern" and self._declares_variable(at)):
            return [TextEdit(Span(start, at.span.end), f"{self._new}: {written}{self._old}".encode())]
        return [TextEdit(Span(start, at.span.end), f"{self._old}: {written}{self._new}".encode())]

    def _key_and_value(self, at: Location, places: Container[Location]) -> TextEdit:
        """Of `name:`, whose key is a keyword parameter's name and whose value is a variable or a method."""
        inference, (source, span) = self._inference, at
        variables = [Location(source, one.name_span) for one in inference.locals(source, self._old, span.start)]
        is_value = any(one in places for one in variables) if variables else not self._is_variable
        function, call = function_taking(inference, self._target), call_with(inference, at)
        is_key = not is_value or bool(function and call and call.name in (function.symbol.name, "super"))
        key, value = (self._new if is_renamed else self._old for is_renamed in (is_key, is_value))
        return TextEdit(Span(span.start, span.end + 1), (f"{key}:" if key == value else f"{key}: {value}").encode())

    def _is_exported(self, at: Location) -> bool:
        """`module.exports = { name }`, whose importers get the new name too."""
        exports = self._inference.catalog.facts(at.source).exports
        return not self._is_member and shorthand_at(at) == "value" and any(one.span == at.span for one in exports)

    def _is_imported(self, at: Location) -> bool:
        """`const { name } = require(…)` at the top of a file."""
        facts = self._inference.catalog.facts(at.source)
        return not self._is_member and not facts.enclosing(at.span.start) and import_taken_apart(at, facts) is not None

    def _declares_variable(self, at: Location) -> bool:
        """A pattern that takes the symbol into a variable, which is not the symbol."""
        is_own = self._is_variable or at == self._target.location
        return not is_own and shorthand_at(at) == "pattern" and not self._is_imported(at)

    @cached_property
    def _is_assigned_somewhere(self) -> bool:
        definitions = self._inference.namespaces.definitions(self._old, family_of(self._target.source.path))
        return any(one.symbol.kind in VALUE_KINDS for one in definitions)

    def _is_another_s_variable(self, at: Location, places: set[Location]) -> bool:
        """`shop.save`, where the module or class `shop` has `save = cart.save`."""
        inference, (source, span) = self._inference, at
        is_a_value = self._target.symbol.kind in ("function", "method", "class")
        if not (is_a_value and family_of(source.path) in ("python", "javascript") and self._is_assigned_somewhere):
            return False
        receivers = inference.values(source, inference.catalog.uses(source, (span,))[span].receiver, span.start)
        meant = [one for receiver in receivers for one in inference.members(receiver, self._old)]
        variables = [one for one in meant if isinstance(one, Target) and one.symbol.kind in VALUE_KINDS]
        return bool(meant) and meant == variables and places.isdisjoint(one.location for one in variables)

    def _is_another_variable(self, at: Location, places: set[Location]) -> bool:
        """A server may see through `save = self.save` to the symbol."""
        source, span = at
        facts = self._inference.catalog.facts(source)
        if not facts.in_code(span.start) or self._is_variable or calls_a_method(source, span):
            return False
        if is_qualified(source, span):
            return self._is_another_s_variable(at, places)
        variables = [one.name_span for one in self._inference.locals(source, self._old, span.start)]
        if not variables and self._is_script_s_variable(at):
            return True
        if self._is_member and not variables and not shorthand_at(at) and not self._is_named(at):
            meant = self._inference.namespaces.at(source, self._old, span.start)
            is_in_scope = self._inference.member_in_scope(source, self._old, span.start)
            return bool(meant) and not is_in_scope and all(map(_is_top_variable, meant))
        if (
            not variables
            or shorthand_at(at)
            or self._is_named(at)
            or precedes_declaration(source, span, min(variables))
        ):
            return False
        return places.isdisjoint(Location(source, one) for one in variables)

    def _is_script_s_variable(self, at: Location) -> bool:
        """After `const save = require("./cart").save`: the variable, and each use of it."""
        source, span = at
        if family_of(source.path) != "javascript" or is_stub(source.path):
            return False
        meant = self._inference.namespaces.at(source, self._old, span.start)
        variables = [one.location for one in meant if isinstance(one, Target) and one.symbol.kind in VALUE_KINDS]
        if not meant or len(variables) < len(meant) or self._target.location in variables:
            return False
        if any(shorthand_at(one) or is_stub(one.path) for one in variables):
            return False
        is_its_use = not self._is_member if shorthand_at(at) else not self._is_named(at)
        return is_its_use or at in variables

    def _is_named(self, at: Location) -> bool:
        """As a key, a member or a definition, so that no variable is meant."""
        source, span = at
        facts, usage = self._inference.catalog.facts(source), self._inference.catalog.usage(source, (span,))
        names = (*usage.labels, *(one.name_span for one in usage.accesses), *(one.name_span for one in facts.symbols))
        return span in names or not facts.in_code(span.start) or is_initialized_field(source, span)

    def _is_variable_of(self, at: Location, patterns: Sequence[Location]) -> bool:
        source, span = at
        own = tuple(one.span for one in patterns if one.source == source)
        if not own or span in own or is_qualified(source, span) or (self._is_member and shorthand_at(at)):
            return False
        if self._is_named(at):
            return False
        variables = (one for one in self._inference.catalog.bindings(source, own) if one.name_span in own)
        return any(one.scope.covers(span) for one in variables)

    def _keeps_key(self, at: Location) -> bool:
        return shorthand_at(at) == "value" and not self._is_exported(at)

    def _is_key(self, at: Location) -> bool:
        """`object.name` or `{ name } = object`, which read the key of `{ name }`, as against `module.name`."""
        source, span = at
        if not (is_member(source, span) or self._declares_variable(at)):
            return False
        receivers = [
            one.receiver for one in self._inference.catalog.usage(source, (span,)).accesses if one.name_span == span
        ]
        values = (value for chain in receivers for value in self._inference.values(source, chain, span.start))
        return not any(isinstance(value, Module | Target) for value in values)


def _is_top_variable(meaning: Meaning) -> bool:
    return isinstance(meaning, Target) and meaning.symbol.kind == "variable" and not meaning.symbol.parents
