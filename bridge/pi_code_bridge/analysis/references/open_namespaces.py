"""The names of PHP and Ruby, whose namespaces span files. It belongs in a thread."""

import re

from ...core.symbols import TYPE_KINDS, Target
from ...syntax import php_names
from ...syntax.surroundings import is_qualified
from ...syntax.unwrapping import before, places
from ..inference import Inference
from ..occurrences import Occurrence

_PHP_TOPS = ("class", "interface", "trait", "enum", "function", "constant")
_FROM_THE_TOP = re.compile(rb"(?<![\w)\]])::\Z")
_LATE_BOUND = re.compile(rb"\b(?:static|self\.class|\$this)::\Z")


def is_in_doubt(inference: Inference, match: Occurrence, target: Target) -> bool:
    if target.symbol.kind == "constant":
        return _may_mean_another_class_s(inference, match, target)
    # PHP's `use Shop\Cart` also lets the file write `Cart\Line`.
    prefix = rb"(?<![\w\\])%s\\" % re.escape(target.symbol.name.encode(errors="replace"))
    starts = (at.span.start for at in places(prefix, match.location.source)) if match.in_import else ()
    imports = [one.span for one in match.facts.imports]
    return any(match.facts.in_code(at) and not any(one.start <= at < one.end for one in imports) for at in starts)


def definitions_meant(inference: Inference, match: Occurrence, target: Target) -> list[Target] | None:
    """Where the language's own rules for a path say so."""
    (source, span), namespaces = match.location, inference.namespaces
    if match.family == "php":
        is_top = namespaces.is_top_level(target) and target.symbol.kind in _PHP_TOPS
        return _in_php(inference, match, target) if is_top else None
    if _FROM_THE_TOP.search(before(source, span.start)):
        return [one for one in namespaces.definitions(match.location.text, "ruby") if not one.symbol.parents]
    return None


def _in_php(inference: Inference, match: Occurrence, top: Target) -> list[Target] | None:
    """None for a member or a variable."""
    (source, span), namespaces = match.location, inference.namespaces
    if is_qualified(source, span) or source.data.endswith(b"$", 0, span.start):
        return None
    if php_names.is_namespace(source, match.facts, span):
        return []
    for *home, name in php_names.full_names(source, match.facts, span):
        tops = (one for one in namespaces.definitions(name, "php") if namespaces.is_top_level(one))
        tops = (one for one in tops if one.symbol.kind != "namespace")
        if found := [one for one in tops if namespaces.php_namespace(one) == tuple(home)]:
            return found
        if top.symbol.kind in TYPE_KINDS:
            break
    return []


def _may_mean_another_class_s(inference: Inference, match: Occurrence, constant: Target) -> bool:
    """PHP's `static::EMPTY` and Ruby's `self::EMPTY` mean that of whichever related class runs the code."""
    (source, span), hierarchy = match.location, inference.hierarchy
    lead = before(source, span.start)
    if not (_LATE_BOUND.search(lead) or (match.family == "ruby" and lead.endswith(b"self::"))):
        return False
    around = inference.type_around(source, span.start)
    related = hierarchy.related(around) if around else ()
    constants = {one for owner in related for one in hierarchy.own_members(owner, constant.symbol.name)}
    return len(constants) > 1 and constant in constants
