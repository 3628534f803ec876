import json
import re
import shlex
import subprocess

import pytest

from support.files import CHECKOUT
from support.pi import pi_environment

README = (CHECKOUT / "README.md").read_text()
EXAMPLES = re.findall(r"```console\n\$ (.*)\n([^`]*)```", README)
CALLS = re.findall(r"```text\n> (\w+) (.*)\n([^`]*(?:`\w+`[^`]*)*)```", README)


def printed(command, home):
    arguments = shlex.split(command, comments=True)
    return subprocess.run(
        arguments, cwd=CHECKOUT, env=pi_environment(home), capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize(("command", "output"), EXAMPLES, ids=[command for command, _ in EXAMPLES])
def test_an_example_prints_what_is_shown(home, command, output):
    assert printed(command, home) == output


@pytest.mark.parametrize(("tool", "args", "output"), CALLS, ids=[call[0] for call in CALLS])
def test_a_call_answers_as_shown(pi, tool, args, output):
    files = {path.name: path.read_text() for path in CHECKOUT.glob("docs/example/*.py")}
    assert pi(files | {"pyproject.toml": ""}).tool(tool, **json.loads(args)).text + "\n" == output


def test_the_first_command_answers_without_a_model(home):
    assert (len(EXAMPLES), len(CALLS)) == (1, 2)
    output = printed(re.search(r'^npm start -- ".*', README, re.MULTILINE)[0], home)
    assert re.search(r"^references Source: [\d,]+ in \d+ files \[ty\]$", output, re.MULTILINE), output


def test_links_between_the_pages_lead_somewhere():
    for page in (CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")):
        for file, anchor in re.findall(r"\]\(([\w./-]*\.md)?(?:#([\w-]+))?\)", page.read_text()):
            text = (page.parent / file if file else page).read_text()
            headings = {
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in re.findall(r"^#+ (.*)", text, re.M)
            }
            assert not anchor or anchor in headings, (page.name, file, anchor)
