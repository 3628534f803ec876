import json

from pi_code_bridge.core.found import Found, merged
from pi_code_bridge.core.gaps import Gap
from pi_code_tools.manifest import generate
from pi_code_tools.registry import MANIFEST_PATH
from pi_code_tools.render.result import Result, Row, finish


def test_the_committed_manifest_matches_the_declarations():
    assert MANIFEST_PATH.read_text() == generate(), "run `npm run generate`"


def test_text_and_details_are_cut_together_and_say_so():
    rows = [Row(f"{n} " + "é" * 50, {"line": n}) for n in range(10_000)]
    answer = finish(None, Result("many", Found(rows), rows))
    lines, items = answer["text"].split("\n"), answer["details"]["items"]
    assert len(answer["text"].encode()) <= 50 * 1024
    assert len(json.dumps(answer["details"])) <= 50 * 1024
    assert [int(line.split()[0]) for line in lines[1:-1]] == [item["line"] for item in items]
    assert lines[-1].startswith(f"showing {len(items)} of 10,000")


def test_a_missing_part_makes_the_whole_partial():
    whole = merged([Found([1], servers=("ty",)), Found.unavailable(Gap("not_inspected", subject="gopls"))])
    assert finish(None, Result("two parts", whole))["text"] == "two parts, partial [ty]\n! gopls was not inspected"
    assert merged([Found.unavailable(Gap("a")), Found.unavailable(Gap("b"))]).status == "unavailable"


def test_a_reason_that_repeated_searches_give_is_said_once():
    gaps = [Gap("of_server", subject="ty", cause=Gap("uses_unchecked", number=n, limit=3)) for n in (9, 7)]
    answer = finish(None, Result("uses", Found((), tuple(gaps))))
    assert answer["details"]["gaps"] == ["ty left 9 uses unchecked, as 3 s were not enough"]
