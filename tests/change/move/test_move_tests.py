"""Moves of tests and fixtures, which get much from their runner by where they stand."""

import pytest

from support.moves import blocked, moved, run

pytestmark = pytest.mark.usefixtures("no_servers")
TEST = "def test_it(): ...\n"
ASKING = "def test_it(cart): ...\n"
FIXTURE = "import pytest\n@pytest.fixture\ndef cart(): ...\n"
AUTOMATIC = FIXTURE.replace("fixture", "fixture(autouse=True)")
MARK = "import pytest\npytestmark = pytest.mark.slow\n"
GUARD = "try:\n    import yaml\nexcept ImportError:\n    raise SkipTest()\n"
USING_ANOTHER = "import pytest\n@pytest.fixture\ndef order(cart): ...\n"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a/test_a.py": FIXTURE + ASKING}, "fixture `cart` at a/test_a.py:3"),
        ({"a/test_a.py": FIXTURE + f"@pytest.mark.usefixtures('cart')\n{TEST}"}, "fixture `cart`"),
        ({"a/test_a.py": FIXTURE + "def test_it(order): ...\n", "conftest.py": USING_ANOTHER}, "fixture `cart`"),
        ({"a/test_a.py": "import pytest\n@pytest.fixture(name='cart')\ndef _cart(): ...\n" + ASKING}, "fixture `cart`"),
        ({"a/test_a.py": GUARD + TEST}, "would not in the new place"),
        ({"a/test_a.py": AUTOMATIC + TEST}, "would not in the new place"),
        ({"a/test_a.py": MARK + TEST}, "would not in the new place"),
        ({"a/test_a.py": f"def setup_module(): ...\n{TEST}"}, "would not in the new place"),
        ({"a/test_a.py": f"import pytest\npytest.importorskip('yaml')\n{TEST}"}, "would not in the new place"),
        ({"a/test_a.py": TEST, "b/test_b.py": MARK}, "in b/test_b.py would now apply"),
    ],
)
def test_a_test_that_would_run_otherwise_is_held_back(bridge, files, reason):
    assert reason in blocked(bridge(files), "a/test_a.py:test_it", "b/test_b.py")


@pytest.mark.parametrize("target", ["a/test_a.py:test_it", "a/test_a.py"])
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a/conftest.py": FIXTURE}, "fixture `cart` at a/conftest.py:3"),
        ({"conftest.py": FIXTURE, "b/conftest.py": FIXTURE.replace("...", "return 1")}, "fixture `cart`"),
        ({"conftest.py": FIXTURE, "b/conftest.py": AUTOMATIC.replace("cart", "clock")}, "would now apply"),
        ({"c/test_b.py": TEST}, "two files of that name outside packages: c/test_b.py"),
    ],
)
def test_so_is_one_that_its_new_folder_would_change(bridge, files, target, reason):
    assert reason in blocked(bridge(files | {"a/test_a.py": ASKING}), target, "b/test_b.py")


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({"conftest.py": AUTOMATIC, "a/test_a.py": ASKING}, "a/test_a.py:test_it"),
        ({"conftest.py": AUTOMATIC, "a/test_a.py": ASKING}, "a/test_a.py"),
        ({"a/test_a.py": MARK + TEST, "b/test_b.py": MARK}, "a/test_a.py:test_it"),
        ({"a/test_a.py": FIXTURE + TEST}, "a/test_a.py:test_it"),
        ({"a/conftest.py": AUTOMATIC, "a/test_a.py": ASKING}, "a"),
    ],
)
def test_one_that_gets_the_same_moves(bridge, project, files, target):
    moved(bridge(files), target, "b" if target == "a" else "b/test_b.py")
    assert any("def test_it" in path.read_text() for path in (project / "b").glob("*.py"))


def test_a_fixture_goes_to_a_conftest_without_an_import(bridge, project):
    moved(bridge({"a/test_a.py": FIXTURE + ASKING}), "a/test_a.py:cart", "conftest.py")
    assert (project / "a/test_a.py").read_text() == ASKING
    assert "def cart" in (project / "conftest.py").read_text()


@pytest.mark.parametrize("files", [{"a/test_a.py": AUTOMATIC}, {"a/test_a.py": FIXTURE, "conftest.py": FIXTURE}])
def test_but_not_if_other_tests_would_get_it_unasked(bridge, files):
    assert "would also apply" in blocked(bridge(files), "a/test_a.py:cart", "a/conftest.py")


def test_a_helper_of_a_file_that_may_be_skipped_brings_no_import_to_another(bridge):
    files = {"test_a.py": GUARD + "import dumping\ndef helper(): return dumping\n", "dumping.py": "", "test_b.py": TEST}
    assert "allowed to fail to import, at test_a.py:4" in blocked(bridge(files), "helper", "test_b.py")


@pytest.mark.parametrize("rest", ["def test_other(): ...\n", "def test_other(cart): ...\n"])
def test_a_fixture_that_goes_with_its_tests_is_imported_only_for_those_that_stay(bridge, project, rest):
    moved(bridge({"test_a.py": FIXTURE + ASKING + rest}), "test_a.py:cart, test_a.py:test_it", "test_b.py")
    assert ("import cart" in (project / "test_a.py").read_text()) == ("cart" in rest)


@pytest.mark.parametrize("name", ["f", "g"])
@pytest.mark.parametrize(
    "patching",
    [
        "TARGET = 'a.f'\nwith patch(TARGET, two):",
        "with patch(target='a.f', new=two):",
        "with swap('a.f', two):",
        "def by_path(test, path): return patch(path, two)\nwith by_path(None, 'a.f'):",
        "def by_name(module, name): return patch.object(module, name, two)\nwith by_name(a, 'f'):",
    ],
)
def test_a_patch_by_way_of_a_variable_or_a_helper_still_takes_effect(bridge, project, name, patching):
    start = "from unittest.mock import patch, patch as swap\nimport a\ndef two(): return 2\n"
    files = {"a.py": "def f(): return 1\ndef g(): return f()\n", "main.py": f"{start}{patching} print(a.g())\n"}
    moved(bridge(files), f"a.py:{name}", "b.py")
    assert run(project, "main.py") == "2\n"
