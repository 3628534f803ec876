"""Go packages, and files that leave theirs."""

import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of
from support.moves import blocked, moved
from support.refactors import change, contents
from support.servers import configure, require

GO = files_of("""
    --- go.mod
    module example.com/shop

    go 1.21
    --- cart/cart.go
    // Package cart adds up.
    package cart

    func Total(n int) int { return n + Tax(n) + fee }
    --- cart/fee.go
    package cart

    const fee = 1
    --- cart/tax.go
    package cart

    func Tax(n int) int { return n * 2 }
    --- main.go
    package main

    import (
    \t"fmt"

    \t"example.com/shop/cart"
    )

    func main() { fmt.Println(cart.Total(1), cart.Tax(1)) }
    """)


def test_a_go_package_gets_the_name_and_path_of_its_new_folder(bridge):
    assert moved(bridge(GO), "cart", "internal/basket") == snapshot("""\
--- internal/basket/cart.go
// Package basket adds up.
package basket

func Total(n int) int { return n + Tax(n) + fee }
--- internal/basket/fee.go
package basket

const fee = 1
--- internal/basket/tax.go
package basket

func Tax(n int) int { return n * 2 }
--- main.go
package main

import (
	"fmt"

	"example.com/shop/internal/basket"
)

func main() { fmt.Println(basket.Total(1), basket.Tax(1)) }
""")


def test_a_go_file_that_leaves_its_package_is_qualified(bridge, project):
    tools = bridge(GO)
    assert moved(tools, "cart/tax.go", "money/") == snapshot("""\
--- cart/cart.go
// Package cart adds up.
package cart

import "example.com/shop/money"

func Total(n int) int { return n + money.Tax(n) + fee }
--- main.go
package main

import (
	"fmt"

	"example.com/shop/cart"
	"example.com/shop/money"
)

func main() { fmt.Println(cart.Total(1), money.Tax(1)) }
--- money/tax.go
package money

func Tax(n int) int { return n * 2 }
""")
    moved(tools, "money/tax.go", "cart/")
    assert contents(project) == {name: text.encode() for name, text in GO.items()}


def test_a_go_name_that_crosses_packages_is_exported_and_the_file_s_own_test_goes_along(bridge, project):
    test = 'package cart\n\nimport "testing"\n\nfunc TestFee(t *testing.T) { t.Log(fee) }\n'
    tools = bridge(GO | {"cart/fee.go": "package cart\n\n// fee is flat.\nconst fee = 1\n", "cart/fee_test.go": test})
    assert moved(tools, "cart/fee.go", "money/") == snapshot("""\
--- cart/cart.go
// Package cart adds up.
package cart

import "example.com/shop/money"

func Total(n int) int { return n + Tax(n) + money.Fee }
--- money/fee.go
package money

// Fee is flat.
const Fee = 1
--- money/fee_test.go
package money

import "testing"

func TestFee(t *testing.T) { t.Log(Fee) }
""")
    assert not (project / "cart/fee_test.go").exists()


@pytest.mark.parametrize(
    ("moving", "staying", "message"),
    [
        ("func a() { B() }", "func B() { a() }", "import cycle"),
        ("func a() { b() }", "func b() { a(); a(); a() }", "import cycle"),
        ("func (T) m() {}", "type T int", "part T from its methods"),
        ("type T struct{ n, N, NField int }", "var V = T{n: 1}", "T.n with the rest of its own"),
        ("type t int", "type U struct{ t }\n\nvar V = U{}.t", "shares t with"),
        ("func a() {}", "func A() { a() }\n\nvar AFunc int", "shares a with"),
        ("func A() {}", "func A() {}", "for other builds"),
    ],
)
def test_a_go_file_that_could_not_compile_in_another_package_is_refused(bridge, moving, staying, message):
    with pytest.raises(BridgeError, match=message):
        change(bridge(package(moving, staying)), "move", "p/a.go", "q/")


def test_a_file_can_join_an_imported_package_under_that_s_name(bridge):
    files = package("var A int", "var B int") | {"main.go": 'package main\n\nimport _ "example.com/shop/p"\n'}
    assert "--- p/p.go" in moved(bridge(files | {"r/r.go": "package r\n\nvar R int\n"}), "r/r.go", "p/p.go")


