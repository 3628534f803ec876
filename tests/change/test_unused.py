import pytest

from pi_code_bridge.syntax import parsing
from support.marked import Marked

CASES = {
    "python reflection": """
    --- a.py
    PREFIX = "_do_"
    class Shell:
        def run(self, word): getattr(self, PREFIX + word)()
        def _do_quit(self): ...
    class Vault:
        def __open(self): ...
        def ‹1›__shut(self): ...
    Vault()._Vault__open()
    --- b.py
    import inspect, checks, _commands
    inspect.getmembers(checks)
    def main(word): getattr(_commands, word.lower())()
    --- checks.py
    def _has_title(): ...
    --- _commands.py
    def build(): ...
    """,
    "definitions with effects": """
    --- a.py
    import sys, library
    _first = library.table["a"] = 1
    _old, sys.stdout = sys.stdout, None
    class _Plugin(metaclass=library.Registry): ...
    class _Options:
        size = library.option()
    class ‹1›_Spare:
        def fill(self): self.size = library.size(kind=1)
    --- b.ts
    export let count = 0;
    export const all: unknown[] = [];
    const id = count++;
    const shared = ((globalThis as any).settings = {});
    class Early { static { all.push(this); } }
    const ‹2›later = () => count++;
    --- c.go
    package c
    const (
        unknown = iota
        Low
        ‹3›high
    )
    """,
    "python": """
    --- a.py
    import enum, library
    ‹1›_LIMIT = 3
    _handle = library.register()
    _first, second = 1, 2
    def ‹2›_dead(): _dead()  # only _dead calls it
    def _used(): ...
    def _in_settings(): ...
    def _in_doctest():
        ...
    def public():
        '''
        >>> _in_doctest()
        '''
        _used()
    @library.route
    def _view(): ...
    class _Plugin(library.Base): ...
    class Walker:
        _field: int = 0
        def __len__(self): ...
        def ‹3›_spare(self): ...
        def _visit_leaf(self): ...
        def _repr_html_(self): ...
        def walk(self, kind): getattr(self, f"_visit_{kind}")
    class Command(library.Command):
        def _hook(self): ...
    class _Sink:
        def write(self): ...
    library.send(_Sink())
    class Mixin:
        def _mixed_hook(self): ...
    class Mixed(Mixin, library.Command): ...
    --- b.py
    __all__ = []
    def unlisted(): ...
    def ‹4›_used(): ...
    --- c.py
    def _listed(): ...
    CHECKS = [f for name, f in globals().items()]
    --- pkg/__init__.py
    from ._passed_on import *
    --- pkg/_internal/tools.py
    def ‹5›helper(): ...
    --- pkg/_passed_on.py
    def offered(): ...
    --- setup.cfg
    run = a:_in_settings
    """,
    "typescript": """
    --- a.ts
    function ‹1›dead() {}
    function listed() {}
    export { listed };
    export function open() {}
    interface ‹2›Spare { a: number }
    export class Cart {
        private ‹3›spare() {}
        total() {}
    }
    class Node { render() {} }
    export default { Node, created() {} };
    --- b.ts
    export {};
    declare global { interface Window { a: number } }
    --- b.vue
    <script setup>
    import "./a";
    function click() {}
    </script>
    <template><a @click="click" /></template>
    """,
    "go": """
    --- a.go
    package main
    func main() { used() }
    func init() {}
    func ‹1›dead() {}
    //export fromC
    func fromC() {}
    type shape interface { area() }
    var _ shape = Square{}
    type Square struct{}
    func (Square) area() {}
    --- b.go
    package main
    func used() {}
    """,
    "rust": """
    --- src/main.rs
    fn main() {}
    fn ‹1›dead() {}
    #[no_mangle]
    fn linked() {}
    pub struct A;
    impl Drop for A { fn drop(&mut self) {} }
    impl A { fn ‹2›spare(&self) {} }
    impl Deref for A { type Target = u8; }
    #[test]
    fn works() {}
    """,
    "java": """
    --- A.java
    public class A {
        private void ‹1›dead() {}
        private Object readResolve() { return this; }
        @PostConstruct private void start() {}
    }
    """,
    "c": """
    --- a.c
    #define SHOW(name) name##_show
    static int ‹1›dead(void) { return 0; }
    static int size_show(void) { return 0; }
    static void __attribute__((constructor)) early(void) {}
    int open(void) { return SHOW(size)(); }
    """,
    "ruby": """
    --- a.rb
    class A
      before :check
      private def initialize; end
      private def check; end
      private def ‹1›dead?; end
    end
    """,
}


@pytest.mark.parametrize("language", CASES)
def test_only_what_nothing_can_reach_is_unused(bridge, language):
    source = Marked(CASES[language])
    answer = bridge(source.files).tool("code_health", include=["unused"])
    assert (answer.places, answer.status) == (source.places(*source.marks), "complete")


def test_a_scope_narrows_the_findings_and_not_the_uses(bridge):
    files = {"a/x.py": "def _one(): ...\ndef _two(): ...\ndef three(): ...\n", "b.py": "from a.x import _one\n_c = 1\n"}
    answer = bridge(files).tool("code_health", include=["unused"], scope="a")
    assert answer.places == ["a/x.py:2"]
    assert "though nothing here names them: a/x.py:three" in answer.text


def test_a_file_outside_the_scope_that_was_not_parsed_is_named(bridge, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_BYTES", 40)
    files = {"a/x.py": "def _on_save(): ...\n", "b.py": "from a import x\ngetattr(x, f'_on_{input()}')()\n"}
    answer = bridge(files).tool("code_health", include=["unused"], scope="a")
    assert answer.status == "partial"
    assert "b.py" in answer.text
