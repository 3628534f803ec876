"""In one message, our calls wait for earlier ones that may write. ORDER_RUNS=50 repeats the races fifty times."""

import json
import os

import pytest

from support.files import CHECKOUT
from support.marked import files_of

RUNS = int(os.environ.get("ORDER_RUNS", 3))
FILES = files_of("""
    --- lib.py
    def total(x):
        return x
    --- main.py
    from lib import total
    total(1)
""")
CHECK = ("lsp", {"operation": "diagnostics", "filePath": "main.py"})
SYMBOL = ("code_nav_get_symbol", {"symbol": "total"})
OTHERS = """
import { writeFileSync } from "node:fs";
const text = (text) => ({ content: [{ type: "text", text }], details: {} });
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
export default (pi) => {
  const add = (name, execute, more) =>
    pi.registerTool({ name, label: name, description: name, parameters: { type: "object" }, execute, ...more });
  add("scribble", async () => {
    await pause(300);
    writeFileSync("lib.py", "def total(scribbled): pass\\n");
    return text("");
  });
  let answered;
  const lookup = new Promise((done) => (answered = done));
  pi.on("tool_result", ({ toolName }) => void (toolName === "code_nav_get_symbol" && answered()));
  add("outwait", () => lookup.then(() => text("")), { annotations: { readOnlyHint: true } });
  add("alone", async (_id, _args, _signal, _update, ctx) => {
    await ctx.executeTool("code_nav_get_symbol", { symbol: "total" });
    return text("");
  }, { executionMode: "sequential" });
  pi.on("tool_call", ({ input }) => (input.command === "forbidden" ? { block: true } : undefined));
};
"""


def bash(command):
    return "bash", {"command": command}


def script(code):
    return "codemode", {"code": code}


@pytest.fixture
def session(pi, tmp_path):
    (tmp_path / "others.js").write_text(OTHERS)
    started = pi(FILES, extensions=(CHECKOUT, tmp_path / "others.js"), seconds=60)
    started.activate("codemode", "code_refactor_plan", "code_refactor_apply", "code_health")
    return started


@pytest.mark.parametrize(
    "breaking",
    [
        ("edit", {"path": "lib.py", "edits": [{"oldText": "total(x)", "newText": "total(x, y)"}]}),
        ("write", {"path": "lib.py", "content": "def total(x, y): pass\n"}),
        bash("sleep 0.05; echo 'def total(x, y): pass' > lib.py"),
    ],
    ids=lambda call: call[0],
)
def test_a_check_sees_the_write_before_it(session, project, breaking):
    for _ in range(RUNS):
        (project / "lib.py").write_text(FILES["lib.py"])
        assert session.parallel(CHECK)[0].places == []
        _, check, health = session.parallel(breaking, CHECK, ("code_health", {"scope": "."}))
        assert (check.places, health.places) == (["main.py:2"], ["main.py:2"])


def test_calls_see_the_apply_before_them_and_not_the_one_after(session):
    for run in range(RUNS):
        old, new = f"total{run or ''}", f"total{run + 1}"
        plan = session.tool("code_refactor_plan", operation="rename", target=old, newName=new).details["planId"]
        before, _, after, text = session.parallel(
            ("code_nav_find_references", {"symbol": old}),
            ("code_refactor_apply", {"planId": plan}),
            ("code_nav_find_references", {"symbol": new}),
            ("read", {"path": "main.py"}),
        )
        assert before.places == after.places == ["main.py:1", "main.py:2"]
        assert f"{new}(1)" in text.text


def test_an_unknown_tool_may_write(session):
    assert "scribbled" in session.parallel(("scribble", {}), SYMBOL)[1].text


def test_calls_that_only_read_stay_parallel(session):
    assert session.parallel(("outwait", {}), SYMBOL)[1].places == ["lib.py:1"]


def test_a_later_write_is_not_waited_for(session, project):
    ticket = session.begin(SYMBOL, bash("until [ -e done ]; do sleep 0.05; done"))
    assert session.wait_for(lambda event: event["type"] == "tool_execution_end", ticket[0])["toolName"] == SYMBOL[0]
    (project / "done").touch()
    session.finish(ticket)


def test_calls_in_scripts_keep_their_order(session):
    lookup = 'tools.code_nav_get_symbol({symbol: "total"})'
    inside = f"const [, found] = await Promise.all([tools.scribble({{}}), {lookup}]); return found;"
    assert "lib.py" in session.parallel(script(f"return await {lookup}"))[0].text
    assert '"endLine":1' in session.parallel(script(inside))[0].text.replace(" ", "")
    move_down = bash("sleep 0.3; printf '\\n\\ndef total(x): pass\\n' > lib.py")
    assert session.parallel(move_down, script(f"return (await {lookup}).items[0].line * 111"))[1].text.endswith("333")
    assert "scribbled" in session.parallel(script("await tools.scribble({})"), SYMBOL)[1].text


def test_two_scripts_around_a_sequential_tool_do_not_deadlock(session):
    late = script('await tools.bash({command: "sleep 0.3"}); await tools.alone({})')
    assert [answer.isError for answer in session.parallel(late, script("await tools.alone({})"))] == [False, False]


def test_a_script_that_waits_on_itself_gets_an_error(session):
    command = json.dumps("until [ -e done ]; do sleep 0.1; done")
    code = f"""
        const waiting = tools.bash({{command: {command}}});
        const found = await tools.code_nav_get_symbol({{symbol: "total"}}).catch((error) => error.message);
        await tools.write({{path: "done", content: ""}});
        await waiting;
        return found;
    """
    assert "Await it first" in session.parallel(script(code))[0].text


def test_calls_that_never_run_hold_nothing_up(session):
    *refused, lookup = session.parallel(bash("forbidden"), ("edit", {}), ("no_such_tool", {}), SYMBOL)
    assert all(answer.isError for answer in refused)
    assert lookup.places == ["lib.py:1"]


def test_an_abort_ends_the_wait(session):
    ticket = session.begin(bash("echo begun; sleep 100"), SYMBOL)
    session.wait_for(lambda event: event["type"] == "tool_execution_update", ticket[0])
    session.rpc("abort")
    assert [call.answer.isError for call in session.finish(ticket)] == [True, True]
    session.model.script.clear()
    assert session.parallel(SYMBOL)[0].places == ["lib.py:1"]
