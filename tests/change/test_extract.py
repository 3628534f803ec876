import re
from textwrap import dedent, indent

import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.features.change.operations import extract
from pi_code_bridge.workspace.context import Context
from support.refactors import apply, change, plan
from support.servers import SAMPLES, open_sample

EXTRACTING = ["typescript-language-server", "gopls", "rust-analyzer", "clangd"]


def carry_out(tools, server, made):
    """rust-analyzer cannot run the compiler on what is only in memory."""
    assert made.status == "complete" or (server == "rust-analyzer" and len(made.details["gaps"]) == 1), made.text
    apply(tools, made, acceptPartial=True)


@pytest.mark.parametrize("server", EXTRACTING)
def test_each_real_server_s_language_is_extracted(bridge, project, home, server):
    tools, sample = open_sample(bridge, server, project, home), SAMPLES[server]
    lines = sample.files[sample.main].split("\n")
    line = next(number for number, text in enumerate(lines, 1) if "tax(price)" in text)
    column = lines[line - 1].index("tax(price)") + 1
    where = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + 10}}
    carry_out(tools, server, plan(tools, "extract_variable", None, "duty", file=sample.main, range=where))
    assert re.search(r"duty :?= tax\(price\)(.|\n)*2 \+ duty", (project / sample.main).read_text())
    carry_out(tools, server, plan(tools, "extract_function", f"{sample.main}:{line}-{line + 2}", "compute"))
    assert (project / sample.main).read_text().count("compute(") == 2


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("while a * 2 < 9: a += 1", "partial"),
        ("print(a and a * 2)", "partial"),
        ("print(a * 2 if a else 0)", "partial"),
        ("print(lambda: a * 2)", "partial"),
        ("print('this or that', a * 2 or 1)", "complete"),
        ("for n in range(a * 2): print(n)", "complete"),
    ],
)
def test_a_variable_that_leaves_its_condition_or_loop_is_partial(bridge, statement, status):
    tools = bridge({"a.py": f"def f(a: int):\n    while a:\n        {statement}\n"}, approved=True)
    column = statement.index("a * 2") + 9
    made = plan(tools, "extract_variable", f"a.py:3:{column}-3:{column + 5}", "twice")
    assert (made.status, "computed once" in made.text) == (status, status == "partial")


def test_where_no_server_can_the_error_names_one_that_can(bridge, monkeypatch):
    monkeypatch.setenv("PATH", "/nonexistent")
    tools = bridge({"a.go": "package a\n\nvar a = 1 + 2\n", "go.mod": "module a\n"})
    with pytest.raises(BridgeError, match="gopls"):
        plan(tools, "extract_variable", "a.go:3:9-3:14", "sum")


@pytest.fixture
def extracted(bridge):
    """Extracts what stands between `«` and `»`. Gives the file afterwards, with a line for each gap."""

    def run(file, text, what="function", name="part"):
        before, selected, after = (part.encode() for part in re.split("[«»]", dedent(text).lstrip("\n")))
        tools = bridge({file: before + selected + after, "tsconfig.json": '{"compilerOptions": {"strict": true}}'})
        at = Location(tools.engine(Context.source, file), Span(len(before), len(before + selected)))
        files = tools.engine(extract, at, what, name).files
        return files.items[0].result().data.decode() + "".join(f"! {gap.kind}\n" for gap in files.gaps)

    return run


def test_a_value_that_the_next_round_of_a_loop_reads_is_returned(bridge, project):
    lines = ["def gaps(values):", "out, last = [], 0", "for v in values:", "\tout.append(v - last)", "\tlast = v"]
    code = "\r\n\t".join([*lines, "return out\r\n"])
    assert change(bridge({"a.py": code}), "extract", "a.py:4-5", "step").details["written"]
    assert (project / "a.py").read_bytes().decode() == (
        "def step(out, last, v):\r\n\tout.append(v - last)\r\n\tlast = v\r\n\treturn last\r\n\r\n\r\n"
        + code.replace("out.append(v - last)\r\n\t\tlast = v", "last = step(out, last, v)")
    )


