"""Adds and removes imports in a file's own style, and finds those that are no longer used."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Protocol

from tree_sitter import Node

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ...core.symbols import Facts
from ...core.usage import Binding
from ...workspace.languages import family_of, language_of
from .. import extract
from ..differences import is_directive
from ..names import occurrences
from ..surroundings import is_member, may_bind
from ..usage import bindings_at
from . import ecma_imports, ecma_names, go, python_imports, python_names
from .records import WHOLE, Entry, Imported, Rank, Statement, Use
from .text import (
    descendants,
    edited,
    edits_between,
    indent_at,
    insertion,
    line_start,
    lines_after,
    nodes_at,
    own_lines,
    parts_of,
    past_blank_lines,
    replacement,
    root_of,
    sorted_place,
)

_WORD = re.compile(rb"[\w$\x80-\xff]+")
IsOurs = Callable[[str], bool]


class Dialect(Protocol):
    SEPARATES_GROUPS: bool
    ORDERS: tuple[Callable[[Imported], Any], ...]

    def statements(self, source: Source) -> list[Statement]: ...
    def written(self, imported: Imported, like: Source) -> str: ...
    def joined(self, source: Source, statement: Statement, imported: Imported) -> Source | None: ...
    def without(self, source: Source, statement: Statement, entry: Entry) -> TextEdit: ...
    def header_end(self, source: Source) -> int: ...
    def first_of_kind(self, source: Source, imported: Imported, text: str) -> tuple[str, Imported | None]: ...
    def stands_with(self, imported: Imported, other: Imported) -> bool: ...
    def gap_below(self, source: Source, offset: int) -> int: ...
    def rank(self, module: str, is_ours: IsOurs) -> Rank: ...


DIALECTS: dict[str | None, Dialect] = {"python": python_imports, "javascript": ecma_imports, "go": go}
_USES: dict[str | None, Callable[[Source, Iterable[Node]], Iterator[tuple[Use, int | None]]]] = {
    "python": python_names.uses,
    "javascript": ecma_names.uses,
    "go": go.uses,
}


@lru_cache(maxsize=256)
def statements(source: Source) -> Sequence[Statement]:
    dialect = DIALECTS.get(family_of(source.path))
    return dialect.statements(source) if dialect else ()


def holding(source: Source, imported: Imported) -> list[Statement]:
    return [one for one in statements(source) if any(entry.imported == imported for entry in one.entries)]


def all_imports(source: Source) -> list[Imported]:
    return [entry.imported for one in statements(source) for entry in one.entries]


def top_imports(source: Source) -> list[Imported]:
    return [entry.imported for one in statements(source) if one.top for entry in one.entries]


def uses(source: Source, names: Collection[str] | None = None, within: Span | None = None) -> list[Use]:
    """Of these names, or of any; in source order. What an import statement itself names is no use."""
    if not (read := _USES.get(family_of(source.path))) or (names is not None and not names):
        return []
    is_implied = names is not None and "React" in names
    nodes = descendants(root_of(source), within) if names is None or is_implied else nodes_at(source, names)
    imports = [one.span for one in statements(source) if one.first.form == "require"]
    found = [
        (use, seen_from)
        for use, seen_from in read(source, nodes)
        if (names is None or use.name in names)
        and (not within or within.covers(use.span))
        and not any(span.covers(use.span) for span in imports)
    ]
    variables: dict[str, list[Binding]] = defaultdict(list)
    places = _where_bound(source, [use for use, _ in found], is_few=names is not None)
    for binding in bindings_at(source, places, with_values=False):
        if binding.kind != "attribute" and binding.scope != Span(0, len(source.data)):
            variables[binding.name].append(binding)
    is_sequential = family_of(source.path) == "go"

    def is_hidden(use: Use, offset: int) -> bool:
        near = (one for one in variables[use.name] if one.scope.start <= offset < one.scope.end)
        if not is_sequential:
            return any(near)
        # A variable's scope starts after its declaration, as in `path := path.Join(a, b)`.
        return any(one.name_span == use.span or _is_past(source, one.name_span, offset) for one in near)

    return [use for use, seen_from in found if seen_from is None or not is_hidden(use, seen_from)]


def used_names(source: Source, facts: Facts, names: Collection[str]) -> set[str]:
    """Those that the file uses outside its imports. In markup and other languages, any such word in code counts."""
    if family_of(source.path) in _USES and not has_markup(source.path):
        return {use.name for use in uses(source, names)}

    def is_use(span: Span) -> bool:
        if is_member(source, span) or any(one.span.covers(span) for one in facts.imports):
            return False
        return facts.in_code(span.start) or is_directive(source, source.line_span(source.line_of(span.start)))

    return {name for name in names if any(map(is_use, occurrences(source, name)))}


def has_markup(path: str) -> bool:
    language = language_of(path)
    return bool(language and language.host not in ("", "notebook"))


def is_hidden_at(source: Source, name: str, offset: int) -> bool:
    """Whether a variable or a parameter would hide the module's name there."""
    found = (one for one in bindings_at(source, may_bind(source, name)) if one.name == name and one.kind != "attribute")
    return any(one.scope != Span(0, len(source.data)) and one.scope.start <= offset < one.scope.end for one in found)


