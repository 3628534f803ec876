"""The `pi-code-bridge` command: runs one tool once, or serves them all over MCP."""

import argparse
import json
import os
import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, TextIO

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
        options |= {"type": _READERS[schema["type"]], "metavar": "JSON" if schema["type"] == "object" else None}
    if choices := schema.get("enum"):  # an empty one counts as absent
        options |= {"choices": [*choices, ""], "metavar": "|".join(choices)}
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
    subparsers.add_parser("mcp", help="Serve the tools over MCP, on standard input and output")
    for subparser in subparsers.choices.values():
        subparser.add_argument("--approve", action="store_true", help="let this project's own commands run")
    return parser


async def _call(name: str, args: dict[str, Any], approved: bool, as_json: bool) -> int:
    """Prints the answer and gives the exit code."""
    # Imported here so that --help and usage errors are instant.
    from pi_code_bridge.workspace.context import Context
    from pi_code_bridge.workspace.lifetime import open_workspace
    from pi_code_bridge.workspace.memory import tune_interpreter

    from .mistakes import mistakes
    from .standalone import PLACES, ShellHost, call_tool

    tune_interpreter()
    async with open_workspace(os.getcwd(), PLACES) as workspace:
        ctx = Context(workspace, workspace.connect(os.getcwd(), ShellHost(approved)))
        answer = await call_tool(ctx, name, args)
        for mistake in mistakes(ctx):
            if mistake not in answer["text"]:
                _print(f"pi-code-bridge: {mistake}", sys.stderr)
        if as_json:
            _print(json.dumps(answer), sys.stdout)
        else:
            _print(answer["text"], sys.stderr if answer["isError"] else sys.stdout)
    return 1 if answer["isError"] else _EXIT_CODES[answer["details"]["status"]]


def _print(text: str, stream: TextIO) -> None:
    with suppress(BrokenPipeError):  # as with `| head`
        stream.buffer.write(_CONTROLS.sub("\ufffd", text.replace("\r\n", "\n")).encode(errors="replace") + b"\n")
        stream.buffer.flush()


def main() -> None:
    args = {key: value for key, value in vars(_parser().parse_args()).items() if value is not None}
    name, approved = args.pop("tool name"), args.pop("approve")
    import anyio

    if name != "mcp":
        as_json = args.pop("json")
        sys.exit(anyio.run(_call, name, args, approved, as_json))
    if not find_spec("mcp"):
        sys.exit("pi-code-bridge mcp needs the MCP SDK. In a clone of pi-code-bridge, run: pip install '.[mcp]'")
    from .mcp_server import serve

    anyio.run(serve, approved)


if __name__ == "__main__":
    main()
