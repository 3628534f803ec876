"""Moves of symbols in JavaScript and TypeScript."""

import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of
from support.moves import blocked, moved
from support.refactors import change

pytestmark = pytest.mark.usefixtures("no_servers")


def test_a_typescript_function_takes_its_overloads_and_every_user_follows(bridge):
    tools = bridge(
        files_of("""
        --- tsconfig.json
        {"compilerOptions": {"strict": true, "paths": {"@/*": ["./src/*"]}}}
        --- src/rates.ts
        export const RATE = 2
        export interface Money { cents: number }
        --- src/cart.ts
        import { RATE, type Money } from './rates'

        const FLOOR = 0

        function round(n: number) {
          return Math.ceil(n)
        }

        /** Rounded up. */
        export function tax(amount: number): number
        export function tax(amount: Money): number
        export function tax(amount: number | Money) {
          return round((typeof amount === 'number' ? amount : amount.cents) * RATE) + FLOOR
        }

        export const total = (n: number) => n + tax(n) + FLOOR
        --- src/index.ts
        export * from './cart'
        export { tax as levy, total as sum } from './cart'
        --- src/main.ts
        import * as cart from '@/cart'
        import { tax, total } from '@/cart'
        import { levy } from './index'

        export const all = [tax(1), total(1), cart.tax(1), levy(1)]
        export async function late() {
          const { tax } = await import('./cart')
          return tax(1)
        }
        """)
    )
    assert moved(tools, "src/cart.ts:tax", "src/money/tax.ts") == snapshot("""\
--- src/cart.ts
import { FLOOR, tax } from './money/tax'

export const total = (n: number) => n + tax(n) + FLOOR
--- src/index.ts
export * from './cart'
export { total as sum } from './cart'
export { tax as levy, tax } from './money/tax'
--- src/main.ts
import { total } from '@/cart'
import { tax } from '@/money/tax'
import * as taxModule from '@/money/tax'
import { levy } from './index'

export const all = [tax(1), total(1), taxModule.tax(1), levy(1)]
export async function late() {
  const { tax } = await import('./money/tax')
  return tax(1)
}
--- src/money/tax.ts
import type { Money } from '../rates'
import { RATE } from '../rates'

export const FLOOR = 0

function round(n: number) {
  return Math.ceil(n)
}

/** Rounded up. */
export function tax(amount: number): number
export function tax(amount: Money): number
export function tax(amount: number | Money) {
  return round((typeof amount === 'number' ? amount : amount.cents) * RATE) + FLOOR
}
""")


def test_default_and_listed_exports_move_with_their_declarations(bridge):
    tools = bridge(
        files_of("""
        --- package.json
        {"type": "module"}
        --- a.js
        const one = 1;
        function two() {}
        const three = 3;
        export { one as first, three };
        export default two;
        --- main.js
        import pair, { first, three } from "./a.js";
        console.log(pair, first, three);
        """)
    )
    assert moved(tools, "one, two", "b.js") == snapshot("""\
--- a.js
const three = 3;
export { three };
--- b.js
const one = 1;
function two() {}

export { one as first };

export default two;
--- main.js
import { three } from "./a.js";
import pair, { first } from "./b.js";
console.log(pair, first, three);
""")


@pytest.mark.parametrize("declared", ["export default function two() {}", "function two() {}\nexport default two;"])
def test_a_default_export_takes_its_name_in_a_file_that_has_one(bridge, declared):
    files = {
        "a.js": f"{declared}\nexport const one = () => two();\n",
        "b.js": "export default 1;\n",
        "all.js": 'export { default, default as pair } from "./a.js";\n',
        "main.js": 'import pair from "./a.js";\nimport * as a from "./a.js";\n\npair(a.default);\n',
    }
    assert moved(bridge(files), "two", "b.js") == snapshot("""\
--- a.js
import { two } from "./b.js";

export const one = () => two();
--- all.js
export { two as default, two as pair } from "./b.js";
--- b.js
export default 1;

export function two() {}
--- main.js
import { two as pair } from "./b.js";
import * as b from "./b.js";

pair(b.two);
""")


