"""References in Vue, Svelte, Astro, MDX and HTML. Each `‹mark›` but `‹def›` is a row that is expected."""

import pytest

from support.marked import Marked


@pytest.fixture
def uses(bridge):
    """Asserts that the rows are the marked places, and gives the answer."""

    def ask(text, symbol, status="complete"):
        first, *rest = text.split("‹›")
        source = Marked(first + "".join(f"‹u{number}›{part}" for number, part in enumerate(rest)))
        answer = bridge(source.files).tool("code_nav_find_references", **source.filled({"symbol": symbol}))
        rows = sorted((item["file"], item["line"], item["character"]) for item in answer.details["items"])
        assert rows == sorted(place for name, place in source.marks.items() if name != "def"), answer.text
        assert answer.status == status, answer.text
        return answer

    return ask


TAX = "\n--- tax.ts\nexport function tax(a: number) {}\n"


@pytest.mark.parametrize(
    "text",
    [
        """--- App.vue
<script setup>import { ‹›tax } from "./tax"</script>
<template>
  <p class="tax" :title="‹›tax(1)" @click="a(); ‹›tax(2)">the tax {{ ‹›tax(3) }} {{ "tax" }}</p>
  <li :key="tax" v-for="(tax, i) in ‹›tax(4)">{{ tax }}</li>
  <List :by="‹›tax" v-slot="{ row: tax }">{{ tax }}</List>{{ ‹›tax }}
</template>
<style>.tax { width: v-bind("‹›tax(5)") }</style>
""",
        """--- App.svelte
<script>import { ‹›tax } from "./tax"</script>
<p class="tax {‹›tax(1)}" use:‹›tax class:tax={a}>the tax {‹›tax(2)}</p>
{#each ‹›tax(3) as tax (tax)}{tax}{:else}{‹›tax}{/each}
{#await a then tax}{tax}{/await}{#if a}{@const tax = 1}{tax}{/if}
{#snippet row(tax)}{tax}{/snippet}<List let:tax>{tax}</List><List {‹›tax} />
""",
        """--- page.astro
---
import { ‹›tax } from "./tax";
---
<p title={‹›tax(1)}>the tax {rows.map((tax) => <b>tax {tax}</b>)}</p>
""",
        """--- docs/page.mdx
import { ‹›tax } from "../tax";

The tax is {‹›tax(1)}, by `tax(1)`.
""",
        """--- index.html
<p class="tax">the tax</p>
<script type="module">
import { ‹›tax } from "./tax.ts";
‹›tax(1, "tax", {{ rate }});
</script>
<script type="application/json">{"a": tax}</script>
""",
    ],
    ids=["vue", "svelte", "astro", "mdx", "html"],
)
def test_expressions_are_code_and_text_and_locals_are_not(uses, text):
    uses(TAX + text, "tax.ts:tax")


def test_a_function_in_a_page_is_used_by_its_handlers(uses):
    page = '--- index.html\n<script>function save() {}</script>\n<button onclick="‹›save()">save</button>\n'
    uses(page, "save")


def test_a_component_is_found_under_each_spelling(uses):
    project = """
    --- MyBadge.vue
    <template><b /></template>
    --- App.vue
    <script setup>import ‹›MyBadge from "./MyBadge.vue"</script>
    <template><‹›MyBadge /><‹›my-badge>my-badge</‹›my-badge></template>
    --- Aliased.vue
    <script setup>import ‹›SmallTag from "./MyBadge.vue"</script>
    <template><‹›small-tag /></template>
    --- Other.vue
    <script setup>import MyBadge from "library"</script>
    <template><MyBadge /><my-badge /></template>
    --- routes.ts
    export const routes = [() => import("./‹›MyBadge.vue")];
    """
    uses(project, "MyBadge")


@pytest.mark.parametrize(
    ("written", "symbol"),
    [
        ("<my-badge>", "MyBadge"),
        ("my-badge", "MyBadge"),
        ("‹tag›", "MyBadge"),
        (":page-size", "pageSize"),
        ("‹prop›", "pageSize"),
    ],
)
def test_a_spelling_of_markup_is_a_target(check, written, symbol):
    project = """
    --- my-badge.vue
    <script setup>defineProps({ pageSize: Number })</script>
    --- App.vue
    <template><my-‹tag›badge :page-‹prop›size="1" /></template>
    """
    [item] = check(project, "code_nav_find_definition", symbol=written).details["items"]
    assert (item["file"], item["symbol"]) == ("my-badge.vue", symbol)


def test_a_type_of_props_has_no_relatives_by_its_shape(uses):
    project = """
    --- user.ts
    export interface User { name: string }
    export const greet = (user) => user.name + { name: 1 };
    --- Card.vue
    <script setup lang="ts">
    interface Props { ‹def›name: string }
    const props = defineProps<Props>();
    </script>
    <template><Link :to="{ name: 'home' }" :‹›name>{{ props.‹›name }} {{ author.name }}</Link></template>
    """
    uses(project, "‹def›")


