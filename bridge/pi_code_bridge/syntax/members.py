"""What a member's header says of it."""

import re

from ..core.symbols import Symbol

_STATIC = re.compile(r"\bstatic\b|\bdef self\.|\bclass func\b")


def is_static(member: Symbol) -> bool:
    """It belongs to the type, where an instance may have another member of the same name."""
    return _STATIC.search(member.signature.partition("(")[0]) is not None
