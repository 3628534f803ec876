"""Checks our references against the bare language server's: `reference_recall.py FOLDER .py|.ts [COUNT [SEED]]`.

Every use that the server reports must be among ours, and none of ours may be in a comment or a plain string.
"""

import io
import random
import sys
import tempfile
import tokenize
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

from ast_grep_py import SgRoot
from peers import TY, TYPESCRIPT, BareServer, definitions

from pi_code_bridge.analysis.references import references
from pi_code_bridge.analysis.targets import resolve
from support.bridge import Bridge


@cache
def prose(path):
    """(kind, start, end) of comments and plain strings, from Python's tokenizer or ast-grep's parser."""
    text = Path(path).read_text()
    if path.endswith(".py"):
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        plain = [t for t in tokens if t.type == tokenize.COMMENT or (t.type == tokenize.STRING and t.string[0] != "f")]
        return [(tokenize.tok_name[t.type].lower(), t.start, t.end) for t in plain]
    root = SgRoot(text, "typescript").root()
    spans = [(kind, node.range()) for kind in ("comment", "string") for node in root.find_all(kind=kind)]
    return [(kind, (at.start.line + 1, at.start.column), (at.end.line + 1, at.end.column)) for kind, at in spans]


def kind_at(path, line, column):
    return next((kind for kind, start, end in prose(path) if start <= (line, column) < end), "code")


def compare(bridge, server, definition, totals):
    target = bridge.engine(resolve, f"{definition.place}").target
    if target.symbol.name != definition.name:
        totals["skipped: not in our outline"] += 1
        return
    ours = {
        (r.location.path, r.location.line, r.location.character - 1): r for r in bridge.engine(references, target).items
    }
    totals["definitions"] += 1
    for reported in server.references(definition.file, target.location.line, target.location.character):
        start = reported["range"]["start"]
        place = unquote(urlparse(reported["uri"]).path), start["line"] + 1, start["character"]
        if place in ours:
            totals["server's uses that we list"] += 1
        elif kind_at(*place) == "comment":
            totals["server's links in comments, which we leave out"] += 1
        elif place != (target.source.path, target.location.line, target.location.character - 1):
            totals["MISSED"] += 1
            print("missed", definition.qualified, *place)
    for place, reference in ours.items():
        kind = kind_at(*place)
        if kind == "code":
            totals["confirmed rows" if reference.confirmed else "unconfirmed rows"] += 1
        elif kind == "string" and reference.confirmed:
            totals["strings that the server resolves, such as quoted annotations"] += 1
        else:
            totals["PROSE"] += 1
            print("prose", definition.qualified, *place)


def main(folder, suffix, number="200", seed="1"):
    folder, totals = Path(folder).resolve(), Counter()
    server = BareServer(TY if suffix == ".py" else TYPESCRIPT, folder)
    with tempfile.TemporaryDirectory() as home:
        bridge = Bridge(folder, home)
        drawn = definitions(folder, suffix)
        random.Random(int(seed)).shuffle(drawn)
        while drawn and totals["definitions"] < int(number):
            compare(bridge, server, drawn.pop(), totals)
        bridge.close()
    server.close()
    print(*(f"{total:8} {what}" for what, total in totals.items()), sep="\n")
    return bool(totals["MISSED"] or totals["PROSE"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