def test_python_s_methods_and_scopes(extracted):
    method = """
        class A:
            async def run(self, n: int, flag):
                total = 0
                «# Sum.
                if flag:
                    total = await self.get([n for _ in \"\"\"
        x\"\"\"])»
                return total
        """
    assert extracted("a.py", method) == snapshot('''\
class A:
    async def run(self, n: int, flag):
        total = 0
        total = await self.part(n, flag, total)
        return total

    async def part(self, n: int, flag, total):
        # Sum.
        if flag:
            total = await self.get([n for _ in """
x"""])
        return total
''')
    nested = """
        def outer():
            count = 0
            # About inner.
            def inner(xs):
                nonlocal count
                global seen
                «for x in xs:
                    count, seen = count + 1, x
                    if (yield x):
                        return x»
        """
    assert extracted("a.py", nested) == snapshot("""\
def outer():
    count = 0

    def part(xs):
        nonlocal count
        global seen
        for x in xs:
            count, seen = count + 1, x
            if (yield x):
                return x

    # About inner.
    def inner(xs):
        nonlocal count
        global seen
        return (yield from part(xs))
""")
    assert extracted("a.py", "import os\n«a = os.sep\nb = a»\nprint(b)\n") == snapshot("""\
import os


def part():
    global a, b
    a = os.sep
    b = a


part()
print(b)
""")
    assert extracted("a.py", "def f(xs, k):\n    return [«x *\n            k» for x in xs]\n") == snapshot("""\
def part(k, x):
    return (x *
            k)


def f(xs, k):
    return [part(k, x) for x in xs]
""")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("«if a: return 1»\nb()", "returns on some paths"),
        ("for x in a:\n    «if x: break»", "without its loop"),
        ("«if a: x = 1»\nif a: b(x)", "only on some paths"),
        ("try:\n    «x = 1\n    b()»\nexcept E:\n    b(x)", "read after an error"),
        ("g = lambda: a\n«a = 2\ng()»", "shared with another function"),
        ("«g = lambda: a»\na = 2\ng()", "shared with another function"),
        ("def g():\n    nonlocal a\n    a = 2\n«g()\nb(a)»", "shared with another function"),
        ("«'Adds.'\nb(a)»", "holds a docstring"),
        ("«del a»\nb(a)", "is deleted"),
        ("«b(locals())»", "mean something else"),
        ("«x = 1»\nb(locals())", "mean something else"),
        ("for x in a:\n    b(locals())\n    «y = 1»", "mean something else"),
        ("«a.query('n > @b')»", "mean something else"),
        ("«warnings.warn(a, b, 2)»", "mean something else"),
        ("b(f'{«a + 1»=}')", "prints its own text"),
        ("x = 0\nwith a():\n    «x = 1\n    b()»\nb(x)", "read after an error"),
        ("try:\n    with a():\n        «x = 1\n        b()»\nexcept E:\n    b(x)", "read after an error"),
        ("«if a:\n    b()»\n    b()", "whole statements"),
        ("b(«a + a» * 2)", "whole statements"),
    ],
)
def test_what_would_change_behaviour_is_refused(extracted, body, message):
    with pytest.raises(BridgeError, match=message):
        extracted("a.py", "def f(a, b):\n" + indent(body, "    ") + "\n")


def test_a_function_that_is_declared_below_can_be_called_in_the_range(extracted):
    code = "function f() {\n  let n = 0;\n  «n = 1;\n  show();»\n  function show() { log(n); }\n}\n"
    closure = "const part = () => {\n    n = 1;\n    show();\n  };\n  part();"
    assert extracted("a.js", code) == re.sub("(?s)«.*»", closure, code)


def test_a_new_method_overrides_nothing(extracted):
    with pytest.raises(BridgeError, match="is taken"):
        extracted("a.py", "class A:\n    def f(self):\n        «self.g()»\nclass B(A):\n    def g(self): self.part\n")


