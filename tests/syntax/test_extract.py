from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Source, Span
from pi_code_bridge.core.symbols import Facts
from pi_code_bridge.syntax import extract, parsing, scan
from pi_code_bridge.syntax.extract import calls, facts, node_path
from pi_code_bridge.syntax.usage import whole_usage
from pi_code_bridge.workspace.languages import LANGUAGES


def source_of(path, text):
    return Source(path, text.encode())


def names_in(source):
    return [symbol.qualified for symbol in facts(source).symbols]


def module(functions, name="f"):
    return source_of(f"{name}.py", "".join(f"def {name}{n}(x):\n    return x + {n}\n" for n in range(functions)))


def test_a_file_of_no_language_has_nothing():
    source = source_of("notes.txt", "def f(): g()")
    assert (facts(source), calls(source), node_path(source, 4)) == (Facts(), [], [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def f():\n    one()\n    def g(): nested()\n    two(lambda: nested())\n"),
        ("a.ts", "export const f = () => { one(); function g() { nested() } two(() => nested()) };"),
        ("a.go", "package a\nfunc f() { one(); two(func() { nested() }) }"),
        ("a.rs", "fn f() { one(); fn g() { nested() } two(|| nested()) }"),
        ("a.py", "class f:\n    x = one(two())\n    def g(self): nested()\n"),
    ],
)
def test_direct_calls_leave_out_nested_functions(path, text):
    source = source_of(path, text + "\n" + ("outside()" if path in ("a.py", "a.ts") else ""))
    span = facts(source).symbols[0].span
    assert [call.name for call in calls(source, span, deep=False)] == ["one", "two"]
    assert {call.name for call in calls(source, span)} == {"one", "two", "nested"}


def test_a_call_has_its_name_and_its_whole_callee():
    source = source_of("a.js", "this.items\n  .filter(x)")
    assert [call[:3] for call in calls(source)] == [("filter", "this.items.filter", Span(14, 20))]


def test_node_path_runs_outward():
    source = source_of("a.py", "f(value)\n")
    assert node_path(source, 2)[:3] == [("identifier", (2, 7)), ("argument_list", (1, 8)), ("call", (0, 8))]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class A:\n    def a(self):\n        x = call(1,\n        return x\n    def b(self):\n        pass\n"),
        ("a.ts", "class A {\n  a() {\n    if (x) {\n  }\n  b() {\n  }\n}\n"),
        ("A.java", 'class A {\n  void a() {\n    x = "open\n  }\n  void b() {\n    y = "b";\n  }\n}\n'),
        ("a.go", "package a\ntype A int\nfunc (A) a() {\n\tif x {\n}\nfunc (A) b() {\n}\n"),
    ],
)
def test_a_half_typed_line_hides_no_symbol(path, text):
    source = source_of(path, text)
    assert facts(source).broken
    assert names_in(source) == ["A", "A.a", "A.b"]


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("a.ts", "export type * from 'a';\ninterface A<in T, out U> { a(): U }", ["A", "A.a"]),
        ("a.rs", "outer! {\n  cfg_x! {\n    /// A.\n    fn a() {}\n  }\n}\nquote! {\n  fn #b() {}\n}\n", ["a"]),
        ("a.lua", 'local a = "--"\nfunction b() end', ["a", "b"]),
        ("a.swift", "func a() {\n  switch x {\n#if os(iOS)\n  case 1: b()\n#endif\n  }\n}", ["a"]),
        ("a.c", "#define A \\\n  /* a */ \\\n  int a;\nstruct b {\n  B_HEAD\n  int c;\n};", ["A", "b", "b.c"]),
        ("a.c", "SYSCALL_DEFINE2(open, const char __user *, name, int, flags)\n{\n}", ["open"]),
        ("a.h", "class A {\n  void a() LOCKS_EXCLUDED(m) {}\n  int b GUARDED_BY(m);\n};", ["A", "A.a", "A.b"]),
        ("a.py", "def a(): pass\n\f\ndef b():\n\t'\u2028'\n", ["a", "b"]),
    ],
)
def test_valid_code_that_trips_a_grammar(path, text, names):
    source = source_of(path, text)
    assert (names_in(source), facts(source).broken) == (names, False)


