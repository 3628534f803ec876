import os
import random
import shutil
import time
from contextlib import closing, suppress

import pytest

from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.workspace import files, saved_listing, stamps, tree
from pi_code_bridge.workspace.project import project_root
from pi_code_bridge.workspace.reading import Unreadable, read_source
from pi_code_bridge.workspace.tree import FileTree
from support.files import commit_all, git, write_files


@pytest.fixture(params=["events", "sweep", "sweep of settled files"])
def listed(request, project, monkeypatch):
    """Returns the project's text files as the tree sees them now."""
    if request.param == "sweep of settled files":
        monkeypatch.setattr(stamps, "_SETTLED_NS", 20_000_000)
    file_tree = FileTree(str(project), watch=request.param == "events")
    yield lambda: {os.path.relpath(s.path, project): s.data.decode() for s in file_tree.snapshot().sources().items}
    file_tree.close()


def test_an_edit_that_keeps_size_and_mtime_is_seen(project, listed):
    write_files(project, {"a.py": "one"})
    before = os.stat(project / "a.py")
    assert listed() == {"a.py": "one"}
    write_files(project, {"a.py": "two"})
    os.utime(project / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert listed() == {"a.py": "two"}


def test_a_write_through_a_hard_link_is_seen(project, tmp_path, listed):
    write_files(tmp_path, {"outside.py": "one"})
    os.link(tmp_path / "outside.py", project / "a.py")
    assert listed() == {"a.py": "one"}
    write_files(tmp_path, {"outside.py": "two"})
    assert listed() == {"a.py": "two"}


def test_ignore_rules_apply_to_new_files_and_may_change(project, listed):
    write_files(project, {".gitignore": "*.log\n/src/gen/\n", "src/a.py": ""})
    assert listed().keys() == {".gitignore", "src/a.py"}
    write_files(project, {"src/x.log": "", "src/gen/b.py": "", "src/new/y.log": "", "src/new/c.py": ""})
    assert listed().keys() == {".gitignore", "src/a.py", "src/new/c.py"}
    write_files(project, {".gitignore": "new\n"})
    assert listed().keys() == {".gitignore", "src/a.py", "src/x.log", "src/gen/b.py"}


def test_git_exclude_applies_and_an_outer_gitignore_does_not(project, tmp_path, listed):
    write_files(tmp_path, {".gitignore": "*\n"})
    write_files(project, {"a.py": ""})
    commit_all(project)
    write_files(project, {"b.py": ""})
    assert listed().keys() == {"a.py", "b.py"}
    write_files(project, {".git/info/exclude": "b.py\n"})
    assert listed().keys() == {"a.py"}


def test_a_project_is_listed_though_an_outer_folder_ignores_it(project, tmp_path, listed):
    write_files(tmp_path, {".gitignore": "*\n"})
    write_files(project, {"src/a.py": ""})
    assert listed().keys() == {"src/a.py"}
    write_files(project, {"src/b.py": ""})
    assert listed().keys() == {"src/a.py", "src/b.py"}


def test_dependencies_links_and_fifos_are_left_out(project, listed):
    write_files(project, {"a.py": "", "node_modules/x/i.js": "", "env/pyvenv.cfg": "", "env/lib/x.py": ""})
    os.mkfifo(project / "fifo.py")
    os.symlink(".", project / "loop")
    assert listed().keys() == {"a.py"}
    write_files(project, {"web/node_modules/x/i.js": "", "env/lib/y.py": "", "node_modules/y.js": ""})
    assert listed().keys() == {"a.py"}


def change_something(project, draw, step):
    path, other = (project.joinpath(*draw.choices("abc", k=draw.randint(1, 3))) for _ in range(2))
    with suppress(OSError):  # not every drawn change is possible
        match draw.choice(["write", "write", "remove", "move"]):
            case "write":
                write_files(project, {path: str(step)})
            case "remove":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            case "move":
                path.rename(other)


@pytest.mark.parametrize("seed", range(5))
def test_the_listing_follows_any_series_of_changes(project, listed, seed):
    draw = random.Random(seed)
    for step in range(150):
        change_something(project, draw, step)
        if draw.random() < 0.5:
            assert listed() == {str(p.relative_to(project)): p.read_text() for p in project.rglob("*") if p.is_file()}


def test_an_unchanged_tree_gives_the_same_snapshot_and_changes_are_named(project):
    write_files(project, {"a.py": "", "b.py": "", "same.py": ""})
    file_tree = FileTree(str(project))
    first = file_tree.snapshot()
    assert file_tree.snapshot() is first
    write_files(project, {"a.py": "x", "c.py": ""})
    (project / "b.py").unlink()
    changes = {os.path.basename(path): change for path, change in file_tree.snapshot().changes_since(first).items()}
    assert changes == {"a.py": "changed", "b.py": "deleted", "c.py": "created"}
    file_tree.close()


def test_what_cannot_be_read_is_a_gap(project, bridge):
    write_files(project, {"wide.py": "x = 1".encode("utf-16"), "logo.png": b"\0", "huge.py": "#" * 9000})
    os.truncate(project / "huge.py", 1 << 30)
    gaps = FileTree(str(project), watch=False).snapshot().sources().gaps
    assert sorted(bridge().worded(gaps)) == [
        "1 file not read (UTF-16 text; save it as UTF-8): wide.py",
        "1 file not read (over the limit of 16 MB): huge.py",
    ]


def test_limits_on_count_and_size_make_the_listing_partial(project, monkeypatch):
    write_files(project, {f"{n}.py": "x" * 10 for n in range(9)})
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", 25)
    monkeypatch.setattr(tree, "MAX_FILES", 5)
    found = FileTree(str(project), watch=False).snapshot().sources()
    assert (found.status, len(found.items), len(found.gaps)) == ("partial", 3, 2)


def test_a_fifo_is_refused_without_waiting(project):
    os.mkfifo(project / "pipe")
    with pytest.raises(Unreadable, match="not a regular file"):
        read_source(str(project / "pipe"))


def test_the_root_is_the_repository_but_never_the_home_folder(project, monkeypatch):
    write_files(project, {"app/package.json": "{}", "app/src/a.js": ""})
    assert project_root(str(project / "app/src")) == str(project / "app")
    commit_all(project)
    assert project_root(str(project / "app/src")) == str(project)
    monkeypatch.setenv("HOME", str(project))
    assert project_root(str(project / "app/src")) == str(project / "app")


def test_a_folder_that_its_repository_ignores_is_its_own_root(project):
    write_files(project, {".gitignore": "scratch/\n", "scratch/try/a.py": ""})
    commit_all(project)
    assert project_root(str(project / "scratch/try")) == str(project / "scratch/try")


def test_an_ignored_scope_is_not_an_empty_answer(project):
    write_files(project, {".gitignore": "out/\n", "out/a.py": "x"})
    assert FileTree(str(project), watch=False).snapshot().containing(b"x", str(project / "out")).status == "partial"


@pytest.mark.parametrize("watch", [True, False])
@pytest.mark.parametrize("name", [b"caf\xe9.py", b"new/caf\xe9.py"])
@pytest.mark.parametrize("in_git", [True, False])
def test_a_name_that_is_not_utf8_is_a_gap_while_it_exists(project, name, watch, in_git):
    if in_git:
        git(project, "init")
    file_tree = FileTree(str(project), watch)
    assert file_tree.snapshot().gaps == ()
    write_files(project, {os.fsdecode(name): ""})
    assert file_tree.snapshot().gaps == (
        Gap("paths_not_read", (str(project / os.fsdecode(name)),), detail="the name is not UTF-8"),
    )
    (project / os.fsdecode(name)).unlink()
    assert file_tree.snapshot().gaps == ()
    file_tree.close()


@pytest.mark.parametrize("seed", range(3))
def test_a_saved_listing_is_corrected_by_the_next_process(project, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(tree, "_WORTH_SAVING", 0)
    monkeypatch.setattr(stamps, "_SETTLED_NS", 10_000_000)
    draw, restored = random.Random(seed), 0

    def contents(file_tree):
        with closing(file_tree):
            return {source.path: source.data for source in file_tree.snapshot().sources().items}

    for step in range(60):
        change_something(project, draw, step)
        if step % 10 == 0:
            write_files(project, {"rules/.gitignore": f".gitignore\n{step % 20}", "rules/0": "", "rules/10": ""})
        time.sleep(draw.choice([0, 0.02]))  # so that some stamps are old enough to be trusted
        assert contents(FileTree(str(project), cache_dir=str(tmp_path))) == contents(FileTree(str(project)))
        restored += saved_listing.load(str(tmp_path), str(project)) is not None
        if step == 30:
            next((tmp_path / "listings").iterdir()).write_bytes(b"damaged")
    assert restored == 60


def test_a_rule_that_ignores_everything_is_named(project, listed):
    write_files(project, {".gitignore": "/*\n!.gitignore\n", "src/a.py": ""})
    assert listed().keys() == {".gitignore"}
    assert FileTree(str(project), watch=False).snapshot().gaps[0].kind == "everything_ignored"
    commit_all(project)
    assert FileTree(str(project), watch=False).snapshot().gaps[0].kind == "everything_ignored"
    write_files(project, {".ignore": "!/*\n"})
    assert listed().keys() == {".gitignore", ".ignore", "src/a.py"}


def test_ignored_files_stay_ignored_while_the_last_other_one_comes_and_goes(project, listed):
    write_files(project, {".gitignore": "secret.py\n", "a.py": "", "secret.py": ""})
    assert listed().keys() == {".gitignore", "a.py"}
    (project / "a.py").unlink()
    write_files(project, {".gitignore": "secret.py\n"})
    assert listed().keys() == {".gitignore"}
