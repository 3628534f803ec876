"""The project with other versions of some files than those on disk."""

from collections.abc import Mapping
from dataclasses import replace

from ...core.source import Source
from ...workspace.context import Context, in_thread
from ...workspace.files import Entry, Snapshot


class _Version(Entry):
    def __init__(self, source: Source) -> None:
        super().__init__(source.path, len(source.data))
        self._content = source


class _Overlaid(Context):
    """It asks no server, as they see the disk."""

    def __init__(self, ctx: Context, snapshot: Snapshot) -> None:
        super().__init__(ctx.workspace, ctx.client, ctx.host)
        self._snapshot = snapshot
        self.config = replace(ctx.config, lsp_enabled=False)


async def with_versions(ctx: Context, versions: Mapping[str, Source | None]) -> Context:
    """None stands for a file that is absent. Where nothing differs, the context is the same."""
    snapshot = await ctx.snapshot()

    def overlaid() -> Context:
        listed = {path: snapshot.entries[path].content() for path in versions if path in snapshot.entries}
        if not (others := {path: source for path, source in versions.items() if listed.get(path) != source}):
            return ctx
        entries = {path: entry for path, entry in snapshot.entries.items() if path not in others}
        entries |= {path: _Version(source) for path, source in others.items() if source}
        return _Overlaid(ctx, replace(snapshot, entries=entries))

    return await in_thread(overlaid)
