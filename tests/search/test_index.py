import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import anyio
import psutil
import pytest

from pi_code_bridge.analysis import catalog
from pi_code_bridge.analysis.catalog import Catalog, all_facts, definition_names, index_of, may_define
from pi_code_bridge.core.source import Source
from pi_code_bridge.index import pool, store
from pi_code_bridge.index.kind import RecordKind
from pi_code_bridge.index.record import Record
from pi_code_bridge.syntax import extract
from support.files import commit_all, git

FILES = {"a.py": "import os\n\n\nclass A:\n    def get(self): ...  # get\n", "b.py": "def b():\n    return get\n"}


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that this process parses."""
    names, facts = [], extract.facts
    monkeypatch.setattr(extract, "facts", lambda source: names.append(os.path.basename(source.path)) or facts(source))
    return names


@pytest.fixture
def pooled(monkeypatch):
    monkeypatch.setattr(catalog, "FACTS", replace(catalog.FACTS, bytes_per_child=1))
    monkeypatch.setattr(pool, "_MAX_CHILDREN", 2)
    monkeypatch.setattr(pool, "_BATCH_BYTES", 1)


def names(tools):
    return sorted(tools.engine(definition_names))


def database(tools):
    (path,) = (tools.cache_dir / "index").glob("*.db")
    return path


def stored(tools):
    with closing(sqlite3.connect(database(tools))) as connection:
        return sorted(os.path.basename(path.decode()) for (path,) in connection.execute("SELECT path FROM files"))


def test_a_record_gives_back_the_facts():
    source = Source("a.ts", b'import {x as y} from "z"; // note\nexport class A { f() {} }\nit("works", () => {})\n')
    facts = extract.facts(source)
    assert all((facts.symbols, facts.imports, facts.exports, facts.tests, facts.prose))
    assert Record.of(facts).facts() == facts


def test_only_changed_content_is_parsed_even_after_a_restart(bridge, parsed, project):
    tools = bridge(FILES)
    assert tools.engine(all_facts) is tools.engine(all_facts)
    tools.write({"b.py": "def c(): ...\n"})
    assert names(tools) == ["A", "c", "get"]
    (project / "a.py").rename(project / "moved.py")
    assert names(bridge()) == ["A", "c", "get"]
    assert sorted(parsed) == ["a.py", "b.py", "b.py"]


def test_children_do_the_parsing_import_nothing_of_the_project_and_end(bridge, parsed, pooled, project, monkeypatch):
    monkeypatch.chdir(project)
    tools = bridge(FILES | {"msgpack.py": "raise SystemExit\n"})
    assert (names(tools), parsed) == (["A", "b", "get"], [])
    assert any("indexing" in told["text"] for told in tools.host.told("progress"))
    assert not [child for child in psutil.Process().children() if "index_child" in " ".join(child.cmdline())]


def test_a_file_that_kills_the_parser_is_named_and_the_rest_are_indexed(bridge, pooled, monkeypatch):
    crash = "import os, pi_code_bridge.syntax.extract as e; f = e.facts; "
    crash += "e.facts = lambda s: os._exit(1) if s.path.endswith('b.py') else f(s); serve(make)"
    spawn = pool.spawn
    monkeypatch.setattr(
        pool, "spawn", lambda command, cwd: spawn([w.replace("serve(make)", crash) for w in command], cwd)
    )
    found = (tools := bridge(FILES)).engine(all_facts)
    assert tools.worded(found.gaps) == ("b.py was not parsed: the parser crashed",)
    assert [symbol.name for _, facts in found.items for symbol in facts.symbols] == ["A", "get"]


def test_an_abort_does_not_end_the_build(bridge, pooled):
    async def abort_then_ask(ctx):
        with anyio.CancelScope() as call:
            ctx.host.progress = lambda text: call.cancel()
            await index_of(ctx)
        return call.cancelled_caught, len((await index_of(ctx)).files)

    assert bridge(FILES).engine(abort_then_ask) == (True, 2)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"\nget\n", b"\nset\n"),
    ],
)
def test_a_damaged_store_is_rebuilt_silently(bridge, parsed, damage):
    names(tools := bridge(FILES))
    database(tools).write_bytes(damage(database(tools).read_bytes()))
    assert names(bridge()) == ["A", "b", "get"]
    parsed.clear()
    assert (names(bridge()), parsed) == (["A", "b", "get"], [])


def test_another_version_is_not_used_and_not_kept(bridge, parsed, monkeypatch):
    names(bridge(FILES))
    monkeypatch.setattr(RecordKind, "version", property(lambda kind: "next"))
    names(tools := bridge())
    assert len(parsed) == 4
    assert database(tools).name.endswith("-next.db")


def test_it_works_where_the_cache_cannot_be_written(bridge):
    tools = bridge(FILES)
    (tools.cache_dir / "index").write_text("in the way")
    assert names(tools) == ["A", "b", "get"]


def test_the_least_recently_used_project_makes_room(bridge, tmp_path, monkeypatch):
    names(first := bridge(FILES))
    old = database(first)
    os.utime(old, (0, 0))
    monkeypatch.setattr(store, "MAX_CACHE_BYTES", old.stat().st_size + 1)
    names(second := bridge(FILES, cwd=tmp_path.resolve() / "second"))
    assert database(second) != old


def test_ignored_files_are_never_stored_and_only_the_owner_can_read(bridge, project):
    tools = bridge(FILES | {".gitignore": "private/\n", "private/key.py": "def secret_key(): ...\n"})
    commit_all(project)
    assert tools.tool("semantic_query", query="secret_key", scope="private").places == ["private/key.py:1"]
    assert (names(tools), stored(tools)) == (["A", "b", "get"], ["a.py", "b.py"])
    tools.write({".gitignore": "private/\na.py\n"})
    git(project, "rm", "--cached", "a.py")
    assert (names(tools), stored(tools)) == (["b"], ["b.py"])
    assert b"\nget\n" not in database(tools).read_bytes()
    if os.name == "posix":
        assert [path.stat().st_mode & 0o077 for path in (database(tools), database(tools).parent)] == [0, 0]


def test_several_workers_share_one_store(bridge):
    workers = [bridge({f"m{n}.py": f"def f{n}(): ...\n" for n in range(40)}) for _ in range(4)]
    with ThreadPoolExecutor() as threads:
        assert [len(found) for found in threads.map(names, workers)] == [40] * 4
    assert len(stored(workers[0])) == 40


def test_the_name_table_is_built_in_the_background_and_sees_later_changes(bridge, project, monkeypatch):
    monkeypatch.setattr(catalog, "_BACKGROUND_DELAY", 0)
    monkeypatch.setattr(catalog, "_BACKGROUND_TEXT_BYTES", range(1 << 20))
    tools = bridge(FILES)

    def definers():
        return sorted(os.path.basename(source.path) for source in tools.engine(may_define, "get").items)

    async def built(ctx):
        with anyio.fail_after(60):
            while not ctx.workspace.service(Catalog)._named:
                await anyio.sleep(0.01)

    assert "a.py" in definers()
    tools.engine(built)
    assert definers() == ["a.py"]
    monkeypatch.setattr(catalog, "_BACKGROUND_DELAY", 600)
    tools.write({"new.py": "def get(): ...\n"})
    (project / "a.py").unlink()
    assert definers() == ["new.py"]


def test_facts_of_a_very_large_project_are_decoded_as_they_are_read(bridge, monkeypatch):
    monkeypatch.setattr(catalog, "_EAGER_TEXT_BYTES", 0)
    monkeypatch.setattr(catalog, "_DECODED_BYTES", 0)
    tools = bridge(FILES)
    assert sorted(len(facts.symbols) for _, facts in tools.engine(all_facts).items) == [1, 2]
    assert len(tools.workspace.service(Catalog)._decoded) == 1
