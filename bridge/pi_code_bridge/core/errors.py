"""Failures that are meant to be read by the caller."""


class BridgeError(Exception):
    """Bad input or a refusal. The message names the cause and the cure."""
