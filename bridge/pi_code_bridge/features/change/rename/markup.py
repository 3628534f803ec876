"""A rename or a move among components: each spelling keeps its form, and a file's name follows its component's."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ....analysis.components import FAMILY, Components
from ....analysis.hierarchy import hierarchy_of
from ....analysis.inference import Inference
from ....analysis.references import Reference, references
from ....core.edits import FileEdit, TextEdit
from ....core.errors import BridgeError
from ....core.found import Found
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Source, Span
from ....core.symbols import COMPONENT, Import, Target
from ....syntax.embedded import layout_of, mention_at
from ....syntax.embedded.spelling import ELEMENTS, pascal_case, registered_name, respelled
from ....syntax.imports import resolve_import
from ....syntax.literals import content_of
from ....syntax.names import occurrences
from ....syntax.shorthand import shorthand_at
from ....workspace.context import Context, in_thread
from ....workspace.languages import component_name, family_of, language_of
from ....workspace.paths import stem_of
from .respelling import Respelling


def respelling_for(inference: Inference, target: Target, new: str) -> Respelling:
    """It belongs in a thread, as do its methods."""
    components = Components(inference.hierarchy)
    if family_of(target.source.path) == FAMILY and components.exist:
        return _MarkupRespelling(inference, target, new, components)
    return Respelling(inference, target, new)


class _MarkupRespelling(Respelling):
    def __init__(self, inference: Inference, target: Target, new: str, components: Components) -> None:
        super().__init__(inference, target, new)
        self._components = components
        self._namespaces = inference.namespaces
        self._prop = components.prop(target)
        self.is_enclosed = self._prop.is_private
        self._declared = {one.location for one in self._prop.declarations}
        self._is_component = target.symbol.kind == COMPONENT
        self._path = self._new_path() if self._is_component else target.source.path
        self._global = components.global_renames(target.source.path, self._path) if self._is_component else {}

    def _new_path(self) -> str:
        folder, name = os.path.split(self._target.source.path)
        stem, dot, rest = name.partition(".")
        if self._new != pascal_case(self._new):
            raise BridgeError(f"A component's name starts with a capital. Give `{pascal_case(self._new)}`.")
        if pascal_case(stem) != self._old or self._components.is_routed(self._target.source):
            raise BridgeError(f"{self._old} is named by its folder or its route. Move the file or folder instead.")
        path = os.path.join(folder, respelled(stem, self._new) + dot + rest)
        if path.lower() != self._target.source.path.lower() and os.path.lexists(path):
            raise BridgeError(f"The name `{self._new}` is taken, by {os.path.basename(path)}. Give another name.")
        return path

    def _new_spelling(self, at: Location) -> str:
        """Empty for an alias, which stays."""
        if at.text == self._old and not self._is_component:
            return self._new
        is_markup = self._is_component or mention_at(at.source, at.span.start) or not at.text.isidentifier()
        new = self._new if pascal_case(at.text) == pascal_case(self._old) else ""
        if self._global and _has_it_automatically(self._components, at, self._target.source):
            new = self._global.get(pascal_case(at.text), "")
        if not (new and is_markup):
            return ""
        mention = mention_at(at.source, at.span.start)
        is_tag = mention is not None and mention.kind == "tag"
        return pascal_case(new) if is_tag and respelled(at.text, new) in ELEMENTS else respelled(at.text, new)

    def spells(self, at: Location) -> bool:
        return bool(self._new_spelling(at))

    def gaps(self) -> list[Gap]:
        """A framework gives some props by their names."""
        for owner in self._prop.owners:
            language = language_of(owner.path)
            if self._components.is_routed(owner) or (language and self._old in language.implicit_props):
                return [Gap("given_by_framework", subject=self._old)]
        return []

    def without_bystanders(self, rows: Sequence[Reference]) -> list[Reference]:
        rows = [row for row in rows if self.spells(row.location) or not (row.confirmed or self._is_name(row.location))]
        if self._is_component:
            return [row for row in rows if not self._is_in_path(row.location)]
        if self._prop.owners:
            patterns = [row.location for row in rows if self._declares_variable(row.location)]
            return [row for row in rows if not self._is_variable_of(row.location, patterns)]
        # `methods: { format }` keeps its key, and that is what the template names.
        keyed = {at.source for at, *_ in rows if self._gives_key_to_markup(at)}
        rows = [row for row in rows if row.location.source not in keyed or not _is_in_markup(row.location)]
        spelled = [row for row in rows if row.location.text != self._old]
        return [*super().without_bystanders([row for row in rows if row.location.text == self._old]), *spelled]

    def _is_name(self, at: Location) -> bool:
        return at.text.replace("-", "_").isidentifier()

    def _is_in_path(self, at: Location) -> bool:
        facts = self._namespaces.scopes(at.source).facts
        return bool(facts.string_at(at.span.start)) and any(one.span.covers(at.span) for one in facts.imports)

    def _gives_key_to_markup(self, at: Location) -> bool:
        language = language_of(at.path)
        if not (language and language.instance_scope) or _is_in_markup(at):
            return False
        return not layout_of(at.source).sees_script and (shorthand_at(at) == "value" or bool(registered_name(*at)))

    def _declares_variable(self, at: Location) -> bool:
        return at not in self._declared and super()._declares_variable(at)

    def _edits(self, at: Location) -> list[TextEdit]:
        new = self._new_spelling(at) or self._new
        language = language_of(at.path)
        for shorthand in layout_of(at.source).shorthands if language and language.host else ():
            if shorthand.name == at.span:
                return [self._written_out(at, shorthand.whole, shorthand.long_form, new)]
        if not at.text:
            return []
        is_registered = self._is_component and language and language.instance_scope
        if at.text != self._old or at in self._declared or is_registered:
            return [TextEdit(at.span, new.encode())]
        if self._prop.owners and (form := shorthand_at(at)):
            is_variable = form == "value" and at.source in self._prop.owners
            return [TextEdit(at.span, (f"{at.text}: {new}" if is_variable else f"{new}: {at.text}").encode())]
        return super()._edits(at)

    def _written_out(self, at: Location, whole: Span, long_form: str, new: str) -> TextEdit:
        """`{size}` becomes `size={width}` or `width={size}`."""
        mention = mention_at(at.source, at.span.start)
        shown = self._components.shown(at.source, mention.tag) if mention and mention.tag else []
        if self._prop.owners.isdisjoint(shown):
            return TextEdit(whole, (long_form % {"key": at.text, "value": self._new}).encode())
        if at.source in self._prop.owners:
            return TextEdit(at.span, new.encode())
        return TextEdit(whole, (long_form % {"key": new, "value": self._old}).encode())

    def files(self, places: Iterable[Location]) -> list[FileEdit]:
        files = {file.source: file for file in super().files(places)}
        if not self._is_component:
            return list(files.values())
        own = self._target.source
        stem = stem_of(self._path)
        for source, span in self._paths():
            file = files.get(source) or FileEdit(source, source.path)
            files[source] = file._replace(edits=(*file.edits, TextEdit(span, stem.encode())))
        return [file._replace(path=self._path) if source == own else file for source, file in files.items()]

    def _paths(self) -> Iterator[Location]:
        """The file's name in each string that leads to it."""
        path, snapshot = self._target.source.path, self._namespaces.snapshot
        stem = stem_of(path)
        for source in snapshot.containing(os.fsencode(stem), None, FAMILY).items:
            facts, last = self._namespaces.scopes(source).facts, dict[Span, Span]()
            for span in occurrences(source, stem):
                if literal := facts.string_at(span.start):
                    last[literal] = span
            for literal, span in last.items():
                module = source.text(content_of(source, literal))
                is_itself = source.path == path and module == f"./{os.path.basename(path)}"
                if is_itself or path in resolve_import(snapshot, source, Import(module, (), literal)):
                    yield Location(source, span)


