"""Chooses what to find out next, or sees that the session already holds the answer."""

import os
from dataclasses import dataclass, replace
from typing import Literal

from ...analysis.references import References, references
from ...core.symbols import Target
from ...lsp.routing import choose_one
from ...workspace import session
from ...workspace.context import Context, in_thread
from . import routes
from .grounding import Grounding, ground
from .routes import Step
from .task import Intent, Task, read_task

Status = Literal["needs-discovery", "grounded-next-hop", "needs-narrowing", "answer-now"]
Confidence = Literal["low", "medium", "high"]
_REPORT_CHARACTERS = 400


@dataclass(frozen=True)
class Plan:
    intent: Intent
    status: Status
    confidence: Confidence
    steps: list[Step]
    fallbacks: list[Step]
    grounding: Grounding
    history: list[session.Shown]
    uses: References | None = None  # the target's, where they had to be found to make the plan


async def plan(ctx: Context, text: str, symbol: str | None, file: str | None, intent: Intent | None) -> Plan:
    task, history = await in_thread(read_task, text), await session.history(ctx)
    if len(text) > _REPORT_CHARACTERS and not symbol and not file and intent in (None, "debug", "discover"):
        # A pasted report names too much for one subject, and the search weighs all of it.
        steps, fallbacks = [Step("search", text=text)], [Step("overview")]
        return Plan(intent or "debug", "needs-discovery", "medium", steps, fallbacks, Grounding(), history)
    if intent and intent != task.intent:
        task = task._replace(intent=intent, need="")
    if task.refers_back and not symbol and not file:
        subject = next((shown.subject for shown in reversed(history) if shown.subject), None)
        symbol = subject and f"{subject.file}:{subject.symbol}"
    grounding = await ground(ctx, task, symbol, file)
    made = _routed(ctx, task, grounding, history)
    target = grounding.resolution.target
    if target and not task.need:
        made = await _with_what_was_seen(ctx, made, target)
    path = target.source.path if target else grounding.path
    serverless = [step for step in made.steps if step.need not in routes.SERVER_NEEDS]
    if serverless != made.steps and not (await choose_one(ctx, path, ask=False)).launches:
        grounding.notes.append(f"no language server serves {ctx.relative(path)}")
        return replace(made, steps=serverless)
    return made


def _routed(ctx: Context, task: Task, grounding: Grounding, history: list[session.Shown]) -> Plan:
    resolution, path = grounding.resolution, grounding.path
    is_file = os.path.isfile(path)
    grounded = bool(resolution.found.items) or is_file
    intent = task.intent or ("inspect" if grounded else "discover")
    status: Status = "grounded-next-hop" if grounded else "needs-discovery"
    steps, fallback = routes.for_nothing(ctx, task)
    if task.literal and not resolution.found.items:
        steps, fallback = [Step("literal", path, text=task.literal)], steps[0]
    elif grounding.word and intent == "trace":
        # The task is about that word in the file, not about the file's own users.
        steps, fallback = [Step("word", path, text=grounding.word)], steps[0]
    elif resolution.found.items and (not resolution.target or task.need == "compare"):
        status = "grounded-next-hop" if task.need == "compare" else "needs-narrowing"
        inside = path and all(target.source.path.startswith(path) for target in resolution.found.items)
        need = "compare" if task.need == "compare" else "candidates"
        steps, fallback = [Step(need, path if inside else "", text=grounding.name)], steps[0]
    elif resolution.target and not (grounding.line and intent == "inspect" and not task.need):
        steps, fallback = routes.for_symbol(resolution.target, intent, task.need, grounding.goal)
    elif path:
        steps, fallback = routes.for_path(task, intent, path, grounding.line)
    elif grounding.files:
        status = "needs-narrowing"
    if not grounded and intent in ("define", "inspect"):
        intent = "discover"
    is_understood = task.intent or not task.topic
    sure = status == "grounded-next-hop" and is_understood and not grounding.notes and not grounding.word
    confidence: Confidence = "high" if sure else "medium" if grounded or path or task.wants_overview else "low"
    fallbacks = [fallback] if grounded else [fallback, Step("listing")]
    return Plan(intent, status, confidence, steps, fallbacks, grounding, history)


async def _with_what_was_seen(ctx: Context, made: Plan, target: Target) -> Plan:
    """No step is left if the session has the answer. Only what was shown since its file last changed counts."""
    file, line = ctx.relative(target.source.path), target.location.line
    seen = [sighting for shown in made.history for sighting in shown.sightings]
    answer = replace(made, status="answer-now", confidence="high", steps=[], fallbacks=[])
    if made.intent in ("define", "inspect", "explain"):
        lines = (line, line) if made.intent == "define" else target.lines
        return answer if session.has_seen(ctx, seen, file, *lines) else made
    about = (s for s in reversed(made.history) if s.subject and (s.subject.file, s.subject.first) == (file, line))
    earlier = next((shown for shown in about if shown.lists_uses), None)
    if made.intent != "trace" or not earlier:
        return made
    if any(sighting.stamp != session.stamp_now(ctx, sighting.file) for sighting in earlier.sightings):
        return made
    # Any file may have begun to use the symbol, so only asking again shows that the list still holds.
    uses = await references(ctx, target)
    if all(session.has_seen(ctx, seen, ctx.relative(at.path), at.line, at.line) for at, *_ in uses.items):
        return replace(answer, uses=uses)
    return replace(made, uses=uses)
