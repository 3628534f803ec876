"""Whether a new name is legal, and means nothing else where it will stand."""

import os
import re
from collections.abc import Iterator, Sequence

from ...analysis.catalog import with_facts
from ...analysis.hierarchy import Hierarchy
from ...analysis.inference import Inference
from ...analysis.occurrences import Occurrence, occurrences_in, occurrences_of
from ...core.errors import BridgeError
from ...core.found import Found, unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Facts, Symbol, Target
from ...core.usage import Binding
from ...core.words import clip
from ...syntax.conventions import conventions_of, is_public_as
from ...syntax.imports import resolve_import
from ...syntax.introspection import is_mangled
from ...syntax.names import is_legal_name
from ...syntax.shadowing import precedes_declaration
from ...syntax.shorthand import import_taken_apart, is_key_of_pattern
from ...syntax.surroundings import (
    calls_a_method,
    is_behind_a_mark,
    is_called,
    is_parameter_of_a_type,
    is_qualified,
    is_type_keyword,
    may_bind,
    names_package,
)
from ...syntax.unwrapping import statement_at
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of, package_of
from ...workspace.paths import is_built

_SHADOWING = ("python", "javascript", "go", "rust", "c")
_MANGLED_MEMBER = re.compile(rb"\.__\w*[^\W_]\b")


def require_legal(name: str, source: Source, may_be_keyword: bool = False) -> None:
    language = language_of(source.path)
    if language and may_be_keyword and name in language.keywords.split():
        return
    if not (is_legal_name(language, name) if language else name.isidentifier()):
        label = language.label if language else "this file"
        raise BridgeError(f"`{clip(name, 80)}` is not a legal name in {label}. Give another name.")


def require_own_name(target: Target, facts: Facts) -> None:
    """Where a module is missing, a server gives the import as the definition. Only an alias is ours to rename."""
    at, taken_apart = target.location, import_taken_apart(target.location, facts)
    for one in (one for one in facts.imports if one.span.covers(at.span) or one == taken_apart):
        if (at.text, at.text) in one.names or not one.names:
            raise BridgeError(
                f"`{clip(at.text, 80)}` is imported from `{one.module}`, and its definition was not found in the "
                "project. Rename it there, or edit the import to give it another name."
            )


def taken(ctx: Context, name: str, at: Location) -> BridgeError:
    return BridgeError(f"The name `{name}` is taken, at {ctx.relative(at.path)}:{at.line}. Give another name.")


def bare_uses(source: Source, facts: Facts, name: str) -> list[Span]:
    """Where the name stands in code, and is neither a member of something nor part of an import."""
    uses = occurrences_in(source, facts, name)
    return [use.location.span for use in uses if use.in_code and not use.is_member and not use.in_import]


def bindings(facts: Facts, name: str, parents: tuple[str, ...]) -> Iterator[Span]:
    """The definitions and imports that give the name a meaning in one scope."""
    yield from (symbol.name_span for symbol in facts.definitions if (symbol.parents, symbol.name) == (parents, name))
    if not parents:
        yield from (imported.span for imported in facts.imports if any(here == name for _, here in imported.names))


def function_around(facts: Facts, span: Span) -> Symbol | None:
    around = (s for s in reversed(facts.symbols) if s.kind in CALLABLE_KINDS and s.span.covers(span))
    return next((symbol for symbol in around if symbol.name_span != span), None)


def code_around(inference: Inference, at: Location) -> Location:
    function = function_around(inference.catalog.facts(at.source), at.span)
    return Location(at.source, function.span if function else Span(0, len(at.source.data)))


def require_free_in(ctx: Context, inference: Inference, scope: Location, old: str, name: str) -> None:
    """For a variable: the name means nothing in its function where the variable is used. It belongs in a thread."""
    source, facts = scope.source, inference.catalog.facts(scope.source)
    uses = (use for use in occurrences_in(source, facts, name) if scope.span.covers(use.location.span))
    for use in uses:
        is_own_name = use.defines and use.defines.span == scope.span
        if not is_own_name and _is_bare(inference, use) and not _is_apart(inference, use.location, scope, old):
            raise taken(ctx, name, use.location)


