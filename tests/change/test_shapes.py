"""Members of types that fit each other by their shape. `«old¦new»` is rewritten text."""

import pytest

from pi_code_bridge.features.change import shapes
from support.servers import require
from support.versions import versions

STRICT = '--- tsconfig.json\n{"compilerOptions": {"strict": true}}\n--- m.ts\n'
GO = "--- go.mod\nmodule m\n\ngo 1.21\n--- m.go\npackage m\n"


@pytest.fixture
def change(bridge, project):
    """Checks the files against the marked text, and gives the answer."""

    def run(text, operation, target, to, *values):
        before, after = versions(text)
        answer = bridge(before).tool("code_change", operation=operation, target=target, to=to, values=list(values))
        assert {path: (project / path).read_text() for path in after} == after, answer.text
        return answer.text

    return run


def test_the_compiler_tells_whose_member_a_mapped_type_has(change):
    text = """export class Lexer { «hr¦rule»() { return 1 } }
declare const patterns: Record<"hr" | "br", RegExp>
declare const lazy: { [K in keyof Lexer as `${K}`]: () => number }
patterns.hr.test("a")
lazy.«hr¦rule»()
"""
    change(STRICT + text, "rename", "Lexer.hr", "rule")


def test_a_use_that_the_compiler_does_not_check_stays_in_doubt(change):
    text = "export class Lexer { hr() { return 1 } }\ndeclare const loose: any\nloose.hr()\n"
    assert "1 use could not be tied" in change(STRICT + text, "rename", "Lexer.hr", "rule")


def test_a_literal_s_key_is_renamed_if_the_literal_is_given_for_the_type(change):
    text = """export interface Options { «depth¦levels»?: number; name: string }
declare function use(options: Options): void
const depth = 1
const mine = { «depth¦levels»: 3, name: "a" }
const short = { «depth¦levels: depth», name: "b" }
const apart = { depth }
use(mine); use(short)
export const sum = mine.«depth¦levels» + apart.depth + depth
"""
    change(STRICT + text, "rename", "Options.depth", "levels")


def test_a_type_that_values_pass_through_is_renamed_with_it(change):
    text = """export interface Made { «depth¦levels»: number; name: string }
function use(one: { «depth¦levels»?: number; name: string }, other: { depth: number }) {
  const { «depth¦levels»: own } = one
  return (one.«depth¦levels» ?? 0) + other.depth
}
export function run(made: Made) { return use(made, { depth: 1 }) }
"""
    change(STRICT + text, "rename", "Made.depth", "levels")


def test_a_key_that_goes_to_some_other_type_stays_in_doubt(change):
    text = """export interface Options { depth?: number }
declare function count(all: Record<string, number>): void
const mine = { depth: 3 }
count(mine)
"""
    assert "1 use could not be tied" in change(STRICT + text, "rename", "Options.depth", "levels")


def test_the_methods_that_one_call_on_a_union_runs_change_together(change):
    text = """export class Html { a = 1; image(«¦n: number, »s: string) {} }
export class Text { b = 1; image(«¦n: number, »s: string) {} }
export class Apart { image(s: string) {} }
export function show(one: Html | Text) { one.image(«¦0, »"x") }
"""
    change(STRICT + text, "signature", "Text.image", "n: number, s: string", "n=0")


def test_a_signature_changes_in_a_written_out_type_that_its_own_passes_for(change):
    text = """export class A { m(«a: number, b: number¦b: number, a: number») { return a } }
function use(x: { m(«a: number, b: number¦b: number, a: number»): number }) { return x.m(«1, 2¦2, 1») }
use(new A())
"""
    assert change(STRICT + text, "signature", "A.m", "b: number, a: number").startswith("written")


def test_a_signature_changes_in_a_class_that_its_objects_are_seen_to_pass_for(change):
    text = """export class A { m(«a: number, b: number¦b: number, a: number») { return a } }
class B { m(«a: number, b: number¦b: number, a: number») { return b } }
function use(x: B) { return x.m(«1, 2¦2, 1») }
use(new A())
"""
    assert "B.m changed with it" in change(STRICT + text, "signature", "A.m", "b: number, a: number")


