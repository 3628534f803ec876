"""Code that sets Python's fields and parameters from options, the environment or data files. It belongs in a thread."""

import re
from collections.abc import Iterator

from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...analysis.occurrences import occurrences_in
from ...core.found import unique
from ...core.source import Location, Span
from ...core.symbols import Target
from ...syntax.conventions import conventions_of
from ...syntax.unwrapping import places
from ...workspace.paths import is_built, is_test
from .takers import calls_given, helpers_given

_PARSERS = ("parse_args", "parse_known_args", "parse_intermixed_args")
_SPREAD_INTO = re.compile(rb"(?<![\w.])(?P<at>\w+)\(\*\*(?!kw)")
_ALL_VARIABLES = re.compile(rb"\bin (?:os\.)?environ(?:\.(?:items|keys)\(\))?(?=:)")
_DATA = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".env")


def setting_it_by_name(inference: Inference, owner: Target, name: str) -> Iterator[Location]:
    if options := list(_options(inference, owner, name)):
        is_given = any(calls_given(inference, owner, *_PARSERS))
        yield from options if is_given or not _is_ever_made(inference, owner) else ()
    yield from _made_by_helpers(inference, owner)
    listed, rules = inference.namespaces.snapshot.entries, conventions_of(owner.source.path)
    own = [one for one in inference.hierarchy.lineage(owner) if one.source.path in listed]
    for source, symbol in own:
        yield from places(_ALL_VARIABLES, source, symbol.span) if "setattr(" in source.text(symbol.span) else ()
    if keys := list(_keys_in_data(inference, name)):
        is_open = any(map(rules.takes_any_keyword, own))
        yield from keys if is_open or any(calls_given(inference, owner, "setattr")) else ()


def _made_by_helpers(inference: Inference, owner: Target) -> Iterator[Location]:
    """As in `def load(kind, text): return kind(**json.loads(text))`."""
    helpers = helpers_given(inference, owner) if conventions_of(owner.source.path).takes_its_fields(owner) else ()
    for source, symbol in unique(helpers):
        for callee in places(_SPREAD_INTO, source, symbol.span):
            if any(one.kind == "parameter" for one in inference.locals(source, callee.text, callee.span.start)):
                yield callee


def options_passed_on(inference: Inference, function: Target, parameter: str) -> Iterator[Location]:
    """As in `args.run(**vars(args))`, for a function that is handed on."""
    return (
        at for at in _options(inference, function, parameter) if at.source.holds(b"vars(") and at.source.holds(b"**")
    )


def _options(inference: Inference, near: Target, name: str) -> Iterator[Location]:
    spelling = re.escape(name).replace("_", "[-_]").encode(errors="replace")
    pattern = re.compile(rb"""add_argument\((?:["'][-\w]+["'], )*["']-*%s["']""" % spelling)
    for source in own_code_with(inference, near, "add_argument("):
        yield from places(pattern, source)


def _is_ever_made(inference: Inference, owner: Target) -> bool:
    """One that is not only describes what a parser returns."""
    for heir in inference.hierarchy.heirs(owner):
        for source in own_code_with(inference, heir, heir.symbol.name):
            uses = occurrences_in(source, inference.catalog.facts(source), heir.symbol.name)
            if any(one.role == "call" for one in uses):
                return True
    return bool(inference.hierarchy.constructors(owner))


def _keys_in_data(inference: Inference, name: str) -> Iterator[Location]:
    snapshot, word = inference.namespaces.snapshot, name.encode(errors="replace")
    pattern = re.compile(rb"""(?m)(?:^[ \t]*|")%s"?[ \t]*[:=]""" % re.escape(word))
    for source in snapshot.containing(word, code=False).items:
        path = snapshot.project_path(source.path)
        is_data = path.endswith(_DATA) and not (path.startswith(".git") or is_built(path) or is_test(path))
        if is_data and not path.endswith(("pyproject.toml", "package.json")) and (found := pattern.search(source.data)):
            yield Location(source, Span(*found.span()))
