"""Calls of a method by way of a class, whose first argument is the object. It belongs in a thread."""

import re

from ..core.source import Source
from ..core.symbols import TYPE_KINDS, Target
from ..core.usage import SUPER, Call
from .flows import Flows
from .inference import Inference, Instance, Value
from .namespaces import targets_among

_CLASS_OF = re.compile(r"(type\([\w.]+\)|.*\.__class__)\.\w+")


def is_unbound(inference: Inference, source: Source, call: Call, method: Target | None) -> bool:
    """As in `Base.save(cart)` and `type(cart).save(cart)`, and in a class method's `cls.save(cart)`."""
    offset, hierarchy = call.name_span.start, inference.hierarchy
    if method and (owner := hierarchy.owner(method)) and hierarchy.is_metaclass(owner):
        # To such a method a class is the object.
        return any(map(hierarchy.is_metaclass, targets_among(inference.values(source, call.receiver, offset))))
    if _CLASS_OF.fullmatch(call.callee):
        return True
    around = inference.namespaces.scopes(source).at(offset)
    if any(base.name == call.receiver for one in around if one.kind in TYPE_KINDS for base in one.bases):
        return True
    is_class_method = any(decorator.name == "classmethod" for one in around for decorator in one.decorators)
    if is_class_method and (call.callee == f"cls.{call.name}" or call.receiver == (SUPER,)):
        return True
    values = inference.values(source, call.receiver, offset)
    if None in values and call.arguments and source.path.endswith(".py"):
        arriving = Flows(inference, through_any=True).values(source, call.receiver, offset)
        return any(map(_is_class, arriving)) and not any(isinstance(one, Instance) for one in arriving)
    return all(map(_is_class, values))


def _is_class(value: Value) -> bool:
    return isinstance(value, Target) and value.symbol.kind in TYPE_KINDS
