"""Decides what a match outside code is. Most are prose, but some strings are names that run. It belongs in a thread."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from ...core.memo import cached_method
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...core.usage import SELF, UNKNOWN, Call
from ...core.words import parts_of
from ...syntax import literals
from ...syntax.names import occurrences
from ...syntax.unwrapping import statement_at
from ...workspace.context import Context
from ...workspace.files import Snapshot
from ...workspace.languages import Language, family_of, language_of
from ...workspace.paths import is_documentation
from ..class_makers import is_key_of_a_class_body
from ..hook_names import holders_asked
from ..imports import module_stem
from ..inference import Inference, Value
from ..keywords import becomes_an_attribute
from ..loaders import is_listed_with
from ..lookups import holder_and_name, looked_up_on, may_compute
from ..namespaces import Module
from ..occurrences import Occurrence
from ..patching import is_patcher
from .guessing import Guesser
from .judging import Judge
from .module_values import is_handed_around
from .records import Other, Row, Site, Verdict

_POSSIBLE = Row("possible", "heuristic")


class Reader:
    def __init__(self, ctx: Context, judge: Judge, guesser: Guesser, language: Language) -> None:
        self._ctx = ctx
        self._judge = judge
        self._guesser = guesser
        self._language = language
        self._subject = judge.subject
        self._namespaces = judge.namespaces

    def in_string(self, match: Occurrence, literal: Span) -> Verdict:
        """In a file of the symbol's own language."""
        source, span = match.location
        content = literals.content_of(source, literal)
        is_key = self._subject.is_member and content.start == span.start and source.data.startswith(b":", literal.end)
        if is_key and becomes_an_attribute(self._judge.inference, match.location):
            return _POSSIBLE
        if literals.is_translated(source, literal):
            return Other("string")
        if content == span:
            return self._whole_string(match, literal)
        path = literals.dotted_path(source, span)
        verdict = self._dotted(match, path[0]) if path and path[1] == content else None
        return verdict or (_POSSIBLE if self._may_lead_to_it(match, literal) else Other("string"))

    def _may_lead_to_it(self, match: Occurrence, literal: Span) -> bool:
        """As a step of a path that a lookup or an attribute follows; or as a group or a column that sets a field."""
        (source, span), kind = match.location, self._subject.target.symbol.kind
        content = literals.content_of(source, literal)
        if match.family == "rust":
            is_last = span.end == content.end and source.data.endswith(b"::", 0, span.start)
            return kind in CALLABLE_KINDS and is_last and literals.may_name_a_callable(source, literal)
        if not self._subject.is_member:
            return False
        if literals.is_path_of_members(source, content):
            is_followed = self._language.duck_typed and is_given_to_lookup(self._judge.inference, source, literal)
            return is_followed or literals.is_given_as_path(source, literal)
        is_named = source.data.endswith((b"(?P<", b" as ", b" AS "), 0, span.start) and source.holds(b"setattr(")
        return is_named and kind == "field" and self._may_be_looked_up(match)

    def in_comment(self, match: Occurrence) -> Verdict:
        source, span = match.location
        if not (self._language.doc_types and literals.in_doc_type(source, span)):
            return Other("comment")
        meanings = [] if match.is_member else self._namespaces.at(source, source.text(span), span.start)
        verdict = self._judge.meant(meanings, Site(match))
        # TypeScript takes no types from comments, as JavaScript does.
        is_read = self._subject.target.symbol.kind in TYPE_KINDS and not source.path.endswith((".ts", ".tsx"))
        return verdict or (_POSSIBLE if is_read else Other("comment"))

    def in_other_file(self, match: Occurrence) -> Verdict:
        """Configuration, templates, documents and other languages."""
        source, span = match.location
        path, subject = self._ctx.project_path(source.path), self._subject
        if os.path.splitext(path)[1].lower() in self._language.unparsed_hosts and self._may_be_its_code(match):
            return _POSSIBLE
        if source.notebook and source.notebook.kernel in (self._language.name, self._language.family):
            cell = source.notebook.cell_at(span.start)
            return _POSSIBLE if cell and cell.kind == "code" else Other("markup")
        if is_documentation(path):
            return Other("text")
        if self._is_key_of_imported_data(match) or self._may_be_linked(match):
            return _POSSIBLE
        dotted = literals.dotted_path(source, span)
        if dotted and not match.in_comment and isinstance(verdict := self._dotted(match, dotted[0]), Row):
            return verdict
        module = literals.imported_from(source, span) if self._language.dotted and not match.in_comment else None
        if module and isinstance(self._dotted(match, module), Row):
            return _POSSIBLE  # as in `python -c "from cart import total"`
        if not match.in_comment and literals.is_setting_value(source, span) and self._is_listed_with_its_module(match):
            return _POSSIBLE
        if (
            self._language.templated
            and subject.is_member
            and match.is_member
            and literals.in_template_expression(source, span)
        ):
            return self._in_template(match)
        return Other("language" if match.in_code else "text")

    def _in_template(self, match: Occurrence) -> Verdict:
        """A template takes keys as it takes members, so the name must be telling, and no key."""
        is_telling = len(parts_of(self._subject.name)) > 1 and not self._is_also_a_key
        verdict = self._guesser.guess(Site(match, (UNKNOWN,))) if is_telling else None
        return verdict if isinstance(verdict, Row) and not verdict.is_doubt else _POSSIBLE

    @cached_property
    def _is_also_a_key(self) -> bool:
        """It stands somewhere in the code that is neither a definition, nor after a dot, nor a comment."""
        return not all(one.defines or one.is_member or one.in_comment for one in self._judge.matches.values())

    def _may_be_its_code(self, match: Occurrence) -> bool:
        """In a dialect or a template, whose comments, strings and imports the language's own grammar can tell."""
        source, span = match.location
        plain = Source(source.path + self._language.extensions[0], source.data)
        read = Occurrence(Location(plain, span), self._namespaces.catalog.facts(plain))
        literal = read.facts.string_at(span.start)
        if not read.in_code:
            return literal is not None and literals.content_of(plain, literal) == span
        return not (self._subject.is_member and read.in_import)

    def _is_key_of_imported_data(self, match: Occurrence) -> bool:
        """A script can give what it imports from a JSON file for any type that it fits."""
        (source, span), subject = match.location, self._subject
        name = os.path.basename(source.path)
        is_key = name.endswith(".json") and name != "package.json" and source.data.startswith(b'":', span.end)
        if not (is_key and self._language.family == "javascript" and subject.target.symbol.kind == "field"):
            return False
        is_shape = any(map(subject.hierarchy.is_structural, subject.heirs[:1])) or not subject.heirs
        return is_shape and self._is_imported(name)

    @cached_method
    def _is_imported(self, file_name: str) -> bool:
        naming = self._namespaces.snapshot.containing(os.fsencode(file_name), family="javascript").items
        imports = (one for script in naming for one in self._namespaces.scopes(script).facts.imports)
        return any(one.module.endswith("/" + file_name) for one in imports)

    def _may_be_linked(self, match: Occurrence) -> bool:
        """Assembly, a linker's script or another language may call a C function by its name."""
        source, symbol = match.location.source, self._subject.target.symbol
        if self._language.family != "c" or symbol.parents or symbol.kind not in ("function", "variable"):
            return False
        return not match.in_comment and literals.may_link_to_c(source)

    def _dotted(self, match: Occurrence, before: Sequence[str]) -> Verdict | None:
        """`package.module.name`, which is imported, patched or configured by that path."""
        target, inference = self._subject.target, self._judge.inference
        if self._language.dotted and before[0] == "__main__" and match.location.source == target.source:
            return _POSSIBLE if tuple(before[1:]) == target.symbol.parents else None
        if self._language.dotted:
            # The path starts at a root of the file that holds it, or else of the symbol's own.
            near = match.location if family_of(match.location.path) == self._language.family else target.location
            importer = Source(os.path.join(os.path.dirname(near.path), f"-{self._language.extensions[0]}"), b"")
            for size in range(len(before), 0, -1):
                if (module := self._namespaces.module(importer, ".".join(before[:size]), Span(0, 0))).paths:
                    values: Sequence[Value] = inference.following([module], before[size:])
                    site = Site(match, tuple(before))
                    if verdict := self._judge.of_members(values, site):
                        return verdict
                    return Other("string") if all(map(self._lacks_it, values)) else self._unresolved(site)
        folders = os.path.splitext(target.source.path)[0].split(os.sep)
        own = [
            *folders[: -1 if folders[-1] in (target.symbol.name, *target.symbol.parents) else None],
            *target.symbol.parents,
        ]
        if own[-len(before) :] == list(before) and len(before) > 1 and not self._language.dotted:
            return Row("confirmed")
        # Such as Django's `app.Model`, which leaves out the module.
        is_type = target.symbol.kind in TYPE_KINDS and not target.symbol.parents
        return Row("likely", "heuristic") if is_type and len(before) == 1 and before[0] in folders[-3:-1] else None

    def _lacks_it(self, value: Value) -> bool:
        """A module whose text has neither the name nor a way to make one up."""
        files = [self._namespaces.source(path) for path in value.paths] if isinstance(value, Module) else []
        words = [word.encode(errors="replace") for word in (self._subject.name, *self._language.forwards)]
        return bool(files) and all(file and not any(map(file.holds, words)) for file in files)

    def _unresolved(self, site: Site) -> Verdict:
        verdict = self._guesser.guess(site)
        return verdict if isinstance(verdict, Row) else Other("string")

    def _whole_string(self, match: Occurrence, literal: Span) -> Verdict:
        (source, span), subject, scopes = match.location, self._subject, self._namespaces.scopes(match.location.source)
        if any(export.span == literal for export in match.facts.exports):
            meanings = self._namespaces.in_file(source, source.text(span))
            return self._judge.meant(meanings, Site(match)) or (Other("string") if subject.is_member else _POSSIBLE)
        if self._language.subscripts_members and literals.is_subscript(source, literal) and subject.is_member:
            verdict = self._unresolved(Site(match, (UNKNOWN,)))
            return (
                Row("likely", "heuristic") if isinstance(verdict, Row) and verdict.certainty != "possible" else verdict
            )
        around = scopes.at(span.start)
        if receiver := looked_up_on(self._namespaces, self._language, source, literal):
            within = around[0].span if around else Span(0, len(source.data))
            site = Site(match, receiver, self._judge.call_on(receiver, Location(source, within)))
            known = self._judge.member(site)
            return self._guesser.settle(site, known) if known else self._unresolved(site)
        if row := self._after_its_holder(match, literal):
            return row
        decorated = around and any(decorator.span.covers(span) for decorator in around[0].decorators)
        if decorated and subject.is_member and isinstance(self._judge.member(Site(match, (SELF,))), Row):
            return Row("confirmed") if subject.target.symbol.kind == "field" else _POSSIBLE
        if subject.is_member and literals.names_a_member(source, literal):
            return _POSSIBLE
        owner = next(iter(subject.heirs), None)
        if subject.is_member and is_key_of_a_class_body(self._judge.inference, Location(source, literal), owner):
            return _POSSIBLE
        if self._is_listed_with_its_module(match):
            return _POSSIBLE
        is_method = subject.target.symbol.kind == "method"
        if is_method and is_given_to_lookup(self._judge.inference, source, literal):
            return _POSSIBLE
        if subject.target.symbol.kind in CALLABLE_KINDS and self._reaches_its_lookup(match, literal):
            return _POSSIBLE
        is_callable = subject.target.symbol.kind in CALLABLE_KINDS and literals.may_name_a_callable(source, literal)
        return _POSSIBLE if is_callable or self._may_be_looked_up(match) else Other("string")

    def _after_its_holder(self, match: Occurrence, literal: Span) -> Row | None:
        """As in `method_mock(request, Cart, "total")`, where that class or module has it."""
        source = match.location.source
        if not (self._language.duck_typed and literals.follows_a_name(source, literal)):
            return None
        for call in self._namespaces.catalog.usage(source, (literal,)).calls:
            for holder in (one for one, after in pairwise(call.arguments) if after.value == literal and one.chain):
                values = self._judge.inference.values(source, holder.chain, holder.value.start)
                is_known = all(isinstance(one, Target | Module) for one in values)
                if is_known and isinstance(row := self._judge.of_members(values, Site(match, holder.chain)), Row):
                    return row if is_patcher(self._namespaces, match.location, call) else _POSSIBLE
        return None

    def _is_listed_with_its_module(self, match: Occurrence) -> bool:
        home, symbol = self._subject.target
        is_of_module = self._language.family == "python" and not symbol.parents and not symbol.local
        return is_of_module and is_listed_with(self._namespaces, match.location, home)

    def _reaches_its_lookup(self, match: Occurrence, literal: Span) -> bool:
        inference, target = self._judge.inference, self._subject.target
        holders = list(holders_asked(inference, Location(match.location.source, literal), is_run=True))
        if not holders or isinstance(self._judge.of_members(holders, Site(match, (UNKNOWN,))), Other):
            return False
        if self._subject.is_member:
            return True
        stem = os.fsencode(module_stem(target.source.path))
        is_loaded = any(self._namespaces.snapshot.containing(stem + end, code=False).items for end in (b"'", b'"'))
        is_given_with_it = match.location.source.data.endswith(stem + b", ", 0, literal.start)
        return is_loaded or is_given_with_it or is_handed_around(inference, target.source)

    def _may_be_looked_up(self, match: Occurrence) -> bool:
        """A class's settings, such as `actions = ["publish"]`, often name members and types."""
        (source, span), target = match.location, self._subject.target
        around = self._namespaces.scopes(source).at(span.start)
        function = next((symbol for symbol in around if symbol.kind in CALLABLE_KINDS), None)
        if function and self._subject.is_member and function == around[0] and not literals.is_compared(source, span):
            calls = self._dynamic_calls(source, function.span)
            return any(self._can_have_it(source, call) for call in calls)
        if not around or around[0].kind not in TYPE_KINDS or not self._language.by_name:
            return False
        beside = os.path.dirname(source.path) == os.path.dirname(target.source.path)
        if not self._subject.is_member:
            return beside and target.symbol.kind in TYPE_KINDS
        knows_type = not self._namespaces.imported_names(source).isdisjoint(target.symbol.parents[-1:])
        return knows_type or any(Target(source, symbol) in self._subject.carriers for symbol in around)

    def _dynamic_calls(self, source: Source, within: Span) -> Iterator[Call]:
        """Those that look a member up by a name that is not written out."""
        spans = (span for name in self._language.by_name for span in occurrences(source, name) if within.covers(span))
        if wanted := tuple(sorted(spans)):
            facts = self._namespaces.scopes(source).facts
            for call in self._namespaces.catalog.usage(source, wanted).calls:
                name = holder_and_name(source, call)[1].value if call.arguments else None
                if (
                    call.name_span in wanted
                    and name
                    and not literals.is_plain_string(source, facts.string_at(name.start), name)
                ):
                    yield call

    def _can_have_it(self, source: Source, call: Call) -> bool:
        receiver, _ = holder_and_name(source, call)
        values = self._judge.inference.values(source, receiver, call.name_span.start)
        own = self._subject.target
        site = Site(Occurrence(own.location, self._namespaces.scopes(own.source).facts), receiver)
        if self._subject.is_member:
            return not isinstance(self._judge.of_members(values, site), Other)
        return isinstance(self._judge.of_members(values, site), Row)

    def computed(self, snapshot: Snapshot) -> Iterator[Location]:
        """The strings that a name is made from, as in `getattr(self, f"visit_{kind}")`, and that can spell ours."""
        name = self._subject.name
        for source in may_compute(snapshot, self._language, name):
            scopes = self._namespaces.scopes(source)
            for literal, spelling in literals.computed_names(source, tuple(scopes.facts.strings)):
                function = next((s for s in scopes.at(literal.start) if s.kind in CALLABLE_KINDS), None)
                if spelling.fullmatch(name):
                    within = function.span if function else Span(0, len(source.data))
                    calls = (c for c in self._dynamic_calls(source, within) if _is_given(source, c, literal))
                    if any(self._can_have_it(source, call) for call in calls):
                        yield Location(source, literal)


def is_given_to_lookup(inference: Inference, source: Source, literal: Span) -> bool:
    """It goes to a function of the project that finds members by name, as in `@requires("has_json")`."""
    language, calls = language_of(source.path), inference.catalog.usage(source, (literal,)).calls
    for call in (call for call in calls if any(one.span == literal for one in call.arguments)):
        for callee in inference.values(source, (*call.receiver, call.name), call.name_span.start):
            if language and isinstance(callee, Target) and callee.symbol.kind in CALLABLE_KINDS:
                lookups = (span for name in language.by_name[:2] for span in occurrences(callee.source, name))
                return any(map(callee.symbol.span.covers, lookups))
    return False


def _is_given(source: Source, call: Call, literal: Span) -> bool:
    """The literal is part of the name that the call looks up, or stands in the line that sets its variable."""
    _, name = holder_and_name(source, call)
    line = source.line_of(statement_at(source, literal.start).start)
    before = Span(source.line_span(max(1, line - 1)).start, literal.start)
    variables = occurrences(source, name.chain[0]) if name.chain else []
    return name.span.covers(literal) or any(before.covers(variable) for variable in variables)
