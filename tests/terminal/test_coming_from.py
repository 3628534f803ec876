"""Every tool, parameter and command of the five replaced extensions, called by its old name through real pi."""

import json

from pi_code_tools.registry import manifest
from support.files import commit_all, write_files

FILES = {
    "tsconfig.json": "{}",
    "package.json": '{"name": "shop"}',
    "src/tax.ts": "export function tax(amount: number) {\n  return amount / 5;\n}\n",
    "src/cart.ts": 'import { tax } from "./tax";\nexport function total() {\n  return tax(10) + 1;\n}\n',
    "src/tax.test.ts": 'import { tax } from "./tax";\ndeclare const it: any;\nit("is a fifth", () => tax(5));\n',
    "src/RULES.md": "Round down.\n",
    "covered.json": json.dumps({"src/cart.ts": {"lines": {"total": 10, "covered": 1, "pct": 10}}}),
    "unused.json": json.dumps({"files": ["src/cart.ts"], "issues": []}),
    ".pi/supi/config.json": '{"code-intelligence": {"activeTools": "all", "instructionFileNames": ["RULES.md"]}}',
}
TAX = {"symbol": "tax", "file": "src/tax.ts"}
POINT = {"file": "src/tax.ts", "line": 1, "character": 17}
CALL = {"filePath": "src/cart.ts", "line": 3, "character": 10}
# The tool, its arguments, and text that the answer must hold.
CALLS = [
    ("read", {"path": "src/tax.ts", "offset": 2, "limit": 1}, "amount / 5"),
    ("read", {"path": "src/tax.ts", "ranges": [{"offset": 2, "limit": 1}]}, "[lines 2-2]"),
    ("read", {"path": "src"}, "cart.ts"),
    ("repo_tree", {}, "tax.ts"),
    ("connected_tree", {"path": "src/tax.ts"}, "src/cart.ts"),
    ("lsp", {"operation": "diagnostics", "filePath": "src/tax.ts"}, "src/tax.ts"),
    ("lsp", {"operation": "documentSymbol", "filePath": "src/cart.ts"}, "total"),
    ("lsp", {"operation": "workspaceSymbol", "query": "tota"}, "src/cart.ts"),
    ("lsp", {"operation": "hover", **CALL}, "amount: number"),
    ("lsp", {"operation": "goToDefinition", **CALL}, "export function tax"),
    ("lsp", {"operation": "findReferences", **CALL}, "tax(5)"),
    ("lsp", {"operation": "goToImplementation", **CALL}, "export function tax"),
    ("lsp", {"operation": "prepareCallHierarchy", **CALL}, "src/tax.ts"),
    ("lsp", {"operation": "incomingCalls", **CALL}, "total"),
    ("lsp", {"operation": "outgoingCalls", **CALL, "line": 2, "character": 17}, "tax"),
    ("lsp", {"operation": "codeActions", **CALL}, "src/cart.ts"),
    ("code_nav_get_symbol", {**TAX, "includeBody": True, "contextLines": 1}, "amount / 5"),
    ("code_nav_find_definition", TAX, "src/tax.ts:1:17"),
    ("code_nav_find_references", {**TAX, "limit": 10}, "tax(10)"),
    ("code_nav_trace", {**TAX, "depth": 2, "limit": 3}, "total"),
    ("code_nav_compare", {"symbol": "tax", "scope": "src", "limit": 2}, "src/tax.ts"),
    ("code_nav_compare", {"pattern": "tax|total"}, "src/cart.ts"),
    ("code_nav_rank_context", {"query": "tax", "limit": 3}, "src/tax.ts"),
    ("code_nav_plan_navigation", {"task": "change it", **TAX, "mode": "impact", "limit": 2}, "impact"),
    ("semantic_grep", {"pattern": "TAX(1", "scopes": ["src"], "literal": True, "ignoreCase": True}, "tax(10)"),
    ("semantic_grep", {"pattern": "tax.10", "regex": True, "glob": "**/*.ts", "context": 1}, "function total"),
    ("semantic_show", {"target": "src/tax.ts:1,src/cart.ts:2-3"}, "tax(10)"),
    ("semantic_review", {"target": "working-tree", "scope": "src"}, "fresh"),
    ("code_orientation", {"focus": "src", "maxResults": 5}, "Round down."),
    ("code_orientation", {"focus": "src/tax.ts", "line": 1, "character": 17}, "tg-"),
    ("code_resolve", POINT, "tg-"),
    ("code_inspect", POINT, "amount: number"),
    ("code_graph", {**POINT, "relations": ["all"], "calleeDepth": "deep"}, "is a fifth"),
    ("code_graph", {"symbol": "total", "relations": ["callees"]}, "tax"),
    ("code_impact", {"changeSetFiles": ["src/tax.ts"], "includeTests": True}, "src/tax.test.ts"),
    ("code_find", {"query": "/ 5", "scope": "src", "contextLines": 1, "maxResults": 5}, "src/tax.ts"),
    ("code_find", {"query": "tax", "scope": ["src"], "mode": "ast", "kind": "call"}, "tax(10)"),
    ("code_find", {"query": r"tax\(\d+", "mode": "regex"}, "tax(10)"),
    ("code_find", {"query": "total", "mode": "semantic"}, "src/cart.ts"),
    ("code_health", {"scope": "src", "refresh": True, "include": ["diagnostics", "servers", "dirty"]}, "src/fresh.ts"),
    ("code_health", {"include": ["coverage"], "coveragePath": "covered.json"}, "src/cart.ts"),
    ("code_health", {"include": ["unused"], "unusedPath": "unused.json"}, "src/cart.ts"),
    ("code_refactor_plan", {"operation": "rename", **POINT, "newName": "duty"}, "duty(10)"),
]
COMMANDS = {
    "/symbol tax src/tax.ts": "amount / 5",
    "/refs tax src/tax.ts": "tax(10)",
    "/nav where is total defined": "plan: ",
    "/rank tax": "src/tax.ts",
    "/lsp": "running",
    "/supi-ci-status": "running",
    "/lsp-restart": "stopped 1 language server",
    "/supi-settings overview off": "saved",
    "/codebase-reader off local": "off",
    "/codebase-reader-model scripted/other global": "scripted/other",
    "/codebase-reader-subagent auto local": "auto",
    "/codebase-reader-settings local": "saved",
    "/codebase-reader-explorer reinstall": "not installed",
}


