"""The table of languages."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

_SOURCE_SET = re.compile(r"/src/\w+/(?:java|kotlin|scala)(?=/|$)")


@dataclass(frozen=True, eq=False)
class Runner:
    manifests: list[str]
    command: list[str]
    needs: str = ""
    argument: str = "{file}"
    under: str = ""
    within: str = ""
    holds: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Fixtures:
    decorator: str
    requests: list[str]
    parameters: str
    shared_file: str


@dataclass(frozen=True, eq=False)
class Language:
    """A row of languages.toml, which explains each field."""

    name: str
    label: str
    extensions: list[str]
    family: str
    grammar: str
    queries: list[str]
    patterns: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    misread: dict[str, str] = field(default_factory=dict)
    mixed: str = ""
    names: str = ""
    public: str = ""
    public_member: str = ""
    test: str = ""
    imports: str = ""
    import_forms: list[str] = field(default_factory=lambda: ["{}"])
    library_import: str = ""
    special: str = ""
    dotted: bool = False
    implicit: bool = False
    shares_folder: bool = False
    ambient: str = ""
    preamble: str = ""
    runners: list[Runner] = field(default_factory=list)
    pattern_body: str = ""
    word: str = ""
    suffixes: str = ""
    keywords: str = ""
    interpreters: list[str] = field(default_factory=list)
    lookup: Literal["c3", "depth-first"] = "depth-first"
    structural: list[str] = field(default_factory=list)
    implicit_self: bool = False
    duck_typed: bool = False
    methods_apart: bool = False
    abstract: str = "(?!)"
    metaclasses: list[str] = field(default_factory=list)
    record_makers: list[str] = field(default_factory=list)
    names_imports: bool = False
    class_scope: bool = False
    constructs_unnamed: str = "(?!)"
    checks_arity: bool = True
    extra_arguments: bool = False
    overloads: bool = False
    enter: str = ""
    headers: str = r"(?:class|interface|trait|struct|object|enum|record|extension|protocol|contract)\s[^{;]*"
    detached_members: bool = False
    structural_bases: list[str] = field(default_factory=list)
    untyped: list[str] = field(default_factory=list)
    forwards: list[str] = field(default_factory=list)
    wrappers: str = "(?!)"
    by_name: list[str] = field(default_factory=list)
    subscripts_members: bool = False
    doc_types: bool = False
    templated: bool = False
    unparsed_hosts: list[str] = field(default_factory=list)
    host: Literal["", "vue", "svelte", "astro", "mdx", "html", "notebook"] = ""
    guest: str = ""
    component: bool = False
    instance_scope: bool = False
    routed: str = "(?!)"
    sigil: str = ""
    props_holders: list[str] = field(default_factory=list)
    instance_holders: list[str] = field(default_factory=list)
    implicit_props: list[str] = field(default_factory=list)
    auto_importers: list[str] = field(default_factory=list)
    library_reader: str = ""
    fixtures: Fixtures | None = None
    bodies: Literal["visible", "annotated", "hidden"] = "visible"
    needs_includes: bool = False
    typed: bool = False
    short_overrides: bool = False
    markup: bool = False
    internal: str = "(?!)"
    entry: str = "(?!)"

    @property
    def evidence(self) -> Literal["structural", "heuristic"]:
        return "heuristic" if self.patterns else "structural"

    def is_special(self, method: str) -> bool:
        return re.fullmatch(self.special, method) is not None

    def constructs(self, method: str) -> bool:
        special = re.fullmatch(self.special, method)
        return special is not None and special.lastgroup == "constructor"

    def only_wraps(self, decorator: str) -> bool:
        return re.fullmatch(self.wrappers, decorator) is not None

    def keeps_signature(self, decorator: str) -> bool:
        """Where annotations only describe, every one does."""
        wrapper = re.fullmatch(self.wrappers, decorator)
        return self.overloads or bool(wrapper and wrapper["plain"])


def _load(table: dict[str, Any]) -> dict[str, Language]:
    rows: dict[str, dict[str, Any]] = {}
    for name, row in table.items():
        base = rows[row.pop("like")] if "like" in row else {"family": name, "queries": [name]}
        if "runners" in row:
            row["runners"] = [Runner(**runner) for runner in row["runners"]]
        if "fixtures" in row:
            row["fixtures"] = Fixtures(**row["fixtures"])
        rows[name] = {**base, "name": name, "grammar": name, "interpreters": [], "pattern_body": "", **row}
    return {name: Language(**row) for name, row in rows.items()}


_TABLE = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
OTHER_CODE = _TABLE.pop("other")
LANGUAGES = _load(_TABLE)
_BY_EXTENSION = {extension: language for language in LANGUAGES.values() for extension in language.extensions}
_BY_INTERPRETER = {name: language for language in LANGUAGES.values() for name in language.interpreters}
_NOTEBOOKS = tuple(extension for extension, language in _BY_EXTENSION.items() if language.host == "notebook")
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#!(.*)")


def language_of(path: str) -> Language | None:
    """By its extension. A file that has none is a script in the language that its first line names."""
    dot = path.rfind(".")
    if dot > path.rfind(os.sep):
        return _BY_EXTENSION.get(path[dot:].lower())
    return _script_language(path) if os.path.isabs(path) and os.path.isfile(path) else None


def _script_language(path: str) -> Language | None:
    try:
        with open(path, "rb", buffering=0) as file:
            shebang = _SHEBANG.match(file.read(256))
    except OSError:
        return None
    words = shebang[1].decode(errors="replace").split() if shebang else []
    programs = (word.rpartition("/")[2].rstrip("0123456789.") for word in words)
    return next((_BY_INTERPRETER[program] for program in programs if program in _BY_INTERPRETER), None)


def is_notebook(path: str) -> bool:
    return path.lower().endswith(_NOTEBOOKS)


def component_name(path: str) -> str:
    """`MyBadge` for `MyBadge.vue`, `my-badge.vue` and `my-badge/index.vue`. Empty for a file that is no component."""
    language = _BY_EXTENSION.get(path[path.rfind(".") :].lower())
    if not language or not language.component:
        return ""
    folder, name = os.path.split(path)
    stem = name.replace("...", "").partition(".")[0]  # a route can be `[...path].vue`
    words = re.findall(r"\w+", os.path.basename(folder) if stem == "index" else stem)
    return "".join(word[0].upper() + word[1:] for word in words) or "Index"


def family_of(path: str) -> str | None:
    return language.family if (language := language_of(path)) else None


def package_of(path: str) -> tuple[str, str | None]:
    """For languages whose files see those beside them. Maven and Gradle spread a package over source sets."""
    return _SOURCE_SET.sub("/src", os.path.dirname(path).replace(os.sep, "/")), family_of(path)
