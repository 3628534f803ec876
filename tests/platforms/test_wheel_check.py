import os
import re
import shutil
import subprocess

import pytest

from support.files import CHECKOUT

pytestmark = pytest.mark.skipif(not shutil.which("uv") and not os.environ.get("CI"), reason="needs uv")

LINUX = ["cp311-abi3-manylinux_2_28_x86_64", "cp311-abi3-manylinux_2_17_aarch64"]
MAC, WINDOWS = "cp311-abi3-macosx_13_0_universal2", "cp311-abi3-win_amd64"


def lacking(requirements, folder):
    requirements.write_text(f"--no-index\n--find-links {folder}\nsample==1.0\n")
    done = subprocess.run([CHECKOUT / ".ci/wheels", requirements], capture_output=True, text=True)
    found = re.findall(r"^(\S+), Python (\S+):$", done.stderr, re.MULTILINE)
    assert done.returncode == (1 if found else 0), done.stderr
    return found


def test_a_pin_with_every_wheel_passes(requirements, wheels):
    assert lacking(requirements, wheels(*LINUX, MAC, WINDOWS)) == []


def test_a_wheel_that_needs_a_newer_macos_fails(requirements, wheels):
    found = lacking(requirements, wheels(*LINUX, WINDOWS, "cp311-abi3-macosx_14_0_universal2"))
    assert {platform for platform, _ in found} == {"x86_64-apple-darwin", "aarch64-apple-darwin"}


def test_one_python_without_a_wheel_fails(requirements, wheels):
    windows = [f"cp3{minor}-cp3{minor}-win_amd64" for minor in range(11, 15)]
    assert lacking(requirements, wheels(*LINUX, MAC, *windows)) == [("x86_64-pc-windows-msvc", "3.15")]
