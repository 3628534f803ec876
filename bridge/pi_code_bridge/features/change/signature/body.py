"""What a function's body makes of its new parameters. It belongs in a thread."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ....analysis.inference import Inference
from ....core.gaps import Gap
from ....core.source import Span
from ....syntax.headers import NAMED, Slot
from ....syntax.lists import Splice
from ....syntax.operands import as_expression, is_deferred, names_in
from ....syntax.surroundings import is_called
from ....workspace.languages import language_of
from .drops import dropped_in_another_order
from .imports import Importer
from .parameters import Reshaped

Obstacle = tuple[Gap, Span]


class Body:
    def __init__(self, inference: Inference, shape: Reshaped, dropped: Sequence[Span]) -> None:
        """A name in a `dropped` argument is no longer used."""
        self._inference, self._shape, self._header, self._source = inference, shape, shape.header, shape.header.source
        self._words: dict[str, list[Span]] = defaultdict(list)
        if body := shape.header.body:
            for name, span in (*names_in(self._source, body, types=True), *self._in_defaults()):
                if not any(argument.covers(span) for argument in dropped):
                    self._words[name].append(span)

    def _in_defaults(self) -> Iterator[tuple[str, Span]]:
        """A default may read the parameters before it."""
        gone = {slot.name for slot in self._shape.removed}
        for slot in self._shape.slots:
            if slot.span and slot.default and self._header.dialect.omitted:
                yield from ((name, span) for name, span in names_in(self._source, slot.span) if name in gone)

    def renamings(self) -> Iterator[Splice]:
        """Where an override's parameter takes the base's name."""
        for slot, origin, _ in self._shape.entries:
            if origin is not None and (old := self._header.slots[origin]).name != slot.name:
                yield from (Splice(span, [slot.name.encode()]) for span in self._uses_of(old))

    def obstacles(self, change: Reshaped, importer: Importer, relayed: Collection[Span]) -> Iterator[Obstacle]:
        """`change` is that of the list which the caller wrote, and `relayed` the spreads in the family's calls."""
        header, shape, words = self._header, self._shape, self._words
        if not header.body:
            return
        yield from ((Gap("parameter_misplaced", subject=name), header.name_span) for name in self._read_too_early())
        for first, second in dropped_in_another_order(self._inference, shape):
            yield Gap("drops_reordered", subject=first, detail=second), header.name_span
        for slot in shape.removed:
            if slot.declares_field and slot.span:
                yield Gap("parameter_used", subject=slot.name), slot.span
            yield from ((Gap("parameter_used", subject=self._source.text(at)), at) for at in self._uses_of(slot))
        for slot, origin, key in shape.entries:
            inspected = Gap("arguments_inspected", subject=slot.name)
            if origin is None or header.slots[origin].name != slot.name:
                if self._would_hide(slot.name, importer):
                    yield Gap("parameter_hides", subject=slot.name), words[slot.name][0]
            elif not key and slot.kind in ("rest", "keywords") and self._collects_otherwise(change, slot):
                yield from ((inspected, span) for span in self._uses_of(slot) if span not in relayed)
            elif slot.kind == "keywords" and words[slot.name] and self._spells_a_changed_name(header.body):
                yield inspected, words[slot.name][0]
        if [entry.origin for entry in shape.entries] != list(range(len(header.slots))):
            for word in header.dialect.reflection:
                yield from ((Gap("arguments_inspected", subject=word), span) for span in words[word][:1])

    def _read_too_early(self) -> Iterator[str]:
        """JavaScript's parameters whose default reads one that is set after it."""
        slots, dialect = self._shape.slots, self._header.dialect
        for number, slot in enumerate(slots):
            if dialect.omitted and slot.default and (read := as_expression(slot.default, self._source.path, dialect)):
                names = {name for name, at in names_in(*read) if not is_deferred(read[0], at, read[1])}
                if any(later.name in names for later in slots[number:]):
                    yield slot.name or slot.label

    def _spells_a_changed_name(self, body: Span) -> bool:
        """As in `options.pop("name")`."""
        changed = (*self._shape.removed, *(entry.slot for entry in self._shape.added))
        strings = (f"{quote}{slot.name}{quote}".encode() for slot in changed for quote in "'\"")
        return any(self._source.data.find(string, *body) >= 0 for string in strings)

    def _collects_otherwise(self, change: Reshaped, collector: Slot) -> bool:
        """Whether other arguments may end up in an override's own `*args` or `**kwargs`."""
        if change.keeps_calls:
            return False
        shape = self._shape
        named = {key for slot, _, key in shape.entries if slot.name == key}
        unnamed = [entry for entry in change.entries if entry.key not in named and entry.slot.kind in NAMED]
        is_passed_otherwise = any(at is None or slot.kind != change.header.slots[at].kind for slot, at, _ in unnamed)
        if is_passed_otherwise or not {slot.name for slot in change.removed} <= {slot.name for slot in shape.removed}:
            return True
        has_rest = collector.kind == "rest" or any(slot.kind == "rest" for slot in shape.slots)
        return has_rest and bool(unnamed)

    def _uses_of(self, slot: Slot) -> Iterator[Span]:
        source, body = self._source, self._header.body
        names = [name for name, _ in names_in(source, slot.span) if name in slot.label] if slot.span else []
        for name in dict.fromkeys([slot.name] if slot.name else names):
            for span in self._words[name]:
                bindings = self._inference.locals(source, name, span.start)
                is_inner = bindings and all(body and body.covers(one.scope) for one in bindings)
                if not is_inner:
                    yield span

    def _would_hide(self, name: str, importer: Importer) -> bool:
        """A body may use a name that nothing defines yet, because it was written for the new parameter."""
        source, is_checked = self._source, self._header.dialect.predeclared is not None
        for span in self._words[name]:
            if importer.is_known(source, name, span.start) or (not is_checked and is_called(source, span)):
                return True
        language = language_of(source.path)
        return bool(self._words[name]) and not is_checked and not (language and language.checks_arity)
