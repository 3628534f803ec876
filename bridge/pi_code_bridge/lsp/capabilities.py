"""What we tell a server that we can do, and the reading of what it says that it can."""

from typing import Any

from .framing import Json

_KINDS = {"symbolKind": {"valueSet": list(range(1, 27))}}
_ACTION_KINDS = ["quickfix", "refactor", "refactor.extract", "refactor.inline", "refactor.rewrite", "source"]

CLIENT: Json = {
    "general": {"positionEncodings": ["utf-16"]},
    "window": {"workDoneProgress": True},
    "workspace": {
        "applyEdit": True,
        "configuration": True,
        "workspaceFolders": True,
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename", "delete"]},
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True},
        "fileOperations": {"willRename": True},
        "diagnostics": {"refreshSupport": True},
        "symbol": _KINDS,
    },
    "textDocument": {
        "synchronization": {"didSave": True},
        "publishDiagnostics": {"versionSupport": True},
        "diagnostic": {"dynamicRegistration": True, "relatedInformation": True},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "definition": {"linkSupport": True},
        "typeDefinition": {"linkSupport": True},
        "implementation": {"linkSupport": True},
        "references": {},
        "callHierarchy": {},
        "rename": {},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True, **_KINDS},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": _ACTION_KINDS}},
            "dataSupport": True,
            "disabledSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
}

_IRREGULAR = {
    "textDocument/prepareCallHierarchy": "callHierarchyProvider",
    "textDocument/didSave": "textDocumentSync.save",
    "workspace/symbol": "workspaceSymbolProvider",
    "workspace/willRenameFiles": "workspace.fileOperations.willRename",
    "codeAction/resolve": "codeActionProvider.resolveProvider",
}


def look_up(tree: object, dotted: str) -> Any:
    for key in dotted.split("."):
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def declares(capabilities: Json, method: str) -> bool:
    key = _IRREGULAR.get(method) or method.rpartition("/")[2] + "Provider"
    return look_up(capabilities, key) not in (None, False)