def test_a_signature_is_held_back_if_the_type_passes_for_one_that_does_not_change(change):
    text = """export class A { m(a: number, b: number) { return a } }
class B { m(a: number, b: number) { return b } }
function use(x: B) { return x.m(1, 2) }
Promise.resolve(new A()).then(use)
"""
    assert "stands for another" in change(STRICT + text, "signature", "A.m", "b: number, a: number")


@pytest.mark.parametrize(("operation", "to"), [("rename", "size"), ("signature", "b, a")])
def test_another_class_that_passes_for_a_written_out_type_elsewhere_holds_a_change_back(change, operation, to):
    text = """import { show } from "./show"
export class Square { area(a: number, b: number) { return a } }
show(new Square())
--- show.ts
export function show(one: { area(a: number, b: number): number }) { return one.area(1, 2) }
--- circle.ts
export class Circle { area(a: number, b: number) { return b } }
--- handlers.ts
export { show as handle } from "./show"
--- main.ts
import { Circle } from "./circle"
import { handle } from "./handlers"
handle(new Circle())
"""
    answer = change(STRICT + text, operation, "Square.area", to)
    assert answer.startswith("not written")
    assert "main.ts" in answer


@pytest.mark.parametrize(
    ("code", "target", "reason"),
    [
        ("func ask(x any) { _ = x.(interface{ Flush() }) }", "T.Flush", "could not be tied"),
        ('import "net/http"\nvar _ http.Handler', "T.Flush", "an interface of http"),
        ('const page = "{{.Flush}}"', "T.Flush", "run as code"),
        ('type P struct{}\n--- m_test.go\npackage m\nconst want = "m.P"', "m.go:P", "could not be tied"),
        (
            'type P struct{ x int }\n--- m_test.go\npackage m\nconst f, want = "%+v", "{x:1}"',
            "P.x",
            "could not be tied",
        ),
    ],
)
def test_what_go_finds_at_run_time_holds_a_rename_back(change, code, target, reason):
    require("gopls")
    text = f"{GO}{code}\n--- t.go\npackage m\ntype T struct{{}}\nfunc (T) Flush() {{}}\n"
    assert reason in change(text, "rename", target, "Other")


def test_an_unexported_method_of_another_go_package_is_another_method(change):
    text = """type I interface{ «filter¦keep»() }
type T struct{}
func (T) «filter¦keep»() {}
--- other/other.go
package other
type U struct{}
func (U) filter() {}
"""
    require("gopls")
    assert change(GO + text, "rename", "T.filter", "keep").startswith("written")


def test_a_literal_that_is_cast_may_be_of_the_type(change):
    value = "Object.assign({}, { go() { return 1 } }) as unknown as Job"
    text = f"interface Job {{ go(): number }}\nexport const make = (): Job => {value}\nmake().go()\n"
    assert "possible (1)" in change(STRICT + text, "rename", "Job.go", "run")


@pytest.mark.parametrize("target", ["Job.go", "Worker.go"])
def test_a_class_whose_object_is_cast_may_be_of_the_type(change, target):
    text = "interface Job { go(): 1; stop(): 1 }\nclass Worker { go() {} }\n"
    text += "export const make = (): Job => new Worker() as any\nmake().go()\n"
    assert "possible (1)" in change(STRICT + text, "rename", target, "run")


def test_files_past_the_limit_are_a_gap_though_they_name_no_type(change, monkeypatch):
    monkeypatch.setattr(shapes, "MAX_DEPENDENTS", 2)
    text = "export class A { m() {} }\nexport class B { m() {} }\nexport const make = () => new A()\n"
    users = "".join(f'--- u{n}.ts\nimport {{ make }} from "./m"\nmake()\n' for n in range(3))
    assert "only 2 were tried" in change(STRICT + text + users, "rename", "A.m", "size")


def test_a_function_that_a_constructor_assigns_is_its_declared_field(change):
    text = """export class Job {
  «run¦start»: () => number
  constructor() { this.«run¦start» = () => 1 }
}
new Job().«run¦start»()
"""
    change(STRICT + text, "rename", "m.ts:3:24", "start")


def test_the_calls_of_a_bound_method_are_not_a_namesake_s(change):
    text = """class Cart { add(«¦extra: number, »a: string) { return a } }
const cart = new Cart()
export const add = cart.add.bind(cart)
add(«¦0, »"a")
"""
    change(STRICT + text, "signature", "Cart.add", "(extra: number, a: string)", "extra=0")


