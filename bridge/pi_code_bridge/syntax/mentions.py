"""What a mention of a function or class that is no call can lead to."""

import re

from tree_sitter import Node

from ..core.source import Location, Source, Span
from ..workspace.languages import family_of
from .embedded import code_language
from .modules.text import is_field, parts_of, text_of
from .nodes import node_at, outwards, words
from .unwrapping import after

_MEMBERS = words("attribute member_expression")
_ASSIGNMENTS = words("assignment assignment_expression")
_NO_FUNCTIONS = words("none null undefined true false")
_NAMING = words("""export_specifier export_statement type_query using_declaration delete_statement not_operator
    comparison_operator""")
_AWAITING = words("await_expression parenthesized_expression")
_KEEPING = words("expression_statement member_expression variable_declarator type_query")
_CASTS = words("as_expression satisfies_expression non_null_expression parenthesized_expression")
_LOOKING_IN = words("member_expression subscript_expression nested_type_identifier nested_identifier for_in_statement")
_ASKING_FOR_KEYS = words("keys getOwnPropertyNames hasOwn freeze spyOn expect")
_TYPES = words("type type_annotation class_heritage")
_TYPE_PLACES = _MEMBERS | words("subscript except_clause as_pattern nested_type_identifier dotted_name")
_TESTING_OPERATORS = words("! typeof == != === !== instanceof")
_PYTHON_TESTS = words("""callable hasattr super isinstance issubclass iscoroutinefunction assertIs assertIsNot
    assertIsInstance assertNotIsInstance""")
_SCRIPT_TESTS = words("""toBeInstanceOf toThrow toThrowError toBe toEqual toStrictEqual strictEqual instanceOf
    instanceof""")
_ONLY_LOOKED_AT = re.compile(
    rb"\s*(?:\.not)?\.(?:toBe\w*(?<!With)|to(?:Strict)?Equal|toHaveBeenCalled(?:Once|Times)?|to\.(?:be\.an?|equal))\("
)
_EXPECTS_AN_ERROR = re.compile(r"assert(Raises|Warns)\w*|raises|warns")
_ANY_TYPE_ERROR = re.compile(rb"with [\w.]*[rR]aises\(TypeError\):")
_PLAIN_MEMBERS = words("""__name__ __qualname__ __module__ __doc__ name cache_clear cache_info return_value called
    call_count assert_called assert_called_once assert_not_called reset_mock""")
_MOCKS = re.compile(r"([\w.]+\.)?(Magic|Async)?Mock|(jest|vi)\.fn")
_CALLBACKS = {
    1: words("then catch finally addEventListener removeEventListener requestAnimationFrame queueMicrotask"),
    2: words("sort toSorted"),
    3: words("map flatMap filter forEach find findIndex some every"),
}
_PATCHES = words("patch object spyOn")
_AN_ERROR = r"\s*=\s*[\w.]*(Error|Exception|Exit|Interrupt)\b"
_MOCK_SETTINGS = rf"(return_value|autospec|create)\s*=(?!=)|side_effect{_AN_ERROR}"
_SEES_ARGUMENTS = re.compile(
    rb"_with\b|assert_(any|has)_|(call|await)_args|_calls\b|CalledWith|mockImplementation|\.mock\.\w*[cC]all"
    rb"|side_effect(?!%s)" % _AN_ERROR.encode()
)


def is_inert(source: Source, name: Span) -> bool:
    """It is exported, tested, asked for its name, or replaced by a mock that takes any arguments."""
    return is_inert_node(source, node_at(source, name))


