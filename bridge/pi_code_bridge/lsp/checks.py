"""The ways to a server's final word on an open file. A file enters `reports` only with that word, never by silence."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ..core.source import Source
from ..core.words import some
from ..workspace.context import in_thread
from .framing import Json, ServerError
from .positions import uri_of
from .selection import extension_of
from .session import Session

Reports = dict[str, list[Json]]
_PULL = "textDocument/diagnostic"
_TSSERVER_SEVERITIES = {"error": 1, "warning": 2, "message": 3, "suggestion": 4}
_OPENING_COMMENTS = re.compile(
    rb"(?:\xef\xbb\xbf|\s+|(?://|#)[^\n]*|/\*.*?\*/)*+", re.DOTALL
)  # may turn checks on or off
_CHECK_TOKEN = "rust-analyzer/flycheck"


async def collect(session: Session, sources: Sequence[Source], reports: Reports) -> None:
    strategy = session.preset.diagnostics
    if strategy == "tsserver":
        await _ask_tsserver(session, sources, reports)
    elif strategy != "offered" or session.client.can(_PULL):
        await _pull(session, sources, reports)
    elif session.preset.headers:
        await _reopen(session, sources, reports)
    else:
        await _await_push(session, sources, reports)


async def _pull(session: Session, sources: Sequence[Source], reports: Reports) -> None:
    replies: dict[int, Any] = {}
    try:
        await session.client.connection.request_all(_PULL, [session.document(source) for source in sources], replies)
    finally:
        for index, reply in replies.items():
            if isinstance(reply, dict) and isinstance(reply.get("items"), list):
                reports[sources[index].path] = reply["items"]
                session.client.note_findings(reply["items"])
            else:
                session.note(str(reply) if isinstance(reply, ServerError) else "gave no diagnostics report")


async def _ask_tsserver(session: Session, sources: Sequence[Source], reports: Reports) -> None:
    def position(point: Json) -> Json:
        return {"line": point["line"] - 1, "character": point["offset"] - 1}

    for source in sources:
        entries = []
        for command in ("syntacticDiagnosticsSync", "semanticDiagnosticsSync"):
            arguments = [command, {"file": uri_of(source.path)}]
            call = {"command": "typescript.tsserverRequest", "arguments": arguments}
            entries += (await session.request("workspace/executeCommand", call))["body"]
        reports[source.path] = [
            {
                "range": {"start": position(entry["start"]), "end": position(entry["end"])},
                "severity": _TSSERVER_SEVERITIES.get(entry["category"]),
                "message": entry["text"],
                "code": entry.get("code"),
            }
            for entry in entries
        ]


async def _reopen(session: Session, sources: Sequence[Source], reports: Reports) -> None:
    """Headers go one by one, since no file may be built while a header's unsaved text is withdrawn."""
    client, documents = session.client, session.documents
    headers = [source.path for source in sources if documents.is_header(source.path)]

    def answered(path: str) -> bool:
        return path in client.published and client.published[path].version == documents.versions[path]

    for paths in (*([path] for path in headers), [source.path for source in sources if source.path not in headers]):
        for path in paths:
            documents.reopen(path)
        for path in paths:
            await client.connection.until(partial(answered, path))
            reports[path] = client.published[path].diagnostics


async def _await_push(session: Session, sources: Sequence[Source], reports: Reports) -> None:
    """A new version is sent even for unchanged text, since what the file imports may have changed."""
    client, documents = session.client, session.documents
    for source in sources:
        client.published.pop(source.path, None)
        documents.show(documents.open[source.path], force={"wantDiagnostics": True, "forceRebuild": True})
        documents.saved(source)

    def answered(path: str) -> bool:
        return path in client.published and client.published[path].version in (None, documents.versions[path])

    for source in sources:
        await client.connection.until(lambda: answered(source.path) or client.can(_PULL))  # noqa: B023
        if client.can(_PULL):  # registered just now
            return await _pull(session, sources, reports)
        if session.preset.ready == "unknown":
            await client.connection.until(lambda: client.ready and answered(source.path))  # noqa: B023
        version, reports[source.path] = client.published[source.path]
        if version is None:
            session.note("does not say which version of a file its diagnostics are for, so they may be out of date")
        elif session.preset.ready == "unknown":
            session.note("does not say when its diagnostics are final, so more may follow")
    return None


