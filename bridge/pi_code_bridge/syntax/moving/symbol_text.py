"""Small readings of the text around a name that moves to another module."""

import os
import re
from collections.abc import Iterator

from ...core.source import Location, Source, Span
from ...core.symbols import Facts, Symbol
from ...workspace.languages import family_of, language_of
from ..extract import node_path
from ..modules import statements
from ..names import is_legal_name, occurrences
from ..nodes import words
from ..surroundings import is_attempted, is_member
from ..unwrapping import before, hits, places, shows

_QUOTED_MEMBER = re.compile(rb"""\s*,(?:\s|#.*|//.*)*+["'](\w+)["']""")
_QUALIFIER_BACKWARDS = re.compile(rb"""(?:\s*\.\??|["']\s*,)((?:[\s\\]*[\w$\x80-\xff]+\s*\.)*[\s\\]*[\w$\x80-\xff]+)""")
_REGISTERS = re.compile(
    r"(?i)regist|receiver|route|command|task|hook|listen|subscribe|handler|dispatch|compiles|(?<!use)fixture|^app\."
)
_OWN_MODULE = re.compile(rb"(?:getattr\(|\w *= *)(?:sys\.)?modules\[__name__\]")
_RUNS_A_STRING = re.compile(rb"""\b(?:eval|exec)\(f?["'].*""")
_PICKLED_GLOBAL = re.compile(rb"(?:(?<![\w.])c|\\nc|\\x\w\wc?|\\x8c\\?.)\Z")
_REMARK = re.compile(rb"[({]\s+((?:#|//).*)")
_HOLDS_TARGETS = words("pattern_list tuple_pattern list_pattern array_pattern as_pattern_target update_expression")


def is_given_a_value(source: Source, member: Span) -> bool:
    """`name` in `module.name = 1` or `+= 1`, or as any other target."""
    path = node_path(source, member.start)
    if len(path) < 3 or path[1][1].end != member.end:
        return False
    (_, access), (kind, holder) = path[1:3]
    if kind == "for_statement":
        return source.data[holder.start : access.start].split()[-1:] == [b"for"]
    return kind in _HOLDS_TARGETS or ("assignment" in kind and holder.start == access.start)


def quoted_member(source: Source, module: Span) -> Span | None:
    """`name` in `patch.object(module, "name")`."""
    return Span(*found.span(1)) if (found := _QUOTED_MEMBER.match(source.data, module.end)) else None


def qualifiers(source: Source, name: str) -> set[tuple[str, ...]]:
    """`a` and `b` in `a.b.name` and in `a.b, "name"`."""
    return {chain for span in occurrences(source, name) if (chain := qualifier_at(source, span.start))}


def qualifier_at(source: Source, offset: int) -> tuple[str, ...]:
    is_quoted = source.data.endswith((b'"', b"'"), 0, offset)
    lead = before(source, offset) if is_quoted else source.data[max(0, offset - 200) : offset]
    if not (found := _QUALIFIER_BACKWARDS.match(lead[::-1])):
        return ()
    return tuple(re.findall(r"[\w$]+", found[1][::-1].decode(errors="replace"))) or ("",)


def qualified_strings(source: Source, facts: Facts, module: str, name: str) -> Iterator[tuple[Span, Span]]:
    """The module and the name in `"module.name"`, `module:name` and a quoted `from module import name`."""
    pattern = rb"(?<![\w./\\-])(%s)(?:[.:]| import )(%s)(?![\w/-])" % (re.escape(module.encode()), name.encode())
    for found in re.finditer(pattern, source.data):
        if may_be_loaded(source, facts, found.start()):
            yield Span(*found.span(1)), Span(*found.span(2))


def may_be_loaded(source: Source, facts: Facts, offset: int) -> bool:
    """Whether a dotted name may be looked up: in a program's strings and doctests, or anywhere in another file."""
    if family_of(source.path) not in ("python", "javascript", "go", "c"):
        return True
    is_quoted = bool(facts.string_at(offset)) or ">>> " in source.line_text(source.line_of(offset))
    return is_quoted and not facts.in_code(offset)


