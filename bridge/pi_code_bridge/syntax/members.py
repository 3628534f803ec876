"""What a member's header says of it."""

import re

from ..core.symbols import Symbol

_STATIC = re.compile(r"\bstatic\b|\bdef self\.|\bclass func\b")
_HOLDS_DATA = re.compile(r":\s*(?:string|number|boolean|[\w.<>]+\[\])\s*(?:[=;|]|$)")


def holds_data(member: Symbol) -> bool:
    """A field whose declared type is plainly no function's."""
    return member.kind == "field" and _HOLDS_DATA.search(member.signature) is not None


def is_static(member: Symbol) -> bool:
    """It belongs to the type, where an instance may have another member of the same name."""
    return _STATIC.search(member.signature.partition("(")[0]) is not None