async def skipped(session: Session, sources: Sequence[Source]) -> list[str]:
    """Opens the files, and names those that settings exempt: they would pass as clean even with a planted error."""
    documents, canaries = session.documents, session.preset.canaries
    heads = {s.path: _OPENING_COMMENTS.match(s.data) for s in sources if extension_of(s.path) in canaries}
    comments = {path: match[0] if match else b"" for path, match in heads.items()}
    unknown = [path for path, head in comments.items() if documents.vetted.get(path, (None,))[0] != head]
    trials = [Source(path, b"%b\n%b\n" % (comments[path], canaries[extension_of(path)].encode())) for path in unknown]
    reports: Reports = {}
    try:
        for trial in trials:
            documents.show(trial)
        await collect(session, trials, reports)
    finally:
        for source in sources:
            documents.show(source)
    documents.vetted |= {path: (comments[path], bool(entries)) for path, entries in reports.items()}
    return [path for path in comments if not documents.vetted.get(path, (None, False))[1]]


async def compile_project(session: Session, reports: Reports, in_memory: bool) -> None:
    """Adds the findings of a compiler run that began after the last write, where a server's own miss much."""
    client, launch = session.client, session.launch
    if session.preset.diagnostics != "pull and check" or launch.withheld or not (reports and client.has_project):
        return
    if in_memory:
        session.note("tried the change with its own analysis alone: the compiler sees only what is on disk")
        return
    own = reports.copy()
    reports.clear()  # nothing is checked until the run has ended
    await _run_compiler(session, next(iter(own)))
    for path, entries in own.items():
        compiled = client.published[path].diagnostics if path in client.published else []
        # The two put one fault on different lines, and a rule that the compiler has applied to a file needs no help.
        seen = {entry.get("code") for entry in compiled}
        seen |= {own_code for own_code, codes in session.preset.compiler_codes.items() if seen.intersection(codes)}
        reports[path] = compiled + [entry for entry in entries if entry.get("code") not in seen]
    failed = [path for path, (_, entries) in client.published.items() if any(e.get("severity") == 1 for e in entries)]
    if failed and reports.keys() - failed:
        names = some(sorted(map(session.ctx.relative, failed)))
        session.note(f"may have missed errors, as the compiler stops early at those in {names}")


async def _run_compiler(session: Session, open_path: str) -> None:
    client = session.client

    def ended() -> bool:
        running = any(_CHECK_TOKEN in token for token in client.working)
        return not running and any(_CHECK_TOKEN in token for token in client.finished)

    # A run that an aborted call asked for must not be taken for ours.
    await client.connection.until(lambda: ended() or not client.check_pending)
    await in_thread(_distrust_timestamps, session)
    client.finished, client.check_pending = [], True
    client.connection.notify("rust-analyzer/runFlycheck", {"textDocument": None})
    await client.connection.until(ended)
    client.check_pending = False
    # The last findings, and any failure, are sent after the end of the run and before the answer to a later request.
    await session.request("rust-analyzer/viewFileText", {"uri": uri_of(open_path)})


def _distrust_timestamps(session: Session) -> None:
    """cargo skips a file whose mtime is older than its last run, as after `mv old.rs lib.rs`. Then it must forget."""
    snapshot, marker = session.documents.snapshot, Path(session.launch.cache, "checked")
    last = marker.stat().st_mtime_ns if marker.exists() else 0
    for path in filter(session.documents.serves, snapshot.entries if snapshot else ()):
        with suppress(OSError):
            if (status := os.stat(path)).st_mtime_ns < last <= status.st_ctime_ns:
                for records in marker.parent.glob("target/**/.fingerprint"):
                    shutil.rmtree(records)
                break
    with suppress(OSError):
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