def _is_apart(inference: Inference, word: Location, scope: Location, old: str) -> bool:
    """It is a path's start, a lifetime, a key, or an inner variable that no use of the old name can see."""
    (source, span), family = word, family_of(word.path)
    is_no_variable = source.data.startswith(b"::", span.end) or source.data.endswith(b"'", 0, span.start)
    if family in ("rust", "c") and is_no_variable:
        return True
    if family == "javascript" and (is_key_of_pattern(word) or is_parameter_of_a_type(source, span)):
        return True
    if family not in _SHADOWING or re.search(r"\b(nonlocal|global)\b", scope.text):
        return False
    olds = [one for one in inference.catalog.occurrences(source, old) if scope.span.covers(one)]
    # Only Rust lets a function's outermost block declare a parameter's name again.
    end = scope.span.end + (family == "rust")
    inner = inference.locals(source, word.text, span.start)

    def is_seen(variable: Binding, use: Span) -> bool:
        is_earlier = family == "rust" and precedes_declaration(source, use, variable.name_span)
        return variable.is_seen_at(use.start) and not is_earlier

    return any(is_seen(one, span) for one in inner) and all(
        scope.span.start < one.scope.start and one.scope.end < end and not any(is_seen(one, use) for use in olds)
        for one in inner
    )


def _is_bare(inference: Inference, use: Occurrence) -> bool:
    source, span = use.location
    is_alone = use.in_code and not is_qualified(source, span) and not is_behind_a_mark(source, span)
    return is_alone and span not in inference.catalog.usage(source, (span,)).labels


async def require_free(ctx: Context, inference: Inference, target: Target, sites: Sequence[Location], new: str) -> None:
    """The new name must neither hide another meaning of it, nor be hidden by one, in any file that gets it."""
    home, language = target.source, language_of(target.source.path)
    words = (await occurrences_of(ctx, new, home.path)).items
    if target.symbol.kind == "member" and family_of(home.path) == "javascript":  # bare only in its own enumeration
        words = [one for one in words if one.enclosing and one.enclosing.qualified.startswith(target.symbol.parents[0])]
    parsed = dict((await with_facts(ctx, Found(unique(at.source for at in sites)))).items)

    def sees_it(source: Source, facts: Facts) -> bool:
        """Without naming it in an import."""
        if family_of(source.path) != family_of(home.path) or is_built(ctx.project_path(source.path)):
            return False
        if language and language.shares_folder:
            return package_of(source.path) == package_of(home.path)
        if language and language.implicit:
            return target.symbol.exported
        every = (one for one in facts.imports if ("*", "*") in one.names)
        return any(home.path in resolve_import(inference.namespaces.snapshot, source, one) for one in every)

    def check() -> None:
        if module := _module_beside(inference, target, new):
            raise taken(ctx, new, Location(module, Span(0, 0)))
        bare = [at for at in sites if parsed[at.source].in_code(at.span.start) and not is_qualified(*at)]
        bare = [at for at in bare if not (at.source.holds(new.encode()) and is_key_of_pattern(at))]
        for source, span in (at for at in bare if at.source.holds(new.encode())):
            if hiding := _seen_from(inference, Location(source, span), new):
                raise taken(ctx, new, Location(source, hiding[0].name_span))
            inner = [one for one in inference.namespaces.at(source, new, span.start) if isinstance(one, Target)]
            if own := [
                one for one in (*inner, *inference.member_in_scope(source, new, span.start)) if one.source == source
            ]:
                raise taken(ctx, new, own[0].location)
        getting = {home, *(at.source for at in bare)}
        for word in words:
            source, span = word.location
            if source in getting and (bound := next(bindings(word.facts, new, target.symbol.parents), None)):
                raise taken(ctx, new, Location(source, bound))
            if (source in getting or sees_it(source, word.facts)) and _would_change(inference, word, source in getting):
                raise taken(ctx, new, Location(source, span))

    await in_thread(check)


def _module_beside(inference: Inference, target: Target, name: str) -> Source | None:
    """Loading a Python module gives its package that name."""
    folder, file = os.path.split(target.source.path)
    paths = (os.path.join(folder, f"{name}.py"), os.path.join(folder, name, file))
    is_of_package = file == "__init__.py" and not target.symbol.parents
    return next(filter(None, map(inference.namespaces.source, paths)), None) if is_of_package else None


def _seen_from(inference: Inference, at: Location, name: str) -> list[Binding]:
    """The variables of that name. Python works out a parameter's default outside its function."""
    source, span = at
    function = function_around(inference.catalog.facts(source), span)
    if function and function.body and span.start < function.body.start and family_of(source.path) == "python":
        return inference.locals(source, name, max(0, function.span.start - 1))
    return inference.locals(source, name, span.start)


