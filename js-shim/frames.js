// A frame is a four-byte big-endian length, then one msgpack map.
import { pack, unpack } from "./msgpack.js";

export const PROTOCOL = 1;
const MAX_FRAME_BYTES = 32 << 20;
const HEADER = 4;

/** @param {number} size */
function checked(size) {
  if (size > MAX_FRAME_BYTES)
    throw new Error(`A frame of ${size} bytes is over the limit of ${MAX_FRAME_BYTES >> 20} MB.`);
  return size;
}

/** @param {object} message */
export function frame(message) {
  const body = pack(message);
  const header = Buffer.alloc(HEADER);
  header.writeUInt32BE(checked(body.length));
  return Buffer.concat([header, body]);
}

export class FrameDecoder {
  /** @type {Buffer[]} */
  #chunks = [];
  #held = 0;
  #needed = HEADER;

  /** The messages that this chunk completes. @param {Buffer} chunk @returns {any[]} */
  feed(chunk) {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    if (this.#held < this.#needed) return [];
    let bytes = Buffer.concat(this.#chunks);
    const messages = [];
    for (;;) {
      this.#needed = bytes.length < HEADER ? HEADER : HEADER + checked(bytes.readUInt32BE());
      if (bytes.length < this.#needed) break;
      const message = unpack(bytes.subarray(HEADER, this.#needed));
      if (typeof message !== "object" || !message || Array.isArray(message)) throw new Error("A frame is not a map.");
      messages.push(message);
      bytes = bytes.subarray(this.#needed);
    }
    this.#chunks = [bytes];
    this.#held = bytes.length;
    return messages;
  }
}
