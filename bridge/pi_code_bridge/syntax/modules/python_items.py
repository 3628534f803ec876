"""The top level of a Python module: its definitions, and `__all__`."""

import builtins
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tree_sitter import Node

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ...workspace.paths import is_stub
from ..expressions import span_of
from .editing import add_import, all_imports, statements
from .python_imports import STATEMENTS, header_end, is_for_types
from .python_names import is_export_list, split_words
from .records import WHOLE, Export, Imported, Item
from .text import (
    descendants,
    edited,
    exact_text,
    insertion,
    is_field,
    lines_after,
    parts_of,
    root_of,
    text_of,
    with_comments,
    with_element,
    without_element,
)

BLANK_LINES = 2
BUILT_IN = frozenset(dir(builtins))
HAS_LIVE_BINDINGS = False
ABOUT_ITS_MODULE = re.compile(
    rb"(?<![\w.])(?:__(?:name|package|spec|path)__|__doc__(?! *=[^=])|globals(?=\()"
    rb"|(?<!def )e(?:val|xec)(?=\((?:[^(),]|\((?:[^()]|\([^()]*+\))*+\))*+,?\s*\)))\b"  # with no namespace of its own
)
_UNUSED = "  # noqa: F401"
_DEFINITIONS = ("function_definition", "class_definition")
_TARGET_LISTS = ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target")
_LICENCE = re.compile(r"(?i)copyright|licen[sc]e|coding[:=]")
_FOR_CHECKERS = re.compile(r"# *(mypy:|pyright: *(?!ignore)\w|(ruff|flake8): *noqa|pylint: *(disable=|skip-file))")


@lru_cache(maxsize=16)
def items(source: Source) -> list[Item]:
    found: list[Item] = []
    start = header_end(source)
    for node in parts_of(root_of(source)):
        span = with_comments(source, node, start)
        is_imports = is_for_types(source, node) and all(part.type in STATEMENTS for part in parts_of(node.children[-1]))
        if node.type == "string" and found and found[-1].span.end + 2 >= node.start_byte:  # a variable's docstring
            found[-1] = found[-1]._replace(span=Span(found[-1].span.start, span.end))
        elif node.type not in (*STATEMENTS, "string") and not is_imports:
            names = tuple(dict.fromkeys(_bound(source, node)))
            condition = text_of(source, node.child_by_field_name("condition"))
            is_main = node.type == "if_statement" and "__main__" in condition
            is_guard = node.type in ("try_statement", "if_statement") and _only_imports(node)
            extends = _extended(source, node)
            is_call = node.type == "call"
            found.append(Item(span, node.start_byte, names, extends, False, is_guard, is_main, is_call))
    return found


def _bound(source: Source, node: Node) -> Iterator[str]:
    if node.type in _DEFINITIONS:
        yield text_of(source, node.child_by_field_name("name"))
    elif node.type in STATEMENTS:
        own = (one for one in statements(source) if one.span == span_of(node) and not one.top)
        yield from (entry.imported.local for one in own for entry in one.entries if entry.imported.local)
    elif node.type == "type_alias_statement":
        yield text_of(source, node.children[1]).partition("[")[0]
    elif node.type == "identifier" and node.parent:
        is_target = node.parent.type in ("assignment", "augmented_assignment", "for_statement")
        is_named = node.parent.type == "named_expression" and is_field(node.parent, "name", node)
        if node.parent.type in _TARGET_LISTS or is_named or (is_target and is_field(node.parent, "left", node)):
            yield text_of(source, node)
    elif node.type not in ("lambda", "for_in_clause"):
        for child in node.named_children:
            yield from _bound(source, child)


def defined_for_types(source: Source) -> dict[str, int]:
    """The names that only an `if TYPE_CHECKING` with no `else` defines, each with where that starts."""
    tops = (node for node in parts_of(root_of(source)) if is_for_types(source, node))
    blocks = {node.start_byte for node in tops if not node.child_by_field_name("alternative")}
    running = {name for item in items(source) if item.start not in blocks for name in item.names}
    hidden = (item for item in items(source) if item.start in blocks)
    return {name: item.start for item in hidden for name in item.names if name not in running}


def _only_imports(node: Node) -> bool:
    kinds = {inner.type for inner in descendants(node)}
    return not kinds.isdisjoint(STATEMENTS) and kinds.isdisjoint(("call", "raise_statement", *_DEFINITIONS))


def _extended(source: Source, node: Node) -> str:
    """`a` in `a.b = 1`, `a[b] = 1` and `a.append(1)`."""
    target = node.children[0] if node.type in ("assignment", "augmented_assignment", "call") else node
    if target.type not in ("attribute", "subscript"):
        return ""
    while target.type in ("attribute", "subscript"):
        target = target.children[0]
    return text_of(source, target) if target.type == "identifier" else ""


def _in_export_lists(source: Source, *kinds: str) -> list[Node]:
    tops = (node for node in root_of(source).named_children if is_export_list(source, node))
    return [inner for top in tops for inner in descendants(top) if inner.type in kinds]


def _lists(source: Source) -> list[Node]:
    return _in_export_lists(source, "list", "tuple", "expression_list")


def _word_lists(source: Source) -> list[list[Span]]:
    return [words for string in _in_export_lists(source, "string") if (words := split_words(source, string))]


def exports(source: Source) -> list[Export]:
    strings = (part for listed in _lists(source) for part in parts_of(listed) if part.type == "string")
    entries = (*map(span_of, strings), *(word for words in _word_lists(source) for word in words))
    return [Export(name := source.text(entry).strip("\"'"), name, entry) for entry in entries]


