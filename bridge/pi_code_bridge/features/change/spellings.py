"""The uses of a symbol that a search for its name does not find. It belongs in a thread."""

from collections.abc import Iterator

from ...analysis.inference import Inference, Instance
from ...analysis.mentioning import own_code_with
from ...analysis.occurrences import Occurrence, occurrences_in
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...syntax import spellings
from ...syntax.members import is_static
from ...syntax.moving.path_strings import is_prose
from ...workspace.languages import family_of
from ...workspace.paths import is_built


def spelled_otherwise(inference: Inference, target: Target) -> tuple[Gap, ...]:
    found = _other_spellings(inference, target)
    places = (at for at in found if not Occurrence(at, inference.catalog.facts(at.source)).in_comment)
    return gaps_at("spelled_otherwise", unique(at.place for at in places), target.symbol.name)


def _other_spellings(inference: Inference, target: Target) -> Iterator[Location]:
    (home, symbol), namespaces = target, inference.namespaces
    family = family_of(home.path)
    if family == "php" and symbol.kind in CALLABLE_KINDS | TYPE_KINDS:
        for source in namespaces.snapshot.sources(family=family).items:
            for at in spellings.in_other_case(source, symbol):
                is_another = any(one.symbol.kind == symbol.kind for one in namespaces.definitions(at.text, family))
                if inference.catalog.facts(source).in_code(at.span.start) and not is_another:
                    yield at
    elif family == "bash":
        for source in own_code_with(inference, target, "$"):
            yield from spellings.built_in_shell(source, symbol)
    elif family == "c" and home.data.startswith(b"#", symbol.span.start):
        for source in namespaces.snapshot.containing(symbol.name.encode(errors="replace"), code=False).items:
            if not is_prose(namespaces.snapshot.project_path(source.path)):
                yield from spellings.given_to_compiler(source, symbol)
    elif home.path.endswith(".java") and symbol.kind == "method" and not is_static(symbol):
        yield from _as_kotlin_property(inference, target)
    elif home.path.endswith(".java") and symbol.kind in TYPE_KINDS:
        joined = "$".join((*symbol.parents[-1:], symbol.name)) if symbol.parents else f"{symbol.name}$"
        for source in namespaces.snapshot.containing(joined.encode(errors="replace"), code=False).items:
            path = namespaces.snapshot.project_path(source.path)
            if not (is_prose(path) or is_built(path)):
                yield from spellings.as_binary_name(source, joined)


def _as_kotlin_property(inference: Inference, accessor: Target) -> Iterator[Location]:
    hierarchy, owner = inference.hierarchy, inference.hierarchy.owner(accessor)
    for name in spellings.property_names(accessor.symbol.name) if owner else ():
        for source in own_code_with(inference, accessor, name):
            words = occurrences_in(source, inference.catalog.facts(source), name) if ".kt" in source.path[-4:] else ()
            for word in (one for one in words if one.in_code and one.role == "use"):
                span, related = word.location.span, hierarchy.related(owner) if owner else ()
                use = inference.catalog.uses(source, (span,))[span]
                if word.is_member:
                    values = inference.values(source, use.receiver, span.start) if use.receiver else [None]
                    is_another = all(isinstance(one, Instance) and one.type not in related for one in values)
                else:  # in a subclass, or in the block of `apply` or `with`
                    is_known = any(source.holds(one.symbol.name.encode()) for one in related)
                    is_another = use.is_label or not is_known or bool(inference.locals(source, name, span.start))
                if not is_another:
                    yield word.location
