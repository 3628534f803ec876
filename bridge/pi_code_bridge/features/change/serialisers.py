"""Finds the code that may serialise a type's objects. It belongs in a thread."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain, filterfalse, starmap

from ...analysis.catalog import Catalog
from ...analysis.inference import Inference, Instance
from ...analysis.namespaces import External, Module, targets_among
from ...analysis.occurrences import Occurrence, occurrences_in
from ...core.found import unique
from ...core.scopes import Scopes
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Target
from ...core.usage import CALL, LITERAL, SELF, TypeName, chain_of
from ...syntax.casts import type_of_result
from ...syntax.conventions import conventions_of
from ...syntax.subscripts import keys_taken, listings_of, subscripts_of
from ...syntax.surroundings import word_counts
from ...syntax.unwrapping import places, plain_text, shows
from ...workspace.context import Context
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_built, is_stub, is_test
from .go_encoders import encodings_of, imports_an_encoder
from .listed_attributes import attribute_listings
from .takers import helpers_given, parameter_types_given, script_helpers_given

_CARRIER_DEPTH = 3
_SETS_BY_KEY = re.compile(rb"\[[\w$]+\] = ")
# As Go writes them.
_ANY_VALUE = re.compile(r" (\.\.\.)?(any|interface\{\}) ?[,)]")
_ANY_RESULT = re.compile(r"\) \(?(any|interface\{\})(, error\))?$")
_ENCODES = re.compile(rb"\.(\w*[mM]arshal\w*|Encode|Decode|Execute\w*)\(")


def is_standard_enum(one: Target) -> bool:
    return os.path.basename(one.source.path) in ("enum.py", "enum.pyi") and one.symbol.name.endswith(("Enum", "Flag"))


def serialisers_of(
    ctx: Context, inference: Inference, owner: Target, of_enumeration: bool, is_deleted: bool
) -> Iterator[Location]:
    """In the definitions that name the type, or a type or function through which its values can be had."""
    rules, namespaces = conventions_of(owner.source.path), inference.namespaces
    language, folder = language_of(owner.source.path), os.path.dirname(owner.source.path)
    above = filterfalse(is_standard_enum, inference.hierarchy.lineage(owner))
    regions = dict.fromkeys(Location(one.source, one.symbol.span) for one in above)

    def may_mean_it(use: Occurrence) -> bool:
        """Where every name is imported, a bare one may be the language's own, or another file's type."""
        source, span = use.location
        if not use.in_code or use.in_import:
            return False
        is_told = language and language.names_imports and not use.is_member and not is_stub(owner.source.path)
        if not is_told:
            return True
        meant = namespaces.at(source, use.location.text, span.start)
        is_namesake = use.location.text == owner.symbol.name and all(
            isinstance(one, Target) and one.source != owner.source for one in meant
        )
        return bool(meant) and not is_namesake

    names = seen = {owner.symbol.name}
    for _ in range(1 if of_enumeration else _CARRIER_DEPTH):
        carriers: set[str] = set()
        for name in names:
            for source in namespaces.snapshot.containing(name.encode(), None, family_of(owner.source.path)).items:
                path, scopes = ctx.project_path(source.path), namespaces.scopes(source)
                # A test that serialises it stores nothing.
                if source == owner.source or not (is_built(path) or is_test(path)):
                    uses = [use for use in occurrences_in(source, scopes.facts, name) if may_mean_it(use)]
                    carriers.update(filter(None, (_carrier(namespaces.catalog, use) for use in uses)))
                    regions |= dict.fromkeys(region_around(scopes, use.location) for use in uses)
        names, seen = carriers - seen, seen | carriers
    if language and language.shares_folder:  # a package's helper takes any value, and the import is the sign
        regions |= dict.fromkeys(helper for region in regions for helper in _helpers_called(inference, region))
        beside = (s for s in namespaces.snapshot.sources(folder, code=True).items if os.path.dirname(s.path) == folder)
        files = (*(at.source for at in regions), *(s for s in beside if not is_test(ctx.project_path(s.path))))
        regions = dict.fromkeys(Location(source, Span(0, len(source.data))) for source in files)
    helpers: Sequence[Target] = () if of_enumeration or rules.trusts_types else list(helpers_given(inference, owner))
    if family_of(owner.source.path) == "javascript" and not of_enumeration:
        helpers = unique((*helpers, *script_helpers_given(inference, owner, regions)))
    reached = [*regions, *(Location(one.source, one.symbol.span) for one in helpers)]
    holders = seen | {one.symbol.name for one in inference.hierarchy.lineage(owner)}
    found: Iterator[Location] = (at for region in reached for at in rules.serialisers_in(*region, of_enumeration))
    if language and language.shares_folder:
        found = _with_encoders_followed(inference, owner, list(found), unique(one.source for one in regions))
    if is_deleted and not of_enumeration:
        found = chain(found, (at for region in reached for at in rules.value_listings(*region)))
    indexed = (at for region in regions if of_enumeration for at in subscripts_of(region, owner.symbol.name))
    listed = (
        at for region in regions if of_enumeration and is_deleted for at in listings_of(region, owner.symbol.name)
    )
    named = (at for at in found if is_deleted or not rules.keeps_only_the_order(at, owner))
    keys = _keys_taken(inference, owner, unique(region.source for region in regions))
    keys = chain(keys, (at for helper in helpers for at in _keys_of_argument(inference, helper)))
    keys = chain(keys, () if of_enumeration else attribute_listings(inference, owner, reached))
    formats = _formats(inference, unique(region.source for region in regions), holders)
    return chain((at for at in named if _may_store_it(inference, at, owner, holders)), indexed, listed, keys, formats)


def _formats(inference: Inference, sources: Sequence[Source], holders: set[str]) -> Iterator[Location]:
    """Where TypeScript declares one of these types for what `JSON.parse` or a `toJSON` gives."""
    for source in (one for one in sources if family_of(one.path) == "javascript"):
        if is_test(inference.namespaces.snapshot.project_path(source.path)):
            continue
        for parser in places(rb"\bJSON\.parse\b", source):
            if any(not holders.isdisjoint(word_counts(*at)) for at in _types_of_parsed(inference, parser)):
                yield parser
        for method in inference.namespaces.scopes(source).named.get("toJSON", ()):
            if not holders.isdisjoint(re.findall(r"[\w$]+", method.signature.partition(")")[2])):
                yield Location(source, method.name_span)


def _types_of_parsed(inference: Inference, parser: Location) -> list[Location]:
    """Those that are declared where the result is stored or passed."""
    return [at] if (at := type_of_result(parser)) else list(parameter_types_given(inference, parser))


def _with_encoders_followed(
    inference: Inference, owner: Target, signs: Sequence[Location], sources: Sequence[Source]
) -> Iterator[Location]:
    """In Go, the import of a standard encoder gives way to the calls that may be given the type."""
    yield from filterfalse(imports_an_encoder, signs)
    if any(map(imports_an_encoder, signs)):
        yield from encodings_of(inference, owner, sources)


def _helpers_called(inference: Inference, region: Location) -> Iterator[Location]:
    """Go's functions in other packages that take any value and serialise one."""
    source = region.source
    for call in inference.catalog.usage(source, (region.span,)).calls:
        if len(call.receiver) == 1 and call.arguments and region.span.covers(call.name_span):
            for one in targets_among(
                inference.namespaces.dotted(source, (*call.receiver, call.name), call.name_span.start)
            ):
                if _ANY_VALUE.search(one.symbol.signature) and _ENCODES.search(one.source.data, *one.symbol.span):
                    yield one.location


