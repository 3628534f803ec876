"""Tells a bundle, which has its own copy of all that it uses, from a script with long lines. It belongs in a thread."""

import os

from ...core.source import Source
from ...core.symbols import Target
from ...syntax.imports import resolve_import
from ...syntax.modules.ecma_names import is_plain_script
from ...workspace.paths import is_stub
from ..imports import module_stem
from ..namespaces import Namespaces


def is_bundle(namespaces: Namespaces, script: Source, sought: Target) -> bool:
    if not is_plain_script(script.path):
        return False
    is_packed = script.path.endswith(".js") and script.is_minified and not namespaces.catalog.facts(script).imports
    if not (is_packed or _has_own_copy(namespaces, script, sought)):
        return False
    return not (_shares_a_global(namespaces, script, sought) or _is_imported(namespaces, script))


def _has_own_copy(namespaces: Namespaces, script: Source, sought: Target) -> bool:
    """It defines a TypeScript member's class again, and imports nothing of the project's."""
    if not sought.symbol.is_member or not sought.source.path.endswith((".ts", ".tsx")) or is_stub(sought.source.path):
        return False
    scopes = namespaces.scopes(script)
    is_defined = any(one.kind == "class" for one in scopes.named.get(sought.symbol.parents[-1], ()))
    imports, snapshot = scopes.facts.imports, namespaces.snapshot
    return is_defined and not any(
        one.module.startswith(".") or resolve_import(snapshot, script, one) for one in imports
    )


def _shares_a_global(namespaces: Namespaces, script: Source, sought: Target) -> bool:
    """It names what a plain script defines for all, and has no definition of its own."""
    home, name = namespaces.catalog.facts(sought.source), (*sought.symbol.parents, sought.symbol.name)[0]
    if home.imports or home.exports or name in namespaces.scopes(script).named:
        return False
    return bool(namespaces.catalog.whole_words(script, name))


def _is_imported(namespaces: Namespaces, script: Source) -> bool:
    stem, snapshot = module_stem(script.path), namespaces.snapshot
    for source in snapshot.containing(os.fsencode(f"/{stem}"), family="javascript").items:
        naming = (one for one in namespaces.catalog.facts(source).imports if stem in one.module)
        if any(script.path in resolve_import(snapshot, source, one) for one in naming):
            return True
    return False
