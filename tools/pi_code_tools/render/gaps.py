"""Puts gaps and errors into words, from the tables in `wording/`.

A table has `[gaps]`, a template for each kind, and `[cures]`, each a `text` and the `tool` that it names, if any. A
template takes the fields of `Gap`: `{number:file}` gives "3 files", and `{places:8}` lists up to eight.
"""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.words import count, some
from pi_code_bridge.workspace.context import Context


@dataclass
class _Number:
    value: float

    def __format__(self, noun: str) -> str:
        return count(int(self.value), *noun.split("/")) if noun else f"{self.value:,.10g}"


@dataclass
class _Listing:
    names: Sequence[str]

    def __format__(self, most: str) -> str:
        return some(self.names, int(most or 3))


@cache
def wording(section: str) -> dict[str, Any]:
    tables = (tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).with_name("wording").glob("*.toml"))
    return {key: value for table in tables for key, value in table.get(section, {}).items()}


def gap_text(ctx: Context, gap: Gap) -> str:
    if isinstance(gap, str):
        return gap
    text: str = wording("gaps")[gap.kind].format(
        places=_Listing([ctx.relative(place) for place in gap.places]),
        subject=gap.subject,
        names=_Listing(gap.names),
        number=_Number(len(gap.places or gap.names) if gap.number is None else gap.number),
        limit=_Number(gap.limit),
        detail=gap.detail,
        cause=gap.cause and gap_text(ctx, gap.cause),
    )
    return f"{text}; {wording('cures')[gap.cure]['text']}" if gap.cure else text


def error_text(ctx: Context, error: BridgeError) -> str:
    text = str(error)
    if error.gaps:
        text += ": " + "; ".join(gap_text(ctx, gap) for gap in error.gaps) + "."
    return f"{text} {wording('cures')[error.cure]['text']}" if error.cure else text


def tools_named(reasons: Iterable[Gap | BridgeError]) -> list[str]:
    """The tools that their cures tell the caller to use."""
    cures = (wording("cures")[reason.cure] for reason in reasons if not isinstance(reason, str) and reason.cure)
    return [cure["tool"] for cure in cures if "tool" in cure]
