import os
import random
import re
import subprocess
import time
from contextlib import closing, suppress

import pytest

from pi_code_bridge.workspace import stamps, tree
from pi_code_bridge.workspace.project import project_root
from pi_code_bridge.workspace.tree import FileTree
from support.files import commit_all, git, write_files
from support.marked import files_of

BASE = files_of("""
    --- lib.py
    def total(x): ...
    --- main.py
    from lib import total
    total(1)
""")


@pytest.fixture(params=["events", "sweep"])
def names(request, project):
    """Returns the names of a folder's files as one lasting tree sees them now."""
    trees = {}

    def now(root=project):
        if root not in trees:
            trees[root] = FileTree(str(root), watch=request.param == "events")
        return {os.path.relpath(path, root) for path in trees[root].snapshot().entries}

    yield now
    for one in trees.values():
        one.close()


def test_an_ignored_file_counts_for_as_long_as_it_is_tracked(project, names):
    write_files(project, {".gitignore": "build/\n", "build/gen.py": "", "build/other.py": ""})
    commit_all(project)
    assert names() == {".gitignore"}
    git(project, "add", "-f", "build/gen.py")
    assert names() == {".gitignore", "build/gen.py"}
    write_files(project, {"build/new.py": ""})
    assert names() == {".gitignore", "build/gen.py"}
    git(project, "rm", "--cached", "build/gen.py")
    assert names() == {".gitignore"}


def test_a_linked_worktree_is_another_project_with_the_same_exclude_file(project, names):
    write_files(project, BASE)
    commit_all(project)
    assert names() == BASE.keys()
    git(project, "worktree", "add", linked := project / ".worktrees/feat")
    write_files(linked, {"scratch.py": "", "src/a.py": ""})
    assert names() == BASE.keys()
    assert project_root(str(linked / "src")) == str(linked)
    assert names(linked) == {*BASE, "scratch.py", "src/a.py"}
    write_files(project, {".git/info/exclude": "scratch.py\n"})
    assert names(linked) == {*BASE, "src/a.py"}


def test_the_exclude_file_that_the_settings_name_applies(project, tmp_path, names):
    commit_all(project)
    write_files(project, {"a.py": "", "b.py": "", ":c*.py": ""})
    write_files(tmp_path, {"rules": "a.py\n"})
    assert names() == {"a.py", "b.py", ":c*.py"}
    git(project, "config", "core.excludesFile", tmp_path / "rules")
    assert names() == {"b.py", ":c*.py"}
    write_files(tmp_path, {"rules": "b.py\n:*\n"})
    assert names() == {"a.py"}


@pytest.mark.parametrize("outer_is_git", [True, False])
def test_a_nested_repository_follows_its_own_rules(project, names, outer_is_git):
    write_files(project, {".gitignore": "*.gen\n", "a.gen": "", "inner/.gitignore": "*.py\n", "inner/a.py": ""})
    if outer_is_git:
        git(project, "init")
    assert names() == {".gitignore", "inner/.gitignore"}
    commit_all(project / "inner")
    git(project / "inner", "add", "-f", "a.py")
    assert names() == {".gitignore", "inner/.gitignore", "inner/a.py"}
    write_files(project, {"inner/b.gen": "", "inner/b.py": ""})
    assert names() == {".gitignore", "inner/.gitignore", "inner/a.py", "inner/b.gen"}


def test_a_dot_ignore_file_hides_tracked_files_and_brings_back_ignored_ones(project, names):
    write_files(project, {".gitignore": "gen/\n*.log\n", "gen/deep/a.py": "", "old/b.py": "", "c.py": "", "x.log": ""})
    commit_all(project)
    write_files(project, {".ignore": "old/\n!gen/\n"})
    assert names() == {".gitignore", ".ignore", "gen/deep/a.py", "c.py"}
    write_files(project, {"old/new.py": "", "gen/new.py": "", "gen/y.log": ""})
    assert names() == {".gitignore", ".ignore", "gen/deep/a.py", "gen/new.py", "c.py"}


