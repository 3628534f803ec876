"""From a file to the servers that answer for it, with the user's consent where that matters."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from ..core.found import unique
from ..core.words import clip
from ..workspace.context import Context, in_thread
from ..workspace.files import Snapshot
from ..workspace.paths import is_inside, is_vendored
from .launch import Choice, extension_of
from .pool import Pool
from .selection import Selector

_listed: WeakKeyDictionary[Snapshot, dict[str, str]] = WeakKeyDictionary()


async def is_trusted(ctx: Context, needs: Sequence[str] = ()) -> bool:
    """Asks the user, once in a session, only if there are `needs` and no recorded decision."""
    pool = ctx.workspace.service(Pool)
    if (recorded := await ctx.host.trust()) != "unknown":
        return recorded == "granted"
    if needs:
        async with pool.asking:
            if ctx.client.consent is None:
                # The words are the repository's, so they must not be able to redraw the dialog.
                lines = "".join(f"\n- {clip(repr(need)[1:-1], 400)}" for need in unique(needs))
                message = f"For a full answer, language servers would run code from {ctx.workspace.root}:{lines}"
                ctx.client.consent = await ctx.host.confirm("Trust this project for this session?", message)
    return bool(ctx.client.consent)


async def choose(ctx: Context, paths: Sequence[str], ask: bool = True) -> dict[str, Choice]:
    """The choice for each file. Consent is not even looked up unless it would change one."""

    def select(trusted: bool) -> list[Choice]:
        return list(map(Selector(ctx, trusted).choose, paths))

    choices = await in_thread(select, False)
    needs = [need for choice in choices for need in choice.needs if ask]
    if any(choice.wants_consent for choice in choices) and await is_trusted(ctx, needs):
        trusted = await in_thread(select, True)
        # A file's server must not depend on which other files are asked about, or it would keep being replaced.
        pairs = zip(choices, trusted, strict=True)
        choices = [replace(new, wants_consent=True) if old.wants_consent else old for old, new in pairs]
    pool = ctx.workspace.service(Pool)
    return {path: _where_it_came_from(pool, path, choice) for path, choice in zip(paths, choices, strict=True)}


async def choose_one(ctx: Context, path: str, ask: bool = True) -> Choice:
    return (await choose(ctx, [path], ask))[path]


async def projects_in(ctx: Context, scope: str | None, searchable: bool) -> list[tuple[Choice, list[str]]]:
    """The listed files that some server is meant for, by their choice of servers, largest group first."""
    snapshot, selector = await ctx.snapshot(), Selector(ctx, False)

    def listed() -> list[str]:
        extensions = selector.extensions(searchable)
        paths = (path for path, extension in _own_files(snapshot).items() if extension in extensions)
        return [path for path in paths if not scope or is_inside(path, scope)]

    projects: dict[object, tuple[Choice, list[str]]] = {}
    for path, choice in (await choose(ctx, await in_thread(listed), ask=searchable)).items():
        projects.setdefault(choice.key, (choice, []))[1].append(path)
    return sorted(projects.values(), key=lambda project: -len(project[1]))


def _own_files(snapshot: Snapshot) -> dict[str, str]:
    """Each with its extension."""
    if snapshot not in _listed:
        _listed[snapshot] = {p: extension_of(p) for p in snapshot.entries if not is_vendored(snapshot.project_path(p))}
    return _listed[snapshot]


def _where_it_came_from(pool: Pool, path: str, choice: Choice) -> Choice:
    """A dependency's file has no project of its own: it belongs to the server whose answer named it."""
    for slot in pool.slots.values():
        launch = slot.launch
        if slot.sync and path in slot.sync.dependencies.named and slot.sync.server.answers_for(path):
            ours = [other for other in choice.launches if other.name == launch.name]
            if ours and ours[0].root != launch.root and not is_inside(path, launch.repository):
                return replace(choice, launches=[launch])
    return choice
