import os
import subprocess

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.files import commit_all, git, write_files
from support.servers import configure

LIB = "def tax(amount):\n    return amount // 5\n\n\nclass Cart:\n    def __init__(self):\n        self.n = 0\n\n    def total(self):\n        return 1\n"  # noqa: E501
MAIN = "from lib import Cart, tax\n\n\ndef one():\n    return tax(1)\n\n\ndef two():\n    return tax(\n        2,\n    ), Cart()\n"  # noqa: E501
FILES = {"lib.py": LIB, "main.py": MAIN}


def review(tools, **args):
    return tools.tool("semantic_review", **{"target": "working-tree", **args})


def kinds(answer):
    return {item["file"]: item["change"] for item in answer.details["items"]}


def symbols(answer):
    return {(symbol["name"], symbol["change"]) for item in answer.details["items"] for symbol in item["symbols"]}


def cited(answer, words):
    (risk,) = [risk for risk in answer.details["risks"] if words in risk["text"]]
    return [f"{use['file']}:{use['line']}" for use in risk["evidence"]]


def test_symbols_are_added_removed_and_changed(committed):
    tools = committed(FILES)
    changed = LIB.replace("// 5", "// 4").replace("def total(self):\n        return 1", "size = 2")
    tools.write({"lib.py": f"# moves every line\n{changed}", "new.py": "class Fresh:\n    def part(self): ...\n"})
    answer = review(tools)
    assert symbols(answer) == {
        ("tax", "changed"),
        ("Cart.total", "removed"),
        ("Cart.size", "added"),
        ("Fresh", "added"),
    }
    assert answer.status == "complete"


def test_a_new_signature_lists_only_the_callers_not_updated(committed):
    tools = committed(FILES)
    tools.write(
        {"lib.py": LIB.replace("(amount)", "(amount, rate)"), "main.py": MAIN.replace("2,\n", "2,\n        3,\n")}
    )
    answer = review(tools)
    assert "def tax(amount) → def tax(amount, rate)" in answer.text
    assert cited(answer, "new signature") == ["main.py:5"]


def test_a_constructor_is_called_by_its_class_name(committed):
    tools = committed(FILES)
    tools.write({"lib.py": LIB.replace("__init__(self)", "__init__(self, n)")})
    assert cited(review(tools), "new signature") == ["main.py:11"]


def test_a_change_at_the_end_of_a_very_long_signature_is_seen(committed):
    names = ", ".join(f"parameter_{n}" for n in range(30))
    tools = committed({"a.py": f"def f({names}):\n    return 1\n\n\ndef g({names}):\n    return 1\n"})
    tools.write({"a.py": f"def f({names}, more):\n    return 1\n\n\ndef g({names}):\n    return 2\n"})
    assert symbols(review(tools)) == {("f", "signature"), ("g", "changed")}


def test_a_caller_that_is_updated_but_not_staged_still_counts_in_a_staged_review(committed, project):
    tools = committed(FILES)
    tools.write({"lib.py": LIB.replace("(amount)", "(amount, rate)"), "main.py": MAIN.replace("tax(1)", "tax(1, 2)")})
    git(project, "add", "lib.py")
    answer = tools.tool("semantic_review")
    assert kinds(answer) == {"lib.py": "modified"}
    assert cited(answer, "new signature") == ["main.py:5", "main.py:9"]
    assert kinds(tools.tool(answer.details["nextBestTool"], **answer.details["nextBestArgs"])) == {
        "main.py": "modified"
    }


def test_a_removed_symbol_lists_its_uses_and_not_its_namesakes(committed):
    tools = committed(FILES | {"other.py": "import lib\n\n\ndef tax(): ...\n\n\ntax()\n"})
    tools.write({"lib.py": LIB[LIB.index("class") :]})
    assert cited(review(tools), "tax is removed") == ["main.py:1", "main.py:5", "main.py:9"]


@pytest.mark.parametrize("target", ["staged", "working-tree"])
def test_deleted_renamed_untracked_and_binary_files(committed, project, target):
    tools = committed(FILES | {"gone.py": "X = 1\n", "logo.png": b"\x89\0a", "run.sh": "true\n"})
    (project / "gone.py").unlink()
    (project / "lib.py").rename(project / "core.py")
    (project / "run.sh").chmod(0o755)
    (project / "link").symlink_to("main.py")
    tools.write({"logo.png": b"\x89\0b", "-a b\n:(é)*.py": "def fresh(): ...\n"})
    if target == "staged":
        git(project, "add", "-A")
    answer = review(tools, target=target)
    assert kinds(answer) == {
        "-a b\n:(é)*.py": "added",
        "core.py": "renamed",
        "gone.py": "deleted",
        "link": "added",
        "logo.png": "modified",
        "run.sh": "modified",
    }
    assert symbols(answer) == {("fresh", "added"), ("X", "removed")}
    assert cited(answer, "deleted or moved") == ["main.py:1"]
    assert "logo.png (modified, binary file)" in answer.text


