"""Servers that go silent, lag, die, babble or contradict themselves."""

from concurrent.futures import CancelledError, ThreadPoolExecutor

import psutil
import pytest
from ty import find_ty_bin

from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.lsp import edits, pool, queries, sync
from pi_code_bridge.lsp.diagnostics import diagnostics
from pi_code_bridge.workspace.reading import read_source
from support.pi import survivors, wait_until
from support.servers import configure, fake, received

CODE = {"a.py": "alpha = 1\n"}
HOVER = {"textDocument/hover": {"contents": "a number"}}


def check(tools, file="a.py"):
    return tools.tool("lsp", operation="diagnostics", filePath=file)


def hover(tools):
    return tools.tool("lsp", operation="hover", filePath="a.py", line=1, character=1)


def alpha(tools):
    return Location(read_source(str(tools.cwd / "a.py")), Span(0, 5))


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def live(log, kind="started"):
    pids = [message["pid"] for message in received(log, kind)]
    return survivors([psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)])


def test_silence_after_an_edit_is_not_clean(faked, home, log):
    tools = faked({"a.py": "BAD\n"}, push="once")
    assert check(tools).places == ["a.py:1"]
    configure(home, {"python": fake(log, push="once", timeout=0.5)})
    tools.write({"a.py": "fine\n"})
    answer = check(tools)
    assert (answer.status, answer.places, len(live(log))) == ("unavailable", [], 1)
    assert "not checked: a.py" in answer.text
    assert "timed out" in answer.text


def test_an_older_versions_errors_are_never_shown(faked):
    tools = faked({"a.py": "BAD\n"}, push="late")
    assert check(tools).places == ["a.py:1"]
    tools.write({"a.py": "fine\n"})
    assert check(tools).details["total"] == 0


def test_diagnostics_without_a_version_are_partial(faked):
    answer = check(faked(CODE, push="unversioned"))
    assert answer.status == "partial"
    assert "may be out of date" in answer.text


def test_a_uri_that_the_server_escapes_its_own_way(faked):
    tools = faked({"app/[id]/é x.ts": "\nlet BAD\n"}, name="typescript", extensions=[".ts"])
    assert check(tools, "app/[id]/é x.ts").places == ["app/[id]/é x.ts:2"]


def test_server_requests_are_answered_and_an_ignored_hover_is_cancelled(faked, home, log):
    demands = {
        "client/registerCapability": {"registrations": [{"id": "1", "method": "textDocument/implementation"}]},
        "workspace/configuration": {"items": [{"section": "unset"}]},
        "window/workDoneProgress/create": {"token": "t"},
        "workspace/applyEdit": {"edit": {}},
        "made/up": {},
    }
    script = {"demands": demands, "ignores": ["textDocument/hover"]}
    tools = faked(CODE, **script)
    assert tools.engine(queries.definition, alpha(tools)).available
    assert tools.engine(queries.implementations, alpha(tools)).available
    replies = {message["id"]: message for message in received(log) if "method" not in message}
    assert replies.keys() == demands.keys()
    assert (replies["made/up"]["error"]["code"], replies["workspace/applyEdit"]["result"]) == (
        -32601,
        {"applied": False},
    )

    call = tools.portal.start_task_soon(queries.hover, tools.context(), alpha(tools))
    (asked,) = wait_until(lambda: received(log, "textDocument/hover"))
    call.cancel()
    with pytest.raises(CancelledError):
        call.result()
    assert wait_until(lambda: received(log, "$/cancelRequest"))[0]["params"] == {"id": asked["id"]}

    configure(home, {"python": fake(log, timeout=0.3, **script)})
    assert "timed out after 0.3 s" in hover(tools).text


def test_a_server_that_hangs_twice_is_replaced(faked, home, log):
    tools = faked(CODE, ignores=["textDocument/hover"])
    check(tools)
    configure(home, {"python": fake(log, timeout=0.2, ignores=["textDocument/hover"])})
    assert [hover(tools).status for _ in range(2)] == ["unavailable"] * 2
    configure(home, {"python": fake(log, ignores=["textDocument/hover"])})
    assert check(tools).details["servers"] == ["python"]
    assert (len(received(log, "started")), len(live(log))) == (2, 1)


