"""What the text right beside a name says about it. Nothing here parses, so it suits every match in a project."""

import re
from collections import Counter

from ..core.source import Source, Span
from ..core.symbols import Symbol
from ..workspace.languages import family_of, language_of
from .conventions import conventions_of
from .extract import node_path
from .names import occurrences
from .parsing import parse
from .unwrapping import after, before, hits, shows

_CALLED = re.compile(rb"(?:(?:::)?<[^()\n]{0,200}>|!|\?\.)?\(")
_ASSIGNED = re.compile(rb"\s*=(?!=)|:[^=\n]+=(?!=)")
_GIVEN_A_LITERAL = re.compile(rb"""\s*=\s*(?:[Tt]rue|[Ff]alse|None|null|\d+|\[\]|\{\}|""|'');?[ \t]*\r?\n""")
_ADDED_TO = re.compile(rb"\[\s*[^\n=]*\s*\]\s*=(?!=)|\.(\w+)\(")
_KEYED = re.compile(rb"\s*:[ \t]*[^\s#]")
_DOTTED = re.compile(rb"[A-Za-z_$][\w$]*+(?:\.[\w$]++)*+(?!\()")
_RECEIVER = re.compile(rb"(?<!\w)(\w++)(?:\([^()]*+\))?\s*+(?:\??\.|->)\Z")
_EXTERN = re.compile(rb"\bextern\s[\w\s*,]*\Z")
_IS_READ = re.compile(rb"\.\w|->\w")
_DEREFERENCED = re.compile(
    rb"\[|\.(?!__|call\b|apply\b|bind\b|name\b|length\b|assert_|call_|called|mock|return_value|side_effect)\w"
)
_TYPE_KEYWORD = re.compile(rb"any|bigint|boolean|never|number|object|string|symbol|unknown")
_ASSIGNED_OVER = re.compile(
    rb"Object\.assign\((?:new (\w+)\([^()]*\)|(this|\w+(?=\.prototype))(?:\.prototype)?),\s*+(?!\{)"
)
_ALIGNMENT = 40  # spaces around an equals sign
_SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_SOFT_KEYWORD = re.compile(rb"is|as|of|from|type|get|set|infer|satisfies|asserts|declare|namespace|module")
WORD = re.compile(rb"[\w$\x80-\xff]+")


def is_called(source: Source, name: Span) -> bool:
    return _CALLED.match(source.data, name.end) is not None


def calls_a_method(source: Source, name: Span) -> bool:
    """As in Java, where a call never means a variable of that name."""
    language = language_of(source.path)
    return bool(language and language.methods_apart and language.implicit_self) and is_called(source, name)


def is_member(source: Source, name: Span) -> bool:
    """After `.` or `->`, but not after a range or spread, nor as the precision in Rust's `{:.name$}`."""
    data = source.data
    is_after = data.endswith((b".", b"->"), 0, name.start) and not data.endswith(b"..", 0, name.start)
    if is_after:
        return not data.startswith(b"$", name.end)
    # Go puts the dot at the end of the line before.
    may_continue = data.endswith(b"\t", 0, name.start) and source.path.endswith(".go")
    return may_continue and before(source, name.start).endswith(b".")


def names_package(source: Source, span: Span) -> bool:
    """It stands in the line that says which package the file is of."""
    start = source.data.rfind(b"\n", 0, span.start) + 1
    return re.fullmatch(rb"package [\w.]*", source.data[start : min(span.start, start + 200)]) is not None


def is_method_reference(source: Source, name: Span) -> bool:
    """As in Java's `this::name`."""
    return source.data.endswith(b"::", 0, name.start)


def is_qualified(source: Source, name: Span) -> bool:
    return is_member(source, name) or source.data.endswith(b"::", 0, name.start)


