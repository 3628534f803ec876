"""What a server's definitions of a match say of it, and when they are not the last word."""

import os
import re
from collections.abc import Sequence
from functools import cached_property

from ...core.found import Found
from ...core.source import Location, Span
from ...core.symbols import TYPE_KINDS, Target
from ...core.usage import SELF, SUPER, chain_of
from ...lsp import queries
from ...syntax.imports import layout_of
from ...syntax.surroundings import (
    collections_holding,
    has_type_test,
    is_in_own_value,
    names_destructor,
)
from ...workspace.context import Context
from ...workspace.languages import family_of
from ...workspace.manifests import package_name
from ...workspace.paths import is_built, is_installed, is_stub
from ..occurrences import Occurrence
from .judging import Judge
from .origins import is_declared, is_supplied
from .records import Other, Row, Verdict, strongest
from .subject import key_of

_DEFINED_KEY = re.compile(rb"""(?:Object\.defineProperty\([\w.]+,\s*)?["']([^"']+)["']""")


class ServerVerdicts:
    """It belongs in a thread."""

    def __init__(self, ctx: Context, judge: Judge) -> None:
        self._ctx = ctx
        self._judge = judge
        self._subject = judge.subject

    def of(self, match: Occurrence, ends: Sequence[Location]) -> Verdict | None:
        if self._subject.target.symbol.kind in TYPE_KINDS and names_destructor(*match.location):
            return None  # a server leads to the destructor, which is no use of the name
        verdicts = [self._end(match, end) for end in ends]
        if rows := [verdict for verdict in verdicts if isinstance(verdict, Row)]:
            return strongest(rows)
        if not (verdicts and all(verdicts)):
            return None
        if self._is_only_one_of_many(match, verdicts[0]):
            return None
        if self._may_declare_it(ends):
            return self._judge.by_inference(match) or Row("possible")
        # A server believes a package's stub, which may pass on another definition than its code does.
        if (
            self._is_in_a_stub
            and not self._subject.is_member
            and isinstance(inferred := self._judge.by_inference(match), Row)
        ):
            return inferred
        # A server does not know which subclasses put our type beside the one that it sees.
        around = (
            self._judge.inference.type_around(match.location.source, match.location.span.start)
            if self._subject.heirs
            else None
        )
        if around in self._subject.carriers and self._judge.site(match).receiver in ((SELF,), (SUPER,)):
            inferred = self._judge.by_inference(match)
            return inferred if isinstance(inferred, Row) else verdicts[0]
        return verdicts[0]

    @cached_property
    def _is_in_a_stub(self) -> bool:
        return self._judge.stand_ins is not None and any(is_stub(path) for path, _ in self._judge.matches)

    def _may_declare_it(self, ends: Sequence[Location]) -> bool:
        """The symbol is a script's export, and the server stopped in a stub that no script beside it explains."""
        subject, source = self._subject, self._subject.target.source
        if subject.is_member or not (source.path.endswith("js") and subject.target.symbol.exported):
            return False
        own = (end for end in ends if is_stub(end.path) and key_of(end) in self._judge.matches)
        return any(not subject.twins.has_code(declared) for end in own if (declared := self._defined_at(end)))

    def _is_only_one_of_many(self, match: Occurrence, verdict: Verdict | None) -> bool:
        """With no declared type, a server knows what a class or function puts in, not what callers or heirs do."""
        (source, span), around = match.location, match.enclosing
        if not (self._judge.stand_ins and self._subject.is_member and around and match.is_member):
            return False
        if not isinstance(verdict, Other) or has_type_test(source, match.receiver_name, around.span):
            return False
        if verdict.reason == "symbol" and (holders := collections_holding(source, span, around.span)):
            chains = map(chain_of, holders)
            is_typed = all(is_declared(self._judge.inference, source, chain, span.start) for chain in chains)
            return not is_typed and self._judge.by_inference(match) is None
        return is_supplied(self._judge.inference, source, self._judge.site(match).receiver, span.start)

    def _end(self, match: Occurrence, end: Location) -> Verdict | None:
        key, subject = key_of(self._outer_name(end)), self._subject
        if key in subject.same:
            return Row("confirmed", "semantic")
        if key in subject.overrides:
            return Row("dispatch", "semantic")
        if key in subject.bases:
            inferred = self._judge.by_inference(match)
            return inferred if isinstance(inferred, Other) else Row("dispatch", "semantic")
        if not (there := self._judge.matches.get(key)) or is_built(self._ctx.project_path(end.path)):
            return self._elsewhere(end)
        if self._judge.exports_it(there):
            return Row("confirmed", "semantic")
        (source, span), symbol = match.location, there.defines
        if symbol and source == end.source and not match.is_member and is_in_own_value(source, symbol, span.start):
            return None
        if there.defines and (defined := self._judge.definition(there)):
            if defined == Row("definition") and subject.target.symbol.kind in TYPE_KINDS:  # its constructor
                return Row("confirmed", "semantic")
            return self._judge.of_rival(match, Target(end.source, there.defines))
        # The server stopped at an import or an assignment, so the use is whatever that is.
        verdict = self._judge.by_inference(there)
        if verdict is None and not there.in_import and not self._judge.site(there).receiver:
            return Other("local")
        return verdict

    def _outer_name(self, end: Location) -> Location:
        """`a` for the `b` in a script's `exports.a = function b() {}`, at which a server stops."""
        if family_of(end.path) != "javascript" or not end.source.data.endswith(b"= function ", 0, end.span.start):
            return end
        around = self._judge.namespaces.scopes(end.source).facts.enclosing(end.span.start)
        is_its_header = around and around.body and around.name_span.end < end.span.start < around.body.start
        return Location(end.source, around.name_span) if around and is_its_header else end

    def _elsewhere(self, end: Location) -> Verdict | None:
        """One package of a workspace may see another through its build output or stubs, not through its source."""
        path = self._ctx.project_path(end.path)
        is_released = self._is_of_own_package(end)
        if (path == end.path or is_installed(path)) and not is_released:
            return self._in_a_library(end)
        name = defined.symbol.qualified if (defined := self._defined_at(end)) else ""
        is_copy = (is_built(path) or is_stub(path) or is_released) and name == self._subject.target.symbol.qualified
        return None if is_copy else Other("symbol", name)

    def _is_of_own_package(self, end: Location) -> bool:
        """A tool may bring a release of the symbol's own npm package, which a server then takes for the import."""
        folder = f"{os.sep}node_modules{os.sep}"
        if folder not in end.path or self._subject.is_installed:
            return False
        layout = layout_of(self._judge.namespaces.snapshot)
        manifest = layout.nearest(os.path.dirname(self._subject.target.source.path), "package.json")
        name = package_name(manifest, layout.manifest(manifest)) if manifest else ""
        return bool(name) and end.path.rpartition(folder)[2].startswith(os.path.normpath(name) + os.sep)

    def _in_a_library(self, end: Location) -> Verdict | None:
        subject = self._subject
        if subject.is_installed and (defined := self._defined_at(end)):
            if subject.is_installed_as(defined):
                return Row("confirmed", "semantic")
            # A stub may declare it in another module than the source does, as for one that is written in C.
            if is_stub(end.path) != is_stub(subject.target.source.path) and not subject.is_member:
                return None
        return Row("possible") if subject.stands_in_for_libraries else Other("library")

    def _defined_at(self, end: Location) -> Target | None:
        symbols = self._judge.namespaces.scopes(end.source).named.get(end.text, ())
        return next((Target(end.source, one) for one in symbols if one.name_span == end.span), None)


async def definitions_of(ctx: Context, matches: Sequence[Occurrence]) -> Found[list[Location] | None]:
    found = await queries.definitions_of(ctx, [match.location for match in matches])
    answers = zip(matches, found.items, strict=True)
    return found.with_items([ends and [_last_name(end, one.location.text) for end in ends] for one, ends in answers])


def _last_name(end: Location, name: str) -> Location:
    """A server may give all of `self.name` or `Object.defineProperty(x, "name", …)` as the definition."""
    if (key := _DEFINED_KEY.match(end.source.data, *end.span)) and key[1] == name.encode(errors="replace"):
        return Location(end.source, Span(*key.span(1)))
    if not end.text.endswith(f".{name}"):
        return end
    return Location(end.source, Span(end.span.end - len(name.encode()), end.span.end))
