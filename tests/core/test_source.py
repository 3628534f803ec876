import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Source
from pi_code_bridge.core.words import parts_of

PIECES = [b"a", b" ", b"\t", b"\n", b"\r\n", b"\f", b"\xe9", "é".encode(), "😀".encode(), "\u2028".encode()]


@settings(derandomize=True, database=None, deadline=None)
@given(st.booleans(), st.lists(st.sampled_from(PIECES), max_size=30))
def test_positions_count_lines_at_lf_and_map_back(bom, pieces):
    source = Source("f", b"\xef\xbb\xbf" * bom + b"".join(pieces))
    offset, line, character = 3 * bom, 1, 1
    for piece in pieces:
        assert source.position(offset) == (line, character)
        assert source.offset(line, character) == offset
        offset += len(piece)
        line, character = (line + 1, 1) if piece.endswith(b"\n") else (line, character + 1)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=200), st.lists(st.sampled_from(PIECES), max_size=3))
def test_holds_agrees_with_in(data, needle):
    data, needle = b"".join(data), b"".join(needle)
    assert Source("f", data).holds(needle) == (needle in data)


@pytest.mark.parametrize("data", [b"a\nb\n", b"a\r\nb\r\n", b"\xef\xbb\xbfa\nb", b"a\nb"])
def test_line_ends_and_a_bom_are_not_text(data):
    source = Source("f", data)
    assert (source.line_count, source.line_text(1), source.line_text(2)) == (2, "a", "b")


@pytest.mark.parametrize(("line", "character"), [(0, 1), (3, 1), (1, 0), (1, 4)])
def test_a_position_outside_the_file_is_an_error(line, character):
    with pytest.raises(BridgeError, match="so there is no"):
        Source("f", b"ab\ncd").offset(line, character)


def test_a_name_has_the_same_parts_beside_other_scripts():
    assert parts_of("parseHTTPHeader_v2 URLs") == ["parse", "http", "header", "v", "2", "urls"]
    assert parts_of("parseHTTPHeader_v2 URLs größe 名前") == [*parts_of("parseHTTPHeader_v2 URLs"), "größe", "名", "前"]
