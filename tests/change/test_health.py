import json
import os
import time

import pytest

from pi_code_bridge.analysis.changes import dependents
from pi_code_bridge.analysis.changes.files import FileChange
from pi_code_bridge.analysis.changes.symbols import parsed_changes
from pi_code_bridge.features.health import baseline, breakage
from pi_code_bridge.lsp.diagnostics import diagnostics
from pi_code_bridge.workspace.reading import read_source
from support.files import commit_all, git
from support.marked import files_of
from support.servers import SAMPLES, USERS, configure, fake, open_sample

LIB = "def tax(amount: int) -> int:\n    return amount\n"
BROKEN = LIB.replace("(amount: int)", "(amount: int, rate: int)")
USER = "from lib import tax\n\ntax(1)\n"
OLD_ERROR = 'x: int = "old"\n'


@pytest.mark.parametrize("server", ["ty", "pyright", "tsc", "typescript-language-server", "gopls"])
def test_a_new_signature_names_the_callers_that_were_never_opened(bridge, project, home, server):
    tools, sample = open_sample(bridge, server, project, home), SAMPLES[server]
    commit_all(project)
    assert "no uncommitted change" in tools.tool("code_health").text
    tools.write({sample.library: sample.files[sample.library].replace(*sample.library_break)})
    answer = tools.tool("code_health")
    assert (answer.status, answer.details["total"]) == ("complete", USERS + 1)
    assert sample.main in {item["file"] for item in answer.details["items"]}
    git(project, "checkout", ".")
    tools.write(dict([sample.new_user]))
    answer = tools.tool("code_health")
    assert (answer.status, [item for item in answer.details["items"] if item["severity"] == "error"]) == (
        "complete",
        [],
    )


def test_a_fault_that_both_server_and_compiler_see_is_listed_once(bridge, project, home):
    tools, sample = open_sample(bridge, "rust-analyzer", project, home), SAMPLES["rust-analyzer"]
    tools.write({"src/use0.rs": sample.files["src/use0.rs"].replace("tax(0)", "tax(\n0,\n)")})
    commit_all(project)
    tools.write({sample.library: sample.files[sample.library].replace(*sample.library_break)})
    assert tools.tool("code_health").details["total"] == USERS + 1


def test_ten_thousand_old_errors_are_only_counted(committed):
    lines = [f'x{n}: int = "old"\n' for n in range(10_000)]
    tools = committed({"a.py": "".join(lines)})
    tools.write({"a.py": "".join(["# moves every line\n", *lines[:5000], 'new: int = "old"\n', *lines[5000:]])})
    answer = tools.tool("code_health")
    assert (answer.places, answer.details["older"]) == (["a.py:5002"], 10_000)
    assert len(json.dumps(answer)) < 3000


def test_old_errors_stay_old_when_they_move(committed, project):
    body = "".join(f"v{n} = {n}\n" for n in range(9))
    tools = committed({"a.py": OLD_ERROR + body, "b.py": "y: str = 1\nkept = 1\nalso = 2\n", "c.py": "z: bytes = 1\n"})
    (project / "c.py").rename(project / "d.py")
    tools.write({"a.py": body + OLD_ERROR + "y: str = 1\n", "b.py": "kept = 1\nalso = 2\n"})
    answer = tools.tool("code_health")
    assert (answer.places, answer.details["older"], answer.status) == ([], 3, "complete")


def test_fixing_one_error_does_not_excuse_a_like_one_elsewhere(committed):
    tools = committed({"a.py": 'x: int = "old"\nmiddle = 1\ny: int = 2\n'})
    tools.write({"a.py": 'x: int = 1\nmiddle = 1\ny: int = "old"\n'})
    assert tools.tool("code_health").places == ["a.py:3"]


def test_the_baseline_follows_a_commit(committed, project):
    tools = committed({"a.py": "a = 1\n"})
    tools.write({"a.py": OLD_ERROR})
    assert tools.tool("code_health").places == ["a.py:1"]
    commit_all(project)
    tools.write({"a.py": OLD_ERROR + "b = 1\n"})
    assert tools.tool("code_health").places == []


def test_users_through_a_reexport_and_an_inferred_type_are_checked(committed):
    files = {
        "lib.ts": "export function tax() { return 1; }\n",
        "index.ts": 'export * from "./lib";\n',
        "middle.ts": 'import { tax } from "./index";\nexport const rate = tax();\n',
        "far.ts": 'import { rate } from "./middle";\nexport const n: number = rate;\n',
        "unrelated.ts": "export const s: string = 1;\n",
        "tsconfig.json": "{}",
    }
    tools = committed(files)
    tools.write({"lib.ts": files["lib.ts"].replace("1", '"1"')})
    answer = tools.tool("code_health")
    assert (answer.places, answer.status) == (["far.ts:2"], "complete")
    assert "unrelated.ts" not in answer.details["checked"]


