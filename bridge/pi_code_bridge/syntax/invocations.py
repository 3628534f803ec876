"""Calls that do not read as a name with its arguments: those in macros, through helpers, and of constructors."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ..core.source import Source, Span
from ..core.usage import Argument, Call
from .dialects import dialect_of
from .expressions import span_of
from .modules.text import is_field, parts_of
from .nodes import node_at, outwards, parsed
from .usage import usage

_TEMPLATE_DEPTH = 5
_ONLY_GROUPING = ("translation_unit", "preproc_if", "preproc_el", "namespace_def", "linkage_", "declaration_list")
_CONSTRUCTOR_REFERENCE = re.compile(rb"(?:<[^;()]*>)?::new\b")
_BRACKETS_AND_STRINGS = re.compile(rb"""[()]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")
_PARTIAL = re.compile(r"(functools\.)?partial")
# Library functions whose result takes the arguments of the function that they are given.
_ADAPTERS = re.compile(r"([\w.]+\.)?(sync_to_async|async_to_sync|database_sync_to_async)")
# Library functions that call one of their arguments with those after it, each with the position of that one.
_RELAYS = {
    re.compile(r"self\.add(Async)?Cleanup|cls\.addClassCleanup|asyncio\.to_thread|atexit\.register"): 0,
    re.compile(r"(?i)[\w.]*(executor|pool)\.submit|\w*stack\.callback"): 0,
    _PARTIAL: 0,
    re.compile(r"(self\.)?assert(Raises|Warns)|(pytest\.)?(raises|warns)"): 1,
    re.compile(r"(self\.)?assert(Raises|Warns)(Regex|Message)"): 2,
}
# Methods of a function, or of its mock, that take its arguments, each with the number of their own before those.
_METHODS = {
    "call": 1,
    "bind": 1,
    **dict.fromkeys(("assert_called_with", "assert_called_once_with", "assert_any_call"), 0),
    **dict.fromkeys(("assert_awaited_with", "assert_awaited_once_with", "assert_any_await"), 0),
}
_OF_A_MOCK = re.compile(
    rb"\.(assert_(not_|any_|has_)?(call|await)\w*|called|(call|await)_(count|args\w*)|mock_calls|return_value|side_effect)\b"
)


class Relayed(NamedTuple):
    call: Call
    leading: tuple[Argument, ...] = ()  # those in its list that are not the function's
    is_partial: bool = False  # whoever gets the result passes the rest


def relayed_call(source: Source, name: Span, around: Iterable[Call]) -> Relayed | None:
    """`f(a)`, from `assertRaises(Error, f, a)`, `f.call(this, a)`, `partial(f, a)` or `sync_to_async(f)(a)`."""
    for outer in around:
        arguments, position = outer.arguments, next((n for r, n in _RELAYS.items() if r.fullmatch(outer.callee)), None)
        if _ADAPTERS.fullmatch(outer.callee) and arguments and arguments[0].span.end == name.end:
            return _adapted(source, name, outer)
        if position is not None and arguments[position:] and arguments[position].span.end == name.end:
            chain, skipped = arguments[position].chain, position + 1
        elif outer.name in _METHODS and outer.name_span.start == name.end + 1 and not source.holds(b"autospec"):
            chain, skipped = (), _METHODS[outer.name]
        else:
            continue
        if skipped <= len(arguments) and not any(one.spread or one.keyword for one in arguments[:skipped]):
            call = _named(source, name)._replace(receiver=chain[:-1], argument_list=outer.argument_list)
            is_partial = outer.name == "bind" or _PARTIAL.fullmatch(outer.callee) is not None
            return Relayed(call._replace(arguments=arguments[skipped:]), arguments[:skipped], is_partial)
    return None


def is_used_as_mock(source: Source, name: Span) -> bool:
    """`send`, in `mailer.send.assert_called()`."""
    return _OF_A_MOCK.match(source.data, name.end) is not None


def _adapted(source: Source, name: Span, adapter: Call) -> Relayed | None:
    made = node_at(source, adapter.argument_list).parent if adapter.argument_list else None
    if not (made and made.parent and is_field(made.parent, "function", made)):
        return None
    call = _named(source, name)._replace(receiver=adapter.arguments[0].chain[:-1])
    return Relayed(_with_arguments(source, call, span_of(parts_of(made.parent)[-1])))


