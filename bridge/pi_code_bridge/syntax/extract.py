"""What one file defines, imports, exports and calls. docs/languages.md lists the capture names."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from ..core.errors import BridgeError
from ..core.source import Source, Span
from ..core.symbols import Facts, Import, Named
from ..core.usage import Call
from ..workspace.languages import Language, language_of
from .calls import calls_in, direct_calls
from .definitions import Definition, definitions
from .details import Details, string_edges
from .embedded import code_language, layout_of
from .embedded.facts import with_markup, with_scripts
from .embedded.patterns import Fragment
from .outline import Outline
from .parsing import Captures, Range, Unparsed, check_size, matches, parse
from .scan import Scan
from .trivia import Trivia

_MAX_LABEL = 500
_MAX_NODE_PATH = 200
_PATH_TOKEN = re.compile(r"=>|[{},*]|[\w#$]+(?:(?:::|[.\\])[\w#$]+)*(?:::|[.\\])?|::|`[^`]*`")
_NOT_PATH = re.compile(r"//.*|/\*[^*]*\*/|^(import|function|const) ")
_LAST_SEGMENT = re.compile(r"(.*)(?:::|[.\\])(.+)")


def facts(source: Source) -> Facts:
    language = language_of(source.path)
    if not language:
        return Facts()
    try:
        return _embedded_facts(source, language) if language.host else _facts(source, language)[0]
    except Unparsed as error:
        return Facts(problem=str(error))


def calls(source: Source, within: Span | None = None, deep: bool = True) -> list[Call]:
    """Calls in source order. Without `deep`, not those in functions nested in the definition that `within` spans."""
    language = code_language(source)
    if not language:
        return []
    try:
        scan = Scan(source, language, [within] if within else None)
        found = [call for call in calls_in(scan, implied=False) if scan.covers(call.name_span)]
    except Unparsed as error:
        require_reported(source, "list the calls", str(error))
        return []
    return found if deep else direct_calls(scan, found, within)


def require_reported(source: Source, task: str, problem: str) -> None:
    """Nothing found must not pass for nothing there. Where the facts have a problem too, callers report that one."""
    if not facts(source).problem:
        raise BridgeError(f"Cannot {task} in {source.path}: {problem}. Read the file instead.")


def node_path(source: Source, offset: int) -> list[tuple[str, Span]]:
    """The named syntax nodes at a point, innermost first."""
    language = language_of(source.path)
    if language and language.host:
        layout = layout_of(source)
        for binder in layout.binders:
            if binder.pattern.start <= offset < binder.pattern.end:
                fragment = Fragment.of(source, binder.pattern)
                inner = node_path(fragment.source, offset - fragment.shift)
                return [(kind, fragment.placed(span)) for kind, span in inner if span.start]
        if layout.kind_at(offset):
            language = code_language(source)
    if not language or language.patterns:
        return []
    try:
        node = parse(source, language).root.named_descendant_for_byte_range(offset, offset + 1)
    except Unparsed as error:
        require_reported(source, "read the syntax", str(error))
        return []
    path: list[tuple[str, Span]] = []
    while node and len(path) < _MAX_NODE_PATH:
        path.append((node.type, Span(*node.byte_range)))
        node = node.parent
    return path


def _embedded_facts(source: Source, language: Language) -> Facts:
    check_size(source)
    if (layout := layout_of(source)).problem:
        return Facts(problem=layout.problem)
    if language.guest and not layout.regions:
        return _facts(source, language)[0]
    code, props_types = _facts(source, code_language(source) or language)
    if language.guest:
        return with_scripts(_facts(source, language)[0], layout, code)
    return with_markup(source, layout, code, props_types)


def _facts(source: Source, language: Language) -> tuple[Facts, list[Span]]:
    """With the names of the types that declare a component's props."""
    marks: defaultdict[str, list[Range]] = defaultdict(list)
    edges: list[int] = []  # prose and code nest in turn, so each edge of either flips between them
    named, imports, bases, tests = [], [], [], {}
    broken = not language.patterns and parse(source, language).broken  # now, while the parse is cached
    for match in matches(source, language, "facts"):
        captures = match[1]
        if prose := captures.get("string") or captures.get("prose"):
            edges += (place := prose[0].byte_range)
            if "string" in captures:
                marks["string"].append(place)
            if "code" in captures:
                edges += captures["code"][0].byte_range
        elif "name" in captures or "declarator" in captures or "names" in captures:
            named.append(match)
        elif "base" in captures:
            bases.append(captures)
        elif "import" in captures:
            imports.append(captures)
        elif "test" in captures:
            tests[Span(*captures["test"][0].byte_range)] = _unquoted(source, captures["label"][0].byte_range)
        else:
            for role in captures:
                marks[role].append(captures[role][0].byte_range)
    if broken:
        named = [match for match in named if not _is_misread_call(source, match[1])]
    for place in marks["mixed"]:
        marks["code"] += [found.span() for found in re.compile(language.mixed.encode()).finditer(source.data, *place)]
    trivia = Trivia(source.data, marks["comment"] + marks["doc"], marks["decorator"] + marks["prefix"])
    details = Details(source, language, bases, marks["decorator"])
    scopes = [Definition(start, -end, end) for start, end in marks["scope"]]
    listed = {_unquoted(source, place) for place in marks["exported"]}
    outline = Outline(source.data, language, trivia, details, listed, exhaustive=bool(marks["exhaustive"]))
    outline.build([*scopes, *definitions(source.data, language, named)])
    exports = [*outline.exports, *(Named(_unquoted(source, place), Span(*place)) for place in marks["export"])]
    first_exports = {export.name: export for export in reversed(exports)}.values()
    labelled = [*outline.tests, *(Named(label, span) for span, label in tests.items())]
    edges += chain(*marks["comment"], *marks["code"])
    found = Facts(
        symbols=tuple(outline.symbols),
        attributes=tuple(outline.attributes),
        imports=_imports(source, imports),
        exports=tuple(sorted(first_exports, key=lambda export: export.span)),
        tests=tuple(sorted(labelled, key=lambda test: test.span)),
        prose=array("I", sorted(edges)),
        broken=broken,
        strings=string_edges(marks["string"] + marks["quoted"], marks["doc"] + marks["docstring"]),
    )
    return found, [Span(*place) for place in marks["props"]]