def test_an_element_is_not_the_component_of_its_name(uses):
    project = """
    --- Button.vue
    <template><button /></template>
    --- App.vue
    <script setup>import ‹›Button from "./Button.vue"</script>
    <template><button /><‹›Button /></template>
    """
    uses(project, "Button")


def test_a_registered_component_needs_no_import(uses):
    project = """
    --- Badge.vue
    <template><b /></template>
    --- main.ts
    import ‹›Badge from "./Badge.vue";
    app.component("‹›x-badge", ‹›Badge);
    --- App.vue
    <template><‹›x-badge /><‹›XBadge /></template>
    """
    uses(project, "Badge")


NUXT = """
--- package.json
{"dependencies": {"nuxt": "3"}}
--- components/base/Button.vue
<template><b /></template>
--- composables/cart.ts
export function useCart() {}
--- pages/index.vue
<script setup>import { {1}BaseButton } from "#components"; {0}useCart(); resolveComponent("{1}BaseButton")</script>
<template><{1}BaseButton /><{1}lazy-base-button /></template>
"""


def test_what_is_imported_automatically_is_used(uses):
    uses(NUXT.replace("{0}", "").replace("{1}", "‹›"), "Button")
    uses(NUXT.replace("{0}", "‹›").replace("{1}", ""), "useCart")


def test_a_global_component_of_a_library_is_used_by_its_tags(uses):
    text = """
    --- global.d.ts
    declare module "vue" { interface GlobalComponents { ‹def›ElTable: object } }
    --- App.vue
    <template><‹›el-table /><‹›ElTable /></template>
    """
    uses(text, "GlobalComponents.ElTable")


def test_a_tag_is_known_however_many_components_are_registered_before_it(uses):
    others = "".join(f"Other{number}, " for number in range(400))
    text = f"""
    --- Badge.vue
    <template><b /></template>
    --- App.vue
    <script>import ‹›Badge from "./Badge.vue"; export default {{ components: {{ {others}‹›XTag: ‹›Badge }} }}</script>
    <template><‹›x-tag /></template>
    """
    uses(text, "Badge")


def test_a_block_keeps_its_locals_after_many_tags_that_are_never_closed(uses):
    script = '--- App.svelte\n<script>import { ‹›tax } from "./tax"</script>\n'
    uses(script + "<li>" * 600 + "{#each rows as tax}<b>{tax}</b>{/each}{‹›tax}" + TAX, "tax.ts:tax")


def test_props_in_the_settings_of_another_component_are_not_its_own(uses):
    text = """
    --- Form.vue
    <script>export default { props: ["‹def›hint"], data: () => ({ field: { props: { hint: 1 } } }) }</script>
    <template>{{ ‹›hint }}</template>
    """
    uses(text, "hint")


def test_a_page_is_shown_by_its_framework(uses):
    answer = uses("--- src/routes/+error.svelte\n<p>Oh</p>\n--- a.ts\nimport * as b from 'b';\nnew Error()\n", "Error")
    assert answer.details["calledFromOutside"] == [{"how": "route", "name": ""}]


def test_a_tag_that_nothing_explains_is_a_doubt(uses):
    uses(
        "--- Badge.vue\n<template><b /></template>\n--- App.vue\n<template><‹›badge /></template>\n", "Badge", "partial"
    )


@pytest.mark.parametrize(
    "script",
    [
        "<script setup lang='ts'>const p = defineProps<{ ‹def›pageSize: number }>(); p.‹›pageSize</script>",
        "<script setup>const props = defineProps({ ‹def›pageSize: Number }); props.‹›pageSize</script>",
        "<script setup>const { ‹›pageSize = 1 } = defineProps(['‹def›pageSize']); f(‹›pageSize)</script>",
        """<script setup lang="ts">
interface Props { ‹def›pageSize?: number }
const props = withDefaults(defineProps<Props>(), { ‹›pageSize: 1 }); props.‹›pageSize
</script>""",
        "<script setup>const props = defineProps(['‹def›pageSize']); page.pageSize</script>",
        "<script>export default { props: { ‹def›pageSize: Number }, mounted() { this.‹›pageSize } }</script>",
    ],
)
def test_a_vue_prop_is_one_symbol_in_its_script_its_template_and_its_parents(uses, script):
    project = """
--- App.vue
<script setup>import List from "./List.vue"; import Grid from "grid"</script>
<template><List :‹›page-size="1" /><List ‹›pageSize="1" /><Grid :page-size="1" :pageSize="1" /></template>
--- List.vue
<template>{{ ‹›pageSize }}</template>
"""
    uses(project + script, "‹def›")


