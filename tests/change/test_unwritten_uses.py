"""Uses that no search for the name finds. Each program is held back with the marked text, and written without it."""

import pytest

from support.refactors import change
from support.versions import versions

GO = "--- go.mod\nmodule a.test/m\n--- m.go\npackage m\n"
ARITH = 'import "net/rpc"\ntype Arith int\nfunc (Arith) Times(a, b *int) error { return nil }\n'
RPC = GO + ARITH + "func serve() { «rpc.Register(new(Arith))¦» }\n"
ENCODED = (
    GO
    + """import "encoding/json"
type R struct{ Sum int }
type Level int
type Page struct{ Name string; %s }
func send(page Page, value interface{}, body func() []byte) { %s }
"""
)
NAMED = "--- m.js\nclass Base { constructor() { %s } }\nexport class Sub extends Base {}\n"
SPAN = "--- m.js\nexport class Span { start = 1; go() { return this.start } }\n"
OPTIONS = '--- m.py\nclass Conf:\n    max_size: int = 0\nparser.add_argument("-m", "--max-size")\n'
RUN = '--- conf.py\ndef hook(a, b): ...\nhook(1, 2)\n--- m.py\nimport runpy\nrunpy.run_path("conf.py")«["hook"]¦»\n'
NAMESPACE = '--- ops.ts\nexport function inc(a, b) {}\n--- m.ts\nimport * as ops from "./ops"\n«(ops as any)[name]¦»\n'
GETTER = "--- A.java\nclass A { int getAge() { return 1; } }\n--- b.kt\nclass B(val age: Int)\n"
STRUCT = "--- m.c\ntypedef struct P { int a; int b; } Q;\nint all[] = {1, 2};\n"
TUPLE = "--- m.py\nimport pickle\nclass P(%s):\n    left: int\ndef save(p: P): return %s\n"
HELPERS = """--- util.py
def dump(value): return asdict(value)
def load(kind, text): return kind(**json.loads(text))
def show(*values): ...
--- m.py
from util import dump, load, show
from dataclasses import dataclass
@dataclass
class Item:
    price: int
"""
SEND = """--- http.ts
export function send(body: unknown) { JSON.stringify(body) }
export function get<T>(): T { return JSON.parse(text) }
export function show<T>(body?: unknown): T {}
--- m.ts
import { get, send, show } from "./http"
interface User { nick: 1 }
"""
STORE = """--- m.py
from typing import Protocol
class Store(Protocol):
    def load(self): ...
    def save(self): ...
def use(store: Store): store.load()
class Reader:
    def load(self): ...
«¦    def parse(self): ...»
"""
TEE = "--- m.py\nimport sys\nclass Tee:\n    def __init__(self): self.parts = []\nsys.stdout.parts\n"
MAIL = "--- mail.py\ndef send(to): ...\nsend(to=1)\n--- test_m.py\nfrom unittest import mock\nimport other\n"
LIMIT = "--- conf.py\nLIMIT = 1\ndef get(): return LIMIT\n--- m.py\nfrom unittest.mock import patch\nimport conf, os\n"
HOOK = "--- m.py\nclass Base:\n    def __init_subclass__(cls, kind):\n        %s\nclass Csv(Base, kind=1): ...\n"
SLOTS = '--- m.py\nclass V:\n    __slots__ = ("_patch",)\n    def __init__(self): self._patch = 1\n'
DIGITS = "--- m.js\nclass Style { digits = 1; show() { return this.digits } }\n"
RENAME, DELETE, SWAP = ("rename", "Other"), ("delete", None), ("signature", "2, 1")


