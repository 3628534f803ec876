"""Changes the parameters of a function, of its whole family, and the arguments of their calls."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse

from ....analysis.hierarchy import hierarchy_of
from ....analysis.inference import Inference
from ....analysis.library import Libraries
from ....analysis.references import Reference, references
from ....core.errors import BridgeError
from ....core.found import Found, unique
from ....core.gaps import Gap
from ....core.source import Location, Source
from ....core.symbols import TYPE_KINDS, Target
from ....core.words import clip, count
from ....syntax.dialects import dialect_of
from ....syntax.headers import Header, Slot, flaw_in, headers_at, is_accessor
from ....syntax.indirection import is_written_as_value
from ....syntax.invocations import is_in_damaged_declaration
from ....syntax.mentions import arguments_to_callback
from ....syntax.operands import as_expression
from ....syntax.parameter_lists import parse_parameters
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of, language_of
from ....workspace.paths import is_built, is_inside
from ..attribute_keywords import with_attribute_keywords
from ..plans import Proposal, require_fitting
from ..shapes import can_spell, settled_by_shape
from ..sites import Choice, Sites
from .aliases import through_aliases
from .callers import Callers
from .construction import constructing, construction_of
from .edits import Editor
from .examples import example_calls, may_be_in_examples
from .family import Uses, declared_at, sorted_uses
from .implementers import with_implementers
from .overloads import may_clash, other_overloads, without_overloads
from .parameters import Reshaped, carried_over, matched

# Doubts about calls that cannot be seen, which do not matter where every call stays valid.
_UNSEEN_CALLS = ("runs_unnamed", "attached", "outside_scope")


async def change_signature(
    ctx: Context,
    target: Target,
    parameters: str,
    values: Sequence[str] = (),
    include: Sequence[str] = (),
    scope: str | None = None,
) -> Proposal:
    inference = Inference(await hierarchy_of(ctx))
    target, header = await in_thread(_function, inference, target)
    new = await in_thread(parse_parameters, parameters, header)
    if flaw := flaw_in(new, header.dialect):
        raise BridgeError(f"`{flaw}` is repeated, or cannot stand where it does in `{clip(parameters, 120)}`.")
    given = await in_thread(_values, values, new, header)

    choice, construction = Choice(ctx, include, scope), await in_thread(construction_of, inference, target)
    named = await references(ctx, target, whole_family=not construction)
    found = await (constructing(ctx, named, construction) if construction else settled_by_shape(ctx, target, named))
    if target.symbol.is_member and not construction:
        found = await in_thread(with_attribute_keywords, inference, target, found)
    found, entries = (found, []) if construction else await with_implementers(ctx, target, found)
    found, aliases, assigned = await through_aliases(ctx, inference, found)
    choice.require_matched([named, found])
    sites = choice.sites(found)
    uses = await in_thread(sorted_uses, inference, target, sites.rows.items)
    uses.headers[target.location] = header
    if await in_thread(is_written_as_value, *target.location):
        uses.values.append(Reference(target.location, "structural", "use", target.symbol, "definition"))
    overloads = await in_thread(other_overloads, inference, target, uses) if header.dialect.picks_overload else {}
    unclear = await without_overloads(ctx, uses, overloads) if overloads else []

    shapes = await in_thread(_shapes, inference, target, uses, new)
    at_risk = await in_thread(_at_risk, ctx, inference, target, sites)
    change, keeps_calls = shapes[0], shapes[0].keeps_calls and not given
    callers = Callers(ctx, inference, target, sites, uses, construction)
    unseen = [] if keeps_calls else await callers.gaps(shapes, at_risk, [*entries, *assigned])
    is_alone = bool(target.symbol.parents and header.dialect.keyword) and not construction
    is_alone = is_alone and await in_thread(may_be_in_examples, inference, target)  # libraries are slow to read
    is_alone = is_alone and (await ctx.workspace.service(Libraries).presence(ctx, target)).rules_out(None)

    def serves(row: Reference) -> bool:
        return not given and _still_serves(change, row)

    def propose() -> Proposal:
        editor = Editor(inference, shapes, given)
        changed = [site for site in uses.calls if not (site.is_partial and serves(site.row)) and editor.edit_call(site)]
        called = construction.inheriting if construction else found.family
        for examples in example_calls(inference, target, called, aliases, is_alone):
            if not scope or is_inside(examples.examples.host.path, scope):
                editor.edit_examples(examples, serves)
        editor.edit_declarations()
        for site in filterfalse(editor.keeps, unclear):
            editor.block(Gap("overload_unclear"), *site.location)
        for site in filter(construction.is_shared, changed) if construction else ():
            editor.block(Gap("shared_construction"), *site.location)
        for row in filterfalse(serves, uses.values):
            if construction or not editor.edit_callback(row.location):
                editor.block(Gap("function_as_value"), *row.location)
        doubtful, files = _doubtful(inference, target, sites, editor, serves), editor.files()
        for file in files:
            require_fitting("".join((parameters, *values)), file.source or target.source)
        gaps = [gap for gap in sites.rows.gaps if not (keeps_calls and gap.kind in _UNSEEN_CALLS)]
        # Only a compiler can tell whether a value suits another type, a type still has a library's interface, a call
        # now goes to another overload, or a conversion or a record still finds its constructor.
        needs_compiler = (
            change.retypes
            or editor.needs_compiler
            or uses.has_receivers_apart
            or may_clash(change, overloads)
            or (header.dialect.picks_overload and not construction and _may_override_unseen(inference, target))
            or (construction and header.dialect.constructs_implicitly and not keeps_calls)
            or (construction and "record" in construction.owner.symbol.signature.split())
            or _may_be_misread(inference, sites, uses)
        )
        calls = f"{len(changed):,} of {count(len(uses.calls), 'call')} had to change"
        return Proposal(
            f"signature of {target.symbol.qualified}",
            Found(files, unique((*gaps, *editor.gaps, *unseen)), sites.rows.servers),
            at_risk,
            doubtful=doubtful,
            watched=target.symbol.name,
            notes=[f"{count(len(shapes), 'declaration')}; {calls}", *sites.notes],
            is_accounted=not needs_compiler,
        )

    return await in_thread(propose)


def _function(inference: Inference, target: Target) -> tuple[Target, Header]:
    """A type stands for its constructor."""
    source, symbol = target
    if not dialect_of(source.path):
        raise BridgeError("A signature can be changed in Python, TypeScript, JavaScript, Go, Rust, Java, C and C++.")
    if source.path not in inference.namespaces.snapshot.entries:
        raise BridgeError(f"{symbol.qualified} is not defined in the project, so it cannot be changed.")
    if symbol.kind in TYPE_KINDS:
        target = next(iter(inference.hierarchy.constructors(target)), target)
    header = headers_at(source, [target.symbol.name_span]).get(target.symbol.name_span)
    if not header or inference.is_property(target) or is_accessor(header):
        raise BridgeError(f"{symbol.qualified} is not a function, a method or a type with its own constructor.")
    return target, header


def _values(values: Sequence[str], new: Sequence[Slot], header: Header) -> dict[str, str]:
    given, keys = {}, [slot.key for slot in new if slot.kind not in ("receiver", "rest", "keywords")]
    for entry in values:
        key, _, text = (part.strip() for part in entry.partition("="))
        if not text or not as_expression(text, header.source.path, header.dialect):
            raise BridgeError(f"Each of `values` is name=expression, which `{clip(entry, 80)}` is not.")
        if (key := "".join(key.split())) not in keys or key in given:
            raise BridgeError(f"`values` names `{clip(key, 80)}` twice, or the new list has no such parameter.")
        given[key] = text
    return given


def _shapes(inference: Inference, target: Target, uses: Uses, new: Sequence[Slot]) -> list[Reshaped]:
    """First the one that the new list was written for: of a function's twin declarations, that most like it."""

    def likeness(at: Location) -> tuple[int, int, bool, bool]:
        old = uses.headers[at].slots
        texts = {(slot.key, slot.type, slot.default) for slot in old}
        same = sum((slot.key, slot.type, slot.default) in texts for slot in new)
        shared = len({slot.key for slot in old} & {slot.key for slot in new})
        return shared, same, uses.headers[at].body is not None, at == target.location

    symbols = {at: declared_at(inference, header) for at, header in uses.headers.items()}
    twins = {target.location, *(at for at, one in symbols.items() if one and one.qualified == target.symbol.qualified)}
    first = max(sorted(twins, key=lambda at: (at.path, at.span)), key=likeness)
    shapes = [change := matched(uses.headers[first], new)]
    callers = defaultdict(list)
    for site in uses.calls:
        callers[site.source].append(site)
    for at, header in uses.headers.items():
        if at != first:
            body = header.body
            needs_new = not body or any(body.covers(site.call.name_span) for site in callers[at.source])
            shapes.append(carried_over(change, header, at in twins, needs_new))
    return shapes


