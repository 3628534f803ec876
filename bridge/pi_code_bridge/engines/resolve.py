"""From what a caller wrote (a name, `Class.method`, `path:line`, `path:symbol`) to the symbol that is meant."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..core.errors import BridgeError
from ..core.found import Evidence, Found, merged, unique
from ..core.source import Location, Source, Span
from ..core.symbols import TYPE_KINDS, VALUE_KINDS, Symbol, Target
from ..core.words import clip, count
from ..lsp import queries
from ..syntax.imports import resolve_import
from ..syntax.names import is_legal_name, occurrences, word_at
from ..workspace.context import Context, in_thread
from ..workspace.languages import language_of
from ..workspace.paths import is_inside, is_test, is_vendored
from . import session
from .catalog import facts_of, may_define, with_facts
from .near_names import near_names

_MAX_TARGET_CHARACTERS = 2000
POSITION = re.compile(r"(\d+)(?::(\d+)|-\d+)?")
_SEPARATORS = re.compile(r"::|->|[.#:\\]")
# `def save(self)`, `self.save` and `save()` all mean `save`.
_DECORATED = re.compile(r"(?:\w+\s+)*(?:(?:self|cls|this)\.)?([^\s()]+?)\s*(?:<[^()]*>)?(?:\(.*)?[:;]?")
_WORD = re.compile(rb"[\w$\x80-\xff]+")
TARGET_ID = re.compile(r"tg-[0-9a-f]+")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^][]*\]|\w+\s*=\s*[\w.]+")
_MAX_BASES = 24
_MAX_LINE_BYTES = 400
_MAX_REEXPORTS = 50
_STUB_SUFFIXES = (".pyi", ".d.ts", ".d.mts", ".d.cts")


@dataclass(frozen=True)
class Resolution:
    found: Found[Target]  # every exact match, best first
    target: Target | None = None  # set only where one is clearly meant
    suggestions: tuple[str, ...] = ()  # near names, where nothing matches
    notes: tuple[str, ...] = ()  # how the request was read, where that is not obvious
    evidence: Evidence = "structural"  # heuristic: a use was tied to its definition by name alone


class NoSymbol(BridgeError):
    """The point is on whitespace, a comment, a keyword or the like."""


def split_path(ctx: Context, text: str) -> tuple[str, str] | None:
    """The existing file and the rest of `path:rest`."""
    for colon in re.finditer(":", text):
        if os.path.isfile(ctx.path(text[: colon.start()])):
            return text[: colon.start()], text[colon.end() :].lstrip(":")
    return None


async def resolve(
    ctx: Context, text: str, file: str | None = None, warm: bool = False, suggest: bool = True
) -> Resolution:
    """`file` is a file or folder that holds the definition, or a file that uses the symbol.

    A caller that will go on to ask a language server passes `warm`, so that the server starts meanwhile.
    """
    text = text.strip().strip("`")
    if not text or len(text) > _MAX_TARGET_CHARACTERS:
        raise BridgeError("Give a symbol: a name, Class.method, path:line or path:symbol.")
    if TARGET_ID.fullmatch(text):
        return _only(await target_by_id(ctx, text))
    if located := split_path(ctx, text):
        file, text = located
        if position := POSITION.fullmatch(text):
            source, line = await ctx.source(file), int(position[1])
            if warm:
                queries.warm(ctx, source)
            if position[2]:
                with suppress(NoSymbol):
                    return await target_at(ctx, source, source.offset(line, int(position[2])))
            return await target_on_line(ctx, source, line)
    elif os.path.isfile(ctx.path(text)) and re.search(r"[./]", text):
        raise BridgeError(f"{text} is a file, not a symbol. `read` it, or name a symbol in it as {text}:name.")
    elif missing := re.fullmatch(r"(.*/.*|[^:]+\.\w+):\d+(:\d+)?", text):
        ctx.existing(missing[1])
    resolution = await _by_name(ctx, text, file, warm)
    if not resolution.found.items and (bare := _DECORATED.fullmatch(text)) and bare[1] != text:
        text, written = bare[1], text
        resolution = await _by_name(ctx, text, file, warm)
        resolution = replace(resolution, notes=(f"read `{clip(written, 80)}` as `{text}`", *resolution.notes))
    if suggest and not resolution.found.items:
        return replace(resolution, suggestions=await _suggestions(ctx, text, file))
    return resolution


async def _suggestions(ctx: Context, text: str, file: str | None) -> tuple[str, ...]:
    """The symbol in another file, else its name under another owner, else near names."""
    name = _parts(text)[-1]
    for wanted in unique([text] * bool(file) + [name] * (name != text)):
        if found := (await _by_name(ctx, wanted)).found.items[:5]:
            return unique(f"{ctx.relative(t.source.path)}:{t.symbol.qualified}" for t in found)
    return await near_names(ctx, name)


def keep_targets(ctx: Context, targets: Iterable[Target]) -> None:
    """Makes each target's `id` work from now on. Call it for every id that is shown."""
    session.save(ctx, {t.id: [ctx.relative(t.source.path), t.symbol.qualified, *t.symbol.name_span] for t in targets})


