"""The Python modules whose objects a project's code can come by. It belongs in a thread."""

import os
import re
from collections.abc import Iterator, Sequence

from ..core.found import unique
from ..core.memo import cached_method
from ..core.source import Source
from ..syntax.import_text import may_hand_on, renamings
from ..syntax.moving.module_files import module_word, packages_above
from ..syntax.names import whole_words
from ..syntax.surroundings import may_import
from ..workspace.files import Snapshot
from ..workspace.languages import family_of
from ..workspace.paths import is_test

# The standard modules whose objects reach a project through other code. Those of the rest need an import.
_WIDESPREAD = re.compile(
    "abc|argparse|array|ast|asyncio|builtins|collections|concurrent|contextlib|dataclasses|datetime|decimal|enum"
    "|fractions|functools|http|importlib|io|ipaddress|itertools|json|logging|numbers|os|pathlib|posix|queue|re|select"
    "|socket|sqlite3|ssl|subprocess|tempfile|thread|threading|time|types|typing|unittest|urllib|uuid|weakref|zoneinfo"
)
_PROGRAMS = ("setuptools", "pkg_resources", "wheel", "build", "mypy", "coverage", "tox", "black", "isort", "pylint")
_SETTINGS = re.compile(r"(?i)\.(toml|cfg|ini|in|lock|ya?ml|ipynb|env)$|(^|/)Pipfile$|(req|constraint|depend).*\.txt$")
_TEST_TOOLS = {"_pytest": "pytest", "pluggy": "pluggy", "hypothesis": "hypothesis"}  # with what users import
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
# A section of the settings, or the table in a script.
_EXTRAS = re.compile(
    rb"""(?isx) (?:optional-dependencies|extras_require|poetry\.extras)\](?:(?!\n\[).)*
    | extras(?:_require)?\s*=\s*\{[^}]*"""
)


def is_extra(snapshot: Snapshot, module: str) -> bool:
    """A manifest lists a package of that name among the optional ones."""
    word = re.compile(rb"(?i)(?<![\w-])(?:py)?%s(?![\w-])" % module.replace("_", "[-_]").encode(errors="replace"))
    return any(map(word.search, _lists_of_extras(snapshot)))


def has_extras(snapshot: Snapshot) -> bool:
    return any(_lists_of_extras(snapshot))


def _lists_of_extras(snapshot: Snapshot) -> Iterator[bytes]:
    manifests = (one for one in snapshot.sources().items if os.path.basename(one.path) in _MANIFESTS)
    return (found[0] for source in manifests for found in _EXTRAS.finditer(source.data))


class Dependencies:
    def __init__(self, snapshot: Snapshot, near: Source, installed: str) -> None:
        """`installed` is what `python_members.py` prints."""
        self._snapshot = snapshot
        self._family = family_of(near.path)
        self._installed = installed
        self._own = module_word(next(iter(packages_above(snapshot, near.path)), near.path))

    def has_standard(self, module: str, itself: bool) -> bool:
        """With `itself`, the module as against the objects that it makes."""
        return bool(self._importers(module)) or (not itself and _WIDESPREAD.fullmatch(module) is not None)

    @cached_method
    def has(self, module: str, itself: bool) -> bool:
        """An installed one, which the project names or needs through another."""
        if module == self._own:
            return False  # a copy of the project
        if module in _PROGRAMS:  # a project names them to run them
            return any(os.path.basename(one.path) != "setup.py" for one in self._importers(module))
        if itself:
            return bool(self._importers(module)) or self._has_string(module)
        for word in (words := [module]):
            if word in _PROGRAMS:
                if self.has(word, itself):
                    return True
            elif self._is_named(word):
                return True
            else:
                words += [one for one in self._leading_to(word) if one not in words]
        return len(words) == 1  # no record says whose it is

    def holds(self, module: str, inner: Sequence[str]) -> bool:
        """A variable may hold one of the modules, as against code that only takes names from it."""
        words, importers = (module, *inner), self._importers(module)
        aliases = (other for source in importers for name, other in renamings(source) if name in words)
        stems = {module_word(source.path) for source in importers}
        for name in unique((*words, *aliases)):
            naming = self._snapshot.containing(name.encode(errors="replace"), family=self._family).items
            if any(may_hand_on(source, name, stems) for source in naming):
                return True
        paths = (".".join(words[:size]) for size in range(1, len(words) + 1))
        return any(self._has_string(path, is_whole=True) for path in paths)

    def _has_string(self, start: str, is_whole: bool = False) -> bool:
        quoted = (f"{quote}{start}{quote if is_whole else ''}".encode(errors="replace") for quote in "'\"")
        return any(self._snapshot.containing(one, family=self._family).items for one in quoted)

    def is_for_tests(self, module: str) -> bool:
        if module not in _TEST_TOOLS:
            return False
        importers = (*self._importers(module), *self._importers(_TEST_TOOLS[module]))
        return all(is_test(self._snapshot.project_path(one.path)) for one in importers)

    @cached_method
    def _importers(self, module: str) -> list[Source]:
        sources = self._snapshot.containing(module.encode(errors="replace"), family=self._family).items
        return [source for source in sources if may_import(source, module)]

    @cached_method
    def _is_named(self, word: str) -> bool:
        spellings = unique((word, word.replace("-", "_"), word.replace("-", "."), word.title()))
        found = ((one, self._snapshot.containing(one.encode(errors="replace"), code=False).items) for one in spellings)
        return any(self._names(source, one) for one, sources in found for source in sources)

    def _names(self, source: Source, word: str) -> bool:
        """In Python code or in settings, as against a document or a script in another language."""
        path = self._snapshot.project_path(source.path)
        if family_of(path) == self._family:
            return may_import(source, word) or any(source.holds(f"{q}{word}".encode(errors="replace")) for q in "'\"")
        return bool(_SETTINGS.search(path)) and bool(whole_words(source, word))

    @cached_method
    def _leading_to(self, word: str) -> list[str]:
        return re.findall(rf"\n<{re.escape(word)} (\S+)", self._installed)
