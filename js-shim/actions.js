// What the worker can ask pi to do. Each action is generic: what it is for is decided in Python.
import { writeSync } from "node:fs";

export const NAME = "pi-code-bridge";
const STATE_ENTRY = `${NAME}:state`;

/**
 * @typedef {import("@earendil-works/pi-coding-agent").ExtensionAPI} Pi
 * @typedef {typeof import("@earendil-works/pi-coding-agent")} Host
 * @typedef {import("./worker.js").Context} Context
 * @typedef {import("./worker.js").Call} Call
 */

/** Text from files and servers must not steer the terminal. @param {string} text */
export const printable = (text) => text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

/** @param {Context} ctx @param {string} text @param {"info" | "warning" | "error"} level */
export function show(ctx, text, level) {
  if (ctx.hasUI) ctx.ui.notify(printable(text), level);
  else writeSync(level === "info" && ctx.mode === "print" ? 1 : 2, `${printable(text)}\n`);
}

/**
 * @param {Pi} pi @param {Host} host
 * @param {Set<string>} ours the tool names that no other extension had taken
 * @returns {Record<string, (args: any, ctx: Context, call?: Call) => unknown>}
 */
export const actions = (pi, host, ours) => ({
  progress: ({ text }, _ctx, call) => call?.onProgress?.(printable(text)),
  status: ({ key, text }, ctx) => ctx.ui.setStatus(`${NAME}:${key}`, text ? printable(text) : undefined),
  notify: ({ text, level }, ctx) => show(ctx, text, level),
  confirm: ({ title, message, timeout }, ctx, call) =>
    ctx.hasUI ? ctx.ui.confirm(printable(title), printable(message), { timeout, signal: call?.signal }) : null,

  saveEntry: ({ data }) => pi.appendEntry(STATE_ENTRY, data),
  entries: ({ key, last }, ctx) =>
    ctx.sessionManager
      .getBranch()
      .flatMap((entry) => (entry.type === "custom" && entry.customType === STATE_ENTRY ? [entry.data] : []))
      .filter((data) => Object.hasOwn(Object(data), key))
      .slice(-last),

  tools: () => {
    const active = pi.getActiveTools();
    return pi
      .getAllTools()
      .map(({ name, sourceInfo: { path } }) => ({
        name,
        active: active.includes(name),
        ours: ours.has(name),
        owner: path,
      }));
  },
  activate: ({ tools, deactivate = [] }) => {
    const active = pi.getActiveTools();
    const kept = active.filter((name) => !(ours.has(name) && deactivate.includes(name)));
    const wanted = [...new Set([...kept, ...tools.filter((/** @type {string} */ name) => ours.has(name))])];
    if (`${wanted}` !== `${active}`) pi.setActiveTools(wanted);
  },

  // `isProjectTrusted()` is also true for a fresh clone that pi had no reason to ask about.
  trust: (_args, ctx) => {
    if (!ctx.isProjectTrusted()) return "denied";
    const approved = host.parseArgs(process.argv.slice(2)).projectTrustOverride === true;
    const recorded = new host.ProjectTrustStore(host.getAgentDir()).get(ctx.cwd) === true;
    return approved || recorded || host.hasTrustRequiringProjectResources(ctx.cwd) ? "granted" : "unknown";
  },

  lock: async ({ paths }, _ctx, call) => {
    if (!call) throw new Error("the call has ended");
    call.writing = true;
    for (const path of paths) {
      await new Promise((held, failed) => {
        const hold = () => {
          held(undefined);
          return call.ended;
        };
        host.withFileMutationQueue(path, hold).catch(failed);
      });
    }
  },
});
