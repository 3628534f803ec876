import pytest

from support.servers import FURTHER, configure, fake

collect_ignore = [] if "jdtls" in FURTHER else ["test_slow_servers.py"]


@pytest.fixture
def log(tmp_path):
    return tmp_path / "fake.log"


@pytest.fixture
def faked(bridge, home, log):
    """Call it with files and a script to get the tools with the fake as the only server for those files."""

    def open_faked(files, name="python", **script):
        configure(home, {name: fake(log, **script)})
        return bridge(files)

    return open_faked
