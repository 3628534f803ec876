"""The calls and overrides that a changed signature no longer fits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ...core.found import Found
from ...core.source import Location, Source, Span
from ...core.symbols import Target
from ...core.usage import Call
from ...lsp import queries
from ...syntax.names import occurrences
from ...syntax.surroundings import is_async
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ..arguments import Misfit, assign, fits
from ..hierarchy import Family, family_of_member
from ..inference import Inference
from ..library import Libraries, Presence
from ..namespaces import targets_among
from ..references import Certainty, Reference, References, callers
from ..unbound_calls import is_unbound
from .files import FileChange, is_on_edited_line
from .records import HIDE_USES, Break, BreakKind
from .signatures import compatibility, is_shifted, shortfalls


class Misfits:
    """`earlier` has the old version of each function whose signature changed. Plain methods belong in a thread."""

    def __init__(
        self, inference: Inference, new: Target, earlier: Mapping[Target, Target], files: Mapping[str, FileChange]
    ) -> None:
        language = language_of(new.source.path)
        assert language
        self._language = language
        self._inference = inference
        self._new, self._old = new, earlier[new]
        self._earlier = earlier
        self._files = files
        self._verdict = compatibility(inference, self._old, new)
        self._is_wrapped = not all(language.keeps_signature(one.name) for one in new.symbol.decorators)
        self._constructs = inference.hierarchy.is_constructor(new)

    async def find(self, ctx: Context) -> Found[Break]:
        family = Family()
        if self._new.symbol.parents and not self._constructs:
            family, _ = await family_of_member(self._inference.hierarchy, self._new)
        overrides = await in_thread(lambda: list(self._overrides(family)))
        if self._verdict == "compatible" and not await in_thread(self._is_named_by_an_edit):
            return Found(overrides)
        uses = await callers(ctx, self._new)
        if self._language.needs_includes and self._verdict == "retyped" and not self._new.symbol.parents:
            uses = await _as_compiled(ctx, self._new, uses)
        library = await ctx.workspace.service(Libraries).presence(ctx, self._new)
        calls = await in_thread(lambda: list(self._uses(uses, library)))
        gaps = [gap for gap in uses.gaps if gap.kind != "unresolved_uses" and self._verdict == "breaking"]
        if all(one.certainty != "possible" for one in calls):  # the arguments settled what the server left open
            gaps = [gap for gap in gaps if gap.kind in HIDE_USES]
        return Found([*overrides, *calls], tuple(gaps), uses.servers)

    def _is_named_by_an_edit(self) -> bool:
        symbol = self._new.symbol
        name = symbol.parents[-1] if self._constructs and symbol.parents else symbol.name
        return any(
            Location(file.after, span) != self._new.location and file.after.line_of(span.start) in hunk.new
            for file in self._files.values()
            if file.after
            for span in occurrences(file.after, name)
            for hunk in file.hunks
        )

    def _overrides(self, family: Family) -> Iterator[Break]:
        listed = self._inference.namespaces.snapshot.entries
        by_type = defaultdict(list)
        for override in family.overrides:
            by_type[override.source, override.symbol.parents].append(override)
        for overloads in by_type.values():
            if overloads[0].source.path in listed:
                yield from self._override(self._new, overloads)
        for base in family.bases:
            yield from self._override(base, self._with_overloads(self._new, self._namesakes(self._new)))

    def _override(self, base: Target, overloads: Sequence[Target]) -> Iterator[Break]:
        if not all(self._shortfalls(base, one) for one in overloads):
            return
        for one in overloads:
            older = self._shortfalls(self._earlier.get(base, base), self._earlier.get(one, one))
            new = [misfit for misfit in self._shortfalls(base, one) if misfit not in older]
            # Where a name can have several signatures, one that did not fit before was no override.
            if new and not (older and self._language.overloads):
                signature = self._inference.signature(one)
                listed = signature.parameter_list if signature else None
                extent = Span(one.symbol.span.start, (listed or one.symbol.name_span).end)
                is_fatal = self._language.checks_arity and new[0].kind != "unknown_keyword"
                found = Break(
                    "override",
                    one.location,
                    base.symbol.qualified,
                    "definition",
                    misfit=new[0].kind,
                    parameter=new[0].name,
                )
                yield found._replace(extent=extent, severity="error" if is_fatal else "warning")
                return

    def _shortfalls(self, base: Target, override: Target) -> list[Misfit]:
        expected, actual = self._inference.signature(base), self._inference.signature(override)
        found = shortfalls(expected, actual) if expected and actual else []
        return [one for one in found if one.kind != "too_many" or not self._language.short_overrides]

    def _namesakes(self, one: Target) -> list[Target]:
        return [Target(one.source, s) for s in self._inference.namespaces.scopes(one.source).named[one.symbol.name]]

    def _with_overloads(self, one: Target, candidates: Sequence[Target]) -> list[Target]:
        """Also its versions for other platforms, and a prototype that may hold its defaults."""
        twins = (other for other in candidates if other.symbol.qualified == one.symbol.qualified and other != one)
        return [one, *(other for other in twins if self._language.overloads or other.source == one.source)]

    def _uses(self, uses: References, library: Presence) -> Iterator[Break]:
        own = self._with_overloads(self._new, [*uses.family, *self._namesakes(self._new)])
        for use in uses.items:
            if use.certainty != "definition" and (found := self._use(use, own, uses.family)):
                yield found
        # A call on an unknown receiver is ruled out by its arguments, which may be just what the change broke.
        for at in (at for at, other in uses.left if other.reason == "arguments"):
            if (call := self._inference.call_at(at)) and not self._misfit(at.source, call, self._old):
                certainty = self._certainty_before(call, uses.family, library)
                if found := self._call(Reference(at, "structural", "call", None, certainty), call, own):
                    yield found

    def _certainty_before(self, call: Call, family: Sequence[Target], library: Presence) -> Certainty:
        namesakes = self._inference.namespaces.definitions(call.name, self._language.family)
        rivals = (one for one in namesakes if one not in family and bool(one.symbol.parents) == bool(call.receiver))
        in_library = library.is_everyday or (library.is_known and not library.rules_out(call))
        if in_library or any(self._inference.takes(one, call) for one in rivals):
            return "possible"
        return "confirmed" if library.is_known else "likely"

    def _use(self, use: Reference, own: Sequence[Target], family: Sequence[Target]) -> Break | None:
        if self._constructs and not use.confirmed and use.location.text == self._new.symbol.name:
            return None  # every class has a constructor of this name
        call = self._inference.call_at(use.location)
        if outdated := self._outdated(use, call):
            return outdated
        if not call or call.argument_list is None:
            return self._unseen(use, use.location.source.line_span(use.location.line))
        if use.certainty != "dispatch":
            return self._call(use, call, own)
        if meant := self._callees(use.location.source, call):
            return self._call(use, call, own if self._new in meant else meant)
        if self._constructs:
            return None
        takers = (one for one in family if not self._misfit(use.location.source, call, one))
        return self._call(use._replace(certainty="possible") if any(takers) else use, call, own)

    def _outdated(self, use: Reference, call: Call | None) -> Break | None:
        """A use that suits only what the function was: a property or a method, async or not."""
        from ...syntax.results import is_awaited, may_return_a_promise  # its package is slow to import

        at, versions = use.location, (self._old, self._new)
        was_property, is_property = map(self._inference.is_property, versions)
        was_async, is_now_async = (is_async(*one.location) for one in versions)
        if (was_property, was_async) == (is_property, is_now_async) or is_on_edited_line(self._files, at):
            return None
        if use.role == "import" or not self._inference.catalog.facts(at.source).in_code(at.span.start):
            return None
        found = Break("use", at, self._new.symbol.qualified, use.certainty, use.evidence)
        if was_property != is_property:
            misfit = "property" if is_property else "method"
            return found._replace(misfit=misfit) if bool(call) == is_property else None
        if not call or self._language.family not in ("python", "javascript") or (is_now_async and is_awaited(*at)):
            return None
        # JavaScript can await any value.
        if self._language.family == "python" or (is_now_async and not may_return_a_promise(self._old)):
            return found._replace(misfit="async" if is_now_async else "sync", severity="warning")
        return None

    def _callees(self, source: Source, call: Call) -> list[Target]:
        if not call.receiver:
            return self._inference.member_in_scope(source, call.name, call.name_span.start)
        values = self._inference.values(source, call.receiver, call.name_span.start)
        return [one for value in values for one in targets_among(self._inference.members(value, call.name))]

    def _call(self, use: Reference, call: Call, callees: Sequence[Target]) -> Break | None:
        source, callee = use.location.source, callees[0]
        extent = Span(call.name_span.start, (call.argument_list or call.name_span).end)
        is_edited = self._is_edited(source, extent)
        misfits = [self._misfit(source, call, one) for one in callees]
        if misfit := all(misfits) and misfits[0]:
            fitted = not self._misfit(source, call, self._earlier.get(callee, callee))
            if self._is_wrapped and not fitted:
                return self._unseen(use, extent)
            is_fatal = self._language.checks_arity and not (
                self._language.extra_arguments and misfit.kind == "too_many"
            )
            if not (fitted or (is_edited and is_fatal)):
                return None
            certainty = "likely" if self._is_wrapped and use.confirmed else use.certainty
            found = Break("call", use.location, callee.symbol.qualified, certainty, use.evidence, extent=extent)
            return found._replace(
                severity="error" if is_fatal else "warning", misfit=misfit.kind, parameter=misfit.name
            )
        if callee != self._new or misfits[0] or is_edited:
            return None
        if moved := self._shifted(source, call):
            return self._warning("shifted", use, extent)._replace(parameter=moved)
        if self._verdict == "retyped" or any(argument.spread for argument in call.arguments):
            return self._unseen(use, extent)
        return None

    def _unseen(self, use: Reference, extent: Span) -> Break | None:
        """A use whose arguments tell nothing."""
        source, span = use.location
        in_code = self._inference.namespaces.scopes(source).facts.in_code(span.start)
        if self._verdict == "compatible" or self._is_edited(source, extent) or (use.confirmed and not in_code):
            return None
        if self._verdict == "retyped":
            return self._warning("retyped", use, extent)
        return self._warning("unverified", use._replace(certainty="possible"), extent)

    def _warning(self, kind: BreakKind, use: Reference, extent: Span) -> Break:
        subject = self._new.symbol.qualified
        return Break(kind, use.location, subject, use.certainty, use.evidence, "warning", extent=extent)

    def _is_edited(self, source: Source, extent: Span) -> bool:
        if not (file := self._files.get(source.path)):
            return False
        return not file.before or b"".join(source.data[slice(*extent)].split()) not in _squeezed(file.before)

    def _passes_receiver(self, source: Source, call: Call, callee: Target) -> bool:
        """As in `Base.save(self)`."""
        decorators = callee.symbol.decorators
        if not call.receiver or call.name != callee.symbol.name or any("class" in one.name for one in decorators):
            return False
        return is_unbound(self._inference, source, call, callee)

    def _misfit(self, source: Source, call: Call, callee: Target) -> Misfit | None:
        signature = self._inference.signature(callee)
        if not signature or self._inference.is_property(callee):
            return None
        if self._passes_receiver(source, call, callee):
            return assign(call, signature, passes_receiver=True).misfit
        return None if fits(call, signature) else assign(call, signature).misfit

    def _shifted(self, source: Source, call: Call) -> str:
        """The parameter that now gets an argument which was meant for another."""
        was = self._inference.signature(self._old)
        if not (was and (now := self._inference.signature(self._new))):
            return ""
        passes = self._passes_receiver(source, call, self._new)
        pairs = zip(assign(call, was, passes).given, assign(call, now, passes).given, strict=True)
        moved = (
            new.name
            for (arg, old), (_, new) in pairs
            if old and new and not arg.keyword and is_shifted(old, was, new, now)
        )
        return next(moved, "")


async def _as_compiled(ctx: Context, function: Target, uses: References) -> References:
    """In a branch that the preprocessor drops, a server finds a definition by its spelling and checks nothing."""
    compiled = set((await queries.references(ctx, function.location)).items)
    rows = [use if use.location in compiled else use._replace(evidence="structural") for use in uses.items]
    return replace(uses, items=rows)


@lru_cache(maxsize=4)
def _squeezed(source: Source) -> bytes:
    return b"".join(source.data.split())