def _would_change(inference: Inference, word: Occurrence, is_edited: bool) -> bool:
    """The word means something at the level of its file, such as a built-in, that the renamed symbol would displace."""
    (source, span), name = word.location, word.location.text
    language = language_of(source.path)
    if word.in_import or names_package(source, span) or is_type_keyword(source, span):
        return False
    if (word.defines and word.defines.parents) or not _is_bare(inference, word):
        return False
    if inference.locals(source, name, span.start) or inference.member_in_scope(source, name, span.start):
        return False
    meanings = inference.namespaces.at(source, name, span.start)
    if any(isinstance(one, Target) and one.symbol.parents for one in meanings):
        return False
    # A file's own name hides one that an import of everything brings, unless Python runs that later.
    stars = [one.span for one in word.facts.imports if ("*", "*") in one.names and family_of(source.path) == "python"]
    is_hidden = any(own > max(stars, default=Span(-1, -1)) for own in bindings(word.facts, name, ()))
    return is_edited or bool(language and language.implicit) or not is_hidden


def member_clashes(ctx: Context, hierarchy: Hierarchy, family: Sequence[Target], new: str) -> tuple[Gap, ...]:
    """It belongs in a thread."""
    owners = unique(filter(None, map(hierarchy.owner, family)))
    namesakes = hierarchy.namespaces.definitions(new, family_of(family[0].source.path))
    language = language_of(family[0].source.path)
    kinds = {"field", "method"} - {family[0].symbol.kind} if language and language.methods_apart else set()
    apart = {one.location for one in namesakes if {one.symbol.kind} == kinds}  # a field and a method may share a name
    for source, symbol in family:
        for bound in bindings(hierarchy.namespaces.scopes(source).facts, new, symbol.parents):
            if Location(source, bound) not in apart:
                raise taken(ctx, new, Location(source, bound))
    for owner in owners:
        if own := [
            one for one in hierarchy.own_members(hierarchy.implementer(owner), new) if one.location not in apart
        ]:
            raise taken(ctx, new, own[0].location)
    candidates = list(filter(None, map(hierarchy.owner, namesakes)))
    heirs = unique(heir for owner in owners for heir in hierarchy.heirs(owner, candidates))
    for source, symbol in unique(above for heir in heirs for above in hierarchy.lineage(heir)):
        spans = tuple(filter(symbol.span.covers, may_bind(source, new, members=True)))
        for one in hierarchy.namespaces.catalog.bindings(source, spans):
            types = (s for s in hierarchy.namespaces.scopes(source).at(one.name_span.start) if s.kind in TYPE_KINDS)
            is_own = next(types, symbol) == symbol  # a nested class has attributes of its own
            is_own = is_own and kinds != {"field"}
            if (one.name, one.kind) == (new, "attribute") and is_own and is_qualified(source, one.name_span):
                raise taken(ctx, new, Location(source, one.name_span))
    rivals = unique(one for heir in heirs for one in hierarchy.lookup(heir, new) if one.location not in apart)
    if not rivals and (hidden := next(_bare_in(Inference(hierarchy), heirs, family[0], new), None)):
        raise taken(ctx, new, hidden)
    setters = (one for heir in heirs[:1] for one in hierarchy.lookup(heir, f"{family[0].symbol.name}="))
    return (
        *gaps_at("related_member", (one.location.place for one in rivals), new),
        *gaps_at("has_setter", (one.location.place for one in setters), family[0].symbol.name),
    )


def _bare_in(inference: Inference, types: Sequence[Target], member: Target, name: str) -> Iterator[Location]:
    """Where a bare name can mean a member: the uses in these types of something further out, which it would hide."""
    language = language_of(member.source.path)
    for source, symbol in types if language and language.implicit_self else ():
        for use in occurrences_in(source, inference.catalog.facts(source), name):
            span = use.location.span
            is_apart = (
                language and language.methods_apart and is_called(source, span) == (member.symbol.kind == "field")
            )
            if symbol.span.covers(span) and not (use.defines or is_apart) and _is_bare(inference, use):
                yield from () if inference.locals(source, name, span.start) else [use.location]


def require_unhidden(ctx: Context, inference: Inference, sites: Sequence[Location], new: str) -> None:
    """Where a bare name can mean a member, a variable with the new name would hide it. It belongs in a thread."""
    for source, span in sites:
        language = language_of(source.path)
        if language and language.implicit_self and not (is_qualified(source, span) or is_behind_a_mark(source, span)):
            defined = any(one.name_span == span for one in inference.catalog.facts(source).symbols)
            if not (defined or calls_a_method(source, span)) and (hiding := inference.locals(source, new, span.start)):
                raise taken(ctx, new, Location(source, hiding[0].name_span))


