"""Measures how many of the functions, methods and types that an independent tool lists are in our outlines.

python tests/bench/outline_coverage.py [--misses N] LANGUAGE=FOLDER...
"""

import argparse
import ast
import json
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from pi_code_bridge.syntax.extract import facts
from pi_code_bridge.workspace.languages import LANGUAGES
from pi_code_bridge.workspace.paths import is_vendored
from pi_code_bridge.workspace.reading import read_source

GOAL = 0.98
SCRIPT_KINDS = "function method class generator getter setter interface enum alias"
C_KINDS = "function class struct union enum typedef"
# The name of Universal Ctags' parser, and its kinds that are functions, methods or types.
CTAGS = {
    "javascript": ("JavaScript", SCRIPT_KINDS),
    "typescript": ("TypeScript", SCRIPT_KINDS),
    "go": ("Go", "func struct interface type talias methodSpec"),
    "rust": ("Rust", "function method struct enum interface typedef macro"),
    "java": ("Java", "class interface enum method annotation"),
    "kotlin": ("Kotlin", "class interface object method typealias"),
    "c": ("C", C_KINDS),
    "cpp": ("C++", C_KINDS),
    "header": ("C++", C_KINDS),
    "csharp": ("C#", "class interface struct enum method"),
    "ruby": ("Ruby", "class module method singletonMethod"),
    "php": ("PHP", "class interface trait function"),
    "elixir": ("Elixir", "module protocol function macro guard type callback delegate"),
    "lua": ("Lua", "function"),
    "haskell": ("Haskell", "function type"),
    "r": ("R", "function"),
    "bash": ("Sh", "function"),
    "html": ("HTML", "id"),
    "css": ("CSS", "class id"),
    "scss": ("SCSS", "mixin function placeholder"),
}
# Lines on which Ctags reports a definition of NAME where there is none. They are counted apart.
FALSE_TAGS = {
    "javascript": r"^\s*NAME[.\[]|\.constructor =",
    "typescript": r"^import |^\s*type NAME( as \w+)?,$| instanceof | satisfies ",
    "kotlin": r"^(?!.*\b(fun|class|interface|object|typealias)\b.*NAME\W)",
    "lua": r"^(?!.*(function\s+NAME|NAME\W*=\s*function\b))",
    "haskell": r"^(?=NAME )(class|pattern|infix[lr]?) |^\s+[,{] *\w+ +::",
    "elixir": r"^$|def\w* unquote\(",  # `^$` is an example in a doc string, which is blanked
}
DOCS = r'(?ms)^[ \t]*/\*.*?\*/|""".*?"""|~S\'{3}.*?\'{3}'
MODIFIERS = r"^[ \t]*(?:(?:@\w+|[a-z]+(?:\[\w+\]|\(set\))?) +)*?"
# For languages that Ctags lacks: lines that plainly begin a definition.
PATTERNS = {
    "tsx": MODIFIERS
    + r"(?:(?:function|class|interface|enum) |type (?=\w+(?:<.*>)? =)|const (?=\w+ = (?:async )?\([^()]*\) =>))(\w+)",
    "solidity": r"^[ \t]*(?:abstract )?(?:contract|interface|library|struct|enum|function|modifier|event|error) (\w+)",
    "swift": MODIFIERS + r"(?:func|class(?! func| var)|struct|enum|protocol|typealias) (\w+)",
    "scala": MODIFIERS + r"(?:def|class|trait|object|type) ([a-zA-Z]\w*\b(?<!_))",
    "dart": r"^(?:[a-z]+ )*(?:class|enum) (\w+)|^(?:  )?(?:static |external )*"
    r"(?:void|int|bool|[A-Z]\w*(?:<[^(=]*>)?)\?? (?:get )?(?!Function)(\w+)(?:<[\w, ]+>)?\(",
    "sass": r"^[ \t]*(?:=|@mixin |@function )([\w-]+)|^[ \t]*\.([\w-]+)$",
    "less": r"^[ \t]*[.#]([\w-]+)(?:\(.*\))? \{",
}


@cache
def without_docs(path):
    text = Path(path).read_bytes().decode(errors="replace")
    return re.sub(DOCS, lambda found: "\n" * found[0].count("\n"), text)


