"""Structural patterns such as `fetch($URL, $$$REST)`, matched by ast-grep."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, islice
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from ..core.errors import BridgeError
from ..core.found import Found
from ..core.source import Location, Source, Span
from ..core.words import clip, count
from ..workspace.languages import Language, language_of

# ast-grep panics on any other language. A value is a place for code that reads otherwise at the top of a file:
# there, C takes `f(x)` for a macro's type and Go takes `a.B(x)` for a conversion.
_BODIES = {
    **dict.fromkeys(("python", "javascript", "typescript", "tsx", "ruby", "kotlin", "swift", "scala", "lua"), "%s"),
    **dict.fromkeys(("bash", "css", "html", "json", "yaml", "elixir", "haskell", "nix", "hcl"), "%s"),
    **dict.fromkeys(("c", "cpp", "dart"), "void _() { %s; }"),
    **dict.fromkeys(("java", "csharp"), "class _ { void _() { %s; } }"),
    "go": "func _() {\n%s\n}",
    "php": "%s;",
    "rust": "fn _f() { %s; }",
    "solidity": "function _() { %s; }",
}
_VARIABLE = re.compile(r"(\$\$\$)([A-Z_][A-Z0-9_]*)?|(\$)([A-Z_][A-Z0-9_]*)")
_MAX_PATTERN = 4000
_MAX_MATCHES = 50_000
_SECONDS = 30
_CURE = "Write one whole expression, statement or declaration, with $NAME for one node and $$$NAME for any number."


class Match(NamedTuple):
    location: Location
    captures: dict[str, Span]  # by name, without the dollar signs; an empty span for a `$$$` of no nodes


class _Rule(NamedTuple):
    config: Any  # None if ast-grep refuses the pattern
    well_formed: bool


def find_matches(pattern: str, sources: Iterable[Source]) -> Found[Match]:
    """Matches in source order, an outer one before those inside it. Files that could not be searched are gaps."""
    if not pattern.strip() or len(pattern) > _MAX_PATTERN:
        raise BridgeError(f"A pattern has 1 to {_MAX_PATTERN:,} characters. {_CURE}")
    pattern = pattern.strip().encode(errors="replace").decode()
    words = sorted({word.encode() for word in re.findall(r"\w+", _VARIABLE.sub(" ", pattern))}, key=len, reverse=True)
    files: defaultdict[Language, list[Source]] = defaultdict(list)
    for source in sources:
        if language := language_of(source.path):
            files[language] += [source] * all(source.holds(word) for word in words)
    rules = {language: _rule(pattern, language.name) for language in files if language.name in _BODIES}
    if files and not rules:
        labels = ", ".join(language.label for language in files)
        raise BridgeError(f"Structural patterns do not support {labels}. Search for text or a regex instead.")
    matches: list[Match] = []
    gaps, deadline = [], time.monotonic() + _SECONDS
    for language, source in ((one, source) for one, rule in rules.items() if rule.config for source in files[one]):
        matches += islice(_matches(source, language.name, rules[language].config, pattern), _MAX_MATCHES)
        if len(matches) >= _MAX_MATCHES or time.monotonic() > deadline:
            gaps.append(
                f"stopped at the limit of {_MAX_MATCHES:,} matches or {_SECONDS} s; narrow the scope or pattern"
            )
            break
    # ast-grep makes what it can of a broken pattern, which must not pass for "no matches".
    if rules and not matches and not any(rule.well_formed for rule in rules.values()):
        labels = " or ".join(language.label for language in rules)
        raise BridgeError(f"The pattern `{clip(pattern, 80)}` is not valid {labels}. {_CURE}")
    gaps += [
        f"{count(len(left), language.label + ' file')} not searched: structural patterns do not support the language"
        for language, left in files.items()
        if left and language not in rules
    ]
    return Found(sorted(matches, key=lambda match: (match.location.path, match.location.span.start)), tuple(gaps))


def substitute(template: str, match: Match) -> bytes:
    """The template with the captured bytes in place of its variables, in the indentation and line ends of the match."""
    source = match.location.source
    line = source.line_span(match.location.line)
    text = source.data[line.start : line.end]
    line_end = "\r\n" if b"\r\n" in source.data[max(0, line.start - 2) : line.end + 2] else "\n"
    indentation = text[: len(text) - len(text.lstrip(b" \t"))].decode()

    def captured(variable: re.Match[str]) -> str:
        if (name := variable[2] or variable[4]) not in match.captures:
            raise BridgeError(f"The replacement uses {variable[0]}, so the pattern must capture it by name.")
        start, end = match.captures[name]
        return source.data[start:end].decode(errors="surrogateescape")

    template = re.sub(r"\r?\n", line_end + indentation, template.encode(errors="replace").decode())
    return _VARIABLE.sub(captured, template).encode(errors="surrogateescape")


@lru_cache(maxsize=64)
def _rule(pattern: str, language: str) -> _Rule:
    body = _BODIES[language]
    samples = [_VARIABLE.sub(lambda found: "x" if found[3] else many, pattern) for many in ("x", "")]  # noqa: B023
    readings: list[Any] = [pattern]
    well_formed = False
    for sample in samples:
        well_formed |= _is_sound(SgRoot(sample + "\n", language).root())
        root, start = SgRoot(body % sample, language).root(), body.index("%s")
        if _is_sound(root):
            well_formed = True
            nodes = list(_descendants(root))
            whole = [n for n in nodes if (n.range().start.index, n.text()) == (start, sample) and n.is_named()]
            # The selector takes the first node of its kind, which must not be part of the body around the pattern.
            if body != "%s" and whole and next(n for n in nodes if n.kind() == whole[-1].kind()) == whole[-1]:
                readings += [{"context": body % pattern, "selector": whole[-1].kind()}] * (not whole[-1].is_leaf())
    rules = [{"pattern": reading} for reading in readings if _is_accepted(reading, language)]
    return _Rule({"rule": {"any": rules}} if rules else None, well_formed and bool(rules))


def _descendants(root: SgNode) -> Iterator[SgNode]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children())


def _is_sound(root: SgNode) -> bool:
    """Free of errors, and of the empty tokens that a parser makes up to recover from one."""
    return not any(
        node.kind() == "ERROR" or (not node.text() and not node.is_named() and node.kind() in "()[]{}")
        for node in _descendants(root)
    )


def _is_accepted(reading: Any, language: str) -> bool:
    try:
        SgRoot("", language).root().find(pattern=reading)
    except RuntimeError:
        return False
    return True


def _matches(source: Source, language: str, config: Any, pattern: str) -> Iterator[Match]:
    # Each byte that is not UTF-8 becomes one "?", so offsets hold.
    text = source.data.decode(errors="surrogateescape").encode(errors="replace").decode()
    root = SgRoot(text, language).root()
    try:
        nodes = root.find_all(config)
    except RuntimeError:  # a lone variable names no kind of node, which only the short form allows
        nodes = root.find_all(pattern=pattern)
    offsets = list(accumulate(map(len, map(str.encode, text)), initial=0)) if nodes and not text.isascii() else None

    def span(first: SgNode, last: SgNode) -> Span:
        start, end = first.range().start.index, last.range().end.index
        return Span(offsets[start], offsets[end]) if offsets else Span(start, end)

    variables = [(many, name or single) for many, name, _, single in _VARIABLE.findall(pattern)]
    for whole, node in {span(node, node): node for node in nodes}.items():
        captures = {}
        for many, name in variables:
            if name and not name.startswith("_"):
                parts = node.get_multiple_matches(name) if many else [*filter(None, [node.get_match(name)])]
                if parts or many:
                    captures[name] = span(parts[0], parts[-1]) if parts else Span(whole.start, whole.start)
        yield Match(Location(source, whole), captures)