def _keys_taken(inference: Inference, owner: Target, sources: Sequence[Source]) -> Iterator[Location]:
    """A script goes through the keys of one of the type's objects."""
    for source in sources if family_of(owner.source.path) == "javascript" else ():
        if not is_test(inference.namespaces.snapshot.project_path(source.path)):
            for at, receiver in keys_taken(source):
                values = inference.values(source, chain_of(receiver.split(".")), at.span.start)
                if any(isinstance(one, Instance) and owner in inference.hierarchy.lineage(one.type) for one in values):
                    yield at


def _keys_of_argument(inference: Inference, helper: Target) -> Iterator[Location]:
    """A script's function goes through them, and not to copy each to another object."""
    source, symbol = helper
    if family_of(source.path) == "javascript" and not shows(_SETS_BY_KEY, source, symbol.span):
        for at, receiver in keys_taken(source):
            variables = inference.locals(source, receiver, at.span.start) if symbol.span.covers(at.span) else ()
            if any(one.kind == "parameter" for one in variables):
                yield at


def _may_store_it(inference: Inference, serialiser: Location, owner: Target, holders: set[str]) -> bool:
    """Not in a comment, nor where it only words an error, or is given a module, plain data or another type."""
    source, span = serialiser
    rules = conventions_of(source.path)
    if Occurrence(serialiser, inference.catalog.facts(source)).in_comment:
        return False
    if plain_text(serialiser) == "return self.__dict__":
        return _is_in_a_holder(inference, serialiser, holders)
    if serialiser.text == "JSON.parse":
        return not _is_read_as_another_type(inference, serialiser, {*holders, *owner.symbol.parents})
    if not rules.writes_out(serialiser):
        return True
    if rules.is_in_error(serialiser):
        return False

    def is_plain(declared: TypeName) -> bool:
        is_list = declared.name == (LITERAL,) and bool(declared.arguments)
        return all(map(is_plain, declared.arguments)) if is_list else rules.is_scalar(source.text(declared.span))

    calls = inference.catalog.usage(source, (span,)).calls
    given = next((call.arguments[0] for call in calls if span.covers(call.name_span) and call.arguments), None)
    if not given or len(given.chain) != 1:
        return True
    if given.chain == (SELF,):
        return _is_in_a_holder(inference, serialiser, holders)
    if variables := inference.locals(source, given.chain[0], given.span.start):
        is_argument = all(one.kind == "parameter" and not one.types for one in variables)
        if is_argument and _is_in_instance_method(inference, serialiser, owner):
            return False  # such a method has its own object as `self`
        if all(one.value[-2:] == ("parse_args", CALL) for one in variables):
            return False
        types = [declared for variable in variables for declared in variable.types]
        return not types or not all(map(is_plain, types))
    meanings = inference.namespaces.at(source, given.chain[0], given.span.start)
    return not any(isinstance(one, Module) or (isinstance(one, External) and "." not in one.name) for one in meanings)


