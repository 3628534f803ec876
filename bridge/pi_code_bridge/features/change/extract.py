"""Extraction by our own analysis: inputs and outputs follow from what is live."""

import re
from collections.abc import Mapping, Sequence

from ...analysis.changes.comparison import introduced
from ...analysis.changes.files import FileChange
from ...analysis.hierarchy import hierarchy_of
from ...analysis.inference import Inference
from ...analysis.liveness import Liveness
from ...analysis.namespaces import Namespaces, namespaces_of
from ...core.control_flow import MODULE, Interface, Variable
from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import Target
from ...lsp import queries
from ...lsp.diagnostics import diagnostics
from ...syntax.extraction import Home, Writer, writer_for
from ...syntax.names import occurrences
from ...syntax.surroundings import is_member
from ...workspace.context import Context, concurrently, in_thread
from ...workspace.languages import family_of
from .clashes import taken
from .stack import noticed_frame


def extract_variable(at: Location, name: str) -> Found[FileEdit]:
    """It belongs in a thread."""
    writer = writer_for(at, as_statements=False)
    live, statement = Liveness(writer.flow), writer.statement_span
    for variable in live.variables:
        is_declared_there = any(
            step.declares and statement.covers(step.span) for step in live.mentions(variable, False)
        )
        if statement.covers(variable.scope) or is_declared_there:
            raise BridgeError(f"The expression uses `{variable.name}`, which does not exist before its statement.")
    gaps = []
    if live.is_guarded(statement):
        gaps.append(Gap("lifted_from_guard", subject=name))
    elif live.overtakes(statement):
        gaps.append(Gap("lifted_over_effects", subject=name))
    return Found([FileEdit(at.source, at.path, tuple(writer.variable(name)))], tuple(gaps))


async def extract_function(ctx: Context, at: Location, name: str) -> Found[FileEdit]:
    """Into the first of the language's homes where it behaves the same and, if another is left, adds no error."""
    writer = await in_thread(writer_for, at, True)
    is_lent = await in_thread(_is_lent, await namespaces_of(ctx), writer)
    live, homes = await in_thread(Liveness, writer.flow), await in_thread(writer.homes, is_lent)
    gaps = tuple(await noticed_frame(ctx, Location(at.source, writer.span)))
    for home in homes[:-1]:
        try:
            file = await _function(ctx, writer, live, home, name)
        except BridgeError:
            continue
        if not (writer.needs_types and await _adds_errors(ctx, file)):
            return Found([file], gaps)
    file = await _function(ctx, writer, live, homes[-1], name)
    return Found([file], gaps)


def _is_lent(namespaces: Namespaces, writer: Writer) -> bool:
    """Whether code takes the method around the range from its class, other than to call it on its own receiver."""
    if not (name := writer.unbound_method().encode()):
        return False
    pattern = re.compile(rb"(?<![\w$])%s(?![\w$]|\(\s*self\b|\.(?:call|apply)\(\s*this\b)" % re.escape(name))
    sources = namespaces.snapshot.containing(name, family=family_of(writer.source.path)).items
    return any(namespaces.scopes(s).facts.in_code(found.start()) for s in sources for found in pattern.finditer(s.data))


async def _function(ctx: Context, writer: Writer, live: Liveness, home: Home, name: str) -> FileEdit:
    interface = await in_thread(_interface, writer, live, home)
    if home.kind == "method":
        await _require_free_member(ctx, Location(writer.source, writer.span), name)
    types = await _types(ctx, writer, live, interface.inputs) if writer.needs_types else {}
    edits = await in_thread(writer.function, name, home, interface, types)
    return FileEdit(writer.source, writer.source.path, tuple(edits))


