"""Definitions that can be deleted: nothing names them, and nothing can reach them without their names.

One pass over the words of the project finds them, so no symbol's references are asked for.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...analysis.catalog import all_facts
from ...analysis.hierarchy import Hierarchy, hierarchy_of
from ...analysis.imports import ImportGraph, import_graph
from ...analysis.inference import Inference
from ...analysis.namespaces import Namespaces
from ...analysis.occurrences import Occurrence, occurrences_in
from ...core.found import Found, unique
from ...core.scopes import Scopes
from ...core.source import Source
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Facts, Target
from ...syntax import literals, liveness
from ...syntax.introspection import mangled
from ...syntax.readings import declares_globals
from ...syntax.splicing import numbers_the_next
from ...workspace.context import Context, in_thread
from ...workspace.languages import Language, family_of, language_of
from ...workspace.paths import is_built, is_sample, is_stub, is_test, is_vendored
from ..change.handed_out import taken_from_a_table
from ..change.protocols import is_looked_for
from ..change.reflection import run_by_name
from ..change.spellings import spelled_otherwise

_KINDS = TYPE_KINDS | {"function", "constant", "variable"}
_MAX_FILES = 20  # a word in more files than this is taken to be in use


@dataclass(frozen=True, slots=True)
class Unused(Found[Target]):
    public: Sequence[Target] = ()  # nothing here names these either, but other code may


async def unused(ctx: Context, scope: str | None) -> Unused:
    parsed, hierarchy = await all_facts(ctx, scope), await hierarchy_of(ctx)
    graph = await import_graph(ctx)

    def find() -> Unused:
        texts = hierarchy.namespaces.snapshot.sources()
        candidates = [one for source, facts in parsed.items for one in _candidates(ctx, source, facts)]
        sources = [source for source in texts.items if not is_built(ctx.project_path(source.path))]
        judge = _Judge(hierarchy, sources, candidates)
        unnamed = sorted(filter(judge.is_dead, candidates), key=lambda one: (one.source.path, one.symbol.span))
        private = [one for one in unnamed if not _is_public(ctx, graph, hierarchy.namespaces, one)]
        others = (one for one in unnamed if one not in private and not is_test(ctx.project_path(one.source.path)))
        dead = [one for one in private if not judge.is_needed_unnamed(one)]
        return Unused(dead, unique((*parsed.gaps, *texts.gaps, *graph.gaps)), public=list(others))

    return await in_thread(find)


def _is_public(ctx: Context, graph: ImportGraph, namespaces: Namespaces, one: Target) -> bool:
    (source, symbol), language = one, language_of(one.source.path)
    if not language or (language.ambient and not symbol.parents and declares_globals(source)):
        return True
    # A list of exports hides nothing from `from module import name`.
    if not (symbol.exported or (language.dotted and liveness.is_declared_public(one, language))):
        return False
    shown = ctx.project_path(source.path)
    if is_test(shown) or not liveness.is_internal(shown, language):
        return True
    statements = (
        statement
        for at in graph.importers_of(source.path)
        for statement in namespaces.scopes(at.source).facts.imports
        if statement.span == at.span
    )
    return any(("*", "*") in statement.names for statement in statements)


def _candidates(ctx: Context, source: Source, facts: Facts) -> Iterator[Target]:
    language, shown = language_of(source.path), ctx.project_path(source.path)
    if not language or language.markup or is_vendored(shown) or is_sample(shown) or is_stub(shown):
        return
    if liveness.is_generated(source):
        return
    tests, scopes = {test.span for test in facts.tests}, Scopes(facts)
    for symbol in facts.symbols:
        one, holder = Target(source, symbol), scopes.holder(symbol)
        if symbol.local or symbol.secondary or symbol.span in tests or language.is_special(symbol.name):
            continue
        # Of a type's members only methods are judged: a field may be stored or set by its name.
        in_module = holder is None or holder.kind in ("module", "namespace")
        is_judged = bool(symbol.parents) if symbol.kind == "method" else in_module and symbol.kind in _KINDS
        is_open = bool(symbol.parents) and (symbol.exported or liveness.is_declared_public(one, language))
        if is_judged and not is_open and not _is_registered(one, language):
            yield one


def _is_registered(one: Target, language: Language) -> bool:
    decorators = (decorator.name for decorator in one.symbol.decorators)
    return not all(map(language.only_wraps, decorators)) or liveness.is_entry(one, language)


class _Judge:
    """It belongs in a thread."""

    def __init__(self, hierarchy: Hierarchy, sources: Sequence[Source], candidates: Sequence[Target]) -> None:
        self._hierarchy = hierarchy
        self._namespaces = hierarchy.namespaces
        self._inference = Inference(hierarchy)
        self._sources = sources
        self._holders: dict[bytes, list[Source]] = defaultdict(list)
        wanted = {liveness.first_word(one.symbol.name) for one in candidates}
        for source in sources if wanted else ():
            for word in liveness.words_of(source) & wanted:
                self._holders[word].append(source)

    def is_dead(self, one: Target) -> bool:
        holders = self._holders[liveness.first_word(one.symbol.name)]
        if not 0 < len(holders) <= _MAX_FILES:
            return False
        holders = sorted(holders, key=lambda source: source != one.source)
        if any(self._names(source, one) for source in holders):
            return False
        return not (self._has_effects(one) or self._may_override(one) or self._may_be_computed(one))

    def is_needed_unnamed(self, one: Target) -> bool:
        """The slower checks, for what would be listed as safe to delete."""
        is_looked_up = is_looked_for(self._inference, one) or any(run_by_name(self._inference, one, is_called=False))
        is_looked_up = is_looked_up or any(taken_from_a_table(self._inference, one))
        is_looked_up = is_looked_up or bool(spelled_otherwise(self._inference, one))
        return is_looked_up or self._is_named_mangled(one) or liveness.has_other_effects(one)

    def _is_named_mangled(self, one: Target) -> bool:
        """As a test reaches Python's `__name` from outside its class."""
        parents, name = one.symbol.parents, one.symbol.name
        spelling = mangled(parents[-1], name).encode(errors="replace") if parents and name.startswith("__") else b""
        return bool(spelling and self._namespaces.snapshot.containing(spelling).items)

    def _names(self, source: Source, one: Target) -> bool:
        scopes, name = self._namespaces.scopes(source), one.symbol.name
        has_its_own = source != one.source and any(not symbol.parents for symbol in scopes.named.get(name, ()))

        def counts(match: Occurrence) -> bool:
            if source == one.source and one.symbol.span.covers(match.location.span):
                return False
            if language_of(source.path) and match.in_comment:
                return not liveness.is_prose(source, match.location.line)
            is_bare = match.in_code and not (match.in_import or match.is_member or one.symbol.parents)
            return not (has_its_own and is_bare and self._are_apart(source, one))

        return any(map(counts, occurrences_in(source, scopes.facts, name)))

    @staticmethod
    def _are_apart(source: Source, one: Target) -> bool:
        """A definition in that file is no twin of this one."""
        language = language_of(source.path)
        return bool(language and not is_stub(source.path) and not (language.implicit and one.symbol.exported))

    def _has_effects(self, one: Target) -> bool:
        """Defining it runs code, or defines something else too."""
        source, symbol = one
        if symbol.kind in ("function", "method"):
            return False
        facts, lines = self._namespaces.scopes(source).facts, source.line_span(*one.lines)
        others = [s for s in facts.symbols if s != symbol and lines.covers(s.name_span)]
        if symbol.kind in TYPE_KINDS:
            # A base or an annotation can register the type, and an enum's members are used without it.
            marked = (s.decorators or s.kind in ("member", "constant") or s.name == "main" for s in (symbol, *others))
            if symbol.bases or any(marked):
                return True
        elif others or not symbol.name.strip("_") or numbers_the_next(one, facts):
            return True
        methods = [s.span for s in others if s.kind in CALLABLE_KINDS]
        calls = (call.name_span for call in self._namespaces.catalog.usage(source, (lines,)).calls)
        return any(lines.covers(call) and not any(span.covers(call) for span in methods) for call in calls)

    def _may_override(self, one: Target) -> bool:
        """A base that we cannot read may call it; also one that a subclass adds."""
        if not one.symbol.parents or one.symbol.kind != "method":
            return False
        if not (owner := self._hierarchy.owner(one)):
            return True
        types, language = self._hierarchy.heirs(owner), language_of(one.source.path)
        if language and language.implicit_self and language.detached_members:  # another part of it may name a base
            types += self._namespaces.definitions(owner.symbol.name, language.family)
        return owner.symbol.kind in ("impl", "interface", "trait") or any(map(self._hierarchy.unknown_bases, types))

    def _may_be_computed(self, one: Target) -> bool:
        name, family = one.symbol.name, family_of(one.source.path)
        if liveness.lists_names(one.source):
            return True
        spellings, pieces = self._computed[family]
        return (
            any(spelling.fullmatch(name) for spelling in spellings) or name.startswith(pieces) or name.endswith(pieces)
        )

    @cached_property
    def _computed(self) -> dict[str | None, tuple[set[re.Pattern[str]], tuple[str, ...]]]:
        spellings: dict[str | None, set[re.Pattern[str]]] = defaultdict(set)
        pieces: dict[str | None, set[str]] = defaultdict(set)
        for source in self._sources:
            if language := language_of(source.path):
                pieces[language.family].update(liveness.name_pieces(source))
                if liveness.looks_up_names(source, language):
                    strings = tuple(self._namespaces.scopes(source).facts.strings)
                    spellings[language.family].update(one for _, one in literals.computed_names(source, strings))
        return {family: (spellings[family], tuple(own)) for family, own in pieces.items()}