def test_a_script_s_globals_reach_files_that_import_nothing(committed):
    tools = committed({"tsconfig.json": "{}", "g.d.ts": "declare const A: number;\n", "b.ts": "export const b = A;\n"})
    tools.write({"g.d.ts": "declare const B: number;\n"})
    assert tools.tool("code_health").places == ["b.ts:1"]


@pytest.mark.parametrize("server", ["ty", "tsc", "gopls"])
def test_the_users_of_a_deleted_file_are_named(bridge, project, home, server):
    tools, sample = open_sample(bridge, server, project, home), SAMPLES[server]
    commit_all(project)
    (project / sample.library).unlink()
    answer = tools.tool("code_health")
    assert (answer.status, answer.details["older"]) == ("complete", 0)
    assert len({item["file"] for item in answer.details["items"]}) == USERS + 1


API = "class Order:\n    total: int = 0\n\n\nclass Refund: ...\n\n\ndef load() -> Order:\n    return Order()\n"
GENERATED = {".gitignore": "*_pb2.py\n/gen/\n", "api_pb2.py": API, "compat.py": "from api_pb2 import *\n"}


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize(
    ("use", "line"),
    [
        ("from api_pb2 import Refund\n", 2),
        ("import api_pb2\napi_pb2.Refund()\n", 3),
        ("from compat import Refund\n", 2),
        ("from compat import *\nRefund()\n", 3),
        ("from api_pb2 import load\norder = load()\norder.total\n", 4),
    ],
)
def test_ignored_code_that_is_generated_anew_is_a_change(committed, use, line, warm):
    tools = committed(GENERATED | {"main.py": OLD_ERROR + use})
    if warm:  # a check of the earlier version leaves a baseline
        tools.write({"api_pb2.py": API})
        answer = tools.tool("code_health")
        assert (answer.places, answer.status) == ([], "complete")
    tools.write({"api_pb2.py": API.replace("Refund", "Return").replace("total", "amount")})
    for _ in range(2):
        answer = tools.tool("code_health")
        assert (answer.places, answer.details["older"]) == ([f"main.py:{line}"], 1)
        assert ("git has no earlier version of api_pb2.py" in answer.text) != warm, answer.text
        assert answer.status == ("complete" if warm else "partial"), answer.text


def test_ignored_code_that_cannot_be_read_is_named(committed, project):
    tools = committed(GENERATED | {"main.py": "from api_pb2 import Refund\n"})
    (project / "api_pb2.py").write_text(API, encoding="utf-16")
    answer = tools.tool("code_health")
    assert answer.status == "partial"
    assert "UTF-16" in answer.text


def test_ignored_code_counts_behind_its_index_file(committed):
    tools = committed(
        files_of("""
        --- .gitignore
        /gen/
        --- tsconfig.json
        {}
        --- gen/index.ts
        export * from "./models/order";
        --- gen/models/order.ts
        export class Order {}
        --- main.ts
        export { Order } from "./gen";
        """)
    )
    tools.write({"gen/models/order.ts": "export class Sale {}\n"})
    assert tools.tool("code_health").places == ["main.ts:1"]


def test_ignored_code_counts_in_a_go_package(bridge, project, home):
    tools = open_sample(bridge, "gopls", project, home)
    tools.write({".gitignore": "*.pb.go\n", "a.pb.go": "package sample\n\ntype Order int\n"})
    tools.write({"order.go": "package sample\n\nvar Last Order\n"})
    commit_all(project)
    tools.write({"a.pb.go": "package sample\n\ntype Sale int\n"})
    assert tools.tool("code_health").places == ["order.go:3"]


def test_ignored_code_that_is_unused_or_older_than_the_commit_is_no_change(committed, project):
    tools = committed({".gitignore": "*_pb2.py\n", "api_pb2.py": API, "main.py": OLD_ERROR})
    assert "no uncommitted change" in tools.tool("code_health").text
    tools.write({"api_pb2.py": "", "main.py": "from api_pb2 import Refund\n"})
    time.sleep(1.1)  # a commit's time is in seconds
    commit_all(project)
    assert "no uncommitted change" in tools.tool("code_health").text