def _interface(writer: Writer, live: Liveness, home: Home) -> Interface:
    ends_function = _ends_function(live)
    inputs, outputs = [], []
    for variable in live.variables:
        declares = next((step.declares for step in live.mentions(variable, inside=True) if step.declares), "")
        is_declared = declares not in ("", "except")
        if not is_declared and home.sees(variable):
            continue
        if is_declared:
            is_output = _is_needed_outside(live, variable, declares)
        else:
            is_output = live.is_changed(variable) and (live.is_live_after(variable) or writer.must_outlive(variable))
        is_output = is_output and not ends_function
        is_partly_written = is_output and not live.is_always_written(variable)
        is_input = declares in ("", "var", "except") and (live.is_read_first(variable) or is_partly_written)
        if is_input and (writer.has_unbound_variables or is_declared):
            is_input = _has_value(live, variable, is_partly_written, writer.has_unbound_variables)
        if is_input and home.kind == "closure":
            raise _refusal(variable, "would not be the same variable in a new function")
        if live.is_shared(variable):
            raise _refusal(variable, "is shared with another function, which would not see its changes")
        if live.is_seen_after_error(variable):
            raise _refusal(variable, "is read after an error, when the new function could not return it")
        if any(step.variable == variable for step in live.own("delete")) and (is_output or (is_input and not declares)):
            raise _refusal(variable, "is deleted in the range, which a new function cannot do for its caller")
        if is_output and writer.is_expression:
            raise _refusal(variable, "is assigned in the expression and read after it")
        if is_input:
            inputs.append(variable)
        if is_output:
            outputs.append(variable)
    return Interface(sorted(inputs, key=live.first_mention), outputs, ends_function)


def _refusal(variable: Variable, why: str) -> BridgeError:
    return BridgeError(f"`{variable.name}` {why}. Select a wider or narrower range.")


def _ends_function(live: Liveness) -> bool:
    if live.jumps_out():
        raise BridgeError("The range has a `break` or `continue` without its loop. Select the whole loop, or less.")
    if not live.own("return"):
        return not live.can_end and live.function != MODULE
    if live.can_end and not live.is_last:
        raise BridgeError("The range returns on some paths and goes on on others. Select up to the end, or less.")
    return True


def _is_needed_outside(live: Liveness, variable: Variable, declares: str) -> bool:
    """Of a variable that the range declares."""
    outside = live.mentions(variable, inside=False)
    if outside and (declares == "type" or (declares == "function" and outside[0].span < live.span)):
        raise _refusal(variable, "is declared in the range and used where a result cannot replace it")
    return bool(outside) or (variable.scope == MODULE and declares != "type")


def _has_value(live: Liveness, variable: Variable, is_partly_written: bool, may_fail: bool) -> bool:
    """Whether there is a value to pass."""
    if not live.function.covers(variable.scope):
        return True
    is_bound = live.may_be_bound(variable)
    if may_fail and live.may_be_unbound(variable):
        is_read_anyway = is_bound and live.is_read_first(variable) and live.is_always_read(variable)
        if (is_bound or is_partly_written) and not (is_read_anyway and not live.is_changed(variable)):
            raise _refusal(variable, "has a value only on some paths, so it cannot be passed or returned")
    return is_bound


async def _types(ctx: Context, writer: Writer, live: Liveness, inputs: Sequence[Variable]) -> Mapping[Variable, str]:
    """As narrowed where the range first reads them; as declared for those that it changes."""

    async def type_of(variable: Variable) -> str:
        mentions = live.mentions(variable, inside=not live.is_changed(variable)) or live.mentions(variable, inside=True)
        hover = await queries.hover(ctx, Location(writer.source, mentions[0].span))
        if not (found := writer.type_in("".join(hover.items), variable.name)):
            raise _refusal(variable, "has a type that cannot be written")
        return found

    return dict(zip(inputs, await concurrently(type_of, inputs), strict=True))


async def _adds_errors(ctx: Context, file: FileEdit) -> bool:
    before, after = file.source, file.result()
    if not (before and after):
        return False
    errors = [one for one in (await diagnostics(ctx, [after], {after.path: after})).items if one.severity == "error"]
    known = (await diagnostics(ctx, [before])).items if errors else ()
    return bool(await in_thread(introduced, known, errors, [FileChange.between(before, after)], False))


async def _require_free_member(ctx: Context, at: Location, name: str) -> None:
    """A new method must override nothing, and be overridden by nothing."""
    inference = Inference(hierarchy := await hierarchy_of(ctx))
    owner = await in_thread(inference.type_around, at.source, at.span.start)
    if owner:
        await hierarchy.learn_bases([owner])

    def clash(owner: Target) -> Location | None:
        relatives = {one for heir in hierarchy.heirs(owner) for one in hierarchy.lineage(heir)}
        for source, symbol in sorted(relatives, key=lambda one: one.source.path):
            used = (span for span in occurrences(source, name) if symbol.span.covers(span) and is_member(source, span))
            defined = (one.symbol.name_span for one in hierarchy.own_members(Target(source, symbol), name))
            if span := next(defined, None) or next(used, None):
                return Location(source, span)
        return None

    if owner and (found := await in_thread(clash, owner)):
        raise taken(ctx, name, found)
