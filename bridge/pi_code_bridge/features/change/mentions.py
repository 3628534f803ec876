"""The mentions in comments and documents that can mean nothing but the symbol that changes."""

import os
from collections.abc import Iterable

from ...analysis.occurrences import Occurrence, occurrences_at
from ...analysis.references import References
from ...analysis.references.candidates import is_named_after
from ...core.edits import FileEdit
from ...core.found import unique
from ...core.source import Location
from ...core.symbols import Target
from ...core.words import parts_of
from ...syntax import prose
from ...syntax.conventions import conventions_of
from ...syntax.doc_places import is_in_example
from ...syntax.examples import examples_in
from ...syntax.moving.module_files import module_word
from ...syntax.moving.path_strings import is_prose, is_record
from ...workspace.context import Context, in_thread
from ...workspace.files import Snapshot
from ...workspace.paths import is_built, is_test, is_vendored

_NAMESAKES = ("symbol", "library", "local", "label", "arguments")


def is_history(ctx: Context, at: Location) -> bool:
    """A changelog or the like, which rightly keeps an old name."""
    return is_record(ctx.project_path(at.path))


def is_current_prose(ctx: Context, word: Occurrence) -> bool:
    """A comment or a document that tells of the project as it is. A program may read a string, or a test's file."""
    path = ctx.project_path(word.location.path)
    if is_record(path) or is_built(path) or is_vendored(path):
        return False
    return not is_test(path) if is_prose(path) else word.in_comment


def tested_examples(ctx: Context, snapshot: Snapshot, home: str, places: Iterable[Location]) -> list[Location]:
    """Those in the examples of documents, if the project runs these. They are code. It belongs in a thread."""
    words = conventions_of(home).runs_documents
    in_documents = [at for at in places if words and is_prose(ctx.project_path(at.path)) and not is_history(ctx, at)]
    blocks = {one: examples_in(one, ".py", snapshot) for one in unique(at.source for at in in_documents)}
    fenced = [at for at in in_documents if (own := blocks[at.source]) and at.line in own.fenced]
    if not (examples := [at for at in in_documents if at not in fenced and is_in_example(at)]):
        return fenced
    running = (source for word in words for source in snapshot.containing(word.encode(), code=False).items)
    return [*fenced, *examples] if any(not is_prose(ctx.project_path(source.path)) for source in running) else fenced


class Mentions:
    def __init__(self, target: Target, found: References, is_member: bool, is_variable: bool = False) -> None:
        self._target, self._is_member, self._is_variable = target, is_member, is_variable
        family = (target, *found.family)
        self._owners = {one.symbol.parents[-1] for one in family if one.symbol.parents}
        self._users = {target.source.path, *(row.location.path for row in found.items if row.confirmed)}
        self._with_namesakes = {at.path for at, other in found.left if other.reason in _NAMESAKES}
        self._other_owners = {other.symbol.rpartition(".")[0].rpartition(".")[2] for _, other in found.left}

    async def sure(self, ctx: Context, places: Iterable[Location]) -> list[Location]:
        words = await occurrences_at(ctx, places)
        return await in_thread(lambda: [w.location for w in words if is_current_prose(ctx, w) and self.means_it(w)])

    def means_it(self, word: Occurrence) -> bool:
        at, qualifier = word.location, prose.qualifier(word.location)
        if prose.is_in_address(at):
            return False
        if self._is_variable:
            return not qualifier and (prose.describes_parameter(at) or self._is_no_plain_word(at))
        if qualifier and self._is_own(qualifier):
            return True
        if qualifier in self._other_owners - {""} or not self._is_alone(at):
            return False
        if qualifier:
            # The qualifier may be a library's object, and only a name of several words is unlikely to be there too.
            is_instance = any(is_named_after((qualifier,), owner) for owner in self._owners)
            return self._is_member and (is_instance or self._is_compound(at))
        return self._is_no_plain_word(at)

    def _is_own(self, qualifier: str) -> bool:
        if self._owners:
            return qualifier in self._owners - self._other_owners
        home = self._target.source.path
        if qualifier == module_word(home):
            return all(module_word(path) != qualifier or path == home for path in self._with_namesakes)
        # A package above it may pass the name on.
        return not self._with_namesakes and qualifier in os.path.dirname(home).split(os.sep)

    def _is_alone(self, at: Location) -> bool:
        """Nothing else has the name: in the project, or in a file that uses the symbol."""
        return not self._with_namesakes or (at.path in self._users and at.path not in self._with_namesakes)

    def _is_no_plain_word(self, at: Location) -> bool:
        return prose.is_written_as_code(at) or self._is_compound(at)

    def _is_compound(self, at: Location) -> bool:
        """Away from its code, `WebSocket` or `UTF8` may be a proper noun."""
        name = at.text
        may_be_noun = name[:1].isupper() and "_" not in name and at.path not in self._users
        return len(parts_of(name)) > (2 if may_be_noun else 1)


def with_underlines(ctx: Context, file: FileEdit) -> FileEdit:
    if not file.source or not is_prose(ctx.project_path(file.source.path)):
        return file
    return file._replace(edits=(*file.edits, *prose.underlines(file.source, file.edits)))
