"""What a decorator may know of the definition that it is given. It belongs in a thread."""

import os

from ...analysis.inference import Inference, Value
from ...analysis.namespaces import External, Meaning, targets_among
from ...core.source import Source
from ...core.symbols import TYPE_KINDS, Decorator, Target
from ...syntax.conventions import conventions_of
from ...syntax.dialects import dialect_of
from ...syntax.introspection import name_read, name_readings
from ...syntax.operands import names_in
from ...syntax.wrappers import is_called_decorator, leading_parameters
from ...workspace.languages import language_of
from .harmless import Harmless


def parameters_fixed_by(inference: Inference, decorated: Target, decorator: Decorator) -> int | None:
    """How many of the first parameters it knows, leaving the others to the callers. None if it may know all."""
    if _only_wraps(inference, decorated, decorator):
        return 0
    is_factory, fixed = is_called_decorator(decorated.source, decorator.span), 0
    for meant in inference.values(decorated.source, tuple(decorator.name.split(".")), decorator.span.start):
        if not isinstance(meant, Target):
            return None
        if is_factory and _enters_a_context(inference, meant):
            continue
        if meant.symbol.kind != "function" or meant.symbol.decorators:
            return None
        if (leading := leading_parameters(meant.source, meant.symbol.name_span, is_factory)) is None:
            return None
        fixed = max(fixed, leading)
    return fixed


def may_know_name(inference: Inference, decorated: Target, decorator: Decorator) -> bool:
    """Not if it is the project's, gives the definition to no package, and no code around it reads a name."""
    if _only_wraps(inference, decorated, decorator):
        return False
    dialect, definitions = dialect_of(decorated.source.path), _meanings(inference, decorated, decorator)
    if not (dialect and definitions and (rules := conventions_of(decorated.source.path)).introspects):
        return True
    if all(rules.is_nameless_decorator(_dotted(one)) for one in definitions):
        return False
    if parameters_fixed_by(inference, decorated, decorator) is not None:  # it keeps the definition to itself
        own = _with_helpers(inference, targets_among(definitions))
        readings = (at for source, symbol in own for at in name_readings(source) if symbol.span.covers(at.span))
        return not all(Harmless(inference, decorated.symbol.name).is_only_shown(name_read(at)) for at in readings)
    files: set[Source] = set()
    for one in definitions:
        if not isinstance(one, Target) or one.source.path not in inference.namespaces.snapshot.entries:
            return True
        source, symbol = inference.hierarchy.owner(one) or one
        files.add(source)
        for word, span in names_in(source, symbol.span):
            for meant in inference.namespaces.at(source, word, span.start):
                if isinstance(meant, Target):
                    files.add(meant.source)
                elif not isinstance(meant, External) or meant.name.partition(".")[0] not in dialect.standard_modules:
                    return True
    return any(any(name_readings(source)) for source in files)


def _with_helpers(inference: Inference, definitions: list[Target]) -> list[Target]:
    """With the functions that they name in their own files."""
    for source, symbol in (found := list(definitions)):
        for word, span in names_in(source, symbol.span):
            meant = targets_among(inference.namespaces.at(source, word, span.start))
            found += [
                one for one in meant if one.source == source and one.symbol.kind == "function" and one not in found
            ]
    return found


def _meanings(inference: Inference, decorated: Target, decorator: Decorator) -> list[Meaning]:
    """The definitions that it names. Empty if one is unknown."""
    (*receiver, name), offset = decorator.name.split("."), decorator.span.start
    if not receiver:
        is_local = inference.locals(decorated.source, name, offset)
        return [] if is_local else list(inference.namespaces.at(decorated.source, name, offset))
    groups = [inference.members(one, name) for one in inference.values(decorated.source, tuple(receiver), offset)]
    return [one for group in groups for one in group] if all(groups) else []


def _only_wraps(inference: Inference, decorated: Target, decorator: Decorator) -> bool:
    language, rules = language_of(decorated.source.path), conventions_of(decorated.source.path)
    if language and language.only_wraps(decorator.name):
        return True
    meanings = _meanings(inference, decorated, decorator)
    return bool(meanings) and all(rules.is_plain_decorator(_dotted(one)) for one in meanings)


def _dotted(meaning: Value) -> str:
    if isinstance(meaning, Target):
        return ".".join((*os.path.splitext(meaning.source.path)[0].split(os.sep), meaning.symbol.qualified))
    return meaning.name if isinstance(meaning, External) else ""


def _enters_a_context(inference: Inference, factory: Target) -> bool:
    """Python's context managers are decorators too, and pass on any arguments."""
    if factory.symbol.kind not in TYPE_KINDS:
        return [one.name.endswith("contextmanager") for one in factory.symbol.decorators] == [True]
    listed, lineage = inference.namespaces.snapshot.entries, inference.hierarchy.lineage(factory)
    is_own = any(one.source.path in listed for one in inference.hierarchy.lookup(factory, "__call__"))
    return not is_own and any(
        base.name[-1].endswith("ContextDecorator") for one in lineage for base in one.symbol.bases
    )
