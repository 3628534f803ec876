"""What the worker can ask of whoever runs it."""

from collections.abc import Sequence
from typing import Any, Literal

Trust = Literal["granted", "denied", "unknown"]


class Host:
    """A host with no user and no session, as in a shell. Inside pi, `tell` and `ask` go to js-shim/actions.js."""

    def __init__(self, approved: bool = False) -> None:
        self._approved = approved

    def tell(self, action: str, **arguments: object) -> None:
        """Requests an action without waiting for it."""

    async def ask(self, action: str, **arguments: object) -> Any:
        """Requests an action and returns its answer: None if there is nobody to ask."""
        return None

    def progress(self, text: str) -> None:
        """Says what slow work is doing. Safe to call from a thread."""
        self.tell("progress", text=text)

    def status(self, key: str, text: str | None) -> None:
        self.tell("status", key=key, text=text)

    def notify(self, text: str, level: Literal["info", "warning", "error"] = "info") -> None:
        self.tell("notify", text=text, level=level)

    def activate(self, tools: Sequence[str]) -> None:
        if tools:
            self.tell("activate", tools=list(tools))

    def save_entry(self, data: dict[str, Any]) -> None:
        """Appends to the current branch of pi's session file, out of the model's sight."""
        self.tell("saveEntry", data=data)

    async def entries(self, key: str, last: int) -> list[dict[str, Any]]:
        """The last entries with this key that `save_entry` stored on the current branch, oldest first.

        One whose turn the model no longer sees has the key `compacted` too.
        """
        return await self.ask("entries", key=key, last=last) or []

    async def trust(self) -> Trust:
        """The user's recorded decision on running this project's code."""
        return await self.ask("trust") or ("granted" if self._approved else "unknown")

    async def confirm(self, title: str, message: str, seconds: float = 30) -> bool | None:
        """None where there is no UI; False on a timeout."""
        answer: bool | None = await self.ask("confirm", title=title, message=message, timeout=int(seconds * 1000))
        return answer

    async def lock_files(self, paths: Sequence[str]) -> None:
        """Holds pi's file mutation queue for each path until this call ends."""
        await self.ask("lock", paths=sorted(set(paths)))
