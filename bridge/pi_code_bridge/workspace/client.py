"""Whoever asks: pi, a shell command or an MCP client."""

from dataclasses import dataclass

from .host import Host


@dataclass
class Client:
    cwd: str  # absolute, with symlinks resolved
    host: Host  # keeps its handles and what it has seen, and takes what belongs to no call
    consent: bool | None = None  # its answer to our own question about running the project's code