@pytest.mark.parametrize(
    ("code", "target", "call"),
    [
        ("--- m.php\n<?php function fooBar() {} $FooBar = 1; «FooBar();¦»\n", "fooBar", RENAME),
        ("--- m.php\n<?php class A { function getAll() {} } «$a->getall();¦$a->getall;»\n", "A.getAll", DELETE),
        ("--- m.php\n<?php class Cart {} «new cart();¦cart();»\n", "Cart", RENAME),
        ("--- m.php\n<?php trait T { function hi() {} } class A { use T { «hi as yo;¦» } }\n", "T.hi", RENAME),
        (GETTER + "fun f(a: A, b: B) = «a¦b».age\n", "A.getAge", RENAME),
        (GETTER + "fun f(a: A) = a.apply { «println(age)¦» }\n", "A.getAge", DELETE),
        ('--- m.sh\ncmd_start() { :; }\n"«cmd¦do»_$1"\n', "cmd_start", RENAME),
        ('--- m.sh\nCOLOR_red=1\nv="COLOR_$1"\necho "${«!¦»v}"\n', "COLOR_red", DELETE),
        (STORE, "Reader.load", RENAME),
        (TEE + "«sys.stdout¦out» = Tee()\n", "Tee.parts", RENAME),
        (TEE + "with «redirect_stdout¦closing»(Tee()): ...\n", "Tee.parts", RENAME),
        (MAIL + "«mock.call¦other».send(to=1)\n", "send", RENAME),
        (MAIL + "«mock.call¦other».send(to=1)\n", "send.to", RENAME),
        (MAIL + "def test(m): m.send«.assert_called_with¦»(to=1)\n", "send.to", RENAME),
        (LIMIT + "patch.dict(«conf¦os».__dict__, LIMIT=5)\n", "LIMIT", RENAME),
        (LIMIT + "vars(«conf¦os»).update(LIMIT=5)\n", "LIMIT", RENAME),
        (LIMIT + "patch.dict(«conf¦os».__dict__, LIMIT=5)\n", "get", ("move", "new.py")),
        (HOOK % "«KINDS.setdefault(kind, cls.__doc__)¦cls.kind = kind»", "Csv", DELETE),
        (HOOK % "«note(kind, handler=cls)¦assert hasattr(cls, kind)»", "Csv", DELETE),
        ("--- m.py\n@dataclass\nclass P:\n    y: int = 2\n«astuple¦bool»(P())\n", "P.y", DELETE),
        ("--- m.js\nclass P { y = 2 }\n«Object.values¦Boolean»(new P())\n", "P.y", DELETE),
        ('--- m.js\nclass Oops extends «Error¦Object» { name = "" }\n', "Oops.name", RENAME),
        (DIGITS + '«new Intl.NumberFormat¦console.log»("en", new Style())\n', "Style.digits", RENAME),
        (DIGITS + 'import fs from "node:fs"\nconst s = new Style()\nfs.rm("a", {«...s¦»})\n', "Style.digits", RENAME),
        (
            "--- o.py\ndef f(a, b): ...\nf(1, 2)\n--- m.py\nimport o\n[«signature¦id»(g) for g in vars(o).values()]\n",
            "o.py:f",
            ("signature", "b, a"),
        ),
        (
            "--- m.py\nimport datetime as d\nclass Z(«d.tzinfo¦»):\n    def __init__(self, a=0, b=0): ...\n",
            "Z",
            ("signature", "self, b=0, a=0"),
        ),
        ("--- a.py\nN = 1\n--- m.py\nfrom a import N\nif N: «N¦k» = N + 1\n", "a.py:N", RENAME),
        ("--- a.py\nN = 1\n--- m.py\ndef f():\n    from a import N\n    «N¦k» = N + 1\n", "a.py:N", RENAME),
        (SLOTS + "    NAMES = [name«[1:]¦» for name in __slots__]\n", "V._patch", RENAME),
        (SLOTS + "    def row(self): return {«n: ¦»getattr(self, n) for n in self.__slots__}\n", "V._patch", RENAME),
        (
            "--- m.py\nimport lib\nclass A«(lib.Base)¦»:\n    def _hook(self, a, b): ...\n",
            "A._hook",
            ("signature", "self, b, a"),
        ),
        (
            "--- m.py\nclass P:\n    size: int\n    def asdict(self): return «asdict(self)¦self.inner.asdict()»\n",
            "P.size",
            RENAME,
        ),
        (RPC, "Arith.Times", RENAME),
        (RPC, "Arith", RENAME),
        (
            GO + 'import "reflect"\ntype E struct{ Home int }\nvar n = reflect.TypeOf(E{})«.NumField()¦»\n',
            "Home",
            RENAME,
        ),
        (GO + 'type E struct{ Age int `json:"«age¦-»"` }\n', "Age", DELETE),
        (GO + 'type P int\nfunc (P) Cut() {}\nvar page = "{{.«Cut¦Fit»}}"\n', "Cut", DELETE),
        (
            GO + 'import "a.test/m/web"\ntype R struct{ Sum int }\nfunc get() { r := R{}; web.«Send¦Show»(r) }\n'
            '--- web/w.go\npackage web\nimport "encoding/json"\n'
            "func Send(v any) { json.Marshal(v) }\nfunc Show(v any) {}\n",
            "Sum",
            RENAME,
        ),
        (
            GO + "type R struct{ Sum int }\nfunc Load() «any¦int» { return R{}.Sum }\n"
            '--- web/w.go\npackage web\nimport "encoding/json"\nvar b, _ = json.Marshal(m.Load())\n',
            "Sum",
            RENAME,
        ),
        (ENCODED % ("Items «[]R¦[]Level»", "json.Marshal(&Page{})"), "Sum", RENAME),
        (ENCODED % ("Data «any¦map[string]int»", "json.NewEncoder(nil).Encode(page)"), "Sum", RENAME),
        (ENCODED % ("«*R¦Next *Page»", "json.Unmarshal(body(), &page)"), "Sum", RENAME),
        (ENCODED % ("", "json.Marshal(«value¦page»)"), "Sum", RENAME),
        (NAMED % "this.kind = new.target.name«.toLowerCase()¦»", "Sub", RENAME),
        (NAMED % "«table[this.constructor.name]¦this.name = this.constructor.name»", "Sub", RENAME),
        (
            "--- c.js\nexport default class Cart { add(a, b) {} }\n"
            '--- m.test.js\nimport Cart from "./c.js"\nconst cart = new Cart()\n«cart[name](1, 2)¦»\n',
            "Cart.add",
            SWAP,
        ),
        (SPAN + '--- __snapshots__/m.test.js.snap\nSpan {\n  "«start¦end»": 1,\n}\n', "Span.start", RENAME),
        (SPAN + "--- test/cases.yaml\nspans:\n  - «start¦end»: 1\n", "Span.start", RENAME),
        (SPAN + '--- m.test.js\nexpect(x).«toMatchInlineSnapshot¦toBe»(`{\n  "start": 1,\n}`)\n', "Span.start", RENAME),
        (RUN, "hook", SWAP),
        (RUN, "hook", RENAME),
        ('--- a.py\nlevel = 1\nprint(level)\n--- b.py\nx = frame.«f_globals¦data».get("level")\n', "level", RENAME),
        ('--- m.py\ndef show(size): ...\nx = frame.«f_locals¦data»["size"]\n', "show.size", RENAME),
        (OPTIONS + "conf = Conf()\nparser.parse_args(«namespace=conf¦»)\n", "max_size", RENAME),
        (OPTIONS + "conf: Conf = «parser.parse_args()¦Conf()»\n", "max_size", RENAME),
        (
            "--- m.py\nclass Conf:\n    port = 1\n    def load(self, data):\n"
            "        for key in data: setattr(self, key, data[key])\n--- conf.yaml\n«port¦host»: 2\n",
            "port",
            RENAME,
        ),
        ("--- m.py\n@dataclass\nclass R:\n    size: int\nhead = «fields(R)¦R»\n", "size", RENAME),
        (TUPLE % ("«object¦NamedTuple»", "pickle.dumps(p)"), "left", RENAME),
        (TUPLE % ("NamedTuple", "«p._asdict()¦pickle.dumps(p)»"), "left", RENAME),
        (
            "--- m.py\nimport pickle\nclass S:\n    def __init__(self): self.proto = 1\n"
            "    def save(self, value): return pickle.dumps(«self¦value»)\n",
            "proto",
            RENAME,
        ),
        ('--- m.py\nclass W:\n    LAST = "LAST"\n    «order = ["LAST"]¦»\n', "LAST", RENAME),
        ('--- m.py\nclass V:\n    def on_go(self): ...\ngetattr(V(), "_".join(["«on¦at»", x]))\n', "on_go", DELETE),
        ('--- m.py\ndef _do_go(): ...\ngetattr(sys.modules[__name__], f"_«do¦at»_{x}")\n', "_do_go", RENAME),
        ('--- m.py\ndef _do_go(): ...\nglobals()["_«do¦at»_" + x]\n', "_do_go", DELETE),
        ("--- m.py\nclass V:\n    def go(self): ...\n    def on(self, x): «getattr(self, x)¦x»()\n", "go", DELETE),
        ("--- m.py\nimport xml\nclass T:\n    def start(self): ...\n«xml.Parser¦print»(T())\n", "start", DELETE),
        ("--- m.js\nconst sink = { write() {} }\n«new Writable(sink)¦sink.size»\n", "write", RENAME),
        ("--- m.js\n«new Proxy({}, { get() {} })¦module.exports = { get() {} }»\n", "get", DELETE),
        ("--- m.js\nclass S { start(a, b) {} }\n«new ReadableStream¦console.log»(new S())\n", "start", RENAME),
        ('--- m.js\nimport use from "lib"\nclass S { start(a, b) {} }\n«use¦String»(new S())\n', "start", SWAP),
        ("--- m.js\nclass E extends EventEmitter { off() { super.«off¦on»() } }\n", "off", DELETE),
        (HELPERS + "def run(): «dump¦show»(Item(1))\n", "price", RENAME),
        (HELPERS + 'def run(): «load¦show»(Item, "")\n', "price", RENAME),
        (SEND + "function f(u: User) { u.nick = 1; «send¦show»(u) }\n", "nick", RENAME),
        (SEND + "function f() { const u: User = «get¦show»<User>(); u.nick = 1 }\n", "nick", RENAME),
        (SEND + "const u = data as User\nfunction f(v: User) { v.nick«¦ = 1» }\n", "User.nick", RENAME),
        ("--- m.py\nclass T:\n    def up(self): ...\n«getattr(T(), word)¦T()»()\n", "up", DELETE),
        ("--- m.py\ndef up(): ...\nALL = {f«.__name__¦»: f for f in [up]}\n", "up", RENAME),
        (OPTIONS + "def go(max_size): ...\nrun = go\nrun(«**vars(args)¦1»)\n", "go.max_size", RENAME),
        (
            "--- m.py\nclass A:\n    def go(self, a): ...\nclass B(A):\n    «go¦to» = lambda self, a: a\n",
            "A.go.a",
            RENAME,
        ),
        (NAMESPACE, "inc", RENAME),
        (NAMESPACE, "inc", SWAP),
        ("--- m.ts\ninterface Q { page: 1 }\nconst f = (q: Q, r: R) => Object.entries(«q¦r»)\n", "page", RENAME),
        ('--- m.ts\nenum K { A = "a", B = "b" }\n«Object.values(K)¦K.B»\n', "K.A", DELETE),
        (STRUCT + "Q q = {«1, 2¦.a = 1»};\n", "P.b", DELETE),
        (STRUCT + "struct O { Q q; };\nstruct O o = {«{1, 2}¦0»};\n", "P.b", DELETE),
        (STRUCT + "void f(void) { Q q«¦, r» = «Q_INIT¦q»; }\n", "P.b", DELETE),
        (STRUCT + "void f(Q *q) { «fread(q, sizeof *q, 1, stdin)¦q->a = 1»; }\n", "P.b", DELETE),
        (STRUCT + "void f(void *v) { Q *q = (Q *)«v¦malloc(8)»; }\n", "P.b", DELETE),
        ("--- p.h\nstruct P { int a; int b; };\n--- m.cpp\nvoid f() { put(«{1, 2}¦1»); }\n", "P.b", DELETE),
    ],
)
def test_a_change_is_held_back_only_while_the_use_is_there(serverless, code, target, call):
    (with_it, without), (operation, to) = versions(code), call
    tools = serverless(with_it)
    held = change(tools, operation, target, to)
    assert not held.details["written"], held.text
    tools.write(without)
    answer = change(tools, operation, target, to)
    assert answer.details["written"], answer.text


