"""The table of languages."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True, eq=False)
class Runner:
    manifests: list[str]
    command: list[str]
    needs: str = ""
    argument: str = "{file}"
    under: str = ""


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
    word: str = ""
    suffixes: str = ""
    keywords: str = ""

    @property
    def evidence(self) -> Literal["structural", "heuristic"]:
        return "heuristic" if self.patterns else "structural"


def _load() -> dict[str, Language]:
    rows: dict[str, dict[str, Any]] = {}
    for name, row in tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8")).items():
        base = rows[row.pop("like")] if "like" in row else {"family": name, "queries": [name]}
        if "runners" in row:
            row["runners"] = [Runner(**runner) for runner in row["runners"]]
        rows[name] = {**base, "name": name, "grammar": name, **row}
    return {name: Language(**row) for name, row in rows.items()}


LANGUAGES = _load()
_BY_EXTENSION = {extension: language for language in LANGUAGES.values() for extension in language.extensions}


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(path[path.rfind(".") :].lower())


def family_of(path: str) -> str | None:
    return language.family if (language := language_of(path)) else None