def test_typescript_gets_types_and_a_closure_where_a_function_cannot_do(extracted):
    typed = """
        /** Sums. */
        export function sum<T>(items: T[], limit: number | null) {
          if (limit === null) return 0;
          let total = 0;
          «for (const item of items) total += limit;
          const mean = total / 2;»
          return total + mean;
        }
        """
    assert extracted("a.ts", typed) == snapshot("""\
function part<T>(items: T[], limit: number, total: number) {
  for (const item of items) total += limit;
  const mean = total / 2;
  return { total, mean };
}

/** Sums. */
export function sum<T>(items: T[], limit: number | null) {
  if (limit === null) return 0;
  let total = 0;
  let mean;
  ({ total, mean } = part(items, limit, total));
  return total + mean;
}
""")
    method = """
        export class A {
          n = 1;
          async run(k: number) {
            «const m = await Promise.resolve(this.n + k);
            const p = Promise.resolve(m);»
            return [p];
          }
        }
        """
    assert extracted("a.ts", method) == snapshot("""\
export class A {
  n = 1;
  async run(k: number) {
    const { p } = await this.part(k);
    return [p];
  }

  private async part(k: number) {
    const m = await Promise.resolve(this.n + k);
    const p = Promise.resolve(m);
    return { p };
  }
}
""")
    shared = """
        function f(xs) {
          let n = 0
          xs.forEach((x) => {
            «n += x
            const m = n»
            log(m)
          })
        }
        """
    assert extracted("a.js", shared) == snapshot("""\
function f(xs) {
  let n = 0

  function part(x) {
    n += x
    const m = n
    return m
  }

  xs.forEach((x) => {
    const m = part(x)
    log(m)
  })
}
""")


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        ("a.py", "f(«(a + b)» * 2)", "part = a + b\nf(part * 2)"),
        ("a.py", "if c: f«(x for x in y)»", "if c: part = (x for x in y); f(part)"),
        ("a.py", "f(«a +\n  b»)", "part = (a +\n  b)\nf(part)"),
        ("a.py", "f(g(), «h()»)", "part = h()\nf(g(), part)\n! lifted_over_effects"),
        ("a.py", "d[«k()»] = v()", "part = k()\nd[part] = v()\n! lifted_over_effects"),
        ("a.py", "a.b.f(«h()», g())", "part = h()\na.b.f(part, g())"),
        ("a.py", "f(g(a), «a + b»)", "part = a + b\nf(g(a), part)\n! lifted_over_effects"),
        ("a.py", "f([*a], «next(a)»)", "part = next(a)\nf([*a], part)\n! lifted_over_effects"),
        ("a.py", "f(a, b + 1, «a.g()»)", "part = a.g()\nf(a, b + 1, part)"),
        ("a.js", "f(`${a}`, «a.pop()»);", "const part = a.pop();\nf(`${a}`, part);\n! lifted_over_effects"),
        ("a.py", "assert a, «b()»", "part = b()\nassert a, part\n! lifted_from_guard"),
        ("a.js", "if (c) f(«a + 1»);", "if (c) {\n  const part = a + 1;\n  f(part);\n}"),
        ("a.js", "const g = (x) => «x + 1» > 2;", "const g = (x) => {\n  const part = x + 1;\n  return part > 2;\n};"),
        ("a.js", "let y = a?.f(«g()»);", "const part = g();\nlet y = a?.f(part);\n! lifted_from_guard"),
        ("a.jsx", "let y = <a>«<b />»</a>;", "const part = <b />;\nlet y = <a>{part}</a>;"),
    ],
)
def test_a_variable_takes_the_expression_s_place(extracted, file, before, after):
    assert extracted(file, before + "\n", "variable") == after + "\n"


@pytest.mark.parametrize(
    ("file", "code"),
    [("a.py", "[«x + 1» for x in y]"), ("a.py", "«a.b» = 1"), ("a.js", "«a.b»(1);"), ("a.js", "«a?.b».c;")],
)
def test_what_is_no_value_on_its_own_becomes_no_variable(extracted, file, code):
    with pytest.raises(BridgeError, match=r"does not exist before|one whole expression"):
        extracted(file, code + "\n", "variable")


@pytest.mark.parametrize("code", ["(«a.b»)();", "«(a.b)»();", "f(typeof «window»);"])
def test_brackets_do_not_part_a_method_from_its_object_and_typeof_needs_no_value(extracted, code):
    with pytest.raises(BridgeError, match="one whole expression"):
        extracted("a.js", code + "\n", "variable")


