"""Each way to install, outside the checkout and with an empty cache."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from support.files import CHECKOUT, commit_all, git, write_files
from support.pi import PI, built_environment, pi_environment, survivors, wait_until

FILES = {
    "a.py": "def tax(): pass\n",
    "b.py": "from a import tax\n",
    "tsconfig.json": "{}",
    "c.ts": "export const fee = 1;\nfee;\n",
}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def package(tmp_path):
    """What a fresh clone holds."""
    folder = tmp_path / "owner" / "package.git"
    names = git(CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    write_files(folder, {name: (CHECKOUT / name).read_bytes() for name in names if (CHECKOUT / name).is_file()})
    return folder


def from_folder(package):
    return str(package)


def from_git(package):
    commit_all(package)
    return "git:localhost/owner/package.git"


def from_tarball(package):
    return f"npm:pi-code-bridge@file:{package / run('npm', 'pack', '--silent', cwd=package).strip()}"


@pytest.mark.parametrize("source", [from_folder, from_git, from_tarball])
def test_an_install_builds_its_environment_and_answers(source, package, pi, project, home, tmp_path):
    local_git = {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{tmp_path.as_uri()}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://localhost/",
    }
    run(*PI, "install", source(package), cwd=project, env=pi_environment(home, built=False) | local_git)
    session = pi(FILES, extensions=(), built=False)
    assert session.tool("read", path="a.py").text == FILES["a.py"]
    answers = session.parallel(*(("code_nav_find_references", {"symbol": name}) for name in ("tax", "fee")))
    assert [(a.status, a.places) for a in answers] == [("complete", ["b.py:1"]), ("complete", ["c.ts:2"])]
    assert any("installing packages" in request.get("statusText", "") for request in session.ui_requests("setStatus"))


def test_two_first_starts_both_work_though_one_build_is_killed(pi):
    def builder(session):
        return [p for p in session.descendants() if "install" in p.cmdline()]

    doomed, other = pi(FILES, built=False), pi(built=False)
    wait_until(lambda: builder(doomed), 120)
    building = doomed.descendants()
    doomed.process.kill()
    wait_until(lambda: not survivors(building), 5)
    for session in (pi(built=False), other):
        assert session.tool("code_nav_get_symbol", symbol="tax").places == ["a.py:1"]


def test_the_newest_python_alone_installs_and_does_each_kind_of_search(pi, project, tmp_path):
    if not (python := shutil.which("python3.15")) and not os.environ.get("CI"):
        pytest.skip("needs Python 3.15")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(python)
    session = pi(FILES | {"d.py": "print(1)\n"}, built=False, env={"PATH": str(tmp_path / "bin")})
    assert session.tool("code_nav_find_references", symbol="tax").places == ["b.py:1"]
    assert session.worker().exe() == os.path.realpath(python)
    session.activate("semantic_grep", "code_refactor_plan", "code_refactor_apply")
    assert session.tool("semantic_query", query="tax").places[0] == "a.py:1"
    assert session.tool("semantic_grep", pattern=r"import t\w+").places == ["b.py:1"]
    plan = session.tool("code_refactor_plan", operation="rewrite", target="print($A)", newName="repr($A)")
    session.tool("code_refactor_apply", planId=plan.details["planId"])
    assert (project / "d.py").read_text() == "repr(1)\n"


def test_the_wheel_has_a_command(package, project, home, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    env = pi_environment(home, built=False)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path / "dist", package)
    run(
        tmp_path / "env/bin/pip", "install", *(tmp_path / "dist").iterdir(), "-c", package / "requirements.txt", env=env
    )
    shutil.rmtree(package)
    write_files(project, FILES | {"json.py": "raise SystemExit(9)"})

    def command(*arguments):
        return subprocess.run(
            [tmp_path / "env/bin/pi-code-bridge", *arguments], cwd=project, env=env, capture_output=True, text=True
        )

    assert "code_nav_find_references" in command("--help").stdout
    answer = command("code_nav_find_references", "--symbol", "tax", "--json")
    assert (answer.returncode, json.loads(answer.stdout)["details"]["total"]) == (0, 1)
    assert command("read", "--path", "a.py").stdout == "[lines 1-1]\ndef tax(): pass\n"
    failures = [("read", "--path", "gone.py"), ("read",), ("code_nav_get_symbol", "--symbol", "nothing")]
    assert [command(*arguments).returncode for arguments in failures] == [1, 2, 4]
    assert sorted(os.listdir(project)) == sorted([*FILES, "json.py"])


def test_every_language_is_outlined_without_a_network(home):
    script = """
import sys
sys.path[:0] = sys.argv[1:3]
from pi_code_bridge.syntax.extract import facts
from pi_code_bridge.workspace.reading import read_source
print([path for path in sys.argv[3:] if not facts(read_source(path)).symbols])
"""
    fixtures = [path for path in (CHECKOUT / "tests/fixtures/languages").iterdir() if path.is_file()]
    offline = ["unshare", "--map-root-user", "--net", built_environment() / "bin/python", "-I", "-c", script]
    if subprocess.run([*offline[:3], "true"], check=False).returncode and not os.environ.get("CI"):
        pytest.skip("this system gives no network namespaces")
    assert len(fixtures) >= 22
    assert (
        run(*offline, CHECKOUT / "bridge", CHECKOUT / "tools", *fixtures, env={**os.environ, "HOME": str(home)})
        == "[]\n"
    )
