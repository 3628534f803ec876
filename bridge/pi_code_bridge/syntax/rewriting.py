"""Puts a template in the place of each match, so that the captures and the result keep their meaning.

Precedence is not tabulated. The result is parsed, and whatever is no longer one node gets parentheses.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from ..core.edits import TextEdit
from ..core.errors import BridgeError
from ..core.source import Source, Span
from ..workspace.languages import language_of
from .expressions import span_of
from .modules.text import edited, exact_text, indent_at, own_lines, parts_of, replacement
from .nodes import node_at, outwards, parsed, reindented
from .operands import Effect, effect_of
from .patterns import VARIABLE, Match

_MAX_ROUNDS = 4
_MAX_INDENT = 200
_BEFORE_COMMA = re.compile(r",\s*\Z")
_COMMA = re.compile(r"\s*,[ \t]*")
_LINE_BREAK = re.compile(r"\r?\n")
_INDENT = re.compile(r"[ \t]*")
_BRACKETED = ("parenthesized", "tuple", "parens")
_STATEMENTS = ("statement", "declaration", "definition")
_TEXT = ("comment", "content", "fragment")
_FINE_ALONE = ("statement", "declaration", "definition", "block", "argument", "splat", "spread_element", "pair")


class Rewritten(NamedTuple):
    edits: tuple[TextEdit, ...]
    regrouped: list[Span]  # matches whose replacement does not parse as a unit where it stands
    repeated: list[Span]  # matches with a capture that has a side effect, and now runs more often


@dataclass
class _Part:
    text: str
    kind: str = ""  # of the one node that was captured
    is_whole: bool = False
    in_brackets: bool = False
    may_fit: bool = True  # brackets have not been tried in vain


@dataclass
class _Draft:
    match: Match
    whole: _Part
    parts: list[_Part] = field(default_factory=list)

    def laid_out(self, start: int) -> tuple[bytes, list[tuple[_Part, Span]]]:
        """Its text, and where that of the whole and of each capture stands, without added brackets."""
        source, data, places = self.match.location.source, b"(" if self.whole.in_brackets else b"", []
        first = start + len(data)
        for part in self.parts:
            text = replacement(source, Span(0, 0), part.text).data
            offset = start + len(data) + part.in_brackets
            data += b"(" + text + b")" if part.in_brackets else text
            if part.kind:
                places.append((part, Span(offset, offset + len(text))))
        places.append((self.whole, Span(first, start + len(data))))
        return data + b")" if self.whole.in_brackets else data, places


def rewritten(source: Source, template: str, matches: Sequence[Match]) -> Rewritten:
    """The matches are in order, and none is inside another."""
    language = language_of(source.path)
    has_tree = bool(language and not language.patterns)
    template = template.encode(errors="replace").decode()
    if has_tree and not template.strip():
        return _removed(source, matches)
    drafts = [_draft(template, match, has_tree) for match in matches]
    regrouped: list[Span] = []
    for _ in range(_MAX_ROUNDS):
        edits, placed, shift = [], [], 0
        for draft in drafts:
            span = draft.match.location.span
            data, places = draft.laid_out(span.start + shift)
            edits.append(TextEdit(span, data))
            placed.append(places)
            shift += len(data) - (span.end - span.start)
        if not has_tree:
            return Rewritten(tuple(edits), [], [])
        after = edited(source, edits)
        if not any([_adjust(after, places) for places in placed]):  # noqa: C419
            break
    for draft, places in zip(drafts, placed, strict=True):
        is_regrouped = not _stands(after, places[-1][1]) or not all(part.may_fit for part in draft.parts)
        if is_regrouped and not node_at(source, draft.match.location.span).has_error:
            regrouped.append(draft.match.location.span)
    if not regrouped and parsed(after).broken and not parsed(source).broken:
        regrouped = [matches[0].location.span]
    return Rewritten(tuple(edits), regrouped, [match.location.span for match in matches if _repeats(template, match)])


def _removed(source: Source, matches: Sequence[Match]) -> Rewritten:
    """A statement goes with its line, or leaves an empty one where the language needs some."""
    nodes = [_with_statement(source, match.location.span) for match in matches]
    gone, edits = set(nodes), []
    for match, node in zip(matches, nodes, strict=True):
        parent, span = node.parent, span_of(node)
        if not (parent and (node.type.endswith(_STATEMENTS) or parent.type in ("block", "module"))):
            edits.append(TextEdit(match.location.span, b""))
        elif parent.type.endswith(("_statement", "else_clause")) and parent.children[0].type != "{":
            edits.append(TextEdit(span, b"{}"))
        elif parent.type == "block" and parent.children[0] == node and gone.issuperset(parts_of(parent)):
            edits.append(TextEdit(span, b"pass"))
        else:
            edits.append(TextEdit(own_lines(source, span) or span, b""))
    is_broken = parsed(edited(source, edits)).broken and not parsed(source).broken
    return Rewritten(tuple(edits), [matches[0].location.span] if is_broken else [], [])


def _with_statement(source: Source, span: Span) -> Node:
    node = node_at(source, span)
    if span_of(node) != span:
        return parsed(source).root
    return node.parent if node.parent and node.parent.type == "expression_statement" else node


def _draft(template: str, match: Match, has_tree: bool) -> _Draft:
    source, span = match.location
    # A pattern without its `;` matches the statement with it.
    if source.data.endswith(b";", *span) and not template.rstrip().endswith((";", "}")):
        ends_captured = any(
            template.rstrip().endswith(f"${name}") and at.end == span.end for name, at in match.captures.items()
        )
        template += "" if ends_captured else ";"
    indent = indent_at(source, span.start)
    template = _LINE_BREAK.sub("\n" + indent, template)
    draft, done = _Draft(match, _Part("", _expression_kind(source, span) if has_tree else "", is_whole=True)), 0
    for variable in VARIABLE.finditer(template):
        if (name := variable[2] or variable[4]) not in match.captures:
            raise BridgeError(f"The replacement uses {variable[0]}, so the pattern must capture it by name.")
        captured, before, done = match.captures[name], template[done : variable.start()], variable.end()
        line = template[: variable.start()].rpartition("\n")
        own_indent = _INDENT.findall(line[2])[0] if line[1] else indent
        text = exact_text(source, captured)
        if has_tree:
            text = reindented(source, captured, indent_at(source, captured.start), own_indent)
        if variable[1]:
            comma = _COMMA.match(template, done)
            if not text and comma:
                done = len(template) - len(template[comma.end() :].lstrip())
            elif not text:
                before = _BEFORE_COMMA.sub("", before)
            elif has_tree and not line[1] and (spread := _one_per_line(source, captured, template[done:])):
                before, text, done = before.rstrip(" "), spread, comma.end() if comma else done
            elif has_tree and template[done:].partition("\n")[0]:  # more follows on its line
                text, takes_comma = _listed(source, captured, text, bool(comma))
                done = comma.end() if comma and takes_comma else done
        kind = _expression_kind(source, captured) if has_tree and not variable[1] else ""
        draft.parts += [_Part(before), _Part(text, "" if text.isidentifier() else kind)]
    draft.parts.append(_Part(template[done:]))
    return draft


def _one_per_line(source: Source, captured: Span, rest: str) -> str:
    """Items that stood on lines of their own between brackets stay so. `rest` is the template after them."""
    opening = source.data[max(0, captured.start - _MAX_INDENT) : captured.start]
    if not re.search(rb"[(\[]\r?\n[ \t]*\Z", opening) or not rest.startswith((",", ")", "]")):
        return ""
    indent, is_last = indent_at(source, captured.start), not rest.startswith(",")
    text, has_comma = _listed(source, captured, exact_text(source, captured), before_comma=not is_last)
    if is_last:
        closing = indent_at(source, source.data.rfind(b"\n", 0, captured.start))
        return f"\n{indent}{text.rstrip()}\n{closing}"
    return f"\n{indent}{text}" if has_comma else f"\n{indent}{text},\n{indent}"


def _listed(source: Source, captured: Span, text: str, before_comma: bool) -> tuple[str, bool]:
    """A run of nodes that may end in a comma or a comment; and whether it now has the comma that follows it."""
    root, end = parsed(source).root, captured.end
    while (last := root.descendant_for_byte_range(end - 1, end)) and last.type.endswith("comment"):
        end = len(source.data[: last.start_byte].rstrip())
    comments = exact_text(source, Span(max(end, captured.start), captured.end))
    code = text[: len(text) - len(comments)] if text.endswith(comments) else text
    if code == text:
        return (code.removesuffix(",") if before_comma else code), False
    comma = "," if before_comma and code and not code.endswith(",") else ""
    return f"{code}{comma}{comments}\n{indent_at(source, captured.end - 1)}", True


def _expression_kind(source: Source, span: Span) -> str:
    node = node_at(source, span)
    return node.type if span_of(node) == span and not node.type.endswith(_FINE_ALONE) else ""


def _adjust(after: Source, places: Sequence[tuple[_Part, Span]]) -> bool:
    """Adds the brackets that are needed, outermost first, and takes back those that did not help."""
    whole, *parts = reversed(places)
    for group in ([whole], parts):
        changed = False
        for part, span in group:
            if part.kind and part.may_fit and span.start < span.end and not _is_one(after, span, part):
                part.may_fit, part.in_brackets = not part.in_brackets, not part.in_brackets
                changed = True
        if changed:
            return True
    return False


def _is_one(after: Source, span: Span, part: _Part) -> bool:
    if part.in_brackets:
        node = node_at(after, bracketed := Span(span.start - 1, span.end + 1))
        return span_of(node) == bracketed and node.type.startswith(_BRACKETED) and not node.has_error
    node = node_at(after, span)
    if node.type.endswith(_TEXT) or (span_of(node) != span and "string" in node.type):
        return True
    if span_of(node) != span:
        return part.is_whole and _is_statements(after, span)
    is_misread = (node.parent and node.parent.is_error) or (part.kind == "object" and node.type != part.kind)
    return not (is_misread or _breaks_line(node) or _needs_brackets(node))


def _breaks_line(node: Node) -> bool:
    """Python's grammar reads on past a line end after an operator, where the language does not."""
    if not node.type.endswith(("_operator", "conditional_expression", "attribute", "call")):
        return False
    if next(reversed(list(outwards(node)))).type != "module" or node.start_point.row == node.end_point.row:
        return False
    is_bracketed = any(one.children[-1].type in ")]}" and one.end_byte > node.end_byte for one in outwards(node.parent))
    pairs = zip(node.children, node.children[1:], strict=False)
    return not is_bracketed and any(one.end_point.row < other.start_point.row for one, other in pairs)


