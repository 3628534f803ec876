"""ripgrep's regular expressions, run on RE2, whose time is linear in the text."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby

import re2

from ...core.errors import BridgeError
from ...core.source import Source
from ...core.words import clip

Search = Callable[[bytes, int], tuple[int, int]]  # the first match from an offset on, or (-1, -1)

_MAX_PATTERN = 10_000
_MAX_GROUPS = 200  # Python's recursion must hold them
_MAX_LITERALS = 4  # past this, one pass of the whole pattern is faster than one for each literal
_ESCAPE = r"\\(?:[pPxuU]\{[^}]*\}|[pP].|x\w{2}|u\w{4}|U\w{8}|.)"
_TOKEN = re.compile(
    rf"(?P<set>\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\])|(?P<escape>{_ESCAPE})|(?P<flags>\(\?[a-zA-Z-]+\))"
    r"|(?P<open>\((?:\?(?:P?<\w+>|[a-zA-Z-]*:))?)|(?P<repeat>(?:[*+?]|\{\d+,?\d*\}|\{,\d+\})\??)"
    r"|(?P<mark>[)|^$\[\\])|(?P<any>\.)|(?P<plain>.)",
    re.DOTALL,
)
_WORD_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
_WORD_EXTRAS = ((0x200C, 0x200D), (0x24B6, 0x24E9), (0x1F130, 0x1F149), (0x1F150, 0x1F169), (0x1F170, 0x1F189))
_WORD = "".join(rf"\p{{{name}}}" for name in _WORD_CATEGORIES) + "".join(f"{a:c}-{b:c}" for a, b in _WORD_EXTRAS)
# RE2's own shorthands stop at ASCII.
_SHORTHANDS = {"w": _WORD, "d": r"\p{Nd}", "s": r"\t-\r\x85\pZ"}
_ASSERTIONS = {r"\b": r"\b", r"\B": r"\B", r"\A": "^", r"\z": "$"}


class LinePattern:
    """A pattern that matches within one line."""

    def __init__(self, pattern: str, literal: bool, ignore_case: bool) -> None:
        if not 0 < len(pattern) <= _MAX_PATTERN:
            raise BridgeError(f"A pattern has 1 to {_MAX_PATTERN:,} characters.")
        self._given = pattern = pattern.encode(errors="replace").decode()
        found = [("plain", char) for char in pattern] if literal else [_token(m) for m in _TOKEN.finditer(pattern)]
        if ("plain", "\n") in found or ("escape", r"\n") in found:
            raise BridgeError("A pattern matches within one line. Search for one of the lines, and ask for context.")
        self._tokens = found
        self._flags = "(?mi)" if ignore_case else "(?m)"
        self.wants_carriage_return = any(r"\r" in text or "\r" in text for kind, text in found if kind != "set")
        self.has_boundary = ("escape", r"\b") in found or ("escape", r"\B") in found
        self.search = self._compile(self._translated("%s", r"\%s"))
        folds = ignore_case or any(kind in ("flags", "open") and "i" in text for kind, text in found)
        literals = _required(iter(found)) if pattern.count("(") < _MAX_GROUPS else []
        worthwhile = 0 < len(literals) <= _MAX_LITERALS and min(map(len, literals)) > 1
        self.required = [_holder_of(text, folds) for text in literals if worthwhile]

    @cached_property
    def search_loosely(self) -> Search:
        """Ignores word boundaries, which RE2 knows only in ASCII. `matches_wide` decides on what it finds."""
        return self._compile(self._translated("%s", "(?:)%.0s"))

    def matches_wide(self, line: bytes) -> bool:
        """Puts each character between two ASCII ones of its own sort, so that RE2 sees Unicode word boundaries."""
        return self._search_framed("".join(map(_framed, line.decode(errors="surrogateescape"))).encode(), 0)[0] >= 0

    @cached_property
    def _search_framed(self) -> Search:
        return self._compile("^(?:...)*(?:" + self._translated("(?:[_ ]%s[_ ])", r"\%s") + ")")

    def _translated(self, atom: str, boundary: str) -> str:
        parts = []
        for kind, text in self._tokens:
            if kind == "escape" and text in _ASSERTIONS:
                parts.append(boundary % text[1] if text in (r"\b", r"\B") else _ASSERTIONS[text])
            elif kind in _ATOMS:
                parts.append(atom % _ATOMS[kind](text))
            else:
                parts.append(text.replace("{,", "{0,"))
        return "".join(parts)

    def _compile(self, translated: str) -> Search:
        try:
            return compiled(self._flags + translated)
        except re2.error as error:
            cause = error.args[0].decode(errors="replace").partition(": ")[0]
            if re.search(r"\(\?<?[=!]", self._given):
                cause = "look-around is not supported"
            raise _refusal(self._given, cause) from None


@lru_cache(maxsize=16)
def compiled(pattern: str) -> Search:
    options = re2.Options()
    options.never_nl, options.never_capture, options.log_errors, options.max_mem = True, True, False, 32 << 20
    # The wrapper's `search` costs three times as much for each call, and keeps 128 patterns with their memory.
    match, anywhere = re2._Regexp(pattern.encode(), options)._regexp.Match, re2._Anchor.UNANCHORED
    return lambda data, start: match(anywhere, data, start, len(data))[0]


def _holder_of(literal: str, folds: bool) -> Callable[[Source], bool]:
    if not folds:
        return partial(Source.holds, needle=literal.encode())
    search = compiled("(?i)" + re2.escape(literal))
    return lambda source: search(source.data, 0)[0] >= 0


def reads_as_regex(text: str) -> bool:
    return re.search(r"\.[*+]|\\[bwds]|\w\|\w|^\^|\[\w-\w", text) is not None


def _refusal(pattern: str, cause: str) -> BridgeError:
    return BridgeError(
        f"Cannot use the regex `{clip(pattern, 80)}`: {cause}. Put \\ before ( [ {{ . * + ? | that stand for "
        "themselves, or search for literal text."
    )


def _token(found: re.Match[str]) -> tuple[str, str]:
    kind, text = found.lastgroup or "", found[0]
    if kind == "escape" and (text[1] in "<>QEC" or text[1].isdigit()):
        cause = "backreferences are not supported" if text[1].isdigit() else f"{text} is not supported"
        raise _refusal(found.string, cause + "; \\b is a word boundary" * (text[1] in "<>"))
    if kind == "set" and re.search(r"\[|&&|--|~~", re.sub(r"\\.|\[:\^?\w+:\]", "x", text[1:])):
        raise _refusal(found.string, "a class cannot hold another, or &&, -- or ~~")
    return ("plain", text[1]) if kind == "escape" and not text[1].isalnum() else (kind, text)


def _is_word(char: str) -> bool:
    return unicodedata.category(char).startswith(_WORD_CATEGORIES) or any(a <= ord(char) <= b for a, b in _WORD_EXTRAS)


@lru_cache(maxsize=4096)
def _framed(char: str) -> str:
    if "\udc80" <= char <= "\udcff":
        return "!!!"  # a byte that is not UTF-8, which nothing matches
    return f"_{char}_" if _is_word(char) else f" {char} "


@cache
def _complement(shorthand: str) -> str:
    """`\\W` or `\\S` as ranges, for use inside a class."""
    test = _is_word if shorthand == "w" else lambda char: char.isspace() and char not in "\x1c\x1d\x1e\x1f"
    runs = (list(codes) for inside, codes in groupby(range(sys.maxunicode + 1), lambda c: test(chr(c))) if not inside)
    return "".join(rf"\x{{{run[0]:x}}}-\x{{{run[-1]:x}}}" for run in runs)


def _in_set(text: str) -> str:
    letter = text[1]
    if letter in "WS":
        return _complement(letter.lower())
    if letter in "uU":
        return rf"\x{{{text[2:].strip('{}')}}}"
    return r"\P{Nd}" if letter == "D" else _SHORTHANDS.get(letter, text)


def _escape(text: str) -> str:
    return f"[^{_SHORTHANDS[text[1].lower()]}]" if text[1] in "WDS" else f"[{_in_set(text)}]"


_ATOMS: dict[str, Callable[[str], str]] = {
    "plain": re2.escape,
    "any": str,
    "escape": _escape,
    "set": lambda text: re.sub(_ESCAPE, lambda escape: _in_set(escape[0]), text),
}


def _required(tokens: Iterator[tuple[str, str]]) -> list[str]:
    """Literals of which every match of this group holds one; "" among them if there is no such list."""
    literals: list[str] = []
    options: list[list[str]] = [[""]]  # each of them is required by the present branch
    running = False
    for kind, text in tokens:
        if kind == "plain":
            options.append([options.pop()[0] + text] if running else [text])
        elif kind == "open":
            options.append(_required(tokens))
        elif kind == "repeat":
            if text[0] != "+":
                options[-1] = [options[-1][0][:-1]] if running else [""]
        elif (kind, text) == ("mark", ")"):
            break
        elif (kind, text) == ("mark", "|"):
            literals += _best(options)
            options = [[""]]
        else:
            options.append([""])
        running = kind == "plain"
    return literals + _best(options)


def _best(options: list[list[str]]) -> list[str]:
    return max(options, key=lambda texts: min(map(len, texts)) / len(texts))
