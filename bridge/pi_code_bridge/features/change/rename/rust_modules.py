"""What a server's rename of a Rust module passes over: doctests, macros and inactive code. It belongs in a thread."""

import re
from collections.abc import Iterator

from ....analysis.inference import Inference
from ....analysis.occurrences import Occurrence
from ....core.edits import FileEdit, TextEdit
from ....core.found import Found, unique
from ....core.source import Location, Source, Span
from ....syntax.examples import examples_in
from ....syntax.imports import layout_of
from ..example_uses import in_code
from ..plans import Proposal

_NAMES_A_FILE = re.compile(r"#\[|include\w*!")


def finished_module(inference: Inference, proposal: Proposal, new: str) -> Proposal:
    """A module's name stands only in a path, so a variable of that name is no doubt."""
    unresolved = [at for at in proposal.unresolved if _is_in_a_path(inference, at)]
    unresolved += (at for at in proposal.mentions if _NAMES_A_FILE.search(at.source.line_text(at.line)))
    files = {file.source: file for file in proposal.files.items}
    for host in unique(at.source for at in proposal.mentions):
        for at, is_sure in _in_examples(inference, host, proposal.name):
            if is_sure:
                file = files.get(host) or FileEdit(host, host.path)
                files[host] = file._replace(edits=(*file.edits, TextEdit(at.span, new.encode())))
            else:
                unresolved.append(at)
    found = proposal.files.with_items(files.values())
    return proposal._replace(files=found, unresolved=unresolved, importers=Found(), is_accounted=True)


def _in_examples(inference: Inference, host: Source, name: str) -> Iterator[tuple[Location, bool]]:
    """It is sure in a path from one of the project's crates, if no other module has the name."""
    snapshot = inference.namespaces.snapshot
    if not (examples := examples_in(host, ".rs", snapshot)):
        return
    is_alone = sum(one.symbol.kind == "module" for one in inference.namespaces.definitions(name, "rust")) < 2
    crates = "|".join(map(re.escape, layout_of(snapshot).packages("Cargo.toml")))
    for at in (at for at in in_code(inference, examples, name) if _is_in_a_path(inference, at)):
        statement = at.source.text(Span(at.source.data.rfind(b";", 0, at.span.start) + 1, at.span.start))
        is_ours = re.search(rf"\b({crates})::(\w+::)*(\{{[^;]*)?\Z", statement) is not None
        yield Location(host, examples.span_in_host(at.span)), is_alone and is_ours


def _is_in_a_path(inference: Inference, at: Location) -> bool:
    source, span = at
    is_marked = source.data.startswith(b"::", span.end) or source.data.endswith(b"mod ", 0, span.start)
    return is_marked or Occurrence(at, inference.catalog.facts(source)).in_import
