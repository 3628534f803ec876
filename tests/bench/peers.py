"""What we are compared with: Serena, ripgrep, ctags and a bare language server. None shares code with the product."""

import json
import os
import subprocess
import time
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ty import find_ty_bin

from support.files import CHECKOUT, write_files

TY = [find_ty_bin(), "server"]
TYPESCRIPT = [str(next(CHECKOUT.glob("node_modules/@typescript/typescript-*/lib/tsc"))), "--lsp", "--stdio"]
SERVERS = {".py": TY, ".ts": TYPESCRIPT, ".go": ["gopls"]}
_LANGUAGE_IDS = {".py": "python", ".ts": "typescript", ".go": "go"}
_KINDS = {"function", "func", "method", "member", "class", "struct", "interface"}


def timed(work, *arguments, **options):
    """Milliseconds and the result."""
    start = time.perf_counter()
    result = work(*arguments, **options)
    return 1000 * (time.perf_counter() - start), result


def ripgrep(folder, *arguments):
    command = ["rg", "--line-number", "--no-heading", *arguments, "."]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace").stdout.splitlines()


class Definition(NamedTuple):
    name: str
    owner: str
    file: str
    line: int

    @property
    def qualified(self):
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def place(self):
        return f"{self.file}:{self.line}"


def definitions(folder, suffix):
    """The functions, methods and types that Universal Ctags lists."""
    files = ripgrep(folder, "--files", "--glob", f"*{suffix}", "--glob", "!dist")
    command = ["ctags-universal", "--output-format=json", "--fields=+n", "--sort=no", "-L", "-", "-f", "-"]
    listed = subprocess.run(
        command, cwd=folder, input="\n".join(sorted(files)), capture_output=True, text=True, errors="replace"
    )
    tags = [tag for tag in map(json.loads, listed.stdout.splitlines()) if tag.get("kind") in _KINDS]
    return [
        Definition(
            tag["name"],
            tag["scope"].rpartition(".")[2] if tag.get("scopeKind") == "class" else "",
            tag["path"][2:],
            tag["line"],
        )
        for tag in tags
        # Outside Python a `member` is a field; ctags invents names for anonymous things.
        if (tag["kind"] != "member" or suffix == ".py")
        and tag["name"].isidentifier()
        and not tag["name"].startswith("__anon")
        and not (suffix == ".c" and tag["name"].isupper())  # it takes SYSCALL_DEFINE2 for the function's name
    ]


class _JsonRpc:
    def __init__(self, command, folder, env=None):
        self.folder, self._ids = Path(folder), count(1)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=folder, env=os.environ | (env or {}), **pipes)

    def notify(self, method, params):
        self._send({"method": method, "params": params})

    def request(self, method, params):
        self._send({"id": (key := next(self._ids)), "method": method, "params": params})
        while True:
            message = self._receive()
            if "method" not in message and message["id"] == key:
                assert "error" not in message, message
                return message["result"]
            if "method" in message and "id" in message:
                items = message.get("params", {}).get("items")
                self._send({"id": message["id"], "result": items and [{}] * len(items)})

    def _send(self, message):
        self.process.stdin.write(self._frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))
        self.process.stdin.flush()

    def close(self):
        self.process.stdin.close()
        self.process.terminate()
        self.process.wait()


class BareServer(_JsonRpc):
    def __init__(self, command, folder):
        super().__init__(command, folder)
        self._versions, uri = {}, self.folder.as_uri()
        capabilities = {"textDocument": {"diagnostic": {}}}
        folders = [{"uri": uri, "name": "corpus"}]
        options = {"disableAutomaticTypeAcquisition": True}
        self.request(
            "initialize",
            {
                "processId": None,
                "rootUri": uri,
                "workspaceFolders": folders,
                "capabilities": capabilities,
                "initializationOptions": options,
            },
        )
        self.notify("initialized", {})

    def show(self, file):
        path = self.folder / file
        version = self._versions[file] = self._versions.get(file, 0) + 1
        document, text = {"uri": path.as_uri(), "version": version}, path.read_text()
        if version == 1:
            opened = document | {"languageId": _LANGUAGE_IDS[path.suffix], "text": text}
            self.notify("textDocument/didOpen", {"textDocument": opened})
        else:
            self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        return {"textDocument": {"uri": path.as_uri()}}

    def diagnostics(self, file):
        return self.request("textDocument/diagnostic", self.show(file))["items"]

    def references(self, file, line, character, declaration=False):
        at = {
            "position": {"line": line - 1, "character": character - 1},
            "context": {"includeDeclaration": declaration},
        }
        return self.request("textDocument/references", self.show(file) | at) or []

    def _frame(self, body):
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def _receive(self):
        headers = dict(
            line.lower().split(b":", 1) for line in iter(lambda: self.process.stdout.readline().strip(), b"")
        )
        return json.loads(self.process.stdout.read(int(headers[b"content-length"])))


class McpServer(_JsonRpc):
    def __init__(self, command, folder, env):
        super().__init__(command, folder, env)
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.notify("notifications/initialized", {})

    def call(self, name, arguments):
        """The answer's text, and whether it is an error."""
        result = self.request("tools/call", {"name": name, "arguments": arguments})
        return result["content"][0]["text"], result.get("isError")

    def _frame(self, body):
        return body + b"\n"

    def _receive(self):
        return json.loads(self.process.stdout.readline())


class Serena(McpServer):
    """Over MCP, at its fastest: on our ty, with plain tools, and with no dashboard or usage reports."""

    def __init__(self, program, folder, home):
        settings = {
            "agent_interface": "tools",
            "web_dashboard": False,
            "gui_log_window": False,
            "ls_specific_settings": {"python_ty": {"ls_path": TY[0]}},
            "project_serena_folder_location": str(home / "project"),
            "projects": [],
        }
        project = {"project_name": "corpus", "language_servers": ["python_ty"]}
        write_files(home, {"serena_config.yml": json.dumps(settings), "project/project.yml": json.dumps(project)})
        env = {"SERENA_HOME": str(home), "SERENA_USAGE_REPORTING": "false"}
        super().__init__([program, "start-mcp-server", "--project", str(folder)], folder, env)

    def tool(self, name, **arguments):
        text, is_error = self.call(name, arguments)
        assert not is_error or "Found multiple" in text, text  # a list of candidates is an answer
        return text

    def definition_and_callers(self, definition):
        name = definition.qualified.replace(".", "/")
        found = self.tool("find_symbol", name_path_pattern=name)
        return found + self.tool("find_referencing_symbols", name_path=name, relative_path=definition.file)

    def diagnostics(self, file):
        return self.tool("get_diagnostics_for_file", relative_path=file)