@pytest.mark.parametrize(
    ("file", "code", "expected"),
    [
        ("a.py", "class A:\n    def f(self):\n        «self.g()»\nclass B:\n    f = A.f\n", "    part(self)"),
        ("a.py", "class A:\n    def f(self):\n        «self.g()»\ndef h(self):\n    A.f(self)\n", "self.part()"),
        ("a.py", "class A:\n    def checked(fn):\n        «print(fn)»\n        return fn\n", "    part(fn)"),
        ("a.py", "def f(T):\n    «class C:\n        x: T»\n", "def part(T)"),
        ("a.py", "def f(a):\n    with a:\n        «x = 1\n        g()»\n    g(x)\n", "x = part()"),
        ("a.js", "class A { m() { «f(this);» } }\nA.prototype.m.call({});", "const part = () =>"),
        ("a.js", "class A { m(o) { «o.x = 1;» } }", "const part = () =>"),
        ("a.js", "function m(o) { 'use strict'; «o.x = 1;» }", "const part = () =>"),
        ("a.js", "function F() { «f({ [this.k]() {} });» }", "const part = () =>"),
        ("a.js", "export const A = class B { m() { «f(B);» } };", "function part(B)"),
        ("a.js", "function f(a) { return new «a.b».C(1); }", "new (part(a)).C(1)"),
    ],
)
def test_the_new_function_sees_what_the_range_saw(extracted, file, code, expected):
    assert expected in extracted(file, code)


@pytest.mark.parametrize("body", ["«const x = 1;» eval('x');", "«'use strict'; g();» g();"])
def test_what_acts_on_a_whole_javascript_function_is_refused(extracted, body):
    with pytest.raises(BridgeError, match=r"sees the function|directive"):
        extracted("a.js", f"function f() {{ {body} }}")


def test_a_call_does_not_overtake_the_reading_of_a_field_that_it_may_set(extracted):
    code = "a.rows = []\ndef reset(): a.rows = []\na.rows.append(«reset()»)\n"
    assert extracted("a.py", code, "variable").endswith("! lifted_over_effects\n")


@pytest.mark.parametrize(
    ("file", "code", "is_partial"),
    [
        ("a.js", "function f(a) { return a * 2 + «g(a)»; }", False),
        ("a.js", "function f(a, b) { return h(a - b, «g(a)»); }", True),
        ("a.ts", "function f(a: string) { return a + 2 + «g(a)»; }", False),
        ("a.ts", "function f(a: string[]) { return a + '' + «g(a)»; }", True),
        ("a.py", "def f(a: int):\n    return a * 2 + «g(a)»\n", False),
        ("a.py", "def f(a):\n    return a * 2 + «g(a)»\n", True),
        ("a.py", "def f(a: str):\n    a = list(a)\n    return a * 2 + «g(a)»\n", True),
        ("a.py", "def f(a):\n    b = a.rows\n    return b * 2 + «g(a)»\n", True),
        ("a.py", "def f(a):\n    b = c = []\n    return b * 2 + «g(c)»\n", True),
        ("a.py", "def f(a):\n    b = h()\n    c = h()\n    return b * 2 + «c.pop()»\n", False),
        ("a.py", "def f(a, b):\n    return a * 2 + «b.pop()»\n", True),
        ("a.py", "def f(a, b):\n    return a * 2 + «g(b)»\n", False),
        ("a.py", "a = []\ndef g(): a.clear()\ndef f():\n    return a * 2 + «g()»\n", True),
        ("a.js", "function f(a) { for (const b of a) h([...b], «g(a)»); }", True),
    ],
)
def test_a_call_may_overtake_an_operation_on_what_it_cannot_change(extracted, file, code, is_partial):
    assert ("! lifted_over_effects" in extracted(file, code, "variable")) == is_partial


DEPTH = "def depth():\n    n, at = 0, sys._getframe()\n    while at:\n        n, at = n + 1, at.f_back\n    return n\n"
NESTED = "class Quote:\n    def test(self, text):\n        return depth() < 100\n"


@pytest.mark.parametrize(
    ("others", "call", "is_partial"),
    [
        (DEPTH + NESTED, "a.test(b)", True),
        (DEPTH + NESTED, "a.other(b)", False),
        (DEPTH.replace("while at", "while at.f_code is ours") + NESTED, "a.test(b)", False),
        ("def g():\n    return len(inspect.stack())\n", "g()", True),
        ("def g():\n    return sys._getframe(1).f_locals\n", "g()", True),
        ("sys.setrecursionlimit(50)\ndef g(a):\n    f(a, 1)\n", "g(a)", True),
        ("sys.setrecursionlimit(50)\ndef g(a):\n    print(a)\n", "g(a)", False),
        ("def g(a):\n    f(a, 1)\n", "g(a)", False),
    ],
)
def test_a_further_frame_is_held_back_where_the_program_can_tell(extracted, others, call, is_partial):
    code = f"import inspect, sys\n{others}def f(a, b):\n    «print({call})»\n"
    assert extracted("a.py", code).endswith("! frame_is_noticed\n") == is_partial
