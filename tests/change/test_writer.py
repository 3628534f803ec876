import errno
import hashlib
import json
import os
import signal
import subprocess
import sys
import time
from itertools import count

import anyio
import msgpack
import pytest

from pi_code_bridge.core.edits import FileEdit, TextEdit
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Source, Span
from pi_code_bridge.features.change import steps, store, writer
from pi_code_bridge.features.change.store import StoredEdit, StoredPlan
from support.files import commit_all, git, write_files
from support.refactors import apply, contents, plan
from support.write_faults import PYTHONPATH, child, inject

LIB = "def tax(amount):\n    return amount\n"
USER = "from lib import tax\n\n\ndef use():\n    return tax(1)\n"
BEFORE = {
    "grows.py": b"a = 1\nb = 2\n",
    "shrinks.py": b"longer = 1\nb = 2\n",
    "moved.py": b"m = 1\n",
    "gone.py": b"g = 1\n",
}
AFTER = {
    "grows.py": b"longer = 1\nb = 2\n",
    "shrinks.py": b"a = 1\nb = 2\n",
    "to/x/m.py": b"mm = 1\n",
    "new/n.py": b"n = 1\n",
}
STEPS = [("grows.py",) * 2, ("shrinks.py",) * 2, ("moved.py", "to/x/m.py"), ("gone.py", None), (None, "new/n.py")]
AFTER_TWO_FILES = 16  # the write at which two files are done, and no other is touched


def every_kind_of_step(tools):
    def path(name):
        return name and str(tools.cwd / name)

    def edit(old, new):
        whole = TextEdit(Span(0, len(BEFORE.get(old, b""))), AFTER.get(new, b""))
        return StoredEdit.of(FileEdit(old and Source(path(old), BEFORE[old]), path(new), (whole,)))

    return store.save(tools.workspace, StoredPlan("test", [edit(*step) for step in STEPS], [], "", {}))


def tree(folder):
    return contents(folder), {path: path.stat().st_mode for path in folder.rglob("*")}


def test_a_full_disk_at_each_write_loses_nothing(bridge, project, monkeypatch):
    tools = bridge(BEFORE)
    (project / "gone.py").chmod(0o751)
    before, plan_id = tree(project), every_kind_of_step(tools)

    def full():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for step in count():
        with monkeypatch.context() as patch:
            inject(patch.setattr, step, full)
            try:
                tools.tool("code_refactor_apply", planId=plan_id)
                break
            except BridgeError as error:
                assert "no space left" in str(error)
        assert tree(project) == before, step
    assert step > 20
    assert contents(project) == AFTER


def test_sigkill_at_each_write_is_undone_at_the_next_start(bridge, project):
    tools = bridge(BEFORE)
    before, plan_id, damaged = tree(project), every_kind_of_step(tools), 0
    for step in count():
        if child(tools, plan_id, step, signal.SIGKILL).wait() == 0:
            break
        was_damaged = contents(project) != BEFORE
        tools.host.requests.clear()
        tools.event("session_start")
        assert tree(project) == before, step
        assert not was_damaged or "refactor was undone" in str(tools.host.told("notify"))
        damaged += was_damaged
    assert damaged > 15
    assert contents(project) == AFTER


def test_recovery_spares_what_changed_since_and_runs_before_an_apply(bridge, project):
    tools = bridge(BEFORE | {"lib.py": LIB})
    made = plan(tools, "rename", "tax", "levy")
    child(tools, every_kind_of_step(tools), AFTER_TWO_FILES, signal.SIGKILL).wait()
    assert (project / "shrinks.py").read_bytes() == AFTER["shrinks.py"]
    tools.write({"grows.py": "longer = 1\nb = 2"})
    assert "changed since: grows.py" in apply(tools, made).text
    assert contents(project) == BEFORE | {
        "grows.py": b"longer = 1\nb = 2",
        "lib.py": LIB.replace("tax", "levy").encode(),
    }


def interrupted(tools, step=AFTER_TWO_FILES):
    child(tools, every_kind_of_step(tools), step, signal.SIGKILL).wait()


def recovered(tools):
    tools.event("session_start")
    return str(tools.host.told("notify"))


def test_the_same_bytes_from_someone_else_are_named_and_left(bridge, project):
    tools = bridge(BEFORE)
    interrupted(tools)
    theirs = {name: AFTER[name] for name in ("shrinks.py", "new/n.py")}
    tools.write(theirs)
    (project / "gone.py").unlink()
    assert "restored 1 file (grows.py); left alone, as committed or changed since: shrinks.py, gone.py, new/n.py" in (
        recovered(tools)
    )
    assert contents(project) == {"grows.py": BEFORE["grows.py"], "moved.py": BEFORE["moved.py"], **theirs}


