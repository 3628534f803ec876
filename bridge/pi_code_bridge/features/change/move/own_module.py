"""Code that goes by the name of the module which a definition is in. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ....analysis.inference import Inference
from ....core.gaps import Gap
from ....core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ....workspace.paths import is_test
from ....workspace.vocabulary import holding
from .relocation import Relocation

_READ = b".__module__"
_DOTTED_STRING = re.compile(rb"""["'](\w+(?:\.\w+)+)\.?["']""")


def module_names_compared(move: Relocation, inference: Inference, names: Sequence[str]) -> Iterator[Gap]:
    """A method that reads `__module__` spells out the old module or a package above it, or a test expects it shown."""
    classes = (Target(move.old, one) for name in names for one in move.symbols(name) if one.kind in TYPE_KINDS)
    old = f"{move.old_dotted}.".encode()
    for name in names if move.old_dotted else ():
        yield from _asked_directly(move, name)
    for target in classes if move.old_dotted else ():
        readers = list(_reading_module(inference, target))
        for source, method in readers:
            if any(old.startswith(one + b".") for one in _DOTTED_STRING.findall(source.data, *method.span)):
                yield Gap("depends_on_place", (source.place(source.data.find(_READ, *method.span)),), "__module__")
        if readers:
            yield from _expected_in_tests(move, target.symbol.name)


def _asked_directly(move: Relocation, name: str) -> Iterator[Gap]:
    """As in `merge.__module__ == "shop.cart"`."""
    pattern = re.compile(rb"""\b%s\.__module__\b.*["']%s["']""" % (name.encode(), re.escape(move.old_dotted.encode())))
    for source in holding(move.takings.naming, name.encode() + _READ):
        for found in pattern.finditer(source.data):
            yield Gap("depends_on_place", (source.place(found.start()),), "__module__")


def _reading_module(inference: Inference, target: Target) -> Iterator[Target]:
    """The methods of the class and its bases."""
    for source, owner in inference.hierarchy.lineage(target):
        symbols = inference.catalog.facts(source).symbols if source.holds(_READ) else ()
        methods = (one for one in symbols if one.kind in CALLABLE_KINDS and owner.span.covers(one.span))
        yield from (Target(source, one) for one in methods if source.data.find(_READ, *one.span) >= 0)


def _expected_in_tests(move: Relocation, name: str) -> Iterator[Gap]:
    """After the last part of the module's name. The whole name is rewritten."""
    package, _, word = move.old_dotted.rpartition(".")
    ending, namespaces = f"{word}.{name}".encode(), move.namespaces
    pattern = re.compile(rb"(?<!\w)(?<!\w\.)%s\b" % re.escape(ending))
    for source in holding(move.takings.naming, ending) if package else ():
        for found in pattern.finditer(source.data) if is_test(namespaces.snapshot.project_path(source.path)) else ():
            facts = namespaces.scopes(source).facts
            if facts.string_at(found.start()) and not facts.in_code(found.start()):
                yield Gap("module_is_printed", (source.place(found.start()),), name)
