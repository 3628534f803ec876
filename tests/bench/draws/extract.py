"""Some statements of a function become a function, or one of its expressions a variable.

With COVERAGE_REPORT set to the output of `coverage json`, only functions whose every line the tests run are drawn.
"""

import json
import os
from functools import cache
from itertools import count
from pathlib import Path

from pi_code_bridge.syntax.modules.text import descendants, parts_of
from pi_code_bridge.syntax.nodes import node_at

EXPRESSIONS = ("call", "binary_operator", "subscript", "call_expression", "binary_expression", "member_expression")
numbers = count(1)


@cache
def covered():
    files = json.loads(Path(os.environ["COVERAGE_REPORT"]).read_text())["files"]
    return {
        (path, name)
        for path, file in files.items()
        for name, function in file["functions"].items()
        if function["executed_lines"] and not function["missing_lines"]
    }


def draw(bridge, target, random):
    source, symbol = target
    path = bridge.context().relative(source.path)
    if symbol.kind not in ("function", "method", "constructor") or not symbol.body:
        return None
    if "COVERAGE_REPORT" in os.environ and (path, symbol.qualified) not in covered():
        return None
    nodes = list(descendants(node_at(source, symbol.body), symbol.body))
    blocks = [parts_of(node) for node in nodes if node.type in ("block", "statement_block")]
    blocks = [[one for one in block if one.children[0].type != "string"] for block in blocks]
    places = [(block, index) for block in blocks for index in range(len(block))]
    expressions = [node for node in nodes if node.type in EXPRESSIONS]
    if len(places) < 3:
        return None
    name = f"extracted{next(numbers)}"
    if expressions and random.random() < 0.25:
        first = last = random.choice(expressions)
    else:
        block, index = random.choice(places)
        first, last, name = block[index], random.choice(block[index : index + 4]), f"{name}()"
    ends = (*source.position(first.start_byte), *source.position(last.end_byte))
    return {"operation": "extract", "target": "{}:{}:{}-{}:{}".format(path, *ends), "to": name}, None
