"""A limit or a failure in the planning leaves a change unwritten."""

from dataclasses import replace

import pytest

from pi_code_bridge.analysis.references import subject
from pi_code_bridge.core.diagnostics import Diagnostic
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.features.change import trial
from pi_code_bridge.features.change.move import cycles
from pi_code_bridge.lsp import queries
from support.marked import files_of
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


@pytest.mark.parametrize(
    ("name", "to", "use", "written"),
    [
        ("Pay", "PayUp", "m.New()", True),
        ("Pay", "PayUp", "m.Cart{}", False),
        ("pay", "payUp", "gone.pay(m.Cart{})", True),
        ("pay", "(sum ...int)", "m.Cart{}", True),
    ],
)
def test_a_module_that_does_not_load_holds_back_only_a_change_to_what_it_names(bridge, name, to, use, written):
    require("gopls")
    text = f"""
    --- m.go
    package m

    type Cart struct{{}}
    type Till struct{{}}

    func New() int {{ Cart{{}}.{name}(); return 1 }}
    func (Cart) {name}() {{}}
    func (Till) {name}() {{}}
    --- _examples/one/go.mod
    module one
    go 1.14
    require (
        example.test/m v0.0.0
        missing.invalid/gone v1.0.0
    )
    replace example.test/m => ../..
    --- _examples/one/main.go
    package main
    import ("example.test/m"; "missing.invalid/gone")
    func main() {{ gone.Use({use}) }}
    """
    operation = "rename" if to.isidentifier() else "signature"
    answer = bridge(GO | files_of(text)).tool("code_change", operation=operation, target=f"Cart.{name}", to=to)
    assert answer.details["written"] == written, answer.text
    # For an unexported method's parameters, no other package needs trying.
    tried = (
        "tried in memory: " if name.islower() and operation == "signature" else "tried in memory, though not in full"
    )
    assert (tried if written else "reports a problem with the project") in answer.text


def test_a_go_file_of_another_build_that_names_nothing_is_no_obstacle(bridge):
    require("gopls")
    code = "package m\n\ntype Cart struct{}\ntype Till struct{}\n\nfunc (Cart) Pay() {}\nfunc (Till) Pay() {}\n"
    files = {"go.mod": "module m\n\ngo 1.21\n", "m.go": code, "other.go": "//go:build appengine\n\npackage m\n"}
    answer = bridge(files, approved=True).tool("code_change", operation="rename", target="Cart.Pay", to="Settle")
    assert answer.details["written"], answer.text


@pytest.mark.parametrize(
    ("word", "message", "is_written"),
    [
        ("apart", "Cannot subscript object of type `object`", True),
        ("near", "Cannot subscript object of type `object`", False),
        ("apart", "Expected `Sink`, found `Cart`", False),
    ],
)
def test_an_error_that_comes_and_goes_in_other_code_holds_no_rename(bridge, monkeypatch, word, message, is_written):
    real = trial.diagnostics

    async def unsteady(ctx, sources, overlay=None):
        found = await real(ctx, sources, overlay or {})
        start = sources[0].data.index(word.encode())
        error = Diagnostic(Location(sources[0], Span(start, start + 1)), "error", message, "rule", "ty")
        return replace(found, items=[*found.items, error]) if overlay else found

    monkeypatch.setattr(trial, "diagnostics", unsteady)
    project = bridge({"m.py": "def total(): ...\ndef one(near): total()\ndef two(apart): ...\n"})
    answer = project.tool("code_change", operation="rename", target="total", to="amount")
    assert answer.details["written"] == is_written, answer.text