def test_a_write_that_was_under_way_is_left_once_someone_has_touched_the_file(bridge, project):
    tools = bridge(BEFORE)
    interrupted(tools, 4)
    assert contents(project)["grows.py"] not in (BEFORE["grows.py"], AFTER["grows.py"])
    time.sleep(0.3)
    tools.write({"grows.py": AFTER["grows.py"]})
    assert "was not undone" in recovered(tools)
    assert contents(project) == BEFORE | {"grows.py": AFTER["grows.py"]}


@pytest.mark.parametrize("commits", [False, True])
def test_work_that_is_redone_after_a_checkout_stays(committed, project, commits):
    tools = committed(BEFORE)
    interrupted(tools)
    git(project, "checkout", ".")
    (project / "moved.py").unlink()
    (project / "gone.py").unlink()
    tools.write(AFTER)
    if commits:
        commit_all(project)
    assert "restored 0 files" in recovered(tools)
    assert contents(project) == AFTER


@pytest.mark.parametrize("is_repository", [False, True])
def test_a_commit_of_the_half_written_files_keeps_them(bridge, committed, project, is_repository):
    tools = committed(BEFORE) if is_repository else bridge(BEFORE)
    interrupted(tools)
    midway = contents(project)
    commit_all(project)
    assert "changed since: grows.py, shrinks.py" in recovered(tools)
    assert contents(project) == midway != BEFORE
    tools.host.requests.clear()
    assert recovered(tools) == "[]"


def test_in_a_repository_untouched_writes_are_undone(committed, project):
    tools = committed(BEFORE)
    interrupted(tools)
    git(project, "status")
    assert "restored 2 files" in recovered(tools)
    assert contents(project) == BEFORE


def test_after_a_power_cut_that_lost_the_marks_only_a_torn_file_is_restored(bridge, project):
    tools = bridge(BEFORE)
    interrupted(tools, 11)
    assert contents(project)["shrinks.py"] not in (BEFORE["shrinks.py"], AFTER["shrinks.py"])
    (path,) = (path for path in (tools.cache_dir / "journals").iterdir() if not path.suffix)
    marks = 12 * len(STEPS)
    path.write_bytes(path.read_bytes()[:-marks] + bytes(marks))
    assert "restored 1 file (shrinks.py); left alone, as committed or changed since: grows.py" in recovered(tools)
    assert contents(project) == BEFORE | {"grows.py": AFTER["grows.py"]}


def test_a_journal_without_stamps_from_an_earlier_version_undoes_nothing(bridge, project):
    tools = bridge({"lib.py": LIB})
    step = [str(project / "lib.py")] * 2 + [b"older = 1\n", LIB.encode()]
    name = hashlib.sha256(os.fsencode(project)).hexdigest()[:24]
    write_files(tools.cache_dir, {f"journals/{name}": bytes(4) + msgpack.packb([[step], [0o644], []])})
    tools.event("session_start")
    apply(tools, plan(tools, "rename", "tax", "levy"))
    assert (project / "lib.py").read_text() == LIB.replace("tax", "levy")


@pytest.mark.parametrize(("encoding", "text"), [("shift_jis", "表示ソ"), ("latin-1", "déjà")])
def test_a_declared_encoding_is_kept_through_a_change_and_a_rollback(bridge, project, monkeypatch, encoding, text):
    user = f"# coding: {encoding}\r\nfrom lib import tax\r\nx = '{text}', tax(1)\r\n"
    tools = bridge({"a.py": user.encode(encoding), "lib.py": LIB})
    before, made = contents(project), plan(tools, "rename", "tax", "levy")

    def fail():
        assert contents(project) != before
        raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as patch, pytest.raises(BridgeError, match="every file is as it was"):
        inject(patch.setattr, 11, fail)
        apply(tools, made)
    assert contents(project) == before
    apply(tools, made)
    apply(tools, plan(tools, "rewrite", "levy(1)", f"levy('{text}')"))
    assert contents(project)["a.py"] == user.replace("tax", "levy").replace("(1)", f"('{text}')").encode(encoding)
    with pytest.raises(BridgeError, match="cannot hold the new text"):
        plan(tools, "rewrite", "levy($A)", "levy('😀')")