def test_a_breaking_commit_in_a_submodule_is_a_change(bridge, project):
    tools = bridge({"sub/lib.py": LIB, "user.py": USER.replace("lib", "sub.lib")})
    commit_all(project / "sub")
    commit_all(project)
    tools.write({"sub/lib.py": BROKEN})
    commit_all(project / "sub")
    answer = tools.tool("code_health")
    assert (answer.places, answer.status) == (["user.py:3"], "complete")


def test_an_edit_behind_a_symlink_has_its_dependents(bridge, project):
    tools = bridge({"common/core.py": LIB, "main.py": USER.replace("lib", "shared.core")})
    (project / "shared").symlink_to("common")
    commit_all(project)
    assert tools.tool("code_health", scope="main.py").places == []
    tools.write({"common/core.py": BROKEN})
    answer = tools.tool("code_health")
    assert (answer.places, answer.status) == (["main.py:3"], "complete")


def test_a_sparse_checkout_makes_the_check_partial(committed, project):
    tools = committed({"a/lib.py": LIB, "b/user.py": USER.replace("lib", "a.lib")})
    git(project, "sparse-checkout", "set", "a")
    tools.write({"a/lib.py": BROKEN})
    for answer in (tools.tool("code_health"), tools.tool("code_health", scope="a")):
        assert answer.status == "partial"
        assert "sparse checkout, without b" in answer.text


def test_a_deleted_file_that_nothing_uses_is_still_a_change(committed, project):
    tools = committed({"lib.py": LIB})
    (project / "lib.py").unlink()
    assert "nothing needs checking" in tools.tool("code_health").text


def test_where_types_show_nothing_the_call_is_found_all_the_same(committed):
    wrapped = "from wrappers import wrap\n\n\n@wrap\n"
    tools = committed({"wrappers.py": "def wrap(f):\n    return f\n", "lib.py": wrapped + LIB, "user.py": USER})
    tools.write({"lib.py": wrapped + BROKEN})
    answer = tools.tool("code_health")
    assert (answer.places, answer.details["items"][0]["certainty"]) == (["user.py:3"], "likely")


def test_a_new_go_file_does_not_make_old_errors_new(bridge, project, home):
    tools = open_sample(bridge, "gopls", project, home)
    tools.write({"old.go": 'package sample\n\nvar Old int = "old"\n'})
    commit_all(project)
    tools.write({"new.go": "package sample\n\nvar New string = 1\n"})
    assert tools.tool("code_health").places == ["new.go:3"]


def test_past_the_bound_the_likely_files_are_checked_and_the_answer_is_partial(committed, monkeypatch):
    monkeypatch.setattr(dependents, "MAX_DEPENDENTS", 3)
    idle = {f"idle{n}.py": "import front\n" for n in range(5)}
    tools = committed(
        {"lib.py": LIB, "front.py": "from lib import *\n", "z.py": "import front\nfront.tax(1)\n", **idle}
    )
    tools.write({"lib.py": BROKEN})
    answer = tools.tool("code_health")
    assert (answer.places, answer.status) == (["z.py:2"], "complete")  # a parameter reaches only those that name it
    tools.write({"lib.py": BROKEN.replace("-> int", "-> float")})
    answer = tools.tool("code_health")
    assert (answer.places, answer.status) == (["z.py:2"], "partial")
    assert "5 dependent files not checked" in answer.text


def test_changed_settings_are_not_called_harmless(committed):
    tools = committed({"tsconfig.json": "{}", "a.ts": "export function f(x) {}\n"})
    tools.write({"tsconfig.json": '{"compilerOptions": {"strict": true}}', "notes.md": "text\n"})
    answer = tools.tool("code_health")
    assert answer.status == "partial"
    assert "tsconfig.json broke is unknown" in answer.text


def test_a_silent_server_is_never_clean(committed, home, tmp_path):
    configure(home, {"silent": fake(tmp_path / "log", timeout=1, ignores=["initialize"], babbles="")})
    tools = committed({"a.py": "a = 1\n"})
    tools.write({"a.py": "BAD\n"})
    answer = tools.tool("code_health")
    assert answer.status != "complete"
    assert answer.details["unchecked"] == ["a.py"]
    assert "no errors" not in answer.text


def test_outside_git_and_with_no_commit_it_says_what_it_did(bridge, project):
    tools = bridge({"lib.py": BROKEN, "user.py": USER})
    answer = tools.tool("code_health")
    assert (answer.places, answer.status) == (["user.py:3"], "partial")
    assert "no git repository" in answer.text
    assert tools.tool("code_health", include=["dirty"]).status == "unavailable"
    git(project, "init", "-q")
    answer = tools.tool("code_health")
    assert answer.places == ["user.py:3"]
    assert "no commit yet" in answer.text