def is_inert_node(source: Source, node: Node) -> bool:
    if node.type in ("comment", "predefined_type"):
        return True
    while (parent := node.parent) and _stands_for(parent, node):
        node = parent
    if not parent:
        return False
    if parent.type in _NAMING or _is_tested(source, parent, node) or _is_exported(source, parent, node):
        return True
    if _is_required(source, node) or _is_ruled_out(source, node):
        return True
    if parent.type in _MEMBERS:
        return _is_plain_member(source, parent)
    is_keyword = parent.type == "keyword_argument" and is_field(parent, "name", node)
    if is_keyword or (parent.type in _ASSIGNMENTS and is_field(parent, "left", node)):
        value = parent.child_by_field_name("value" if is_keyword else "right")
        return (value is not None and value.type in _NO_FUNCTIONS) or _is_plain_mock(source, value)
    if parent.type not in ("argument_list", "arguments") or not (call := parent.parent):
        return False
    callee, arguments = callee_name(source, call), parts_of(parent)
    if callee in _PATCHES and node.type == "string":
        later = arguments[arguments.index(node) + 1 :]
        return _are_settings(source, later) and not _SEES_ARGUMENTS.search(source.data, *_patched(call).byte_range)
    if family_of(source.path) != "python":
        return callee in _SCRIPT_TESTS or (
            callee == "expect" and bool(_ONLY_LOOKED_AT.match(source.data, call.end_byte))
        )
    return callee in _PYTHON_TESTS or (node == arguments[0] and bool(_EXPECTS_AN_ERROR.fullmatch(callee)))


def hands_out_members(script_object: Location) -> bool:
    """It is spread, passed or stored as a whole. One that is taken apart, or gives its keys, names what it uses."""
    node = node_at(*script_object)
    while node.parent and node.parent.type in _CASTS:
        node = node.parent
    if not (parent := node.parent) or parent.type in _LOOKING_IN or node.type == "property_identifier":
        return False
    if (variable := parent.child_by_field_name("name")) and variable.type == "object_pattern":
        return any(part.type == "rest_pattern" for part in parts_of(variable))
    is_only_asked = _given_to(script_object.source, node) in _ASKING_FOR_KEYS
    return not (is_only_asked or is_inert_node(script_object.source, node))


def lists_values(script_object: Location) -> bool:
    return _given_to(script_object.source, node_at(*script_object)) in ("values", "entries")


def _given_to(source: Source, argument: Node) -> str:
    listed = argument.parent
    return callee_name(source, listed.parent) if listed and listed.parent and listed.type == "arguments" else ""


def expects_a_type_error(source: Source, call: Span) -> bool:
    """It stands in `with raises(TypeError):`, which does not look at the message."""
    statement = next((one for one in outwards(node_at(source, call)) if one.type == "with_statement"), None)
    return statement is not None and _ANY_TYPE_ERROR.match(after(source, statement.start_byte)) is not None


def is_handed_on(source: Source, imported: Span) -> bool:
    """The value of `import(…)` or `require(…)` is called, returned or passed, and not read or stored on the spot."""
    node = node_at(source, imported)
    holder = next((one for one in outwards(node) if one != node and one.type not in _AWAITING), None)
    return node.type == "call_expression" and holder is not None and holder.type not in _KEEPING


def only_names_type(source: Source, name: Span) -> bool:
    """As a base, in an annotation or an `except`, or before a member: nothing is constructed through it."""
    if not (language := code_language(source)) or language.patterns:
        return False
    node = node_at(source, name)
    while (parent := node.parent) and (_stands_for(parent, node) or parent.type == "tuple"):
        node = parent
    if node.type == "type_identifier":
        return True
    around = [one.type for one in outwards(node.parent)]
    if (
        around[:2] == ["subscript", "assignment"]
        and parent
        and parent.parent
        and is_field(parent.parent, "left", parent)
    ):
        return is_field(parent, "value", node)  # as a key, it is stored
    call = next((one for one in outwards(node.parent) if one.type not in ("argument_list", "keyword_argument")), None)
    if call and call != parent and callee_name(source, call) in ("TypeVar", "NewType"):
        return True
    if around[:1] == ["arguments"] and "class_heritage" in around:  # as in `extends Mixin(Base)`
        return is_inert_node(source, node)
    is_base = around[:2] == ["argument_list", "class_definition"]
    return (
        is_base
        or not _TYPE_PLACES.isdisjoint(around[:1])
        or not _TYPES.isdisjoint(around)
        or is_inert_node(source, node)
    )


