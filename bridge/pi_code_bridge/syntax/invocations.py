"""Calls that do not read as a name with its arguments: those in macros, and those of constructors."""

from itertools import islice

from ..core.source import Source, Span
from ..core.usage import Call
from .dialects import dialect_of
from .expressions import span_of
from .modules.text import is_field, parts_of
from .nodes import node_at, outwards, parsed
from .usage import usage

_TEMPLATE_DEPTH = 5


def call_in_macro(source: Source, call: Call) -> Call:
    """With its arguments, where the tokens after its name read as such."""
    tokens = node_at(source, call.name_span).next_sibling
    if not tokens or tokens.type != "token_tree":
        return call
    before = source.text(Span(max(0, call.name_span.start - 2), call.name_span.start))
    return _with_arguments(source, call._replace(callee=before + call.name), span_of(tokens))


def initialization(source: Source, name: Span) -> Call | None:
    """A constructor's call that is no call of a name: `type(self)(a)`, `Cart cart(a)`, `: Cart(a)`."""
    node = node_at(source, name)
    for call in (node, node.parent):
        outer = call.parent if call and call.type == "call" and call.start_byte == name.start else None
        if call and outer and is_field(outer, "function", call) and source.text(name).startswith("type"):
            return _with_arguments(source, _named(source, name), span_of(parts_of(outer)[-1]))
    listed = node.next_named_sibling
    if listed and listed.type in ("init_declarator", "function_declarator"):
        is_variable = listed.type == "init_declarator" or (
            node.parent and node.parent.parent and node.parent.parent.type == "compound_statement"
        )
        listed = parts_of(listed)[-1] if is_variable else None
    if not listed or listed.type not in ("argument_list", "parameter_list", "initializer_list"):
        return None
    if node.parent and node.parent.type == "function_declarator":
        return None
    return _with_arguments(source, _named(source, name), span_of(listed))


def is_made_by_template(source: Source, name: Span) -> bool:
    """As in `make_unique<Cart>(a)`."""
    return any(node.type == "template_function" for node in islice(outwards(node_at(source, name)), _TEMPLATE_DEPTH))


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