def test_a_dot_import_goes_when_all_that_it_gave_has_moved(bridge, project):
    main = 'package main\n\nimport . "example.com/shop/cart"\n\nfunc main() { Tax(1) }\n'
    moved(bridge(GO | {"main.go": main}), "cart/tax.go", "money/")
    expected = 'package main\n\nimport (\n\t"example.com/shop/money"\n)\n\nfunc main() { money.Tax(1) }\n'
    assert (project / "main.go").read_text() == expected


def test_code_that_joins_a_dot_imported_package_needs_no_qualifier(bridge, project):
    main = 'package main\n\nimport . "example.com/shop/cart"\n\nfunc main() { Total(Tax(1)) }\n'
    moved(tools := bridge(GO | {"main.go": main}), "cart/tax.go", "money/")
    moved(tools, "money/tax.go", "cart/")
    written = (project / "main.go").read_text()
    assert (written.endswith("{ Total(Tax(1)) }\n"), "money" in written) == (True, False)


def package(moving, staying):
    return {"go.mod": GO["go.mod"], "p/a.go": f"package p\n\n{moving}\n", "p/b.go": f"package p\n\n{staying}\n"}


BIG = "func Big() int { return 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9 + 10 + 11 + 12 }"
LEXER = files_of("""
    --- go.mod
    module example.com/shop

    go 1.21
    --- p/lex.go
    package p

    type item struct {
    \tat   Place
    \ttext string
    }

    func lex(text string) item { return item{at: Place{1}, text: text + errEmpty{}.Error()} }

    func (p Place) next() Place { return Place{p.Line + 1} }

    func (r *reader) skip() {}
    --- p/read.go
    package p

    import "strings"

    // Place is a line.
    type Place struct{ Line int }

    type (
    \t// errEmpty has no text.
    \terrEmpty struct{}
    \treader   struct{ at int }
    )

    func (errEmpty) Error() string { return strings.ToUpper("empty") }

    func Read() Place { return lex("").at.next() }
    --- main.go
    package main

    import "example.com/shop/p"

    var At p.Place = p.Read()

    func main() {}
    """)


def test_what_a_go_file_needs_goes_along_and_the_members_that_cross_are_exported(bridge, project):
    require("gopls")
    tools = bridge(LEXER)
    assert moved(tools, "p/lex.go", "lexer/") == snapshot("""\
--- lexer/lex.go
package lexer

import "strings"

type item struct {
	At   Place
	text string
}

func Lex(text string) item { return item{At: Place{1}, text: text + errEmpty{}.Error()} }

func (p Place) Next() Place { return Place{p.Line + 1} }

// Place is a line.
type Place struct{ Line int }

// errEmpty has no text.
type errEmpty struct{}

func (errEmpty) Error() string { return strings.ToUpper("empty") }
--- p/read.go
package p

import (
	"example.com/shop/lexer"
)

type (
	reader struct{ at int }
)

func Read() Place { return lexer.Lex("").At.Next() }

func (r *reader) skip() {}

type Place = lexer.Place
""")
    moved(tools, "lexer/lex.go", "p/")
    assert b"lexer" not in b"".join(contents(project).values())


def test_an_exported_constant_that_goes_along_is_still_offered(bridge, project):
    tools = bridge(package("func Twice() int { return Base + Base }", "const Base = 1\n\nvar V = Twice()"))
    assert "const Base = q.Base" in moved(tools, "p/a.go", "q/")
    moved(tools, "q/a.go", "p/")
    assert b"".join(contents(project).values()).count(b"const Base") == 1


@pytest.mark.parametrize(
    ("moving", "staying", "left", "use"),
    [
        ("func Own() int { return Base() }", "func Base() int { return Big() }", "Own", "return q.Big()"),
        ("type Job int\n\nfunc (Job) Run() { Base(Job(Big())) }", "func Base(Job) {}", "Job", "Job(q.Big())"),
    ],
)
def test_a_part_of_a_file_stays_behind_where_that_avoids_a_cycle(bridge, project, moving, staying, left, use):
    tools = bridge(package(f"{moving}\n\n{BIG}", staying))
    assert f"left {left} behind in b.go" in change(tools, "move", "p/a.go", "q/").text
    rest = (project / "p/b.go").read_text()
    assert (f" {left}" in rest, use in rest, left in (project / "q/a.go").read_text()) == (True, True, False)
    moved(tools, "q/a.go", "p/")
    assert b"q." not in b"".join(contents(project).values())


