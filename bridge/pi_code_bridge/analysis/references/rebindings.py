"""Python files that import a name and then define it anew, as in `clean = partial(clean, 1)`.

It belongs in a thread.
"""

from ...core.symbols import CALLABLE_KINDS
from ...syntax.surroundings import is_unconditional
from ..occurrences import Occurrence
from .judging import Judge
from .records import Other, Row, Site, Verdict


def around_rebinding(judge: Judge, match: Occurrence) -> Verdict | None:
    """A server gives both meanings for a use, and inference the later one. Its place tells which it has."""
    (source, span), name = match.location, match.location.text
    if judge.subject.is_member or match.is_member or match.defines or match.in_import or not match.in_code:
        return None
    scopes = judge.namespaces.scopes(source)
    imports = [one.span for one in scopes.facts.imports if any(here == name for _, here in one.names)]
    own = [one for one in scopes.named.get(name, ()) if not one.depth] if imports else []
    first = next((one for one in own if is_unconditional(source, one)), None)
    if not first or imports[-1].start > first.span.start:
        return None
    if judge.site(match).is_label or judge.inference.locals(source, name, span.start):
        return None
    runs_later = any(one.kind in CALLABLE_KINDS and one.body and one.body.covers(span) for one in scopes.at(span.start))
    imported = judge.meant(judge.namespaces.imported(source, name), Site(match))
    if span.start >= first.span.end or (runs_later and span.start > first.span.start):
        return Other("symbol", name) if isinstance(imported, Row) and source != judge.subject.target.source else None
    if runs_later:
        return Row("possible") if isinstance(imported, Row) else None
    return imported if own[0] == first else None