def test_a_plan_neither_shows_nor_stores_a_line_of_a_credentials_file(bridge):
    files = {"app.py": "DB_PASSWORD = 1\n", ".env": "DB_PASSWORD=hunter2\n", ".aws/login.sh": "up hunter2 && red 1\n"}
    tools = bridge(files)
    renamed, rewritten = plan(tools, "rename", "DB_PASSWORD", "DB_KEY"), plan(tools, "rewrite", "red $A", "blue $A")
    assert ".env" in renamed.text
    assert rewritten.places == [".aws/login.sh:1"]
    assert "hunter2" not in json.dumps([renamed, rewritten])
    assert not any(b"hunter2" in data for data in contents(tools.cache_dir / "plans").values())
    assert "hunter2" in plan(tools, "rewrite", "red $A", "blue $A", file=".aws/login.sh").text


def test_the_journal_of_a_live_process_is_left_alone_and_private(bridge, project):
    tools = bridge(BEFORE)
    process = child(tools, every_kind_of_step(tools), AFTER_TWO_FILES, signal.SIGSTOP)
    try:
        os.waitpid(process.pid, os.WUNTRACED)
        midway = contents(project)
        tools.event("session_start")
        assert contents(project) == midway != BEFORE
        assert all((tools.cache_dir / name).stat().st_mode & 0o077 == 0 for name in ("journals", "plans"))
    finally:
        process.send_signal(signal.SIGCONT)
    assert (process.wait(), contents(project)) == (0, AFTER)