def _is_misread_call(source: Source, captures: Captures) -> bool:
    """After a syntax error a grammar can take `new Cart(1)` for a method's header."""
    if "method" not in captures or "name" not in captures:
        return False
    start = captures["name"][0].byte_range[0]
    return source.data.endswith((b" new ", b" = ", b" return ", b" await "), 0, start)


def _imports(source: Source, found: Sequence[Captures]) -> tuple[Import, ...]:
    """One statement may match several times: once for each name."""
    statements: dict[tuple[Range, str], dict[tuple[str, str], None]] = {}
    for captures in found:
        place = captures["import"][0].byte_range
        for module, names in _imported(source, captures):
            if source.path.endswith((".py", ".pyi")):  # it allows `from . cart import total`
                module = "".join(module.split())
            statements.setdefault((place, module), {}).update(dict.fromkeys(names))
    ordered = sorted(statements.items(), key=lambda statement: statement[0][0])
    return tuple(Import(module, tuple(names), Span(*place)) for (place, module), names in ordered)


def _imported(source: Source, captures: Captures) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    def text(role: str) -> str:
        return _unquoted(source, captures[role][0].byte_range) if role in captures else ""

    if "ignore" in captures:
        return
    if "path" in captures:
        path = source.text(Span(*captures["path"][0].byte_range))
        yield from _expand_path(f"{path} as {text('alias')}" if "alias" in captures else path)
    elif module := text("from"):
        name = "default" if "default" in captures else "*" if "all" in captures else text("imported")
        alias = text("alias") or name
        yield module, [(name or "*", alias)] if alias else []


def _expand_path(text: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Reads `a.b.C`, `a::{b::*, c as d}` and the like: the last segment is a name in the module before it."""
    prefixes, words = [""], list[str]()
    for token in [*_PATH_TOKEN.findall(_NOT_PATH.sub("", text)), ","]:
        if token not in "{},":
            words.append(token)
            continue
        cut = next((index for index, word in enumerate(words) if word in ("as", "=>")), len(words))
        path, alias, words = prefixes[-1] + "".join(words[:cut]), "".join(words[cut + 1 :]), []
        if token == "{":
            prefixes.append(path[-_MAX_LABEL:])
            continue
        if cut and (parts := _LAST_SEGMENT.fullmatch(path := path.removesuffix("::self"))):
            name = "*" if parts[2] == "_" else parts[2]
            yield parts[1], [(name, alias or name)]
        elif cut:
            yield path, [("*", alias)] if alias else []
        if token == "}" and len(prefixes) > 1:
            prefixes.pop()


def _unquoted(source: Source, place: Range) -> str:
    text = source.data[place[0] : min(place[1], place[0] + _MAX_LABEL)].decode(errors="replace")
    return " ".join(text[1:-1].split()) if text.startswith(("'", '"', "`", "<")) else text
