import pytest


def rows(answer):
    return [(item["file"], item["line"], item["evidence"], item["enclosing"]) for item in answer.details["items"]]


def test_uses_are_confirmed_unconfirmed_or_dropped(bridge):
    files = {
        "pyproject.toml": "",
        "cart.py": "class Cart:\n    def total(self): ...\n\nclass Bill:\n    def total(self): ...\n",
        "use.py": (
            "from cart import Bill, Cart\n\ndef pay(anything):\n    Cart().total()\n    Bill().total()\n"
            "    anything.total()\n    print('total')  # total\n"
        ),
    }
    answer = bridge(files).tool("code_nav_find_references", symbol="Cart.total")
    assert rows(answer) == [("use.py", 4, "semantic", "pay"), ("use.py", 6, "structural", "pay")]
    assert (answer.status, answer.details["total"]) == ("partial", 2)


def test_a_use_through_a_siblings_build_output_is_not_dropped(bridge, project):
    options = '{"compilerOptions": {"module": "nodenext"}, "include": ["src"]}'
    files = {
        "package.json": '{"workspaces": ["a", "b"]}',
        ".gitignore": "dist\n",
        "a/package.json": '{"name": "a", "types": "dist/index.d.ts"}',
        "a/tsconfig.json": options,
        "a/src/index.ts": "export function tax() {}\n",
        "a/dist/index.d.ts": "export declare function tax(): void;\n",
        "b/package.json": '{"name": "b"}',
        "b/tsconfig.json": options,
        "b/src/use.ts": 'import { tax } from "a";\ntax();\n',
        "node_modules/.keep": "",
    }
    tools = bridge(files)
    (project / "node_modules/a").symlink_to("../a")
    assert tools.tool("code_nav_find_references", symbol="tax").places == ["b/src/use.ts:1", "b/src/use.ts:2"]


CONSTRUCTED = {
    "Cart.__init__": {
        "pyproject.toml": "",
        "cart.py": "class Cart:\n    def __init__(self): ...\n",
        "use.py": "import cart\ncart.Cart()\n",
    },
    "Cart.constructor": {
        "tsconfig.json": "{}",
        "cart.ts": "export class Cart {\n  constructor() {}\n}\n",
        "use.ts": "import * as cart from './cart';\nnew cart.Cart();\n",
    },
}


@pytest.mark.parametrize("symbol", CONSTRUCTED)
def test_a_constructor_is_used_where_its_class_is_called(bridge, symbol):
    answer = bridge(CONSTRUCTED[symbol]).tool("code_nav_find_references", symbol=symbol)
    assert [item["line"] for item in answer.details["items"]] == [2]


def test_an_override_is_not_called_unused(bridge):
    text = (
        "class Base:\n    def save(self): ...\n\nclass Sub(Base):\n    def save(self): ...\n\n"
        "def store(model: Base):\n    model.save()\n"
    )
    answer = bridge({"pyproject.toml": "", "m.py": text}).tool("code_nav_find_references", symbol="Sub.save")
    assert "Base.save" in answer.text, answer.text


def test_an_overloaded_namesake_in_another_folder_is_another_symbol(bridge):
    overloaded = "export function join(a: string): void;\nexport function join(a: unknown) {}\n"
    files = {"tsconfig.json": "{}", "one/join.ts": overloaded, "two/join.ts": overloaded}
    files |= {f"use_{name}.ts": f"import {{ join }} from './{name}/join';\njoin('');\n" for name in ("one", "two")}
    answer = bridge(files).tool("code_nav_find_references", symbol="one/join.ts:join")
    assert (answer.status, answer.places) == ("complete", ["use_one.ts:1", "use_one.ts:2", "one/join.ts:1"])


def test_a_comment_ends_at_a_lone_carriage_return(bridge):
    files = {"pyproject.toml": "", "a.py": "def tax(): ...\n", "b.py": "# tax\rimport a\ra.tax()\r"}
    assert bridge(files).tool("code_nav_find_references", symbol="tax").details["total"] == 1
