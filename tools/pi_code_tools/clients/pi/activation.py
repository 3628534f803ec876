"""`code_tools`, which loads the tools that are not declared to the model from the start."""

from dataclasses import dataclass
from difflib import get_close_matches

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.context import Context

from ...registry import manifest, tool
from ...render.result import Result

# Each with a few words, where its name does not say enough.
ON_DEMAND = {
    "code_orientation": "project/folder brief",
    "code_impact": "what a change breaks",
    "code_graph": "refs, callees, tests",
    "code_resolve": "targetId",
    "code_inspect": "a point",
    "code_find": "text/AST",
    "code_nav_trace": "call chains",
    "code_nav_compare": "",
    "code_nav_find_definition": "",
    "code_nav_rank_context": "seen so far",
    "semantic_review": "git diff",
    "semantic_inspect": "a symbol in depth",
    "semantic_show": "",
    "semantic_grep": "",
    "repo_tree": "",
    "connected_tree": "imports",
}
_LISTED = ", ".join(f"{name} ({use})" if use else name for name, use in ON_DEMAND.items())


async def usable_tools(ctx: Context) -> set[str]:
    """Ours, apart from those that pi's settings refuse or another extension holds. Any active `read` will do."""
    if (known := await ctx.host.ask("tools")) is None:
        return set(manifest()["tools"])
    return {t["name"] for t in known if (t["active"] if t["name"] == "read" else t["ours"] and not t["refused"])}


@dataclass
class CodeTools:
    tools: list[str]


@tool("code_tools", f"Load more tools by name: {_LISTED}.", active=True)
async def code_tools(ctx: Context, params: CodeTools) -> Result:
    declared, names = manifest()["tools"], list(dict.fromkeys(params.tools))
    if unknown := [name for name in names if name not in declared]:
        # Not a list of them all, since an error activates the tools that it names.
        near = "".join(f" Did you mean `{name}`?" for name in get_close_matches(unknown[0], declared, 1))
        raise BridgeError(f"There is no tool `{clip(unknown[0], 80)}`.{near} An empty list describes them all.")
    usable = await usable_tools(ctx)
    if not names:
        listed = [f"{name}: {declared[name]['description']}" for name in ON_DEMAND if name in usable]
        return Result("none loaded; these can be", Found(), listed)
    loaded = [name for name in names if name in usable]
    gaps = tuple(
        f"{name} is off in pi's settings, or another extension has the name" for name in names if name not in usable
    )
    await ctx.host.ask("activate", tools=loaded)
    return Result(
        f"loaded: {', '.join(loaded) or 'none'}", Found((), gaps, available=bool(loaded)), fields={"tools": loaded}
    )
