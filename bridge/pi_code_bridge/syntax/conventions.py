"""Where a name matters although no code spells it out: each language's conventions, serialisers and reflection."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..core.source import Location, Source, Span
from ..core.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol, Target
from ..workspace.languages import family_of, language_of
from .unwrapping import after, before, hits, places, plain_text

_NEVER = "(?!)"
_LOOK_BACK = 1000
EMPTY_BASES = ("object", "Object", "ABC", "Generic", "Protocol")  # they give a class no member that it would name


@dataclass(frozen=True)
class Conventions:
    """A row of conventions.toml, which explains each field."""

    entry_points: str = _NEVER
    entry_files: dict[str, str] = field(default_factory=dict)
    found_by_argument: str = _NEVER
    protocols: str = _NEVER
    unasked_methods: str = _NEVER
    unasked_functions: str = _NEVER
    lent_members: dict[str, str] = field(default_factory=dict)
    handlers: str = _NEVER
    self_starting: str = _NEVER
    protocol_fields: str = _NEVER
    protocol_signs: dict[str, str] = field(default_factory=dict)
    protocol_types: dict[str, str] = field(default_factory=dict)
    linked: str = _NEVER
    accessors: str = _NEVER
    serialisers: str = _NEVER
    writers: str = _NEVER
    by_position: str = _NEVER
    lists_values: str = _NEVER
    scalars: str = _NEVER
    raises: str = _NEVER
    enumerators: str = _NEVER
    valued_by_name: str = _NEVER
    stored_types: str = _NEVER
    stored_fields: str = _NEVER
    ordered_types: str = _NEVER
    built_from_fields: str = _NEVER
    plain_fields: str = _NEVER
    option_types: str = _NEVER
    stored_names: str = _NEVER
    built_in_objects: str = _NEVER
    plain_bases: str = _NEVER
    base_members: dict[str, str] = field(default_factory=dict)
    overrides_only_methods: bool = False
    own_key: str = _NEVER
    unstored: str = _NEVER
    exported_only: bool = False
    self_naming: str = _NEVER
    type_variables: str = _NEVER
    reflects: str = _NEVER
    lists_names: str = _NEVER
    lists_methods: str = _NEVER
    reads_parameters: str = _NEVER
    looks_up: str = _NEVER
    tables_of_globals: list[str] = field(default_factory=list)
    tables_of_locals: list[str] = field(default_factory=list)
    serves: dict[str, dict[str, str]] = field(default_factory=dict)
    sets_names: str = _NEVER
    names_a_global: str = _NEVER
    picks_names: str = _NEVER
    reaches: str = _NEVER
    reaches_own: str = _NEVER
    plain_takers: str = _NEVER
    option_takers: str = _NEVER
    option_modules: str = _NEVER
    global_takers: str = _NEVER
    evaluates: str = _NEVER
    makes_attributes: str = _NEVER
    plain_makers: str = _NEVER
    respells: str = _NEVER
    cuts_names: str = _NEVER
    respells_its_type: str = _NEVER
    keeps_classes: str = _NEVER
    released_late: str = _NEVER
    copies: str = _NEVER
    restored_bare: str = _NEVER
    constructors_of_subclasses: str = _NEVER
    constructs: str = _NEVER
    plain_decorators: str = _NEVER
    nameless_decorators: str = _NEVER
    trusts_types: bool = True
    adders: list[str] = field(default_factory=list)
    visitors: list[str] = field(default_factory=list)
    introspects: bool = False
    asks_for_methods: bool = False
    has_templates: bool = False
    prints_fields: str = _NEVER
    prints_names: str = _NEVER
    spells_arguments: str = _NEVER
    state_methods: list[str] = field(default_factory=list)
    reflection_words: list[str] = field(default_factory=list)
    strings_name: list[str] = field(default_factory=list)
    member_lists: list[str] = field(default_factory=list)
    doctests: bool = False
    runs_documents: list[str] = field(default_factory=list)
    doc_names_it: bool = False
    file_per_type: bool = False
    merges: list[str] = field(default_factory=list)

    def is_entry_point(self, name: str, project_path: str) -> bool:
        here = (names for files, names in self.entry_files.items() if re.search(files, project_path))
        return any(re.fullmatch(names, name) for names in (self.entry_points, *here))

    def is_found_by_argument(self, function: Symbol) -> bool:
        return function.kind in CALLABLE_KINDS and re.fullmatch(self.found_by_argument, function.name) is not None

    def is_protocol(self, member: str) -> bool:
        return re.fullmatch(self.protocols, member) is not None

    def runs_unasked(self, symbol: Symbol) -> bool:
        pattern = self.unasked_methods if symbol.parents else self.unasked_functions
        return symbol.kind in CALLABLE_KINDS and re.fullmatch(pattern, symbol.name) is not None

    def may_be_lent(self, owner: Target, member: str) -> bool:
        signs = (sign for sign, names in self.lent_members.items() if re.fullmatch(names, member))
        blocks = re.findall(rb"\bimpl\b[^{;]* for &?%s\b" % re.escape(owner.symbol.name.encode()), owner.source.data)
        headers = b"\n".join((owner.source.data[slice(*_header(owner))], *blocks))
        return any(re.search(sign.encode(), headers) for sign in signs)

    def may_be_a_handler(self, member: Symbol) -> bool:
        return member.kind == "method" and re.match(self.handlers, member.name) is not None

    def starts_itself(self, function: Target) -> bool:
        return _find(self.self_starting, function.source, _header(function)) is not None

    def may_be_a_protocol_field(self, member: Target) -> bool:
        return (
            _find(self.protocol_fields, member.source, Span(member.symbol.name_span.start, member.symbol.span.end))
            is not None
        )

    def sign_of_protocol(self, member: str) -> re.Pattern[bytes] | None:
        return _entry_for(self.protocol_signs, member)

    def type_of_protocol(self, member: str) -> re.Pattern[bytes] | None:
        return _entry_for(self.protocol_types, member)

    def is_released_late(self, type_name: str) -> bool:
        return re.fullmatch(self.released_late, type_name) is not None

    def is_linked(self, source: Source, header: Span) -> bool:
        return re.search(self.linked, source.text(header)) is not None  # the sign may be a comment

    def is_accessor(self, member: Symbol) -> bool:
        return member.kind == "method" and re.match(self.accessors, member.name) is not None

    def own_lookups(self, owner: Target) -> Iterator[Location]:
        return _find_all(self.reaches_own, owner.source, owner.symbol.span)

    def is_built_in_object(self, name: str) -> bool:
        return re.fullmatch(self.built_in_objects, name) is not None

    def is_plain_base(self, name: str) -> bool:
        return re.fullmatch(self.plain_bases, name) is not None

    def is_member_of_base(self, base: str, member: str) -> bool:
        known = _entry_for(self.base_members, base)
        return known is not None and known.fullmatch(member.encode(errors="replace")) is not None

    def may_have_member(self, base: str, member: str) -> bool:
        return not self.is_plain_base(base) or self.is_member_of_base(base, member)

    def may_override(self, member: Symbol) -> bool:
        is_apart = member.kind != "method" or not {"static", "private"}.isdisjoint(member.signature.split())
        return not (self.overrides_only_methods and is_apart)

    def serialisers_in(self, source: Source, span: Span, of_enumeration: bool) -> Iterator[Location]:
        return _find_all(self.enumerators if of_enumeration else self.serialisers, source, span)

    def value_listings(self, source: Source, span: Span) -> Iterator[Location]:
        return _find_all(self.lists_values, source, span)

    def writes_out(self, serialiser: Location) -> bool:
        return re.fullmatch(self.writers, plain_text(serialiser)) is not None

    def keeps_only_the_order(self, serialiser: Location, owner: Target) -> bool:
        return self.is_ordered(owner) and re.fullmatch(self.by_position, serialiser.text) is not None

    def is_scalar(self, type_name: str) -> bool:
        return re.fullmatch(self.scalars, type_name) is not None

    def is_in_error(self, at: Location) -> bool:
        return re.search(self.raises.encode(), before(at.source, at.span.start)) is not None

    def holds_options(self, owner: Target) -> bool:
        return bool(owner.symbol.parents) and re.fullmatch(self.option_types, owner.symbol.name) is not None

    def is_plain_field(self, member: Target) -> bool:
        return _find(self.plain_fields, member.source, member.symbol.span) is not None

    def stores_fields(self, owner: Target, is_accessor: bool = False) -> bool:
        # Where a field's tag is the sign, it stands in the body.
        span = owner.symbol.span if self.exported_only else _header(owner)
        signs = (self.stored_types, _NEVER if is_accessor else self.stored_fields)
        return any(_find(sign, owner.source, span) for sign in signs)

    def has_names_for_values(self, enumeration: Target) -> bool:
        return _find(self.valued_by_name, enumeration.source, enumeration.symbol.span) is not None

    def is_ordered(self, owner: Target) -> bool:
        return _find(self.ordered_types, owner.source, _header(owner)) is not None

    def is_built_from_fields(self, owner: Target) -> bool:
        return re.search(self.built_from_fields, plain_text(Location(owner.source, _header(owner)))) is not None

    def takes_its_fields(self, owner: Target) -> bool:
        """As the arguments of its constructor."""
        return self.is_built_from_fields(owner) or self.is_ordered(owner)

    def stores_name(self, owner: Target) -> bool:
        return _find(self.stored_names, owner.source, _header(owner)) is not None

    def is_unstored(self, member: Target, new_name: str = "") -> bool:
        if self.exported_only and not (member.symbol.name[:1].isupper() or new_name[:1].isupper()):
            return True
        return _find(self.unstored, member.source, member.symbol.span) is not None

    def has_own_key(self, member: Target) -> bool:
        return _find(self.own_key, member.source, member.symbol.span) is not None

    def names_itself(self, variable: Target) -> bool:
        return _find(self.self_naming, variable.source, variable.symbol.span) is not None

    def is_type_variable(self, source: Source, definition: Span) -> bool:
        return _find(self.type_variables, source, definition) is not None

    def reflection_in(self, source: Source, span: Span) -> Location | None:
        return _find(self.reflects, source, span)

    def takes_any_keyword(self, owner: Target) -> bool:
        return _find(self.sets_names, owner.source, owner.symbol.span) is not None

    def makes_attributes_in(self, callee: str) -> bool:
        return re.fullmatch(self.makes_attributes, callee) is not None

    def may_make_attributes(self, at: Location) -> bool:
        """Such a call is opened shortly before it. It needs no parse."""
        earlier = at.source.text(Span(max(0, at.span.start - _LOOK_BACK), at.span.start))
        return re.search(rf"(?<![\w.])(?:{self.makes_attributes})\(", earlier) is not None

    def is_plain_maker(self, name: str) -> bool:
        return re.fullmatch(self.plain_makers, name) is not None

    def respells_a_name(self, lookup: Location) -> bool:
        return re.search(self.respells.encode(), after(lookup.source, lookup.span.end)) is not None

    def respellings_of_type(self, owner: Target) -> Iterator[Location]:
        return _find_all(self.respells_its_type, owner.source, owner.symbol.span)

    def may_be_printed(self, at: Location, defined: Target) -> bool:
        """As Go's verbs show a value: a type after its package, and a field before a colon."""
        if self.prints_fields == _NEVER:
            return False
        (start, end), data = at.span, at.source.data
        if defined.symbol.kind in TYPE_KINDS:
            package = re.search(rb"(?m)^package (\w+)", defined.source.data)
            return package is not None and data.endswith(package[1] + b".", 0, start)
        is_in_braces = b"{" in data[data.rfind(b"\n", 0, start) + 1 : start] and data.endswith((b"{", b" "), 0, start)
        is_labelled = is_in_braces and re.match(rb":[^\s%]", data[end : end + 2]) is not None
        return defined.symbol.kind == "field" and is_labelled and bool(re.search(self.prints_fields.encode(), data))

    def shows_its_name(self, owner: Target) -> bool:
        return _find(self.prints_names, owner.source, _header(owner)) is not None

    def spells_its_arguments(self, macro: Target) -> bool:
        return _find(self.spells_arguments, macro.source, macro.symbol.span) is not None

    def reaches_by_name(self, source: Source, span: Span | None = None) -> bool:
        return _find(self.reaches, source, span or Span(0, len(source.data))) is not None

    def is_plain_taker(self, full_name: str) -> bool:
        return re.fullmatch(self.plain_takers, full_name) is not None

    def takes_options(self, callee: str) -> bool:
        return re.fullmatch(self.option_takers, callee.removeprefix("new ")) is not None

    def is_of_option_module(self, full_name: str) -> bool:
        return re.fullmatch(self.option_modules, full_name) is not None

    def is_global_taker(self, callee: str) -> bool:
        return re.fullmatch(self.global_takers, callee) is not None

    def evaluations(self, source: Source) -> Iterator[Location]:
        return _find_all(self.evaluates, source, Span(0, len(source.data)))

    def collection_of_classes(self, hook: Target) -> Location | None:
        return _find(self.keeps_classes, hook.source, hook.symbol.span)

    def copies_objects(self, source: Source) -> bool:
        return re.search(self.copies.encode(), source.data) is not None

    def is_restored_bare(self, constructor: str) -> bool:
        return re.fullmatch(self.restored_bare, constructor) is not None

    def constructs_subclasses(self, base: str) -> bool:
        return re.fullmatch(self.constructors_of_subclasses, base) is not None

    def constructions_in(self, source: Source) -> Iterator[tuple[Location, str]]:
        """Each as the name that is called, and that of the type if it stands there."""
        for found in re.finditer(self.constructs.encode(), source.data) if self.constructs != _NEVER else ():
            yield Location(source, Span(*found.span("name"))), (found.groupdict().get("type") or b"").decode()

    def is_plain_decorator(self, full_name: str) -> bool:
        return _ends_with(self.plain_decorators, full_name)

    def is_nameless_decorator(self, full_name: str) -> bool:
        return _ends_with(self.nameless_decorators, full_name)

    def stored_globals(self, source: Source) -> Iterator[Location]:
        """The names by which a type's one instance is found again."""
        return (hit.at(1) for hit in hits(self.names_a_global.encode(), source))

    def tells_apart(self, code: Location, old: str, new: str) -> bool:
        """Whether it tests for a start or an end that only one of the names has, or reads what follows a start."""
        text = plain_text(code)
        tests = [found.groupdict("") for found in re.finditer(self.picks_names, text)]
        is_cut = re.search(self.cuts_names, text) is not None
        return any(
            (is_cut and test["start"].strip("_") and old.startswith(test["start"]))
            or old.startswith(test["start"]) != new.startswith(test["start"])
            or old.endswith(test["end"]) != new.endswith(test["end"])
            for test in tests
        )