@pytest.mark.parametrize("linter_first", [True, False])
def test_a_linter_beside_a_type_checker(bridge, home, log, linter_first):
    servers = {"lint": fake(log, capabilities={"hoverProvider": True}), "ty": {"command": [find_ty_bin(), "server"]}}
    configure(home, servers if linter_first else dict(reversed(servers.items())))
    tools = bridge({"a.py": "alpha: int = 'one'  # BAD\n"})
    assert {item["server"] for item in check(tools).details["items"]} == {"lint", "ty"}
    assert hover(tools).details["servers"] == ["ty"]


def test_the_default_serves_beside_a_linter_but_not_beside_another_type_checker(bridge, home, log):
    tools = bridge(CODE)
    configure(home, {"lint": fake(log, capabilities={})})
    assert check(tools).details["servers"] == ["lint", "ty"]
    configure(home, {"other": fake(log)})
    assert check(tools).details["servers"] == ["other"]


def test_parallel_first_calls_and_a_restart_share_one_server(faked, log):
    tools = faked(CODE, replies=HOVER, child=True)
    with ThreadPoolExecutor(5) as threads:
        assert [answer.status for answer in threads.map(hover, [tools] * 5)] == ["complete"] * 5
    assert len(received(log, "started")) == 1
    assert tools.command("/lsp-restart").text == "stopped 1 language server"
    wait_until(lambda: not live(log) + live(log, "child"), 5)
    assert (hover(tools).status, len(live(log))) == ("complete", 1)
    footers = [told["text"] for told in tools.host.told("status") if told["key"] == "lsp"]
    assert footers == ["LSP: python (starting)", "LSP: python", None, "LSP: python (starting)", "LSP: python"]


def test_a_server_that_died_between_calls_is_restarted(faked, log):
    tools = faked(CODE, replies=HOVER)
    hover(tools)
    live(log)[0].kill()
    assert hover(tools).status == "complete"


def test_a_death_is_seen_though_a_child_holds_the_pipes(faked, log):
    answer = hover(faked(CODE, dies_on="textDocument/hover", child=True))
    for child in live(log, "child"):
        child.kill()
    assert "exited with code 1" in answer.text


def test_a_restart_during_a_call_asks_the_new_server(faked, log):
    tools = faked(CODE, ignores=["textDocument/hover"])
    call = tools.portal.start_task_soon(queries.hover, tools.context(), alpha(tools))
    wait_until(lambda: received(log, "textDocument/hover"))
    assert tools.command("/lsp-restart").text == "stopped 1 language server"
    wait_until(lambda: len(received(log, "textDocument/hover")) == 2)
    assert len(live(log)) == 1
    call.cancel()


def test_restarts_are_rationed(faked, log):
    tools = faked(CODE, dies_on="textDocument/hover")
    first, *_, last = [hover(tools) for _ in range(5)]
    assert first.status == "unavailable"
    assert "exited with code 1: fake server gave up" in first.text
    assert "rests until /lsp-restart" in last.text
    assert len(received(log, "started")) == 3
    assert "python: failed" in tools.command("/lsp").text
    tools.command("/lsp-restart")
    assert check(tools).details["servers"] == ["python"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({"babbles": "Usage: server\r\n\r\n"}, "does not speak the Language Server Protocol"),
        ({"babbles": "Content-Length: 999999999999\r\n\r\n"}, "over the limit"),
        ({"babbles": "Content-Length: 2\r\n\r\n[]"}, "not a JSON object"),
        ({"dies_on": "initialize"}, "fake server gave up"),
        ({"replies": {"textDocument/hover": {"contents": 7}}}, "breaks the protocol"),
    ],
)
def test_a_broken_server_is_named(faked, script, cause):
    answer = hover(faked(CODE, **script))
    assert answer.status == "unavailable"
    assert cause in answer.text


def test_an_idle_server_is_stopped(faked, log, monkeypatch):
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0.1)
    tools = faked(CODE, replies=HOVER)
    hover(tools)
    wait_until(lambda: not live(log))
    assert received(log, "shutdown")
    assert hover(tools).status == "complete"


def test_open_documents_are_bounded(faked, log):
    tools = faked({f"m{number}.py": "BAD\n" for number in range(200)})

    def sent(method):
        return len(received(log, f"textDocument/{method}"))

    report = tools.engine(diagnostics, [read_source(str(path)) for path in tools.cwd.iterdir()])
    assert (len(report.items), len(report.checked)) == (200, 200)
    wait_until(lambda: sent("didOpen") - sent("didClose") == sync.MAX_OPEN)