async def with_global_tags(ctx: Context, files: Found[FileEdit], paths: Mapping[str, str]) -> Found[FileEdit]:
    """A component that is imported automatically gets another name with another path."""
    moved = [file.source for file in files.items if file.source and component_name(file.source.path)]
    components = Components(await hierarchy_of(ctx))
    edits: dict[Source, list[TextEdit]] = defaultdict(list)
    doubts = []
    for source in (source for source in moved if source.path in paths):
        names = await in_thread(components.global_renames, source.path, paths[source.path])
        names = {old: new for old, new in names.items() if old != new}
        is_automatic = await in_thread(components.auto_imports, source)
        if not (names and is_automatic):
            continue
        target = await in_thread(components.of, source)
        for row in (await references(ctx, target)).items if target else ():
            at, new = row.location, names.get(pascal_case(row.location.text))
            is_automatic = await in_thread(_has_it_automatically, components, at, source)
            if new and is_automatic:
                if row.confirmed:
                    edits[at.source].append(TextEdit(at.span, respelled(at.text, new).encode()))
                else:
                    doubts.append(at.place)
    changed = [
        file._replace(edits=(*file.edits, *edits.pop(file.source, ()))) if file.source else file for file in files.items
    ]
    changed += [FileEdit(source, source.path, tuple(own)) for source, own in edits.items()]
    return files.with_items(changed, *gaps_at("tag_may_follow_path", doubts))


def _has_it_automatically(components: Components, at: Location, component: Source) -> bool:
    is_path = at.source.data.endswith(b"/", 0, at.span.start) and not mention_at(at.source, at.span.start)
    return not is_path and components.auto_imports(at.source) and not components.imports(at.source, component)


def _is_in_markup(at: Location) -> bool:
    return layout_of(at.source).kind_at(at.span.start) != "script"
