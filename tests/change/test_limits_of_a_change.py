"""A limit or a failure in the planning leaves a change unwritten."""

from pi_code_bridge.analysis.references import subject
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.features.change.move import cycles
from pi_code_bridge.lsp import queries
from support.servers import require


def assert_held_back(answer, reason):
    assert (answer.status, answer.details["written"]) == ("partial", False), answer.text
    assert reason in answer.text


def test_a_family_past_the_limit(bridge, monkeypatch):
    monkeypatch.setattr(subject, "_MAX_FAMILY", 2)
    classes = (("A", ""), ("B", "A"), ("C", "A"))
    source = "".join(f"class {name}({base}):\n    def pay(self): ...\n" for name, base in classes)
    answer = bridge({"m.py": source}).tool("code_change", operation="rename", target="B.pay", to="settle")
    assert_held_back(answer, "pay has over 2 related definitions")


def test_an_import_cycle_past_the_limit(bridge, monkeypatch):
    monkeypatch.setattr(cycles, "_MAX_ENTRIES", 1)
    files = {"a.py": "import b\n\n\ndef tax(): ...\n\n\nprint(b)\n", "b.py": "import a\n\nprint(a)\n"}
    answer = bridge(files).tool("code_change", operation="move", target="tax", to="rates.py")
    assert_held_back(answer, "only 1 were tried")


GO = {"go.mod": "module example.test/m\n"}
SWAP = {"operation": "signature", "target": "T0.Pay", "to": "b string, a int"}


def go_types(number):
    methods = (f"type T{n} struct{{}}\n\nfunc (T{n}) Pay(a int, b string) {{}}\n" for n in range(number))
    return {"m.go": "package m\n\ntype Payer interface{ Pay(a int, b string) }\n\n" + "\n".join(methods)}


def test_every_member_is_checked_for_a_librarys_interface(bridge, monkeypatch):
    require("gopls")
    asked = []

    async def implementations(_, at):
        asked.append(at)
        return Found()

    monkeypatch.setattr(queries, "implementations", implementations)
    assert bridge(GO | go_types(7)).tool("code_change", **SWAP).details["written"]
    assert len(set(asked)) == 8


def test_a_server_that_cannot_say_which_interfaces_a_method_serves(bridge, monkeypatch):
    require("gopls")

    async def implementations(*_):
        return Found.unavailable(Gap("not_inspected", subject="Pay"))

    monkeypatch.setattr(queries, "implementations", implementations)
    assert_held_back(bridge(GO | go_types(1)).tool("code_change", **SWAP), "Pay was not inspected")
