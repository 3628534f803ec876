"""Follows a function into the variables that hold nothing else, so that their calls change with its own."""

from dataclasses import replace
from typing import NamedTuple

from ....analysis.inference import Inference
from ....analysis.references import Reference, References, references
from ....core.found import unique
from ....core.source import Location
from ....core.symbols import TYPE_KINDS, Target
from ....syntax.indirection import variable_given
from ....syntax.operands import names_in
from ....syntax.surroundings import is_called
from ....workspace.context import Context, in_thread
from ....workspace.languages import language_of
from ..clashes import bindings


class Followed(NamedTuple):
    found: References
    aliases: list[Target]  # the variables at the top of a file
    assigned: list[Location]  # both sides of each assignment


async def through_aliases(ctx: Context, inference: Inference, found: References) -> Followed:
    """The uses of each such variable take the place of its assignment."""
    assigned: list[Location] = []
    rows, gaps, aliases = {row.location: row for row in found.items}, list(found.gaps), list[Target]()
    pending, followed = [row for row in found.items if row.role == "use"], set[Location]()
    while pending:
        row = pending.pop()
        variable = await in_thread(_variable, inference, row)
        if not variable or variable in followed:
            continue
        followed.add(variable)
        uses = await in_thread(_of_local, inference, variable, row)
        if uses is None and (alias := await in_thread(_definition, inference, variable)):
            its = await references(ctx, alias)
            if not await in_thread(_is_plain, inference, its):
                continue
            uses = list(its.items)
            gaps += its.gaps
            aliases.append(alias)
        if uses is not None:
            rows |= {use.location: use for use in uses}
            pending += (use for use in uses if use.role == "use")
            for settled in (row.location, variable):
                rows.pop(settled, None)
                assigned.append(settled)
    return Followed(replace(found, items=list(rows.values()), gaps=unique(gaps)), aliases, assigned)


def _variable(inference: Inference, row: Reference) -> Location | None:
    """Not one that is given a method of a type, whose calls pass the receiver too. A script's is static."""
    source, span = row.location
    language = language_of(source.path)
    if not (row.confirmed and language) or language.patterns or not (variable := variable_given(source, span)):
        return None
    receiver = inference.catalog.uses(source, (span,))[span].receiver
    owners = inference.values(source, receiver, span.start) if receiver and language.family != "javascript" else ()
    if any(isinstance(one, Target) and one.symbol.kind in TYPE_KINDS for one in owners):
        return None
    return Location(source, variable)


def _of_local(inference: Inference, variable: Location, given: Reference) -> list[Reference] | None:
    source, name = variable.source, variable.text
    own = inference.locals(source, name, variable.span.start)
    if [one.name_span for one in own] != [variable.span]:
        return None
    spans = (span for word, span in names_in(source, own[0].scope) if word == name and span != variable.span)
    return [
        given._replace(location=Location(source, span), role="call" if is_called(source, span) else "use")
        for span in spans
        if inference.locals(source, name, span.start) == own
    ]


def _definition(inference: Inference, variable: Location) -> Target | None:
    """Unless the file also imports the name, or sets it again."""
    facts = inference.catalog.facts(variable.source)
    if list(bindings(facts, variable.text, ())) != [variable.span]:
        return None
    return next(Target(variable.source, one) for one in facts.symbols if one.name_span == variable.span)


def _is_plain(inference: Inference, alias: References) -> bool:
    """It is declared once, and no type extends it, which would hide that type's `super` call."""

    def is_base(at: Location) -> bool:
        around = inference.catalog.facts(at.source).enclosing(at.span.start)
        return around is not None and any(base.span == at.span for base in around.bases)

    return not any(row.certainty == "definition" or is_base(row.location) for row in alias.items)
