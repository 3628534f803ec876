"""Gives what moves its new dotted name or path in comments and documents."""

from collections.abc import Mapping

from ....analysis.catalog import Catalog
from ....analysis.occurrences import Occurrence
from ....core.edits import FileEdit
from ....core.found import unique
from ....core.source import Location, Source
from ....syntax import prose
from ....syntax.doc_places import is_example_code, is_in_example
from ....syntax.modules import edited, edits_between
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from ..mentions import is_current_prose, tested_examples
from ..plans import Edited, Proposal
from ..sites import Choice


async def with_new_paths(
    ctx: Context, proposal: Proposal, home: str, paths: Mapping[str, str], choice: Choice
) -> Proposal:
    """Respells whole dotted names and paths: in tested examples, and on request in all prose."""
    catalog, snapshot, files = ctx.workspace.service(Catalog), await ctx.snapshot(), proposal.files.items

    def is_wanted(at: Location) -> bool:
        is_prose = choice.takes_mention(at) and is_current_prose(ctx, Occurrence(at, catalog.facts(at.source)))
        return is_prose or _is_expected_output(at) or bool(tested_examples(ctx, snapshot, home, [at]))

    def respelled(file: FileEdit) -> FileEdit:
        if not (result := file.result()):
            return file
        found = (edit for old, new in paths.items() for edit in prose.spellings(result, old, new))
        if not (edits := [edit for edit in found if is_wanted(Location(result, edit.span))]):
            return file
        result = edited(result, [*edits, *prose.underlines(result, edits)])
        return file._replace(edits=edits_between(file.source or Source(result.path, b""), result))

    def finished() -> Proposal:
        examples = tested_examples(ctx, snapshot, home, proposal.mentions)
        if not (examples or choice.prose or any(map(_is_expected_output, proposal.mentions))):
            return proposal
        changed = {file.source for file in files}
        others = unique(at.source for at in proposal.mentions if at.source not in changed)
        more = [file for source in others if (file := respelled(FileEdit(source, source.path))).edits]
        found = proposal.files.with_items([*map(respelled, files), *more])
        touched = Edited(found.items)
        return proposal._replace(files=found, unresolved=[at for at in examples if at not in touched])

    return await in_thread(finished)


def _is_expected_output(at: Location) -> bool:
    """Of a doctest in a Python file, where an error or an object shows its module."""
    return family_of(at.path) == "python" and is_in_example(at) and not is_example_code(at)
