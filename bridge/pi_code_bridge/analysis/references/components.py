"""What only a component's markup shows: tags, props, and names that need no import. It belongs in a thread."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...core.source import Location, Source, Span
from ...core.symbols import COMPONENT, OPTION_KINDS, Target
from ...syntax.embedded import Mention, layout_of
from ...syntax.embedded.spelling import GLOBAL_COMPONENTS, LOOKUPS, global_names, pascal_case, registered_name
from ...syntax.imports import resolve_import
from ...syntax.shorthand import shorthand_at
from ...syntax.surroundings import may_bind
from ...syntax.unwrapping import before
from ...workspace.languages import LANGUAGES, Language, language_of
from ..components import FAMILY, Components
from ..namespaces import targets_among
from ..occurrences import Occurrence, occurrences_in
from .judging import Judge
from .records import Caller, Other, Row, Site, Verdict
from .subject import Subject, key_of

Judged = tuple[Occurrence, Verdict]
_POSSIBLE = Row("possible", "heuristic")


def in_components(judge: Judge, matches: Sequence[Occurrence]) -> list[Judged]:
    """Verdicts on some of the matches, and on the places that spell the name in another way."""
    language, components = judge.subject.language, Components(judge.subject.hierarchy)
    if not language or language.family != FAMILY or not components.exist:
        return []
    return list(_Uses(judge, components, matches).verdicts())


def routers(subject: Subject) -> Iterator[Caller]:
    source, symbol = subject.target
    if symbol.kind == COMPONENT and Components(subject.hierarchy).may_be_routed(source):
        yield Caller("route")


class _Uses:
    def __init__(self, judge: Judge, components: Components, matches: Sequence[Occurrence]) -> None:
        self._judge = judge
        self._components = components
        self._subject = judge.subject
        self._namespaces = judge.namespaces
        self._matches = matches
        symbol = judge.subject.target.symbol
        self._is_component = symbol.kind == COMPONENT
        prop = components.prop(judge.subject.target)
        self._owners = prop.owners
        self._is_option = bool(self._owners) or (symbol.kind in OPTION_KINDS and not symbol.parents)
        if prop.owners:
            judge.subject.become_prop(prop.declarations, is_shared=not prop.is_private)

    def verdicts(self) -> Iterator[Judged]:
        if self._is_component:
            yield self._at(*self._subject.target.location), Row("definition")
            yield from self._dynamic_imports()
        for match in self._matches:
            is_use = match.in_code and not (match.defines and self._judge.definition(match))
            if self._is_component and match.defines and match.defines.parents[-1:] == (GLOBAL_COMPONENTS,):
                yield match, Row("definition")
            elif is_use and (verdict := self._in_code(match)):
                yield match, verdict
        names = {self._subject.name, *(match.location.text for match in self._matches)} - {""}
        if not (self._subject.is_member or self._subject.is_private or self._is_option):
            names |= self._global_names
            yield from ((at, Row("confirmed")) for at in self._registrations)
        yield from self._mentions(names)
        if self._is_component:
            yield from self._looked_up()

    def _at(self, source: Source, span: Span) -> Occurrence:
        return Occurrence(Location(source, span), self._namespaces.scopes(source).facts)

    def _mentions(self, names: set[str]) -> Iterator[Judged]:
        tags = set(map(pascal_case, names))
        owners = [name for owner in self._owners for name in global_names(owner.path)]
        for source in self._components.spelling((*names, *owners)):
            for mention in layout_of(source).mentions:
                verdict = None
                if not mention.tag:
                    verdict = self._tag(source, mention) if pascal_case(mention.name) in tags else None
                elif mention.name == self._subject.name:
                    verdict = self._attribute(source, mention.tag, mention.span)
                elif not mention.name and self._owners.intersection(self._components.shown(source, mention.tag)):
                    verdict = _POSSIBLE
                if verdict:
                    yield self._at(source, mention.span), verdict

    def _tag(self, source: Source, tag: Mention) -> Verdict | None:
        at, subject = self._at(source, tag.span), self._subject
        if self._is_option or (at.in_code and self._judge.inference.locals(source, tag.name, tag.span.start)):
            return None
        if meanings := self._components.meanings(source, tag):
            verdict = self._judge.meant(meanings, Site(at)) or _POSSIBLE
            return verdict if isinstance(verdict, Row) or at.location.text == subject.name else None
        if subject.target.symbol.parents[-1:] == (GLOBAL_COMPONENTS,):
            return Row("confirmed")
        if subject.is_member or subject.is_private or tag.name not in self._global_names:
            return None
        if tag.name in (pascal_case(one.location.text) for one in self._registrations):
            return Row("confirmed")
        if not self._is_component:
            return _POSSIBLE
        own, shown = subject.target.source, self._components.shown(source, tag)
        if own not in shown:
            return Other("symbol") if at.location.text == subject.name else None
        is_sure = shown == [own] and (source == own or self._components.auto_imports(source))
        return Row("confirmed" if is_sure else "likely")

    @cached_property
    def _global_names(self) -> set[str]:
        own = global_names(self._subject.target.source.path) if self._is_component else ()
        return {self._subject.name, *own, *(pascal_case(one.location.text) for one in self._registrations)}

    @cached_property
    def _registrations(self) -> list[Occurrence]:
        found = []
        for match in self._matches:
            name = match.in_code and registered_name(*match.location)
            if name and isinstance(self._judge.by_inference(match), Row):
                found.append(self._at(match.location.source, name))
        return found

    def _dynamic_imports(self) -> Iterator[Judged]:
        """Imports that bind no name, such as a route's `import("./Home.vue")`."""
        path, snapshot = self._subject.target.source.path, self._namespaces.snapshot
        folder, stem = os.path.split(os.path.splitext(path)[0])
        word = os.fsencode(os.path.basename(folder) if stem == "index" else stem)
        for source in snapshot.containing(word, None, FAMILY).items:
            for statement in self._namespaces.scopes(source).facts.imports:
                start = source.data.rfind(word, *statement.span)
                if start >= 0 and not statement.names and path in resolve_import(snapshot, source, statement):
                    yield self._at(source, Span(start, start + len(word))), Row("confirmed")

    def _looked_up(self) -> Iterator[Judged]:
        """By its global name: `import { BaseButton } from "#components"` and `resolveComponent("BaseButton")`."""
        own, snapshot = self._subject.target.source, self._namespaces.snapshot
        for mark in LOOKUPS:
            for source in snapshot.containing(mark.encode(), None, FAMILY).items:
                facts = self._namespaces.scopes(source).facts
                imported = {there for one in facts.imports if one.module == mark for there, _ in one.names}
                for name in global_names(own.path):
                    for match in occurrences_in(source, facts, name) if self._components.named(name) == [own] else ():
                        start = match.location.span.start
                        is_argument = before(source, start)[: -len("('")].endswith(mark.encode())
                        if is_argument or (name in imported and match.in_code and not match.is_member):
                            yield match, Row("confirmed")

    def _has_prop(self, component: Source) -> bool:
        declarations = self._components.declarations(component, self._subject.name)
        return any(key_of(one.location) in self._subject.same for one in declarations)

    def _attribute(self, source: Source, tag: Mention, span: Span) -> Verdict | None:
        at, shown = self._at(source, span), self._components.shown(source, tag)
        if any(map(self._has_prop, shown)):
            return Row("confirmed") if len(shown) == 1 else _POSSIBLE
        if at.in_code:
            return None
        if any(shorthand.name == span for shorthand in layout_of(source).shorthands):
            name = self._subject.name
            meanings = self._namespaces.at(source, name, span.start)
            is_ours = isinstance(self._judge.meant(meanings, Site(at)), Row) if meanings else self._has_prop(source)
            if is_ours and not self._judge.inference.locals(source, name, span.start):
                return Row("confirmed")
        if self._owners and not shown and self._may_be_any(source, tag):
            return _POSSIBLE
        return Other("label") if at.location.text == self._subject.name else None

    def _may_be_any(self, source: Source, tag: Mention) -> bool:
        """The tag is a variable, an import that we cannot follow, or Vue's `<component :is>`."""
        if not (meanings := self._components.meanings(source, tag)):
            return tag.name == "Component" or bool(self._judge.inference.locals(source, tag.name, tag.span.start))
        verdict = self._judge.meant(meanings, Site(self._at(source, tag.span)))
        return verdict is None or any(one.source == source for one in targets_among(meanings))

    def _in_code(self, match: Occurrence) -> Verdict | None:
        (source, span), language = match.location, language_of(match.location.path)
        if not language:
            return None
        region = layout_of(source).kind_at(span.start) if language.host else "script"
        if region == "unparsed":
            return _POSSIBLE
        if self._is_enclosed and match.is_member:
            return Other("symbol")
        is_special = self._is_option or self._is_component or self._components.auto_imports(source)
        if match.in_import or (region == "script" and not is_special):
            return None
        site, name = self._judge.site(match), match.location.text
        if site.receiver:
            return self._member(site, language) if self._is_option else None
        if self._owners and not self._subject.is_member and (site.is_label or shorthand_at(site.match.location)):
            if self._may_give_props(source, in_script=region == "script", is_label=site.is_label):
                return _POSSIBLE
            if site.is_label:
                return Other("label")
        if site.is_label or self._judge.inference.locals(source, name, span.start):
            return None
        if region != "script" and not layout_of(source).sees_script and (options := self._options(source, name)):
            return self._judge.meant(options, site)
        if self._namespaces.at(source, name, span.start):
            return None
        if self._is_component:  # only a tag can name it without an import
            return Other("library")
        return (region != "script" and language.instance_scope and self._on_instance(source)) or self._imported(source)

    @cached_property
    def _is_enclosed(self) -> bool:
        """A variable of a component's script, which is no member of anything."""
        source, symbol = self._subject.target
        if symbol.exported or symbol.parents or self._is_option or not self._components.of(source):
            return False
        return layout_of(source).sees_script and not source.holds(b"defineExpose")

    def _member(self, site: Site, language: Language) -> Verdict | None:
        source, name = site.match.location.source, self._subject.name
        meanings = self._components.declarations(source, name) or self._options(source, name)
        if meanings and self._holds_props(site, language.props_holders):
            return self._judge.meant(meanings, site)
        if not self._owners or self._subject.is_member:
            return None
        if isinstance(typed := self._judge.member(site), Row):
            return typed
        # Through a mixin, a parent or a test's wrapper.
        is_instance = not set(LANGUAGES["vue"].instance_holders).isdisjoint((*site.receiver, site.match.receiver_name))
        return _POSSIBLE if is_instance and not self._components.declarations(source, name) else Other("symbol")

    def _options(self, source: Source, name: str) -> list[Target]:
        named = self._namespaces.scopes(source).named.get(name, ())
        return [Target(source, one) for one in named if one.kind in OPTION_KINDS and not one.parents]

    def _holds_props(self, site: Site, holders: Sequence[str]) -> bool:
        source, span = site.match.location
        if site.match.receiver_name == "this":
            return "this" in holders and not self._judge.inference.type_around(source, span.start)
        if ".".join(site.receiver) in holders:
            return True
        if site.receiver[0] in holders:
            return len(site.receiver) == 2 and not site.receiver[1].isidentifier()
        variables = self._namespaces.catalog.bindings(source, may_bind(source, site.receiver[0]))
        values = (one.value for one in variables if (one.name,) == site.receiver and one.value)
        return any(".".join(value).removesuffix(".()") in holders for value in values)

    def _may_give_props(self, source: Source, in_script: bool, is_label: bool) -> bool:
        """As an object: in code that imports the component, such as its test, or as a value of its own type."""
        if source in self._owners:
            return in_script and is_label and self._names_its_type_again(source)
        if (language := language_of(source.path)) and language.host:
            return False
        imports, snapshot = self._namespaces.scopes(source).facts.imports, self._namespaces.snapshot
        imported = {path for statement in imports for path in resolve_import(snapshot, source, statement)}
        return any(owner.path in imported for owner in self._owners)

    def _names_its_type_again(self, source: Source) -> bool:
        """Besides its definition and the declaration of the props."""
        types = {name for one in self._subject.same.values() for name in one.symbol.parents[-1:]}
        return any(len(may_bind(source, name)) > 2 for name in types)

    def _on_instance(self, source: Source) -> Verdict | None:
        """A name in markup that the script neither defines nor imports."""
        home, symbol = self._subject.target
        if self._components.declarations(source, symbol.name):
            return Row("confirmed") if self._has_prop(source) else Other("symbol")
        if source == home and symbol.parents[-1:] == ("setup",):
            return Row("confirmed")
        return _POSSIBLE if self._is_option and not self._owners else None  # as from a mixin

    def _imported(self, source: Source) -> Verdict | None:
        """Automatically."""
        symbol = self._subject.target.symbol
        if not (
            symbol.exported and not symbol.parents and not self._is_option and self._components.auto_imports(source)
        ):
            return None
        rivals = [one for one in self._namespaces.definitions(symbol.name, FAMILY) if one.symbol.exported]
        return Row("confirmed" if all(self._subject.has(key_of(one.location)) for one in rivals) else "likely")