def test_a_go_call_with_type_arguments_that_reads_as_a_conversion(change):
    require("gopls")
    text = """func New[K any](«¦extra int, »size int) int { return size }

var a, b = New[string](«¦0, »1), New[int](«¦0, »len("a"))
"""
    change(GO + text, "signature", "New", "(extra int, size int)", "extra=0")


def test_a_go_method_changes_with_an_interface_that_embeds_a_library_s(change):
    require("gopls")
    text = """import "net/http"

type Wrapper interface {
	http.ResponseWriter
	«Status¦Code»() int
}

type basic struct{ http.ResponseWriter }

func (b *basic) «Status¦Code»() int { return 1 }

var status = Wrapper(&basic{}).«Status¦Code»()
"""
    change(GO + text, "rename", "Wrapper.Status", "Code")


def test_a_cast_in_a_later_statement_hides_no_class(change):
    text = """export class Job {
  static «make¦build»() { return new Job() }
}
export class Other { make() { return Job.«make¦build»() } }
export const loose = String(1) as unknown
"""
    change(STRICT + text, "rename", "Job.make", "build")


def test_a_static_method_is_followed_into_a_variable(change):
    text = """class Job { static make(«¦extra: number, »a: string) { return a } }
export const make = Job.make
make(«¦0, »"a")
"""
    change(STRICT + text, "signature", "Job.make", "(extra: number, a: string)", "extra=0")


@pytest.mark.parametrize("target", ["Options.depth", "Given.depth"])
@pytest.mark.parametrize("member", ["«depth¦levels» = 1", "constructor(public «depth¦levels» = 1) {}"])
def test_a_type_whose_members_are_all_optional_goes_only_with_those_that_are_given_for_it(change, target, member):
    text = f"""export interface Options {{ «depth¦levels»?: number; name?: string }}
export interface Limits {{ depth?: number }}
export class Given {{ name = "a"; {member} }}
export class Apart {{ depth() {{}} }}
export const options: Options = new Given()
"""
    assert change(STRICT + text, "rename", target, "levels").startswith("written")


def test_a_member_goes_with_what_its_declaration_file_puts_on_a_base(change):
    text = """import Cart = require("./cart")
new Cart().«total¦sum»()
--- cart.js
class Cart { «total¦sum»() {} }
module.exports = Cart
--- cart.d.ts
declare class Cart_ { «total¦sum»(): void }
declare class Cart extends Cart_ {}
export = Cart
"""
    assert change(STRICT + text, "rename", "cart.js:Cart.total", "sum").startswith("written")


@pytest.mark.parametrize(
    ("member", "call", "is_written"),
    [
        ("size", '(cart: Cart, key: "add" | "drop") => cart[key]()', True),
        ("size", '(cart: Cart, key: "add" | Other) => cart[key]()', False),
        ("size", "(cart: Cart, key: string) => cart[key]()", False),
        ("static size", "(cart: Cart, key: string) => cart[key]()", True),
        ("static size", "(key: string) => Cart[key]()", False),
    ],
)
def test_a_computed_call_holds_back_only_the_methods_that_it_can_reach(bridge, member, call, is_written):
    tools = bridge(
        {"m.ts": f"export class Cart {{ {member}() {{}} add() {{}} drop() {{}} }}\nexport const run = {call}\n"}
    )
    assert (
        tools.tool("code_change", operation="rename", target="Cart.size", to="count").details["written"] == is_written
    )


def test_a_go_test_s_message_that_is_no_printed_struct_holds_nothing_back(change):
    require("gopls")
    text = 'type P struct{ «x¦y» int }\n--- m_test.go\npackage m\nconst f, a, b = "%+v", "bad x:", "{got x:%d}"\n'
    assert change(GO + text, "rename", "P.x", "y").startswith("written")


def test_a_class_s_field_that_holds_a_function_keeps_its_name(change):
    text = "function «parse¦read»() {}\nexport class Rule { static parse = «parse¦read» }\nRule.parse()\n"
    assert change(STRICT + text, "rename", "m.ts:1:10", "read").startswith("written")


def test_a_field_is_held_back_if_it_is_stored_as_a_base_s(change):
    text = """interface Options { start: number; size: number }
export interface Parsed extends Options { start: 1 }
export const names = (options: Options) => Object.keys(options)
"""
    assert "stored under its name" in change(STRICT + text, "rename", "Parsed.start", "first")


