"""`code_tools`, which loads the tools that are not declared to the model from the start."""

from dataclasses import dataclass
from difflib import get_close_matches

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.context import Context

from ...registry import manifest, tool, usable_tools
from ...render.gaps import wording
from ...render.result import Result

ON_DEMAND = wording("on_demand")
_LISTED = ", ".join(f"{name} ({use})" if use else name for name, use in ON_DEMAND.items())


@dataclass
class CodeTools:
    tools: list[str]


@tool("code_tools", f"Load more tools by name: {_LISTED}.", active=True)
async def code_tools(ctx: Context, params: CodeTools) -> Result:
    declared, names = manifest()["tools"], list(dict.fromkeys(params.tools))
    if unknown := [name for name in names if name not in declared]:
        ctx.host.activate(similar := get_close_matches(unknown[0], declared, 1))
        near = "".join(f" Did you mean `{name}`?" for name in similar)
        raise BridgeError(f"There is no tool `{clip(unknown[0], 80)}`.{near} An empty list describes them all.")
    usable = await usable_tools(ctx)
    if not names:
        listed = [f"{name}: {declared[name]['description']}" for name in ON_DEMAND if name in usable]
        return Result("none loaded; these can be", Found(), listed)
    loaded = [name for name in names if name in usable]
    gaps = tuple(Gap("tool_refused", subject=name) for name in names if name not in usable)
    await ctx.host.ask("activate", tools=loaded)
    return Result(
        f"loaded: {', '.join(loaded) or 'none'}", Found((), gaps, available=bool(loaded)), fields={"tools": loaded}
    )
