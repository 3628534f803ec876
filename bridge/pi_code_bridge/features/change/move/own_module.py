"""Classes whose code goes by the name of the module that they are defined in. It belongs in a thread."""

import re
from collections.abc import Iterator, Sequence

from ....analysis.inference import Inference
from ....core.gaps import Gap
from ....core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from .relocation import Relocation

_DOTTED_STRING = re.compile(rb"""["'](\w+(?:\.\w+)+)\.?["']""")


def module_names_compared(move: Relocation, inference: Inference, names: Sequence[str]) -> Iterator[Gap]:
    """A method, of the class or a base, that reads `__module__` and spells out the old module or a package above it."""
    classes = (Target(move.old, one) for name in names for one in move.symbols(name) if one.kind in TYPE_KINDS)
    lineage = (one for target in classes for one in inference.hierarchy.lineage(target))
    old = f"{move.old_dotted}.".encode()
    for source, owner in lineage if move.old_dotted else ():
        symbols = inference.catalog.facts(source).symbols if source.holds(b"__module__") else ()
        for method in (one for one in symbols if one.kind in CALLABLE_KINDS and owner.span.covers(one.span)):
            read = source.data.find(b".__module__", *method.span)
            if read >= 0 and any(
                old.startswith(one + b".") for one in _DOTTED_STRING.findall(source.data, *method.span)
            ):
                yield Gap("depends_on_place", (source.place(read),), "__module__")
