"""Namesakes that may be of the symbol's family, though no base shows it. It belongs in a thread."""

import re

from ...core.symbols import CALLABLE_KINDS, Target
from ...syntax.base_text import is_template_parameter, links_types
from ...syntax.casts import is_cast_away
from ...syntax.conventions import conventions_of
from ...workspace.languages import family_of
from ..computed_bases import extends_variable
from ..inference import Inference
from ..keywords import becomes_an_attribute
from .module_values import is_handed_around
from .stand_ins import StandIns
from .subject import Subject


def may_be_related(inference: Inference, subject: Subject, stand_ins: StandIns | None, rival: Target) -> bool:
    """By a base that is only given while the program runs, or behind a cast."""
    ours = subject.target
    if subject.is_special:
        return False
    owner = subject.hierarchy.owner(rival) if rival.symbol.local and subject.heirs else None
    if owner and extends_variable(inference.namespaces, owner):
        return True
    if rival.symbol.kind not in CALLABLE_KINDS:
        return family_of(rival.source.path) == "javascript" and _are_linked(ours, rival)
    if family_of(rival.source.path) == "javascript" and becomes_an_attribute(inference, rival.location):
        return True
    if stand_ins and _may_fit_its_protocol(inference, subject, stand_ins, rival):
        return True
    if not rival.symbol.parents:
        return False
    if _are_linked(ours, rival) or _may_mix_in(subject, ours, rival) or _may_mix_in(subject, rival, ours):
        return True
    scripts = (one for one in (rival, ours) if family_of(one.source.path) == "javascript")
    return any(is_cast_away(*one) for one in scripts)


def _may_fit_its_protocol(inference: Inference, subject: Subject, stand_ins: StandIns, rival: Target) -> bool:
    """A module can, and so can a class that has the other members from a library or does without them."""
    hierarchy = subject.hierarchy
    owners = list(filter(None, map(hierarchy.owner, subject.family)))
    if not any(map(hierarchy.is_structural, owners)):
        return False
    if not (owner := hierarchy.owner(rival)):
        return not rival.symbol.parents and is_handed_around(inference, rival.source)
    if any(stand_ins.is_part_of(owner, one) for one in owners):
        return True
    return not all(conventions_of(at.path).is_plain_base(at.text) for at in hierarchy.unknown_bases(owner))


def _may_mix_in(subject: Subject, method: Target, virtual: Target) -> bool:
    """C++'s `template <class T> struct Logged : T` overrides a method of whichever class it is given."""
    owner = subject.hierarchy.owner(method) if re.search(r"\b(virtual|override)\b", virtual.symbol.signature) else None
    bases = subject.hierarchy.unknown_bases(owner) if owner and family_of(method.source.path) == "c" else ()
    return any(is_template_parameter(*base) for base in bases)


def _are_linked(one: Target, other: Target) -> bool:
    """A statement makes the type of one member extend that of the other."""
    names = (*one.symbol.parents[-1:], *other.symbol.parents[-1:])
    return len(names) == 2 and any(links_types(source, *names) for source in {one.source, other.source})
