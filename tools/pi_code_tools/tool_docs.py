"""Writes docs/tools.md from the manifest, as part of `npm run generate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .render.gaps import wording

DOCS_PATH = Path(__file__).parents[2] / "docs" / "tools.md"


def _kind(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    return f"list of {_kind(schema['items'])}" if schema["type"] == "array" else str(schema["type"])


def _parameter_rows(schema: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        required = " (required)" if name in schema.get("required", ()) else ""
        description = _as_text(field.get("description", ""))
        yield f"| `{prefix}{name}`{required} | {_kind(field)} | {description} |"
        yield from _parameter_rows(field.get("items", field), f"{prefix}{name}{'[]' if 'items' in field else ''}.")


def _as_text(text: str) -> str:
    return text.replace("|", "\\|").replace("<", "\\<").replace("*", "\\*").replace("\n", " ")


def tool_docs(tools: dict[str, Any]) -> str:
    lines = [wording("pages")["tools"], "| Tool | Declared |", "|---|---|"]
    lines += [
        f"| [`{name}`](#{name}) | {'always' if tool['active'] else 'on demand'} |" for name, tool in tools.items()
    ]
    for name, tool in tools.items():
        lines += ["", f"## {name}", "", _as_text(tool["description"])]
        if rows := list(_parameter_rows(tool["parameters"])):
            lines += ["", "| Parameter | Type | Meaning |", "|---|---|---|", *rows]
    return "\n".join(lines) + "\n"
