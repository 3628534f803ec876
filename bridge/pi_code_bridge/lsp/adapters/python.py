"""ty, pyright and pyrefly."""

import re
from collections.abc import Mapping

from .base import Adapter


class _Checker(Adapter):
    canaries: Mapping[str, str] = {".py": ")", ".pyi": ")"}
    utf8_only = True
    includes_any_file = False


class Ty(_Checker):
    signals_ready = starts_quickly = follows_disk = answers_closed = moves_files = True


class Pyright(_Checker):
    signals_ready = True
    finds_implementations = False

    @property
    def ready(self) -> bool:
        return self.signalled

    def on_log(self, message: str) -> None:
        super().on_log(message)
        self.signalled |= bool(re.search(r"Found \d+ source files?|No source files found", message))


class Pyrefly(_Checker):
    extract: Mapping[str, str] = {
        "function": r"(?i)^refactor\.extract.*: extract into helper",
        "variable": r"(?i)^refactor\.extract.*: extract into variable",
    }