def _where_bound(source: Source, found: Sequence[Use], is_few: bool) -> list[Span]:
    """Spans that hold every variable that could hide one of the uses."""
    tops = [Span(*top.byte_range) for top in root_of(source).children]

    def top_of(span: Span) -> Span:
        return tops[bisect_right(tops, span.start, key=lambda top: top.start) - 1]

    if not is_few:
        return [Span(top_of(found[0].span).start, top_of(found[-1].span).end)] if found else []
    used, called = {(use.name, top_of(use.span)) for use in found}, {use.span for use in found if use.called}
    places = ((name, span) for name in {use.name for use in found} for span in may_bind(source, name))
    return sorted(span for name, span in places if (name, top_of(span)) in used and span not in called)


def _is_past(source: Source, declared: Span, offset: int) -> bool:
    node = root_of(source).descendant_for_byte_range(*declared)
    holder = node.parent if node else None
    if holder and holder.type == "expression_list":
        holder = holder.parent
    if holder and holder.type == "type_switch_statement":
        holder = holder.child_by_field_name("value")
    return bool(holder and holder.end_byte <= offset)


def add_import(
    source: Source,
    imported: Imported,
    near: Statement | None = None,
    is_ours: IsOurs = lambda _: False,
    like: Source | None = None,
    note: str = "",
) -> Source:
    """Among the imports around `near`, or else the file's first; in a statement for that module, if there is one.

    `is_ours` tells the project's modules from packages. A file with no imports takes the style of `like`.
    """
    dialect, present = DIALECTS[family_of(source.path)], statements(source)
    fitting = (one for one in present if one.top and dialect.stands_with(imported, one.first))
    anchor = near or next(fitting, None)
    if anchor and not near and imported.bound and uses(source, [imported.bound], Span(0, anchor.span.start)):
        anchor = None  # the file's first import stands below code that needs this one
    if anchor and imported.module == "__future__" and not _is_first_code(source, anchor):
        anchor = None  # Python allows no code above it
    run = [one for one in present if anchor and one.run == anchor.run]
    if any(entry.imported == imported for one in run for entry in one.entries):
        return source
    for statement in run:
        if joined := dialect.joined(source, statement, imported):
            return joined
    text = dialect.written(imported, source if present else like or source) + note
    if run:
        return edited(source, [_among(source, run, near, imported, text, is_ours)])
    text, needed = dialect.first_of_kind(source, imported, text)
    if needed and (own := re.search(rb"(?m)^%s\b[^=\n]*= *False" % needed.name.encode(), source.data)):
        return edited(source, [lines_after(source, own.end(), f"{text}\n")])  # the file spares itself that import
    if needed:
        source = add_import(source, needed, is_ours=is_ours)
    earlier = [one for one in statements(source) if one.top]
    if earlier and (needed or imported.form == "export"):
        last = [one for one in earlier if one.run == earlier[0].run][-1]
        return edited(source, [lines_after(source, last.span.end, f"\n{text}\n")])
    start = dialect.header_end(source)
    code = past_blank_lines(source, start)
    before = "\n" if start > source.line_starts[0] else ""
    after = "\n" * dialect.gap_below(source, code) if code < len(source.data) else ""
    return edited(source, [replacement(source, Span(start, code), f"{before}{text}\n{after}")])


def _is_first_code(source: Source, statement: Statement) -> bool:
    start = DIALECTS[family_of(source.path)].header_end(source)
    return not any(start <= node.start_byte < statement.span.start for node in parts_of(root_of(source)))


def _among(
    source: Source, run: list[Statement], near: Statement | None, imported: Imported, text: str, is_ours: IsOurs
) -> TextEdit:
    dialect = DIALECTS[family_of(source.path)]
    if near and not own_lines(source, near.span):
        return insertion(source, near.span.start, text.removesuffix(";") + "; ")
    run = [one for one in run if dialect.stands_with(imported, one.first)] or run
    line = f"{indent_at(source, run[0].span.start)}{text}\n"
    rank, ranks = dialect.rank(imported.module, is_ours), [dialect.rank(one.first.module, is_ours) for one in run]
    if peers := [one for one, its in zip(run, ranks, strict=True) if its == rank]:
        peers = _closest_group(source, peers, imported)
        index = sorted_place([one.first for one in peers], imported, dialect.ORDERS)
        if index == 0:
            return insertion(source, line_start(source, peers[0].span.start), line)
        previous = peers[index - 1] if index else near or peers[-1]
        return lines_after(source, previous.span.end, line)
    is_grouped = any(_is_apart(source, *pair) for pair in pairwise(run))
    gap = "\n" if is_grouped or (dialect.SEPARATES_GROUPS and not run[0].function) else ""
    if lower := [one for one, its in zip(run, ranks, strict=True) if its < rank]:
        return lines_after(source, lower[-1].span.end, gap + line)
    return insertion(source, line_start(source, run[0].span.start), line + gap)


