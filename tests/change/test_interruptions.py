"""Each operation of `code_change` writes all of its files or none, whatever happens meanwhile."""

import json
import signal
from itertools import count

import anyio
import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.features.change import steps
from pi_code_tools import runner
from support.marked import files_of
from support.refactors import contents
from support.write_faults import before_writing, child

FILES = files_of("""
    --- lib.py
    def unused(): ...


    def tax(amount):
        total = amount + 1
        return total
    --- user.py
    from lib import tax, unused

    print(tax(1))
    --- shop/__init__.py
    --- shop/cart.py
    from shop.fees import FEE
    --- shop/fees.py
    FEE = 1
    --- spare.py
    SPARE = 1
""")
ORIGINAL = {path: text.encode() for path, text in FILES.items()}
CALLS = [
    {"operation": "rename", "target": "tax", "to": "levy"},
    {"operation": "signature", "target": "tax", "to": "amount, rate", "values": ["rate=2"]},
    {"operation": "delete", "target": "unused"},
    {"operation": "replace", "target": "tax", "to": "def tax(amount):\n    return 0"},
    {"operation": "insert", "target": "tax", "to": "def levy(): ..."},
    {"operation": "rewrite", "target": "$A + 1", "to": "1 + $A"},
    {"operation": "move", "target": "unused", "to": "rates.py"},
    {"operation": "extract", "target": "lib.py:5-5", "to": "with_fee"},
]
PATH_CALLS = [  # these rename or delete files, and make and remove folders
    {"operation": "move", "target": "lib.py", "to": "money/taxes.py"},
    {"operation": "move", "target": "shop", "to": "web/store"},
    {"operation": "delete", "target": "spare.py"},
]
IN_THE_FIRST_FILE = 5  # the number of the write


def each_of(calls):
    return pytest.mark.parametrize("args", calls, ids=lambda args: f"{args['operation']} {args['target']}")


@each_of(CALLS)
def test_a_kill_in_the_middle_of_a_file_is_undone_at_the_next_start(bridge, project, args):
    tools = bridge(FILES)
    assert child(tools, json.dumps(args), IN_THE_FIRST_FILE, signal.SIGKILL).wait() == -signal.SIGKILL
    assert contents(project) != ORIGINAL
    tools.event("session_start")
    assert contents(project) == ORIGINAL


@each_of(PATH_CALLS)
def test_a_kill_at_any_write_of_a_moved_or_deleted_file_leaves_no_trace(serverless, project, args):
    tools = serverless(FILES)
    paths, damaged = set(project.rglob("*")), 0
    for step in count():
        if child(tools, json.dumps(args), step, signal.SIGKILL).wait() == 0:
            break
        damaged += contents(project) != ORIGINAL
        tools.event("session_start")
        assert (contents(project), set(project.rglob("*"))) == (ORIGINAL, paths), step
    assert damaged
    assert not (project / args["target"]).exists()


@each_of(CALLS + PATH_CALLS)
def test_an_abort_writes_nothing_before_the_first_file_and_everything_after_it(bridge, project, monkeypatch, args):
    tools, scopes, perform = bridge(FILES), [], steps.Step.perform

    async def abortable(ctx):
        with anyio.CancelScope() as scope:
            scopes.append(scope)
            return await runner.run(ctx, "tool", "code_change", args)

    def abort_first(step):
        anyio.from_thread.run_sync(scopes[-1].cancel)
        perform(step)

    with monkeypatch.context() as patch:
        before_writing(patch.setattr, lambda: scopes[-1].cancel())
        assert (tools.engine(abortable), contents(project)) == (None, ORIGINAL)
    monkeypatch.setattr(steps.Step, "perform", abort_first)
    details = tools.engine(abortable)["details"]
    assert details["written"]
    assert all(contents(project).get(item["file"]) != ORIGINAL.get(item["file"]) for item in details["items"])


@each_of(CALLS)
def test_a_write_by_someone_else_after_the_planning_is_not_lost(bridge, project, monkeypatch, args):
    tools, theirs = bridge(FILES), {"lib.py": ORIGINAL["lib.py"] + b"x = 1\n"}
    before_writing(monkeypatch.setattr, lambda: tools.write(theirs))
    with pytest.raises(BridgeError, match="Nothing was written"):
        tools.tool("code_change", **args)
    assert contents(project) == ORIGINAL | theirs


@pytest.mark.parametrize(
    ("args", "path"),
    [
        (CALLS[6], "rates.py"),
        (PATH_CALLS[0], "lib.py"),
        (PATH_CALLS[0], "money/taxes.py"),
        (PATH_CALLS[1], "shop/fees.py"),
        (PATH_CALLS[1], "shop/late.py"),
        (PATH_CALLS[1], "web/store/fees.py"),
        (PATH_CALLS[2], "spare.py"),
    ],
)
def test_a_file_that_appears_or_changes_at_either_end_of_a_move_is_not_lost(bridge, project, monkeypatch, args, path):
    tools, theirs = bridge(FILES), {path: b"x = 1\n"}
    before_writing(monkeypatch.setattr, lambda: tools.write(theirs))
    with pytest.raises(BridgeError, match="Nothing was written"):
        tools.tool("code_change", **args)
    assert contents(project) == ORIGINAL | theirs


@each_of([*CALLS[:3], CALLS[6], *PATH_CALLS])
def test_a_use_that_appears_after_the_planning_stops_the_write(bridge, project, monkeypatch, args):
    tools, theirs = bridge(FILES), {"new.py": b"import lib, shop, spare\nlib.tax(lib.unused())\n"}
    before_writing(monkeypatch.setattr, lambda: tools.write(theirs))
    with pytest.raises(BridgeError, match=r"new\.py changed"):
        tools.tool("code_change", **args)
    assert contents(project) == ORIGINAL | theirs


def test_changes_and_an_edit_in_one_message_of_real_pi_all_take_effect(pi, project):
    edit = {"path": "user.py", "edits": [{"oldText": "print(", "newText": "repr("}]}
    answers = pi(FILES).parallel(("code_change", CALLS[2]), ("edit", edit), ("code_change", CALLS[0]))
    assert not any(answer.isError for answer in answers), [answer.text for answer in answers]
    assert (project / "user.py").read_text() == "from lib import levy\n\nrepr(levy(1))\n"
