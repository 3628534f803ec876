"""What a function calls: each call with the definitions that it can run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.found import Found, merged, unique
from ..core.source import Location
from ..core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ..core.usage import CALL, SELF, Call
from ..lsp import queries
from ..syntax import extract
from ..syntax.surroundings import is_assigned, is_async, is_called, may_bind
from ..workspace.context import Context, in_thread
from ..workspace.languages import family_of
from ..workspace.paths import is_built, is_test
from .catalog import with_facts
from .hierarchy import hierarchy_of
from .inference import Foreign, Inference, Instance
from .library import is_everyday
from .namespaces import External
from .references import Certainty
from .references.candidates import is_named_after

_MAX_GUESSES = 3


class Callee(NamedTuple):
    target: Target
    certainty: Certainty
    set_in: Target | None = None  # where it was stored in the attribute that is called


class CallSite(NamedTuple):
    caller: Target
    call: Call
    callees: tuple[Callee, ...]  # libraries' too, where a server names them
    is_dynamic: bool = False  # it may run project code that is not among them

    @property
    def location(self) -> Location:
        return Location(self.caller.source, self.call.name_span)


async def calls_of(ctx: Context, functions: Sequence[Target], deep: bool = True) -> Found[CallSite]:
    """In source order for each function. `deep` includes nested functions."""
    parsed = await with_facts(ctx, Found(unique(function.source for function in functions)))
    calls = await in_thread(
        lambda: [(one, call) for one in functions for call in extract.calls(one.source, one.symbol.span, deep)]
    )
    answers = await queries.definitions_of(ctx, [Location(one.source, call.name_span) for one, call in calls])
    resolver = _Resolver(ctx, Inference(await hierarchy_of(ctx)))
    sites = await in_thread(
        lambda: [resolver.site(*pair, ends or ()) for pair, ends in zip(calls, answers.items, strict=True)]
    )
    # The calls are all there without a server; it only tells more of where they lead.
    stale = [gap for gap in answers.gaps if gap.kind == "changed_during_call"]
    return merged([parsed, Found((), tuple(stale), answers.servers)]).with_items(sites)


class _Resolver:
    def __init__(self, ctx: Context, inference: Inference) -> None:
        self._ctx = ctx
        self._inference = inference
        self._hierarchy = inference.hierarchy
        self._namespaces = inference.namespaces

    def site(self, caller: Target, call: Call, ends: Sequence[Location]) -> CallSite:
        meant = [one for end in ends if (one := self._defined_at(end))]
        values = (
            [] if meant else self._inference.values(caller.source, (*call.receiver, call.name), call.name_span.start)
        )
        meant = meant or [
            one for one in values if isinstance(one, Target) and one.symbol.kind in CALLABLE_KINDS | TYPE_KINDS
        ]
        listed = self._namespaces.snapshot.entries
        callees = [Callee(one, "confirmed") for one in _without_declarations(meant)]
        ours = [one for one in meant if one.source.path in listed]
        callees += [Callee(one, "dispatch") for base in ours for one in self._overrides(caller, call, base)]
        # What an attribute is seen to hold may be only a wrapper around what it was given.
        is_named = any(one.symbol.name == call.name for one in ours)
        stored = [] if is_named else list(self._stored(caller, call))
        if meant or stored or self._is_foreign(caller, call, values):
            return CallSite(caller, call, unique((*callees, *stored)))
        guesses = self._guesses(caller, call) if call.receiver else []
        if likely := tuple(one for one in guesses if one.certainty == "likely"):
            return CallSite(caller, call, likely)
        is_variable = not call.receiver and self._inference.locals(caller.source, call.name, call.name_span.start)
        may_be_ours = bool(is_variable or guesses or call.receiver == (SELF,))
        return CallSite(caller, call, (), is_dynamic=may_be_ours and not is_everyday(call.name))

    def _defined_at(self, end: Location) -> Target | None:
        symbols = self._namespaces.scopes(end.source).named.get(end.text, ())
        runnable = (one for one in symbols if one.name_span == end.span and one.kind in CALLABLE_KINDS | TYPE_KINDS)
        return next((Target(end.source, one) for one in runnable), None)

    def _is_foreign(self, caller: Target, call: Call, values: Sequence[object]) -> bool:
        receivers = self._inference.values(caller.source, call.receiver, call.name_span.start)
        return all(isinstance(one, External) for one in values) or all(isinstance(one, Foreign) for one in receivers)

    def _is_near(self, caller: Target, one: Target) -> bool:
        """Source does not run the tests' doubles, nor build output."""
        path = self._ctx.project_path(one.source.path)
        return not is_built(path) and (not is_test(path) or one.source == caller.source)

    def _overrides(self, caller: Target, call: Call, base: Target) -> list[Target]:
        """Those that the receiver's type allows."""
        if base.symbol.kind != "method" or self._hierarchy.is_constructor(base) or not self._hierarchy.owner(base):
            return []
        values = self._inference.values(caller.source, call.receiver or (SELF,), call.name_span.start)
        if not any(value is None or isinstance(value, Instance) for value in values):
            return []
        types = {value.type for value in values if isinstance(value, Instance)}
        owners = {one: owner for one, owner in self._hierarchy.namesakes(base).items() if self._is_near(caller, one)}
        if not any(owner != self._hierarchy.owner(base) for owner in owners.values()):
            return []
        overrides = (one for one in self._hierarchy.family(base).overrides if one in owners)
        is_open = None in values or any(map(self._hierarchy.is_structural, types))
        return [one for one in overrides if is_open or not types.isdisjoint(self._hierarchy.lineage(owners[one]))]

    def _stored(self, caller: Target, call: Call) -> Iterator[Callee]:
        """For `self.handler(x)`: the methods that are handed around where the type sets `handler`."""
        if call.receiver[:1] != (SELF,) or len(call.receiver) > 2 or CALL in call.receiver:
            return
        source, attribute = caller.source, (*call.receiver, call.name)[1]
        scopes = self._namespaces.scopes(source)
        assigned = (span for span in may_bind(source, attribute, members=True) if is_assigned(source, span))
        for setter in unique(s for span in assigned for s in scopes.at(span.start)[:1] if s.kind in CALLABLE_KINDS):
            for name_span, receiver in self._inference.catalog.usage(source, (setter.span,)).accesses:
                if receiver == (SELF,) and setter.span.covers(name_span) and not is_called(source, name_span):
                    values = self._inference.values(source, (SELF, source.text(name_span)), name_span.start)
                    methods = (one for one in values if isinstance(one, Target) and one.symbol.kind == "method")
                    alike = (one for one in methods if is_async(*caller.location) or not is_async(*one.location))
                    yield from (Callee(one, "likely", Target(source, setter)) for one in alike)

    def _guesses(self, caller: Target, call: Call) -> list[Callee]:
        """The members that take these arguments. Likely are one that the receiver is named after, or a lone one."""
        named = self._namespaces.definitions(call.name, family_of(caller.source.path))
        members = [one for one in named if one.symbol.kind == "method" and self._is_near(caller, one)]
        owners = {one: owner for one in _without_declarations(members) if (owner := self._hierarchy.owner(one))}
        fitting = [one for one in owners if self._inference.takes(one, call)]
        # An override is reached through its base.
        tops = [one for one in fitting if not self._hierarchy.lookup(owners[one], call.name, inherited=True)]
        best = [one for one in tops if is_named_after(call.receiver, owners[one].symbol.name)]
        if not best and len(tops) == 1 and not is_everyday(call.name):
            best = tops
        if 0 < len(best) <= _MAX_GUESSES:
            return [Callee(one, "likely") for one in best]
        return [Callee(one, "possible") for one in tops]


def _without_declarations(targets: Sequence[Target]) -> list[Target]:
    return [one for one in targets if not one.symbol.secondary] or list(targets[:1])


def entry_of(inference: Inference, called: Target) -> Target | None:
    """The function whose body runs: for a type, its constructor."""
    if called.symbol.kind in CALLABLE_KINDS:
        return called
    hierarchy = inference.hierarchy
    owner = hierarchy.constructing(called)
    return owner and hierarchy.constructors(owner)[-1]
