"""Puts gaps and errors into words, from the tables in `wording/`.

A table has `[gaps]`, a template for each kind, and `[cures]`, each a `text` and the `tool` that it names, if any. A
template takes the fields of `Gap`: `{number:file}` gives "3 files", and `{places:8}` lists up to eight.
"""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import unique
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.words import count, some
from pi_code_bridge.workspace.context import Context


class _Formatter(Formatter):
    def format_field(self, value: Any, spec: str) -> str:
        if isinstance(value, list):
            return some(value, int(spec or 3))
        if isinstance(value, int | float):
            return count(int(value), *spec.split("/")) if spec else f"{value:,.10g}"
        return format(value, spec)


@cache
def _tables() -> list[dict[str, Any]]:
    return [tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).with_name("wording").glob("*.toml")]


@cache
def wording(section: str) -> dict[str, Any]:
    return {key: value for table in _tables() for key, value in table.get(section, {}).items()}


def gap_text(ctx: Context, gap: Gap) -> str:
    text: str = _Formatter().format(
        wording("gaps")[gap.kind],
        places=[ctx.relative(place) for place in gap.places],
        subject=gap.subject,
        names=list(gap.names),
        number=len(gap.places or gap.names) if gap.number is None else gap.number,
        limit=gap.limit,
        detail=gap.detail,
        cause=gap.cause and gap_text(ctx, gap.cause),
    )
    return f"{text}; {wording('cures')[gap.cure]['text']}" if gap.cure else text


def gap_texts(ctx: Context, gaps: Iterable[Gap]) -> list[str]:
    """Each is said once. Of those that differ only in their count, as from repeated searches, the first stays."""
    first: dict[Gap, Gap] = {}
    for gap in gaps:
        first.setdefault(_uncounted(gap), gap)
    return list(unique(gap_text(ctx, gap) for gap in first.values()))


def _uncounted(gap: Gap) -> Gap:
    return gap._replace(number=None, cause=gap.cause and _uncounted(gap.cause))


def error_text(ctx: Context, error: BridgeError) -> str:
    text = str(error)
    if error.gaps:
        text += ": " + "; ".join(gap_texts(ctx, error.gaps)) + "."
    return f"{text} {wording('cures')[error.cure]['text']}" if error.cure else text


def tools_named(reasons: Iterable[Gap | BridgeError]) -> list[str]:
    """The tools that their cures tell the caller to use."""
    cures = (wording("cures")[reason.cure] for reason in reasons if reason.cure)
    return [cure["tool"] for cure in cures if "tool" in cure]
