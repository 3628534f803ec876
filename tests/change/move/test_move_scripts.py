"""Moves of symbols in JavaScript and TypeScript."""

import pytest
from inline_snapshot import snapshot

from support.marked import files_of
from support.moves import moved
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
import { tax } from './money/tax'

export const FLOOR = 0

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
import { FLOOR } from '../cart'
import type { Money } from '../rates'
import { RATE } from '../rates'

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


@pytest.mark.parametrize(("index", "is_told"), [('export * from "./a"', True), ('export { f } from "./a"', False)])
def test_a_new_export_that_a_star_passes_on_is_told(bridge, index, is_told):
    code = "const LIMIT = 1\nexport const f = () => LIMIT\nexport const g = () => LIMIT\n"
    answer = change(bridge({"a.ts": code, "index.ts": index + "\n"}), "move", "f", "b.ts")
    assert answer.details["written"], answer.text
    assert ("LIMIT had to be exported, and `export *` passes that on in index.ts" in answer.text) == is_told
