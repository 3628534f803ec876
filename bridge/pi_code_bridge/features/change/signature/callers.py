"""Code outside the project's own calls that may run a function with its old arguments."""

import os
from collections.abc import Iterator, Sequence

from ....analysis.inference import Inference
from ....analysis.references import Caller, References
from ....core.found import unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location
from ....core.symbols import Decorator, Target
from ....lsp import queries
from ....syntax.dialects import Dialect
from ....syntax.headers import declares_override, is_construct_signature, is_of_object_literal
from ....syntax.wrappers import is_called_decorator, leading_parameters
from ....workspace.context import Context, concurrently
from ....workspace.languages import language_of
from ..reflection import method_listings, open_lookups
from .family import Construction, Uses, declared_at
from .parameters import Reshaped

_MAX_ASKED = 5  # at once


def outside_callers(
    inference: Inference, shapes: Sequence[Reshaped], found: References, construction: Construction | None
) -> Iterator[Gap]:
    """It belongs in a thread."""
    home = shapes[0].header
    for caller in found.callers:
        if caller.how != "decorator" and not (construction and _is_of_builtin(inference, caller, home.dialect)):
            yield _called_by(caller.name or caller.how, Location(home.source, home.name_span))
    decorated = [(heir, shapes[0]) for heir in construction.inheriting] if construction else []
    for shape in shapes:
        symbol = declared_at(inference, shape.header)
        if symbol and symbol.name_span == shape.header.name_span:
            decorated.append((Target(shape.header.source, symbol), shape))
    for target, shape in decorated:
        for decorator in target.symbol.decorators:
            if not _is_transparent(inference, target, decorator, shape):
                yield _called_by(decorator.name, target.location)


def implicit_callers(inference: Inference, target: Target, uses: Uses) -> Iterator[Gap]:
    """Those that find a method by its name alone, or through a base that is not resolved. It belongs in a thread."""
    header, hierarchy = uses.headers[target.location], inference.hierarchy
    if is_construct_signature(header):
        yield Gap("runs_unnamed", subject=target.symbol.qualified)
    symbols = [(declared_at(inference, one), declares_override(one)) for one in uses.headers.values()]
    overriding = {symbol.qualified for symbol, overrides in symbols if symbol and overrides}
    if overriding and all(symbol and symbol.qualified in overriding for symbol, _ in symbols):
        yield _called_by("the base or trait that declares it", target.location)
    if header.dialect.protocols is None or hierarchy.is_constructor(target):
        return
    own = [slot for slot in header.slots if slot.kind != "receiver"]
    takes = range(sum(not slot.optional for slot in own), len(own) + 1)
    is_protocol = any(number in takes and target.symbol.name in names for number, names in header.dialect.protocols)
    if is_protocol and target.symbol.kind == "method":
        yield _called_by("the standard library", target.location)
    if target.symbol.parents and (owner := hierarchy.owner(target)):
        types = unique(one for heir in hierarchy.heirs(owner) for one in hierarchy.lineage(heir))
        lookups = (one.at for own in types for one in open_lookups(inference, own) if one.is_run or not uses.calls)
        yield from gaps_at("looked_up_by_name", (at.place for at in (*lookups, *method_listings(inference, target))))
    if uses.calls:
        return
    if is_of_object_literal(header):
        yield _called_by("whatever is given its object", target.location)
    elif target.symbol.exported and (owner := hierarchy.owner(target)):
        listed = inference.namespaces.snapshot.entries
        bases = [at.text for at in hierarchy.unknown_bases(owner)]
        bases += [one.symbol.name for one in hierarchy.lineage(owner) if one.source.path not in listed][:1]
        if base := next((name for name in bases if name not in header.dialect.plain_bases), None):
            yield _called_by(base, target.location)


def _is_of_builtin(inference: Inference, caller: Caller, dialect: Dialect) -> bool:
    """The likes of `dict` and `Exception` construct none of their subclasses, unless one is unpickled."""
    base = caller.name.partition(".")[0]
    if caller.how != "override" or base not in (dialect.predeclared or ()):
        return False
    is_restored_bare = caller.name == "object.__init__"
    return is_restored_bare or not inference.namespaces.snapshot.containing(b"pickle").items


def _is_transparent(inference: Inference, decorated: Target, decorator: Decorator, shape: Reshaped) -> bool:
    source, language = decorated.source, language_of(decorated.source.path)
    if language and language.only_wraps(decorator.name):
        return True
    is_factory = is_called_decorator(source, decorator.span)
    for meant in inference.values(source, tuple(decorator.name.split(".")), decorator.span.start):
        if not isinstance(meant, Target) or meant.symbol.kind != "function" or meant.symbol.decorators:
            return False
        leading = leading_parameters(meant.source, meant.symbol.name_span, is_factory)
        if leading is None or not shape.keeps_first(leading):
            return False
    return True


async def library_methods(ctx: Context, members: Sequence[Location]) -> list[Gap]:
    """A library may ask at run time whether a value has a method, as `fmt` does for `String`. No compiler sees that."""
    listed = (await ctx.snapshot()).entries
    for start in range(0, len(members), _MAX_ASKED):
        batch = members[start : start + _MAX_ASKED]
        answers = await concurrently(lambda at: queries.implementations(ctx, at), batch)
        for at, answer in zip(batch, answers, strict=True):
            if not answer.available:
                return list(answer.gaps)
            # gopls lists `error` for every method of a type that implements it.
            if outside := next((one for one in answer.items if one.path not in listed and one.text == at.text), None):
                return [_called_by(f"an interface of {os.path.basename(os.path.dirname(outside.path))}", at)]
    return []


def _called_by(caller: str, at: Location) -> Gap:
    return Gap("called_from_outside", (at.place,), caller)