def test_a_module_that_becomes_a_package_orphans_no_import(committed, project):
    tools = committed(FILES)
    (project / "lib.py").unlink()
    tools.write({"lib/__init__.py": LIB})
    assert review(tools).details["risks"] == []


def test_a_repository_with_no_commit(bridge, project):
    tools = bridge(FILES)
    git(project, "init", "-q")
    git(project, "add", "lib.py")
    assert kinds(review(tools, target="staged")) == {"lib.py": "added"}
    assert kinds(review(tools)) == {"main.py": "added"}


def test_a_base_is_compared_from_where_the_branch_left_it(committed, project):
    tools = committed(FILES)
    git(project, "checkout", "-qb", "trunk")
    tools.write({"theirs.py": "A = 1\n"})
    commit_all(project)
    git(project, "checkout", "-qb", "topic", "HEAD~1")
    tools.write({"ours.py": "B = 1\n", "lib.py": LIB + "C = 1\n"})
    commit_all(project)
    tools.write({"loose.py": "D = 1\n", "lib.py": LIB})
    assert kinds(tools.tool("semantic_review", base="trunk")) == {"ours.py": "added", "loose.py": "added"}
    assert kinds(review(tools, base="trunk", target="staged")) == {"ours.py": "added", "lib.py": "modified"}


@pytest.mark.parametrize("ref", ["no-such-ref", "--output=written", " ", "HEAD:lib.py", "^HEAD", "a\0b"])
def test_a_bad_ref_is_an_error(committed, project, ref):
    with pytest.raises(BridgeError, match="is not a commit"):
        review(committed(FILES), base=ref)
    assert git(project, "status", "--porcelain") == ""


def test_a_missing_scope_and_a_folder_outside_git_are_errors(bridge, project):
    tools = bridge(FILES)
    with pytest.raises(BridgeError, match="no git repository"):
        review(tools)
    commit_all(project)
    with pytest.raises(BridgeError, match="no file or folder"):
        review(tools, scope="typo")


def test_nested_repositories_subfolders_and_worktrees(committed, bridge, project, tmp_path):
    tools = committed(FILES | {"src/a.py": "A = 1\n"})
    write_files(project / "inner", {"b.py": "B = 1\n"})
    commit_all(project / "inner")
    tools.write({"inner/b.py": "B = 2\n", "src/a.py": "A = 2\n"})
    assert kinds(review(tools, scope="inner")) == {"inner/b.py": "modified"}
    assert kinds(review(tools)) == {"inner/b.py": "modified", "src/a.py": "modified"}
    assert kinds(review(bridge(cwd=project / "src"), scope=".")) == {"a.py": "modified"}
    git(project, "worktree", "add", "-q", tree := tmp_path.resolve() / "tree")
    assert kinds(review(bridge({"main.py": "M = 1\n"}, cwd=tree))) == {"main.py": "modified"}


def test_autocrlf_changes_nothing(committed, project):
    tools = committed(FILES)
    git(project, "config", "core.autocrlf", "true")
    (project / "main.py").unlink()
    git(project, "checkout", "main.py")
    tools.write({"lib.py": LIB.replace("// 5", "// 4").replace("\n", "\r\n")})
    answer = review(tools)
    assert symbols(answer) == {("tax", "changed")}
    assert [(item["file"], item["added"]) for item in answer.details["items"]] == [("lib.py", 1)]


def test_a_merge_conflict_is_cited(committed, project):
    tools = committed({"a.py": "A = 1\n"})
    for branch, start in (("one", "HEAD"), ("two", "HEAD~1")):
        git(project, "checkout", "-qb", branch, start)
        tools.write({"a.py": f"A = '{branch}'\n"})
        commit_all(project)
    with pytest.raises(subprocess.CalledProcessError):
        git(project, "merge", "one")
    for target in ("staged", "working-tree"):
        assert cited(review(tools, target=target), "merge conflict") == ["a.py:1"]


def test_looking_writes_nothing_and_runs_nothing_of_the_repository(committed, project, tmp_path):
    tools = committed(FILES | {".gitattributes": "*.py filter=a.b diff=x\n"})
    for key in ("core.fsmonitor", "diff.external", "diff.x.textconv", "filter.a.b.clean", "filter.a.b.process"):
        git(project, "config", key, f"touch {tmp_path}/ran; cat")
    git(project, "config", "filter.a.b.required", "true")
    tools.write({"lib.py": LIB.replace("// 5", "// 4")})
    os.utime(project / "main.py", (1, 1))
    files = {path: path.stat().st_mtime_ns for path in project.rglob("*")}
    answers = [review(tools), review(tools, base="HEAD"), tools.tool("code_health", include=["diagnostics", "dirty"])]
    assert kinds(answers[0]) == kinds(answers[1]) == {"lib.py": "modified"}
    assert all("filters were not run" in answer.text for answer in answers)
    assert not (tmp_path / "ran").exists()
    assert {path: path.stat().st_mtime_ns for path in project.rglob("*")} == files
    git(project, "config", "filter.a=b.clean", "cat")
    with pytest.raises(BridgeError, match="cannot be kept from running"):
        review(tools)


