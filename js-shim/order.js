// pi runs the calls of one message at once. Ours wait for the earlier ones that may write, so that they see the result.
import { setTimeout as delay } from "node:timers/promises";

const READERS = ["read", "grep", "find", "ls", "tool_search"];
const PLAIN_WRITERS = ["edit", "write", "bash"];
const SCRIPT_PATIENCE_MS = 15_000;

/**
 * @typedef {object} Running
 * @property {string} name
 * @property {number[]} place when it and each call around it began, outermost first
 * @property {PromiseWithResolvers<void>} ended
 */

/** Earlier in the message or script, and not around it. This order has no cycle. @param {Running} a @param {Running} b */
function precedes(a, b) {
  const level = a.place.findIndex((turn, index) => turn !== b.place[index]);
  return level >= 0 && a.place[level] < b.place[level];
}

/**
 * A call two levels down may be inside a sequential tool, which holds a queue that an earlier script could be waiting for.
 * @param {Running} earlier @param {Running} call
 */
const mayAwait = (earlier, call) =>
  call.place.length < 3 || earlier.place[1] === call.place[1] || PLAIN_WRITERS.includes(earlier.name);

/**
 * @param {import("./actions.js").Pi} pi
 * @returns {(id: string, signal: AbortSignal | undefined) => Promise<void>} settles when that call may run
 */
export function callOrder(pi) {
  /** @type {Map<string, Running>} */
  const running = new Map();
  let turns = 0;
  // Unlike `tool_call` and `tool_result`, these two also come for calls that are blocked, invalid or aborted.
  pi.on("tool_execution_start", ({ toolCallId, toolName, parentToolCallId }) => {
    const around = running.get(parentToolCallId ?? "")?.place ?? [];
    running.set(toolCallId, { name: toolName, place: [...around, turns++], ended: Promise.withResolvers() });
  });
  /** @param {string} id */
  const end = (id) => {
    running.get(id)?.ended.resolve();
    running.delete(id);
  };
  pi.on("tool_execution_end", ({ toolCallId }) => end(toolCallId));
  pi.on("agent_end", () => [...running.keys()].forEach(end));

  /** @param {Running} call */
  const mayWrite = ({ name }) =>
    !READERS.includes(name) && !pi.getAllTools().find((tool) => tool.name === name)?.annotations?.readOnlyHint;

  return async (id, signal) => {
    const call = running.get(id);
    if (!call) return;
    const awaited = [...running.values()].filter(
      (other) => precedes(other, call) && mayAwait(other, call) && (mayWrite(other) || mayWrite(call)),
    );
    const { promise: refused, reject: refuse } = Promise.withResolvers();
    const abort = () => refuse(new Error("Operation aborted"));
    /** @param {Running[]} calls */
    const all = (calls) => Promise.all(calls.map(({ ended }) => ended.promise));
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    try {
      await Promise.race([refused, all(awaited.filter(({ place }) => place[0] !== call.place[0]))]);
      // A script may have left a command running that ends only on something that the script does after this call.
      await Promise.race([refused, all(awaited), ...(awaited.length ? [impatience()] : [])]);
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  };
}

async function impatience() {
  await delay(SCRIPT_PATIENCE_MS, null, { ref: false });
  throw new Error("An earlier call of this script is still running and may write files. Await it first.");
}
