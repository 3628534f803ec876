"""The members and functions that a standard library or a framework looks for by name. It belongs in a thread."""

from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...analysis.namespaces import targets_among
from ...core.symbols import TYPE_KINDS, Target
from ...syntax.conventions import conventions_of
from ...syntax.dialects import dialect_of
from ...syntax.surroundings import words_in
from ...syntax.unwrapping import shows
from ...workspace.languages import language_of


def is_looked_for(inference: Inference, member: Target) -> bool:
    """By its name, unless it is too unlike the one that is meant. The language's special methods are left out."""
    rules, name, language = conventions_of(member.source.path), member.symbol.name, language_of(member.source.path)
    if rules.is_found_by_argument(member.symbol) and _is_free_for_a_type(inference, member):
        return has_signs_of_protocol(inference, member)
    if not member.symbol.is_member:
        return is_entry_point(inference, member)
    if language and language.is_special(name):
        return False
    if not rules.is_protocol(name) or (member.symbol.kind == "field" and not rules.may_be_a_protocol_field(member)):
        return False
    dialect, signature = dialect_of(member.source.path), inference.signature(member)
    given = [number for number, names in (dialect and dialect.protocols) or () if name in names]
    if given and signature and dialect and dialect.keyword:
        needed = sum(one.kind in ("positional", "either") and not one.optional for one in signature.parameters)
        if needed > max(given):
            return False
    return has_signs_of_protocol(inference, member)


def is_entry_point(inference: Inference, target: Target) -> bool:
    namespaces, (source, symbol) = inference.namespaces, target
    is_named_so = conventions_of(source.path).is_entry_point(symbol.name, namespaces.snapshot.project_path(source.path))
    return is_named_so and namespaces.is_top_level(target)


def _is_free_for_a_type(inference: Inference, function: Target) -> bool:
    """A C++ function that is no method, and whose first parameter is of a type of the project's."""
    (source, symbol), dialect = function, dialect_of(function.source.path)
    is_free = symbol.kind == "function" or "friend" in source.line_text(function.location.line).split()
    signature = inference.signature(function) if is_free and dialect and dialect.has_references else None
    words = words_in(source, signature.parameters[0].span) if signature and signature.parameters else ()
    meant = (one for at in words for one in targets_among(inference.namespaces.at(source, source.text(at), at.start)))
    return any(one.symbol.kind in TYPE_KINDS for one in meant)


def has_signs_of_protocol(inference: Inference, member: Target) -> bool:
    """A lone `close` or `next` means nothing to a library. It takes the rest of a stream, or of an iterator."""
    rules, hierarchy = conventions_of(member.source.path), inference.hierarchy
    sign, in_type = rules.sign_of_protocol(member.symbol.name), rules.type_of_protocol(member.symbol.name)
    owner = hierarchy.owner(member) if sign or in_type else None
    related = hierarchy.related(owner) if owner else ()
    if in_type and owner and not any(shows(in_type, source, one.span) for source, one in related):
        return False
    if not sign:
        return True
    listed = inference.namespaces.snapshot.entries
    own = (one.source for one in (member, *related) if one.source.path in listed)
    naming = own_code_with(inference, member, member.symbol.parents[-1]) if member.symbol.parents else ()
    return any(sign.search(source.data) for source in {*own, *naming})
