"""A file's signatures, calls, member accesses and bindings. docs/languages.md lists the capture names."""

from collections.abc import Sequence

from ..core.source import Source, Span
from ..core.usage import UNKNOWN, Access, Binding, Chain, Signature, Usage, Use
from .bindings import bindings
from .calls import calls_in
from .embedded import code_language, layout_of
from .embedded.patterns import Fragment, bound_by
from .expressions import span_of
from .extract import require_reported
from .parsing import Unparsed
from .scan import Scan, Scope
from .surroundings import is_qualified

_TASK = "tell what the names mean"
_SIGNATURE_PARTS = frozenset({"name", "parameters", "sole"})


def usage(source: Source, within: Sequence[Span] | None = None) -> Usage:
    """With `within`, at least all that touches those spans. A binding touches them with its name."""
    language = code_language(source)
    if not language:
        return Usage()
    try:
        scan = Scan(source, language, within)
        functions = [scope for scope in scan.scopes if not _SIGNATURE_PARTS.isdisjoint(scope.captures)]
        found = Usage(
            signatures=tuple(_signature(scan, function) for function in functions),
            calls=tuple(calls_in(scan, implied=True)),
            accesses=_accesses(scan),
            bindings=tuple(bindings(scan)),
            labels=tuple(sorted(_labels(scan))),
        )
        return _with_markup(scan, found)
    except Unparsed as error:
        return Usage(problem=str(error))


def whole_usage(source: Source, within: Sequence[Span] | None = None) -> Usage:
    """For a caller that draws conclusions from what is absent."""
    if (found := usage(source, within)).problem:
        require_reported(source, _TASK, found.problem)
    return found


def bindings_at(source: Source, within: Sequence[Span], with_values: bool = True) -> tuple[Binding, ...]:
    """As in `whole_usage`, at less cost."""
    language = code_language(source)
    try:
        if language and within:
            scan = Scan(source, language, within)
            return _with_markup(scan, Usage(bindings=tuple(bindings(scan, with_values)))).bindings
    except Unparsed as error:
        require_reported(source, _TASK, str(error))
    return ()


def uses_at(source: Source, names: Sequence[Span]) -> dict[Span, Use]:
    """How each of these names is used, at less cost than all of `whole_usage`."""
    found, language = Usage(), code_language(source)
    try:
        if language:
            scan = Scan(source, language, names)
            calls = calls_in(scan, implied=True, named=set(names))
            is_all_known = len(calls) == len(names) and all(call.receiver for call in calls)
            accesses = () if is_all_known else _accesses(scan)
            found = _with_markup(scan, Usage(calls=tuple(calls), accesses=accesses, labels=tuple(_labels(scan))))
    except Unparsed as error:
        require_reported(source, _TASK, str(error))
    by_name, receivers, labels = {call.name_span: call for call in found.calls}, dict(found.accesses), set(found.labels)
    uses = {}
    for name in names:
        call = by_name.get(name)
        receiver = (call.receiver if call else ()) or receivers.get(name, ())
        if not receiver and is_qualified(source, name):
            receiver = (UNKNOWN,)
        uses[name] = Use(receiver, call, name in labels)
    return uses


def results_of(source: Source, function: Span) -> list[tuple[int, Chain]]:
    """Each value that the function returns or yields, with its offset. Empty where that cannot be told."""
    if not (language := code_language(source)):
        return []
    try:
        scan = Scan(source, language, [function])
    except Unparsed:
        return []
    own = next((scope for scope in scan.scopes if scope.kind == "function" and function.covers(scope.span)), None)
    nodes = (captures["result"][0] for captures in scan.found["result"])
    given = (node for node in nodes if scan.scope_at(span_of(node)).nearest("function") is own and not node.is_extra)
    return [(node.start_byte, chain) for node in given for chain in scan.choices(node)]


def _labels(scan: Scan) -> set[Span]:
    return {span_of(captures["label"][0]) for captures in scan.found["label"]}


def _with_markup(scan: Scan, found: Usage) -> Usage:
    """With the names that a template binds. An assignment in a template declares nothing."""
    if not scan.language.component:
        return found
    source, layout, accesses = scan.source, layout_of(scan.source), list(found.accesses)
    bound = [b for b in found.bindings if b.scope != scan.file.span or layout.kind_at(b.name_span.start) == "script"]
    for binder in layout.binders:
        if scan.touches(binder.pattern):
            fragment = Fragment.of(source, binder.pattern)
            inner = usage(fragment.source)
            bound += bound_by(source, binder, fragment, inner)
            accesses += (Access(fragment.placed(span), receiver) for span, receiver in inner.accesses)
    return found._replace(
        bindings=tuple(sorted(bound, key=lambda one: one.name_span)), accesses=tuple(sorted(accesses))
    )


def _signature(scan: Scan, function: Scope) -> Signature:
    captures = function.captures
    names = scan.expressions.steps(captures["name"][0]) if "name" in captures else ()
    listed = captures.get("parameters", captures.get("sole"))
    return Signature(
        function.span,
        names[-1].span if names else None,
        span_of(listed[0]) if listed else None,
        tuple(declared.parameter for declared in scan.parameters(function)),
        tuple(name for node in captures.get("returns", ()) for name in scan.expressions.types(node)),
    )


def _accesses(scan: Scan) -> tuple[Access, ...]:
    receivers: dict[Span, Chain] = {}
    for captures in scan.found["member"]:
        receiver = scan.chain(captures["receiver"][0]) if "receiver" in captures else (UNKNOWN,)
        receivers.setdefault(span_of(captures["member"][0]), receiver)
    # Outermost first, since a grammar can nest `a::b::c` to the right.
    nodes = (captures["access"][0] for captures in scan.found["access"])
    for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
        steps = scan.expressions.steps(node)
        if steps[-1].span in receivers:
            continue
        chain = scan.resolved(steps)
        for index, step in enumerate(steps):
            if index and step.is_name:
                receivers.setdefault(step.span, chain[:index])
    return tuple(Access(span, receivers[span]) for span in sorted(receivers))