def test_old_calls_work(pi, project):
    write_files(project, FILES)
    commit_all(project)
    session, called = pi({"src/fresh.ts": "export function fresh() {}\n"}), set()

    def check(name, args, expected):
        answer = session.tool(name, **args)
        assert not answer.isError and expected in answer.text, (name, args, answer.text)
        called.add(name)
        return answer.details

    for call in CALLS:
        check(*call)
    search = check("semantic_query", {"query": "tax", "scope": "src"}, "src/tax.ts")["search_id"]
    check("semantic_show", {"search_id": search, "candidate_id": 1}, "amount / 5")
    inspection = check(
        "semantic_inspect", {"symbol": "tax,total", "relation": "callers", "scope": "src", "limit": 5}, "tax(10)"
    )
    check("semantic_show", {"inspect_id": inspection["inspect_id"], "candidate_id": 1}, "amount / 5")
    target = {
        "targetId": check("code_resolve", {"query": "tax", "scope": "src", "kind": "function"}, "tg-")["targetId"]
    }
    check("code_orientation", target, "src/tax.ts")
    check("code_graph", {**target, "relations": ["references"]}, "tax(10)")
    check("code_impact", {**target, "change": "round it"}, "src/cart.ts")

    session.dialog_answers = ["[general]"]
    for line, expected in COMMANDS.items():
        assert expected in session.command(line), line

    plan = check("code_refactor_plan", {"operation": "rename_symbol", **target, "newName": "duty"}, "duty(10)")
    check("code_refactor_apply", {"planId": plan["planId"]}, "src/cart.ts")
    assert "duty(10)" in (project / "src/cart.ts").read_text()
    assert called == manifest()["tools"].keys() - {"code_tools", "code_change"}
    assert {line.split()[0][1:] for line in COMMANDS} == manifest()["commands"].keys()