@pytest.mark.parametrize(
    ("code", "call"),
    [
        (
            GO
            + "type «Cart¦Bag» int\n--- m_test.go\npackage m\nfunc Example«Cart¦Bag»_M() {}\nfunc ExampleCarts() {}\n",
            ("rename", "Cart", "Bag"),
        ),
        (
            GO + "func (Cart) «Sum¦All»() {}\n--- m_test.go\npackage m\nfunc ExampleCart_«Sum¦All»_empty() {}\n",
            ("rename", "Cart.Sum", "All"),
        ),
        (
            "--- m.py\nclass A:\n    def __init_subclass__(cls, «tag¦key»=0): ...\nclass B(A, «tag¦key»=1): ...\n",
            ("rename", "A.__init_subclass__.tag", "key"),
        ),
        (
            "--- m.py\nclass A:\n    def __init__(self): self.«row_cache¦rows» = 1\n"
            "    def has(self): return '«row_cache¦rows»' in self.__dict__ or vars(self).get('«row_cache¦rows»')\n"
            "    def __getstate__(self):\n        state = self.__dict__.copy()\n"
            "        del state['«row_cache¦rows»']\n",
            ("rename", "A.row_cache", "rows"),
        ),
        ("--- m.py\n«old¦top» = 1\ndef f(top=«old¦top»): return top\n", ("rename", "old", "top")),
        (
            "--- m.py\ndef «pset¦make»(): ...\ndef run(text): exec(text)\n"
            "class S:\n    def __repr__(self): return 'pset()'\n",
            ("rename", "pset", "make"),
        ),
        (
            "--- a.py\n«OLD¦NEW» = []\n--- m.py\nfrom a import «OLD¦NEW»\nOLD = «OLD¦NEW».copy()\nOLD.append(1)\n",
            ("rename", "a.py:OLD", "NEW"),
        ),
        (
            "--- a.py\ndef f(«a, b¦b, a»): ...\n--- m.py\ntry:\n    from a import f\n"
            "except ImportError:\n    f = None\nf(«1, 2¦2, 1»)\n",
            ("signature", "a.py:f", "b, a"),
        ),
        (
            "--- p/__init__.py\n--- p/a.py\ndef «old¦new»(): ...\n--- p/b.py\nfrom . a import «old¦new»\n",
            ("rename", "p/a.py:old", "new"),
        ),
        (
            "--- p/__init__.py\nfrom .a import «old¦new»\n--- p/a.py\ndef «old¦new»():\n"
            '    """\n    >>> p.«old¦new»()\n    >>> V().old()\n    """\nclass V:\n    def old(self): ...\n',
            ("rename", "p/a.py:1:5", "new"),
        ),
        (
            "--- m.py\nclass A:\n  class B:\n    def f(self): self.top = 1\n  def g(self): self.«old¦top» = 2\n",
            ("rename", "A.old", "top"),
        ),
        (
            "--- a.py\n«A¦B» = 1\n--- a-min.py\nfrom a import «A¦B»\n--- p/dist/b.py\nfrom a import «A¦B»\n",
            ("rename", "a.py:A", "B"),
        ),
        (
            "--- a.js\nfunction wrap(«a, b¦b, a») {}\nexports.run = wrap(«1, 2¦2, 1»)\n"
            '--- b.js\nconst { run } = require("./a")\nrun(3, 4)\n',
            ("signature", "wrap", "b, a"),
        ),
    ],
)
def test_what_goes_with_a_symbol_changes_with_it(serverless, project, code, call):
    before, after = versions(code)
    answer = change(serverless(before), *call)
    assert {path: (project / path).read_text().split() for path in after} == {
        path: text.split() for path, text in after.items()
    }, answer.text
