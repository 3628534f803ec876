import os

import pytest

from support.bridge import Bridge
from support.files import write_files
from support.marked import Marked
from support.pi import Pi
from support.servers import configure

# In these folders most tests need the names in Python's library, which take a second to read.
_SHARING_LIBRARIES = {"change", "navigation"}


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a server or a timeout."""
    return os.cpu_count() + 1


@pytest.fixture
def project(tmp_path):
    """An empty project folder."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    return folder


def _opener(kind, project, home):
    opened = []

    def open_one(files=None, cwd=project, **options):
        write_files(cwd, files or {})
        opened.append(kind(cwd, home, **options))
        return opened[-1]

    yield open_one
    for one in reversed(opened):
        one.close()


@pytest.fixture
def home(tmp_path):
    """Holds `agent`, pi's settings, and `cache`."""
    return tmp_path / "home"


@pytest.fixture(scope="session")
def library_names(tmp_path_factory):
    return tmp_path_factory.mktemp("libraries")


@pytest.fixture
def bridge(project, home, request, library_names):
    """Call it with `{path: text}` to get the tools, in this process, on a project that holds those files."""
    if not _SHARING_LIBRARIES.isdisjoint(request.path.parts[-3:-1]):
        (home / "cache").mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / "cache" / "libraries").symlink_to(library_names)
    yield from _opener(Bridge, project, home)


@pytest.fixture
def serverless(bridge, home):
    """As `bridge`, with language servers switched off."""
    configure(home, False)
    return bridge


@pytest.fixture
def pi(project, home):
    """The same through real pi."""
    yield from _opener(Pi, project, home)


@pytest.fixture
def check(bridge):
    """`check(marked_up_source, tool, **args)` gives the tool's answer. See support/marked.py."""

    def ask(text, tool, /, **args):
        source = Marked(text)
        return bridge(source.files).tool(tool, **source.filled(args))

    return ask
