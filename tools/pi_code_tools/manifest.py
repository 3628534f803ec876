"""Generates manifest.json, docs/tools.md and the Explorer's file. Run `npm run generate` after changing a source."""

import json
import pkgutil
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import pi_code_tools
from pi_code_bridge.core.structure import Between, alternatives, field_types, required_fields

from .clients.pi.settings import explorer
from .registry import COMMANDS, HANDLERS, MANIFEST_PATH, TOOLS
from .render.gaps import wording
from .tool_docs import DOCS_PATH, tool_docs

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}


def schema(kind: Any) -> dict[str, Any]:
    """JSON Schema in the subset that every provider accepts. A string in `Annotated` is the description."""
    if get_origin(kind) is Annotated:
        base, *notes = get_args(kind)
        # Strict mode cannot express bounds, so a closed range is put in words.
        words = [f"{n.low}-{n.high}" if isinstance(n, Between) and n.high else n for n in notes]
        description = ", ".join(word for word in words if isinstance(word, str))
        return schema(base) | ({"description": description} if description else {})
    # For `str | list[str]` declare the list: pi turns a lone value into a list of one.
    kind = alternatives(kind)[-1]
    if get_origin(kind) is Literal:
        return {"type": "string", "enum": list(get_args(kind))}
    if get_origin(kind) is list:
        return {"type": "array", "items": schema(*get_args(kind))}
    if isinstance(kind, type) and is_dataclass(kind):
        properties = {name: schema(field) for name, field in field_types(kind).items()}
        required = required_fields(kind)
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})
    return {"type": _JSON_TYPES[get_origin(kind) or kind]}


def generate() -> str:
    for module in pkgutil.walk_packages(pi_code_tools.__path__, "pi_code_tools."):
        import_module(module.name)
    tools = {
        name: tool.declared | wording("prompt").get(name, {}) | {"parameters": schema(tool.params)}
        for name, tool in sorted(TOOLS.items())
    }
    commands = {name: command.declared for name, command in sorted(COMMANDS.items())}
    events = {name: sorted({handler.__module__ for handler in handlers}) for name, handlers in sorted(HANDLERS.items())}
    return json.dumps({"tools": tools, "commands": commands, "events": events}, indent=1) + "\n"


def generated_files() -> dict[Path, str]:
    text = generate()
    return {
        MANIFEST_PATH: text,
        DOCS_PATH: tool_docs(json.loads(text)["tools"]),
        explorer.SHIPPED_PATH: explorer.shipped(),
    }


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content, encoding="utf-8", newline="\n")
