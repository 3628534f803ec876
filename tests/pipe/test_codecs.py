"""The shim's codec and the worker's, against each other."""

import json
import random
import subprocess

import pytest

from pi_code_bridge.worker.wire import FrameDecoder, WireError, encode
from support.files import CHECKOUT
from support.pi import NODE

# Decodes each hex stream in chunks of the given size, and frames what it read again.
ECHO = """
import { json } from "node:stream/consumers";
import { FrameDecoder, frame } from "./js-shim/frames.js";
const echo = ([hex, size]) => {
  const [bytes, decoder, frames] = [Buffer.from(hex, "hex"), new FrameDecoder(), []];
  try {
    for (let at = 0; at < bytes.length; at += size) {
      frames.push(...decoder.feed(bytes.subarray(at, at + size)).map(frame));
    }
  } catch (error) {
    return { error: error.constructor.name };
  }
  return { hex: Buffer.concat(frames).toString("hex") };
};
console.log(JSON.stringify((await json(process.stdin)).map(echo)));
"""
EDGES = [sign * (2**power + step) for power in (0, 5, 7, 8, 15, 16, 31, 32, 52) for step in (-1, 0) for sign in (1, -1)]


def through_shim(streams):
    request = json.dumps([(stream.hex(), size) for stream, size in streams]).encode()
    run = subprocess.run(
        [NODE, "--input-type=module", "-e", ECHO], cwd=CHECKOUT, input=request, capture_output=True, check=True
    )
    return json.loads(run.stdout)


def value(draw, depth):
    def text():
        return "".join(draw.choices("a\0\né漢😀\ufeff", k=draw.choice([0, 1, 8, 31, 32, 300])))

    size = draw.choice([0, 1, 2, 15, 16])
    kinds = [lambda: None, lambda: draw.random() < 0.5, lambda: draw.choice(EDGES), lambda: draw.gauss(0, 1e6), text]
    if depth:
        kinds += [lambda: [value(draw, depth - 1) for _ in range(size)]]
        kinds += [lambda: {draw.choice([text(), "__proto__"]): value(draw, depth - 1) for _ in range(size)}]
    return draw.choice(kinds)()


def decoded(stream, size):
    decoder = FrameDecoder()
    return [message for at in range(0, len(stream), size) for message in decoder.feed(stream[at : at + size])]


def test_any_messages_survive_both_codecs_in_any_chunks():
    draw = random.Random(1)
    batches = [[{"value": value(draw, 3)} for _ in range(3)] for _ in range(100)]
    batches.append([{"text": "x" * 70_000, "list": [1] * 70_000, "map": {str(n): n for n in range(70_000)}}])
    sizes = [draw.choice([1, 3, 7, 4096]) for _ in batches[:-1]] + [65_536]
    echoes = through_shim((b"".join(map(encode, batch)), size) for batch, size in zip(batches, sizes, strict=True))
    assert [decoded(bytes.fromhex(echo["hex"]), size) for echo, size in zip(echoes, sizes, strict=True)] == batches


def framed(body):
    return len(body).to_bytes(4) + body


BROKEN = {
    "over the size limit": b"\xff\xff\xff\xff",
    "empty": framed(b""),
    "not a map": framed(b"\x90"),
    "cut short": framed(b"\x81\xa1a\xa5ab"),
    "bytes after the value": framed(b"\x80\x00"),
    "reserved type": framed(b"\x81\xa1a\xc1"),
    "a count far past the frame": framed(b"\x81\xa1a\xdd\xff\xff\xff\xff"),
    "nested without end": framed(b"\x81\xa1a" + b"\x91" * 100_000),
    "a map as a key": framed(b"\x81\x81\xa8toString\x01\x01"),
}


@pytest.mark.parametrize("stream", BROKEN.values(), ids=BROKEN)
def test_a_broken_frame_is_refused_by_both(stream):
    with pytest.raises(WireError):
        FrameDecoder().feed(stream)
    assert through_shim([(stream, 1 << 20)]) == [{"error": "Error"}]


def test_a_file_name_that_is_not_utf8_can_be_sent():
    assert decoded(encode({"file": "caf\udce9.py"}), 99) == [{"file": "caf?.py"}]
