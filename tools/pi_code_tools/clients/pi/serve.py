"""The entry point that the shim starts."""

from pi_code_bridge.worker.dispatch import serve

from ...runner import run


def main() -> None:
    serve(run)
