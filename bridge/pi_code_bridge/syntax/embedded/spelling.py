"""The forms that one name takes in code, in markup and in a file's name."""

import os
import re
from functools import lru_cache

from ...core.source import Source, Span
from ...workspace.languages import component_name

LOOKUPS = ("#components", "resolveComponent")  # a module and a function that give a component by its global name
GLOBAL_COMPONENTS = "GlobalComponents"  # the interface whose keys are tags that need no import
# Packages that give a Vue app its routes or layouts by their paths, and the module in which vue-router does.
FILE_ROUTERS = (
    "nuxt",
    "unplugin-vue-router",
    "vite-plugin-pages",
    "vite-plugin-vue-layouts",
    "vite-plugin-vue-layouts-next",
)
ROUTES_MODULE = b"vue-router/auto-routes"
# Vue takes these for elements even where a component has the name.
ELEMENTS = frozenset(
    """a abbr address animate area article aside audio b base bdi bdo blockquote body br button canvas caption
    circle cite clipPath code col colgroup data datalist dd defs del desc details dfn dialog div dl dt ellipse em
    embed fieldset figcaption figure filter footer foreignObject form g h1 h2 h3 h4 h5 h6 head header hgroup hr html
    i iframe image img input ins kbd label legend li line linearGradient link main map mark marker mask math menu
    meta metadata meter nav noscript object ol optgroup option output p param path pattern picture polygon polyline
    pre progress q radialGradient rect rp rt ruby s samp script section select set slot small source span stop
    strong style sub summary sup svg switch symbol table tbody td template text textarea textPath tfoot th thead
    time title tr track tspan u ul use var video view wbr""".split()  # noqa: SIM905
)
_WORD_START = re.compile(r"(?<=\w)(?=[A-Z])")
_IN_MARKUP = re.compile(r"</?(?P<tag>\w[\w-]*) ?/?>|:?(?P<name>\w+(?:-\w+)+)")
_REGISTRATION = re.compile(
    rb"""(?:\.component\(\s*+["']([\w-]++)["']\s*+,|components:\s*+\{(?:[^{}]*,)?\s*+["']?([\w-]++)["']?\s*+:)\s*+\Z"""
)


def camel_case(name: str) -> str:
    first, *others = name.split("-")
    return first + "".join(word[:1].upper() + word[1:] for word in others)


def pascal_case(name: str) -> str:
    return camel_case(f"-{name}")


def kebab_case(name: str) -> str:
    return _WORD_START.sub("-", name).lower()


def respelled(written: str, new: str) -> str:
    """`new` in the form of `written`."""
    if written[:1].isupper():
        return pascal_case(new)
    return kebab_case(new) if written.islower() else new[:1].lower() + new[1:]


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
    starts = (source.data.rfind(mark, 0, value.start) for mark in (b".component(", b"components:"))
    found = _REGISTRATION.match(source.data, max(starts), value.start)
    return Span(*found.span(found.lastindex or 0)) if found else None