CART = """--- cart.js
function Cart() { this.«size¦count» = 1 }
Cart.prototype.more = function () { return this.«size¦count» + 1 }
new Cart().«size¦count»
"""


@pytest.mark.parametrize("target", ["Cart.size", "cart.js:1:24", "Big.size"])
def test_a_field_of_a_constructor_function_changes_with_that_of_a_class_which_extends_it(change, target):
    text = CART + "class Big extends Cart { constructor() { super(); this.«size¦count» = 5 } }\n"
    assert change(text, "rename", target, "count").startswith("written")


@pytest.mark.parametrize(
    "heir",
    [
        "function Big() { this.size = 5 }\nBig.prototype = Object.create(Cart.prototype)\n",
        "function Big() { Cart.call(this) }\nBig.prototype.less = function () { return this.size - 1 }\n",
    ],
)
def test_a_constructor_function_that_may_extend_another_leaves_a_doubt(bridge, heir):
    tools = bridge(versions(CART + heir)[0])
    assert (
        "1 use could not be tied" in tools.tool("code_change", operation="rename", target="Cart.size", to="count").text
    )


@pytest.mark.parametrize(
    ("target", "given"),
    [
        ("Options.tax", "const all = { tax: () => 1 }"),
        ("Options.tax", "const all = { 'tax': 1 }"),
        ("Options.tax", "const all = {}\nall.tax = () => 1"),
        ("Options.tax", "class All { tax = () => 1 }"),
        ("Cart.levy", "const all = { levy() {} }"),
        ("Cart.levy", "const mixin = (Base) => class extends Base { levy() {} }"),
    ],
)
def test_what_an_unchecked_script_may_give_for_a_member_is_in_doubt(change, target, given):
    text = "export type Options = { tax?: () => number }\nexport class Cart { levy() {} }\n"
    answer = change(f"{STRICT}{text}--- m.test.js\nimport {{ Cart }} from './m'\n{given}\n", "rename", target, "duty")
    assert "1 use could not be tied" in answer


def test_a_typed_mixin_may_override_a_method(change):
    text = """export class Cart { levy(a: number, b: number) {} }
export const mixin = <T extends new (...a: any[]) => object>(Base: T) => class extends Base { levy(a = 0, b = 0) {} }
"""
    assert "1 use could not be tied" in change(STRICT + text, "signature", "Cart.levy", "2, 1")


def test_a_minified_bundle_leaves_no_doubt(change):
    text = f"export class Cart {{ «add¦put»() {{}} }}\n--- docs/main.js\n{'list.add(1);' * 400}\n"
    assert change(STRICT + text, "rename", "Cart.add", "put").startswith("written")


def test_a_go_field_is_no_method_of_an_interface(change):
    require("gopls")
    text = """type Schedule interface{ «Next¦After»() int }
type Entry struct{ Next int }

func due(e Entry, s Schedule) bool { return e.Next > s.«Next¦After»() }
"""
    assert change(GO + text, "rename", "Schedule.Next", "After").startswith("written")


def test_the_compiler_tells_which_strings_and_keys_behind_casts_are_the_member(change):
    text = """export type Cart = { id: 1 } & { «net_size¦n»: number }
declare function read(cart: Cart, key: keyof Cart): Cart["«net_size¦n»"]
read({ «net_size¦n»: 1 } as any, "«net_size¦n»")
read({ «net_size¦n»: 1 } as unknown as Cart, "id")
export let rest: Omit<Cart, "id" | "«net_size¦n»">
class Stock { #net_size = 1; get «net_size¦n»() { return this.#net_size } id = 1 as const }
export const stock: Cart = new Stock()
"""
    assert change(STRICT + text, "rename", "Cart.net_size", "n").startswith("written")