def test_what_the_rest_uses_stays_behind_where_most_of_a_file_needs_the_rest(bridge):
    files = package("const Least = 1\n\n" + BIG.replace("1 + ", "Base() + "), "func Base() int { return Least }")
    assert "func Base() int { return Least }\n\nconst Least = 1\n--- q/a.go" in moved(bridge(files), "p/a.go", "q/")


def test_a_comment_s_full_stop_does_not_make_a_member_of_the_name_below(bridge):
    assert "q.Top" in moved(bridge(package("const (\n\t// The highest.\n\ttop = 1\n)", "var V = top")), "p/a.go", "q/")


def test_a_type_with_no_exported_field_is_not_taken_to_be_serialised(bridge):
    require("gopls")
    files = package("type E struct{ n int }", 'import "encoding/json"\n\nvar V = E{n: 1}\n\nvar _, _ = json.Marshal(1)')
    assert "q.E{N: 1}" in moved(bridge(files), "p/a.go", "q/")


def test_a_name_whose_capital_is_taken_gets_its_kind_too(bridge):
    require("gopls")
    files = package("type t struct{ n int }\n\nfunc (t) N() {}", "type T int\n\nvar v = t{n: 1}")
    assert "var v = q.TType{NField: 1}" in moved(bridge(files), "p/a.go", "q/")


def test_the_fields_of_a_literal_without_keys_are_exported(bridge):
    require("gopls")
    files = package("type Key struct{ name string }", 'var Keys = []Key{{"a"}}')
    assert "type Key struct{ Name string }" in moved(bridge(files), "p/a.go", "q/")


def test_a_method_of_an_interface_is_exported_with_the_types_that_have_it(bridge):
    require("gopls")
    files = package(
        "type Shape interface{ area() int }",
        "type dot int\n\nfunc (dot) area() int { return 0 }\n\nvar S Shape = dot(0)",
    )
    assert moved(bridge(files), "p/a.go", "q/").count("Area() int") == 2


@pytest.mark.parametrize(
    ("moving", "staying", "reason"),
    [
        ("type T int\n\nfunc (T) close() {}", "func F() { T(0).close() }", "must become `Close`"),
        ('type T struct {\n\tID  int `json:"id"`\n\tkey int\n}', "var V = T{key: 1}", "must become `Key`"),
        ("type T int\n\nfunc (T) m() {}", "func F(x any) { _ = x.(interface{ m() }) }", "p/b.go"),
        ("func init() { println() }", "func F() {}", "`init` on import"),
        ("var _ = F()", "var n int\n\nfunc F() int { n++; return n }", "`_` on import"),
        ("var A = F()", "var n int\n\nfunc F() int { n++; return n }", "`A` on import"),
        ("var A = N", "var N int\n\nfunc init() { N = 1 }", "`A` on import"),
        ("var N int\n\nfunc init() { N = 1 }", "var B = N", "`init` on import"),
        (f"var A = F()\n\n{BIG}", "var n, B = 0, F()\n\nfunc F() int { n++; return n + Big() }", "`A` on import"),
    ],
)
def test_a_go_file_that_would_behave_otherwise_is_held_back(bridge, moving, staying, reason):
    assert reason in blocked(bridge(package(moving, staying)), "p/a.go", "q/")


def test_a_user_of_the_moved_code_still_runs_the_init_that_stays(bridge, project):
    main = 'package main\n\nimport "example.com/shop/p"\n\nfunc main() { println(p.N) }\n'
    tools = bridge(package("var N int", "func init() { N = 1 }") | {"main.go": main})
    assert '_ "example.com/shop/p"' in moved(tools, "p/a.go", "q/")
    assert "_" not in moved(tools, "q/a.go", "p/")


def test_a_user_of_the_moved_code_still_gets_the_drivers_that_its_old_package_loads(bridge):
    main = 'package main\n\nimport "example.com/shop/p"\n\nfunc main() { println(p.N) }\n'
    files = package("var N int", 'import _ "image/png"') | {"main.go": main}
    assert '_ "example.com/shop/p"' in moved(bridge(files), "p/a.go", "q/")


@pytest.mark.parametrize(("to", "reason"), [("p/c.go", "`init` on import"), ("p/_a.go", "decides when")])
def test_a_name_that_changes_when_a_file_runs_holds_the_move_back(bridge, to, reason):
    assert reason in blocked(bridge(package(*["func init() { println() }"] * 2)), "p/a.go", to)