def test_a_rollback_that_fails_is_finished_later(bridge, project, monkeypatch):
    tools = bridge(BEFORE)
    overwrite, calls = steps._overwrite, count()

    def only_twice(*arguments, **options):
        if next(calls) >= 2:
            raise OSError(errno.EIO, "Input/output error")
        overwrite(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(BridgeError, match="COULD NOT restore"):
        patch.setattr(steps, "_overwrite", only_twice)
        tools.tool("code_refactor_apply", planId=every_kind_of_step(tools))
    tools.event("session_start")
    assert contents(project) == BEFORE


@pytest.mark.parametrize("name", [*BEFORE, "."])
def test_anything_read_only_stops_the_whole_plan(bridge, project, name):
    tools = bridge(BEFORE)
    (project / name).chmod(0o555)
    with pytest.raises(BridgeError, match="read-only"):
        tools.tool("code_refactor_apply", planId=every_kind_of_step(tools))
    assert contents(project) == BEFORE


def test_without_a_journal_nothing_is_written(bridge, project):
    tools = bridge(BEFORE)
    plan_id = every_kind_of_step(tools)
    (tools.cache_dir / "journals").write_text("in the way")
    with pytest.raises(BridgeError, match="no journal"):
        tools.tool("code_refactor_apply", planId=plan_id)
    assert contents(project) == BEFORE


def test_an_abort_while_writing_still_gets_the_outcome(bridge, project, monkeypatch):
    tools = bridge(BEFORE)
    scopes, perform = [], steps.Step.perform

    def abort_first(step):
        anyio.from_thread.run_sync(scopes[0].cancel)
        perform(step)

    async def aborted(ctx):
        with anyio.CancelScope() as scope:
            scopes.append(scope)
            return await writer.apply(ctx, every_kind_of_step(tools), False)

    monkeypatch.setattr(steps.Step, "perform", abort_first)
    assert tools.engine(aborted)
    assert contents(project) == AFTER


def test_bytes_modes_and_links_survive(bridge, project):
    odd = {
        "bom.py": b"\xef\xbb\xbffrom lib import tax\r\nx = '\xf0\x9f\x98\x80\xe2\x80\xa8', tax(1)\r\n\x0c\ntax(2)",
        "latin.py": b"# coding: latin-1\nfrom lib import tax\nif 1:\n\tx = '\xe9\xe9', tax(1)\n",
    }
    tools = bridge({"lib.py": LIB, "user.py": USER, **odd})
    (project / "user.py").chmod(0o751)
    (project / "soft.py").symlink_to("user.py")
    (project / "hard.py").hardlink_to(project / "user.py")
    before, modes = tree(project)
    apply(tools, plan(tools, "rename", "tax", "levy"), acceptPartial=True)
    assert tree(project) == ({name: data.replace(b"tax", b"levy") for name, data in before.items()}, modes)
    assert (project / "soft.py").is_symlink()
    assert (project / "hard.py").samefile(project / "user.py")
    apply(tools, plan(tools, "rewrite", "levy(2)", "levy(\n  2\n)"))
    assert (project / "bom.py").read_bytes().startswith(b"\xef\xbb\xbf")


def test_inserted_lines_take_the_file_s_line_ends(bridge, project):
    tools = bridge({"a.py": "abs(1)\r\nabs(2)"})
    apply(tools, plan(tools, "rewrite", "abs($A)", "abs(\n  $A\n)"))
    assert (project / "a.py").read_bytes() == b"abs(\r\n  1\r\n)\r\nabs(\r\n  2\r\n)"


@pytest.mark.parametrize("later", [{"user.py": USER.replace("(1)", "(2)")}, {"fresh.py": USER}])
def test_an_edit_or_a_new_use_makes_a_plan_stale(bridge, project, later):
    tools = bridge({"lib.py": LIB, "user.py": USER})
    made = plan(tools, "rename", "tax", "levy")
    tools.write(later)
    before = contents(project)
    with pytest.raises(BridgeError, match=f"stale, as {next(iter(later))} changed"):
        apply(tools, made)
    assert contents(project) == before


def test_a_file_that_became_a_link_to_the_outside_is_not_written(bridge, project, tmp_path):
    tools = bridge({"lib.py": LIB})
    made = plan(tools, "rename", "tax", "levy")
    (project / "lib.py").rename(tmp_path / "lib.py")
    (project / "lib.py").symlink_to(tmp_path / "lib.py")
    with pytest.raises(BridgeError, match="outside the project"):
        apply(tools, made)
    assert (tmp_path / "lib.py").read_text() == LIB


def test_a_plan_applies_once_and_only_in_its_project(bridge, project, tmp_path):
    tools = bridge({"lib.py": LIB})
    made = plan(tools, "rename", "tax", "levy")
    with pytest.raises(BridgeError, match="was made for the project"):
        apply(bridge({"lib.py": LIB}, cwd=tmp_path / "other"), made)
    apply(tools, made)
    assert tools.host.told("lock") == [{"paths": [str(project / "lib.py")]}]
    tools.write({"lib.py": LIB})
    with pytest.raises(BridgeError, match="applies once"):
        apply(tools, made)
    with pytest.raises(BridgeError, match="There is no plan"):
        tools.tool("code_refactor_apply", planId="../worker.log")


def test_old_plans_are_dropped(bridge):
    tools = bridge(BEFORE)
    for _ in range(60):
        every_kind_of_step(tools)
    assert len(list((tools.cache_dir / "plans").iterdir())) == 50


def test_the_shell_plans_and_applies_in_two_processes(bridge, project, home):
    bridge({"lib.py": LIB, "user.py": USER})

    def shell(*arguments):
        command = [sys.executable, "-m", "pi_code_tools.clients.shell", *arguments, "--json"]
        env = os.environ | {"PYTHONPATH": PYTHONPATH, "XDG_CACHE_HOME": str(home), "PI_CODING_AGENT_DIR": str(home)}
        return json.loads(subprocess.run(command, cwd=project, env=env, capture_output=True, check=True).stdout)

    made = shell("code_refactor_plan", "--operation", "rename", "--target", "tax", "--newName", "levy")
    shell("code_refactor_apply", "--planId", made["details"]["planId"])
    assert (project / "user.py").read_text() == USER.replace("tax", "levy")


def test_files_are_restored_at_once_when_the_worker_dies_in_real_pi(pi, project):
    agent = pi({f"f{n:04}.lua": "red(1)\n" for n in range(1500)})
    agent.activate("code_refactor_plan", "code_refactor_apply")
    before, made = contents(project), plan(agent, "rewrite", "red($A)", "blue($A)")
    worker, first = agent.worker(), project / min(before)
    ticket = agent.begin(("code_refactor_apply", {"planId": made.details["planId"], "acceptPartial": True}))
    while first.read_bytes() == before[first.name]:
        pass
    worker.kill()
    (call,) = agent.finish(ticket)
    assert "worker stopped" in call.answer.text
    agent.wait_for(lambda event: "refactor was undone" in str(event.get("message")), 0)
    assert contents(project) == before


def test_a_parallel_edit_in_real_pi_loses_nothing(pi, project):
    agent = pi()
    agent.activate("code_refactor_plan", "code_refactor_apply")
    for apply_first in (True, False) * 2:
        write_files(project, {"lib.py": LIB, "user.py": USER})
        made = plan(agent, "rename", "tax", "levy")
        edit = {"path": "user.py", "edits": [{"oldText": "def use", "newText": "def used"}]}
        calls = [("code_refactor_apply", {"planId": made.details["planId"]}), ("edit", edit)]
        applied, edited = agent.parallel(*calls[:: 1 if apply_first else -1])[:: 1 if apply_first else -1]
        assert not edited.isError
        assert not applied.isError or "stale" in applied.text
        name = "tax" if applied.isError else "levy"
        expected = {"lib.py": LIB, "user.py": USER.replace("def use", "def used")}
        assert contents(project) == {file: text.replace("tax", name).encode() for file, text in expected.items()}
