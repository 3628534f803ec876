"""What the shell command and the MCP server need because pi is not there."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

from pi_code_bridge.worker.dispatch import failure_text
from pi_code_bridge.workspace.cache import evict, private_folder
from pi_code_bridge.workspace.context import Context, Places
from pi_code_bridge.workspace.host import Host

from ..reading import as_range
from ..runner import run

_KEPT_HANDLES = 2000
_TYPESCRIPT = Path(__file__).parents[3] / "node_modules" / "typescript"
PLACES = Places(
    agent_dir=os.path.expanduser(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent"),
    cache_dir=user_cache_dir("pi-code-bridge", appauthor=False),
    typescript_dir=str(_TYPESCRIPT) if _TYPESCRIPT.is_dir() else None,
)


class ShellHost(Host):
    """Keeps each handle in a file, for later commands in this folder. What was shown is not: anyone may ask next."""

    def save_entry(self, data: dict[str, Any]) -> None:
        if "shown" in data:
            return
        with suppress(OSError):
            for key in data.keys() - {"version"}:
                self._file(key).write_text(json.dumps({key: data[key], "version": data["version"]}))
            evict(private_folder(PLACES.cache_dir, "handles"), max_entries=_KEPT_HANDLES)

    async def entries(self, key: str, last: int) -> list[dict[str, Any]]:
        with suppress(OSError, ValueError):
            return [json.loads(self._file(key).read_bytes())]
        return []

    def _file(self, key: str) -> Path:
        name = hashlib.sha256(ascii((os.getcwd(), key)).encode()).hexdigest()[:24]
        return private_folder(PLACES.cache_dir, "handles") / name


async def call_tool(ctx: Context, name: str, args: dict[str, Any]) -> dict[str, Any]:
    """An answer, also for an error."""
    try:
        answer: dict[str, Any] | None = await run(ctx, "tool", name, args)
        return answer or await run(ctx, "tool", name, as_range(args))
    except Exception as error:
        return {"text": failure_text(ctx, name, error), "details": {}, "isError": True}
