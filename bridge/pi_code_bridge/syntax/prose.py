"""How a name stands in a comment or a document."""

import re
from collections.abc import Iterator, Sequence

from ..core.edits import TextEdit
from ..core.source import Location, Source, Span

_LOOK_BACK = 300
_QUALIFIER = re.compile(r"(\w+)(?:\([^()]*\))?(?:\.|#|::|->)\Z")
_IMPORT = re.compile(r"\bfrom ([\w.]+) import (?:[\w ]+, )*\Z")
_QUOTED = re.compile(r"(?:`[~!.@]*|<code>|\{@(?:link|code) #?|@see #?|\.\. [\w:]+:: )\Z")
_PARAMETER = re.compile(r"(?:[@:](?:param|arg|type)\s+(?:\{.*\}\s+|\w+\s+)?\[?)\Z")
_DESCRIBED = re.compile(r" ?(?:\(.*\))?:(?:\s|\Z)")
_ADDRESS = re.compile(r"(?:://\S*|\]\([^)\s]*|\w[/\\-]|\./)\Z")
_REST_OF_ADDRESS = re.compile(r"[/\\-]\w|\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|[ch]|md|rst|txt|html|json|toml|ya?ml)\b")
_GENERATED = re.compile(r"([ \t]*)(?:\.\. auto\w+::|:::) [\w.]*")  # Sphinx and mkdocstrings
_UNDERLINE = re.compile(rb"""([=~^"'*+#-])\1{2,}""")


def _around(at: Location) -> tuple[str, str]:
    source, (start, end) = at
    line = source.line_span(at.line)
    before, after = Span(max(line.start, start - _LOOK_BACK), start), Span(end, min(line.end, end + _LOOK_BACK))
    return source.text(before), source.text(after)


def qualifier(at: Location) -> str:
    """`Cart` in `Cart.total` or `Cart#total`, and `cart` in `from shop.cart import total`."""
    before, _ = _around(at)
    found = _QUALIFIER.search(before) or _IMPORT.search(before)
    return found[1].rpartition(".")[2] if found else ""


def is_written_as_code(at: Location) -> bool:
    """It is called, or marked up on its own."""
    before, after = _around(at)
    is_called = after.startswith("(") and not after.startswith("(s)")
    return is_called or (_QUOTED.search(before) is not None and not re.match(r" +\w", after))


def describes_parameter(at: Location) -> bool:
    """As in `@param tax`, `:param tax:` or a line that starts with `tax (int):`."""
    before, after = _around(at)
    return _PARAMETER.search(before) is not None or (not before.strip() and _DESCRIBED.match(after) is not None)


def is_in_address(at: Location) -> bool:
    """Part of a URL, a path, a label or a hyphenated word."""
    before, after = _around(at)
    return _ADDRESS.search(before) is not None or _REST_OF_ADDRESS.match(after) is not None


def generated_entry(at: Location) -> Span | None:
    """The lines, with their options and the gap below, that have a documentation generator describe just this name."""
    before, after = _around(at)
    if after.strip() or not (directive := _GENERATED.fullmatch(before)):
        return None
    rest = re.compile(rb".*\n?(?:\s*^%s[ \t]+\S.*\n?)*(?:[ \t\r]*\n)*" % directive[1].encode(), re.MULTILINE)
    end = rest.match(at.source.data, at.span.end)
    return Span(at.source.line_span(at.line).start, end.end()) if end else None


def without_entries(source: Source, names: Sequence[Location]) -> tuple[TextEdit, ...]:
    """The last of a group leaves the gap below it, which parts that group from what follows."""
    edits = []
    for start, end in filter(None, map(generated_entry, names)):
        if source.data[source.line_span(max(1, source.line_of(start) - 1)).start : start].strip():
            end = min(end, source.data.find(b"\n", start + len(source.data[start:end].rstrip())) + 1 or end)
        edits.append(TextEdit(Span(start, end), b""))
    return tuple(edits)


def spellings(source: Source, old: str, new: str) -> Iterator[TextEdit]:
    """Where a dotted name or a path stands whole, or as the start of a longer one."""
    others = rb"|," if " import " in old else b""  # the statement imports other names too
    for found in re.finditer(rb"(?<![\w./\\-])%s(?![\w/-]%s)" % (re.escape(old.encode()), others), source.data):
        yield TextEdit(Span(*found.span()), new.encode())


def underlines(source: Source, edits: Sequence[TextEdit]) -> Iterator[TextEdit]:
    """Keeps the line under each edited heading as long as the heading."""
    growth: dict[int, int] = {}
    for span, data in edits:
        line = source.line_of(span.start)
        growth[line] = growth.get(line, 0) + len(data.decode()) - len(source.text(span))
    for line, more in growth.items():
        found = _UNDERLINE.fullmatch(source.data, *source.line_span(line + 1)) if line < source.line_count else None
        if found and len(found[0]) == len(source.line_text(line)):
            yield TextEdit(Span(*found.span()), found[1] * (len(found[0]) + more))
