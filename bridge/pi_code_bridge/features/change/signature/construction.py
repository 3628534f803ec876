"""What runs a constructor. All but `constructing` belongs in a thread."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....analysis.arguments import assign
from ....analysis.class_makers import metaclasses
from ....analysis.flows import Flows
from ....analysis.inference import Inference, Instance
from ....analysis.mentioning import own_code_with
from ....analysis.references import Caller, Certainty, Reference, References, references
from ....core.found import unique
from ....core.source import Location, Source, Span
from ....core.symbols import Target
from ....core.usage import SUPER, Call, Chain, chain_of
from ....syntax.conventions import conventions_of
from ....syntax.dialects import dialect_of
from ....syntax.indirection import CLASS_OF_OTHER_WORDS, calls_of_a_class_of, methods_called_on, own_class_uses
from ....syntax.invocations import initialization
from ....syntax.names import occurrences
from ....syntax.operands import names_in
from ....syntax.surroundings import is_called, is_dereferenced, is_iterated, members_used
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from ..takers import calls_given, subclass_listings
from .family import CallSite

_CALLS_ANOTHER = re.compile(rb"\b(?:super|this)\s*\(")


class Construction:
    """A constructor overrides nothing: those of its bases and subclasses are other functions."""

    def __init__(self, inference: Inference, constructor: Target, owner: Target) -> None:
        self._inference, self._constructor, self.owner = inference, constructor, owner
        hierarchy = inference.hierarchy
        # For each subclass, the type whose constructor is the last before ours.
        heirs = hierarchy.heirs(owner)
        self.inheriting = [heir for heir in heirs if hierarchy.runs(heir, constructor, owner)]
        lines = [hierarchy.lineage(heir) for heir in heirs]
        before = ([one for one in line[: line.index(owner)] if hierarchy.constructors(one)] for line in lines)
        self._below = {line[-1] for line in before if line}
        self._with_others = {one for line in lines if not self._below.isdisjoint(line) for one in line}

    @property
    def is_named_as_type(self) -> bool:
        return self.owner.symbol.name == self._constructor.symbol.name

    def bears_on(self, row: Reference) -> bool:
        source, span = row.location
        if row.certainty == "definition":
            return row.enclosing is not None and row.enclosing.qualified == self._constructor.symbol.qualified
        if self.is_named_as_type or row.location.text != self._constructor.symbol.name:
            return True
        call = self._inference.catalog.uses(source, (span,))[span].call
        if row.certainty != "dispatch":
            return call is not None or row.certainty != "possible"
        is_super = call is not None and call.receiver == (SUPER,)
        return is_super and self._inference.type_around(source, span.start) in self._below

    def is_shared(self, site: CallSite) -> bool:
        """It runs ours only for some classes: a mixin's `super` call, or `cls(…)` where a subclass has its own."""
        source, call, row = site.source, site.call, site.row
        around = self._inference.type_around(source, call.name_span.start)
        if self.is_named_as_type or not around:
            return False
        if call.receiver == (SUPER,):
            return self.owner not in self._inference.hierarchy.lineage(around)
        names, offset = (*call.receiver, call.name), call.name_span.start
        is_variable = self._inference.locals(source, names[0], offset)
        names_a_class = not is_variable and self._inference.namespaces.dotted(source, names, offset)
        is_own_class = not names_a_class and call.name not in (self._constructor.symbol.name, "super")
        return is_own_class and (row.certainty == "dispatch" or around in self._with_others)

    @property
    def _makers(self) -> tuple[Target, ...]:
        """The project's types in whose methods an object's own class may be one that runs ours."""
        lines = map(self._inference.hierarchy.lineage, self.inheriting)
        listed = self._inference.namespaces.snapshot.entries
        return unique(one for line in lines for one in line if one.source.path in listed)

    def unnamed_uses(self, users: tuple[Source, ...]) -> Iterator[Reference]:
        """Of an object's class, in the types' own methods and in the files that use them."""
        inference = self._inference

        def row(at: Location, certainty: Certainty) -> Reference:
            enclosing = inference.catalog.facts(at.source).enclosing(at.span.start)
            return Reference(at, "structural", "call" if is_called(*at) else "use", enclosing, certainty)

        if not conventions_of(self.owner.source.path).introspects:
            return
        for maker in self._makers:
            for span in own_class_uses(maker.source, maker.symbol.span):
                if inference.type_around(maker.source, span.start) == maker:
                    yield row(Location(maker.source, span), "confirmed" if maker in self.inheriting else "dispatch")
        yield from (row(at, "possible") for at in self._copies(users))

    def _copies(self, users: Sequence[Source]) -> Iterator[Location]:
        """Calls of an object's class: of any unknown one in the users' files, and elsewhere of one seen to be ours."""
        inference, makers, flows = self._inference, self._makers, Flows(self._inference)
        holding = (own_code_with(inference, self.owner, word) for word in CLASS_OF_OTHER_WORDS)
        for source in unique(one for sources in holding for one in sources):
            for span, names in calls_of_a_class_of(source):
                chain = chain_of(names)
                values = inference.values(source, chain, span.start) if source in users else ()
                may_be_ours = any(one is None or (isinstance(one, Instance) and one.type in makers) for one in values)
                may_be_ours = may_be_ours and not self._is_another_collection(source, names, span)
                if may_be_ours or not set(self.inheriting).isdisjoint(flows.arriving(source, chain, span.start)):
                    call = initialization(source, span) or inference.catalog.uses(source, (span,))[span].call
                    if call and inference.takes(self._constructor, call) and self._may_have(source, names, call):
                        yield Location(source, span)

    def _is_another_collection(self, source: Source, copied: Chain, at: Span) -> bool:
        """Its function goes through its items, and ours has none."""
        hierarchy, function = self._inference.hierarchy, self._inference.catalog.facts(source).enclosing(at.start)
        if not (function and is_iterated(source, ".".join(copied), function.span)):
            return False
        return not any(
            self._has_unread_base(heir) or any(hierarchy.lookup(heir, name) for name in ("__iter__", "__getitem__"))
            for heir in self.inheriting
        )

    def _has_unread_base(self, heir: Target) -> bool:
        return any(at.text not in ("object", "Generic") for at in self._inference.hierarchy.unknown_bases(heir))

    def _may_have(self, source: Source, copied: Chain, call: Call) -> bool:
        """All that the arguments read from the object, as `args` in `type(error)(*error.args)`."""
        hierarchy = self._inference.hierarchy
        read = members_used(source, ".".join(copied), call.argument_list) if call.argument_list else set()
        return any(
            hierarchy.is_open(heir)
            or self._has_unread_base(heir)
            or all(name.startswith("__") or _names_member(hierarchy.lineage(heir), name) for name in read)
            for heir in self.inheriting
        )

    def implied_calls(self) -> Iterator[Location]:
        """Java runs a base's constructor without arguments for a subclass, or its constructor, that calls no other."""
        hierarchy = self._inference.hierarchy
        for heir in hierarchy.heirs(self.owner) if family_of(self.owner.source.path) == "java" else ():
            classes = [one for one in hierarchy.lineage(heir)[1:] if one.symbol.kind == "class"]
            for one in (hierarchy.constructors(heir) or [heir]) if classes[:1] == [self.owner] else ():
                if one == heir or not _CALLS_ANOTHER.search(one.source.data, *one.symbol.span):
                    yield one.location

    def forwarded_calls(self) -> Iterator[Location]:
        """As C++'s `emplace_back(…)` and Java's `getConstructor(…)`, in the files that name the type."""
        rules = conventions_of(self.owner.source.path)
        for source in own_code_with(self._inference, self.owner, self.owner.symbol.name):
            for at, receiver in rules.constructions_in(source):
                call = self._inference.call_at(at)
                if receiver in ("", self.owner.symbol.name) and call and self._inference.takes(self._constructor, call):
                    yield at

    def listings(self) -> Iterator[Location]:
        """Where a base collects its subclasses, which whoever has the collection may construct."""
        return subclass_listings(self._inference, self._makers)

    def _is_called_by(self, base: Caller, users: Sequence[Source]) -> bool:
        """A built-in base constructs a subclass only to copy or unpickle one, and some not even then."""
        dialect, rules = dialect_of(self.owner.source.path), conventions_of(self.owner.source.path)
        if rules.is_restored_bare(base.name):
            return False
        if base.how != "override" or not dialect or base.name.partition(".")[0] not in (dialect.predeclared or ()):
            return True
        if self._shows_its_arguments(base):
            return True
        pickles = self._inference.namespaces.snapshot.containing(b"pickle").items
        return bool(pickles or any(map(rules.copies_objects, users))) and self._can_be_restored()

    def _shows_its_arguments(self, base: Caller) -> bool:
        """An exception that gives its base nothing has the positional arguments of its call for a message."""
        source, symbol = self._constructor
        if not base.name.partition(".")[0].endswith(("Error", "Exception", "Warning")) or self._base_calls():
            return False
        worded = self._inference.hierarchy.lookup(self.owner, "__str__")
        is_worded = any(one.source.path in self._inference.namespaces.snapshot.entries for one in worded)
        return not is_worded and source.data.find(b"self.args =", *symbol.span) < 0

    def _base_calls(self) -> list[Call]:
        source, symbol = self._constructor
        spans = tuple(filter(symbol.span.covers, self._inference.catalog.occurrences(source, symbol.name)))
        return [call for call in self._inference.catalog.usage(source, spans).calls if call.name_span in spans]

    def _can_be_restored(self) -> bool:
        """An exception is made again from the arguments that its base was given, which often do not fit as it is."""
        signature, calls = self._inference.signature(self._constructor), self._base_calls()

        def fits(call: Call) -> bool:
            own = call if call.receiver == (SUPER,) else call._replace(arguments=call.arguments[1:])
            return not signature or not assign(own, signature).misfit

        return self._constructor.symbol.name != "__init__" or not calls or any(map(fits, calls))

    def partners(self) -> Iterator[tuple[Target, int | None]]:
        """The others that get the same arguments, as `__new__` does, each with how many of them it names.

        None for one that picks from the rest.
        """
        inference, listed = self._inference, self._inference.namespaces.snapshot.entries
        if not conventions_of(self.owner.source.path).introspects:
            return
        others = {"__init__", "__new__"} - {self._constructor.symbol.name}
        found = [one for heir in self.inheriting for name in others for one in inference.hierarchy.lookup(heir, name)]
        found += (
            one
            for meta in metaclasses(inference, self._makers)
            for one in inference.hierarchy.own_members(meta, "__call__")
        )
        for partner in unique(one for one in found if one.source.path in listed):
            (source, symbol), signature = partner, inference.signature(partner)
            parameters = signature.parameters if signature else ()
            collectors = {one.name for one in parameters if one.kind in ("rest", "keywords")}
            uses = (span for word, span in names_in(source, symbol.body or symbol.span) if word in collectors)
            is_open = len(collectors) == 2 and not any(is_dereferenced(source, span) for span in uses)
            yield partner, len(parameters) - len(collectors) if is_open else None

    def outside_callers(self, known: Sequence[Caller], users: Sequence[Source]) -> list[str]:
        """With the bases that make an object of their subclass, though they have no constructor that a server finds."""
        dialect, rules = dialect_of(self.owner.source.path), conventions_of(self.owner.source.path)
        bases = unique(base.name[-1] for maker in self._makers for base in maker.symbol.bases)
        built_in = (base for base in bases if dialect and base in (dialect.predeclared or ()))
        callers = known or [Caller("override", f"{base}.{self._constructor.symbol.name}") for base in built_in]
        names = (one.name or one.how for one in callers if self._is_called_by(one, users))
        return [*names, *filter(rules.constructs_subclasses, bases), *self._copiers(), *self._factories()]

    def _factories(self) -> Iterator[str]:
        """The methods of a library's base that code calls on the class itself, as in `Request.from_environ(env)`."""
        inference, listed = self._inference, self._inference.namespaces.snapshot.entries
        for heir in self.inheriting if conventions_of(self.owner.source.path).introspects else ():
            lineage, name = inference.hierarchy.lineage(heir), heir.symbol.name
            if self._has_unread_base(heir) or any(one.source.path not in listed for one in lineage):
                for source in own_code_with(inference, heir, f"{name}."):
                    for method in methods_called_on(source, name):
                        is_own = any(one.source.path in listed for one in inference.hierarchy.lookup(heir, method.text))
                        if not is_own and heir in inference.namespaces.at(source, name, method.span.start):
                            yield f"{name}.{method.text}"

    def _copiers(self) -> Iterator[str]:
        """Those that make a changed copy of a record, by giving its constructor each field as a keyword."""
        if any(one.name.rpartition(".")[2] in ("dataclass", "define") for one in self.owner.symbol.decorators):
            yield from unique(call.callee for _, call in calls_given(self._inference, self.owner, "replace", "evolve"))


