"""A language server that misbehaves as told: `fake_server.py LOG SCRIPT`. Each line with BAD in it is an error.

The script is a JSON object:
  capabilities  what it declares; by default all navigation, and no pull diagnostics
  push          "once": silent after the first version; "late": repeats the old version's first; "unversioned"
  demands       requests that it sends after `initialized`; it answers nothing until each has a reply
  replies       method -> result, where $ROOT stands for the root's URI
  ignores       methods that it never answers
  dies_on       a method that makes it exit
  babbles       what it prints in place of an answer to `initialize`
  child         true: starts a child, which outlives it
  writes        method -> [path, text]: writes that file the first time that it is asked, before it answers
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, unquote

LOG, SCRIPT = sys.argv[1], json.loads(sys.argv[2])
NAVIGATION = ["hover", "definition", "references", "rename", "documentSymbol", "workspaceSymbol", "codeAction"]


def log(message):
    with open(LOG, "a") as file:
        file.write(json.dumps(message) + "\n")


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    sys.stdout.flush()


def messages():
    while header := sys.stdin.buffer.readline():
        sys.stdin.buffer.readline()
        log(message := json.loads(sys.stdin.buffer.read(int(header.split(b":")[1]))))
        yield message


def publish(uri, version, text):
    points = [{"line": n, "character": line.index("BAD")} for n, line in enumerate(text.split("\n")) if "BAD" in line]
    found = [{"range": {"start": point, "end": point}, "message": "bad word"} for point in points]
    params = {"uri": quote(unquote(uri), safe="/:[] é"), "diagnostics": found, "version": version}
    send(method="textDocument/publishDiagnostics", params=params)


def main():
    log({"method": "started", "pid": os.getpid(), "env": os.environ.get("FAKE_VALUE")})
    if SCRIPT.get("child"):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], stdin=subprocess.DEVNULL)
        log({"method": "child", "pid": child.pid})
    root, history, awaited, held = "", {}, set(), []
    for message in messages():
        method, params = message.get("method"), message.get("params")
        if method == SCRIPT.get("dies_on", ""):
            sys.exit("fake server gave up")
        elif method == "exit":
            return
        elif method == "initialize" and "babbles" in SCRIPT:
            print(SCRIPT["babbles"], flush=True)
        elif method == "initialize":
            root = params["rootUri"]
            capabilities = SCRIPT.get("capabilities", {f"{name}Provider": True for name in NAVIGATION})
            send(id=message["id"], result={"capabilities": capabilities, "serverInfo": {"version": "9.9"}})
        elif method == "initialized":
            for name, demand in SCRIPT.get("demands", {}).items():
                awaited.add(name)
                send(id=name, method=name, params=demand)
        elif method in ("textDocument/didOpen", "textDocument/didChange"):
            document, push = params["textDocument"], SCRIPT.get("push")
            text = document["text"] if "text" in document else params["contentChanges"][0]["text"]
            older = history.setdefault(document["uri"], [])
            if push == "late" and older:
                publish(document["uri"], *older[0])
            if push != "once" or not older or older[0][1] == text:
                publish(document["uri"], None if push == "unversioned" else document["version"], text)
            older.append((document["version"], text))
        elif method is None:
            awaited.discard(message["id"])
        elif "id" in message and method not in SCRIPT.get("ignores", ()):
            held.append(message)
        while held and not awaited:
            request = held.pop(0)
            if write := SCRIPT.get("writes", {}).pop(request["method"], None):
                Path(write[0]).write_text(write[1])
            reply = json.dumps(SCRIPT.get("replies", {}).get(request["method"]))
            send(id=request["id"], result=json.loads(reply.replace("$ROOT", root)))


main()
