"""Which component a tag shows, and where a prop is declared. Every method belongs in a thread."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..core.source import Source
from ..core.symbols import COMPONENT, OPTION_KINDS, Target
from ..syntax.embedded import Mention, layout_of, mention_at
from ..syntax.embedded.spelling import FILE_ROUTERS, LOOKUPS, ROUTES_MODULE, global_names, spellings
from ..syntax.imports import resolve_import
from ..workspace.files import Snapshot
from ..workspace.languages import LANGUAGES, language_of
from ..workspace.paths import is_inside
from .hierarchy import Hierarchy
from .namespaces import External, Meaning, targets_among

FAMILY = LANGUAGES["vue"].family
_AUTO_IMPORTERS = tuple(LANGUAGES["vue"].auto_importers)


class Prop(NamedTuple):
    """Its type, its default and its variable are one symbol, also across components that share the type."""

    owners: set[Source]
    declarations: list[Target]

    @property
    def is_private(self) -> bool:
        """No other file can name its type."""
        is_own = (
            source in self.owners and not (symbol.exported and symbol.parents) for source, symbol in self.declarations
        )
        return bool(self.declarations) and all(is_own)


class Components:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._namespaces = hierarchy.namespaces
        self._snapshot = hierarchy.namespaces.snapshot

    @property
    def exist(self) -> bool:
        return bool(_with_markup(self._snapshot) or _packages_using(self._snapshot, _AUTO_IMPORTERS))

    def of(self, source: Source) -> Target | None:
        symbols = self._namespaces.scopes(source).facts.symbols
        return Target(source, symbols[0]) if symbols and symbols[0].kind == COMPONENT else None

    def spelling(self, names: Iterable[str]) -> list[Source]:
        """The files with markup that hold one of the names in some form."""
        needles = {form.encode(errors="replace") for name in names for form in spellings(name)}
        return [source for source in _with_markup(self._snapshot) if any(map(source.holds, needles))]

    def auto_imports(self, source: Source) -> bool:
        return self._uses(source.path, _AUTO_IMPORTERS)

    def _uses(self, path: str, dependencies: tuple[str, ...]) -> bool:
        return any(is_inside(path, folder) for folder in _packages_using(self._snapshot, dependencies))

    def may_be_routed(self, source: Source) -> bool:
        """A framework shows some components because of where they are."""
        language, path = language_of(source.path), os.path.relpath(source.path, self._snapshot.root)
        return bool(language and re.search(language.routed, path.replace(os.sep, "/")))

    def is_routed(self, source: Source) -> bool:
        """Vue alone has no such router."""
        language = language_of(source.path)
        if not (language and self.may_be_routed(source)):
            return False
        if not language.instance_scope or self._uses(source.path, FILE_ROUTERS):
            return True
        return bool(self._snapshot.containing(ROUTES_MODULE, None, FAMILY).items)

    def meanings(self, source: Source, tag: Mention) -> Sequence[Meaning]:
        """By the file's own definitions and imports."""
        written = source.text(tag.span)
        if "." in written:
            return self._namespaces.dotted(source, written.split("."), tag.span.start)
        for name in (tag.name,) if written[0].isupper() else (tag.name[0].lower() + tag.name[1:], tag.name):
            meanings = self._namespaces.in_file(source, name)
            if any(isinstance(one, External) and one.name.partition(".")[0] in LOOKUPS for one in meanings):
                return []
            if meanings and not any(one.symbol.kind in OPTION_KINDS for one in targets_among(meanings)):
                return meanings
        return []

    def shown(self, source: Source, tag: Mention) -> list[Source]:
        """The components that a tag may stand for."""
        if meanings := self.meanings(source, tag):
            return [one.source for one in targets_among(meanings) if one.symbol.kind == COMPONENT]
        return [source] if tag.name in global_names(source.path)[:1] else self.named(tag.name)

    def named(self, name: str) -> list[Source]:
        """The components that may go by a global name."""
        named = _by_global_name(self._snapshot).get(name, [])
        return [one for one in named if global_names(one.path)[0] == name] or named

    def imports(self, source: Source, component: Source) -> bool:
        statements = self._namespaces.scopes(source).facts.imports
        return any(one.names and component.path in resolve_import(self._snapshot, source, one) for one in statements)

    def global_renames(self, old: str, new: str) -> dict[str, str]:
        """What each global name of a component becomes when its file moves. Only Nuxt puts folders into them."""
        pairs = list(zip(global_names(old), global_names(new), strict=False))
        return dict(reversed(pairs) if self._uses(old, ("nuxt",)) else pairs)

    def declarations(self, component: Source, name: str) -> list[Target]:
        """Of one of its props: in the type that it names, and in its own script."""
        if not (whole := self.of(component)):
            return []
        named = self._namespaces.scopes(component).named.get(name, ())
        own = [Target(component, symbol) for symbol in named if symbol.kind == "property" and not symbol.local]
        meant = (self._namespaces.dotted(component, base.name, base.span.start) for base in whole.symbol.bases)
        types = (one for meanings in meant for one in targets_among(meanings))
        return [*(member for one in types for member in self._hierarchy.lookup(one, name)), *own]

    def prop(self, target: Target) -> Prop:
        """It has no owners if the symbol is none."""
        prop, symbol, known = Prop(set(), []), target.symbol, {target}
        holding = self.spelling((symbol.name, *symbol.parents[-1:])) if symbol.kind in OPTION_KINDS else ()
        others = {source: self.declarations(source, symbol.name) for source in holding}
        while owners := [source for source, declared in others.items() if known.intersection(declared)]:
            prop.owners.update(owners)
            prop.declarations.extend(one for owner in owners for one in others.pop(owner))
            known.update(prop.declarations)
        return prop

    def meant_at(self, source: Source, offset: int) -> list[Target]:
        """What markup names at a point, where the script alone does not say."""
        if not (mention := mention_at(source, offset)):
            return []
        if not mention.tag:
            components = filter(None, map(self.of, self.shown(source, mention)))
            return targets_among(self.meanings(source, mention)) or list(components)
        if layout_of(source).kind_at(offset):  # it is a variable too
            return []
        return [one for shown in self.shown(source, mention.tag) for one in self.declarations(shown, mention.name)[:1]]


@lru_cache(maxsize=1)
def _with_markup(snapshot: Snapshot) -> list[Source]:
    hosts = (e for e in snapshot.entries.values() if e.language and e.language.host and e.language.family == FAMILY)
    return [content for entry in hosts if isinstance(content := entry.content(), Source)]


@lru_cache(maxsize=1)
def _by_global_name(snapshot: Snapshot) -> dict[str, list[Source]]:
    named: dict[str, list[Source]] = {}
    for source in _with_markup(snapshot):
        for name in set(global_names(source.path)):
            named.setdefault(name, []).append(source)
    return named


@lru_cache(maxsize=3)
def _packages_using(snapshot: Snapshot, dependencies: tuple[str, ...]) -> list[str]:
    """The folders of those that have one of the dependencies."""
    manifests = (entry.content() for path, entry in snapshot.entries.items() if path.endswith(f"{os.sep}package.json"))
    keys = [f'"{name}":'.encode() for name in dependencies]
    return [os.path.dirname(m.path) for m in manifests if isinstance(m, Source) and any(map(m.holds, keys))]