def shared_bindings(inference: Inference, target: Target, sites: Sequence[Location]) -> tuple[Gap, ...]:
    """An import with a definition to fall back on makes one variable of two symbols. It belongs in a thread."""
    old, places = target.symbol.name, list[str]()
    for source in () if target.symbol.parents else unique(at.source for at in sites if not is_qualified(*at)):
        facts, edited = inference.catalog.facts(source), [at.span for at in sites if at.source == source]
        inner = {one.name_span for one in facts.symbols if one.local}
        tops = [span for span in bindings(facts, old, ()) if span not in inner and not function_around(facts, span)]
        kept = [span for span in tops if not any(map(_with_its_statement(source, span).covers, edited))]
        if len(kept) < len(tops):
            places += (source.place(span.start) for span in kept)
        places += (source.place(span.start) for span in _set_again(inference, source, old, edited))
    return gaps_at("also_bound", unique(places), old)


def shared_variable(inference: Inference, scope: Location, name: str, sites: Sequence[Location]) -> tuple[Gap, ...]:
    """In a Python function, all that binds a name sets one variable, be it a `def` or an import."""
    source, facts = scope.source, inference.catalog.facts(scope.source)
    if family_of(source.path) != "python":
        return ()
    inner = [one for one in facts.symbols if one.name == name and one.local and not one.is_member]
    spans = [one.name_span for one in inner if one.kind in ("function", "class")]
    spans += (one.span for one in facts.imports if any(here == name for _, here in one.names))
    own = [span for span in spans if (function := function_around(facts, span)) and function.span == scope.span]
    if own:
        own += (one.name_span for one in inference.locals(source, name, own[0].start) if scope.span.covers(one.scope))
    kept = [span for span in own if not any(at.source == source and span.covers(at.span) for at in sites)]
    return gaps_at("also_bound", (source.place(span.start) for span in kept if len(kept) < len(own)), name)


def _set_again(inference: Inference, source: Source, name: str, edited: Sequence[Span]) -> Iterator[Span]:
    """Where a Python function or a branch assigns to an edited import, as in `if slow: run = wrap(run)`."""
    imports = inference.catalog.facts(source).imports if family_of(source.path) == "python" else ()
    for one in (one for one in imports if (name, name) in one.names and any(map(one.span.covers, edited))):
        for binding in inference.catalog.bindings(source, inference.catalog.binding_spans(source, name)):
            span = binding.name_span
            is_indented = not source.data.endswith(b"\n", 0, span.start)
            if binding.name == name and binding.scope.covers(one.span) and is_indented and span not in edited:
                yield from [span] if binding.kind in ("variable", "element") else ()


def _with_its_statement(source: Source, span: Span) -> Span:
    return Span(statement_at(source, span.start).start, statement_at(source, span.end).end)


def mangled_uses(inference: Inference, target: Target, sites: Sequence[Location], new: str) -> tuple[Gap, ...]:
    """Inside a Python class, `__name` means another name for each class. It belongs in a thread."""
    if not conventions_of(target.source.path).introspects:
        return ()
    if target.symbol.kind in TYPE_KINDS and _MANGLED_MEMBER.search(target.source.data, *target.symbol.span):
        namesakes = (one for one in inference.hierarchy.related(target) if one.symbol.name == new)
        if places := [one.location.place for one in namesakes]:
            return gaps_at("name_is_used", places, new)
    if not is_mangled(new):
        return ()
    home, uses = inference.hierarchy.owner(target), (at for at in sites if at != target.location)
    apart = (at for at in uses if inference.type_around(at.source, at.span.start) != home)
    return gaps_at("no_longer_public", unique(at.place for at in apart), new)


def lost_visibility(inference: Inference, target: Target, sites: Sequence[Location], new: str) -> tuple[Gap, ...]:
    """Where a name's spelling makes it private, the uses that could no longer see it. It belongs in a thread."""
    language, home = language_of(target.source.path), target.source.path
    if not language or is_public_as(target, new) or not is_public_as(target, target.symbol.name):
        return ()

    def loses_it(at: Location) -> bool:
        if language.shares_folder:
            return os.path.dirname(at.path) != os.path.dirname(home)
        facts = inference.catalog.facts(at.source)
        is_named = any(bindings(facts, target.symbol.name, ())) or is_qualified(*at) or not facts.in_code(at.span.start)
        return at.path != home and not target.symbol.parents and not is_named

    return gaps_at("no_longer_public", (at.place for at in sites if loses_it(at)), new)