@pytest.mark.parametrize(
    ("header", "verdict", "risks"),
    [
        ("tax(amount, rate=0)", "compatible", []),
        ("tax(amount: int) -> int", "compatible", []),
        ("tax(value)", "breaking", []),
        ("tax()", "breaking", ["tax has a new signature, and 2 callers not updated"]),
    ],
)
def test_a_signature_is_a_risk_only_where_a_caller_breaks(committed, header, verdict, risks):
    tools = committed(FILES)
    tools.write({"lib.py": LIB.replace("tax(amount)", header)})
    answer = review(tools)
    assert answer.details["items"][0]["symbols"][0]["compatibility"] == verdict
    assert ([risk["text"] for risk in answer.details["risks"]], answer.status) == (risks, "complete")


def test_a_new_type_lists_the_callers_that_are_as_they_were(committed):
    tools = committed({"lib.py": LIB.replace("(amount)", "(amount: int)"), "main.py": MAIN})
    tools.write({"lib.py": LIB.replace("(amount)", "(amount: str)"), "main.py": MAIN.replace("tax(1)", 'tax("1")')})
    assert cited(review(tools), "new types") == ["main.py:9"]


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.c", "int f(char x) { return 0; }", "char x", "char *x"),
        ("a.go", "package a\nfunc f(x T) {}", "x T", "x *T"),
        ("a.rs", "struct A;\nimpl A { fn f(&self) {} }", "&self", "&mut self"),
        ("a.py", "def f(): ...", "def", "async def"),
    ],
)
def test_another_type_or_modifier_is_not_called_compatible(committed, home, path, text, old, new):
    configure(home, False)
    tools = committed({path: text})
    tools.write({path: text.replace(old, new)})
    assert "(retyped)" in review(tools).text


def test_a_use_that_cannot_be_judged_is_not_called_broken(committed):
    tools = committed({"a.py": "def f(*fields): ...\n\n\nf(1, 2)\nmap(f, [])\n"})
    tools.write({"a.py": "def f(field, *fields): ...\n\n\nf(1, 2)\nmap(f, [])\n"})
    answer = review(tools)
    assert (cited(answer, "could not be checked"), len(answer.details["risks"])) == (["a.py:5"], 1)
    assert answer.status == "partial"


def test_risks_past_the_limit_are_counted(committed):
    tools = committed({f"m{number}.py": "x = 1\n" for number in range(32)})
    tools.write({f"m{number}.py": "x = 1\n)\n" for number in range(32)})
    assert "and 2 more risks" in review(tools).text


def test_the_repository_of_a_hook_that_started_us_is_not_taken_for_the_project_s(committed, tmp_path, monkeypatch):
    tools = committed(FILES)
    tools.write({"new.py": "X = 1\n"})
    git(tmp_path, "init", "-q", "other")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other/.git"))
    assert kinds(review(tools)) == {"new.py": "added"}


@pytest.mark.parametrize("before", ["def tax(): ...\n", "from rates import tax\n"])
@pytest.mark.parametrize(("name", "status"), [("tax", "partial"), ("other", "complete")])
def test_a_file_that_cannot_be_read_may_miss_a_removed_name(committed, project, before, name, status):
    (project / "wide.py").write_bytes(f"from lib import {name}\n".encode("utf-16"))
    tools = committed({"lib.py": before + "other = 1\n"})
    tools.write({"lib.py": "other = 1\n"})
    answer = review(tools)
    assert (answer.status, "wide.py" in answer.text) == (status, status == "partial")


def test_a_staged_review_is_partial_where_unstaged_code_cannot_be_compared(committed, project):
    tools = committed(FILES | {".gitattributes": "main.py filter=crypt\n"})
    tools.write({"lib.py": LIB.replace("// 5", "// 4")})
    git(project, "add", "lib.py")
    git(project, "config", "filter.crypt.clean", "cat")
    assert review(tools, target="staged").status == "complete"
    tools.write({"main.py": MAIN + "tax(3)\n"})
    answer = review(tools, target="staged")
    assert (answer.status, "filters were not run" in answer.text) == ("partial", True)


def test_review_and_impact_see_what_a_class_had_from_a_lost_base(committed):
    lib = "class Base:\n    def save(self): ...\nclass Cart(Base): ...\n"
    tools = committed({"lib.py": lib, "main.py": "from lib import Cart\nCart().save()\n"})
    tools.write({"lib.py": lib.replace("Cart(Base)", "Cart")})
    assert cited(review(tools), "Cart.save is removed") == ["main.py:2"]
    for subject in ({"targetId": "Cart"}, {"changeSetFiles": ["lib.py"]}):
        assert "broken now:\n  main.py:2" in tools.tool("code_impact", **subject).text