def test_a_scope_lists_old_errors_too(committed):
    tools = committed({"src/a.py": OLD_ERROR, "b.py": OLD_ERROR})
    assert tools.tool("code_health", scope="src", refresh=True).places == ["src/a.py:1"]
    tools.write({"b.py": "", "src/new.txt": "x\n"})
    assert tools.tool("code_health", scope="src", include=["dirty"]).places == ["src/new.txt:1"]
    assert "ty" in tools.tool("code_health", include=["servers"]).text


def test_reports_show_their_findings_and_their_age(bridge, project):
    shares = {"total": 71, str(project / "a.ts"): 40, "b.ts": 95}
    knip = {"files": ["b.ts"], "issues": [{"file": "a.ts", "exports": [{"name": "spare", "line": 7}]}]}
    coverage = json.dumps({path: {"lines": {"pct": share}} for path, share in shares.items()})
    tools = bridge({"a.ts": "", "coverage/coverage-summary.json": coverage, "out/knip.json": json.dumps(knip)})
    os.utime(project / "coverage/coverage-summary.json", (then := time.time() - 3.5 * 86400, then))
    answer = tools.tool("code_health", include=["coverage", "unused"], unusedPath="out/knip.json")
    assert (answer.places, answer.status) == (["a.ts:1", "b.ts:1", "a.ts:7"], "partial")
    assert "3 days old" in answer.text
    assert "1 source file changed after the coverage report" in answer.text


@pytest.mark.parametrize("text", [None, '{"entry": ["index.ts"]}', "[]", "{", '{"files": [1]}'])
def test_a_missing_or_foreign_report_is_never_clean(bridge, text):
    answer = bridge({"knip.json": text} if text else {}).tool("code_health", include=["unused"], unusedPath="knip.json")
    assert answer.status == "unavailable"
    assert "knip --reporter json" in answer.text


def test_past_the_limit_the_baseline_takes_the_files_with_problems_first(committed, monkeypatch):
    monkeypatch.setattr(breakage, "MAX_FILES", 2)
    monkeypatch.setattr(baseline, "MAX_FILES", 1)
    tools = committed({"a.py": "a = 1\n", "b.py": OLD_ERROR})
    tools.write({"a.py": "a = 2\n", "b.py": OLD_ERROR + "b = 2\n"})
    answer = tools.tool("code_health")
    assert (answer.places, answer.details["older"]) == ([], 1)


DATA = {
    "tsconfig.json": '{"compilerOptions": {"module": "esnext", "moduleResolution": "bundler"}}',
    "settings.json": '{"port": 1}',
    "main.ts": 'import settings from "./settings.json";\nexport const port = settings.port;\n',
}


def test_an_error_from_changed_data_is_not_taken_for_old(committed):
    tools = committed(DATA)
    tools.write({"settings.json": '{"host": 1}'})
    answer = tools.tool("code_health")
    assert (answer.places, answer.details["older"], answer.status) == (["main.ts:2"], 0, "partial")


def test_ages_keep_the_gaps_of_the_dependents_of_what_a_server_reads_from_disk(committed, project):
    tools = committed(DATA | {"other.ts": 'import "./settings.json";\n'.encode("utf-16")})
    before = read_source(str(project / "settings.json"))
    tools.write({"settings.json": '{"host": 1}'})
    files = tools.engine(parsed_changes, [FileChange.between(before, read_source(before.path))])
    now = tools.engine(diagnostics, [read_source(str(project / "main.ts"))])
    ages = tools.engine(baseline.ages_of, now, files.items, [], None)
    assert (str(project / "other.ts"),) in [gap.places for gap in ages.gaps]


def test_an_error_from_a_new_file_that_hides_a_library_is_not_taken_for_old(committed):
    tools = committed({"main.py": f"import random\n{OLD_ERROR}random.randint(1, 2)\n"})
    tools.write({"random.py": "def pick(): ...\n"})
    answer = tools.tool("code_health")
    assert (answer.places, answer.details["older"], answer.status) == (["main.py:3"], 1, "partial")


def test_old_errors_stay_old_when_a_file_becomes_the_index_of_a_folder(committed, project):
    library = "export function tax(amount: number) {}\n"
    tools = committed({"tsconfig.json": "{}", "lib.ts": library, "a.ts": 'import { tax } from "./lib";\ntax("old");\n'})
    (project / "lib.ts").unlink()
    tools.write({"lib/index.ts": library})
    answer = tools.tool("code_health")
    assert (answer.places, answer.details["older"], answer.status) == ([], 1, "complete")