def test_a_comment_is_a_doc_only_directly_above_on_its_own_line():
    text = "# Licence.\n\ndef a(): pass\nx = 1  # About x.\ndef b(): pass\n# First.\n# Second.\ndef c(): pass\n"
    docs = {symbol.name: symbol.doc for symbol in facts(source_of("a.py", text)).symbols}
    assert docs == {"a": "", "x": "", "b": "", "c": "First."}


def test_names_need_not_be_ascii():
    found = facts(Source("a.py", "def é(): pass\ndef _größe(): pass\n".encode() + b"def caf\xe9(): pass\n"))
    assert [(symbol.name, symbol.exported) for symbol in found.symbols[:2]] == [("é", True), ("_größe", False)]
    assert (len(found.symbols), found.broken) == (3, False)


def test_a_function_put_on_a_shared_object_is_not_local():
    symbols = facts(source_of("a.js", "(function () { window.a = function () {}; function b() {} })();")).symbols
    assert [(symbol.name, symbol.local) for symbol in symbols] == [("a", False), ("b", True)]


def test_only_the_first_assignment_defines():
    symbols = facts(source_of("a.py", "try:\n    x = 1\nexcept E:\n    x = 2\n")).symbols
    assert [symbol.secondary for symbol in symbols] == [False, True]


def test_signature_and_doc_are_bounded():
    [symbol] = facts(source_of("a.py", f"def f({'a, ' * 5000}):\n    '{'word ' * 5000}'")).symbols
    assert (len(symbol.signature), len(symbol.doc)) == (200, 160)


def test_a_large_module_gives_the_same_facts_every_time():
    large = source_of("a.py", "".join(f"def f{n}():\n" + "    # step\n" * 8 + "    pass\n" for n in range(200)))
    sources = [large, module(1, "g"), module(1, "h")]  # the small ones push its tree out of the cache
    first = [facts(source) for source in sources]
    assert sources[0].line_range(first[0].symbols[-1].span) == (1991, 2000)
    assert all([facts(source) for source in sources] == first for _ in range(200))


def test_threads_get_the_same_facts():
    sources = [module(300, name) for name in "abcd"] * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(facts, sources)) == [facts(source) for source in sources]


def test_a_stalled_parse_is_a_problem_of_that_file_alone(monkeypatch):
    monkeypatch.setattr(parsing, "DEADLINE_SECONDS", 0.3)
    stalls = source_of("b.js", "/* " * 300_000)  # the lexer reads to the end from each of these
    before, stalled, after = (
        facts(source) for source in (source_of("a.js", "let a"), stalls, source_of("c.js", "let c"))
    )
    assert stalled == Facts(problem="parsing took over 0.3 s")
    assert [found.symbols[0].name for found in (before, after)] == ["a", "c"]


def test_a_stalled_query_is_never_a_partial_answer(monkeypatch):
    source = module(1000, "query")
    assert len(facts(source).symbols) == 1000  # its tree is now cached, so only the query runs again
    monkeypatch.setattr(parsing, "DEADLINE_SECONDS", 0)
    assert facts(source) == Facts(problem="parsing took over 0 s")


def test_calls_that_cannot_be_listed_are_an_error(monkeypatch):
    def only_facts(source, language, section, within=None):
        if section == "usage":
            raise parsing.Unparsed("parsing took over 10 s")
        return parsing.matches(source, language, section, within)

    monkeypatch.setattr(scan, "matches", only_facts)
    with pytest.raises(BridgeError, match="took over 10 s"):
        calls(source_of("a.py", "f()"))