@pytest.mark.parametrize("seed", range(3))
def test_the_listing_is_what_git_lists_after_any_series_of_changes(project, names, seed):
    draw = random.Random(seed)
    commit_all(project)
    for step in range(60):
        path = project.joinpath(*draw.choices("abc", k=draw.randint(1, 3)))
        rules = "\n".join(draw.sample(["a", "/b", "c/", "!a", "*/b", "!c"], 2))
        with suppress(OSError, subprocess.CalledProcessError):  # not every drawn change is possible
            match draw.choice(["write", "write", "write", "rules", "track", "move"]):
                case "write":
                    write_files(project, {path: str(step)})
                case "rules":
                    write_files(path.parent, {".gitignore": rules})
                case "track":
                    git(project, "add", "-f", path)
                case "move":
                    path.rename(project / draw.choice("abc"))
        by_git = git(project, "ls-files", "--cached", "--others", "--exclude-standard").split()
        assert names() == {name for name in by_git if (project / name).is_file()}


@pytest.mark.parametrize("watch", [True, False])
def test_git_is_not_run_again_for_an_unchanged_tree_even_by_the_next_process(project, tmp_path, monkeypatch, watch):
    monkeypatch.setattr(stamps, "_SETTLED_NS", 10_000_000)
    monkeypatch.setattr(tree, "_WORTH_SAVING", 0)
    write_files(project, {**BASE, ".gitignore": "*.log\n", "a.log": ""})
    commit_all(project)
    time.sleep(0.03)
    with closing(FileTree(str(project), watch, str(tmp_path))) as first:
        listed = first.snapshot()
        monkeypatch.setattr(subprocess, "run", None)
        write_files(project, {"a.log": "more"})
        assert first.snapshot() is listed
    with closing(FileTree(str(project), watch, str(tmp_path))) as second:
        assert second.snapshot().entries.keys() == listed.entries.keys()


def test_listing_runs_nothing_that_the_repository_configures(project, names):
    write_files(project, {**BASE, ".gitattributes": "* filter=x\n"})
    commit_all(project)
    for key in ("core.fsmonitor", "filter.x.clean", "core.pager"):
        git(project, "config", key, f"touch {project}/ran #")
    write_files(project, {"lib.py": "", "src/new.py": ""})
    assert names() == {*BASE, ".gitattributes", "src/new.py"}
    assert project_root(str(project / "src")) == str(project)
    assert not (project / "ran").exists()


def test_without_git_the_ignore_files_decide_and_the_doubt_is_named(project, monkeypatch):
    write_files(project, {**BASE, ".gitignore": "*.log\n", "a.log": ""})
    commit_all(project)
    monkeypatch.setenv("PATH", str(project))
    snapshot = FileTree(str(project), watch=False).snapshot()
    assert (len(snapshot.entries), [gap.kind for gap in snapshot.gaps]) == (3, ["git_cannot_list"])


def test_a_sparse_checkout_names_what_it_lacks(project, bridge):
    write_files(project, {"a/lib.py": "", "b/deep/main.py": "", "b/x.py": "", "c/y.py": ""})
    commit_all(project)
    git(project, "sparse-checkout", "set", "a")
    with closing(FileTree(str(project))) as file_tree:
        assert bridge().worded(file_tree.snapshot().sources().gaps) == (
            "this is a sparse checkout, without b, c; `git sparse-checkout add` checks out more",
        )
        assert file_tree.snapshot().sources(str(project / "a")).status == "complete"
        git(project, "sparse-checkout", "disable")
        assert file_tree.snapshot().gaps == ()


