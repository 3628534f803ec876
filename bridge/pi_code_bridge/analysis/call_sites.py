"""Every call in the project that may run a Python function, where none can be hidden. It belongs in a thread."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.memo import cached_method
from ..core.source import Source, Span
from ..core.symbols import TYPE_KINDS, Target
from ..core.usage import SELF, SUPER, Call, Use
from ..syntax import literals
from ..syntax.conventions import conventions_of
from ..syntax.indirection import own_class_uses
from ..syntax.mentions import is_inert, only_names_type
from ..workspace.languages import family_of, language_of
from .inference import Inference, Inherited, Instance, Value
from .lookups import may_compute
from .occurrences import Occurrence, described

_MAX_FILES = 24  # that are parsed for one function


class CallSite(NamedTuple):
    source: Source
    call: Call
    passes_receiver: bool = False  # as in `Base.save(self)`


class _Hidden(Exception):
    """Something may call the function where no call of it is written."""


class CallSites:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._hierarchy = inference.hierarchy
        self._catalog = inference.catalog

    @cached_method
    def of(self, function: Target) -> Sequence[CallSite]:
        """Empty if there may be others: it is handed on, looked up, wrapped, or called by a library."""
        language, owner = language_of(function.source.path), self._hierarchy.owner(function)
        if not language or not all(language.keeps_signature(one.name) for one in function.symbol.decorators):
            return ()
        try:
            if owner and function.symbol.name == "__init__":
                return list(self._constructing(owner))
            if language.is_special(function.symbol.name) or (owner and self._may_be_a_hook(function, owner)):
                return ()
            return list(self._naming(function, owner))
        except _Hidden:
            return ()

    def _may_be_a_hook(self, method: Target, owner: Target) -> bool:
        source, symbol = method
        language, snapshot = language_of(source.path), self._inference.namespaces.snapshot
        for file in may_compute(snapshot, language, symbol.name) if language else ():
            spellings = literals.computed_names(file, tuple(self._catalog.facts(file).strings))
            if any(spelling.fullmatch(symbol.name) for _, spelling in spellings):
                return True
        return not symbol.name.startswith("_") and self._extends_a_library(owner)

    def _extends_a_library(self, owner: Target) -> bool:
        lineage, listed = self._hierarchy.lineage(owner), self._inference.namespaces.snapshot.entries
        bases = [at.text for at in self._hierarchy.unknown_bases(owner)]
        bases += (one.symbol.name for one in lineage if one.source.path not in listed)
        return not all(map(conventions_of(owner.source.path).is_plain_base, bases))

    def _naming(self, function: Target, owner: Target | None) -> Iterator[CallSite]:
        for match, use in self._uses(function):
            source, span = match.location
            if owner and use.receiver:
                receivers = self._inference.values(source, use.receiver, span.start)
                may_be_it = any(self._may_have(one, owner) for one in receivers)
            else:
                receivers, may_be_it = [], self._may_mean(match, use, function)
            if may_be_it and use.call:
                is_unbound = not function.symbol.decorators and any(isinstance(one, Target) for one in receivers)
                yield CallSite(source, use.call, is_unbound)
            elif may_be_it and not is_inert(source, span):
                raise _Hidden

    def _may_have(self, receiver: Value, owner: Target) -> bool:
        match receiver:
            case Instance(made) | Inherited(made) | (Target() as made) if made.symbol.kind in TYPE_KINDS:
                return made in self._related(owner) or self._hierarchy.is_open(made)
        return receiver is None

    @cached_method
    def _related(self, owner: Target) -> set[Target]:
        return set(self._hierarchy.related(owner))

    def _may_mean(self, match: Occurrence, use: Use, definition: Target) -> bool:
        source, span = match.location
        meant = self._inference.values(source, (*use.receiver, definition.symbol.name), span.start)
        return definition in meant or (None in meant and bool(use.receiver))

    def _constructing(self, owner: Target) -> Iterator[CallSite]:
        hierarchy = self._hierarchy
        if hierarchy.is_widely_extended(owner):
            raise _Hidden
        heirs = hierarchy.heirs(owner)
        inheriting = [one for one in heirs if hierarchy.constructing(one) == owner]
        for made in inheriting:
            if made.symbol.decorators or self._extends_a_library(made):
                raise _Hidden
            for match, use in self._uses(made):
                if self._may_mean(match, use, made):
                    if use.call:
                        yield CallSite(match.location.source, use.call)
                    elif not only_names_type(*match.location):
                        raise _Hidden
        for holder in self._related(owner):
            yield from self._unnamed(holder, owner)

    def _unnamed(self, holder: Target, owner: Target) -> Iterator[CallSite]:
        """`cls(…)` and `super().__init__(…)` in one type, whichever constructor they run."""
        source, symbol = holder
        constructors = (span for span in self._catalog.occurrences(source, "__init__") if symbol.span.covers(span))
        own_class = (span for span in self._catalog.occurrences(source, "cls") if symbol.span.covers(span))
        given = set(own_class_uses(source, symbol.span))
        classes = (span for span in self._catalog.occurrences(source, "__class__") if symbol.span.covers(span))
        spans = tuple(sorted({*constructors, *own_class, *classes, *given}))
        if source.data.find(b"type(self)(", *symbol.span) >= 0:
            raise _Hidden
        for span, use in self._catalog.uses(source, spans).items() if spans else ():
            if not use.call:
                if span in given:
                    raise _Hidden
            elif use.call.name != "__init__":
                yield CallSite(source, use.call)
            elif use.receiver not in ((SUPER,), (SELF,)):
                named = self._inference.values(source, use.receiver, span.start)
                makers = (self._hierarchy.constructing(one) for one in named if isinstance(one, Target))
                if None in named or owner in makers:
                    yield CallSite(source, use.call, passes_receiver=True)
            elif holder not in self._hierarchy.lineage(owner) or use.receiver == (SELF,):
                yield CallSite(source, use.call)

    def _uses(self, definition: Target) -> Iterator[tuple[Occurrence, Use]]:
        """Of its name, in code."""
        name, snapshot = definition.symbol.name, self._inference.namespaces.snapshot
        holding = snapshot.containing(name.encode(errors="replace"), family=family_of(definition.source.path)).items
        found = {source: spans for source in holding if (spans := self._catalog.occurrences(source, name))}
        if len(found) > _MAX_FILES:
            raise _Hidden
        for source, spans in found.items():
            facts = self._catalog.facts(source)
            matches = described(source, facts, spans)
            if facts.problem or any(map(_gives_another_way_in, matches)):
                raise _Hidden
            used = [one for one in matches if one.in_code and not (one.defines or one.in_import)]
            uses = self._catalog.uses(source, tuple(one.location.span for one in used)) if used else {}
            yield from ((one, uses[one.location.span]) for one in used if not uses[one.location.span].is_label)


def _gives_another_way_in(match: Occurrence) -> bool:
    """An import under another name, or a string that may be looked up."""
    (source, span), name = match.location, match.location.text
    if statement := match.statement:
        return any(there == name != here for there, here in statement.names)
    literal: Span | None = None if match.in_code else match.facts.string_at(span.start)
    if not literal or any(export.span == literal for export in match.facts.exports):
        return False
    content, path = literals.content_of(source, literal), literals.dotted_path(source, span)
    return content == span or bool(path and path[1] == content)