async def target_by_id(ctx: Context, key: str) -> Target:
    match await session.load(ctx, key) if TARGET_ID.fullmatch(key) else None:
        case [str(file), str(name), int(start), int(end)]:
            if os.path.isfile(ctx.path(file)):
                target = await as_target(ctx, Location(await ctx.source(file), Span(start, end)))
                if target.id == key:
                    return target
                name = f"{file}:{name}"
            raise BridgeError(
                f'{key} is stale: {file} has changed. Pass "{name}" in its place, or to code_resolve for a new id.'
            )
    raise BridgeError(f"{clip(key, 40)} is no targetId of this session. code_resolve gives one.")


async def target_on_line(ctx: Context, source: Source, line: int) -> Resolution:
    """The symbol whose name stands on the line, else the one around the line, else those that the line uses."""
    span, facts = source.line_span(line), await facts_of(ctx, source)
    if named := [symbol for symbol in facts.symbols if span.covers(symbol.name_span)]:
        return _only(Target(source, named[0]))
    text = source.data[span.start : span.end]
    if symbol := facts.enclosing(span.end - len(text.lstrip())):
        return _only(Target(source, symbol), f"line {line} is inside {symbol.qualified}")
    words = _WORD.finditer(text[:_MAX_LINE_BYTES])
    names = unique(word[0].decode(errors="replace") for word in words if facts.in_code(span.start + word.start()))
    used = unique([target for name in names for target in await _visible(ctx, source, name) or ()])
    note = f"line {line} is in no definition" + (
        "; this is what it uses" if used else ": " + clip(source.text(span), 200)
    )
    if len({target.symbol.name for target in used}) > 1:
        return Resolution(Found(used), notes=(note,))
    return replace(ranked(ctx, Found(used)), notes=(note,))


async def target_at(ctx: Context, source: Source, offset: int) -> Resolution:
    """The symbol that is defined or used at a point."""
    facts, (line, character) = await facts_of(ctx, source), source.position(offset)
    for symbol in facts.symbols:
        if symbol.name_span.start <= offset < symbol.name_span.end:
            return _only(Target(source, symbol))
    word, language = word_at(source, offset), language_of(source.path)
    if word and offset < word.end and language:
        name, is_member = source.text(word), source.data.endswith((b".", b"::", b"->"), 0, word.start)
        is_name = is_member or is_legal_name(language, name)
        definitions: Found[Location] = await queries.definition(ctx, Location(source, word)) if is_name else Found()
        targets = unique([await as_target(ctx, definition) for definition in definitions.items])
        headed = [s for s in facts.symbols if s.span.start <= offset < s.name_span.start < source.line_span(line).end]
        if headed and facts.in_code(offset) and all(target.symbol == headed[-1] for target in targets):
            return _only(Target(source, headed[-1]), f"moved from {line}:{character} to the name {headed[-1].name}")
        if targets:
            return replace(ranked(ctx, definitions.with_items(targets)), evidence="semantic")
        if is_name and facts.in_code(offset):
            visible = None if is_member else await _visible(ctx, source, name)
            by_name = await _by_name(ctx, name) if visible is None else ranked(ctx, Found(visible))
            note = f"no server tied {name} at {line}:{character} to a symbol; matched by name"
            return replace(by_name, notes=(note,), evidence="heuristic")
    raise NoSymbol(
        f"There is no symbol at {ctx.relative(source.path)}:{line}:{character}. code_inspect describes any point."
    )


