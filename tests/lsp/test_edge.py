"""The pure parts of the protocol's edge: framing, positions, URIs and edits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_code_bridge.core.edits import FileEdit, TextEdit
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Source, Span
from pi_code_bridge.lsp.framing import Decoder, ServerError, encode
from pi_code_bridge.lsp.positions import Mapper, path_of, text_of, uri_of

seeded = settings(derandomize=True, database=None, deadline=None)
PIECES = [b"a", b"\t", b"\n", b"\r\n", b"\x0c", b"\xe9", "é".encode(), "😀".encode(), "\u2028".encode()]


@seeded
@given(st.lists(st.text(), max_size=4), st.integers(1, 40))
def test_frames_survive_any_chunking(texts, size):
    stream, decoder = b"a banner\n" + b"".join(encode({"params": text}) for text in texts), Decoder()
    chunks = [stream[start : start + size] for start in range(0, len(stream), size)]
    assert [message["params"] for chunk in chunks for message in decoder.feed(chunk)] == texts


def test_endless_output_is_refused():
    with pytest.raises(ServerError, match="not_lsp"):
        list(Decoder().feed(b"x" * 100_000))


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from([b"", b"\xef\xbb\xbf"]), st.booleans())
def test_positions_agree_with_the_text_that_the_server_gets(pieces, bom, separator_breaks):
    mapper = Mapper(Source("/a", bom + b"".join(pieces)), "\r\u2028" if separator_breaks else "\r")
    for count in range(len(pieces) + 1):
        before = bom + b"".join(pieces[:count])
        lines = text_of(Source("/a", before)).replace("\u2028", "\n" if separator_breaks else " ").split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
        assert mapper.position(len(before)) == position
        assert mapper.offset(**position) == len(before)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028"])
def test_a_position_past_the_end_means_the_end(end):
    mapper = Mapper(Source("/a", f"ab{end}c".encode()), "\r\u2028")
    assert (mapper.offset(0, 99), mapper.offset(9, 0)) == (2, len(mapper.source.data))


@pytest.mark.parametrize("path", ["/a b/#1?/é漢/[id]+@(x)%20.ts", "/caf\udce9.py"])
def test_uris(path):
    assert path_of(uri_of(path)) == path
    assert path_of("jdt://contents/String.class") is None


def test_edits_apply_once_in_any_order_and_never_overlap():
    source, first, second = Source("/a", b"one two"), TextEdit(Span(0, 3), b"1"), TextEdit(Span(4, 7), b"2")
    inserts = TextEdit(Span(4, 4), b"b"), TextEdit(Span(4, 4), b"a")
    assert FileEdit(source, "/b", (second, first, second, *inserts)).result() == Source("/b", b"1 ba2")
    with pytest.raises(BridgeError, match="overlap at line 1"):
        FileEdit(source, "/a", (first, TextEdit(Span(2, 5), b""))).result()


@seeded
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.none() | st.binary(max_size=3))), st.data())
def test_edits_change_their_own_bytes_alone(pieces, data):
    source, edits, start = Source("/a", b"".join(old for old, _ in pieces)), [], 0
    for old, new in pieces:
        edits += [TextEdit(Span(start, start + len(old)), new)] * (new is not None)
        start += len(old)
    sent = tuple(data.draw(st.permutations(edits + edits[::2])))
    assert FileEdit(source, "/a", sent).result().data == b"".join(old if new is None else new for old, new in pieces)
    if edits:
        rival = data.draw(st.sampled_from(edits))._replace(data=b"rival")
        with pytest.raises(BridgeError, match="overlap"):
            FileEdit(source, "/a", (*sent, rival)).result()
