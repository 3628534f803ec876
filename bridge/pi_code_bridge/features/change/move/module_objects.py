"""Ways to a Python module other than an import of it by the file that uses it. It belongs in a thread."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from ....analysis.namespaces import Module, Namespaces
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Source, Span
from ....core.symbols import TYPE_KINDS, Facts, Import
from ....syntax.moving.module_files import is_package_file, module_word
from ....syntax.moving.symbol_text import qualifier_at
from ....syntax.names import occurrences
from ....syntax.unwrapping import hits_beside

_AFTER_AN_ARGUMENT = (",", ")", " )", "\n", "\r", ".__dict__")
_LOOK_UP_WORDS = (b"getattr(", b"vars(", b".__dict__")
_LOOK_UP = re.compile(rb"""\bgetattr\(([\w.]+), (?!["']\w+["'][,)])|\bvars\(([\w.]+)\)|\b([\w.]+)\.__dict__""")


def _means(namespaces: Namespaces, source: Source, names: Sequence[str], offset: int, path: str) -> bool:
    return any(isinstance(one, Module) and path in one.paths for one in namespaces.dotted(source, names, offset))


def _package_of(path: str) -> str:
    folder = os.path.dirname(path)
    return os.path.join(os.path.dirname(folder) if is_package_file(path) else folder, "__init__.py")


def lookups_in_package(namespaces: Namespaces, path: str) -> Iterator[Location]:
    """Where the module's package is asked for a computed name, as by `getattr(package, name)`."""
    if (package := _package_of(path)) not in namespaces.snapshot.entries:
        return
    word = module_word(package)
    names = re.compile(rb"\b%s as (\w+)" % re.escape(word.encode()))
    for source in namespaces.snapshot.containing(word.encode(), family="python").items:
        if not any(map(source.holds, _LOOK_UP_WORDS)):
            continue
        aliases = {word, *map(os.fsdecode, names.findall(source.data) if source.holds(f"{word} as ".encode()) else ())}
        if not any(source.holds(f"{alias}{end}".encode()) for alias in aliases for end in _AFTER_AN_ARGUMENT):
            continue
        for span in (hit.at(hit.match.lastindex or 0).span for hit in hits_beside(_LOOK_UP_WORDS, _LOOK_UP, source)):
            chain = source.text(span).split(".")
            is_named = chain[-1] in aliases and namespaces.scopes(source).facts.in_code(span.start)
            if is_named and _means(namespaces, source, chain, span.start, package):
                yield Location(source, span)


def is_in_class(namespaces: Namespaces, source: Source, statement: Span) -> bool:
    """What an import binds there is an attribute of the class."""
    return any(one.kind in TYPE_KINDS for one in namespaces.scopes(source).at(statement.start)[:1])


def lost_attributes(
    before: Namespaces,
    after: Namespaces,
    move: tuple[str, str],
    importers: Sequence[Location],
    paths: Mapping[str, str],
) -> Iterator[Gap]:
    """A moved module is no longer an attribute of its package. `paths` leads from each edited file to its old path."""
    old, new = move
    word, package = module_word(old), before.source(_package_of(old))
    has_only_modules = package is not None and _has_only_modules(before, package)
    quoted = [quote + word.encode() + quote for quote in (b'"', b"'")]
    if not (package and _binds(after, package.path, word)):
        asking = (at for at in lookups_in_package(before, old) if has_only_modules or any(map(at.source.holds, quoted)))
        yield from gaps_at("computed_import", (at.place for at in asking))
    for at in (at for at in importers if is_in_class(before, *at)):
        imports = (one for one in before.scopes(at.source).facts.imports if one.span == at.span)
        yield from (Gap("import_not_spelled", (at.place,)) for one in imports if not one.names)
    for source, now in ((before.source(was), after.source(path)) for path, was in paths.items()):
        if not (source and now and now.path.endswith(".py")):
            continue
        for start, chain in chains_ending(now, word):
            if len(chain) == 1 or not is_outside_imports(after.scopes(now).facts, start):
                continue
            if _means(before, source, chain, 0, old) and not _means(after, now, chain, 0, new):
                yield Gap("import_not_spelled", (Source(source.path, now.data).place(start),))


def _binds(namespaces: Namespaces, path: str, name: str) -> bool:
    source = namespaces.source(path)
    imports: Sequence[Import] = namespaces.scopes(source).facts.imports if source else ()
    return any(here == name for one in imports for _, here in one.names)


def _has_only_modules(namespaces: Namespaces, package: Source) -> bool:
    facts = namespaces.scopes(package).facts
    names = [here for one in facts.imports for _, here in one.names]
    meanings = (one for name in names for one in namespaces.imported(package, name))
    is_plain = "*" not in names and all(one.name.startswith("_") for one in facts.symbols)
    return is_plain and all(isinstance(one, Module) for one in meanings)


def is_outside_imports(facts: Facts, offset: int) -> bool:
    """And in code."""
    return facts.in_code(offset) and not any(one.span.start <= offset < one.span.end for one in facts.imports)


def chains_ending(source: Source, word: str, is_last: bool = False) -> Iterator[tuple[int, Sequence[str]]]:
    """Each `word` or `a.b.word`, with the word's offset. If it `is_last`, no member follows."""
    for span in occurrences(source, word):
        if not (is_last and source.data.startswith(b".", span.end)):
            is_member = source.data.endswith(b".", 0, span.start)
            yield span.start, (*(qualifier_at(source, span.start) if is_member else ()), word)