def public_names(source: Source, name: str) -> list[str]:
    """Those under which other files can import it."""
    return [name]


def is_private(source: Source, name: str) -> bool:
    listed = [export.local for export in exports(source)]
    return name not in listed and (name.startswith("_") or bool(listed or _lists(source)))


def is_module(source: Source) -> bool:
    return True


def without_export(source: Source, name: str) -> Source:
    for listed in _lists(source):
        elements = [span_of(part) for part in parts_of(listed)]
        for index, span in enumerate(elements):
            if source.text(span).strip("\"'") == name:
                if listed.type != "list" and len(elements) <= 2:  # a tuple of one needs its comma
                    rest = "".join(f"{source.text(other)}," for other in elements if other != span)
                    return edited(source, [TextEdit(span_of(listed), f"({rest})".encode())])
                return edited(source, [without_element(source, elements, index)])
    for words in _word_lists(source):
        for index, word in enumerate(words):
            if source.text(word) == name:
                start = words[index - 1].end if index else word.start
                end = words[1].start if not index and len(words) > 1 else word.end
                return edited(source, [TextEdit(Span(start, end), b"")])
    return source


def with_export(source: Source, name: str, public: str, like: Source, is_new: bool) -> Source:
    """Any name can be imported. It is listed if `like` lists it, unless a list would hide the file's other names."""
    example = next((export for export in exports(like) if export.local == name), None)
    if not example or any(export.local == name for export in exports(source)):
        return source
    entry = like.text(example.span) if like.text(example.span) != name else f'"{name}"'
    for words in _word_lists(source)[:1]:
        end = words[-1].end
        is_by_comma = re.match(rb"""\s*["']+\.split\(["'](, ?)""", source.data[end : end + 40])
        between = source.data[words[-2].end : words[-1].start] if len(words) > 1 else b" "
        return edited(source, [TextEdit(Span(end, end), (is_by_comma[1] if is_by_comma else between) + name.encode())])
    if lists := _lists(source):
        if elements := [span_of(part) for part in parts_of(lists[0])]:
            quote = source.text(elements[0])[0]
            quote = quote if quote in "'\"" else '"'
            return edited(source, with_element(source, elements, f"{quote}{name}{quote}"))
        return edited(source, [TextEdit(span_of(lists[0]), f"[{entry}]".encode())])
    if not is_new:
        return source
    line = f"__all__ = [{entry}]\n"
    first = items(source)[0]
    if earlier := [one for one in statements(source) if one.span.start < first.start]:
        return edited(source, [lines_after(source, earlier[-1].span.end, "\n" + line)])
    return edited(source, [insertion(source, first.span.start, line + "\n\n")])


def preamble(like: Source) -> str:
    """The comments that each file of the project starts with, and those that tell checkers how to read this one."""
    code = min((item.span.start for item in items(like) if not like.data.startswith(b"__", item.start)), default=0)
    comments = [node for node in root_of(like).named_children if node.type == "comment" and not node.start_point.column]
    header = [node for node in comments if node.end_byte <= header_end(like)]
    kept = header if any(_LICENCE.search(text_of(like, node)) for node in header) else []
    above = (node for node in comments if node not in kept and (node in header or node.end_byte <= code))
    kept += (node for node in above if _FOR_CHECKERS.match(text_of(like, node)))
    return re.sub(r"\A#!.*\n", "", "".join(exact_text(like, span_of(node)).rstrip() + "\n" for node in kept))


def with_settings(source: Source, like: Source, moved: Sequence[Span], is_new: bool) -> Source:
    """With the `__future__` imports under which the moved code was written."""
    is_annotated = any(node.type == "type" for span in moved for node in descendants(root_of(like), span))
    for imported in all_imports(like):
        if imported.module == "__future__" and (is_new or is_annotated or imported.name != "annotations"):
            source = add_import(source, imported)
    return source


def finished(source: Source, before: Source) -> Source:
    return source


def import_of(like: Source, module: str, name: str, local: str, is_type: bool) -> Imported:
    return Imported(module, name, local)


def passed_on(like: Source, module: str, name: str, is_type: bool) -> tuple[Imported, str]:
    """An import by which a file offers another's name as its own, and the comment that goes with it."""
    if any(export.local == name for export in exports(like)):
        return Imported(module, name, name), ""
    if is_stub(like.path):
        return Imported(module, name, name, "public"), ""
    return Imported(module, name, name), _UNUSED


def bare_import(like: Imported, module: str, local: str) -> tuple[Imported, str]:
    """An import for a module's effects, and the comment that goes with it. `local` is a name that is free."""
    return module_import(like._replace(form="import", type_only=False), module, local)[0], _UNUSED


def module_import(like: Imported, module: str, local: str) -> tuple[Imported, str]:
    """An import of a whole module in the manner of another, and the qualifier that it gives."""
    parent, dot, last = module.rpartition(".")
    if like.name == WHOLE and like.local == like.module.partition(".")[0] and not module.startswith("."):
        if local in (last, module.partition(".")[0]):
            return like._replace(module=module, local=module.partition(".")[0]), module
    elif dot and (like.name != WHOLE or module.startswith(".")):
        return like._replace(module=parent if parent.strip(".") else parent + dot, name=last, local=local), local
    return like._replace(module=module, name=WHOLE, local=local), local
