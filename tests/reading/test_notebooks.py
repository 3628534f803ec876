import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.edits import FileEdit, TextEdit
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Span
from pi_code_bridge.syntax.names import occurrences
from pi_code_bridge.workspace.reading import source_of
from support.notebooks import notebook

CELLS = ("#!md # The total", "%matplotlib inline\nfrom lib import total", 'print("é\\n😀", total(1))\n%timeit total(2)')
LIB = {"lib.py": "def total(x):\n    return x\n"}


def test_rows_name_the_line_of_the_file_and_the_cell(bridge):
    text = notebook(*CELLS)
    tools = bridge({**LIB, "a.ipynb": text})
    answer = tools.tool("code_nav_find_references", symbol="total")
    assert answer.text.partition("\n")[2] == snapshot("""\
defined at lib.py:1
a.ipynb
  24 cell 2:2: from lib import total
  40 cell 3:1: print("é\\n😀", total(1))
  41 cell 3:2: %timeit total(2)
all other matches: 1 in markup\
""")
    assert all(item["text"][-7:] in text.splitlines()[item["line"] - 1] for item in answer.details["items"])
    for place in ("a.ipynb:cell 3:2", "a.ipynb:cell3:2:9", f"{answer.places[-1]} cell 3:2"):
        assert "def total(x)" in tools.tool("code_nav_get_symbol", symbol=place).text


def test_outputs_are_not_searched(bridge):
    tools = bridge({"a.ipynb": notebook("x = 1", output="needle\n"), "b.ipynb": notebook("needle")})
    assert [item["file"] for item in tools.tool("code_find", query="needle").details["items"]] == ["b.ipynb"]


def test_another_kernel_uses_no_python(bridge):
    tools = bridge({**LIB, "r.ipynb": notebook("total <- 1", language="R")})
    answer = tools.tool("code_nav_find_references", symbol="total")
    assert (answer.status, answer.places) == ("complete", [])


def test_the_cells_of_another_kernel_may_use_its_language(bridge):
    tools = bridge({"lib.R": "total <- function(x) x\n", "r.ipynb": notebook("#!md total", "total(1)", language="R")})
    answer = tools.tool("code_nav_find_references", symbol="total")
    assert [(item["cell"], item["certainty"]) for item in answer.details["items"]] == [(2, "possible")]


def test_a_damaged_notebook_that_holds_the_name_is_a_gap(bridge):
    tools = bridge({**LIB, "a.ipynb": "<<<<<<< HEAD\n" + notebook(*CELLS)[:-9]})
    answer = tools.tool("code_nav_find_references", symbol="total")
    assert answer.status == "partial"
    assert "not a valid notebook" in answer.text


def test_a_large_notebook_is_read_as_an_outline_and_a_cell_as_source(bridge):
    tools = bridge({"a.ipynb": notebook(*CELLS, "rate = 2\ndef tax(x):\n    return x", output="row\n" * 100)})
    assert tools.tool("read", path="a.ipynb").text == snapshot("""\
outline a.ipynb (Jupyter): 4 cells
[7-7] cell 1 markdown: # The total
[122-123] cell 2: %matplotlib inline
[238-239] cell 3: print("é\\n😀", total(1))
[354-356] cell 4: def tax(x) — sets rate
Not the file's text. For a cell, read again with symbol: "cell 4". offset/limit gives the JSON with outputs.\
""")
    assert tools.tool("read", path="a.ipynb", symbol="cell 3").text == snapshot("""\
[lines 238-239, cell 3:1]
print("é\\n😀", total(1))
%timeit total(2)\
""")
    assert tools.tool("read", path="a.ipynb:cell 3").text == tools.tool("read", path="a.ipynb", symbol="cell 3").text
    with pytest.raises(BridgeError, match="has 4 cells, so there is no cell 5"):
        tools.tool("read", path="a.ipynb:cell 5")


LAYOUTS = [{}, {"ensure_ascii": False}, {"indent": None}, {"split": False}, {"indent": "\t"}]


def edited(text, edits):
    source = source_of("a.ipynb", text.encode())
    return FileEdit(source, source.path, tuple(edits(source))).result().stored.decode()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_an_edit_changes_source_and_no_other_byte(layout, save):
    def rename(source):
        return (TextEdit(span, b"amount") for span in occurrences(source, "total"))

    renamed = (cell.replace("total", "amount") for cell in CELLS)
    assert edited(save(notebook(*CELLS, **layout)), rename) == save(notebook(*renamed, **layout))


@pytest.mark.parametrize("layout", LAYOUTS[:1] + LAYOUTS[3:])
def test_lines_are_added_and_removed_as_jupyter_would_save_them(layout):
    def edits(source):
        first, last = source.data.index(b"a = 1"), source.data.index(b"d = 4")
        yield TextEdit(Span(0, 0), b"import os\n")
        yield TextEdit(Span(first + 6, first + 6), b'x = "y"\n')
        yield TextEdit(Span(last, last + 6), b"")

    before = notebook("#!md Title", "a = 1\nb = 2", "c = 3\nd = 4", **layout)
    assert edited(before, edits) == notebook("#!md Title", 'import os\na = 1\nx = "y"\nb = 2', "c = 3", **layout)


def test_an_edit_across_cells_is_refused():
    with pytest.raises(BridgeError, match="would join cells 1 to 2"):
        edited(notebook("a", "b"), lambda source: [TextEdit(Span(0, len(source.data)), b"c")])


def test_a_cell_that_was_only_outlined_is_still_shown_by_a_search(bridge):
    tools = bridge({"a.ipynb": notebook(*CELLS, "def tax(x):\n    return x // 5", output="row\n" * 100)})
    tools.tool("read", path="a.ipynb")
    assert "cell 4:1]\ndef tax(x):\n    return x // 5" in tools.tool("semantic_query", query="tax").text