@pytest.mark.parametrize(
    ("member", "code", "reason"),
    [
        ("tax", "const fake: any = { tax: () => 1 }", "possible"),
        ("tax", "class Fake { tax(a) {} }\nconst fake: any = new Fake()", "possible"),
        ("tax", "(null as { tax(): void }).tax()", "possible"),
        ("size", "const get = (key: string) => make()[key as keyof Cart]\nget('size')", "possible"),
        ("size", "save(make())", "serialised"),
        ("size", "function send(carts: Cart[]) { log({ carts }) }", "serialised"),
    ],
)
def test_what_gets_past_the_compiler_holds_a_rename_back(serverless, member, code, reason):
    files = {
        "cart.ts": "export class Cart { size = 1; tax() { return this.size } }\nexport const make = () => new Cart()\n",
        "io.ts": "export function save(x: any) { JSON.stringify(x) }\nexport function log(x: unknown) { save(x) }\n",
        "m.ts": f"import {{ Cart, make }} from './cart'\nimport {{ log, save }} from './io';\n{code}\n",
    }
    assert reason in serverless(files).tool("code_change", operation="rename", target=f"Cart.{member}", to="n").text


def test_a_function_under_a_literal_s_key_changes_with_the_member(change):
    text = """export interface Store { save(«a: number, b: string¦b: string, a: number»): void }
function saveCart(«a: number, b: string¦b: string, a: number») {}
function save(«x: number, y: string¦y: string, x: number») {}
export const one: Store = { save: saveCart }, two: Store = { save }
one.save(«1, "a"¦"a", 1»); saveCart(«2, "b"¦"b", 2»)
"""
    change(STRICT + text, "signature", "saveCart", "2, 1")


def test_a_function_that_implements_two_members_is_handed_on(change):
    text = """export interface Store { save(a: number, b: number): void }
interface Vault { keep(a: number, b: number): void }
function saveCart(a: number, b: number) {}
export const one: Store = { save: saveCart }, two: Vault = { keep: saveCart }
"""
    assert "handed on" in change(STRICT + text, "signature", "Store.save", "2, 1")


def test_a_key_that_a_test_expects_has_the_type_of_what_it_is_compared_with(change):
    text = """export interface Token { «depth¦levels»: number }
declare const scan: () => Token[], dive: () => { depth: string }, expect: any, assert: any
expect(scan()).toEqual([{ «depth¦levels»: 1 }])
assert.deepStrictEqual(scan()[0], { «depth¦levels»: 1 })
expect(dive()).toEqual({ depth: "a" })
"""
    change(STRICT + text, "rename", "Token.depth", "levels")


def test_a_record_with_the_method_s_name_holds_its_signature(change):
    text = """export class Store { put(a: number, b: number) {} }
export const one: Record<"put", (a: number, b: number) => void> = new Store()
"""
    assert "stands for another" in change(STRICT + text, "signature", "Store.put", "2, 1")


def test_a_member_that_is_ruled_out_needs_no_parameters(change):
    text = """export interface Leaf { show(«¦n: number, »s: string): void }
export interface Branch { show?: never }
export function run(one: Leaf | Branch) { one.show?.(«¦0, »"a") }
"""
    change(STRICT + text, "signature", "Leaf.show", "n: number, s: string", "n=0")


LIBRARY = """--- node_modules/dom/index.d.ts
export class Builder { onopen(tag: string, depth: number): void; onend(): void }
export function send(options: { url: string; retries?: number }): void
"""
HANDLER = """import { Builder, send } from "dom"
export interface Handler { onopen(tag: string, depth: number): void; onend(): void; %s(): void }
function parse(handler: Partial<Handler>) { handler.onopen?.("a", 1); handler.%s?.() }
parse(new Builder())
export class Job { url = ""; retries = 1; start() { send(this) } }
"""


@pytest.mark.parametrize(
    ("operation", "target", "to"),
    [
        ("rename", "Handler.onopen", "onstart"),
        ("signature", "Handler.onopen", "tag"),
        ("rename", "Job.retries", "tries"),
    ],
)
def test_a_library_s_type_keeps_a_member_that_is_optional_where_they_meet(change, operation, target, to):
    assert "stands for another" in change(LIBRARY + STRICT + HANDLER % ("ontext", "ontext"), operation, target, to)


def test_a_member_that_the_library_s_type_lacks_is_renamed(change):
    change(LIBRARY + STRICT + HANDLER % (("«ontext¦ondata»",) * 2), "rename", "Handler.ontext", "ondata")


def test_a_proxy_that_makes_up_its_members_holds_those_of_the_type_that_it_stands_for(change):
    text = """export interface Handler { ontext(): void }
export const run = (handler: Handler) => handler.ontext()
export function recorder(log: unknown[]) {
  return new Proxy(
    {},
    { get: (_, name) => () => log.push(name) },
  ) as Handler
}
"""
    assert "a proxy may stand" in change(STRICT + text, "rename", "Handler.ontext", "ondata")