def is_behind_a_mark(source: Source, name: Span) -> bool:
    """Ruby's `@name` and the end of PHP's `Shop\\Name`, which no other name in scope can hide."""
    mark = {"ruby": b"@", "php": b"\\"}.get(family_of(source.path) or "")
    return mark is not None and source.data.endswith(mark, 0, name.start)


def is_dereferenced(source: Source, name: Span) -> bool:
    """`name.other` or `name[0]`, apart from the members that every function has."""
    return _DEREFERENCED.match(source.data, name.end) is not None


def is_hash_private(source: Source, name: Span) -> bool:
    """It is only the end of a script's `#name`, which is another name."""
    return source.data.endswith(b"#", 0, name.start) and source.path.endswith(_SCRIPTS)


def is_optional(source: Source, member: Span) -> bool:
    return source.data.startswith(b"?", member.end)


def is_async(source: Source, name: Span) -> bool:
    return b"async " in source.data[source.line_span(source.line_of(name.start)).start : name.start]


def is_assigned(source: Source, name: Span) -> bool:
    """Also as a keyword or key."""
    if _ASSIGNED.match(source.data, name.end):
        return True
    if is_member(source, name):
        return False
    starts_line = not source.data[source.data.rfind(b"\n", 0, name.start) + 1 : name.start][-200:].strip()
    return bool(_KEYED.match(source.data, name.end)) or (starts_line and source.data.startswith(b":", name.end))


def is_given_a_literal(source: Source, name: Span) -> bool:
    return _GIVEN_A_LITERAL.match(source.data, name.end) is not None


def may_bind(source: Source, name: str, members: bool = False) -> tuple[Span, ...]:
    """At least the places that give a variable of this name a value or a type; with `members`, an attribute too."""
    spans = (span for span in occurrences(source, name) if not _IS_READ.match(source.data, span.end))
    return tuple(span for span in spans if members or not is_member(source, span))


def may_assign(source: Source, name: str, within: Span | None = None) -> bool:
    """True at least where an attribute of this name is assigned, annotated, or bound by `as` or `for`."""
    pattern = rb"%s\b(?:[\w\s,.*)\]]*?(?:=(?!=)|\sin\s)|\s*[:,)]?\s*:)" % re.escape(name.encode(errors="replace"))
    return re.compile(pattern).search(source.data, *(within or ())) is not None


def may_store(source: Source, name: Span) -> bool:
    """True at least where another object's member of this name is set, or a collection of this name is added to."""
    if _ASSIGNED.match(source.data, name.end):
        return is_member(source, name) and not source.data.endswith((b"self.", b"this."), 0, name.start)
    adding = _ADDED_TO.match(source.data, name.end)
    return bool(adding and (not adding[1] or adding[1].decode() in conventions_of(source.path).adders))


def is_own_keyword(source: Source, name: Span) -> bool:
    """The value in `name=name`."""
    return source.data.endswith(source.data[name.start : name.end] + b"=", 0, name.start)


def is_attachment(source: Source, name: Span) -> bool:
    """`x.name = name`, `x.name = wrap(name)`, or `name = name` in a class."""
    word = re.escape(source.data[name.start : name.end])
    is_field = source.data.endswith((b"    ", b"\t"), 0, name.start)
    assigned = re.fullmatch(rb"\s*=\s*(?:\w+\()?%s\)?[ \t;]*" % word, after(source, name.end))
    return assigned is not None and (is_member(source, name) or (is_field and b"(" not in assigned[0]))


def receiver_name(source: Source, member: Span) -> str:
    """`cart` in `self.cart.total` and `cart().total`."""
    found = _RECEIVER.search(source.data, max(0, member.start - 60), member.start)
    return found[1].decode() if found else ""


def members_used(source: Source, receiver: str, within: Span) -> set[str]:
    used = re.compile(rb"\b%s(?:\??\.|->)(\w+)" % re.escape(receiver.encode()))
    return {name.decode() for name in used.findall(source.data, *within)}