def call_in_macro(source: Source, call: Call) -> Call:
    """With its arguments, where the tokens after its name read as such."""
    tokens = node_at(source, call.name_span).next_sibling
    if not tokens or tokens.type != "token_tree":
        return call
    before = source.text(Span(max(0, call.name_span.start - 2), call.name_span.start))
    return _with_arguments(source, call._replace(callee=before + call.name), span_of(tokens))


def call_in_definition(source: Source, name: Span) -> Call | None:
    """In the body of a C macro, which the grammar leaves unread. None where the macro passes on any number."""
    body = node_at(source, name)
    if body.type != "preproc_arg" or not source.data.startswith(b"(", name.end):
        return None
    depth = 0
    for token in _BRACKETS_AND_STRINGS.finditer(source.data, name.end, body.end_byte):
        depth += {b"(": 1, b")": -1}.get(token[0], 0)
        if not depth:
            listed = Span(name.end, token.end())
            call = _with_arguments(source, _named(source, name), listed)
            return call if call.argument_list and not re.search(r"__VA_|\\\s|#", source.text(listed)) else None
    return None


def initialization(source: Source, name: Span) -> Call | None:
    """A constructor's call that is no call of a name: `type(self)(a)`, `new this(a)`, `Cart cart(a)`, `: Cart(a)`.

    Also Python's `Cart[int](a)`. In `Cart cart;` and `new Cart` its list is an empty span.
    """
    node = node_at(source, name)
    for call in (node, node.parent):
        outer = call.parent if call and call.type == "call" and call.start_byte == name.start else None
        if call and outer and is_field(outer, "function", call) and source.text(name).startswith("type"):
            return _with_arguments(source, _named(source, name), span_of(parts_of(outer)[-1]))
    generic = node.parent.parent if node.parent and node.parent.type == "attribute" else node.parent
    is_generic = generic and generic.type == "subscript" and generic.children[0].end_byte == name.end
    if generic and is_generic and generic.parent and is_field(generic.parent, "function", generic):
        return _with_arguments(source, _named(source, name), span_of(parts_of(generic.parent)[-1]))
    listed, kind = node.next_named_sibling, node.parent.type if node.parent else ""
    is_bare_variable = kind == "declaration" and "identifier" in (node.type, listed and listed.type)
    if is_bare_variable or (kind == "new_expression" and not listed):
        return _named(source, name)._replace(argument_list=Span(name.end, name.end))
    if listed and listed.type in ("init_declarator", "function_declarator"):
        is_variable = listed.type == "init_declarator" or (
            node.parent and node.parent.parent and node.parent.parent.type == "compound_statement"
        )
        listed = parts_of(listed)[-1] if is_variable else None
    if not listed or listed.type not in ("argument_list", "arguments", "parameter_list", "initializer_list"):
        return None
    if node.parent and node.parent.type == "function_declarator":
        return None
    return _with_arguments(source, _named(source, name), span_of(listed))


def is_made_elsewhere(source: Source, name: Span) -> bool:
    """As in `make_unique<Cart>(a)` and `Cart::new`."""
    if _CONSTRUCTOR_REFERENCE.match(source.data, name.end):
        return True
    return any(node.type == "template_function" for node in islice(outwards(node_at(source, name)), _TEMPLATE_DEPTH))


def is_in_damaged_declaration(source: Source, name: Span) -> bool:
    around = [node for node in outwards(node_at(source, name)) if not node.type.startswith(_ONLY_GROUPING)]
    return bool(around) and around[-1].has_error


def _named(source: Source, name: Span) -> Call:
    return Call(source.text(name), source.text(name), name)


def _with_arguments(source: Source, call: Call, listed: Span) -> Call:
    """Reads the list as that of a plain call, in a file of its own."""
    if not (dialect := dialect_of(source.path)):
        return call
    text = b"_call" + source.data[listed.start : listed.end]
    stub = Source(source.path, dialect.statement.encode() % text)
    start = dialect.statement.index("%s") + len(b"_call")
    read = next((one for one in usage(stub).calls if one.name_span.end == start and one.argument_list), None)
    if not read or parsed(stub).broken:
        return call

    def shifted(span: Span) -> Span:
        return Span(span.start + listed.start - start, span.end + listed.start - start)

    arguments = tuple(one._replace(span=shifted(one.span), value=shifted(one.value)) for one in read.arguments)
    return call._replace(arguments=arguments, argument_list=listed)
