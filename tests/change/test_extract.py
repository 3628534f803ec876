import re
import subprocess
import sys

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import apply, plan
from support.servers import SAMPLES, open_sample, require

LIB = "def tax(amount):\n    return amount\n"
USER = "from lib import tax\n\n\ndef use():\n    return tax(1)\n"
EXTRACTING = ["typescript-language-server", "gopls", "rust-analyzer", "clangd"]


def carry_out(tools, server, made):
    """rust-analyzer cannot run the compiler on what is only in memory."""
    assert made.status == "complete" or (server == "rust-analyzer" and len(made.details["gaps"]) == 1), made.text
    apply(tools, made, acceptPartial=True)


@pytest.mark.parametrize("server", EXTRACTING)
def test_each_real_server_s_language_is_extracted(bridge, project, home, server):
    tools, sample = open_sample(bridge, server, project, home), SAMPLES[server]
    lines = sample.files[sample.main].split("\n")
    line = next(number for number, text in enumerate(lines, 1) if "tax(price)" in text)
    column = lines[line - 1].index("tax(price)") + 1
    where = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + 10}}
    carry_out(tools, server, plan(tools, "extract_variable", None, "duty", file=sample.main, range=where))
    assert re.search(r"duty :?= tax\(price\)(.|\n)*2 \+ duty", (project / sample.main).read_text())
    carry_out(tools, server, plan(tools, "extract_function", f"{sample.main}:{line}-{line + 2}", "compute"))
    assert (project / sample.main).read_text().count("compute(") == 2


def test_python_is_extracted_by_pyrefly_and_checked_by_its_own_server(bridge, project, home):
    require("pyrefly")
    tools = open_sample(bridge, "ty", project, home)
    apply(tools, plan(tools, "extract_variable", "main.py:5:31-5:41", "duty"))
    assert plan(tools, "extract_function", "main.py:5-6", "compute").status == "partial"  # its edit loses `result`
    apply(tools, plan(tools, "extract_function", "main.py:6", "compute"))
    assert (project / "main.py").read_text().count("compute(") == 2
    script = [sys.executable, "-B", "-c", "import main; print(main.total(10))"]
    assert subprocess.run(script, cwd=project, capture_output=True, text=True).stdout == "22\n"


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("while a * 2 < 9: a += 1", "partial"),
        ("print(a and a * 2)", "partial"),
        ("print(a * 2 if a else 0)", "partial"),
        ("print(lambda: a * 2)", "partial"),
        ("print('this or that', a * 2 or 1)", "complete"),
        ("for n in range(a * 2): print(n)", "complete"),
    ],
)
def test_a_variable_that_leaves_its_condition_or_loop_is_partial(bridge, statement, status):
    require("pyrefly")
    tools = bridge({"a.py": f"def f(a: int):\n    while a:\n        {statement}\n"}, approved=True)
    column = statement.index("a * 2") + 9
    made = plan(tools, "extract_variable", f"a.py:3:{column}-3:{column + 5}", "twice")
    assert (made.status, "computed once" in made.text) == (status, status == "partial")


def test_where_no_server_can_the_error_names_one_that_can(bridge, monkeypatch):
    monkeypatch.setenv("PATH", "/nonexistent")
    tools = bridge({"a.ts": "export const a = 1 + 2;\n", "tsconfig.json": "{}", "lib.py": LIB})
    with pytest.raises(BridgeError, match="typescript-language-server"):
        plan(tools, "extract_variable", "a.ts:1:18-1:23", "sum")
    with pytest.raises(BridgeError, match="pip install pyrefly"):
        plan(tools, "extract_function", "lib.py:2", "inner")