def calls_its_base(source: Source, method: Symbol) -> bool:
    name = re.escape(method.name.encode(errors="replace"))
    return source.holds(b"super") and shows(rb"\bsuper(?:\([^()]*\))?\.%s\(" % name, source, method.span)


def is_iterated(source: Source, variable: str, within: Span) -> bool:
    looped = rb"\bfor [\w, ()]+ in (?:(?:enumerate|zip|reversed)\()?%s(?![\w.[(])" % re.escape(variable.encode())
    return shows(looped, source, within)


def collections_holding(source: Source, member: Span, within: Span) -> list[list[str]]:
    """The attributes that the receiver comes out of, as `self.steps` in `for step in self.steps: step.run()`."""
    found = re.findall(rb"(\w*(?:\.\w+)+)\[[^][]*\]\.$", before(source, member.start)[-80:])
    if not found and (name := re.escape(receiver_name(source, member).encode())):
        looped = rb"\bfor [\w, ]*\b%s in (?:\w*\()*(\w+(?:\(\))?(?:\.\w+)+)" % name
        taken = rb"\b%s *= *(\w+\.\w+)(?:\[|\.(?:get|pop)\()" % name
        found = [hit.match[1] for pattern in (looped, taken) for hit in hits(pattern, source, within)]
    return [one.decode().split(".") for one in found]


def has_type_test(source: Source, receiver: str, within: Span) -> bool:
    """As in `isinstance(receiver, A)`, `receiver instanceof A` and `match receiver:`."""
    name = re.escape(receiver.encode())
    test = rb"\b(?:isinstance|issubclass|assertIsInstance|type)\([\w.]*\b%s\b|\b%s instanceof\b|\bmatch %s:"
    return shows(test % (name, name, name), source, within)


def classes_given_to(source: Source, variable: str, within: Span) -> list[list[str]]:
    """As in Python's `copy.__class__ = Cart`. What is no dotted name is empty."""
    if source.data.find(start := f"{variable}.__class__".encode(errors="replace"), *within) < 0:
        return []
    giving = rb"\b%s *=(?!=) *(?:type\((self)\)|([\w.]+))?(\S?)" % re.escape(start)
    given = (hit.match.groups(b"") for hit in hits(giving, source, within))
    return [[] if rest or not (own or name) else (own or name).decode().split(".") for own, name, rest in given]


def dotted_names(source: Source, span: Span) -> list[tuple[int, list[str]]]:
    """Those that are not called, each with its offset."""
    return [(found.start(), found[0].decode().split(".")) for found in _DOTTED.finditer(source.data, *span)]


def may_import(source: Source, module: str) -> bool:
    word = module.encode(errors="replace")
    statement = rb"^[ \t]*(?:from |import [\w., ]*?)\b%s\b" % re.escape(word)
    return source.holds(word) and re.search(statement, source.data, re.MULTILINE) is not None


def is_only_a_key(source: Source, name: Span) -> bool:
    """It names a script's member and no variable, so it may be a word of the language."""
    is_script = family_of(source.path) == "javascript"
    return is_script and node_path(source, name.start)[:1] == [("property_identifier", name)]


def is_initialized_field(source: Source, name: Span) -> bool:
    """The first `size` in C++'s `Cart(int size) : size(size) {}`."""
    is_likely = source.data.startswith((b"(", b"{"), name.end) and family_of(source.path) == "c"
    return is_likely and [kind for kind, _ in node_path(source, name.start)[1:2]] == ["field_initializer"]


def names_destructor(source: Source, name: Span) -> bool:
    """If the name is a type's: `~Cart()` in C++ and C#."""
    return source.data.endswith(b"~", 0, name.start) and family_of(source.path) in ("c", "csharp")


def is_extern(source: Source, name: Span) -> bool:
    """C's `extern int name;`, which even in a function is the global."""
    return _EXTERN.search(source.data, max(0, name.start - 200), name.start) is not None