def test_a_link_to_a_folder_beside_the_project_is_searched_once_and_stays_fresh(project, tmp_path, names, bridge):
    write_files(tmp_path, {"common/core.py": "needle = 1\n"})
    write_files(project, {"src/a.py": ""})
    for link, target in {"src/shared": "../../common", "again": "../common", "../common/back": "../project"}.items():
        os.symlink(target, project / link)
    assert names() == {"src/a.py", "../common/core.py"}
    answer = bridge().tool("semantic_query", query="/needle/", scope="src")
    assert (answer.status, answer.places) == ("complete", [f"{tmp_path}/common/core.py:1"])
    write_files(tmp_path, {"common/new.py": ""})
    assert names() == {"src/a.py", "../common/core.py", "../common/new.py"}


@pytest.mark.parametrize("target", ["..", "../.private", "../Documents"])
def test_a_link_into_the_home_folder_is_named_and_not_followed(project, tmp_path, monkeypatch, target):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_files(tmp_path, {".private/a.txt": "", "Documents/b.txt": ""})
    os.symlink(target, project / "link")
    snapshot = FileTree(str(project), watch=False).snapshot()
    assert (snapshot.entries, [gap.kind for gap in snapshot.gaps]) == ({}, ["link_not_followed"])


def test_a_link_to_installed_packages_is_no_gap(project, tmp_path):
    write_files(tmp_path, {"store/node_modules/left/index.js": ""})
    os.symlink("../store/node_modules", project / "node_modules")
    snapshot = FileTree(str(project), watch=False).snapshot()
    assert (snapshot.entries, snapshot.gaps) == ({}, ())


def test_a_home_folder_is_listed_without_what_programs_keep_there(project, monkeypatch, names):
    monkeypatch.setenv("HOME", str(project))
    kept = [".cache/a.py", ".cargo/registry/b.rs", "go/pkg/mod/c.go", "conda/conda-meta/d", "conda/lib/e.py"]
    write_files(project, dict.fromkeys([*kept, ".bashrc", "notes/.hidden/a.py"], ""))
    assert names() == {".bashrc", "notes/.hidden/a.py"}


def test_a_rename_by_case_alone_leaves_no_ghost(project, monkeypatch, names):
    write_files(project, {"m.ts": "", "src/a.ts": ""})
    assert names() == {"m.ts", "src/a.ts"}
    (project / "m.ts").rename(project / "M.ts")
    (project / "src").rename(project / "Src")
    lstat = os.lstat

    def any_case(path):
        return lstat(re.sub("(?i)/src", "/Src", re.sub(r"(?i)/m\.ts", "/M.ts", str(path))))

    monkeypatch.setattr(os, "lstat", any_case)
    assert names() == {"M.ts", "Src/a.ts"}


def test_a_commit_in_a_submodule_is_a_change_until_the_outer_repository_commits_it(project, tmp_path, bridge):
    write_files(tmp_path, {"origin/lib.py": BASE["lib.py"], "project/main.py": "from sub.lib import total\n"})
    commit_all(tmp_path / "origin")
    commit_all(project)
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "origin", "sub")
    commit_all(project)
    write_files(project, {"sub/lib.py": "def other(): ...\n"})
    commit_all(project / "sub")
    tools = bridge()
    assert tools.tool("code_health").places == ["main.py:1"]
    assert "sub/lib.py" in tools.tool("semantic_review", target="working-tree").text
    assert "sub/lib.py" not in tools.tool("semantic_review", target="staged").text
    git(project, "add", "sub")
    assert "sub/lib.py" in tools.tool("semantic_review", target="staged").text
    commit_all(project)
    assert "sub/lib.py" not in tools.tool("semantic_review", base="HEAD").text


def test_a_file_that_imports_through_a_link_depends_on_the_real_file(project, bridge):
    write_files(project, {"common/core.py": BASE["lib.py"], "main.py": "from shared.core import total\n"})
    tools = bridge()
    assert tools.tool("semantic_query", query="deps of common/core.py").places == []
    os.symlink("common", project / "shared")
    assert tools.tool("semantic_query", query="deps of common/core.py").places == ["main.py:1"]
