"""What is kept of git's view between calls always equals a full scan."""

import os
import random
import shutil
import sys

import pytest

from pi_code_bridge.analysis.changes import status
from pi_code_bridge.workspace.git import Repository
from pi_code_bridge.workspace.stamps import stamp_at
from support.files import git

FILES = {
    "a.py": "a\n",
    "b c.py": "b\n",
    "pkg/*.py": "c\n",
    "pkg/d.py": "d\n",
    "hidden.py": "e\n",
    ".ignore": "hidden*\n",
}


@pytest.fixture(autouse=True)
def index_is_trusted_at_once(monkeypatch):
    monkeypatch.setattr(status, "_stamp", stamp_at)


async def kept_and_fresh(ctx):
    top = ctx.workspace.root
    return await status.status_of(ctx, top).state(ctx), await Repository(top).state()


@pytest.mark.parametrize("seed", [1, 2])
def test_after_any_edit_or_git_command(committed, project, seed):
    tools, chance = committed(FILES), random.Random(seed)
    names = [name for name in FILES if name != ".ignore"]

    def edit(path):
        path.parent.mkdir(exist_ok=True)
        path.write_text(chance.choice(["a\n", "b\n", "other\n"]))

    steps = [
        edit,
        edit,
        edit,
        lambda path: edit(project / "new.py"),
        lambda path: path.name != "hidden.py" and path.unlink(missing_ok=True),
        lambda path: path.exists() and os.chmod(path, chance.choice([0o644, 0o755])),
        lambda path: shutil.rmtree(project / "pkg", ignore_errors=True),
        lambda path: git(project, "add", "-A"),
        lambda path: git(project, "commit", "-q", "--allow-empty", "-m", "next"),
        lambda path: git(project, "reset", "-q", "--soft", first),
        lambda path: git(project, "checkout", "-q", "--", "."),
        lambda path: None,
    ]
    first = git(project, "rev-parse", "HEAD").strip()
    for _ in range(40):
        chance.choice(steps)(project / chance.choice(names))
        kept, fresh = tools.engine(kept_and_fresh)
        assert kept == fresh


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file that was just written stays suspect")
def test_git_is_asked_only_about_the_file_that_changed(committed, project, monkeypatch):
    tools, asked, scan = committed({"a.py": "a = 1\n", "b.py": "b = 1\n"}), [], Repository.state
    tools.tool("semantic_review", target="working-tree")

    async def recorded(self, only=()):
        asked.append([os.path.basename(path) for path in only])
        return await scan(self, only)

    monkeypatch.setattr(Repository, "state", recorded)
    tools.write({"a.py": "a = 2\n"})
    assert tools.tool("semantic_review", target="working-tree").details["total"] == 1
    assert asked == [["a.py"]]