def is_defined_by_macro(source: Source, name: Span) -> bool:
    """For a name that the outline lacks: Rust's `fn name` among a macro's tokens."""
    return source.path.endswith(".rs") and source.data.endswith(b"fn ", 0, name.start)


def words_in(source: Source, span: Span) -> list[Span]:
    return [Span(*word.span()) for word in WORD.finditer(source.data, *span)]


def word_counts(source: Source, span: Span | None = None) -> Counter[str]:
    return Counter(map(source.text, words_in(source, span or Span(0, len(source.data)))))


def is_object_key(source: Source, name: Span) -> bool:
    """As in JavaScript's `{ name }`, `{ name: 1 }` and `{ name() {} }`."""
    kinds = [kind for kind, _ in node_path(source, name.start)[:3]]
    return "object" in kinds[1:] and kinds[0].endswith("property_identifier")


def objects_assigned_over(source: Source) -> list[tuple[int, str]]:
    """`this`, or a class, in each `Object.assign` of what is not written out there. Each comes with its offset."""
    return [(hit.at().span.start, (hit.match[1] or hit.match[2]).decode()) for hit in hits(_ASSIGNED_OVER, source)]


def is_merged(source: Source, variable: str) -> bool:
    """As in `{ ...variable, ...others }` and `Object.assign({}, variable, others)`."""
    merging = rb"(?:\.\.\.|Object\.assign\((?:\{\},)?\s*)[\w.]*\b%s," % re.escape(variable.encode())
    return shows(merging, source)


def is_attempted(source: Source, statement: Span) -> bool:
    """It stands in a `try`, as the import of an optional module does."""
    return any(kind == "try_statement" for kind, _ in node_path(source, statement.start))


def is_type_key(source: Source, name: Span) -> bool:
    """As in TypeScript's `x: { name: string }`."""
    return any(kind.endswith("_signature") for kind, _ in node_path(source, name.start)[1:2])


def is_parameter_of_a_type(source: Source, name: Span) -> bool:
    """As in TypeScript's `(name: string) => void`."""
    return [kind for kind, _ in node_path(source, name.start)[2:4]] == ["formal_parameters", "function_type"]


def is_asserted(source: Source, name: Span) -> bool:
    """A TypeScript type that a value is said to have, as in `data as User` and `await get<User[]>(url)`."""
    kinds = [kind for kind, _ in node_path(source, name.start)[1:5] if kind != "array_type"]
    return kinds[:1] == ["as_expression"] or kinds[:2] == ["type_arguments", "call_expression"]


def is_type_keyword(source: Source, name: Span) -> bool:
    """As `string` in TypeScript's `Set<string>` and `is` in `x is Cart`, which no function of that name hides."""
    if _SOFT_KEYWORD.fullmatch(source.data, *name) and source.path.endswith(_SCRIPTS):
        is_read = any(kind != "ERROR" for kind, _ in node_path(source, name.start)[:1])
        language = language_of(source.path)
        token = parse(source, language).root.descendant_for_byte_range(*name) if language and is_read else None
        return token is not None and not token.is_named and token.byte_range == name
    path = node_path(source, name.start) if _TYPE_KEYWORD.fullmatch(source.data, *name) else []
    is_bigint = source.text(name) == "bigint"  # which the grammar takes for a name
    return ("type_identifier" if is_bigint else "predefined_type", name) in path


def is_in_own_value(source: Source, variable: Symbol, offset: int) -> bool:
    """As in `name = name`, and a Python class's `name = wrap(name)`: it is looked up before the variable exists."""
    name, language = variable.name_span, language_of(source.path)
    if variable.kind == "field" and language and language.class_scope and not is_member(source, name):
        return name.end < offset < variable.span.end
    return name.end < offset <= name.end + _ALIGNMENT and source.data[name.end : offset].strip() == b"="


def is_unconditional(source: Source, definition: Symbol) -> bool:
    """At the top of a Python file, and in no branch."""
    return source.line_span(source.line_of(definition.span.start)).start == definition.span.start