def _needs_brackets(node: Node) -> bool:
    """Where a grammar accepts more than its language: `a ?? b || c`, `-a ** b`, `1.real`, `() => {a: 1}`."""
    parent = node.parent
    if not parent:
        return False
    own, outer = (one.type if (one := each.child_by_field_name("operator")) else "" for each in (node, parent))
    is_first = parent.children[0] == node
    if {own, outer} in ({"??", "||"}, {"??", "&&"}) or (node.type == "unary_expression" and outer == "**" and is_first):
        return True
    leading = [one for one in outwards(node) if one.start_byte == node.start_byte and one.parent][-1]
    if node.type == "object" and leading.parent:
        return leading.type == "expression_statement" or leading.parent.type == "arrow_function"
    if node.type in ("integer", "number") and is_first:
        return parent.type in ("attribute", "member_expression")
    return node.type in ("lambda", "named_expression", "yield") and parent.type.endswith("_operator")


def _is_statements(after: Source, span: Span) -> bool:
    """Whether the text is whole children of one node, apart from a final `;` or `,`."""
    text = after.data[span.start : span.end]
    start, end = span.end - len(text.lstrip()), span.start + len(text.rstrip())
    holder = node_at(after, Span(start, max(start, end)))
    if start >= end or span_of(holder) == (start, end):
        return not holder.has_error
    is_sequence = not holder.type.endswith(("expression", "operator", "if_statement", "_call", "attribute"))
    children = [child for child in holder.children if child.start_byte < end and start < child.end_byte]
    if not (is_sequence and children and parts_of(holder)) or any(child.has_error for child in children):
        return False
    return children[0].start_byte == start and after.data[end : children[-1].end_byte].strip() in (b"", b";", b",")


def _stands(after: Source, span: Span) -> bool:
    node = node_at(after, span)
    return _is_statements(after, span) and not (node.parent and node.parent.is_error)


def _repeats(template: str, match: Match) -> bool:
    names = [variable[2] or variable[4] for variable in VARIABLE.finditer(template)]
    source, whole = match.location
    for name in set(names):
        span = match.captures[name]
        was = source.data.count(source.data[span.start : span.end], *whole)
        if span.start < span.end and names.count(name) > was and effect_of(source, span) == Effect.CHANGES:
            return True
    return False
