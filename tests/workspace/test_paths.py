import os
import unicodedata

import pytest

from pi_code_bridge.workspace import spelling
from pi_code_bridge.workspace.paths import holds_credentials
from pi_code_bridge.workspace.spelling import absolute, real_path
from support.files import write_files

DECOMPOSED = unicodedata.normalize("NFD", "café/é.py")


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("@a.py", "a.py"),
        ("@types/a.ts", "@types/a.ts"),
        ("~/a.py", "a.py"),
        ("file://{root}/a%20b%23.py", "a b#.py"),
        ("file://localhost{root}/a.py", "a.py"),
        ("café/é.py", DECOMPOSED),
        (DECOMPOSED, "café/é.py"),
        ("l'an 1 PM.py", "l\u2019an 1\u202fPM.py"),
        ("a\u00a0b.py", "a b.py"),
    ],
)
def test_a_path_is_taken_in_every_form_that_pi_takes(bridge, project, monkeypatch, given, stored):
    monkeypatch.setenv("HOME", str(project))
    given, tools = (
        given.format(root=project),
        bridge({stored: "def f(): ...\n" if ".py" in stored else "function f() {}"}),
    )
    assert real_path(absolute(given, str(project))) == str(project / stored)
    assert tools.tool("code_nav_get_symbol", symbol=f"{given}:1").places == [f"{stored}:1"]


def test_case_counts_where_the_disk_says_so(project):
    write_files(project, {"cart.py": ""})
    assert real_path(str(project / "Cart.py")) == str(project / "Cart.py")


def test_a_disk_that_ignores_case_gives_its_own_spelling(project, monkeypatch):
    write_files(project, {"src/cart.py": ""})
    monkeypatch.setattr(spelling.os.path, "lexists", lambda path: os.path.exists(path.lower()))
    assert real_path(str(project / "SRC/Cart.py")) == str(project / "src/cart.py")


SECRET = """.env .env.local prod.env .envrc server.key id_ed25519 .netrc _netrc .bash_history .zsh_history
.npmrc .pypirc .pgpass .git-credentials
.ssh/config .ssh/work .aws/credentials .kube/config .docker/config.json .config/gh/hosts.yml
.cargo/credentials.toml terraform.tfstate prod.tfvars config/secrets.yml service-account-1.json .pi/agent/auth.json"""
SOURCE = """secrets.py credentials.go env.py .env.ts environment.ts key.rs history.js auth.py aws/client.py
ssh/config.go package.json id_rsa_test.go .environment.py shell_history.py credentials/store.py"""


def test_files_that_hold_credentials_are_told_from_source_code():
    assert [name for name in SECRET.split() if not holds_credentials(f"/home/u/{name}")] == []
    assert [name for name in SOURCE.split() if holds_credentials(f"/home/u/{name}")] == []
