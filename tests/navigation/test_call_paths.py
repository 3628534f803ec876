"""Calls followed downwards, implementations, and symbols by the several."""

import pytest
from inline_snapshot import snapshot

from support.marked import Marked, files_of

SHOP = """
    --- pyproject.toml
    --- pay.py
    class Gateway:
        def charge(self): ...

    class Card(Gateway):
        def charge(self):
            audit()

    def audit(): ...
    --- shop.py
    from pay import Gateway

    class Cart:
        def __init__(self):
            self.handler = wrap(self.finish)

        def checkout(self, gateway: Gateway):
            print(len("a".strip()))
            gateway.charge()

        def run(self):
            self.handler()

        def finish(self): ...

    def wrap(function): ...

    def main(callback):
        Cart().checkout(Gateway())
        callback()
"""


@pytest.fixture(params=["bridge", "serverless"])
def shop(request):
    return request.getfixturevalue(request.param)(files_of(SHOP))


def body(answer):
    return answer.text.partition("\n")[2]


def test_the_tree_below_has_definitions_and_dispatch_and_no_builtins(shop):
    assert body(shop.tool("code_nav_trace", symbol="main", direction="down", depth=2)) == snapshot("""\
! what 1 call may run is unknown: callback at shop.py:20
  19 Cart shop.py:3
    5 wrap shop.py:16
  19 Cart.checkout shop.py:7
    9 Gateway.charge pay.py:2
    9 Card.charge pay.py:5 (dispatch)
  19 Gateway pay.py:1\
""")


def test_a_path_goes_through_an_override(shop):
    answer = shop.tool("code_nav_trace", symbol="main", to="audit")
    assert (answer.status, answer.places) == ("complete", ["shop.py:19", "shop.py:9", "pay.py:6"])


def test_a_path_goes_through_a_stored_method(shop):
    answer = shop.tool("code_nav_trace", symbol="Cart.run", to="Cart.finish")
    assert (answer.status, answer.places) == ("partial", ["shop.py:12"])
    assert "stored by __init__" in answer.text


def test_a_lost_path_names_the_dynamic_call(shop):
    answer = shop.tool("code_nav_trace", symbol="main", to="Cart.run")
    assert answer.status == "partial"
    assert "callback at shop.py:20" in answer.text
    assert shop.tool("code_nav_trace", symbol="Card.charge", to="main").status == "complete"


def test_callees_have_their_definitions(shop):
    graph = shop.tool("code_graph", symbol="Card.charge", relations=["callees"])
    inspected = shop.tool("semantic_inspect", symbol="Card.charge", relation="callees")
    assert [answer.details["items"][-1]["definition"] for answer in (graph, inspected)] == ["pay.py:8"] * 2


@pytest.mark.parametrize(("symbol", "mark"), [("Sound", "type"), ("Sound.ring", "method")])
def test_a_protocol_is_implemented_by_what_has_its_shape(bridge, symbol, mark):
    source = Marked("""
        --- pyproject.toml
        --- a.py
        from typing import Protocol
        class Sound(Protocol):
            def ring(self): ...
        --- b.py
        class ‹type›Bell:
            def ‹method›ring(self): ...
        class Stone: ...
    """)
    places = bridge(source.files).tool("lsp", operation="goToImplementation", symbol=symbol).places
    assert [place for place in places if not place.startswith("a.py")] == source.places(mark)


def test_several_symbols_in_one_call(serverless):
    answer = serverless(files_of(SHOP)).tool("code_nav_get_symbol", symbol="audit, shop.py:Cart.run, absent")
    assert (answer.status, answer.places) == ("partial", ["pay.py:8", "shop.py:11"])
    assert "not found: absent" in answer.text


@pytest.mark.parametrize(
    ("symbol", "ending"),
    [("os.path.isabs", "path.py"), ("shiny.Lamp.glow", "shiny/base.py"), ("bright.Torch.on", "bright/torch.d.ts")],
)
def test_installed_symbols_open_by_dotted_name(serverless, symbol, ending):
    files = files_of("""
        --- .venv/pyvenv.cfg
        --- .venv/lib/python3.12/site-packages/shiny/__init__.py
        from .lamp import Lamp
        --- .venv/lib/python3.12/site-packages/shiny/lamp.py
        from shiny.base import Light
        class Lamp(Light): ...
        --- .venv/lib/python3.12/site-packages/shiny/base.py
        class Light:
            def glow(self): ...
        --- node_modules/bright/package.json
        {"name": "bright", "types": "index.d.ts"}
        --- node_modules/bright/index.d.ts
        export * from "./torch";
        --- node_modules/bright/torch.d.ts
        export declare class Torch { on(): void; }
    """)
    assert serverless(files).tool("code_nav_get_symbol", symbol=symbol).details["owningFile"].endswith(ending)


def test_the_planner_makes_the_first_call_itself(serverless):
    answer = serverless(files_of(SHOP)).tool("code_nav_plan_navigation", task="why does audit lose records")
    assert "8: def audit(): ..." in answer.text
    assert [step.get("done") for step in answer.details["steps"]] == [True, None]
    assert answer.text.endswith('next: code_nav_find_references {"symbol":"audit","file":"pay.py"} (every use)')


def test_a_path_goes_through_a_stored_method_that_is_wrapped(check):
    source = """
        --- pyproject.toml
        --- m.py
        def guarded(step):
            def inner(): return step()
            return inner
        class Handler:
            def load(self):
                self.chain = guarded(self.respond)
            def run(self):
                self.chain()
            def respond(self): ...
    """
    answer = check(source, "code_nav_trace", symbol="Handler.run", to="Handler.respond")
    assert (answer.status, answer.places) == ("partial", ["m.py:8"])


def test_paths_through_layers_that_all_call_each_other_are_found_at_once(serverless):
    def layer(depth):
        calls = "; ".join(f"step{depth + 1}_{n}()" for n in range(8))
        return "".join(f"def step{depth}_{n}(): {calls}\n" for n in range(8))

    tools = serverless({"a.py": "".join(map(layer, range(10)))})
    assert tools.tool("code_nav_trace", symbol="step0_0", to="step9_0").text.startswith("step0_0 to step9_0: 9 hops")


def test_a_function_that_is_met_again_higher_up_is_followed_to_the_full_depth(serverless):
    text = "def main():\n    a()\n    b()\ndef a(): b()\ndef b(): c()\ndef c(): d()\ndef d(): ...\n"
    answer = serverless({"m.py": text}).tool("code_nav_trace", symbol="main", direction="down", depth=3)
    assert body(answer) == snapshot("""\
  2 a m.py:4
    4 b m.py:5
      5 c m.py:6
  3 b m.py:5
    5 c m.py:6
      6 d m.py:7\
""")


@pytest.mark.parametrize("way", [{"direction": "down"}, {"to": "leaf"}])
def test_a_trace_downwards_says_which_namesake_it_passed_over(serverless, way):
    tools = serverless({"m.py": "def run(): leaf()\ndef leaf(): ...\n", "tests/test_m.py": "def run(): ...\n"})
    assert "passed over 1 lesser match" in tools.tool("code_nav_trace", symbol="run", **way).text
