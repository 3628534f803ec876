"""A language server's symbols, named and measured as syntax has them, so that every tool takes them back."""

import re
from collections.abc import Sequence

from ...analysis.catalog import with_facts
from ...core.found import Found, merged, unique
from ...core.symbols import Target
from ...lsp.queries import workspace_symbols
from ...workspace.context import Context
from ...workspace.paths import is_stub

_QUALIFIED = re.compile(r"(?:[\w$]+(?:\.|::))*([\w$]+)(?:\.|::)([\w$]+)")


async def as_parsed(ctx: Context, targets: Sequence[Target]) -> list[Target]:
    """Many servers give a symbol only the lines of its name, and no owner."""
    sources = unique(target.source for target in targets if not is_stub(target.source.path))
    parsed = (await with_facts(ctx, Found(sources))).items
    symbols = {(source.path, symbol.name_span): symbol for source, facts in parsed for symbol in facts.symbols}
    return [Target(source, symbols.get((source.path, symbol.name_span), symbol)) for source, symbol in targets]


async def find_symbols(ctx: Context, query: str, scopes: Sequence[str | None]) -> Found[Target]:
    """`Cart.total` works too, though few servers search by owner."""
    owner, name = qualified.groups() if (qualified := _QUALIFIED.fullmatch(query)) else ("", query)
    found = merged([await workspace_symbols(ctx, name, scope) for scope in scopes])
    if not owner:
        return found.with_items(unique(found.items))

    def is_owned(target: Target) -> bool:
        return owner in re.findall(r"[\w$]+", f"{ctx.project_path(target.source.path)} {target.symbol.qualified}")

    return found.with_items(filter(is_owned, await as_parsed(ctx, unique(found.items))))
