"""The `pi-code-bridge` command: runs one tool once."""

import argparse
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from ..registry import manifest

_EXIT_CODES = {"complete": 0, "partial": 3, "unavailable": 4}
_EPILOG = "exit codes: 0 complete, 1 error, 2 bad usage, 3 partial, 4 unavailable"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_READERS: dict[str, Any] = {"integer": int, "number": float, "object": json.loads, "string": str}


def _add_option(parser: argparse.ArgumentParser, name: str, schema: dict[str, Any], required: bool) -> None:
    options: dict[str, Any] = {"required": required, "help": schema.get("description", "").replace("%", "%%")}
    if schema["type"] == "array":
        options |= {"action": "extend", "nargs": "+"}
        schema = schema["items"]
    if schema["type"] == "boolean":
        options["action"] = argparse.BooleanOptionalAction
    else:
        options |= {"type": _READERS[schema["type"]], "choices": schema.get("enum")}
        options |= {"metavar": "JSON"} if schema["type"] == "object" else {}
    parser.add_argument(f"--{name}", **options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pi-code-bridge", description=__doc__, epilog=_EPILOG)
    subparsers = parser.add_subparsers(dest="tool name", required=True, metavar="TOOL")
    for name, tool in manifest()["tools"].items():
        summary = tool["description"].partition(". ")[0].replace("%", "%%")
        subparser = subparsers.add_parser(name, help=summary, description=tool["description"], epilog=_EPILOG)
        for key, schema in tool["parameters"]["properties"].items():
            _add_option(subparser, key, schema, key in tool["parameters"].get("required", ()))
        subparser.add_argument("--json", action="store_true", help="print {text, details, isError} as JSON")
        subparser.add_argument("--approve", action="store_true", help="let this project's own commands run")
    return parser


async def _call(name: str, args: dict[str, Any], approved: bool) -> dict[str, Any]:
    # Imported here so that --help and usage errors are instant.
    from platformdirs import user_cache_dir

    from pi_code_bridge.core.errors import BridgeError
    from pi_code_bridge.workspace.context import Context, Places
    from pi_code_bridge.workspace.host import Host
    from pi_code_bridge.workspace.lifetime import open_workspace, tune_interpreter

    from ..runner import run

    tune_interpreter()
    typescript = Path(__file__).parents[3] / "node_modules" / "typescript"
    places = Places(
        agent_dir=os.path.expanduser(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent"),
        cache_dir=user_cache_dir("pi-code-bridge", appauthor=False),
        typescript_dir=str(typescript) if typescript.is_dir() else None,
    )
    async with open_workspace(os.getcwd(), places) as workspace:
        ctx = Context(workspace, workspace.connect(os.getcwd(), Host(approved)))
        try:
            answer: dict[str, Any] | None = await run(ctx, "tool", name, args)
            # `read` leaves plain reads to pi, which is not here, so ask for the same lines as a range.
            lines = {"offset": args.get("offset", 1), "limit": args.get("limit")}
            return answer or await run(ctx, "tool", name, {"path": args["path"], "ranges": [lines]})
        except BridgeError as error:
            return {"text": str(error), "details": {}, "isError": True}


def main() -> None:
    args = {key: value for key, value in vars(_parser().parse_args()).items() if value is not None}
    name, as_json, approved = args.pop("tool name"), args.pop("json"), args.pop("approve")
    import anyio

    answer = anyio.run(_call, name, args, approved)
    stream = sys.stderr if answer["isError"] and not as_json else sys.stdout
    text = json.dumps(answer) if as_json else _CONTROLS.sub("\ufffd", answer["text"].replace("\r\n", "\n"))
    stream.buffer.write(text.encode(errors="replace") + b"\n")
    sys.exit(1 if answer["isError"] else _EXIT_CODES[answer["details"]["status"]])


if __name__ == "__main__":
    main()
