import pytest

from pi_code_bridge.features.change.signature import change_signature
from pi_code_tools.change.subjects import symbol
from support.versions import versions


@pytest.fixture
def propose(bridge, project):
    """Checks the edits against the marked text, and gives each gap's kind with its lines."""

    def run(text, target, to, *values, include=(), line_end="\n"):
        before, after = versions(text, line_end)
        tools = bridge(before)
        proposal = tools.engine(change_signature, tools.engine(symbol, target), to, values, include)
        results = {tools.context().relative(file.path): file.result().data.decode() for file in proposal.files.items}
        assert before | results == after
        gaps = {}
        for gap in proposal.files.gaps:
            gaps.setdefault(gap.kind, []).extend(int(place.rpartition(":")[2]) for place in gap.places)
        return gaps | ({"doubtful": [row.location.line for row in proposal.doubtful]} if proposal.doubtful else {})

    return run
