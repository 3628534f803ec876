import json
import subprocess
import sys

import pytest

from support.files import CHECKOUT, write_files
from support.marked import files_of
from support.pi import pi_environment

FILES = files_of("""
    --- lib.py
    def total(secret_amount):
        return secret_amount
    --- main.py
    from lib import total
    total(1)
""")


@pytest.fixture
def shell(project, home):
    write_files(project, FILES)

    def run(*arguments, prelude=""):
        entry = f"import sys; sys.path[:0] = {[str(CHECKOUT / part) for part in ('bridge', 'tools')]}; {prelude}"
        command = [sys.executable, "-I", "-c", f"{entry}\nfrom pi_code_tools.clients.shell import main; main()"]
        env = pi_environment(home, built=False)
        return subprocess.run([*command, *arguments], cwd=project, env=env, capture_output=True, text=True)

    return run


def details(process):
    return json.loads(process.stdout)["details"]


def test_a_target_id_works_in_the_next_command_until_its_file_changes(shell, project):
    key = details(shell("code_resolve", "--query", "total", "--json"))["items"][0]["targetId"]
    assert "return secret_amount" in shell("code_nav_get_symbol", "--symbol", key).stdout
    write_files(project, {"lib.py": "def other(): pass\n"})
    assert "is stale" in shell("code_nav_get_symbol", "--symbol", key).stderr


def test_a_search_id_works_in_the_next_command(shell):
    key = details(shell("semantic_query", "--query", "total", "--json"))["search_id"]
    assert "def total" in shell("semantic_show", "--search_id", key, "--candidate_id", "1").stdout


def test_one_command_does_not_count_as_seen_by_the_next(shell):
    shell("code_nav_get_symbol", "--symbol", "total")
    assert details(shell("code_nav_rank_context", "--json"))["items"] == []


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (".pi/codebase-reader.toml", "[general]\nenabeld = true", "did you mean `enabled`"),
        (".pi/supi/config.json", '{"lsp": {},}', "trailing comma"),
        (".pi/supi/config.json", '{"lsp": {"servers": {"pyton": {"enabled": false}}}}', "did you mean `python`"),
    ],
)
def test_a_mistake_in_the_settings_is_reported(shell, project, name, text, message):
    write_files(project, {name: text})
    process = shell("repo_tree", "--json")
    assert name.removeprefix(".pi/") in process.stderr and message in process.stderr
    assert (process.returncode, details(process)["status"]) == (0, "complete")


def test_empty_options_count_as_absent(shell):
    assert shell("code_find", "--query", "total", "--kind", "", "--maxResults", "0").returncode == 0
    assert shell("read", "--path", "main.py", "--offset", "0", "--limit", "0").stdout.endswith("total(1)\n")


def test_each_call_is_logged_with_its_duration_and_no_source(shell, home):
    shell("semantic_grep", "--pattern", "secret_amount")
    log = (home / "cache/pi-code-bridge/worker.log").read_text()
    [call] = [line for line in map(json.loads, log.splitlines()) if line["event"] == "call"]
    assert (call["name"], call["outcome"], call["ms"] > 0) == ("semantic_grep", "complete", True)
    assert "secret_amount" not in log


def test_an_answer_does_not_wait_for_the_logging_library(shell):
    prelude = "import pi_code_bridge.workspace.log as log; log._DELAY_SECONDS = 600; sys.modules['structlog'] = None"
    assert "def total" in shell("read", "--path", "lib.py", "--symbol", "total", prelude=prelude).stdout


def test_mcp_without_the_sdk_says_how_to_get_it(shell):
    process = shell("mcp", prelude="sys.modules['mcp'] = None")
    assert (process.returncode, "pip install '.[mcp]'" in process.stderr) == (1, True)
