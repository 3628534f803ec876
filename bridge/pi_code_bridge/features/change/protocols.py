"""The members that a standard library looks for on any value. It belongs in a thread."""

from ...analysis.inference import Inference
from ...core.symbols import Target
from ...syntax.conventions import conventions_of
from ...syntax.dialects import dialect_of
from .takers import own_code_with


def is_looked_for(inference: Inference, member: Target) -> bool:
    """By its name, unless the member is too unlike the one that is meant."""
    rules, name = conventions_of(member.source.path), member.symbol.name
    if not rules.is_protocol(name) or (member.symbol.kind == "field" and not rules.may_be_a_protocol_field(member)):
        return False
    dialect, signature = dialect_of(member.source.path), inference.signature(member)
    given = [number for number, names in (dialect and dialect.protocols) or () if name in names]
    if given and signature and dialect and dialect.keyword:
        needed = sum(one.kind in ("positional", "either") and not one.optional for one in signature.parameters)
        if needed > max(given):
            return False
    return has_signs_of_protocol(inference, member)


def has_signs_of_protocol(inference: Inference, member: Target) -> bool:
    """A lone `close` or `next` means nothing to a library. It takes the rest of a stream, or of an iterator."""
    rules, hierarchy = conventions_of(member.source.path), inference.hierarchy
    if not (sign := rules.sign_of_protocol(member.symbol.name)):
        return True
    owner = hierarchy.owner(member)
    related = hierarchy.related(owner) if owner else ()
    listed = inference.namespaces.snapshot.entries
    own = (one.source for one in (member, *related) if one.source.path in listed)
    naming = own_code_with(inference, member, member.symbol.parents[-1]) if member.symbol.parents else ()
    return any(sign.search(source.data) for source in {*own, *naming})