@pytest.mark.parametrize("code", ["class Cart {}\nmodule.exports = Cart\n", "module.exports = function Cart() {}\n"])
def test_a_commonjs_file_moves_for_its_only_export(bridge, project, code):
    tools = bridge({"a.js": code, "main.js": "const Cart = require('./a')\n"})
    assert moved(tools, "a.js:Cart", "b.js") == f"--- b.js\n{code}--- main.js\nconst Cart = require('./b')\n"
    assert not (project / "a.js").exists()


def test_what_moves_out_of_a_commonjs_file_can_move_back(bridge, project):
    code = "function base() {}\n\nclass Cart {\n  go() { base() }\n}\n\nmodule.exports = Cart\n"
    tools = bridge({"a.js": code})
    moved(tools, "a.js:base", "b.js")
    moved(tools, "b.js:base", "a.js")
    assert sorted((project / "a.js").read_text().split()) == sorted(code.split())


def test_an_export_does_not_replace_a_member_of_the_class_that_its_new_file_is(bridge):
    files = {
        "a.js": "const ANY = 1\nconst all = [ANY]\nmodule.exports = { ANY, all }\n",
        "b.js": "class Cart { static get ANY() { return 2 } }\nmodule.exports = Cart\n",
    }
    with pytest.raises(BridgeError, match="has a member ANY"):
        moved(bridge(files), "a.js:ANY", "b.js")


def test_commonjs_stays_commonjs(bridge):
    tools = bridge(
        files_of("""
        --- a.js
        'use strict';

        const path = require('path');

        function base(name) {
          return path.basename(name);
        }

        function other() {}

        module.exports = { base, other };
        --- main.js
        const a = require('./a');
        const { base, other } = require('./a');

        console.log(a.base('x'), base('y'), other, require('./a').base);
        """)
    )
    assert moved(tools, "a.js:base", "lib/names.js") == snapshot("""\
--- a.js
'use strict';

function other() {}

module.exports = { other };
--- lib/names.js
'use strict';

const path = require('path');

function base(name) {
  return path.basename(name);
}

module.exports = { base };
--- main.js
const { other } = require('./a');
const { base } = require('./lib/names');
const names = require('./lib/names');

console.log(names.base('x'), base('y'), other, require('./lib/names').base);
""")


def test_a_path_that_replaces_an_alias_ends_as_the_other_paths_do(bridge, project):
    files = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"shop": ["./src/index.ts"]}}}',
        "src/index.ts": 'export * as Cart from "./cart.js";\n',
        "src/rate.ts": "export const RATE = 1;\n",
        "src/cart.ts": 'import { RATE } from "./rate.js";\n\nexport const tax = RATE;\nexport const total = 2;\n',
        "main.ts": 'import { Cart } from "shop";\n\nconsole.log("cart", Cart.tax);\n',
    }
    assert change(bridge(files), "move", "tax", "src/taxes.ts").details["written"]
    assert '"./src/taxes.js"' in (project / "main.ts").read_text()


def test_a_member_of_the_same_name_is_no_doubt_where_nothing_holds_the_module(bridge):
    files = {"a.js": "export const set = 1;\n", "u.js": 'import { set } from "./a";\n\n(m) => m.set(set, "set");\n'}
    assert 'from "./b"' in moved(bridge(files), "a.js:set", "b.js")


LIMITED = {"a.ts": "const LIMIT = 1\nexport const f = () => LIMIT\nexport const g = () => LIMIT\n"}


def test_a_helper_goes_along_and_stays_away_where_a_star_would_pass_it_on(bridge, project):
    tools = bridge(LIMITED | {"all.ts": 'export * from "./a"\n'})
    assert "--- b.ts\nexport const LIMIT" in moved(tools, "f", "b.ts")
    moved(tools, "b.ts:f", "a.ts")
    assert "export const LIMIT" not in (project / "a.ts").read_text()