def _names_member(lineage: Sequence[Target], name: str) -> bool:
    """An attribute can be set anywhere in a type, and then is no definition."""
    return any(symbol.span.covers(span) for source, symbol in lineage for span in occurrences(source, name))


def construction_of(inference: Inference, target: Target) -> Construction | None:
    owner = inference.hierarchy.owner(target) if inference.hierarchy.is_constructor(target) else None
    return Construction(inference, target, owner) if owner else None


async def constructing(ctx: Context, found: References, construction: Construction) -> References:
    """With the uses of its types that may construct one, as in `Cart cart(a)` and `assertRaises(Error, Cart, a)`."""
    rows = {row.location: row for row in await in_thread(lambda: list(filter(construction.bears_on, found.items)))}
    gaps = tuple(gap for gap in found.gaps if gap.kind != "runs_for_subclass")
    is_generic = (
        any(base.arguments for base in construction.owner.symbol.bases) or "[" in construction.owner.symbol.signature
    )
    handed_on = construction.inheriting if is_generic or len(gaps) < len(found.gaps) else []
    for made in [construction.owner] if construction.is_named_as_type else handed_on:
        of_type = (await references(ctx, made)).items
        rows = {row.location: row for row in of_type if row.certainty != "definition"} | rows
    users = unique((construction.owner.source, *(at.source for at in rows)))
    rows = await in_thread(lambda: {row.location: row for row in construction.unnamed_uses(users)}) | rows
    return replace(found, items=list(rows.values()), gaps=gaps)
