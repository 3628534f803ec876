import pytest

from support.bridge import Bridge
from support.files import write_files


@pytest.fixture
def project(tmp_path):
    """An empty project folder."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def bridge(project, tmp_path):
    """Call it with `{path: text}` to get the tools, in this process, on a project that holds those files."""
    opened = []

    def open_bridge(files=None, cwd=project, **options):
        write_files(cwd, files or {})
        opened.append(Bridge(cwd, tmp_path / "home", **options))
        return opened[-1]

    yield open_bridge
    for one in reversed(opened):
        one.close()