def is_false_tag(language, path, name, line):
    pattern = FALSE_TAGS.get(language, "(?!)").replace("NAME", re.escape(name))
    return re.search(pattern, without_docs(path).split("\n")[line - 1]) is not None


def by_ast(paths):
    for path in paths:
        try:
            tree = ast.parse(Path(path).read_bytes())
        except SyntaxError:
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                yield path, node.name, node.lineno


def by_ctags(paths, parser, kinds):
    options = ["--options=NONE", "--output-format=json", "--fields=+nKE", "--extras=-{anonymous}", "--sort=no"]
    command = ["ctags", *options, f"--language-force={parser}", "-f", "-", "-L", "-"]
    listing = subprocess.run(command, input="\n".join(paths), capture_output=True, errors="replace", check=True).stdout
    for tag in map(json.loads, filter(None, listing.split("\n"))):
        if tag.get("kind") in kinds.split() and "anonymous" not in tag.get("extras", ""):
            yield tag["path"], tag["name"], tag["line"]


def by_pattern(paths, pattern):
    for path in paths:
        text = without_docs(path)
        for found in re.finditer(pattern, text, re.MULTILINE):
            yield path, found[found.lastindex], text.count("\n", 0, found.end()) + 1


def listed(language, paths):
    if language == "python":
        return "ast", by_ast(paths)
    if language in CTAGS:
        return "ctags", by_ctags(paths, *CTAGS[language])
    return "line pattern", by_pattern(paths, PATTERNS[language])


def bare(name, language):
    """Tools differ in how they qualify, space and quote a name."""
    if language == "css":
        return (re.findall(r"[.#]([\w-]+)", name) or [name])[-1]
    return re.split(r"(?<=\w)(?:\.|::?)(?=\w)", name)[-1].replace(" ", "").strip("`()")


def measure(language, folders):
    suffixes = LANGUAGES[language].extensions
    files = [(folder, path) for folder in map(Path, folders) for path in sorted(folder.rglob("*"))]
    paths = [
        str(path)
        for folder, path in files
        if path.suffix.lower() in suffixes and path.is_file() and not is_vendored(path.relative_to(folder).as_posix())
        if b"\0" not in path.read_bytes()
    ]
    ours = defaultdict(list)
    for path in paths:
        source = read_source(path)
        for symbol in facts(source).symbols:
            ours[path, bare(symbol.name, language)].append(source.line_range(symbol.span))
            # Ctags names the function in `TEST(adds) { }` after the macro, and we after its argument.
            if symbol.kind == "function" and (macro := re.match(r"([A-Z][A-Z_\d]+) ?\(", symbol.signature)):
                ours[path, macro[1]].append(source.line_range(symbol.span))
    lister, theirs = listed(language, paths)
    theirs = sorted(set(theirs))
    missed = [
        (path, name, line)
        for path, name, line in theirs
        if not any(first <= line <= last for first, last in ours[path, bare(name, language)])
    ]
    false_tags = {tag for tag in missed if is_false_tag(language, *tag)}
    return lister, len(paths), len(theirs), len(false_tags), [tag for tag in missed if tag not in false_tags]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="LANGUAGE=FOLDER")
    parser.add_argument("--misses", type=int, default=0, help="show this many for each language")
    arguments = parser.parse_args()
    corpora = defaultdict(list)
    for language, _, folder in (corpus.partition("=") for corpus in arguments.corpora):
        corpora[language].append(folder)
    short = False
    for language, folders in corpora.items():
        lister, files, total, false_tags, missed = measure(language, folders)
        found = total - false_tags - len(missed)
        share = found / (total - false_tags)
        short |= share < GOAL
        counts = [f"{number:,}" for number in (files, total, false_tags, len(missed))]
        print(
            "|", " | ".join([LANGUAGES[language].label, lister, *counts, f"{found / total:.1%}", f"{share:.1%}"]), "|"
        )
        for path, name, line in missed[:: max(1, len(missed) // (arguments.misses or 1))][: arguments.misses]:
            print(f"    {path}:{line} {name}: {read_source(path).line_text(line).strip()[:100]}")
    return short


if __name__ == "__main__":
    sys.exit(main())
