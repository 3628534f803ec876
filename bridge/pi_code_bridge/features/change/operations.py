"""Extraction and the servers' code actions."""

from collections.abc import Sequence
from typing import Literal

from rapidfuzz.distance import Postfix, Prefix

from ...analysis.catalog import facts_of
from ...analysis.changes.files import FileChange
from ...core.edits import FileEdit, TextEdit
from ...core.errors import BridgeError
from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, Facts
from ...lsp import edits
from ...syntax.extraction import can_extract
from ...syntax.names import is_legal_name, occurrences
from ...syntax.readings import is_guarded
from ...syntax.surroundings import word_counts
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from .clashes import bare_uses, bindings, require_legal, taken
from .extract import extract_function, extract_variable
from .plans import Proposal, require_fitting, required


async def extract(ctx: Context, at: Location, what: Literal["function", "variable"], name: str) -> Proposal:
    source, facts = at.source, await facts_of(ctx, at.source)
    require_legal(name, source)
    require_fitting(name, source)
    around = facts.enclosing(at.span.start)
    # A function is seen in the whole file, and a variable in the definition around it.
    scope = around.span if around and what == "variable" else Span(0, len(source.data))
    clashes = [span for span in bare_uses(source, facts, name) if scope.covers(span)]
    clashes += bindings(facts, name, ())
    if clashes:
        raise taken(ctx, name, Location(source, clashes[0]))
    if not can_extract(source.path):
        files = await _by_server(ctx, at, facts, what, name)
    elif what == "function":
        files = await extract_function(ctx, at, name)
    else:
        files = await in_thread(extract_variable, at, name)
    return Proposal(f"extract {what} {name}", files, at_risk=(), is_accounted=can_extract(source.path))


async def _by_server(
    ctx: Context, at: Location, facts: Facts, what: Literal["function", "variable"], name: str
) -> Found[FileEdit]:
    source = at.source
    proposed = required(await edits.extract(ctx, at, what), f"extract a {what}")
    files, gaps = [], []
    for file in proposed.items:
        if file.source == source and (result := file.result()):
            spans = await in_thread(_placeholder, source, result, await facts_of(ctx, result), what)
            # Servers lift an expression out of `while x` or `a and x`, and no type shows the difference.
            lifted_to = source.data.rfind(b"\n", 0, Prefix.similarity(source.data, result.data)) + 1
            if what == "variable" and await in_thread(is_guarded, at, facts, lifted_to):
                gaps.append(Gap("lifted_from_guard", subject=name))
            named = FileEdit(result, file.path, tuple(TextEdit(span, name.encode()) for span in spans)).result()
            file = file._replace(edits=(TextEdit(Span(0, len(source.data)), named.data if named else b""),))
        files.append(file)
    return proposed.with_items(files, *gaps)


def _placeholder(before: Source, after: Source, facts: Facts, what: str) -> Sequence[Span]:
    """Where the name that the server made up stands: in a definition, and in at least one use."""
    language, hunks = language_of(after.path), FileChange.between(before, after).hunks
    was, now = word_counts(before), word_counts(after)
    functions = {symbol.name for symbol in facts.symbols if symbol.kind in CALLABLE_KINDS}
    candidates = []
    for word, added in (now - was).items():
        if added >= 2 and (not language or is_legal_name(language, word)) and (what == "variable" or word in functions):
            spans = [s for s in occurrences(after, word) if any(after.line_of(s.start) in hunk.new for hunk in hunks)]
            # A variable may be named after a word of its expression, which then stands between the two.
            if len(spans) == added or (what == "variable" and added == 2 < len(spans) <= 2 + was[word]):
                candidates.append(spans if len(spans) == added else [spans[0], _last_own(before, after, spans)])
    if not candidates:
        raise BridgeError(f"The server's new {what} cannot be told from the code around it. Select another range.")
    return max(candidates, key=lambda spans: spans[-1])


def _last_own(before: Source, after: Source, spans: Sequence[Span]) -> Span:
    """The last that starts before the text that both versions end with."""
    tail = Postfix.similarity(before.data, after.data)
    return max(span for span in spans if span.start <= len(after.data) - tail)


async def code_action(ctx: Context, action_id: str) -> Proposal:
    return Proposal(f"code action {action_id}", required(await edits.code_action(ctx, action_id), "use that action"))
