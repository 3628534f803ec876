"""The forms that one name takes in code, in markup and in a file's name."""

import os
import re
from functools import lru_cache

from ...core.source import Source, Span
from ...workspace.languages import component_name

LOOKUPS = ("#components", "resolveComponent")  # a module and a function that give a component by its global name
_WORD_START = re.compile(r"(?<=\w)(?=[A-Z])")
_IN_MARKUP = re.compile(r"</?(?P<tag>\w[\w-]*) ?/?>|:?(?P<name>\w+(?:-\w+)+)")
_REGISTRATION = re.compile(
    rb"""(?:\.component\(\s*+["']([\w-]++)["']\s*+,|components:\s*+\{(?:[^{}]*,)?\s*+["']?([\w-]++)["']?\s*+:)\s*+\Z"""
)
_MAX_REGISTRATIONS = 2000  # bytes


def camel_case(name: str) -> str:
    first, *others = name.split("-")
    return first + "".join(word[:1].upper() + word[1:] for word in others)


def pascal_case(name: str) -> str:
    return camel_case(f"-{name}")


def kebab_case(name: str) -> str:
    return _WORD_START.sub("-", name).lower()


def spellings(name: str) -> set[str]:
    return {name, pascal_case(name), name[:1].lower() + name[1:], kebab_case(name)}


def names_in_code(written: str) -> tuple[str, ...]:
    """What `<my-badge>`, `:page-size` or `my-badge` may stand for; nothing for other text."""
    if not (found := _IN_MARKUP.fullmatch(written)):
        return ()
    return (pascal_case(found["tag"]),) if found["tag"] else (camel_case(found["name"]), pascal_case(found["name"]))


@lru_cache(maxsize=8192)
def global_names(path: str) -> tuple[str, ...]:
    """The tags that can show a component without an import. The first has its folders, as Nuxt names it."""
    if not (name := component_name(path)):
        return ()
    _, is_listed, below = os.path.dirname(path).rpartition(f"{os.sep}components{os.sep}")
    folders = kebab_case(pascal_case(below.replace(os.sep, "-"))).split("-") if is_listed else []
    words = kebab_case(name).split("-")
    # `base/BaseButton.vue` is `BaseButton`.
    shared = next(size for size in range(len(folders), -1, -1) if folders[len(folders) - size :] == words[:size])
    full = pascal_case("-".join(folders[: len(folders) - shared])) + name
    return full, name, f"Lazy{full}"


def registered_name(source: Source, value: Span) -> Span | None:
    """The tag's name in `app.component("x-badge", Badge)` and `components: { XBadge: Badge }`."""
    if not source.holds(b"component"):
        return None
    found = _REGISTRATION.search(source.data, max(0, value.start - _MAX_REGISTRATIONS), value.start)
    return Span(*found.span(found.lastindex or 0)) if found else None