@pytest.mark.parametrize(("base", "is_written"), [("Base", True), ("base", False)])
def test_tests_that_alone_would_close_a_cycle_leave_the_package(bridge, project, home, base, is_written):
    configure(home, False)
    files = package("func A() int { return Base() + 1 }", "func Base() int { return 1 }\n\nvar base = Base")
    files["p/all_test.go"] = f"package p\n\nvar got = A() + {base}() + helper\n"
    files["p/helper_test.go"] = "package p\n\nconst helper = 1\n"
    if not is_written:
        with pytest.raises(BridgeError, match="import cycle"):
            change(bridge(files), "move", "p/a.go", "q/a.go")
        return
    assert "put all_test.go, helper_test.go in package p_test" in change(bridge(files), "move", "p/a.go", "q/a.go").text
    assert (project / "p/helper_test.go").read_text().startswith("package p_test\n")
    assert (project / "p/all_test.go").read_text() == snapshot("""\
package p_test

import (
	"example.com/shop/p"
	"example.com/shop/q"
)

var got = q.A() + p.Base() + helper
""")


COUNTER = "type ids struct{ n int }\n\nfunc (c *ids) take() int { c.n++; return c.n }\n\nvar all ids\n\n"
TABLE = """import "sync"

var all = map[string]int{}
var mutex sync.Mutex

const first = "a"

func add(key string, n int) { mutex.Lock(); defer mutex.Unlock(); all[key] = n }
func setMode(n int) { add("mode", n) }

"""


@pytest.mark.parametrize(
    ("moving", "staying", "matters"),
    [
        ("var a int\n\nfunc init() { a = 1 }", 'import "time"\n\nvar b any\n\nfunc init() { b = time.Now() }', False),
        ("var a int\n\nfunc init() { set() }", "func set() { a = 1 }\n\nfunc init() { _ = a }", True),
        ('func init() { add("a", 1) }', TABLE + 'func init() { add("b", 2) }', False),
        ('func init() { add("a", 1) }', TABLE + "func init() { all[first] = 2 }", True),
        ("func init() { setMode(1) }", TABLE + "func init() { setMode(2) }", True),
        ('func init() { add("a", 1) }', TABLE + 'func init() { add("b", len(all)) }', True),
        ("var a = all.take()", COUNTER + "var b = all.take()", True),
        ("var a = all.take()", COUNTER + "var b = func() int { return all.take() }", False),
        ("var a = all.take()", f'import "sync"\n\n{COUNTER}var b = sync.OnceFunc(func() {{ all.take() }})', False),
        (
            "var a = b()",
            f'import "sync"\n\n{COUNTER}var b, c = sync.OnceValue(func() int {{ return all.take() }}), all.n',
            True,
        ),
        ('import "os"\n\nvar a = os.Args', 'import "fmt"\n\nvar _, _ = fmt.Print(a)', False),
        ("var a = 1", COUNTER + "var b = all.take() + a\n\nvar c = all.take()", True),
        ("var a = all.take()", COUNTER.replace("c.n++; ", "") + "var b = all.take()", False),
        ('import "flag"\n\nvar a = flag.Bool("a", true, "")', 'import "os"\n\nvar b = os.Getenv("B")', False),
        ('import "os"\n\nvar a = os.Stderr', 'import "log"\n\nvar _ any = (*log.Logger)(nil)', False),
        ('import "os"\n\nvar a = os.Setenv("B", "")', 'import "os"\n\nvar b = os.Getenv("B")', True),
        ('import "example.com/shop/r"\n\nvar a = r.Key()', 'import "example.com/shop/r"\n\nvar b = r.Key()', True),
    ],
)
def test_a_file_passes_another_unless_one_changes_what_the_other_sees_as_they_are_set_up(
    bridge, home, moving, staying, matters
):
    configure(home, False)
    files = package(moving, staying) | {"r/r.go": "package r\n\nvar n int\n\nfunc Key() int { n++; return n }\n"}
    assert ("on import" in change(bridge(files), "move", "p/a.go", "p/c.go").text) == matters


