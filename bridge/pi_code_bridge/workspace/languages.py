"""The table of languages."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    label: str
    extensions: list[str]
    family: str


_ROWS = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
LANGUAGES = {name: Language(**{"name": name, "family": name, **row}) for name, row in _ROWS.items()}
_BY_EXTENSION = {extension: language for language in LANGUAGES.values() for extension in language.extensions}


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(path[path.rfind(".") :].lower())
