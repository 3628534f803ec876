"""What only a component's markup shows: tags, props, and names that need no import. It belongs in a thread."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from ...core.source import Location, Source, Span
from ...core.symbols import COMPONENT, Target
from ...syntax.embedded import Mention, layout_of
from ...syntax.embedded.spelling import global_names, pascal_case, registered_name, spellings
from ...syntax.imports import resolve_import
from ...syntax.surroundings import is_shorthand, may_bind
from ...workspace.files import Snapshot
from ...workspace.languages import LANGUAGES, family_of, language_of
from ...workspace.paths import is_inside
from ..namespaces import Meaning, targets_among
from ..occurrences import Occurrence
from .judging import Judge
from .records import Caller, Other, Row, Site, Verdict
from .subject import Subject, key_of

Judged = tuple[Occurrence, Verdict]
_FAMILY = LANGUAGES["vue"].family
_OPTION_KINDS = ("property", "field", "method")
# What can lead to another component's props.
_INSTANCES = frozenset({"vm", "$refs", "$parent", "$children", "$root", "$props", "props", "component"})


def in_components(judge: Judge, matches: Sequence[Occurrence]) -> list[Judged]:
    """Verdicts on some of the matches, and on the places that spell the name in another way."""
    language, snapshot = judge.subject.language, judge.namespaces.snapshot
    if not language or language.family != _FAMILY or not (_with_markup(snapshot) or _auto_importing(snapshot)):
        return []
    return list(_Components(judge, matches).verdicts())


def routers(subject: Subject) -> Iterator[Caller]:
    """A framework shows some components because of where they are."""
    (source, symbol), snapshot = subject.target, subject.hierarchy.namespaces.snapshot
    if symbol.kind == COMPONENT and subject.language:
        path = os.path.relpath(source.path, snapshot.root).replace(os.sep, "/")
        if re.search(subject.language.routed, path):
            yield Caller("route")


@lru_cache(maxsize=1)
def _with_markup(snapshot: Snapshot) -> list[Source]:
    paths = {path for path, entry in snapshot.entries.items() if entry.language and entry.language.host}
    return [source for source in snapshot.sources(None, _FAMILY).items if source.path in paths] if paths else []


@lru_cache(maxsize=1)
def _auto_importing(snapshot: Snapshot) -> list[str]:
    """The folders of the packages whose files need no imports."""
    manifests = (entry.content() for path, entry in snapshot.entries.items() if path.endswith(f"{os.sep}package.json"))
    importers = [f'"{name}":'.encode() for name in LANGUAGES["vue"].auto_importers]
    return [
        os.path.dirname(one.path) for one in manifests if isinstance(one, Source) and any(map(one.holds, importers))
    ]


class _Components:
    def __init__(self, judge: Judge, matches: Sequence[Occurrence]) -> None:
        self._judge = judge
        self._subject = judge.subject
        self._namespaces = judge.namespaces
        self._matches = matches
        self._is_component = judge.subject.target.symbol.kind == COMPONENT
        self._owners: set[Source] = set()  # the components that have the symbol as a prop

    def verdicts(self) -> Iterator[Judged]:
        self._join_declarations()
        if self._is_component:
            yield self._at(*self._subject.target.location), Row("definition")
            yield from self._dynamic_imports()
        for match in self._matches:
            is_use = match.in_code and not (match.defines and self._judge.definition(match))
            if is_use and (verdict := self._in_code(match)):
                yield match, verdict
        names = {self._subject.name, *(match.location.text for match in self._matches)} - {""}
        if not self._subject.is_member and not self._subject.is_private:
            names |= self._global_names
            yield from ((at, Row("confirmed")) for at in self._registrations)
        yield from self._mentions(names)

    def _at(self, source: Source, span: Span) -> Occurrence:
        return Occurrence(Location(source, span), self._namespaces.scopes(source).facts)

    def _holding(self, names: Iterable[str]) -> list[Source]:
        needles = {form.encode(errors="replace") for name in names for form in spellings(name)}
        return [one for one in _with_markup(self._namespaces.snapshot) if any(map(one.holds, needles))]

    def _mentions(self, names: set[str]) -> Iterator[Judged]:
        tags = set(map(pascal_case, names))
        owners = (self._namespaces.scopes(owner).facts.symbols[0].name for owner in self._owners)
        for source in self._holding((*names, *owners)):
            for mention in layout_of(source).mentions:
                verdict = None
                if mention.tag and mention.name == self._subject.name:
                    verdict = self._attribute(source, mention.tag, mention.span)
                elif mention.tag and not mention.name and self._owners.intersection(self._shown(source, mention.tag)):
                    verdict = Row("possible", "heuristic")
                elif not mention.tag and pascal_case(mention.name) in tags:
                    verdict = self._tag(source, mention)
                if verdict:
                    yield self._at(source, mention.span), verdict

    # Tags

    def _meanings(self, source: Source, tag: Mention) -> Sequence[Meaning]:
        written = source.text(tag.span)
        if "." in written:
            return self._namespaces.dotted(source, written.split("."), tag.span.start)
        names = (tag.name,) if written[0].isupper() else (tag.name[0].lower() + tag.name[1:], tag.name)
        for name in names:
            meanings = self._namespaces.in_file(source, name)
            if meanings and not any(one.symbol.kind in _OPTION_KINDS for one in targets_among(meanings)):
                return meanings
        return []

    def _tag(self, source: Source, tag: Mention) -> Verdict | None:
        at = self._at(source, tag.span)
        if at.in_code and self._judge.inference.locals(source, tag.name, tag.span.start):
            return None
        if meanings := self._meanings(source, tag):
            verdict = self._judge.meant(meanings, Site(at)) or Row("possible")
            return verdict if isinstance(verdict, Row) or at.location.text == self._subject.name else None
        if self._subject.is_member or self._subject.is_private or tag.name not in self._global_names:
            return None
        if tag.name in (pascal_case(one.location.text) for one in self._registrations):
            return Row("confirmed")
        if not self._is_component:
            return Row("possible") if self._subject.name[:1].isupper() or tag.kind == "directive" else None
        own = self._subject.target.source
        shown = self._shown(source, tag)
        if own not in shown:
            return Other("symbol")
        return Row("confirmed" if shown == [own] and (source == own or self._auto_imports(source)) else "likely")

    def _shown(self, source: Source, tag: Mention) -> list[Source]:
        """The components that a tag may stand for."""
        if meanings := self._meanings(source, tag):
            return [one.source for one in targets_among(meanings) if one.symbol.kind == COMPONENT]
        named = [one for one in _with_markup(self._namespaces.snapshot) if tag.name in global_names(one.path)]
        return [source] if source in named else [one for one in named if global_names(one.path)[0] == tag.name] or named

    @cached_property
    def _global_names(self) -> set[str]:
        own = global_names(self._subject.target.source.path) if self._is_component else ()
        return {self._subject.name, *own, *(pascal_case(one.location.text) for one in self._registrations)}

    @cached_property
    def _registrations(self) -> list[Occurrence]:
        """The names in `app.component("x-badge", Badge)` and `components: { XBadge: Badge }`."""
        found = []
        for match in self._matches:
            source, span = match.location
            name = match.in_code and registered_name(source, span)
            if name and isinstance(self._judge.by_inference(match), Row):
                found.append(self._at(source, name))
        return found

    def _dynamic_imports(self) -> Iterator[Judged]:
        """Imports that bind no name, such as a route's `import("./Home.vue")`."""
        path, snapshot = self._subject.target.source.path, self._namespaces.snapshot
        stem = os.path.basename(path).partition(".")[0].encode(errors="replace")
        for source in snapshot.containing(os.fsencode(os.path.basename(path)), None, _FAMILY).items:
            for statement in self._namespaces.scopes(source).facts.imports:
                if not statement.names and path in resolve_import(snapshot, source, statement):
                    start = source.data.rfind(stem + b".", *statement.span)
                    if start >= 0:
                        yield self._at(source, Span(start, start + len(stem))), Row("confirmed")

    # Props

    def _declarations(self, component: Source) -> list[Target]:
        """Those of the component's prop of this name: in its own script, and in the type that it names."""
        scopes, name = self._namespaces.scopes(component), self._subject.name
        if not scopes.facts.symbols or (whole := scopes.facts.symbols[0]).kind != COMPONENT:
            return []
        own = [Target(component, one) for one in scopes.named.get(name, ()) if one.kind == "property" and not one.local]
        types = (self._namespaces.dotted(component, base.name, base.span.start) for base in whole.bases)
        hierarchy = self._subject.hierarchy
        return own + [one for meant in types for owner in targets_among(meant) for one in hierarchy.lookup(owner, name)]

    def _has_prop(self, component: Source) -> bool:
        return any(self._subject.has(key_of(one.location)) for one in self._declarations(component))

    def _join_declarations(self) -> None:
        """A prop's type, its default and its variable are one symbol, also across components that share the type."""
        subject = self._subject
        if subject.target.symbol.kind not in _OPTION_KINDS:
            return
        others = set(self._holding((subject.name, *subject.target.symbol.parents[-1:])))
        while owners := {source for source in others if self._has_prop(source)}:
            others -= owners
            self._owners |= owners
            subject.is_prop = True
            for one in (one for owner in owners for one in self._declarations(owner)):
                subject.overloads.pop(key := key_of(one.location), None)
                subject.same[key] = one

    def _attribute(self, source: Source, tag: Mention, span: Span) -> Verdict | None:
        shown = self._shown(source, tag)
        if any(map(self._has_prop, shown)):
            return Row("confirmed" if len(shown) == 1 else "possible")
        if self._owners and not shown and self._may_be_any(source, tag):
            return Row("possible")
        is_counted = source.text(span) == self._subject.name and not self._at(source, span).in_code
        return Other("label") if is_counted else None

    def _may_be_any(self, source: Source, tag: Mention) -> bool:
        """The tag is a variable, or an import that we cannot follow."""
        if not (meanings := self._meanings(source, tag)):
            is_local = self._judge.inference.locals(source, tag.name, tag.span.start)
            return bool(is_local) or tag.name == "Component"
        verdict = self._judge.meant(meanings, Site(self._at(source, tag.span)))
        return verdict is None or any(one.source == source for one in targets_among(meanings))

    # Names in code

    def _in_code(self, match: Occurrence) -> Verdict | None:
        (source, span), language = match.location, language_of(match.location.path)
        region = layout_of(source).kind_at(span.start) if language and language.host else "script"
        if region == "unparsed":
            return Row("possible", "heuristic")
        if match.in_import or (region == "script" and not (self._may_be_option or self._auto_imports(source))):
            return None
        site, is_component = self._judge.site(match), bool(language and language.component)
        if self._owners and (site.is_label or is_shorthand(source, span)) and self._passes_props(source):
            return Row("possible")
        if site.receiver and language and self._may_be_option and self._holds_props(site, language.props_holders):
            own = self._namespaces.scopes(source).named.get(self._subject.name, ())
            options = [Target(source, one) for one in own if one.kind in _OPTION_KINDS and not one.parents]
            meanings = self._declarations(source) or options
            return self._judge.meant(meanings, site) if meanings else None
        if site.receiver and self._owners and not self._subject.is_member:
            is_instance = _INSTANCES.intersection(site.receiver) or (match.receiver_name == "this" and not is_component)
            return Row("possible") if is_instance else Other("symbol")
        if site.receiver or site.is_label or self._judge.inference.locals(source, match.location.text, span.start):
            return None
        if self._namespaces.at(source, match.location.text, span.start):
            return None
        return self._undeclared(source, in_markup=region != "script")

    @cached_property
    def _may_be_option(self) -> bool:
        symbol = self._subject.target.symbol
        return bool(self._owners) or (symbol.kind in _OPTION_KINDS and not symbol.parents)

    def _holds_props(self, site: Site, holders: Sequence[str]) -> bool:
        source, span = site.match.location
        if site.match.receiver_name == "this":
            return "this" in holders and not self._judge.inference.type_around(source, span.start)
        if ".".join(site.receiver) in holders or site.receiver[0] in holders:
            return len(site.receiver) == 1 or not site.receiver[-1].isidentifier() or site.receiver[-1] == "props"
        variables = self._namespaces.catalog.bindings(source, may_bind(source, site.receiver[0]))
        values = (one.value for one in variables if (one.name,) == site.receiver and one.value)
        return any(value[0] in holders or ".".join(value) in holders for value in values)

    def _passes_props(self, source: Source) -> bool:
        """Code that has the component, such as its test, can give it props as an object."""
        if (language := language_of(source.path)) and language.host:
            return False
        imports, snapshot = self._namespaces.scopes(source).facts.imports, self._namespaces.snapshot
        imported = {path for statement in imports for path in resolve_import(snapshot, source, statement)}
        return any(owner.path in imported for owner in self._owners)

    def _undeclared(self, source: Source, in_markup: bool) -> Verdict | None:
        """A bare name that its file neither defines nor imports."""
        home, symbol = self._subject.target
        language = language_of(source.path)
        if in_markup and language and language.instance_scope:
            if self._has_prop(source):
                return Row("confirmed")
            if self._declarations(source):
                return Other("symbol")
            if source == home and symbol.parents[-1:] == ("setup",):
                return Row("confirmed")
            if self._may_be_option and not self._owners:
                return Row("possible")  # as from a mixin
        if not (symbol.exported and not symbol.parents and self._auto_imports(source)):
            return None
        rivals = [one for one in self._namespaces.definitions(symbol.name, family_of(home.path)) if one.symbol.exported]
        return Row("confirmed" if all(self._subject.has(key_of(one.location)) for one in rivals) else "likely")

    def _auto_imports(self, source: Source) -> bool:
        return any(is_inside(source.path, folder) for folder in _auto_importing(self._namespaces.snapshot))