def _is_read_as_another_type(inference: Inference, parser: Location, holders: set[str]) -> bool:
    """Its result is declared as types of the project's that hold none of these."""
    declared = _types_of_parsed(inference, parser)
    names = [(at.source, word, at.span.start) for at in declared for word in word_counts(*at)]

    def is_another(source: Source, name: str, offset: int) -> bool:
        types = targets_among(inference.namespaces.at(source, name, offset))
        return bool(types) and all(one.symbol.kind in TYPE_KINDS and one.symbol.name not in holders for one in types)

    return bool(names) and all(starmap(is_another, names))


def _is_in_a_holder(inference: Inference, at: Location, holders: set[str]) -> bool:
    own = inference.type_around(at.source, at.span.start)
    return not own or any(one.symbol.name in holders for one in inference.hierarchy.lineage(own))


def _is_in_instance_method(inference: Inference, at: Location, owner: Target) -> bool:
    method = inference.catalog.facts(at.source).enclosing(at.span.start)
    is_plain = method is not None and method.kind == "method" and not method.decorators
    return is_plain and inference.type_around(at.source, at.span.start) == owner


def region_around(scopes: Scopes, at: Location) -> Location:
    """Its function, or else the outermost definition. A variable at the top of a file is seen in all of it."""
    around = scopes.at(at.span.start)
    if function := next((one for one in around if one.kind in CALLABLE_KINDS), None):
        return Location(at.source, function.span)
    is_shared = not around or around[-1].kind in VALUE_KINDS
    return Location(at.source, Span(0, len(at.source.data)) if is_shared else around[-1].span)


def _carrier(catalog: Catalog, use: Occurrence) -> str:
    """The type that has a field of it, or the function that returns it."""
    around, offset = use.enclosing, use.location.span.start
    if not around or use.defines or use.in_import:
        return ""
    if around.kind in CALLABLE_KINDS:
        if around.parents or not around.body:
            return ""
        if offset >= around.body.start:
            results = catalog.results(use.location.source, around.span) if use.family == "javascript" else ()
            makes_one = any(chain == (use.location.text, CALL) for _, chain in results)
            return around.name if makes_one or _ANY_RESULT.search(around.signature) else ""
        lists = (one.parameter_list for one in catalog.usage(use.location.source, (around.name_span,)).signatures)
        return "" if any(one and one.covers(use.location.span) for one in lists) else around.name
    return around.name if around.kind in TYPE_KINDS else ""
