import json

import pytest

FILES = {
    ".env": "API_HOST=internal-hunter2\nDB_PASSWORD=hunter2\n",
    "deploy/.env.php": """\
<?php require 'hunter2_vault.php';


function database_login($hunter2 = "hunter2") {
    return connect("hunter2");
}

function hunter2_key() {
    return connect(2);
}
""",
    "deploy/main.py": "print(1)\n",
}


def everything(answer):
    return answer.text + json.dumps(answer.details)


@pytest.mark.parametrize(
    ("tool", "arguments", "place"),
    [
        ("semantic_grep", {"pattern": "DB_PASS", "context": 2}, ".env:2"),
        ("semantic_grep", {"pattern": "DB_PASS", "scopes": ["."], "glob": ".env"}, ".env:2"),
        ("semantic_grep", {"pattern": "connect", "scopes": "deploy"}, "deploy/.env.php:9"),
        ("code_find", {"query": "DB_PASS", "contextLines": 1}, ".env:2"),
        ("code_find", {"query": "connect", "mode": "ast", "kind": "call"}, "deploy/.env.php:9"),
        ("code_find", {"query": "connect($A)", "mode": "pattern", "contextLines": 1}, "deploy/.env.php:5"),
        ("semantic_query", {"query": "database_login"}, "deploy/.env.php:4"),
        ("semantic_query", {"query": "overview of deploy"}, "deploy/.env.php:1"),
        ("semantic_query", {"query": "deps of database_login"}, "deploy/.env.php:1"),
        ("semantic_show", {"target": "database_login"}, "deploy/.env.php:4"),
    ],
)
def test_a_file_with_credentials_gets_file_and_line_only(bridge, tool, arguments, place):
    answer = bridge(FILES).tool(tool, **arguments)
    assert place in answer.places
    assert "hunter2" not in everything(answer)


def test_a_candidate_does_not_name_its_file(bridge):
    tools = bridge(FILES)
    key = tools.tool("semantic_query", query="database_login").details["search_id"]
    answer = tools.tool("semantic_show", search_id=key, candidate_id=1)
    assert answer.places == ["deploy/.env.php:4"]
    assert "hunter2" not in everything(answer)


def test_a_link_shows_no_more_than_the_file_that_it_leads_to(bridge, project):
    tools = bridge(FILES)
    (project / "settings.txt").symlink_to(".env")
    assert "hunter2" not in everything(tools.tool("semantic_grep", pattern="DB_PASS"))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("semantic_grep", {"pattern": "DB_PASS", "scopes": ".env"}),
        ("code_find", {"query": "DB_PASS", "scope": ["deploy", ".env"]}),
        ("semantic_query", {"query": ".env:2"}),
        ("semantic_show", {"target": ".env:2"}),
    ],
)
def test_a_call_that_names_the_file_sees_it(bridge, tool, arguments):
    assert "DB_PASSWORD=hunter2" in bridge(FILES).tool(tool, **arguments).text
