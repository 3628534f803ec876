"""Which Python builds the environment, and what the user is told when none can."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from support.files import CHECKOUT, write_files
from support.pi import NODE

PURE = "py3-none-any"
BUILD = """
import { Environment } from "./js-shim/environment.js";
const environment = new Environment(process.argv[1]);
const error = await environment.build(() => {}).catch((error) => error.message);
console.log(JSON.stringify({ error, python: environment.built && environment.python }));
"""
# This Python, after a prelude that makes it look like another. It notes each build in `builds`.
DISGUISED = """#!{python} -I
import os, platform, runpy, sys, sysconfig
platform.platform(), sysconfig.get_config_vars()
{prelude}
if sys.argv[2] == "-c":
    sys._base_executable = __file__
    exec(sys.argv[3])
else:
    open({builds!r}, "a").write(os.path.basename(os.path.dirname(__file__)) + "\\n")
    sys.argv = sys.argv[2:]
    runpy.run_path(sys.argv[0], run_name="__main__")
"""
OLD = "sys.version_info = (3, 9, 6)"
NO_PIP = "sys.modules.update(ensurepip=None, pip=None)"
FREE_THREADED = "sysconfig.get_config_vars()['Py_GIL_DISABLED'] = 1"
REDIRECTED = "sys.argv[3] += '' if sys.argv[2] == '-c' else '-private'"


class Machine:
    """A PATH with only the given programs, and a package index that is one folder."""

    def __init__(self, root, requirements, index):
        self.root, self.requirements, self.folders = root, requirements, []
        self.environments = root / "cache/pi-code-bridge/environments"
        self.env = {"XDG_CACHE_HOME": str(root / "cache"), "HOME": str(root), "PIP_CONFIG_FILE": os.devnull}
        self.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(index), "UV_OFFLINE": "1", "UV_FIND_LINKS": str(index)}

    def add(self, folder, text, name="python3"):
        write_files(self.root / folder, {name: text})
        (self.root / folder / name).chmod(0o755)
        self.folders.append(self.root / folder)

    def add_python(self, folder, prelude="", name="python3"):
        builds = str(self.root / "builds")
        self.add(folder, DISGUISED.format(python=sys._base_executable, prelude=prelude, builds=builds), name)

    def add_uv(self):
        if not (uv := shutil.which("uv")) and not os.environ.get("CI"):
            pytest.skip("needs uv")
        self.add("uv", f'#!/bin/sh\nexec "{uv}" "$@"\n', "uv")

    @property
    def builds(self):
        return (self.root / "builds").read_text().split()

    def build(self):
        """The error, or None once the pinned package can be imported."""
        env = self.env | {"PATH": os.pathsep.join(map(str, self.folders))}
        command = [NODE, "--input-type=module", "-e", BUILD, self.requirements]
        outcome = json.loads(subprocess.check_output(command, cwd=CHECKOUT, env=env))
        assert not list(self.environments.glob("unfinished-*"))
        assert bool(outcome["python"]) != ("error" in outcome)
        if outcome["python"]:
            self.python = Path(outcome["python"])
            subprocess.run([self.python, "-I", "-c", "import sample"], check=True)
        return outcome.get("error")


@pytest.fixture
def machine(tmp_path, requirements, wheels):
    return Machine(tmp_path.resolve(), requirements, wheels(PURE))


def test_interpreters_that_cannot_serve_are_passed_over(machine, wheels):
    machine.add("stub", "#!/bin/sh\necho 'Python was not found' >&2; exit 49\n")
    machine.add("chatty", "#!/bin/sh\necho hello\n")
    machine.add_python("old", OLD)
    machine.add_python("bare", NO_PIP)
    machine.add_python("threads", FREE_THREADED)
    for name in ("python3", "python3.12"):
        machine.add_python("wheelless", f"os.environ['PIP_FIND_LINKS'] = '{wheels()}'", name)
    machine.add_python("good", "print('a greeting from sitecustomize')", name="python3.15")
    assert machine.build() is None
    assert machine.builds == ["wheelless", "good"]


def test_an_unsupported_interpreter_serves_where_it_has_the_wheels(machine):
    machine.add_python("threads", FREE_THREADED)
    assert machine.build() is None


def test_uv_serves_a_python_without_pip(machine):
    machine.add_python("bare", NO_PIP)
    machine.add_uv()
    assert machine.build() is None
    assert not machine.python.with_name("pip3").exists()


def test_the_systems_pip_serves_a_python_without_ensurepip(machine):
    if subprocess.run([sys._base_executable, "-I", "-m", "pip", "--version"], capture_output=True).returncode:
        pytest.skip("this Python has no pip of its own")
    machine.add_python("debian", "sys.modules['ensurepip'] = None")
    assert machine.build() is None
    assert not machine.python.with_name("pip3").exists()


def test_a_source_package_is_never_built(machine, wheels, tmp_path):
    index, ran = wheels(), tmp_path / "ran"
    settings = "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n"
    write_files(tmp_path / "source", {"pyproject.toml": settings, "backend.py": f"open({str(ran)!r}, 'w')"})
    with tarfile.open(index / "sample-1.0.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "source", "sample-1.0")
    machine.env |= {"PIP_FIND_LINKS": str(index), "UV_FIND_LINKS": str(index), "PIP_NO_BINARY": ":all:"}
    machine.add_python("good")
    machine.add_uv()
    assert "got no wheel of sample==1.0 from the package index" in machine.build()
    assert not ran.exists()


def test_each_interpreter_is_named_with_its_cause_and_the_nearest_gives_the_cure(machine):
    machine.add_python("old", OLD)
    machine.add_python("bare", NO_PIP)
    minor = sys.version_info.minor
    assert machine.build().splitlines() == [
        f"Python 3.{minor} ({machine.root}/bare/python3) has neither ensurepip nor pip.",
        f"Python 3.9 ({machine.root}/old/python3) is too old.",
        f"Run `sudo apt install python3.{minor}-venv` on Debian or Ubuntu; elsewhere, install uv",
    ]


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_a_missing_wheel_is_blamed_on_the_interpreter_and_not_on_the_index(machine, wheels, installer):
    index = str(wheels("cp311-abi3-win_amd64"))
    machine.env |= {"PIP_FIND_LINKS": index, "UV_FIND_LINKS": index}
    machine.add_python("threads", FREE_THREADED if installer == "pip" else f"{FREE_THREADED}; {NO_PIP}")
    if installer == "uv":
        machine.add_uv()
    error = machine.build()
    assert "is a free-threaded build, and sample==1.0 has no wheel for it" in error
    assert "index" not in error


def test_a_python_whose_writes_are_redirected_is_found_out(machine):
    machine.add_python("store", REDIRECTED)
    assert "as the Microsoft Store's Python does" in machine.build()


def test_an_index_out_of_reach_is_said_at_once(machine):
    machine.add_python("first")
    machine.add_python("second")
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        machine.env |= {"PIP_NO_INDEX": "0", "PIP_FIND_LINKS": "", "PIP_INDEX_URL": url, "PIP_RETRIES": "1"}
        assert machine.build().startswith("The package index cannot be reached")
    assert machine.builds == ["first"]


def test_an_environment_whose_python_was_uninstalled_is_rebuilt(machine):
    machine.add_python("good")
    machine.add_uv()
    assert machine.build() is None
    machine.python.unlink()
    machine.python.symlink_to(machine.root / "uninstalled")
    assert machine.build() is None


LINUX = {"minor": 13, "implementation": "CPython", "platform": "linux-x86_64", "is64Bit": True, "freeThreaded": False}
LINUX |= {"libc": ["glibc", "2.28"], "prefix": "/usr"}
MAC = {"platform": "macosx-10.13-universal2", "libc": ["", ""]}
WINDOWS = {"platform": "win-amd64", "libc": ["", ""], "prefix": "C:\\Python313"}
STORE = "C:\\Program Files\\WindowsApps\\PythonSoftwareFoundation.Python.3.13_3.13.0.0_x64"


@pytest.mark.parametrize(
    ("system", "kernel", "traits", "cause", "cure"),
    [
        ("linux", "6.1", {"platform": "linux-aarch64", "minor": 15}, None, None),
        ("darwin", "22.1.0", MAC, None, None),
        ("win32", "10.0", WINDOWS, None, None),
        ("linux", "6.1", {"libc": ["", ""]}, "uses musl, not glibc", "Debian"),
        ("linux", "6.1", {"libc": ["glibc", "2.17"]}, "uses glibc 2.17", "glibc 2.28 or later"),
        ("linux", "6.1", {"platform": "linux-armv7l"}, "is built for linux-armv7l", "x64 or arm64"),
        ("linux", "6.1", {"implementation": "PyPy"}, "is PyPy", "uv python install"),
        ("darwin", "21.6.0", MAC, "runs on a macOS before 13", "Update"),
        ("darwin", "24.0.0", MAC | {"minor": 16}, "is newer than this version of pi-code-bridge", "brew install"),
        ("win32", "10.0", WINDOWS | {"platform": "win32", "is64Bit": False}, "is a 32-bit build", "winget"),
        ("win32", "10.0", WINDOWS | {"platform": "win-arm64"}, "is built for win-arm64", "--architecture x64"),
        ("win32", "10.0", WINDOWS | {"prefix": STORE}, "is from the Microsoft Store", "python.org"),
        ("freebsd", "14.1", {"platform": "freebsd-14.1-amd64"}, "runs on freebsd", "macOS 13 or later"),
    ],
)
def test_each_system_gets_its_own_cause_and_cure(system, kernel, traits, cause, cure):
    script = """
        import { unsupported } from "./js-shim/pythons.js";
        console.log(JSON.stringify(unsupported(...JSON.parse(process.argv[1])) ?? {}));
    """
    command = [NODE, "--input-type=module", "-e", script, json.dumps([LINUX | traits, system, kernel])]
    obstacle = json.loads(subprocess.check_output(command, cwd=CHECKOUT))
    assert obstacle.get("cause") == cause
    assert cause is None or cure in obstacle["cure"]