def test_an_unknown_server_cannot_vouch_for_a_search(faked):
    unresolved = {"b.py": "from elsewhere import *\nalpha\n"}
    tools = faked(CODE | unresolved, replies={"textDocument/references": []})
    answer = tools.tool("lsp", operation="findReferences", symbol="alpha")
    assert answer.status == "partial"
    assert answer.places == ["b.py:2"]
    assert "gives no signal" in answer.text


@pytest.mark.parametrize(("written", "asked", "gaps"), [("b.py", 2, 0), ("a.py", 1, 1)])
def test_a_file_that_changes_during_the_call_is_retried_or_reported(faked, log, written, asked, gaps):
    replies = {"textDocument/definition": {"uri": "$ROOT/b.py", "range": span(0, 0, 4)}}
    writes = {"textDocument/definition": [written, "gamma = 3\n"]}
    tools = faked(CODE | {"b.py": "beta = 2\n"}, replies=replies, writes=writes)
    found = tools.engine(queries.definition, alpha(tools))
    assert found.items[0].source == read_source(str(tools.cwd / "b.py"))
    assert len(received(log, "textDocument/definition")) == asked
    assert tools.worded(found.gaps) == ("a.py changed during this call; ask again",) * gaps


EDIT = {"range": span(0, 0, 5), "newText": "omega"}
DOCUMENT = {"uri": "$ROOT/a.py", "version": None}
MOVE = {"kind": "rename", "oldUri": "$ROOT/a.py", "newUri": "$ROOT/z.py"}
AFTER_MOVE = {"textDocument": {**DOCUMENT, "uri": "$ROOT/z.py"}, "edits": [{"range": span(0, 8, 9), "newText": "2"}]}


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (None, "cannot rename"),
        ({"changes": {"$ROOT/a.py": [EDIT]}}, {"a.py": b"omega = 1\n"}),
        ({"changes": {"$ROOT/a.py": [EDIT, EDIT]}}, {"a.py": b"omega = 1\n"}),
        ({"documentChanges": [{"textDocument": DOCUMENT, "edits": [EDIT]}] * 2}, {"a.py": b"omega = 1\n"}),
        (
            {"documentChanges": [{"textDocument": DOCUMENT, "edits": [EDIT]}, MOVE, AFTER_MOVE]},
            {"z.py": b"omega = 2\n"},
        ),
        ({"documentChanges": [{"kind": "create", "uri": "$ROOT/new.py"}]}, {"new.py": b""}),
        ({"documentChanges": [{"kind": "create", "uri": "$ROOT/a.py"}]}, "which exists"),
        ({"documentChanges": [{"textDocument": {**DOCUMENT, "version": 99}, "edits": [EDIT]}]}, "older version"),
        ({"changes": {"$ROOT/gone.py": [EDIT]}}, "cannot be read"),
    ],
)
def test_shapes_of_a_rename(faked, reply, outcome):
    tools = faked(CODE, replies={"textDocument/rename": reply})
    found = tools.engine(edits.rename, alpha(tools), "omega")
    if isinstance(outcome, str):
        assert not found.available
        assert outcome in tools.worded(found.gaps)[0]
    else:
        assert {f.path: f.result().data for f in found.items} == {str(tools.cwd / k): v for k, v in outcome.items()}
    assert (tools.cwd / "a.py").read_text() == CODE["a.py"]


def test_calls_from_a_server_that_may_still_be_loading_are_partial(faked):
    whole = span(0, 0, 5)
    item = {"name": "alpha", "kind": 12, "uri": "$ROOT/a.py", "range": whole, "selectionRange": whole}
    replies = {"textDocument/prepareCallHierarchy": [item], "callHierarchy/outgoingCalls": []}
    tools = faked(CODE, capabilities={"callHierarchyProvider": True}, replies=replies)
    assert tools.engine(queries.outgoing_calls, alpha(tools)).status == "partial"


def test_no_function_from_a_server_that_may_still_be_loading_is_partial(faked):
    replies = {"textDocument/prepareCallHierarchy": []}
    tools = faked(CODE, capabilities={"callHierarchyProvider": True}, replies=replies)
    found = tools.engine(queries.call_hierarchy, alpha(tools))
    assert (list(found.items), found.status) == ([], "partial")
