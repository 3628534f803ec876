"""What frameworks find by its place or its name, with no import that could be followed."""

import os
import re
from collections.abc import Iterator

from ...core.source import Location, Source
from ...core.symbols import Symbol, Target
from ...workspace.languages import family_of
from ..unwrapping import hits, shows

# Paths from the project's root. What the pattern matches must stay the same.
_ROLE_OF_FILE = re.compile(
    r"""(?x) .*\b(?:conftest|__main__)\.py$ | ^(?:setup|manage|noxfile)\.py$
    | (?:[^/]+/)?(?:(?:management/commands|templatetags)/(?!_)|migrations/\d)[^/]+\.py$
    | (?<![^/])(?:pages|routes)/(?:.*/)?(?:_app|_document|\[[^/]+\]|\+\w+)\.\w+$
    | (?<![^/])app/(?:.*/)?(?:page|layout|route|loading|error|not-found)\.[jt]sx?$"""
)
_APPLICATION_FILES = ("models.py", "admin.py", "apps.py")
_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*\.py|[^/]*_test\.py|[^/]*\.(?:test|spec)\.\w+)$")
_ROLE_OF_NAME = {
    "python": re.compile(r"__\w+__|urlpatterns|app_name|application|Command|Migration"),
    "javascript": re.compile(r"get(ServerSideProps|StaticProps|StaticPaths)|generate(Metadata|StaticParams)|GET|POST"),
}
_SETTING_OF_TESTS = re.compile(r"pytest_\w+|pytestmark|(setUp|tearDown)Module|(setup|teardown)_(module|function)")
_TEST_NAME = re.compile(r"test\w*|Test\w*|\w+Tests?(Case)?")
_SETTINGS_FILE = re.compile(r"settings(/\w+)?\.py$|(^|/)(conf|formats)\.py$")
SUBCLASS_HOOK = "__init_subclass__"
LISTS_SUBCLASSES = b"__subclasses__"
_METACLASS = re.compile(r"\bmetaclass\s*=\s*([\w.]+)")
_DEFINITION = rb"(?:cls|klass|new_?(?:cls|class)|f|fn|func|function|obj|target|ctor|constructor)"
_KEEPS = re.compile(
    rb"(?m)\]\s*=\s*%s;?\s*$|\.(?:append|add|push|set|\w*regist\w*)\((?:.*, ?)?%s\)" % (_DEFINITION, _DEFINITION)
)
_FILLS = re.compile(
    rb"(?<![\w.$)\]])(?:(?:self|this)\.(?=__class__|constructor))?(?P<holder>[\w$]+)(?:\(self\))?(?:\.[\w$]+)*"
    rb"(?:\[[^\]\n]*\] ?=(?!=)|\.(?:append|add|push|insert|set|setdefault)\()"
)
_HANDS_ON = re.compile(rb"\bcls\.\w+\(|\b(?!super|is\w+|\w+attr|vars|dir|type)\w+\((?:.*, )?cls[,)]")


def loses_role(old: str, new: str, with_folder: bool) -> bool:
    if _TEST_FILE.search(old) and not _TEST_FILE.search(new):
        return True
    before, after = (found and found[0] for found in map(_ROLE_OF_FILE.search, (old, new)))
    if with_folder and old.endswith(".py"):
        # A package keeps its files' roles, but its name is part of the names of its tables.
        return bool(before) and before != after and "/migrations/" in old
    return bool(before) and before != after


def _holds_migrations(path: str) -> bool:
    folder = os.path.dirname(path)
    is_named_so = os.path.basename(folder) == "migrations" and os.path.isdir(folder)
    return is_named_so and any(name[:1].isdigit() for name in os.listdir(folder))


def has_role(path: str) -> bool:
    """Whether each file in its folder is loaded as a migration or a command."""
    return not os.path.basename(path).startswith("_") and (
        os.path.dirname(path).endswith(os.path.join("management", "commands")) or _holds_migrations(path)
    )


def is_application_file(path: str) -> bool:
    """Of a Django application, which loads these by name."""
    folder, name = os.path.split(path)
    beside = (os.path.join(folder, other) for other in ("apps.py", "migrations"))
    return name in _APPLICATION_FILES and any(map(os.path.exists, beside))


def is_found_by_name(name: str, old: str, new: str) -> bool:
    """Whether something looks for this top-level name in the old file, and would not in the new one."""
    if _TEST_FILE.search(old) and _TEST_NAME.fullmatch(name):
        return not _TEST_FILE.search(new)
    if old.endswith(".py") and is_setting_of_tests(name):
        return True
    pattern = _ROLE_OF_NAME.get(family_of(old) or "")
    return bool(pattern and pattern.fullmatch(name)) or bool(_SETTINGS_FILE.search(old) and not name.startswith("_"))


def is_setting_of_tests(name: str) -> bool:
    """A Python test runner applies it to each test of its file, or of its `conftest.py`'s folder."""
    return _SETTING_OF_TESTS.fullmatch(name) is not None


def metaclass_of(target: Target) -> list[str]:
    return _METACLASS.findall(target.symbol.signature)


def keeps_what_it_gets(hook: Target) -> bool:
    """Whether a decorator or a metaclass puts the definition in a collection."""
    return shows(_KEEPS, hook.source, hook.symbol.span)


def tables_filled(function: Target) -> Iterator[Location]:
    """The first name of each, as `Unit` in `Unit.known[name] = self`. A cache is filled again when it is needed."""
    found = hits(_FILLS, function.source, function.symbol.span)
    return (hit.at("holder") for hit in found if b"cache" not in hit.match[0].lower())


def is_wrapper(function: Symbol) -> bool:
    return "*" in function.signature or "..." in function.signature


def hands_class_on(hook: Target) -> bool:
    """It calls a method of the new class, or gives the class to a function, and either may put it in a collection."""
    return shows(_HANDS_ON, hook.source, hook.symbol.body or hook.symbol.span)


def asks_for_subclasses(source: Source, base: Target) -> bool:
    """Of the base by its name, or of whatever class is at hand in the base's own file."""
    return source == base.source or source.holds(f"{base.symbol.name}.".encode() + LISTS_SUBCLASSES)
