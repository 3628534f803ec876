import os

import pytest

from pi_code_bridge.workspace.reading import Unreadable, read_source
from pi_code_bridge.workspace.tree import FileTree
from support.files import commit_all, write_files
from support.marked import files_of


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", "# coding: shift_jis\nx = '表示'\n"),
        ("euc_jp", "# 日本語 coding: euc_jp\n"),
        ("latin-1", "# é\r\n# -*- coding: latin-1 -*-\r\nx = 'é'\r\n"),
    ],
)
def test_a_python_file_is_read_in_the_encoding_that_it_declares(project, encoding, text):
    write_files(project, {"a.py": text.encode(encoding), "a.txt": text.encode(encoding)})
    source = read_source(str(project / "a.py"))
    assert (source.data.decode(), source.stored) == (text, text.encode(encoding))
    assert read_source(str(project / "a.txt")).data == text.encode(encoding)


@pytest.mark.parametrize("data", [b"# coding: ascii\n'\xe9'", b"# coding: cp932\n'\x87\x90'", b"# coding: hex\n"])
def test_a_file_that_would_not_be_written_back_as_it_was_is_left_out(project, data):
    write_files(project, {"a.py": data})
    with pytest.raises(Unreadable, match="does not convert"):
        read_source(str(project / "a.py"))


SEVERAL = files_of("""
    --- notes/a.py
    --- core/pyproject.toml
    project.name = "acme-core"
    --- core/acme/__init__.py
    --- app/pyproject.toml
    project = { name = "shop", dependencies = ["acme-core"] }
    --- plugin/pyproject.toml
    --- plugin/p.py
    import shop
    --- other/pyproject.toml
    --- other/o.py
    notes = 1
""")


def test_among_several_projects_a_file_is_seen_by_its_own_and_those_that_depend_on_it(project):
    write_files(project, SEVERAL)
    snapshot = FileTree(str(project), watch=False).snapshot()

    def reach(path):
        return {os.path.relpath(p, project).split("/")[0] for p in snapshot.reach_of(str(project / path)).entries}

    assert reach("notes/a.py") == {"notes"}
    assert reach("other/o.py") == {"other"}
    assert reach("core/acme/__init__.py") == {"core", "app", "plugin"}


def test_in_one_project_every_file_is_in_reach(project):
    write_files(project, SEVERAL)
    commit_all(project)
    snapshot = FileTree(str(project), watch=False).snapshot()
    assert snapshot.reach_of(str(project / "notes/a.py")) is snapshot


def test_a_committed_file_is_read_in_its_declared_encoding_too(project, bridge):
    text = "# coding: latin-1\ndef café(): ...\n"
    write_files(project, {"a.py": text.encode("latin-1")})
    commit_all(project)
    write_files(project, {"a.py": (text + "def thé(): ...\n").encode("latin-1")})
    review = bridge().tool("semantic_review", base="HEAD").text
    assert "thé" in review
    assert "caf" not in review


@pytest.mark.parametrize("listed", [3, 6, 9])
def test_a_file_is_read_whole_whatever_size_it_was_listed_with(tmp_path, listed):
    (tmp_path / "a.py").write_bytes(b"a = 1\n")
    assert read_source(str(tmp_path / "a.py"), listed).data == b"a = 1\n"
