"""Input past what people bring, under a cap on memory, descriptors and time."""

import json
import os
import resource
import subprocess
import sys

import pytest

from support.files import CHECKOUT, write_files
from support.pi import pi_environment

SHOP = {"pyproject.toml": "", "a.py": "def tax():\n    pass\n", "b.py": "from a import tax\n\ntax()\n"}
MEMORY_BYTES, DESCRIPTORS, SECONDS = 1 << 30, 256, 90
# Root reads anything, so drop that power where we have it.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
QUESTIONS = [
    ("code_nav_find_definition", "--symbol", "tax"),
    ("semantic_grep", "--pattern", "def tax"),
    ("semantic_query", "--query", "tax"),
]


@pytest.fixture
def ask(project, home):
    write_files(project, SHOP)

    def run(*arguments, file_bytes=resource.RLIM_INFINITY):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
            resource.setrlimit(resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))

        env = pi_environment(home, built=False) | {"PYTHONPATH": f"{CHECKOUT / 'bridge'}:{CHECKOUT / 'tools'}"}
        command = [*UNPRIVILEGED, sys.executable, "-BPm", "pi_code_tools.clients.shell", *arguments, "--json"]
        done = subprocess.run(command, cwd=project, env=env, capture_output=True, preexec_fn=cap, timeout=SECONDS)
        assert done.stdout, done.stderr.decode()
        return json.loads(done.stdout)

    return run


def gigabyte(project):
    write_files(project, {"odd.py": "# tax\n" * 2000})
    os.truncate(project / "odd.py", 1 << 30)


def locked_folder(project):
    write_files(project, {"odd/c.py": "def tax(): pass\n"})
    (project / "odd").chmod(0)


LEFT_OUT = {
    "a 1 GB file": (gigabyte, "over the limit of 16 MB"),
    "a 20 MB line": (lambda project: write_files(project, {"odd.js": "tax();" * 3_500_000}), "over the limit of 16 MB"),
    "an unreadable folder": (locked_folder, "permission denied"),
    "a Latin-1 name": (lambda project: write_files(project, {os.fsdecode(b"caf\xe9.py"): "tax"}), "not UTF-8"),
}
HARMLESS = {
    "a FIFO": lambda project: os.mkfifo(project / "odd.py"),
    "a symlink loop": lambda project: [os.symlink(".", project / "loop"), os.symlink("odd.py", project / "odd.py")],
    "nested brackets": lambda project: write_files(project, {"odd.js": "f(tax, " + "[" * 10_000 + "]" * 10_000 + ")"}),
}


def assert_finds_tax(answer):
    assert (answer["details"]["items"][0]["file"], answer["details"]["items"][0]["line"]) == ("a.py", 1), answer["text"]


@pytest.mark.parametrize("case", LEFT_OUT)
def test_what_is_left_out_is_named(ask, project, case):
    make, reason = LEFT_OUT[case]
    make(project)
    for question in QUESTIONS:
        assert_finds_tax(answer := ask(*question))
        assert (answer["details"]["status"], reason in answer["text"]) == ("partial", True), answer["text"]


@pytest.mark.parametrize("case", HARMLESS)
def test_oddities_do_not_disturb_answers(ask, project, case):
    HARMLESS[case](project)
    for question in QUESTIONS:
        assert_finds_tax(ask(*question))
    assert "b.py" in ask("code_nav_find_references", "--symbol", "tax")["text"]


@pytest.mark.parametrize("case", ["a FIFO", "a symlink loop"])
def test_reading_what_is_no_file_is_an_error(ask, project, case):
    HARMLESS[case](project)
    assert ask("read", "--path", "odd.py")["isError"]


def test_a_read_only_or_full_cache_costs_only_speed(ask, project, home):
    write_files(project, {f"m{n}.py": f"def other{n}(): pass\n" * 50 for n in range(50)})
    assert_finds_tax(ask(*QUESTIONS[2], file_bytes=1000))
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    assert_finds_tax(ask(*QUESTIONS[2]))


def test_five_thousand_sources_beside_ignored_dependencies(ask, project):
    write_files(project, {f"p{n % 500}/m{n}.py": f"def other{n}(): pass\n" for n in range(5000)})
    write_files(project, {f"node_modules/d{n}/i.js": "function tax() {}\n" for n in range(500)})
    for question in QUESTIONS:
        assert_finds_tax(answer := ask(*question))
        assert answer["details"]["status"] == "complete"
    assert ask("code_nav_find_references", "--symbol", "tax")["details"]["total"] == 2