def arguments_to_callback(source: Source, name: Span) -> int | None:
    """How many JavaScript's own library passes to a function that is handed to it here."""
    node = node_at(source, name)
    while (parent := node.parent) and _stands_for(parent, node):
        node = parent
    call = parent.parent if parent and parent.type == "arguments" else None
    return next((n for n, names in _CALLBACKS.items() if call and callee_name(source, call) in names), None)


def is_plain_callback(source: Source, name: Span) -> bool:
    """A bare name is all that `map`, `then` or the like is given, so a function that calls it would do as well."""
    node = node_at(source, name)
    is_alone = node.type == "identifier" and node.parent is not None and parts_of(node.parent) == [node]
    callee = _given_to(source, node)
    return is_alone and not callee.endswith("Listener") and any(callee in names for names in _CALLBACKS.values())


def callee_name(source: Source, call: Node) -> str:
    return text_of(source, call.child_by_field_name("function")).rpartition(".")[2]


def _stands_for(parent: Node, node: Node) -> bool:
    is_last_name = parent.type in _MEMBERS and parts_of(parent)[-1] == node
    return is_last_name or parent.type in ("string", "parenthesized_expression")


def _is_tested(source: Source, parent: Node, node: Node) -> bool:
    operator = text_of(source, parent.child_by_field_name("operator"))
    is_guard = operator in ("and", "&&") and is_field(parent, "left", node)
    return is_guard or operator in _TESTING_OPERATORS or is_field(parent, "condition", node)


def _is_exported(source: Source, parent: Node, node: Node) -> bool:
    """`module.exports = f`, `exports.f = f` and `module.exports = { f }`. A member must keep its name."""
    names = {text_of(source, part).rpartition(".")[2] for part in parts_of(parent)}
    if node.type in _MEMBERS and len(names) > 1 and node != parts_of(parent)[0]:
        return False
    holder = parent.parent if parent.type == "pair" else parent
    assignment = holder.parent if holder and holder.type == "object" else holder
    if not assignment or assignment.type != "assignment_expression":
        return False
    return text_of(source, assignment.child_by_field_name("left")).startswith(("module.exports", "exports."))


def _is_required(source: Source, name: Node) -> bool:
    """`const name = require(…)` and `const { name } = require(…)` at the top of a file, which are imports."""
    name = name.parent if name.parent and name.parent.type == "pair_pattern" else name
    holder = name.parent.parent if name.parent and name.parent.type == "object_pattern" else name.parent
    kinds = [one.type for one in outwards(holder)]
    is_at_top = kinds[::2] == ["variable_declarator", "program"]
    value = holder.child_by_field_name("value") if holder and is_at_top else None
    return value is not None and value.type == "call_expression" and callee_name(source, value) == "require"


def _is_ruled_out(source: Source, name: Node) -> bool:
    """As `save?: never` in a type."""
    annotation = name.next_named_sibling
    types = parts_of(annotation) if annotation and annotation.type == "type_annotation" else []
    return any(text_of(source, one) in ("never", "undefined") for one in types)


def _is_plain_member(source: Source, access: Node) -> bool:
    """`f.__doc__` and `f.alters_data = True`, as against `f.call(…)`."""
    member, parent = text_of(source, parts_of(access)[-1]), access.parent
    is_set = parent is not None and parent.type in _ASSIGNMENTS and is_field(parent, "left", access)
    return member in _PLAIN_MEMBERS or (is_set and member not in ("side_effect", "__defaults__", "__init__"))


def _is_plain_mock(source: Source, value: Node | None) -> bool:
    if not value or not _MOCKS.fullmatch(text_of(source, value.child_by_field_name("function"))):
        return False
    return _are_settings(source, parts_of(value.child_by_field_name("arguments")))


def _are_settings(source: Source, arguments: list[Node]) -> bool:
    return all(re.match(_MOCK_SETTINGS, text_of(source, one)) for one in arguments)


def _patched(patch: Node) -> Node:
    """The code that can look at the mock."""
    around = list(outwards(patch))
    if around[1].type == "with_item":  # which gives it no name
        return patch
    if around[1].type not in ("decorator", "as_pattern"):
        return around[-1]
    return next((one for one in around if one.type in ("decorated_definition", "function_definition")), around[-1])
