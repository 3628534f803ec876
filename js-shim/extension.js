// Registers what the manifest declares, and forwards each call to the worker.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { actions, NAME, printable, show } from "./actions.js";
import { PACKAGE } from "./environment.js";
import { readTool } from "./read.js";
import { Worker } from "./worker.js";

const EVENT_PATIENCE_MS = 1500;

/** @param {import("./actions.js").Pi} pi @param {import("./actions.js").Host} host */
export function extend(pi, host) {
  if (!(Number.parseInt(host.VERSION, 10) >= 1))
    return console.error(`${NAME} needs pi 1.0 or later; this is ${host.VERSION}.`);
  const manifest = JSON.parse(readFileSync(join(PACKAGE, "tools", "pi_code_tools", "manifest.json"), "utf8"));
  /** @type {Set<string>} */
  const ours = new Set();
  const known = actions(pi, host, ours);
  /** @type {Worker} */
  let worker;
  /** @type {import("./worker.js").Context} */
  let session;
  /** @type {Promise<string | undefined> | undefined} */
  let overview;

  /** @param {string} name @returns {(id: string, args: any, signal: AbortSignal | undefined, onUpdate: any, ctx: any) => Promise<any>} */
  const forward = (name) => async (_id, args, signal, onUpdate, ctx) => {
    const onProgress = (/** @type {string} */ text) => onUpdate?.({ content: [{ type: "text", text }], details: {} });
    const answer = await worker.call("tool", name, args, { ctx, signal, onProgress });
    if (!answer) return undefined;
    const { text, details, isError } = answer;
    return { content: [{ type: "text", text }], details, structuredContent: details, isError };
  };

  /** pi waits for an event only briefly, and never for the environment. @param {string} name */
  const event = async (name) => {
    if (!worker.installed) return undefined;
    const signal = AbortSignal.timeout(EVENT_PATIENCE_MS);
    return worker.call("event", name, null, { ctx: session, signal }).catch(() => undefined);
  };

  // Not at load time, when a name that another extension also registers would stop pi.
  const registerTools = () => {
    const sources = new Map(pi.getAllTools().map(({ name, sourceInfo }) => [name, sourceInfo.source]));
    for (const [name, declared] of Object.entries(manifest.tools)) {
      if (sources.get(name) !== (name === "read" ? "builtin" : undefined)) continue;
      const { description, parameters, active } = declared;
      ours.add(name);
      if (name === "read")
        pi.registerTool(readTool(pi, host, session.cwd, declared, () => worker.installed, forward(name)));
      else
        pi.registerTool({
          name,
          label: name,
          description,
          parameters,
          defaultActive: active,
          outputSchema: { type: "object" },
          execute: forward(name),
        });
    }
  };

  pi.on("session_start", (_event, ctx) => {
    session = ctx;
    overview = undefined;
    worker?.stop();
    registerTools();
    const places = { cwd: ctx.cwd, agent_dir: host.getAgentDir() };
    worker = new Worker(places, async (action, args, call) => known[action](args, call?.ctx ?? ctx, call));
    worker.call("event", "session_start", null, { ctx }).catch(() => {});
  });
  pi.on("session_tree", () => event("branch_changed"));
  pi.on("session_compact", () => event("compacted"));
  pi.on("tool_result", ({ toolName, input, content: [first], details, isError }, ctx) => {
    // The worker has not heard of a read that it did not answer. Nobody waits for this.
    if (toolName !== "read" || isError || first?.type !== "text" || Object(details).items || !worker.installed) return;
    const lines = Object(details).truncation?.outputLines ?? input.limit ?? first.text.split("\n").length;
    worker.call("seen", toolName, { path: input.path, offset: input.offset, lines }, { ctx }).catch(() => {});
  });
  pi.on("session_shutdown", () => worker?.stop());
  pi.on("before_agent_start", async ({ systemPromptOptions }) => {
    // Asked once: a later change to the system prompt would cost the provider's cache.
    overview ??= event("first_prompt");
    const text = await overview;
    if (text) systemPromptOptions.sections = { ...systemPromptOptions.sections, repository_overview: text };
  });

  for (const [name, { description, forModel, completes }] of Object.entries(manifest.commands)) {
    pi.registerCommand(name, {
      description,
      async getArgumentCompletions(typed) {
        if (!completes || !worker.installed) return null;
        const signal = AbortSignal.timeout(EVENT_PATIENCE_MS);
        const values = await worker.call("complete", name, typed, { ctx: session, signal }).catch(() => []);
        return values.map((/** @type {string} */ value) => ({ value: printable(value), label: printable(value) }));
      },
      async handler(args, ctx) {
        try {
          const answer = await worker.call("command", name, args, { ctx });
          if (!answer) return;
          const { text, details, isError } = answer;
          if (forModel && !isError)
            pi.sendMessage(
              { customType: NAME, content: printable(text), display: true, details },
              { triggerTurn: false },
            );
          if (!forModel || isError || ctx.mode === "print") show(ctx, text, isError ? "error" : "info");
        } catch (error) {
          show(ctx, /** @type {Error} */ (error).message, "error");
        }
      },
    });
  }
}