def _still_serves(change: Reshaped, handed_on: Reference) -> bool:
    """Whether the function can still stand where it was handed on."""
    dialect, old = change.header.dialect, change.header.slots
    passed = (
        arguments_to_callback(*handed_on.location) if dialect.omitted and dialect_of(handed_on.location.path) else None
    )
    if dialect.omitted and change.removed and change.keeps_first(len(change.entries)):
        # An argument too many is ignored, but an unknown caller may count the parameters, as Express does.
        return passed is not None
    if not change.keeps_calls or not change.added or dialect.keyword:
        return change.keeps_calls
    # Elsewhere the parameters are part of its type, or a caller such as `map` passes more than it used to take.
    return passed is not None and passed <= len(old)


def _doubtful(
    inference: Inference, target: Target, sites: Sites, editor: Editor, serves: Callable[[Reference], bool]
) -> list[Reference]:
    """The unresolved uses that would have to change."""
    uses = sorted_uses(inference, target, sites.doubtful)
    needing = {site.location for site in uses.calls if not editor.keeps(site)}
    others = (*uses.values, *(row for row in sites.doubtful if row.location in uses.headers))
    needing.update(row.location for row in others if not serves(row))
    return [row for row in sites.doubtful if row.location in needing]


def _at_risk(ctx: Context, inference: Inference, target: Target, sites: Sites) -> list[Source]:
    users = {target.source, *(row.location.source for row in sites.rows.items), *_holders(inference, sites)}
    related = (one for one in users if family_of(one.path) == family_of(target.source.path))
    return sorted((one for one in related if not is_built(ctx.project_path(one.path))), key=lambda one: one.path)


def _may_override_unseen(inference: Inference, target: Target) -> bool:
    owner = inference.hierarchy.owner(target)
    return bool(owner and inference.hierarchy.unknown_bases(owner))


def _may_be_misread(inference: Inference, sites: Sites, uses: Uses) -> bool:
    """Among macros that the grammar cannot read, a prototype can look like a call or a variable."""

    def is_suspect(at: Location) -> bool:
        language = language_of(at.path)
        return bool(language and language.needs_includes and inference.catalog.facts(at.source).broken)

    outside_functions = (site.location for site in uses.calls if not site.row.enclosing)
    others = (at for at, other in sites.left if other.reason in ("symbol", "local", "arguments"))
    return any(is_suspect(at) and is_in_damaged_declaration(*at) for at in (*outside_functions, *others))


def _holders(inference: Inference, sites: Sites) -> Iterator[Source]:
    """Where a type satisfies another without saying so, a file that only names one of them can break."""
    for member in sites.references.family:
        owner, language = inference.hierarchy.owner(member), language_of(member.source.path)
        if owner and language and language.structural:
            naming = inference.namespaces.snapshot.containing(owner.symbol.name.encode(errors="replace")).items
            yield from (one for one in naming if can_spell(one, member))
