"""One call of every tool and command about a definition, and what its answer must mention."""

import os
import re
from typing import NamedTuple


class Work(NamedTuple):
    tool: str  # or a whole slash command
    args: dict
    expected: str


def words(name):
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)).lower() or name


def about(definition, character):
    """Work that changes no file, by label. `character` is where the name stands on its line."""
    name, file, line, place = definition.name, definition.file, definition.line, definition.place
    at = {"filePath": file, "line": line, "character": character}
    point = {"file": file, "line": line, "character": character}
    folder = os.path.dirname(file) or "."
    tools = {
        "read symbol": ({"path": file, "symbol": f"{place}"}, name),
        "read ranges": ({"path": file, "ranges": [{"offset": line, "limit": 9}]}, name),
        "read folder": ({"path": folder}, "entr"),
        "repo_tree": ({"root": folder}, "lines"),
        "connected_tree": ({"path": file}, file),
        "lsp diagnostics": ({"operation": "diagnostics", "filePath": file}, "diagnostics"),
        "lsp hover": ({"operation": "hover", **at}, "hover"),
        "lsp goToDefinition": ({"operation": "goToDefinition", **at}, name),
        "lsp findReferences": ({"operation": "findReferences", **at}, name),
        "lsp documentSymbol": ({"operation": "documentSymbol", "filePath": file}, file),
        "lsp workspaceSymbol": ({"operation": "workspaceSymbol", "query": name}, name),
        "lsp incomingCalls": ({"operation": "incomingCalls", **at}, name),
        "code_nav_find_definition": ({"symbol": definition.qualified}, name),
        "code_nav_get_symbol": ({"symbol": place}, name),
        "code_nav_find_references": ({"symbol": place}, f"defined at {file}"),
        "code_nav_trace": ({"symbol": place}, name),
        "code_nav_trace down": ({"symbol": place, "direction": "down"}, name),
        "code_nav_compare": ({"symbol": name}, name),
        "code_nav_rank_context": ({"query": name}, "session"),
        "code_nav_plan_navigation": ({"task": f"Where is {name} used in {file}?"}, name),
        "code_resolve": ({"query": place}, "tg-"),
        "code_inspect": (point, name),
        "code_graph": ({"symbol": place, "relations": ["all"]}, name),
        "code_orientation": ({"focus": file}, file),
        "code_impact": ({"targetId": place, "includeTests": True}, name),
        "code_find": ({"query": name, "mode": "ast", "kind": "definition"}, name),
        "code_find pattern": ({"query": f"{name}($$$)", "mode": "pattern"}, name),
        "code_health": ({}, "diagnostics"),
        "code_change": ({"operation": "rename", "target": place, "to": f"{name}Renamed", "preview": True}, "Renamed"),
        "code_refactor_plan": ({"operation": "rename", "target": place, "newName": f"{name}Renamed"}, "Renamed"),
        "code_tools": ({"tools": ["repo_tree"]}, "repo_tree"),
        "semantic_query": ({"query": f"{words(definition.owner)} {words(name)}".strip()}, "search_id"),
        "semantic_inspect": ({"symbol": place}, name),
        "semantic_show": ({"target": place}, name),
        "semantic_grep": ({"pattern": rf"\b{name}\b"}, name),
        "semantic_review": ({"target": "working-tree"}, "review"),
    }
    commands = {
        f"/symbol {place}": name,
        f"/refs {place}": name,
        f"/nav where is {name} defined": name,
        f"/rank {name}": "session",
        "/lsp": "log",
        "/supi-ci-status": "log",
        "/supi-settings": "",
        "/codebase-reader": "outlin",
        "/codebase-reader-model": "",
        "/codebase-reader-settings": "",
        "/codebase-reader-subagent": "subagents",
        "/codebase-reader-explorer": "explorer",
        "/lsp-restart": "",
    }
    return {label: Work(label.split()[0], *work) for label, work in tools.items()} | {
        line.split()[0]: Work(line, {}, expected) for line, expected in commands.items()
    }
