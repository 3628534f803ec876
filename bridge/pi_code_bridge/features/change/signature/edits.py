"""The edits that give a family its new parameters, and what stands in their way. It belongs in a thread."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import combinations

from ....analysis.arguments import assign
from ....analysis.inference import Inference
from ....analysis.references import Reference
from ....core.edits import FileEdit
from ....core.errors import BridgeError
from ....core.gaps import Gap
from ....core.source import Location, Source, Span
from ....core.usage import Argument, Call
from ....core.words import clip
from ....syntax.dialects import dialect_of
from ....syntax.examples import are_run
from ....syntax.headers import Header, Slot, documentation_of, flaw_in, names_in_slots, rewritten, signature_of
from ....syntax.introspection import is_mangled
from ....syntax.lists import Item, Piece, Splice, composed, relisted
from ....syntax.mentions import expects_a_type_error, is_plain_callback
from ....syntax.modules import edited, edits_between
from ....syntax.nodes import as_bytes, is_damaged, node_at
from ....syntax.operands import Effect, as_expression, effect_of, names_in
from ....syntax.tables import items_in_each_row
from ....workspace.languages import family_of, language_of
from ..effects import Effects
from ..passed_on import without_unused_imports
from .arguments import Passed, Rearrangement, Unsettled
from .body import Body
from .callbacks import adapter
from .examples import ExampleCalls
from .family import CallSite, declared_at, passes_receiver
from .imports import Importer
from .parameters import Reshaped, as_declared

_LATER = Argument(Span(0, 0), Span(0, 0), spread="positional")


class Editor:
    def __init__(self, inference: Inference, shapes: Sequence[Reshaped], values: Mapping[str, str]) -> None:
        """The first of `shapes` is the one that the caller wrote."""
        self.needs_compiler = False
        self._inference, self._shapes, self._values = inference, shapes, values
        self._home = shapes[0].header
        self._effects = Effects(inference, self._home.dialect)
        self._importer = Importer(inference, self._home.source)
        self._splices: dict[Source, list[Splice]] = defaultdict(list)
        self._dropped: dict[Source, list[Span]] = defaultdict(list)  # arguments
        self._relayed: dict[Source, list[Span]] = defaultdict(list)
        self._brought: dict[Source, list[tuple[str, Span]]] = defaultdict(list)  # names in new text
        self._obstacles: dict[Gap, dict[str, None]] = defaultdict(dict)
        self._shapes_in: dict[Source, list[Reshaped]] = defaultdict(list)
        for shape in shapes:
            self._shapes_in[shape.header.source].append(shape)
        # Overrides are mostly alike, and each call is tried against every different one.
        self._distinct = list({_outline(shape): shape for shape in reversed(shapes)}.values())
        self._distinct.sort(key=shapes.index)
        self._expression = cache(partial(as_expression, path=self._home.source.path, dialect=self._home.dialect))

    def block(self, gap: Gap, source: Source, span: Span) -> None:
        self._obstacles[gap][source.place(span.start)] = None

    @property
    def gaps(self) -> list[Gap]:
        return [gap._replace(places=tuple(places)) for gap, places in self._obstacles.items()]

    def keeps(self, site: CallSite) -> bool:
        """Whether the call is right as it stands, if it is one of the family's."""
        try:
            return _is_same(site.call, self._passed(site))
        except (Unsettled, BridgeError):
            return False

    def edit_call(self, site: CallSite) -> bool:
        """Whether it had to change."""
        source, call = site.source, site.call
        try:
            passed = self._passed(site)
        except Unsettled as unsettled:
            if site.is_partial:
                self.block(Gap("function_as_value"), *site.location)
            else:
                self.block(Gap("spread_argument") if unsettled.is_spread else Gap("unfit_call"), *site.location)
            return True
        if _is_same(call, passed) or not call.argument_list:
            return False
        if (
            not source.text(call.argument_list)
            or is_damaged(source, call.argument_list)
            or self._cannot_spell(site, passed)
        ):
            self.block(Gap("unfit_call"), *site.location)
            return True
        kept = [one.argument for one in passed if one.argument]
        for argument in (argument for argument in call.arguments if argument not in kept):
            self._dropped[source].append(argument.span)
            if self._effects.changes_something(source, argument.value):
                self.block(Gap("effect_dropped", subject=_quoted(source, argument)), source, argument.span)
        if overtaken := self._overtaken(source, passed):
            if named := self._in_turn(site):
                passed = named
            else:
                earlier, later = (_quoted(source, argument) for argument in overtaken)
                self.block(Gap("effects_reordered", subject=earlier, detail=later), *site.location)
        forwarded = self._forwarded(site).values()
        for one in passed:
            if not one.argument and one.text not in forwarded and (read := self._expression(one.text)):
                self._brought[source] += [(name, call.name_span) for name, _ in names_in(*read, types=True)]
        old = [argument.span for argument in (*site.leading, *call.arguments)]
        items = [self._item(source, one) for one in (*map(Passed, site.leading), *passed)]
        self._splices[source].append(relisted(source, call.argument_list, old, items))
        return True

    def edit_callback(self, at: Location) -> bool:
        """Whether an arrow function could take its place."""
        source, span = at
        if family_of(source.path) != "javascript" or len(self._shapes) > 1 or not is_plain_callback(source, span):
            return False
        if source == self._home.source and self._home.body and self._home.body.covers(span):
            return False  # it would have to pass its own new parameters on
        expressions = filter(None, map(self._expression, self._values.values()))
        names = [name for read in expressions for name, _ in names_in(*read, types=True)]
        if not (text := adapter(at.text, self._shapes[0], self._values, names, self._is_constant)):
            return False
        self.needs_compiler |= self._home.dialect.marks_optional  # the arrow's type may differ, as from a type guard's
        self._brought[source] += [(name, span) for name in names]
        self._splices[source].append(Splice(span, [as_bytes(text)]))
        return True

    def _overtaken(self, source: Source, passed: Sequence[Passed]) -> tuple[Argument, Argument] | None:
        """Two arguments, in their old order, that can tell that they have changed places."""
        for later, earlier in combinations((one.argument for one in passed if one.argument), 2):
            if later.span > earlier.span and self._effects.interfere(source, earlier.value, later.value):
                return earlier, later
        return None

    def _in_turn(self, site: CallSite) -> list[Passed] | None:
        """The arguments with the keywords that keep their order, if the whole family has those names."""
        try:
            passed = self._rearranged(site, by_name=True)
        except Unsettled:
            return None
        gained = {one.keyword for one in passed if one.argument and one.keyword != one.argument.keyword}
        is_shared = all(gained <= {key for slot, _, key in one.entries if slot.name == key} for one in self._distinct)
        return passed if is_shared and not self._overtaken(site.source, passed) else None

    def edit_examples(self, found: ExampleCalls, serves: Callable[[Reference], bool]) -> None:
        """Examples that are never run may be outdated or incomplete, so nothing in them stands in the way."""
        examples, code = found.examples, found.examples.code
        stuck = [site for site in found.unsure if not self.keeps(site)]
        splices: list[Splice] = []
        for site in found.sure:
            trial = Editor(self._inference, self._shapes, self._values)
            try:
                trial.edit_call(site)
            except BridgeError:
                stuck.append(site)
                continue
            splices += trial._splices[code]
            if trial.gaps or not all(
                self._importer.is_known(code, name, at.start) for name, at in trial._brought[code]
            ):
                stuck.append(site)
        edits = examples.in_host(composed(code, splices))
        self._splices[examples.host] += [Splice(span, [data]) for span, data in edits]
        places = [*(site.location for site in stuck), *(row.location for row in found.values if not serves(row))]
        if (places := [*places, *found.overrides]) and are_run(examples, self._inference.namespaces.snapshot):
            for line in sorted(at.line for at in places):
                self.block(Gap("example_unclear"), examples.host, examples.host.line_span(line))

    def _cannot_spell(self, site: CallSite, passed: Sequence[Passed]) -> bool:
        """Python mangles a parameter such as `__a`, and before 3.12 an f-string cannot hold its own quote."""
        if not self._home.dialect.keyword:
            return False
        if any(is_mangled(one.keyword) and not (one.argument and one.argument.keyword) for one in passed):
            return True
        string = self._inference.catalog.facts(site.source).string_at(site.call.name_span.start)
        marks = (site.source.text(string)[-1], "\\") if string else ()
        return any(mark in one.text for one in passed for mark in marks)

    def _item(self, source: Source, one: Passed) -> Item:
        argument, text, keyword = one
        if argument and keyword == argument.keyword:
            return Item([argument.span], argument.span)
        value: Piece = argument.value if argument else text.encode(errors="surrogateescape")
        label = (keyword + self._home.dialect.keyword).encode() if keyword else b""
        if argument and keyword and node_at(source, argument.value).type == "named_expression":
            return Item([label, b"(", value, b")"], argument.span)
        return Item([label, value], argument.span if argument else None)

    def _around(self, site: CallSite) -> Reshaped | None:
        """The member of the family in whose body the call stands."""
        shapes = self._shapes_in[site.source]
        return next((s for s in reversed(shapes) if s.header.body and s.header.body.covers(site.call.name_span)), None)

    def _forwarded(self, site: CallSite) -> dict[str, str]:
        """An override hands its own new parameters on."""
        around = self._around(site)
        added = around.added if around else ()
        return {key: slot.name for slot, _, key in added if slot.name and slot.kind not in ("rest", "keywords")}

    def _passed(self, site: CallSite) -> list[Passed]:
        """A spread that stands in the way is spelled out, if it is plain how many arguments it holds."""
        try:
            return self._rearranged(site)
        except Unsettled:
            spread = next((one for one in site.call.arguments if one.spread == "positional"), None)
            if not spread or (texts := items_in_each_row(site.source, spread.value)) is None:
                raise
        items = {spread._replace(spread="", chain=(text,)): text for text in texts}
        arguments = (one for each in site.call.arguments for one in (items if each == spread else [each]))
        passed = self._rearranged(site._replace(call=site.call._replace(arguments=tuple(arguments))))
        return [Passed(None, items[one.argument], one.keyword) if one.argument in items else one for one in passed]

    def _rearranged(self, site: CallSite, by_name: bool = False) -> list[Passed]:
        source, call = site.source, site.call
        if site.is_partial:
            return self._of_partial(site, by_name)
        takes_receiver = passes_receiver(self._inference, site, self._home)
        receiver: list[Passed] = []
        if takes_receiver and self._home.has_receiver_apart and call.arguments:
            receiver, call = [Passed(call.arguments[0])], call._replace(arguments=call.arguments[1:])
        if call.arguments and call.arguments[0].may_expand and len(slots := self._home.slots) > 1:
            if len(slots) == 2 and slots[1].kind == "rest":
                self.needs_compiler = True  # which rejects a call with several results beside another argument
            else:
                call = call._replace(arguments=(call.arguments[0]._replace(spread="positional"),))
        fitting = [shape for shape in self._distinct if _fits(call, shape.header.slots, takes_receiver)]
        language, forwarded = language_of(source.path), self._forwarded(site)
        if call.argument_list is None or not (fitting or (language and not language.checks_arity)):
            if self._shapes[0].keeps_calls and not self._values:
                return _as_it_is(site.call)
            may_fit = any(_fits(call, one.slots, takes_receiver) for one in self._distinct)
            if call.argument_list and not may_fit and expects_a_type_error(source, call.name_span):
                return _as_it_is(site.call)
            raise Unsettled(is_spread=False)
        around = self._around(site)
        own = [entry.slot for entry in around.entries if not entry.key] if around else []
        collectors = {slot.name for slot in own if slot.kind in ("rest", "keywords")}
        relayed = [one for one in call.arguments if one.spread and source.text(one.value) in collectors]
        self._relayed[source] += [argument.value for argument in relayed]
        shape = (fitting or self._distinct)[0]
        rearranged = Rearrangement(call, shape, takes_receiver, self._is_constant, relayed, by_name)
        passed = rearranged.passed({**self._values, **forwarded}, forwarded)
        after = call._replace(arguments=tuple(map(_as_argument, passed)))
        if language and language.checks_arity and not all(_fits(after, one.slots, takes_receiver) for one in fitting):
            raise Unsettled(is_spread=False)
        return [*receiver, *passed]

    def _of_partial(self, site: CallSite, by_name: bool) -> list[Passed]:
        """What is passed later is as unknown as a spread, and may replace any keyword."""
        later = [_LATER, _LATER._replace(spread="keywords")] if self._home.dialect.keyword else [_LATER]
        call = site.call._replace(arguments=(*site.call.arguments, *later))
        passed = self._rearranged(site._replace(call=call, is_partial=False), by_name)
        if any(one.argument and one.argument.keyword and not one.keyword for one in passed):
            raise Unsettled(is_spread=True)
        return [one for one in passed if one.argument not in later]

    def _is_constant(self, text: str) -> bool:
        """A list or the like is not: as a default it may be shared between calls."""
        read = self._expression(text)
        return read is not None and effect_of(*read) == Effect.NONE and not text.endswith(("]", "}"))

    def edit_declarations(self) -> None:
        """After the calls, since an argument that is dropped is no use of a parameter."""
        prototyped = {self._qualified(shape.header) for shape in self._shapes if not shape.header.body}
        for shape in self._shapes:
            header, dialect = shape.header, shape.header.dialect
            has_defaults = bool(header.body) or not dialect.marks_optional
            if dialect.declares_default_once and header.body and self._qualified(header) in prototyped:
                has_defaults = False
            slots = as_declared(shape, has_defaults)
            if is_damaged(header.source, header.listed):
                raise BridgeError(f"The parameters at {header.source.place(header.listed.start)} cannot be parsed.")
            if flaw := flaw_in(slots, dialect):
                self.block(Gap("parameter_misplaced", subject=flaw), header.source, header.name_span)
            if slots != list(header.slots):
                self._splices[header.source].append(rewritten(header, slots))
                old = names_in_slots(header, header.slots) | {slot.name for slot in slots}
                self._brought[header.source] += [(n, header.name_span) for n in names_in_slots(header, slots) - old]
            symbol = declared_at(self._inference, header)
            for slot in shape.removed if symbol else ():
                lines = documentation_of(header, slot.name, symbol.span) if symbol and slot.name else ()
                self._splices[header.source] += [Splice(span, ()) for span in lines]
            body = Body(self._inference, shape, self._dropped[header.source])
            self._splices[header.source] += body.renamings()
            for gap, span in body.obstacles(self._shapes[0], self._importer, self._relayed[header.source]):
                self.block(gap, header.source, span)

    def _qualified(self, header: Header) -> str:
        symbol = declared_at(self._inference, header)
        return symbol.qualified if symbol else ""

    def files(self) -> list[FileEdit]:
        files = []
        for source, splices in self._splices.items():
            if not (edits := composed(source, splices)):
                continue
            if not dialect_of(source.path):  # a document
                files.append(FileEdit(source, source.path, edits))
            else:
                spliced = edited(source, edits)
                after, unknown = self._importer.supplied(source, spliced, dict.fromkeys(self._brought[source]))
                for name, span in unknown:
                    self.block(Gap("name_unknown", subject=name), source, span)
                after = without_unused_imports(self._inference.namespaces, source, after)
                files.append(FileEdit(source, source.path, edits if after == spliced else edits_between(source, after)))
        return files


def _quoted(source: Source, argument: Argument) -> str:
    return clip(" ".join(source.text(argument.value).split()), 60)


def _outline(shape: Reshaped) -> tuple[object, ...]:
    old = tuple((slot.name, slot.kind, slot.optional) for slot in shape.header.slots)
    return old, tuple((slot.name, slot.kind, slot.optional, origin) for slot, origin, _ in shape.entries)


def _fits(call: Call, slots: Sequence[Slot], takes_receiver: bool) -> bool:
    return not assign(call, signature_of(slots), takes_receiver).misfit


def _as_argument(one: Passed) -> Argument:
    return (one.argument or Argument(Span(0, 0), Span(0, 0)))._replace(keyword=one.keyword)


def _as_it_is(call: Call) -> list[Passed]:
    return [Passed(argument, keyword=argument.keyword) for argument in call.arguments]


def _is_same(call: Call, passed: Sequence[Passed]) -> bool:
    old = [(argument.span, argument.keyword) for argument in call.arguments]
    return old == [(one.argument and one.argument.span, one.keyword) for one in passed]
