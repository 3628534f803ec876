import base64
import os

import pytest

LARGE = "".join(f"def step{n}(size):\n" + f"    size = grow(size, {n})  # and on\n" * 38 + "\n" for n in range(50))
PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
FILES = {"large.py": LARGE, "small.py": "x = 1\n", "AGENTS.txt": "a\n" * 300, "SKILL.md": "a\n" * 3000, "p.png": PIXEL}


def test_plain_reads_are_exactly_pis_own(pi):
    reads = [{"path": name} for name in FILES if name != "large.py"]
    reads += [{"path": "large.py", "offset": 3}, {"path": "large.py", "limit": 2}, {"path": "small.py", "offset": 9}]
    ours, bare = pi(FILES), pi(extensions=())
    results = [[call.result for call in one.finish(one.begin(*(("read", r) for r in reads)))] for one in (ours, bare)]
    assert results[0] == results[1]


def test_what_an_outline_leads_to_can_be_edited(pi, project):
    session = pi({"large.py": LARGE.replace("\n", "\r\n")})
    row = session.tool("read", path="large.py").details["items"][7]
    lines = {"offset": row["line"], "limit": row["endLine"] - row["line"] + 1}
    old = session.tool("read", path="large.py", ranges=[lines]).text.partition("\n")[2]
    assert not session.tool("edit", path="large.py", edits=[{"oldText": old, "newText": "def new(): pass"}]).isError
    assert session.tool("read", path="large.py", symbol="new").text == "[lines 281-281]\ndef new(): pass"


def test_a_script_copies_the_real_text(pi, project):
    text = LARGE[: len(LARGE) // 5]
    session = pi({"large.py": text})
    assert session.tool("read", path="large.py").text.startswith("outline")
    session.activate("codemode")
    script = 'await tools.write({path: "copy.py", content: await tools.read({path: "large.py"})});'
    assert not session.tool("codemode", code=script).isError
    assert (project / "copy.py").read_text() == text


def test_parallel_and_repeated_outlines_agree(pi):
    session = pi({f"m{n}.py": f"{LARGE}# {n}\n" for n in range(8)})
    answers = [a for _ in range(3) for a in session.parallel(*(("read", {"path": f"m{n}.py"}) for n in range(8)))]
    assert len({answer.text.partition("\n")[2] for answer in answers}) == 1
    assert len(answers[0].details["items"]) == 50


@pytest.mark.parametrize("name", ["missing.py", "smal.py"])
def test_a_missing_file_is_an_error(pi, name):
    answer = pi(FILES).tool("read", path=name)
    assert answer.isError
    assert ("Did you mean: small.py" in answer.text) == (name == "smal.py")


def test_a_file_past_our_limit_is_read_by_pi(pi, project):
    session = pi({"huge.py": LARGE})
    os.truncate(project / "huge.py", 40 << 20)
    assert session.tool("read", path="huge.py").text.startswith("def step0(size):\n")