def as_pattern(module: str) -> bytes:
    """How a regular expression starts the name of something in it."""
    return re.escape(f"{module}.").encode()


def holds_pickle(source: Source, module: str, name: str) -> bool:
    """In the text of an old protocol, or the escapes of a new one."""
    pattern = rb"%s(?:\r?\n|\\n|\\x94\\x8c(?:\\x\w\w|\\?.))%s(?:\r?\n|\\)" % (re.escape(module.encode()), name.encode())
    starts = (found.start() for found in re.finditer(pattern, source.data))
    return any(_PICKLED_GLOBAL.search(source.data, max(0, start - 8), start) for start in starts)


def continues(source: Source, name: Span) -> bool:
    """Whether a member of it is meant, as in `a.name.b`."""
    return re.compile(rb"\.\w").match(source.data, name.end) is not None


def registers(symbol: Symbol) -> bool:
    """Whether a decorator makes it known somewhere, which happens only if its file is loaded."""
    return any(_REGISTERS.search(decorator.name) for decorator in symbol.decorators)


def members_of_this(source: Source, name: str) -> list[Span]:
    return [span for span in occurrences(source, name) if source.data.endswith(b"this.", 0, span.start)]


def looks_itself_up(source: Source, name: str) -> bool:
    """Whether a module's code may read one of its names from the module as an object, or in a string that it runs."""
    if family_of(source.path) == "javascript":
        return bool(members_of_this(source, name))
    is_run = (name.encode() in hit.match[0] for hit in hits(_RUNS_A_STRING, source))
    return shows(_OWN_MODULE, source) or any(is_run) or _is_key_of_globals(source, name)


def _is_key_of_globals(source: Source, name: str) -> bool:
    quoted = rb"""["']%s["']""" % re.escape(name.encode())
    return shows(rb"globals\(\)(?:\[|\.get\()%s|%s (?:not )?in globals\(\)" % (quoted, quoted), source)


def patched_together(source: Source, module: str, name: str) -> Iterator[int]:
    """Where `patch.multiple(module, name=…)` starts."""
    pattern = rb"""patch\.multiple\(["']?(?:\w+\.)*%s["']?,[^)]*?\b%s *=""" % (os.fsencode(module), name.encode())
    return (at.span.start for at in places(pattern, source)) if source.holds(b"patch.multiple(") else iter(())


def bare_words(source: Source, facts: Facts, name: str) -> list[Span]:
    """Where it stands in code, other than as a member."""
    return [span for span in occurrences(source, name) if facts.in_code(span.start) and not is_member(source, span)]


def free_name(source: Source, facts: Facts, wanted: str) -> str:
    language = language_of(source.path)

    def is_free(name: str) -> bool:
        return bool(language and is_legal_name(language, name)) and not bare_words(source, facts, name)

    longer = f"{wanted}_module" if language and language.dotted else f"{wanted}Module"
    names = (wanted, longer, *(f"module{number}" for number in range(1, 100)))
    return next(filter(is_free, names))


def remark(source: Source, line: Span) -> str:
    """The comment after the bracket that opens a list of names, such as `# noqa`."""
    return found[1].decode(errors="replace") if (found := _REMARK.search(source.data, *line)) else ""


def spaced(comment: str) -> str:
    """As it goes at the end of a line."""
    return f"  {comment}" if comment.startswith("#") else f" {comment}"


def follows(at: Location, word: str) -> bool:
    """Whether the name comes after that word, as in `module.name`."""
    before = at.source.data[max(0, at.span.start - 200) : at.span.start]
    return re.search(rb"%s(?:[.:]|['\"]? import .*)\Z" % re.escape(word.encode()), before) is not None


def is_optional(statement: Location) -> bool:
    """Whether the import may fail: it is tried, and is not itself what is done when another has failed."""
    is_fallback = any(kind == "except_clause" for kind, _ in node_path(statement.source, statement.span.start))
    return is_attempted(*statement) and not is_fallback


def is_of_import(at: Location) -> bool:
    """`name` in `require("./a").name`."""
    return any(one.first.form in ("inline", "require") and one.first.name == at.text for one in statements(at.source))
