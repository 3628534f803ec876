"""`«old»` is a place that gets the new name, and `«old→text»` one that becomes that text."""

import re

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of
from support.notebooks import notebook
from support.refactors import contents

PLACE = re.compile(r"«([^»→]*)(?:→([^»]*))?»")

WRITTEN = {
    "a function in templates": (
        "tax.ts:tax",
        "levy",
        """
        --- tax.ts
        export function «tax»() {}
        --- A.vue
        <script setup>import { «tax» } from "./tax"</script>
        <template><p :a="{ «tax→tax: levy» }" :«tax→tax="levy"» /><p v-for="tax in «tax»()">tax {{ tax }}</p></template>
        --- B.svelte
        <script>import { «tax» } from "./tax"</script>
        <p «{tax}→tax={levy}» class:«tax→tax={levy}» use:«tax»>tax {«tax»()} {$«tax»}</p>
        --- Options.vue
        <script>import { «tax» } from "./tax"; export default { methods: { «tax→tax: levy» } }</script>
        <template>{{ tax() }}</template>
        """,
    ),
    "a Vue prop": (
        "Props.pageSize",
        "rowCount",
        """
        --- List.vue
        <script setup lang="ts">
        interface Props { «pageSize»?: number }
        const props = withDefaults(defineProps<Props>(), { «pageSize»: 1 });
        const { «pageSize→rowCount: pageSize» } = toRefs(props);
        f(props.«pageSize», pageSize);
        </script>
        --- App.vue
        <script setup>import List from "./List.vue"; const pageSize = 1</script>
        <template><List :«page-size→row-count»="pageSize" /><List :«page-size→row-count="pageSize"» /></template>
        """,
    ),
    "a variable that is given by its name": (
        "App.vue:pageSize",
        "rowCount",
        """
        --- App.vue
        <script setup>import List from "list"; const «pageSize» = 1</script>
        <template><List :page-size="«pageSize»" /><List :«page-size→page-size="rowCount"» /></template>
        """,
    ),
    "a Svelte prop": (
        "List.size",
        "width",
        """
        --- List.svelte
        <script>import Inner from "./Inner.svelte"; let { «size» = 1 } = $props(); f({ «size→size: width» })</script>
        <Inner «{size}→size={width}» />{«size»}
        --- Inner.svelte
        <script>export let size;</script>
        --- App.svelte
        <script>import List from "./List.svelte"; let size;</script>
        <List «{size}→width={size}» /><List bind:«size→width={size}» /><List «size»="1" />
        """,
    ),
    "a directive": (
        "vFocus",
        "vAutoFocus",
        """
        --- App.vue
        <script setup>const «vFocus» = {}</script>
        <template><input «v-focus→v-auto-focus».lazy /></template>
        """,
    ),
}


def versions(text, new):
    files = files_of(text)
    before = {path: PLACE.sub(r"\1", code) for path, code in files.items()}
    return before, {path: PLACE.sub(lambda place: place[2] or new, code).encode() for path, code in files.items()}


def rename(tools, target, new):
    return tools.tool("code_change", operation="rename", target=target, to=new)


@pytest.mark.parametrize("case", WRITTEN)
def test_each_spelling_keeps_its_form(bridge, project, case):
    target, new, text = WRITTEN[case]
    before, after = versions(text, new)
    answer = rename(bridge(before), target, new)
    assert contents(project) == after, answer.text


@pytest.mark.parametrize(("old", "new"), [("MyBadge", "StatusTag"), ("my-badge", "status-tag")])
def test_a_component_takes_its_file_along(bridge, project, old, new):
    text = f"""
    --- ui/{old}.vue
    <template><«my-badge→status-tag» v-if="deep" /></template>
    --- App.vue
    <script>import «MyBadge» from "./ui/«{old}→{new}».vue"; export default {{ components: {{ «MyBadge» }} }}</script>
    <template><«MyBadge»>MyBadge</«MyBadge»><«my-badge→status-tag» /></template>
    --- main.ts
    import Badge from "./ui/«{old}→{new}».vue";
    app.component("«my-badge→status-tag»", Badge);
    const lazy = () => import("./ui/«{old}→{new}».vue");
    """
    before, after = versions(text, "StatusTag")
    after[f"ui/{new}.vue"] = after.pop(f"ui/{old}.vue")
    answer = rename(bridge(before), "MyBadge", "StatusTag")
    assert contents(project) == after, answer.text


def test_a_tag_keeps_the_folders_that_nuxt_puts_before_it(bridge, project):
    text = """
    --- package.json
    {"dependencies": {"nuxt": "3"}}
    --- components/base/Button.vue
    <template><b /></template>
    --- app.vue
    <template><Base«Button» /><lazy-base-«button→action» /></template>
    """
    before, after = versions(text, "Action")
    after["components/base/Action.vue"] = after.pop("components/base/Button.vue")
    answer = rename(bridge(before), "Button", "Action")
    assert contents(project) == after, answer.text


def test_a_move_renames_the_tags_that_follow_the_path(bridge, project):
    files = {"package.json": '{"dependencies": {"nuxt": "3"}}', "components/Card.vue": "<template><b /></template>"}
    tools = bridge({**files, "app.vue": "<template><Card></Card><lazy-card /></template>"})
    tools.tool("code_change", operation="move", target="components/Card.vue", to="components/ui/Card.vue")
    assert contents(project)["app.vue"] == b"<template><UiCard></UiCard><lazy-ui-card /></template>"


def test_a_signature_changes_in_a_component_with_its_template(bridge, project):
    text = '<script setup>\nfunction pick({}) {{}}\n</script>\n<template><a @click="pick({})" /></template>\n'
    tools = bridge({"A.vue": text.format("a, b", "1, 2")})
    answer = tools.tool("code_change", operation="signature", target="pick", to="(b, a)")
    if not answer.details["written"]:
        tools.tool("code_refactor_apply", planId=answer.details["planId"], acceptPartial=True)
    assert contents(project)["A.vue"].decode() == text.format("b, a", "2, 1")


def test_a_page_keeps_the_names_that_its_framework_knows(bridge):
    tools = bridge({"src/routes/+page.svelte": "<script>let { data } = $props()</script>{data}"})
    assert rename(tools, "data", "loaded").status == "partial"
    with pytest.raises(BridgeError, match="named by its folder or its route"):
        rename(tools, "Page", "Home")


@pytest.mark.parametrize(
    ("package", "main", "is_routed"),
    [
        ("unplugin-auto-import", "", False),
        ("vite-plugin-pages", "", True),
        ("vue-router", 'import { routes } from "vue-router/auto-routes";', True),
    ],
)
def test_a_vue_page_is_named_by_its_route_only_under_a_router_of_files(bridge, project, package, main, is_routed):
    manifest = f'{{"dependencies": {{"{package}": "5"}}}}'
    tools = bridge({"package.json": manifest, "main.ts": main, "pages/Help.vue": "<template><b /></template>"})
    if is_routed:
        with pytest.raises(BridgeError, match="named by its folder or its route"):
            rename(tools, "Help", "Support")
    else:
        rename(tools, "Help", "Support")
    assert (project / "pages/Help.vue").exists() == is_routed


def test_a_rename_reaches_the_cells_of_a_notebook(bridge, project):
    cells = "#!md total", "from lib import {0}", "%time {0}(1)"
    tools = bridge({"lib.py": "def total(x): ...\n", "a.ipynb": notebook(*(cell.format("total") for cell in cells))})
    rename(tools, "total", "amount")
    assert contents(project)["a.ipynb"].decode() == notebook(*(cell.format("amount") for cell in cells))
