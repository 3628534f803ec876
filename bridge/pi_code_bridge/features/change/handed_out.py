"""Code that hands out a module's names or a type's members as a table. It belongs in a thread."""

import re
from collections.abc import Iterable, Iterator

from ...analysis.inference import Inference, Instance
from ...analysis.mentioning import own_code_with
from ...analysis.namespaces import Module, targets_among
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source
from ...core.symbols import TYPE_KINDS, Target
from ...core.usage import Call, chain_of
from ...syntax.attribute_tables import holder_of_table
from ...syntax.conventions import conventions_of
from ...syntax.literals import keys_read
from ...syntax.subscripts import computed_subscripts
from ...syntax.unwrapping import hits_beside, places
from ...workspace.languages import family_of
from .dispatchers import dispatched_at

_CHANGES_A_TABLE = re.compile(rb"""(?:__dict__|vars\([\w.]+\)|globals\(\))(?:\.update\(|["']?\s*,)""")


def taken_from_a_table(inference: Inference, target: Target) -> Iterator[Location]:
    if not target.symbol.parents and not target.symbol.local:
        yield from _keys(inference, target, target.symbol.name, conventions_of(target.source.path).tables_of_globals)
        yield from _of_namespace(inference, target)
    yield from _served(inference, target)
    yield from dispatched_at(inference, target)


def taken_from_its_frame(inference: Inference, function: Target, variable: str) -> Iterator[Location]:
    return _keys(inference, function, variable, conventions_of(function.source.path).tables_of_locals)


def updates_its_table(inference: Inference, target: Target, source: Source, call: Call) -> bool:
    """As `patch.dict(module.__dict__, …)` and `vars(job).update(…)` do."""
    is_patch, name = call.callee.endswith("patch.dict") and call.arguments, target.symbol.name
    table = source.text(call.arguments[0].value) if is_patch else call.callee.removesuffix(".update")
    if table == "globals()":
        return target in inference.namespaces.in_file(source, name)
    if not (holder := holder_of_table(table.strip("\"'"))):
        return False
    holders = inference.values(source, chain_of(holder.split(".")), call.name_span.start)
    owner = inference.hierarchy.owner(target)
    types = inference.hierarchy.related(owner) if owner else ()
    is_its_object = any(isinstance(one, Instance) and one.type in types for one in holders)
    return is_its_object or any(one is None or target in inference.members(one, name) for one in holders)


def patches_of_table(inference: Inference, module: Source, names: Iterable[str]) -> Iterator[Gap]:
    """A name that is replaced in its module's table is not replaced in another module."""
    for name in names if conventions_of(module.path).introspects else ():
        for target in targets_among(inference.namespaces.in_file(module, name))[:1]:
            yield from gaps_at("patch_is_split", (at.place for at in _updates_naming(inference, target)), name)


def _updates_naming(inference: Inference, target: Target) -> Iterator[Location]:
    for source in own_code_with(inference, target, target.symbol.name):
        if hits_beside([b"patch.dict(", b".update("], _CHANGES_A_TABLE, source):
            spans = inference.catalog.occurrences(source, target.symbol.name)
            for call in inference.catalog.usage(source, tuple(spans)).calls:
                is_given = any(one.span.covers(span) for one in call.arguments for span in spans)
                if is_given and updates_its_table(inference, target, source, call):
                    yield Location(source, call.name_span)


def _keys(inference: Inference, near: Target, name: str, makers: list[str]) -> Iterator[Location]:
    """As in `run_path(file)["name"]`."""
    for source in unique(one for maker in makers for one in own_code_with(inference, near, maker)):
        facts = inference.catalog.facts(source)
        yield from (at for at in keys_read(source, name) if facts.string_at(at.span.start))


def _of_namespace(inference: Inference, target: Target) -> Iterator[Location]:
    """JavaScript's `module[name]`, after `import * as module` or `require`."""
    namespaces, symbol = inference.namespaces, target.symbol
    if family_of(target.source.path) != "javascript" or not symbol.exported or symbol.kind in ("interface", "type"):
        return
    for source in unique(one for word in ("* as ", "require(") for one in own_code_with(inference, target, word)):
        whole = (here for one in inference.catalog.facts(source).imports for there, here in one.names if there == "*")
        for variable in (one for one in whole if one != "*"):
            for at, _ in computed_subscripts(source, variable, symbol.name):
                modules = (one for one in namespaces.imported(source, variable) if isinstance(one, Module))
                if any(target in namespaces.inside(one, symbol.name) for one in modules):
                    yield from [at] if inference.catalog.facts(source).in_code(at.span.start) else ()


def _served(inference: Inference, target: Target) -> Iterator[Location]:
    """Go's `rpc` and `reflect`, in a definition that names the type, or a function such as its `New…`."""
    symbol = target.symbol
    kind = "type" if symbol.kind in TYPE_KINDS else symbol.kind
    if not symbol.name[:1].isupper() or not (kind == "type" or symbol.parents):
        return
    holder = symbol.name if kind == "type" else symbol.parents[-1]
    for package, pattern in conventions_of(target.source.path).serves.get(kind, {}).items():
        for source in own_code_with(inference, target, package):
            facts = inference.catalog.facts(source)
            for at in places(pattern.encode(), source):
                around = facts.enclosing(at.span.start)
                if around and facts.in_code(at.span.start) and holder in source.text(around.span):
                    yield at
