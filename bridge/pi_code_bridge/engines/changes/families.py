"""What matters about each family of languages when its code changes. families.toml explains each field."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from ...workspace.languages import language_of


@dataclass(frozen=True)
class Scope:
    folder: bool = False
    ambient: str | None = None
    preamble: str = ""


@dataclass(frozen=True, eq=False)
class Runner:
    family: str
    manifests: list[str]
    command: list[str]
    needs: str = ""
    argument: str = "{file}"
    under: str = ""


_TABLE = tomllib.loads(Path(__file__).with_name("families.toml").read_text(encoding="utf-8"))
_SCOPES = {family: Scope(**row) for family, row in _TABLE["scope"].items()}
RUNNERS = [Runner(**row) for row in _TABLE["runner"]]


def family_of(path: str) -> str | None:
    return language.family if (language := language_of(path)) else None


def scope_of(path: str) -> Scope:
    return _SCOPES.get(family, Scope(ambient="")) if (family := family_of(path)) else Scope()
