"""What a compaction takes from the model no longer counts as shown."""

from support.files import write_files


def test_a_compacted_answer_is_still_ranked_but_no_longer_counts_as_seen(pi, home):
    write_files(home, {"agent/settings.json": '{"compaction": {"keepRecentTokens": 1}}'})
    agent = pi({"pricing.py": "def tax(amount):\n    return amount / 5\n"})
    agent.activate("code_nav_rank_context")

    def status():
        return agent.tool("code_nav_plan_navigation", task="show tax").details["plannerStatus"]

    agent.tool("read", path="pricing.py")
    assert status() == "answer-now"
    agent.rpc("compact")
    assert status() == "grounded-next-hop"
    assert agent.tool("code_nav_rank_context", query="").details["items"][0]["file"] == "pricing.py"
    agent.tool("read", path="pricing.py")
    assert status() == "answer-now"
