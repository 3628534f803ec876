// The part of msgpack that JSON can express. Our own, because a local install runs no `npm install`.

const MAX_DEPTH = 200;

/** @param {unknown} value @returns {Buffer} */
export function pack(value) {
  // One buffer that grows: a session's history has thousands of values, and a buffer for each is slow.
  let bytes = Buffer.alloc(256);
  let at = 0;
  /** Writes the tag, and makes room for `size` bytes after it. @param {number} tag @param {number} size */
  const start = (tag, size) => {
    if (at + 1 + size > bytes.length) bytes = Buffer.concat([bytes], 2 * bytes.length + size);
    bytes[at++] = tag;
  };
  /** @param {number} size @param {number} fixTag @param {number} fixLimit @param {number} longTag */
  const header = (size, fixTag, fixLimit, longTag, room = 0) => {
    start(size < fixLimit ? fixTag | size : longTag, 4 + room);
    if (size >= fixLimit) at = bytes.writeUInt32BE(size, at);
  };
  /** @param {unknown} item @param {number} depth */
  const write = (item, depth) => {
    if (depth > MAX_DEPTH) throw new Error(`A value is nested more than ${MAX_DEPTH} deep.`);
    if (item === null || item === undefined) start(0xc0, 0);
    else if (typeof item === "boolean") start(item ? 0xc3 : 0xc2, 0);
    else if (typeof item === "number") {
      start(Number.isSafeInteger(item) ? 0xd3 : 0xcb, 8);
      at = Number.isSafeInteger(item) ? bytes.writeBigInt64BE(BigInt(item), at) : bytes.writeDoubleBE(item, at);
    } else if (typeof item === "string") {
      const size = Buffer.byteLength(item);
      header(size, 0xa0, 32, 0xdb, size);
      at += bytes.write(item, at);
    } else if (Array.isArray(item)) {
      header(item.length, 0x90, 16, 0xdd);
      for (const member of item) write(member, depth + 1);
    } else {
      const entries = Object.entries(item).filter(([, member]) => member !== undefined);
      header(entries.length, 0x80, 16, 0xdf);
      for (const member of entries.flat()) write(member, depth + 1);
    }
  };
  write(value, 0);
  return bytes.subarray(0, at);
}

/** @param {Buffer} bytes @returns {any} */
export function unpack(bytes) {
  let at = 0;
  /** Steps over `size` bytes and returns where they start. @param {number} size */
  const take = (size) => {
    if (at + size > bytes.length) throw new Error("msgpack: the value is cut short");
    at += size;
    return at - size;
  };
  /** @param {number} size */
  const unsigned = (size) => (size === 8 ? Number(bytes.readBigUInt64BE(take(8))) : bytes.readUIntBE(take(size), size));
  /** @param {number} size */
  const signed = (size) => (size === 8 ? Number(bytes.readBigInt64BE(take(8))) : bytes.readIntBE(take(size), size));
  /** @param {number} size */
  const string = (size) => bytes.toString("utf8", take(size), at);
  /** @param {unknown} value */
  const key = (value) => {
    if (typeof value !== "string") throw new Error("msgpack: a key is not a string");
    return value;
  };
  /** @template T @param {number} size @param {() => T} next */
  const repeat = (size, next) => {
    const items = [];
    while (items.length < size) items.push(next());
    return items;
  };
  /** @param {number} depth @returns {any} */
  const read = (depth) => {
    if (depth > MAX_DEPTH) throw new Error("msgpack: nested too deeply");
    const tag = bytes[take(1)];
    if (tag < 0x80) return tag;
    if (tag >= 0xe0) return tag - 0x100;
    if (tag >= 0xa0 && tag < 0xc0) return string(tag & 0x1f);
    if (tag < 0x90 || tag === 0xde || tag === 0xdf) {
      const size = tag < 0x90 ? tag & 0x0f : unsigned(2 << (tag - 0xde));
      return Object.fromEntries(repeat(size, () => [key(read(depth + 1)), read(depth + 1)]));
    }
    if (tag < 0xa0 || tag === 0xdc || tag === 0xdd) {
      return repeat(tag < 0xa0 ? tag & 0x0f : unsigned(2 << (tag - 0xdc)), () => read(depth + 1));
    }
    if (tag === 0xc0) return null;
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag === 0xcb) return bytes.readDoubleBE(take(8));
    if (tag >= 0xcc && tag <= 0xcf) return unsigned(1 << (tag - 0xcc));
    if (tag >= 0xd0 && tag <= 0xd3) return signed(1 << (tag - 0xd0));
    if (tag >= 0xd9 && tag <= 0xdb) return string(unsigned(1 << (tag - 0xd9)));
    throw new Error(`msgpack: type 0x${tag.toString(16)} is not used here`);
  };
  const value = read(0);
  if (at !== bytes.length) throw new Error("msgpack: bytes follow the value");
  return value;
}
