import pytest

from support.servers import configure


@pytest.fixture
def no_servers(home):
    """A move needs none."""
    configure(home, {name: {"disabled": True} for name in ("python", "typescript", "javascript", "c")})