@pytest.mark.parametrize(
    ("files", "is_written"),
    [
        ({}, True),
        ({"package.json": '{"main": "index.ts"}', "index.ts": 'export * from "./all"\n'}, False),
        ({"u.ts": 'import * as all from "./all"\nObject.keys(all)\n'}, False),
        ({"c.ts": "export const LIMIT = 2\n", "u.ts": 'import { LIMIT } from "./all"\n'}, False),
    ],
)
def test_a_helper_that_a_star_must_pass_on_holds_the_move_back_where_that_is_seen(bridge, files, is_written):
    stars = "".join(f'export * from "./{name}"\n' for name in "abc")
    tools = bridge(LIMITED | {"all.ts": stars, "b.ts": "export {}\n", "c.ts": "export {}\n"} | files)
    answer = change(tools, "move", "f", "b.ts")
    assert (answer.details["written"], "`export *`" in answer.text) == (is_written, True)


def test_a_regular_expression_s_exec_makes_no_names(bridge):
    assert moved(
        bridge({"a.js": "export const now = () => Date.now()\nexport const hit = /a/.exec('a')\n"}), "now", "b.js"
    )


def test_a_bare_import_of_the_destination_is_no_name_for_it(bridge):
    files = {"a.js": "exports.o = 1\n", "b.js": "const N = 1\nexports.N = N\n"}
    user = "require('./a')\nconst b = require('./b')\nconsole.log(b.N)\n"
    assert "console.log(a.N)" in moved(bridge(files | {"u.js": user}), "b.js:N", "a.js")


def test_code_moves_into_the_file_of_the_class_that_it_requires(bridge):
    files = {
        "a.js": "const Cart = require('./b')\nconst make = () => new Cart()\nmodule.exports = { make }\n",
        "b.js": "class Cart {}\nmodule.exports = Cart\n",
    }
    assert "require" not in moved(bridge(files), "a.js:make", "b.js")


CART = "--- cart.mjs\nexport class Cart {}\nexport class Item {}\n"


@pytest.mark.parametrize("tag", ["@typedef { import('./%s.mjs').Cart } Cart", "@import { Cart } from './%s.mjs'"])
def test_an_import_in_a_comment_follows(bridge, tag):
    kept = "/** @type {import('./cart.mjs').Item} */\nexport let item\n"
    tools = bridge(files_of(f"{CART}--- user.mjs\n/** {tag % 'cart'} */\n{kept}"))
    assert moved(tools, "cart.mjs:Cart", "basket.mjs").endswith(f"--- user.mjs\n/** {tag % 'basket'} */\n{kept}")


def test_one_that_has_other_names_too_holds_the_move(bridge):
    tools = bridge(files_of(CART + "--- user.mjs\n/** @import { Cart, Item } from './cart.mjs' */\n"))
    assert "user.mjs:1" in blocked(tools, "cart.mjs:Cart", "basket.mjs")


def test_a_package_for_development_stays_away_from_the_code_that_is_published(bridge):
    tools = bridge(
        files_of("""
        --- package.json
        {"dependencies": {"colours": "1"}, "devDependencies": {"@lint/rules": "1"}}
        --- cart.mjs
        export const rate = 1
        export const total = () => rate
        --- lint.mjs
        import rules from "@lint/rules/all"
        export const strict = () => rules
        --- show.mjs
        import colours from "colours"
        export const show = () => colours
        """)
    )
    assert "lint.mjs imports `@lint/rules`" in blocked(tools, "rate", "lint.mjs")
    assert "cart.mjs would import `@lint/rules`" in blocked(tools, "strict", "cart.mjs")
    assert "rate = 1" in moved(tools, "rate", "show.mjs")


def test_an_import_goes_though_the_file_passes_on_that_name_too(bridge):
    tools = bridge(
        files_of("""
        --- cart.ts
        export class Cart {}
        --- index.ts
        import { Cart } from "./cart"
        export { Cart } from "./cart"
        export const make = () => new Cart()
        --- main.ts
        import { Cart } from "./index"
        new Cart()
        """)
    )
    moved(tools, "make", "make.ts")
    assert "import" not in (tools.cwd / "index.ts").read_text()


@pytest.mark.parametrize("user", ['import { rate } from "./cart"', 'export * from "./cart"'])
def test_code_that_others_use_does_not_join_a_file_of_tests(bridge, user):
    files = {
        "cart.ts": "export const rate = 1\n",
        "index.ts": f"{user}\n",
        "checks.ts": 'import { describe } from "vitest"\ndescribe("cart", () => {})\n',
    }
    assert "checks.ts:2" in blocked(bridge(files), "rate", "checks.ts")