async def as_target(ctx: Context, definition: Location) -> Target:
    for symbol in (await facts_of(ctx, definition.source)).symbols:
        if symbol.name_span.start <= definition.span.start < symbol.name_span.end or symbol.span == definition.span:
            return Target(definition.source, symbol)
    # A parameter or local, which no outline lists.
    return Target(definition.source, Symbol(clip(definition.text, 80), "variable", definition.span, definition.span))


def _only(target: Target, *notes: str) -> Resolution:
    return Resolution(Found([target]), target, notes=notes)


def _parts(name: str) -> list[str]:
    return [part for part in _SEPARATORS.split(name) if part] or [name]


def _matches(target: Target, wanted: list[str]) -> bool:
    """The qualified name ends with the wanted parts; any left over must name folders or the module."""
    own = _parts(target.symbol.qualified)
    shared = min(len(own), len(wanted))
    modules = iter(re.split(r"[\\/.]", target.source.path))
    return own[-shared:] == wanted[-shared:] and all(part in modules for part in wanted[:-shared])


async def _by_name(ctx: Context, text: str, file: str | None = None, warm: bool = False) -> Resolution:
    wanted, scope = _parts(text), ctx.existing(file) if file else None
    if in_file := scope and os.path.isfile(scope) and await ctx.source(scope):
        sources = Found([in_file])
    else:
        # Some names hold separators themselves, such as an Elixir module's.
        sources = merged([await may_define(ctx, name, scope) for name in unique((wanted[-1], text))])
        sources = sources.with_items(
            await in_thread(lambda: [s for s in unique(sources.items) if _may_hold(s, wanted)])
        )
    if warm and sources.items:
        queries.warm(ctx, _typical(ctx, sources.items))
    parsed = await with_facts(ctx, sources)
    named = (Target(source, s) for source, facts in parsed.items for s in facts.symbols if wanted[-1] in s.name)
    matching = [target for target in named if _matches(target, wanted)]
    # A test's own `Form.clean` must not hide the one that the real `Form` inherits.
    if all(any(_standing(ctx, target)[:3]) for target in matching):
        matching += await _inherited(ctx, wanted, file)
    if matching:
        # Within one file, `save` means the function `save` before the method `Model.save`.
        exact = [t for t in matching if t.source.path == scope and _parts(t.symbol.qualified) == wanted]
        resolution = ranked(ctx, parsed.with_items(unique(exact or matching)))
        if not _matches(best := resolution.found.items[0], wanted):
            return replace(resolution, notes=(f"{wanted[-2]} inherits {best.symbol.qualified}", *resolution.notes))
        return resolution
    if in_file and (used := await _used_in(ctx, in_file, wanted)):
        return used
    return Resolution(parsed.with_items(()))


def _may_hold(source: Source, wanted: list[str]) -> bool:
    """Far cheaper than parsing the file."""
    owners = (part in source.path or part.encode(errors="replace") in source.data for part in wanted[:-1])
    return all(owners) and (not wanted[-1].isidentifier() or bool(occurrences(source, wanted[-1])))


def _typical(ctx: Context, sources: Sequence[Source]) -> Source:
    """Of the files that mention a name, the likeliest to share a server with its definition."""
    kinds = Counter(os.path.splitext(source.path)[1] for source in sources)

    def likelihood(source: Source) -> tuple[int, ...]:
        path = ctx.project_path(source.path)
        return not is_vendored(path), not is_test(path), kinds[os.path.splitext(path)[1]]

    return max(sources, key=likelihood)


async def _used_in(ctx: Context, source: Source, wanted: list[str]) -> Resolution | None:
    """The definition of a name that the file only uses."""
    found = Found(await _visible(ctx, source, wanted[-1]) or ())
    resolution = ranked(ctx, found)
    if not found.items:
        facts = await facts_of(ctx, source)
        use = next((span for span in occurrences(source, wanted[-1]) if facts.in_code(span.start)), None)
        with suppress(NoSymbol):
            resolution = await target_at(ctx, source, use.start) if use else resolution
    fitting = resolution.found.items and (len(wanted) == 1 or all(_matches(t, wanted) for t in resolution.found.items))
    return resolution if fitting else None


