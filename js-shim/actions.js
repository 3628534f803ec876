// What the worker can ask pi to do. Each action is generic: what it is for is decided in Python.
import { writeSync } from "node:fs";
import { oneLine, page, pick, printable } from "./views.js";

export const NAME = "pi-code-bridge";
/** Actions that wait for the user. */
export const DIALOGS = ["confirm", "select", "edit", "overlay"];
const STATE_ENTRY = `${NAME}:state`;

/**
 * @typedef {import("@earendil-works/pi-coding-agent").ExtensionAPI} Pi
 * @typedef {typeof import("@earendil-works/pi-coding-agent")} Host
 * @typedef {import("./worker.js").Context} Context
 * @typedef {import("./worker.js").Call} Call
 */

/** The user's own session, which subagents in this process see too. @type {{current?: Context}} */
export const rootSession = Object(globalThis)[Symbol.for(NAME)] ?? {};
Object(globalThis)[Symbol.for(NAME)] = rootSession;

/** pi sends `process.stdout` to stderr, and a pipe takes only so much at once. @param {number} fd @param {string} text */
function writeAll(fd, text) {
  for (let rest = Buffer.from(text); rest.length; ) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") return; // the reader has gone
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

/** @param {Context} ctx @param {string} text @param {"info" | "warning" | "error"} level */
export function show(ctx, text, level) {
  if (ctx.hasUI) ctx.ui.notify(printable(text), level);
  // A subagent has no UI, but may share its process with a terminal that pi is drawing on.
  else if (!process.stdin.isRaw) writeAll(level === "info" && ctx.mode === "print" ? 1 : 2, `${printable(text)}\n`);
}

/**
 * @param {Pi} pi @param {Host} host @param {import("./views.js").Tui} tui
 * @param {(tool: import("@earendil-works/pi-coding-agent").ToolInfo) => boolean} isOurs
 * @param {Map<string, boolean>} chosen the tools that pi's own settings turn on or off
 * @returns {Record<string, (args: any, ctx: Context, call?: Call) => unknown>}
 */
export const actions = (pi, host, tui, isOurs, chosen) => ({
  progress: ({ text }, _ctx, call) => call?.onProgress?.(printable(text)),
  status: ({ key, text }, ctx) => ctx.ui.setStatus(`${NAME}:${key}`, text ? printable(text) : undefined),
  notify: ({ text, level }, ctx) => show(ctx, text, level),
  confirm: ({ title, message, timeout }, ctx, call) =>
    ctx.hasUI ? ctx.ui.confirm(printable(title), printable(message), { timeout, signal: call?.signal }) : null,
  async select({ title, options, selected }, ctx) {
    const labels = options.map(oneLine);
    if (ctx.mode === "tui") return pick(tui, ctx, title, labels, selected);
    const index = labels.indexOf(await ctx.ui.select(oneLine(title), labels));
    return index < 0 ? null : index;
  },
  edit: ({ title, text }, ctx) => ctx.ui.editor(printable(title), printable(text)),
  overlay: ({ text }, ctx) => ctx.mode === "tui" && page(tui, ctx, text),
  hasUI: (_args, ctx) => ctx.hasUI,
  // pi-subagents runs its background children in a process of their own.
  isSubagent: (_args, ctx) =>
    rootSession.current?.sessionManager !== ctx.sessionManager ||
    process.env.PI_SUBAGENT_RUNNER_PID === `${process.pid}`,
  models: (_args, ctx) => ctx.modelRegistry.getAvailable().map(({ provider, id }) => `${provider}/${id}`),

  saveEntry: ({ data }) => pi.appendEntry(STATE_ENTRY, data),
  entries: ({ key, last }, { sessionManager }) => {
    const inContext = new Set(sessionManager.buildContextEntries().map(({ id }) => id));
    return sessionManager
      .getBranch()
      .flatMap((entry) => (entry.type === "custom" && entry.customType === STATE_ENTRY ? [entry] : []))
      .filter(({ data }) => Object.hasOwn(Object(data), key))
      .slice(-last)
      .map(({ id, data }) => (inContext.has(id) ? data : { ...Object(data), compacted: true }));
  },

  tools: () => {
    const active = pi.getActiveTools();
    return pi.getAllTools().map((tool) => ({
      name: tool.name,
      active: active.includes(tool.name),
      ours: isOurs(tool),
      refused: chosen.get(tool.name) === false,
      owner: tool.sourceInfo.path,
      installed: tool.sourceInfo.origin === "package" && tool.sourceInfo.scope !== "temporary",
    }));
  },
  // What the user has named in pi's own settings stays as it is.
  activate: ({ tools, deactivate = [] }) => {
    const active = pi.getActiveTools();
    const ours = new Set(pi.getAllTools().flatMap((tool) => (isOurs(tool) ? [tool.name] : [])));
    const kept = active.filter((name) => !(ours.has(name) && deactivate.includes(name) && !chosen.get(name)));
    const added = tools.filter((/** @type {string} */ name) => ours.has(name) && chosen.get(name) !== false);
    const wanted = [...new Set([...kept, ...added])];
    if (`${wanted}` !== `${active}`) pi.setActiveTools(wanted);
  },

  // `isProjectTrusted()` is also true for a fresh clone that pi had no reason to ask about, and in a subagent
  // whose library never asked.
  trust: (_args, ctx) => {
    const root = rootSession.current;
    if (!ctx.isProjectTrusted() || root?.isProjectTrusted() === false) return "denied";
    const asked = root?.cwd === ctx.cwd && host.hasTrustRequiringProjectResources(ctx.cwd);
    const approved = host.parseArgs(process.argv.slice(2)).projectTrustOverride === true;
    const recorded = new host.ProjectTrustStore(host.getAgentDir()).get(ctx.cwd) === true;
    return approved || recorded || asked ? "granted" : "unknown";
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
