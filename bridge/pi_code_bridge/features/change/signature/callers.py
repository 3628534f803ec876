"""Code outside the project's own calls that may run a function with its old arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from ....analysis.inference import Inference
from ....analysis.templates import in_templates
from ....core.found import unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Source
from ....core.symbols import Target
from ....syntax.conventions import conventions_of
from ....syntax.headers import declares_override, is_construct_signature, is_of_object_literal
from ....syntax.introspection import is_mangled
from ....workspace.context import Context, in_thread
from ..asked_methods import library_interfaces
from ..clashes import shared_bindings
from ..decorators import parameters_fixed_by
from ..evaluated import evaluations
from ..fallbacks import stands_in_for_library
from ..handed_out import taken_from_a_table
from ..outside_shapes import outside_shapes
from ..protocols import has_signs_of_protocol, is_looked_for
from ..reflection import method_listings, run_by_name
from ..shapes import stands_for_namesakes
from ..sites import Sites
from ..spellings import spelled_otherwise
from ..takers import library_given
from .construction import Construction
from .family import Uses, declared_at
from .injection import injections
from .lambdas import lambdas_for
from .parameters import Reshaped, is_shifted
from .script_tables import uses_of_its_table


@dataclass(frozen=True)
class Callers:
    ctx: Context
    inference: Inference
    target: Target
    sites: Sites
    uses: Uses
    construction: Construction | None

    async def gaps(
        self, shapes: Sequence[Reshaped], users: Sequence[Source], assigned: Sequence[Location]
    ) -> list[Gap]:
        """Those that are known, or else those that may find it by its name alone."""
        gaps = await in_thread(lambda: list(self._known(shapes)))
        if self.target.symbol.is_member and conventions_of(self.target.source.path).asks_for_methods:
            gaps += await library_interfaces(self.ctx, list(self.uses.headers))
        elif not self.construction:
            member = next((one for one in (self.target, *self.sites.references.joined) if one.symbol.is_member), None)
            gaps += await stands_for_namesakes(self.ctx, member or self.target, self.sites, users, assigned)
            if member and not (gaps or self.sites.doubtful):
                uses = (*assigned, *(row.location for row in self.sites.rows.items))
                gaps += await outside_shapes(self.ctx, self.inference, member, self.sites.references, uses)
        return gaps or await in_thread(lambda: [*self._declared(), *self._by_name()])

    def _known(self, shapes: Sequence[Reshaped]) -> Iterator[Gap]:
        construction, found, home = self.construction, self.sites.references, shapes[0].header
        callers = [one for one in found.callers if one.how not in ("decorator", "loader")]
        yield from (Gap("loaded_whole", detail=one.name) for one in found.callers if one.how == "loader")
        names, decorated = [one.name or one.how for one in callers], []
        if construction:
            users = unique((home.source, *(row.location.source for row in found.items)))
            names = construction.outside_callers(callers, users)
            decorated = [(heir, shapes[0]) for heir in construction.inheriting]
            if all(slot.kind == "rest" for slot in home.slots):
                yield from gaps_at("constructed_for_subclass", (at.place for at in construction.implied_calls()))
            yield from gaps_at("function_as_value", (at.place for at in construction.forwarded_calls()))
            for partner, named in construction.partners():
                if named is None or not shapes[0].keeps_first(named):
                    yield Gap("given_same_arguments", (partner.location.place,), partner.symbol.qualified)
        yield from (_called_by(name, Location(home.source, home.name_span)) for name in names)
        if conventions_of(home.source.path).introspects:
            defined = construction.owner if construction else self.target
            rows = (row.location for row in found.items if row.location.source == defined.source and not construction)
            yield from stands_in_for_library(self.inference, self.target)
            yield from shared_bindings(self.inference, defined, [defined.location, *rows])
        shifted = (one.header for one in shapes if home.dialect.omitted and is_shifted(shapes[0], one))
        yield from gaps_at("overload_shifted", (one.source.place(one.name_span.start) for one in shifted))
        for shape in shapes:
            symbol = declared_at(self.inference, shape.header)
            if symbol and symbol.name_span == shape.header.name_span:
                decorated.append((Target(shape.header.source, symbol), shape))
        for target, shape in decorated:
            for decorator in target.symbol.decorators:
                fixed = parameters_fixed_by(self.inference, target, decorator)
                if fixed is None or not shape.keeps_first(fixed):
                    yield _called_by(decorator.name, target.location)

    def _declared(self) -> Iterator[Gap]:
        """Its header shows that calls reach it through something that is not resolved."""
        target, headers = self.target, self.uses.headers
        if is_construct_signature(headers[target.location]):
            yield Gap("runs_unnamed", subject=target.symbol.qualified)
        for at, header in headers.items():
            yield from gaps_at("implemented_by_lambda", lambdas_for(self.inference, at, header))
        symbols = [
            (declared_at(self.inference, one), declares_override(one.source, one.name_span)) for one in headers.values()
        ]
        overriding = {symbol.qualified for symbol, overrides in symbols if symbol and overrides}
        if overriding and all(symbol and symbol.qualified in overriding for symbol, _ in symbols):
            yield _called_by("the base or trait that declares it", target.location)

    def _by_name(self) -> Iterator[Gap]:
        inference, target, construction, found = self.inference, self.target, self.construction, self.sites.references
        header = self.uses.headers[target.location]
        own = [slot for slot in header.slots if slot.kind != "receiver"]
        takes = range(sum(not slot.optional for slot in own), len(own) + 1)
        made = construction.inheriting if construction else [target, *found.joined]
        evaluated = [at for one in made for at in evaluations(inference, one, found)]
        if 0 in takes or not header.dialect.keyword:  # Python's templates pass no arguments
            evaluated += in_templates(self.ctx, target, found)
        yield from gaps_at("evaluated", unique(at.place for at in evaluated))
        is_counted = any(target.symbol.name in names for _, names in header.dialect.protocols or ())
        if not (is_counted or construction) and is_looked_for(inference, target):
            yield _called_by("whatever looks for its name", target.location)
        yield from spelled_otherwise(inference, target)
        keys = unique(at.place for one in made for at in taken_from_a_table(inference, one))
        yield from gaps_at("looked_up_by_name", keys)
        tables = (at for one in made for at in uses_of_its_table(inference, one, found.family))
        yield from gaps_at("table_handed_on", unique(at.place for at in tables))
        if header.dialect.protocols is None:
            return
        calls = [site.location for site in self.uses.calls]
        injected = injections(inference, construction.inheriting if construction else (), calls)
        yield from gaps_at("made_for_annotation", (at.place for at in injected))
        listings = construction.listings() if construction else method_listings(inference, target)
        lookups = (at for one in made for at in run_by_name(inference, one, is_called=bool(self.uses.calls)))
        yield from gaps_at("looked_up_by_name", unique(at.place for at in (*lookups, *listings)))
        is_protocol = any(number in takes and target.symbol.name in names for number, names in header.dialect.protocols)
        if is_protocol and target.symbol.kind == "method" and has_signs_of_protocol(inference, target):
            yield _called_by("the standard library", target.location)
        if not self.uses.calls or conventions_of(target.source.path).may_be_a_handler(target.symbol):
            caller = "whatever is given its object" if is_of_object_literal(header) else self._library()
            yield from [_called_by(caller, target.location)] if caller else ()

    def _library(self) -> str | None:
        hierarchy, listed = self.inference.hierarchy, self.inference.namespaces.snapshot.entries
        if not (owner := hierarchy.owner(self.target)):
            return None
        # To Python an underscore is a mere hint, and a library's base may call such a method of its heirs.
        may_override = conventions_of(owner.source.path).introspects and not is_mangled(self.target.symbol.name)
        if not (self.construction or self.target.symbol.exported or may_override):
            return library_given(self.inference, self.target, bool(self.uses.calls))
        bases = [at.text for at in hierarchy.unknown_bases(owner)]
        bases += [one.symbol.name for one in hierarchy.lineage(owner) if one.source.path not in listed][:1]
        base = next(filterfalse(conventions_of(owner.source.path).is_plain_base, bases), None)
        return base or library_given(self.inference, self.target, bool(self.uses.calls))


def _called_by(caller: str, at: Location) -> Gap:
    return Gap("called_from_outside", (at.place,), caller)