def test_a_use_through_an_installed_release_of_the_project_is_one_of_its_own(change):
    text = """--- package.json
{"name": "carts", "types": "./dist/index.d.ts"}
--- node_modules/carts/index.d.ts
export declare class Cart { total(): number }
--- src/index.ts
export class Cart { total() { return 1 } }
"""
    user = 'import { Cart } from "carts"\nnew Cart().total()\n'
    assert "m.ts" in change(text + STRICT + user, "rename", "src/index.ts:Cart.total", "amount")


def test_a_compiled_copy_that_nothing_imports_is_left_alone(change):
    text = """export class Cart { «total¦amount»() { return 1 } }
--- samples/input.js
import { round } from "maths"
export class Cart { total() { return round(1) } }
export const sum = (one) => one.total()
"""
    change(STRICT + text, "rename", "m.ts:Cart.total", "amount")


def test_an_object_that_gains_a_property_is_no_set_of_options(change):
    text = 'export class Cart { «size¦count» = 1; constructor() { Object.defineProperty(this, "id", { value: 1 }) } }\n'
    change(STRICT + text, "rename", "Cart.size", "count")


def test_node_constructs_no_subclass_of_a_stream(change):
    text = """import { Writable } from "stream"
export class Sink extends Writable { constructor(«¦size: number») { super() } }
new Sink(«¦1»)
--- node_modules/stream/index.d.ts
export class Writable { constructor() }
"""
    change(STRICT + text, "signature", "Sink", "size: number", "size=1")


def test_a_required_class_has_the_members_that_its_declaration_leaves_out(change):
    text = """--- cart.js
class Cart {}
Cart.«register¦enrol» = (one) => one
module.exports = Cart
--- cart.d.ts
declare class Cart {}
export = Cart
--- main.js
const Cart = require("./cart")
Cart.«register¦enrol»(1)
"""
    change(text, "rename", "Cart.register", "enrol")


def test_defaults_that_are_spread_under_options_are_renamed(change):
    text = """export interface Options { «size¦count»?: number }
const defaults = { «size¦count»: 3 }
export const filled = (given: Options): Required<Options> => ({ ...defaults, ...given })
"""
    change(STRICT + text, "rename", "Options.size", "count")


def test_a_result_that_is_given_for_two_types_ties_them(change):
    text = """export interface Range { «end¦stop»: number; start: number }
function scan(end = 1) { return { start: 0, «end¦stop: end», depth: 1 } }
declare function show(range: Range): void
const last = (one: { «end¦stop»: number; depth: number }) => one.«end¦stop»
const found = scan()
show(found); last(found)
"""
    change(STRICT + text, "rename", "Range.end", "stop")


def test_a_test_for_the_member_is_renamed_with_the_use_that_it_guards(change):
    text = """export interface Leaf { «text¦words»: string }
export const show = (one: Leaf | { size: 1 }) => ("«text¦words»" in one ? one.«text¦words» : "")
"""
    change(STRICT + text, "rename", "Leaf.text", "words")


def test_a_test_of_another_object_stays_in_doubt(change):
    text = """export interface Leaf { text: string }
export const show = (one: Leaf, other: object) => "text" in other && one.text
"""
    assert "could not be tied" in change(STRICT + text, "rename", "Leaf.text", "words")


def test_a_computed_member_is_called_through_a_cast(change):
    text = """export class Walker { onLeaf() {} go(name: keyof Walker) { this.onLeaf(); (this[name] as () => void)() } }
"""
    assert "read by name" in change(STRICT + text, "rename", "Walker.onLeaf", "atLeaf")


def test_a_computed_member_s_name_may_come_from_a_table(change):
    text = """declare const names: any, kinds: any
export class Walker { onLeaf() {} go() { (this as any)[names["first"][kinds[0]]]() } }
"""
    assert "read by name" in change(STRICT + text, "rename", "Walker.onLeaf", "atLeaf")


def test_a_proxy_of_another_type_holds_nothing(change):
    text = """export class Lexer { «scan¦read»() {} }
export function recorder(lexer: Lexer): { ontext(): void } { lexer.«scan¦read»(); return new Proxy({} as any, {}) }
"""
    change(STRICT + text, "rename", "Lexer.scan", "read")