def _is_apart(source: Source, one: Statement, other: Statement) -> bool:
    return any(not line.strip() for line in source.data[one.span.end : other.span.start].split(b"\n")[1:-1])


def _closest_group(source: Source, peers: list[Statement], imported: Imported) -> list[Statement]:
    """Of those between blank lines, the one with the module whose name starts most like this one's."""
    groups = [[peers[0]]]
    for previous, one in pairwise(peers):
        if _is_apart(source, previous, one):
            groups.append([])
        groups[-1].append(one)

    def likeness(group: list[Statement]) -> int:
        from rapidfuzz.distance import Prefix  # only a change pays for the import

        return max(Prefix.similarity(one.first.module, imported.module) for one in group)

    return max(groups, key=likeness)


def remove_import(source: Source, imported: Imported, near: int | None = None) -> Source:
    """Where the file has it several times: the one closest to the offset, or else the first."""
    found = [(one, entry) for one in statements(source) for entry in one.entries if entry.imported == imported]
    if not found:
        return source
    statement, entry = min(found, key=lambda pair: abs(pair[1].span.start - (near or 0)))
    return edited(source, [DIALECTS[family_of(source.path)].without(source, statement, entry)])


def _unused(source: Source, names: Collection[str] | None = None) -> set[Imported]:
    """Of the imports that bind these names, or of all."""
    plain = [(one, e.imported) for one in statements(source) for e in one.entries if e.imported.form != "public"]
    bound = [
        (statement, imported) for statement, imported in plain if imported.bound and imported.module != "__future__"
    ]
    bound = [pair for pair in bound if names is None or pair[1].bound in names]
    found = uses(source, {imported.bound for _, imported in bound})

    def is_used(statement: Statement, imported: Imported) -> bool:
        scope = statement.function or Span(0, len(source.data))
        seen = [use for use in found if use.name == imported.bound and scope.covers(use.span)]
        if statement.first.form == "require" and statement.function:
            return source.text(scope).count(imported.bound) > 1
        rivals = [other for _, other in bound if other.bound == imported.bound and other.name == WHOLE]
        return any(imported in serving(source, use, rivals) or imported not in rivals for use in seen)

    used = {imported for statement, imported in bound if is_used(statement, imported)}
    return {imported for _, imported in bound} - used


def _touched_names(before: Source, after: Source) -> set[str] | None:
    """Those on the lines that differ: no other can have lost a use. None in JSX, where a tag uses `React` unnamed."""
    if before.holds(b"React"):
        return None
    lines = (data for edit in edits_between(before, after) for data in (before.data[slice(*edit.span)], edit.data))
    return {word.decode(errors="replace") for data in lines for word in _WORD.findall(data)}


def serving(source: Source, use: Use, imports: Sequence[Imported]) -> Sequence[Imported]:
    """Of the imports that bind one name, as `import a.b` and `import a.c` do, those that this use needs."""
    path = ".".join((use.name, *map(source.text, use.members), ""))
    dotted = [one for one in imports if one.name == WHOLE and one.module.partition(".")[0] == use.name]
    needed = [one for one in dotted if path.startswith(one.module + ".")] or dotted
    return [one for one in imports if one in needed or one not in dotted]


def unused_imports(before: Source, after: Source) -> list[Imported]:
    """Those that the code used before an edit, and does not afterwards. Other files may still take them from here."""
    names = _touched_names(before, after)
    if not (unused_now := _unused(after, names)):
        return []
    earlier = _unused(before, names)
    passed_on = {one.bound for one in earlier if one.name != WHOLE}  # it may now come from another module
    unused = sorted(one for one in unused_now - earlier if one.bound not in passed_on)
    used = used_names(after, extract.facts(after), [one.bound for one in unused]) if has_markup(after.path) else ()
    return [one for one in unused if one.bound not in used]


def without_unused_imports(before: Source, after: Source, keep: Collection[str] = ()) -> Source:
    """`keep` has the names that other files take from this one."""
    # Removing the last import under `if TYPE_CHECKING` leaves that name unused in turn.
    while unused := [one for one in unused_imports(before, after) if one.bound not in keep]:
        for imported in unused:
            after = remove_import(after, imported)
    return after