async def _visible(ctx: Context, source: Source, name: str, seen: set[str] | None = None) -> list[Target] | None:
    """What a bare name means in a file, by its definitions and imports. Empty: from outside. None: neither says."""
    facts, seen = await facts_of(ctx, source), seen or set()
    if own := [Target(source, symbol) for symbol in facts.symbols if symbol.qualified == name]:
        return own
    seen.add(source.path)
    outside = False
    for imported in facts.imports:
        for there, here in imported.names:
            if name == here or there == here == "*":
                paths = await in_thread(resolve_import, await ctx.snapshot(), source, imported)
                outside |= name == here and not paths
                for path in [path for path in paths if path not in seen and len(seen) < _MAX_REEXPORTS]:
                    if found := await _visible(ctx, await ctx.source(path), there if here == name else name, seen):
                        return found
    return [] if outside else None


async def _inherited(ctx: Context, wanted: list[str], file: str | None) -> list[Target]:
    """`Sub.method`, where one of the type's bases has the method, or `file` only imports the type."""
    if len(wanted) < 2 or not wanted[-2][:1].isupper():
        return []
    named = [t for t in (await _by_name(ctx, wanted[-2], file)).found.items if _matches(t, wanted[:-1])]
    owners = [t for t in named if t.symbol.kind in TYPE_KINDS and _standing(ctx, t) == _standing(ctx, named[0])]
    return [member for owner in owners[:_MAX_BASES] for member in await _members(ctx, owner, wanted[-1], set())]


async def _members(ctx: Context, owner: Target, name: str, seen: set[Target]) -> list[Target]:
    """The type's own member of that name, else the nearest one up each line of bases that its header names."""
    source, symbol = owner
    symbols = (await facts_of(ctx, source)).symbols
    members = [Target(source, s) for s in symbols if s.name == name and s.parents == (*symbol.parents, symbol.name)]
    seen.add(owner)
    if members or len(seen) > _MAX_BASES:
        return members
    header, stripped = symbol.signature.partition(symbol.name)[2], 1
    while stripped:
        header, stripped = _TYPE_ARGUMENTS.subn("", header)
    for base in re.findall(r"(?:\w+\.)*[A-Z_]\w*", header):
        visible = await _visible(ctx, source, base)
        parent = (await _by_name(ctx, base) if visible is None else ranked(ctx, Found(visible))).target
        if parent and parent.symbol.kind in TYPE_KINDS and parent not in seen:
            members += await _members(ctx, parent, name, seen)
    return members


def _standing(ctx: Context, target: Target) -> tuple[bool, ...]:
    """Lower is likelier to be meant. Equal standing is true ambiguity."""
    symbol, path = target.symbol, ctx.project_path(target.source.path)
    is_field = symbol.kind in VALUE_KINDS and bool(symbol.parents)
    stands_in = symbol.secondary or path.endswith(_STUB_SUFFIXES)
    outside = not is_inside(target.source.path, ctx.workspace.cwd)
    return is_vendored(path), is_test(path), symbol.local, stands_in, symbol.kind == "constructor", is_field, outside


def ranked(ctx: Context, found: Found[Target]) -> Resolution:
    """Merges overloads into their definition, and picks a target unless another stands as well."""
    if not found.items:
        return Resolution(found)
    defined = {target.symbol.qualified for target in found.items if not target.symbol.secondary}
    targets = [t for t in found.items if not (t.symbol.secondary and t.symbol.qualified in defined)]
    standing = {target: _standing(ctx, target) for target in targets}
    targets.sort(key=lambda t: (standing[t], len(t.symbol.parents), t.source.path, t.symbol.span))
    best = targets[0]
    rivals = [t for t in targets[1:] if standing[t] == standing[best]]
    # Signatures with no body anywhere, such as an interface's overloads, are one symbol.
    if any(
        not (t.symbol.secondary and (t.source, t.symbol.qualified) == (best.source, best.symbol.qualified))
        for t in rivals
    ):
        return Resolution(found.with_items(targets))
    others = [t for t in targets[1:] if t not in rivals]
    if not others:
        return Resolution(found.with_items([best]), best)
    example = f"{ctx.relative(others[0].source.path)}:{others[0].location.line}"
    note = f"passed over {count(len(others), 'lesser match', 'lesser matches')}, such as {example}"
    return Resolution(found.with_items([best, *others]), best, notes=(note,))