@cache
def _table() -> dict[str | None, Conventions]:
    rows = tomllib.loads(Path(__file__).with_name("conventions.toml").read_text(encoding="utf-8"))
    return {family: Conventions(**row) for family, row in rows.items()}


def conventions_of(path: str) -> Conventions:
    return _table().get(family_of(path), Conventions())


def _entry_for(table: dict[str, str], name: str) -> re.Pattern[bytes] | None:
    return next((re.compile(sign.encode()) for names, sign in table.items() if re.fullmatch(names, name)), None)


def _header(owner: Target) -> Span:
    symbol = owner.symbol
    return Span(symbol.span.start, symbol.body.start if symbol.body else symbol.span.end)


def _ends_with(pattern: str, dotted: str) -> bool:
    """A definition of the project's is known by its whole path."""
    parts = dotted.split(".")
    return any(re.fullmatch(pattern, ".".join(parts[start:])) for start in range(len(parts)))


def _find(pattern: str, source: Source, span: Span) -> Location | None:
    return next(_find_all(pattern, source, span), None)


def _find_all(pattern: str, source: Source, span: Span) -> Iterator[Location]:
    return iter(()) if pattern == _NEVER else places(pattern.encode(), source, span)


def is_public_as(target: Target, name: str) -> bool:
    """Whether other files could use it if it had this name."""
    source, symbol = target
    language = language_of(source.path)
    header = source.text(Span(symbol.span.start, symbol.name_span.start)) + name
    return not language or re.search(language.public, header) is not None
