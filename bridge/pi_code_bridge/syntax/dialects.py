"""How each language writes parameters and arguments."""

import builtins
import sys
from dataclasses import dataclass, replace

from ..workspace.languages import language_of
from .nodes import words


@dataclass(frozen=True)
class Dialect:
    function: str  # a function named `_f`, with %s for its parameters
    statement: str  # a file in which %s is an expression
    keyword: str = ""  # joins an argument's keyword to its value, where there are keywords
    omitted: str = ""  # the argument that asks for a parameter's default
    no_parameters: str = ""
    type_access: str = ""  # stands between a type and its method, where that differs from an instance's
    marks_optional: bool = False  # a declaration without a body has `name?` for a default
    declares_default_once: bool = False  # in the prototype, if there is one
    names_all_or_none: bool = False
    picks_overload: bool = False  # overloads are different functions
    orders_defaults: bool = False  # a required parameter cannot follow an optional one
    reflection: tuple[str, ...] = ()  # names through which a body sees its parameters as a whole
    pure: tuple[str, ...] = ()  # functions that change nothing
    pure_library: str = "(?!)"  # matches the standard library's functions and methods that change nothing
    orders_reads: bool = True  # an argument without a call is evaluated in its turn among those with one
    moves: bool = False  # passing a variable can end its life
    constructs_implicitly: bool = False  # as in conversions and members' initializers
    has_references: bool = False  # assigning to a parameter can change the caller's variable
    # Where any object with the right methods will do: those that the standard library calls, each with a number of
    # arguments that it passes. None where types must say what they implement.
    protocols: tuple[tuple[int, frozenset[str]], ...] | None = None
    predeclared: frozenset[str] | None = None  # None: not known
    standard_modules: frozenset[str] = frozenset()  # those that are imported by their own name
    documents: str = ""  # finds the lines of a doc comment that describe the parameter %s


_TAGGED = (
    r"^[ \t]*(?:\*|///?)[ \t]*[@\\]param(?:\[\w+\])?[ \t]+(?:\{.*\}[ \t]*)?\[?%s\b(?:(?!\*/).)*\n"
    r"(?:[ \t]*\*[ \t]+(?![@\\])\S(?:(?!\*/).)*\n)*"
)
_FIELD = r'^([ \t]*):(?:param|type)[ \t]+(?:[^:\n]+[ \t])?%s:(?:(?!""").)*\n(?:\1[ \t]+\S(?:(?!""").)*\n)*'
_JAVASCRIPT = Dialect(
    "class _ { _f(%s\n) {} }",
    "_ = %s\n;",
    omitted="undefined",
    reflection=("arguments",),
    protocols=((0, words("next return")), (1, words("throw handleEvent")), (2, words("then"))),
    pure=("String", "Number", "Boolean", "BigInt", "Symbol"),
    pure_library=r"""(?x) Math\.(?!random)\w+ | Object\.(keys|values|entries) | JSON\.\w+ | Array\.isArray
    | parse(Int|Float) | Date | RegExp | Error
    | (?s:.*)\.(slice|substring|trim\w*|split|join|concat|to(Lower|Upper)Case|toString|toFixed
    |char(Code)?At|(last)?[iI]ndexOf|includes|(starts|ends)With|repeat|pad(Start|End)|get(Time|UTC\w+)|has)""",
    documents=_TAGGED,
)
_TYPESCRIPT = replace(_JAVASCRIPT, marks_optional=True)
_C = Dialect("void _f(%s\n) {}", "void _() { _(%s\n); }", no_parameters="void", pure=("strlen",), documents=_TAGGED)
_CPP = replace(
    _C,
    no_parameters="",
    declares_default_once=True,
    picks_overload=True,
    orders_defaults=True,
    has_references=True,
    constructs_implicitly=True,
)
_DIALECTS = {
    "python": Dialect(
        "def _f(%s\n): pass",
        "(%s\n)",
        keyword="=",
        orders_defaults=True,
        reflection=("locals",),
        protocols=(
            (0, words("read readline flush close tell fileno isatty readable writable seekable keys items")),
            (1, words("read readinto write writelines seek")),
        ),
        pure=("len", "str", "repr", "int", "float", "bool", "bytes", "type", "isinstance", "abs", "range", "object"),
        pure_library=r"""(?x) getattr | hasattr | os\.path\.(join|\w+name|split\w*) | math\.\w+
        | (datetime\.)?(date|timedelta) | Decimal | Path
        | (?s:.*)\.(lower|upper|[lr]?strip|r?split|format|encode|(starts|ends)with|keys|values|items)""",
        predeclared=frozenset(dir(builtins)),
        standard_modules=sys.stdlib_module_names,
        documents=_FIELD,
    ),
    "javascript": _JAVASCRIPT,
    "typescript": _TYPESCRIPT,
    "tsx": _TYPESCRIPT,
    "component": _TYPESCRIPT,
    "go": Dialect(
        "package _p\nfunc _f(%s) {}\n",
        "package _p\nvar _ = _f(%s)\n",
        names_all_or_none=True,
        orders_reads=False,
        pure_library=r"(strings|utf8|unicode|math)\.\w+|strconv\.(?!Append)\w+|fmt\.(Sprint\w*|Errorf)|errors\.New",
        standard_modules=words("bufio bytes context errors fmt io log math os regexp strings sync testing time"),
        pure=("len", "cap", "make", "new", "string", "byte", "rune", "int", "int32", "int64", "uint", "float64"),
    ),
    "rust": Dialect(
        "fn _f(%s\n) {}", "fn _f() { _g(%s\n); }", type_access="::", moves=True, pure=("Some", "Ok", "Err")
    ),
    "java": Dialect(
        "class A { void _f(%s\n) {} }", "class A { void f() { g(%s\n); } }", picks_overload=True, documents=_TAGGED
    ),
    "c": _C,
    "cpp": _CPP,
    "header": _CPP,
}


def dialect_of(path: str) -> Dialect | None:
    language = language_of(path)
    return _DIALECTS.get(language.grammar if language.host else language.name) if language else None
