"""A notebook as Jupyter saves it."""

import json


def notebook(*sources, output="total(0)\n", language="python", split=True, **layout):
    """A source that starts with `#!md` is Markdown."""
    cells = []
    for source in sources:
        text = source.removeprefix("#!md ")
        outputs = {"outputs": [{"output_type": "stream", "name": "stdout", "text": output.splitlines(True)}]}
        kind = {"cell_type": "code", **outputs} if text == source else {"cell_type": "markdown"}
        cells.append({**kind, "metadata": {}, "source": text.splitlines(True) if split else text})
    whole = {"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, **{"indent": 1, **layout}) + "\n"
