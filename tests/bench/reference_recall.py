"""Holds references against a bare language server's, through real pi.

reference_recall.py FOLDER .py|.ts|.go [--count N] [--seed N] [--no-servers] [--in-process] [--verbose]
"""

import random
import re
import statistics
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote, urlparse

from peers import SERVERS, BareServer, definitions
from traced_references import SURE, all_rows, open_session, parsed_options

_COMMENT = re.compile(r"\s*(/?\*|//|#)")


def line_at(folder, file, line):
    return (folder / file).read_text().split("\n")[line - 1]


def reported_by(server, definition):
    """The lines of its uses. Links in comments are not uses."""
    name = re.search(rf"\b{definition.name}\b(?!.*\b{definition.name}\()", line_at(server.folder, *definition[2:]))
    lines = set()
    for use in server.references(definition.file, definition.line, name.start() + 1, True) if name else ():
        if (path := Path(unquote(urlparse(use["uri"]).path))).is_relative_to(server.folder):
            lines.add((str(path.relative_to(server.folder)), use["range"]["start"]["line"] + 1))
    return {at for at in lines - {definition[2:]} if not _COMMENT.match(line_at(server.folder, *at))}


def measure(session, options, definition, theirs, scores):
    first, rows = all_rows(session, f"{definition.place}:{definition.name}")

    def lines(*certainties):
        return {(row["file"], row["line"]) for row in rows if row["certainty"] in certainties}

    missed, extra = theirs - lines(*SURE, "definition", "possible"), lines("confirmed") - theirs
    scores["the server's uses that have a row"].append(1 - len(missed) / len(theirs))
    scores["those that are more than possible"].append(len(theirs & lines(*SURE, "definition")) / len(theirs))
    for label, ours in (("such rows", lines(*SURE)), ("confirmed rows", lines("confirmed"))):
        if ours:
            scores[f"{label} that the server reports"].append(len(ours & theirs) / len(ours))
    scores["answers that are complete"].append(first.status == "complete")
    scores["complete answers that miss a use"].append(first.status == "complete" and bool(missed))
    for label, places in (("MISSED", missed), ("extra", extra)) if options.verbose else ():
        for at in sorted(places)[:2]:
            print(
                label, first.status, definition.place, definition.name, *at, line_at(options.folder, *at).strip()[:90]
            )


def main():
    options = parsed_options("suffix", choices=SERVERS)
    server, scores = BareServer(SERVERS[options.suffix], options.folder), defaultdict(list)
    drawn = definitions(options.folder, options.suffix)
    random.Random(options.seed).shuffle(drawn)
    with open_session(options) as session:
        while drawn and len(scores["answers that are complete"]) < options.count:
            if theirs := reported_by(server, definition := drawn.pop()):
                measure(session, options, definition, theirs, scores)
    server.close()
    for label, values in scores.items():
        print(f"{statistics.mean(values):7.1%} {label}")


if __name__ == "__main__":
    main()
