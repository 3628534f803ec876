"""Structural patterns such as `fetch($URL, $$$REST)`, matched by ast-grep."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, groupby, islice
from typing import NamedTuple

from ..core.errors import BridgeError
from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Location, Source, Span
from ..core.words import clip
from ..workspace.languages import LANGUAGES, Language, language_of
from . import ast_grep
from .embedded import code_language, code_of

VARIABLE = re.compile(r"(\$\$\$)([A-Z_][A-Z0-9_]*)?|(\$)([A-Z_][A-Z0-9_]*)")
_MAX_PATTERN = 4000
_MAX_MATCHES = 50_000
_SECONDS = 30
_RUN_BYTES = 1 << 20  # of source for one run, whose output is held whole
_MAX_OUTPUT = 200 << 20
_CURE = "Write one whole expression, statement or declaration, with $NAME for one node and $$$NAME for any number."


class Match(NamedTuple):
    location: Location
    captures: dict[str, Span]  # by name, without the dollar signs; an empty span for a `$$$` of no nodes


def find_matches(pattern: str, sources: Iterable[Source]) -> Found[Match]:
    """Matches in source order, an outer one before those inside it. Files that could not be searched are gaps."""
    if not pattern.strip() or len(pattern) > _MAX_PATTERN or "\0" in pattern:
        raise BridgeError(f"A pattern has 1 to {_MAX_PATTERN:,} characters. {_CURE}")
    pattern = pattern.strip().encode(errors="replace").decode()
    words = sorted({word.encode() for word in re.findall(r"\w+", VARIABLE.sub(" ", pattern))}, key=len, reverse=True)
    files: defaultdict[Language, list[Source]] = defaultdict(list)
    for source in sources:
        for language in _languages_in(source):
            candidates = files[language]
            if all(word in source.data for word in words):
                candidates.append(source)
    supported = [language for language in files if language.pattern_body]
    if files and not supported:
        labels = ", ".join(language.label for language in files)
        raise BridgeError(f"Structural patterns do not support {labels}. Search for text or a regex instead.")
    too_large = {source.path for one in supported for source in files[one] if _is_too_large(source, words)}
    gaps = [Gap("pattern_file_too_large", tuple(sorted(too_large)))] if too_large else []
    matches: list[Match] = []
    deadline = time.monotonic() + _SECONDS
    for language, left in files.items():
        if language in supported:
            found = _matches(pattern, language, [s for s in left if s.path not in too_large], deadline)
            matches += islice(found, _MAX_MATCHES - len(matches))
        elif left:
            gaps.append(Gap("pattern_language", subject=language.label, number=len(left)))
    if len(matches) == _MAX_MATCHES or time.monotonic() > deadline:
        gaps.append(Gap("pattern_limit", number=_MAX_MATCHES, limit=_SECONDS))
    # ast-grep makes what it can of a broken pattern, which must not pass for "no matches".
    if supported and not matches and not any(_is_well_formed(pattern, language) for language in supported):
        labels = " or ".join(language.label for language in supported)
        raise BridgeError(f"The pattern `{clip(pattern, 80)}` is not valid {labels}. {_CURE}")
    matches.sort(key=lambda match: (match.location.path, match.location.span.start, -match.location.span.end))
    return Found(matches, tuple(gaps))


def _languages_in(source: Source) -> list[Language]:
    """As ast-grep knows them: a page's own, and that of the code in it."""
    language = language_of(source.path)
    if not language or not language.host:
        return [language] if language else []
    code = code_language(source) or language
    return [language, code] if language.guest else [LANGUAGES[code.grammar]]


def _search(
    options: list[str], language: Language, sources: list[Source], deadline: float
) -> dict[Location, dict[str, Span]]:
    """Of a file that is not all code, ast-grep sees only the code."""
    hosts = {s.path: s for s in sources if (own := language_of(s.path)) and own.host and own is not language}
    shown = [Source(source.path, code_of(source)) if source.path in hosts else source for source in sources]
    found = {}
    for at, captures in ast_grep.search(options, language.name, shown, deadline):
        if not (host := hosts.get(at.path)):
            found[at] = captures
        elif host.data[at.span.start : at.span.end] == at.source.data[at.span.start : at.span.end]:
            found[Location(host, at.span)] = captures
    return found


def _is_too_large(source: Source, words: list[bytes]) -> bool:
    """ast-grep skips a huge file in silence. And it holds a copy of the line for each match, also in minified code."""
    if len(source.data) > 3_000_000 and source.line_count > 200_000:
        return True
    long_lines = (line for line in source.data.split(b"\n") if len(line) > 10_000)
    return sum(len(line) * min(map(line.count, words), default=len(line) // 4) for line in long_lines) > _MAX_OUTPUT


def _matches(pattern: str, language: Language, sources: list[Source], deadline: float) -> Iterator[Match]:
    # ast-grep does not report a `$$$` that took no nodes.
    runs = {name for _, name, _, _ in VARIABLE.findall(pattern) if name and not name.startswith("_")}
    totals = accumulate(len(source.data) for source in sources)
    for _, group in groupby(zip(sources, totals, strict=True), key=lambda pair: pair[1] // _RUN_BYTES):
        if time.monotonic() > deadline:
            return
        batch, found = [source for source, _ in group], dict[Location, dict[str, Span]]()
        for reading in _readings(pattern, language):
            found = _search(reading, language, batch, deadline) | found
        for at, captures in found.items():
            yield Match(at, dict.fromkeys(runs, Span(at.span.start, at.span.start)) | captures)


@lru_cache(maxsize=64)
def _readings(pattern: str, language: Language) -> list[list[str]]:
    """ast-grep's options for the pattern as it reads at the top of a file, and as it reads in a function's body."""
    body, kinds = language.pattern_body, set()
    for sample in _samples(pattern) if body != "%s" else ():
        nodes, before = ast_grep.parse(body % sample, language.name)[0], body.partition("%s")[0]
        whole = [node for node in nodes if node.extent == f"{_end_of(before)}-{_end_of(before + sample)}"]
        # The selector takes the first node of its kind, which must not be part of the body around the pattern.
        if whole and next(node for node in nodes if node.kind == whole[-1].kind) == whole[-1]:
            kinds.add(whole[-1].kind)
    return [[f"--pattern={pattern}"], *([f"--pattern={body % pattern}", f"--selector={k}"] for k in sorted(kinds))]


def _is_well_formed(pattern: str, language: Language) -> bool:
    accepted = ast_grep.parse(pattern, language.name)[1] or len(_readings(pattern, language)) > 1
    texts = (body % sample for sample in _samples(pattern) for body in ("%s\n", language.pattern_body))
    return accepted and any(ast_grep.parse(text, language.name)[0] for text in texts)


def _samples(pattern: str) -> set[str]:
    """The pattern as plain ASCII code, with one node for each `$$$` and with none."""
    plain = re.sub(r"[^\0-\x7f]", "x", pattern)
    return {VARIABLE.sub("x", plain), VARIABLE.sub(lambda variable: "x" if variable[3] else "", plain)}


def _end_of(text: str) -> str:
    *rows, last = text.split("\n")
    return f"({len(rows)},{len(last)})"
