import os

import pytest
import ruff

from support.files import CHECKOUT
from support.refactors import NO_SERVERS, change, contents
from support.servers import configure, require

LONG = "a_name_that_makes_the_line_much_too_long"
RUFF = {
    "ruff.toml": "line-length = 50\n",
    "lib.py": "def tax(x):\n    return x\n",
    "tidy.py": "import lib\n\nlib.tax(1000000000)\n",
    "untidy.py": "import lib\nlib.tax( 1000000000 )\n",
}


@pytest.fixture
def tools_on(bridge, home):
    configure(home, NO_SERVERS)
    return bridge


def install(project, folder, program):
    (project / folder).mkdir(parents=True)
    (project / folder / os.path.basename(program)).symlink_to(program)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "from lib import Cart, first, tax\n", "from lib import Cart, duty, first\n"),
        ("a.py", "from lib import tax, first\n", "from lib import duty, first\n"),
        (
            "a.py",
            "from lib import (\n    first,  # one\n    tax,\n)\n",
            "from lib import (\n    duty,\n    first,  # one\n)\n",
        ),
        ("a.py", "from lib import first\nfrom lib import tax\n", "from lib import duty\nfrom lib import first\n"),
        ("a.py", 'from lib import *\n__all__ = ["first", "tax"]\n', 'from lib import *\n__all__ = ["duty", "first"]\n'),
        ("a.ts", 'import { first, tax as t } from "./lib";\n', 'import { duty as t, first } from "./lib";\n'),
    ],
)
def test_sorted_names_stay_sorted(tools_on, project, path, before, after):
    library = {"a.py": {"lib.py": "def tax(): ...\n"}, "a.ts": {"lib.ts": "export function tax() {}\n"}}[path]
    change(tools_on({path: before, **library}), "rename", "tax", "duty")
    assert contents(project)[path].decode() == after


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_the_formatter_runs_on_the_files_that_it_would_have_left_alone(tools_on, project, saved):
    install(project, ".venv/bin", ruff.find_ruff_bin())
    tools = tools_on(RUFF | {"tidy.py": saved(RUFF["tidy.py"])}, approved=True)
    assert "tidied by ruff" in change(tools, "rename", "tax", LONG).text
    assert (project / "tidy.py").read_bytes().decode() == saved(f"import lib\n\nlib.{LONG}(\n    1000000000\n)\n")
    assert (project / "untidy.py").read_text() == RUFF["untidy.py"].replace("tax", LONG)


def test_a_line_is_not_wrapped_away_from_its_suppression(tools_on, project):
    install(project, ".venv/bin", ruff.find_ruff_bin())
    code = "import lib\n\nlib.tax(1000000000)  # type: ignore\n"
    answer = change(tools_on(RUFF | {"tidy.py": code}, approved=True), "rename", "tax", LONG)
    assert (project / "tidy.py").read_text() == code.replace("tax", LONG)
    assert "suppression comment: tidy.py" in answer.text


def test_a_line_is_not_wrapped_away_from_the_suppression_above_it(tools_on, project):
    install(project, "node_modules/.bin", CHECKOUT / "node_modules/.bin/biome")
    code = "// @ts-expect-error\nexport const tax = [1000000, missing];\n"
    tools = tools_on({"biome.json": '{"formatter": {"lineWidth": 60}}', "a.ts": code}, approved=True)
    assert "suppression comment: a.ts" in change(tools, "rename", "tax", LONG).text
    assert (project / "a.ts").read_text() == code.replace("tax", LONG)


def test_a_formatter_needs_consent(tools_on, project):
    tools = tools_on(RUFF | {".venv/bin/ruff": f"#!/bin/sh\ntouch '{project}/ran'\n"})
    (project / ".venv/bin/ruff").chmod(0o755)
    answer = change(tools, "rename", "tax", LONG)
    assert (answer.details["written"], (project / "ran").exists()) == (True, False)
    assert "ruff did not run" in answer.text


def test_a_formatter_that_fails_loses_nothing(tools_on, project):
    tools = tools_on(RUFF | {".venv/bin/ruff": "#!/bin/sh\necho oops\nexit 2\n"}, approved=True)
    (project / ".venv/bin/ruff").chmod(0o755)
    change(tools, "rename", "tax", LONG)
    assert (project / "tidy.py").read_text() == RUFF["tidy.py"].replace("tax", LONG)


def test_biome_wraps_a_line(tools_on, project):
    install(project, "node_modules/.bin", CHECKOUT / "node_modules/.bin/biome")
    files = {"biome.json": '{"formatter": {"lineWidth": 60}}', "a.ts": "export const tax = [1000000, 2000000];\n"}
    change(tools_on(files, approved=True), "rename", "tax", LONG)
    assert (project / "a.ts").read_text() == f"export const {LONG} = [\n\t1000000, 2000000,\n];\n"


def test_gofmt_aligns_the_fields_again(tools_on, project):
    require("gopls")
    change(
        tools_on({"go.mod": "module m\n", "a.go": "package m\n\ntype t struct {\n\ta int\n\tb int\n}\n"}),
        "rename",
        "t.a",
        "long",
    )
    assert (project / "a.go").read_text() == "package m\n\ntype t struct {\n\tlong int\n\tb    int\n}\n"


def test_rustfmt_wraps_a_line(tools_on, project):
    require("rust-analyzer")
    call = "fn main() {\n    let _ = NAME(1000000000, 1000000000) + NAME(2000000000, 2000000000);\n}\n"
    code = "fn NAME(a: u32, b: u32) -> u32 {\n    a - b\n}\n\n" + call
    manifest = '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n'
    tools = tools_on({"Cargo.toml": manifest, "src/main.rs": code.replace("NAME", "tax")}, approved=True)
    assert "tidied by rustfmt" in change(tools, "rename", "tax", LONG).text
    assert (project / "src/main.rs").read_text() == code.replace(" + ", "\n        + ").replace("NAME", LONG)