@pytest.mark.parametrize(
    "script",
    [
        "export let ‹def›size = 1;",
        "let { ‹def›size = 1 } = $props();",
        "interface Props { ‹def›size: number }\nlet { ‹›size }: Props = $props();",
    ],
)
def test_a_svelte_prop_is_found_in_its_parents(uses, script):
    project = """
--- App.svelte
<script>import List from "./List.svelte"; let size;</script>
<List ‹›size={size} /><List {‹›size} /><List bind:‹›size /><input {size} />
--- List.svelte
{‹›size}
"""
    uses(f"{project}<script lang='ts'>{script}</script>", "‹def›")


def test_a_prop_that_is_taken_apart_is_used(uses):
    component = """
    --- List.vue
    <script setup lang="ts">
    interface Props { size: number }
    const props = defineProps<Props>();
    const { ‹›size } = toRefs(props);
    </script>
    """
    uses(component, "Props.size")


@pytest.mark.parametrize(
    ("settings", "module"),
    [("svelte.config.js", "$lib/tax"), ("nuxt.config.ts", "~/lib/tax"), ("vue.config.js", "@/lib/tax")],
)
def test_a_framework_has_aliases_of_its_own(uses, settings, module):
    page = f'--- src/App.vue\n<script>import {{ ‹›tax }} from "{module}"</script>\n'
    uses(f"--- {settings}\n--- src/lib/tax.ts\nexport function tax() {{}}\n{page}", "tax")


def test_spread_attributes_may_hold_a_prop(uses):
    project = """
    --- List.svelte
    <script>export let size;</script>
    --- App.svelte
    <script>import List from "./List.svelte";</script>
    <List ‹›{...rest} />
    """
    uses(project, "size", "partial")


def test_a_store_is_used_with_its_dollar_sign(uses):
    project = """
    --- stores.js
    export const count = writable(0), state = writable(0);
    --- App.svelte
    <script>import { ‹›count, state } from "./stores"; $‹›count += 1; let count$ = $state(0);</script>
    {$‹›count} costs $count
    """
    uses(project, "count")


def test_options_are_used_by_the_template_and_through_this(uses):
    component = """
    --- App.vue
    <template><a @click="{0}save">{{ {1}open }}</a><b @click="{1}open = true" /></template>
    <script>
    export default { data() { return { open: false } }, methods: { save() { this.{1}open }, b() { this.{0}save() } } }
    </script>
    """
    uses(component.replace("{0}", "‹›").replace("{1}", ""), "save")
    uses(component.replace("{0}", "").replace("{1}", "‹›"), "open")


def test_a_variable_or_an_import_is_not_the_option_of_its_name(uses):
    component = """
    --- List.vue
    <script setup>const props = defineProps(["{2}size"]); const {3}size = ref(props.{0}size); f({1}size)</script>
    <template>{{ {1}size }}</template>
    """
    uses(component.replace("{{ ", "{{{{ ").replace(" }}", " }}}}").format("‹›", "", "‹def›", ""), "‹def›")
    uses(component.replace("{{ ", "{{{{ ").replace(" }}", " }}}}").format("", "‹›", "", "‹def›"), "‹def›")
    options = """--- Options.vue
<script>import { ‹›tax } from "./tax"; export default { methods: { tax() { return ‹›tax(1) } } }</script>
<template>{{ tax() }}</template>
"""
    uses(TAX + options, "tax.ts:tax")


def test_a_variable_of_a_component_is_no_member(uses):
    uses("--- Article.vue\n<script setup>const slug = 1; f(‹›slug, article.slug)</script>\n", "slug")


def test_a_loop_gives_its_variable_a_type(uses):
    project = """
    --- cart.ts
    export class Cart { total() {} }
    export class Invoice { total() {} }
    --- App.svelte
    <script lang="ts">
    import { Cart, Invoice } from "./cart";
    const carts: Cart[] = [], invoices: Invoice[] = [];
    </script>
    {#each carts as one}{one.‹›total()}{/each}{#each invoices as one}{one.total()}{/each}
    """
    uses(project, "Cart.total")


def test_a_template_that_is_not_read_is_a_doubt(uses):
    page = (
        '--- App.vue\n<script setup>function save() {}</script>\n<template lang="pug">a(@click="‹›save")</template>\n'
    )
    uses(page, "save", "partial")


def test_patterns_match_in_scripts_and_expressions(check):
    project = """
    --- App.vue
    <template><a :b="tax(1)">tax(2)</a></template>
    --- index.html
    <p>tax(3)</p>
    <script>tax(4)</script>
    """
    assert check(project, "code_find", query="tax($A)", mode="pattern").places == ["App.vue:1", "index.html:2"]
