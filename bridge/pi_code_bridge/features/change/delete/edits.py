"""Takes definitions out of their files, with the imports and type variables that only they needed."""

from collections import defaultdict
from collections.abc import Sequence

from ....analysis.catalog import Catalog
from ....analysis.namespaces import Namespaces
from ....core.edits import FileEdit
from ....core.source import Location, Source, Span
from ....core.symbols import Target
from ....syntax import modules, splicing
from ....syntax.conventions import conventions_of
from ..passed_on import is_taken_from, without_unused_imports


def removals(namespaces: Namespaces, places: Sequence[Location]) -> list[FileEdit]:
    """Each place is the name of a definition, an entry of an import or export, or a block of tests."""
    spans: dict[Source, list[Span]] = defaultdict(list)
    for at in places:
        spans[at.source].append(at.span)
    files = []
    for before, own in spans.items():
        after, entries = before, [entry.span for one in modules.statements(before) for entry in one.entries]
        # `import a as a` names it twice, and a second removal there would take whatever has moved up.
        own = list({next((entry for entry in entries if entry.covers(span)), span) for span in own})
        # From the end, so that each place is still where it was.
        for span in sorted(own, reverse=True):
            after = _without(namespaces.catalog, after, span)
        after = _without_type_variables(namespaces, before, after)
        if after.data.strip() and modules.statements(after):
            after = without_unused_imports(namespaces, before, after)
        had, has = namespaces.catalog.facts(before), namespaces.catalog.facts(after)
        # Some runners fail on a file without tests.
        if had.tests and not (has.tests or has.symbols or has.imports):
            files.append(FileEdit(before, None))
        else:
            files.append(FileEdit(before, before.path, modules.edits_between(before, after)))
    return files


def _without_type_variables(namespaces: Namespaces, before: Source, after: Source) -> Source:
    """Those that only the deleted code used. One can be the default of another, so the last goes first."""
    catalog, rules = namespaces.catalog, conventions_of(before.path)

    def is_used(source: Source, name: str) -> bool:
        own = [one.span for one in catalog.facts(source).symbols if one.qualified == name]
        return any(not any(span.covers(use.span) for span in own) for use in modules.uses(source, [name]))

    for symbol in reversed(catalog.facts(after).symbols):
        name = symbol.qualified
        if symbol.parents or not rules.is_type_variable(after, symbol.span) or is_used(after, name):
            continue
        if is_used(before, name) and not is_taken_from(namespaces, before, name):
            after = _without(catalog, after, symbol.name_span)
    return after


def _without(catalog: Catalog, source: Source, name: Span) -> Source:
    facts = catalog.facts(source)
    for entry in (entry for one in modules.statements(source) for entry in one.entries if entry.span.covers(name)):
        return modules.remove_import(source, entry.imported, name.start)
    if symbol := next((one for one in facts.symbols if one.name_span == name), None):
        return modules.edited(source, [splicing.removal(Target(source, symbol), facts)])
    if any(test.span == name for test in facts.tests):
        return modules.edited(source, [splicing.without_statement(source, name)])
    return modules.edited(source, filter(None, [splicing.without_listed_name(source, name)]))