@pytest.mark.parametrize(("fault", "reason"), [({"grammar": "none"}, "grammar"), ({"queries": ["rust"]}, "query")])
def test_a_bad_grammar_disables_its_language_alone(monkeypatch, fault, reason):
    languages = {"a.go": replace(LANGUAGES["go"], **fault), "a.py": LANGUAGES["python"]}
    monkeypatch.setattr(extract, "language_of", languages.get)
    assert f"{reason} did not load" in facts(source_of("a.go", "package a")).problem
    assert names_in(source_of("a.py", "x = 1")) == ["x"]


@pytest.mark.parametrize(("path", "start"), [("a.py", "x = "), ("a.ts", "const x = "), ("a.c", "int x = ")])
def test_ten_thousand_nested_brackets(path, start):
    source = source_of(path, f"{start}{'(' * 10_000}f(){')' * 10_000};")
    assert names_in(source) == ["x"]
    assert [call.name for call in calls(source)] == ["f"]
    assert node_path(source, len(start) + 10_000)[0][0] == "identifier"


def test_input_past_a_limit_is_refused():
    assert facts(Source("a.js", b"x" * (15 << 20))).problem == "over the parser's limit of 4 MB"
    assert (
        facts(source_of("a.js", "function f() {" * 300 + "}" * 300)).problem == "definitions are nested over 200 deep"
    )


def test_a_macro_that_ends_a_loop_does_not_swallow_later_functions():
    text = "void first(void) {\n do {\n  step();\n } while_each_thread(a, b);\n done();\n}\nvoid second(void) {}\n"
    found = extract.facts(Source("loop.c", text.encode()))
    assert ([(symbol.name, symbol.depth) for symbol in found.symbols], found.broken) == (
        [("first", 0), ("second", 0)],
        False,
    )


@pytest.mark.parametrize("path", ["a.js", "a.ts"])
def test_default_is_a_name_in_a_list_of_imports_or_exports(path):
    found = facts(Source(path, b'export { default as A } from "./a"; const b = 1; export { b as default };'))
    assert [(one.module, one.names) for one in found.imports] == [("./a", (("default", "A"),))]
    assert [export.name for export in found.exports] == ["A", "default"]


@pytest.mark.parametrize("path", ["A.vue", "A.svelte", "A.astro", "a.ipynb"])
def test_a_piece_of_code_is_read_under_the_path_of_its_host(path):
    assert [call.name for call in calls(Source(path, b"total(1, tax(2))"))] == ["total", "tax"]


def test_a_call_after_a_syntax_error_is_no_method():
    text = b"interface A {\n    return new Box(v, o)\n}\n"
    assert "Box" not in [symbol.name for symbol in facts(Source("/m.ts", text)).symbols]


def test_generic_call_signatures_need_no_semicolons():
    text = b"interface A {\n  <T>(v: T): B<T>\n  <K, V>(v?: K): B<V | undefined>\n  <T = any>(v: T[]): T\n}\n"
    assert not facts(Source("/m.ts", text)).broken


@pytest.mark.parametrize(
    "line",
    [
        "return *a, *(x for x in y)",
        "b = 1, *[2], *'cd'",
        "*(b, c), d = a",
        "def g[T = int, U: str = str](b): ...",
    ],
)
def test_valid_python_that_the_grammar_stumbles_over_is_sound(line):
    source = source_of("a.py", f"def f(a, y):\n    {line}\ndef after(a):\n    f(1, *(a))\n")
    assert (facts(source).broken, names_in(source)[-1]) == (False, "after")
    assert whole_usage(source, (Span(0, len(source.data)),)).calls[-1].arguments[1].spread == "positional"


@pytest.mark.parametrize("line", ["return *a, *(x for x in)", "return a, *[b", "b = = a[1]:"])
def test_an_error_beside_such_code_is_still_one(line):
    assert facts(source_of("a.py", f"def f(a):\n    {line}\n")).broken