def test_the_twins_of_a_file_for_other_builds_go_along_with_those_that_they_need(bridge, project):
    files = package("func F() bool { return check() }", "") | {
        "p/check_windows.go": "package p\n\nfunc check() bool { return false }\n",
        "p/check.go": "//go:build !windows\n\npackage p\n\nfunc check() bool { return isOpen }\n",
        "p/open_linux.go": "package p\n\nconst isOpen = true\n",
        "p/open.go": "//go:build !linux\n\npackage p\n\nconst isOpen = false\n",
    }
    written = moved(tools := bridge(files), "p/check_windows.go", "q/")
    assert (written.count("--- q/"), written.count("func Check()"), "q.Check()" in written) == (4, 2, True)
    moved(tools, "q/open.go", "r/")
    assert sorted(one.name for one in (project / "r").iterdir()) == ["open.go", "open_linux.go"]


def test_a_built_in_that_the_new_package_redefines_is_refused(bridge):
    files = package("var N = max(1, 2)", "var M int") | {"q/q.go": "package q\n\nfunc max(a, b int) int { return 0 }\n"}
    with pytest.raises(BridgeError, match="built-in max"):
        change(bridge(files), "move", "p/a.go", "q/")


def test_init_moves_where_the_old_package_imports_the_new_one(bridge):
    files = package("var n int\n\nfunc init() { n = 1 }", "func F() int { return n }")
    assert "return q.N" in moved(bridge(files), "p/a.go", "q/")


def test_a_test_that_expects_a_type_after_its_old_package_holds_the_move_back(bridge):
    files = package("type T int", "type U int") | {"p/b_test.go": 'package p\n\nconst want = "p.T"\n'}
    assert "p/b_test.go:3 expects `T`" in blocked(bridge(files), "p/a.go", "q/")


@pytest.mark.parametrize(("target", "to"), [("p/a.go", "q/"), ("p", "q")])
def test_so_does_one_that_expects_the_runtime_s_name_for_a_function(bridge, target, to):
    files = package("func F() {}", 'import "runtime"\n\nvar Of = runtime.FuncForPC(0)')
    assert "expects `F`" in blocked(bridge(files | {"p/b_test.go": 'package p\n\nconst want = "p.F"\n'}), target, to)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("p/testdata/want", "p.T{}\n"),
        ("p/x_test.go", "package p_test\n\ntype T int\n\nfunc Example() {\n\t// Output: p_test.T\n}\n"),
    ],
)
def test_a_package_keeps_the_name_that_a_test_s_data_or_an_example_s_output_expects(bridge, project, path, text):
    main = 'package main\n\nimport "example.com/shop/p"\n\nvar V p.T\n\nfunc main() {}\n'
    tools = bridge(package("type T int", "type U int") | {path: text, "main.go": main})
    written = moved(tools, "p", "q")
    assert 'import p "example.com/shop/q"' in written
    assert "--- q/a.go\npackage p\n" in written
    moved(tools, "q", "p")
    assert (project / "main.go").read_text() == main


def test_expected_output_in_columns_holds_back_a_path_of_another_length(bridge):
    tools = bridge(package("type T int", "") | {"p/testdata/want": "example.com/shop/p: 1\nother:              2\n"})
    assert "p/testdata/want:1 is lined up" in blocked(tools, "p", "qq")
    moved(tools, "p", "q")


def test_main_does_not_leave_the_rest_of_its_program(bridge):
    files = {"go.mod": GO["go.mod"], "a.go": "package main\n\nfunc main() {}\n", "b.go": "package main\n\nvar n int\n"}
    with pytest.raises(BridgeError, match="without `main`"):
        change(bridge(files), "move", "a.go", "cmd/")


def test_a_program_in_a_string_follows_its_package(bridge):
    program = 'const prog = `package main\nimport "example.com/shop/p"\nfunc main() { p.F() }`'
    written = moved(bridge(package("func F() {}", program)), "p", "q")
    assert 'import "example.com/shop/q"\nfunc main() { p.F() }' in written
    assert "--- q/a.go\npackage p\n" in written


def test_a_file_does_not_leave_its_assembly(bridge):
    with pytest.raises(BridgeError, match=r"built together with a_arm64\.s"):
        change(bridge(package("func F()", "") | {"p/a_arm64.s": "TEXT ·F(SB),0,$0\n"}), "move", "p/a.go", "q/")


def test_a_path_and_a_qualified_name_change_on_one_line(bridge):
    files = GO | {"cart/own.go": 'package cart\n\nvar rate, file = Tax(1), "tax.go"\n'}
    assert 'var rate, file = tax.Tax(1), "tax/tax.go"' in moved(bridge(files), "cart/tax.go", "cart/tax/tax.go")
