// What must be done to a tool's arguments on pi's side of the pipe.
import { existsSync } from "node:fs";
import { access } from "node:fs/promises";
import { resolve } from "node:path";

const PATH_KEYS = /^(path|file|scopes?|root|focus|\w+Path|\w+Files)$/;

/** @param {unknown} value @returns {boolean} */
const isBlank = (value) =>
  value == null || value === "" || value === 0 || (typeof value === "object" && Object.values(value).every(isBlank));

/** A plain "" or 0 may mean something, which the worker decides. @param {unknown} value @param {any} schema */
const suits = (value, schema) =>
  (value === "" && schema?.type === "string" && !schema.enum) ||
  (value === 0 && ["integer", "number"].includes(schema?.type));

/**
 * Drops the fillers that would fail pi's validation, such as `kind: ""` and `ranges: [{}]`.
 * @param {any} value @param {any} schema @returns {any}
 */
export function withoutFillers(value, schema) {
  if (Array.isArray(value))
    return value.filter((item) => !isBlank(item)).map((item) => withoutFillers(item, schema?.items));
  if (!schema?.properties || value === null || typeof value !== "object") return value;
  const kept = Object.entries(value).filter(
    ([key, item]) => !isBlank(item) || schema.required?.includes(key) || suits(item, schema.properties[key]),
  );
  return Object.fromEntries(kept.map(([key, item]) => [key, withoutFillers(item, schema.properties[key])]));
}

/**
 * The entry that pi's own tools would take the path for; as given if there is none. pi exports its resolver only as
 * part of its tools, so this is a `read` that stops before it reads.
 * @param {import("./actions.js").Host} host @param {import("./worker.js").Context} ctx @param {string} path
 */
async function located(host, ctx, path) {
  if (existsSync(resolve(ctx.cwd, path))) return path;
  let found = path;
  const readFile = async (/** @type {string} */ absolute) => {
    found = absolute;
    return Buffer.alloc(0);
  };
  const probe = host.createReadToolDefinition(ctx.cwd, { operations: { access, readFile } });
  await probe.execute("", { path }, undefined, undefined, /** @type {any} */ (ctx)).catch(() => {});
  return found;
}

/** @param {import("./actions.js").Host} host @param {import("./worker.js").Context} ctx @param {object} args */
export async function withPathsLocated(host, ctx, args) {
  /** @param {unknown} value @returns {unknown} */
  const locate = (value) => {
    if (Array.isArray(value)) return Promise.all(value.map(locate));
    return typeof value === "string" ? located(host, ctx, value) : value;
  };
  const entries = Object.entries(args).map(async ([key, value]) => [
    key,
    PATH_KEYS.test(key) ? await locate(value) : value,
  ]);
  return Object.fromEntries(await Promise.all(entries));
}
