"""The entry point that the shim starts."""

import gc


def main() -> None:
    gc.disable()  # importing makes many objects, and all of them last
    from pi_code_bridge.worker.dispatch import serve

    from ...runner import run

    gc.freeze()
    gc.enable()
    serve(run)
