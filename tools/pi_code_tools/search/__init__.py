"""The search tools."""

import re


def reads_as_regex(text: str) -> bool:
    return re.search(r"\.[*+]|\\[bwds]|\w\|\w|^\^|\[\w-\w", text) is not None
