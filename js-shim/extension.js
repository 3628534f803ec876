// Registers what the manifest declares, and forwards each call to the worker.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { actions, DIALOGS, NAME, rootSession, show } from "./actions.js";
import { withoutFillers, withPathsLocated } from "./arguments.js";
import { PACKAGE } from "./environment.js";
import { callOrder } from "./order.js";
import { readTool } from "./read.js";
import { commandOutput, oneLine, printable, toolRow } from "./views.js";
import { Worker } from "./worker.js";

const LOADER = "code_tools";
const EVENT_PATIENCE_MS = 1500;
const SLOW_COMMAND_MS = 400;
const OUTPUT_ENTRY = `${NAME}:output`;

/** pi stores `details` in the session file, so rows do not repeat the answer's text there. @param {any} details */
const lean = (details) => ({ ...details, items: details.items.map((/** @type {any} */ { text, ...rest }) => rest) });

/** @param {import("./actions.js").Pi} pi @param {import("./actions.js").Host} host @param {import("./views.js").Tui} tui */
export function extend(pi, host, tui) {
  if (!(Number.parseInt(host.VERSION, 10) >= 1))
    return console.error(`${NAME} needs pi 1.0 or later; this is ${host.VERSION}.`);
  const manifest = JSON.parse(readFileSync(join(PACKAGE, "tools", "pi_code_tools", "manifest.json"), "utf8"));
  /** The path under which pi lists our tools. @type {string | undefined} */
  let ourPath;
  /** @param {import("@earendil-works/pi-coding-agent").ToolInfo} tool */
  const isOurs = (tool) => tool.sourceInfo.path === ourPath;
  /** @param {string} name */
  const registered = (name) => pi.getAllTools().find((tool) => tool.name === name);
  /** @type {Map<string, boolean>} */
  const chosen = new Map();
  const known = actions(pi, host, tui, isOurs, chosen);
  const turn = callOrder(pi);
  /** @type {Promise<unknown> | undefined} */
  let starting;
  let ended = false; // from then on `pi` and `ctx` throw
  /** @type {Worker} */
  let worker;
  /** @type {import("./worker.js").Context} */
  let session;
  /** @type {Promise<string | undefined> | undefined} */
  let overview;

  /** @param {string} name @returns {(id: string, args: any, signal: AbortSignal | undefined, onUpdate: any, ctx: any) => Promise<any>} */
  const forward = (name) => async (_id, args, signal, onUpdate, ctx) => {
    const onProgress = (/** @type {string} */ text) => onUpdate?.({ content: [{ type: "text", text }], details: {} });
    const located = await withPathsLocated(host, ctx, args);
    const answer = await worker.call("tool", name, located, { ctx, signal, onProgress });
    if (!answer) return undefined;
    const { text, details, isError } = answer;
    return { content: [{ type: "text", text }], details: lean(details), structuredContent: details, isError };
  };

  /** pi waits for an event only briefly, and never for the environment. @param {string} name */
  const event = async (name) => {
    if (!worker.installed) return undefined;
    const signal = AbortSignal.timeout(EVENT_PATIENCE_MS);
    return worker.call("event", name, null, { ctx: session, signal }).catch(() => undefined);
  };

  /** The settings choose the active tools, which the first request should already have. */
  const started = () => worker.installed && Promise.race([starting, delay(EVENT_PATIENCE_MS, null, { ref: false })]);

  // Not at load time, when a name that another extension also registers would stop pi.
  const registerTools = () => {
    // pi applies these lists before our tools exist.
    for (const entry of [pi.getSettings().defaultTools, host.parseArgs(process.argv.slice(2)).tools].flat())
      if (typeof entry === "string") chosen.set(entry.replace(/^[+-]/, ""), !entry.startsWith("-"));
    const sources = new Map(pi.getAllTools().map(({ name, sourceInfo }) => [name, sourceInfo.source]));
    // The loader comes first: where a session's own list of tools leaves it out, that list decides about the rest.
    for (const [name, declared] of Object.entries({ [LOADER]: manifest.tools[LOADER], ...manifest.tools })) {
      if (sources.get(name) !== (name === "read" ? "builtin" : undefined)) continue;
      const { description, parameters, active, writes, snippet, guidelines } = declared;
      if (name === "read")
        pi.registerTool(readTool(pi, host, session.cwd, declared, () => worker.installed, turn, forward(name)));
      else
        pi.registerTool({
          name,
          label: name,
          description,
          parameters,
          promptSnippet: snippet,
          promptGuidelines: guidelines,
          // A deferred tool can be called from scripts and found by `tool_search`, unless the user has decided on it.
          exposure: active || chosen.has(name) || !registered(LOADER) ? "direct" : "deferred",
          defaultActive: chosen.get(name) ?? active,
          // So that pi's own tools, later in the same message, see what it wrote.
          executionMode: writes ? "sequential" : undefined,
          outputSchema: { type: "object" },
          annotations: { readOnlyHint: !writes, destructiveHint: writes, openWorldHint: false },
          prepareArguments: (args) => withoutFillers(args, parameters),
          async execute(id, args, signal, onUpdate, ctx) {
            await turn(id, signal);
            return forward(name)(id, args, signal, onUpdate, ctx);
          },
        });
      ourPath ??= registered(name)?.sourceInfo.path;
    }
  };

  // Not part of each tool, since pi may draw a restored session before the tools are registered.
  pi.registerToolRenderer((name, next) => {
    const tool = Object.hasOwn(manifest.tools, name) && registered(name);
    if (tool === false || (tool && tool.sourceInfo.source !== "builtin" && !isOurs(tool))) return next();
    return toolRow(tui, name, name === "read" ? next() : undefined);
  });
  pi.registerMessageRenderer(NAME, ({ content }, ...look) => commandOutput(tui, `${content}`, ...look));
  pi.registerEntryRenderer(OUTPUT_ENTRY, ({ data }, ...look) => commandOutput(tui, `${Object(data).text}`, ...look));

  pi.on("session_start", (_event, ctx) => {
    session = ctx;
    rootSession.current ??= ctx;
    ended = false;
    overview = undefined;
    worker?.stop();
    registerTools();
    const places = { cwd: ctx.cwd, agent_dir: host.getAgentDir() };
    worker = new Worker(places, async (action, args, call) => {
      if (DIALOGS.includes(action)) call?.onProgress?.("");
      return known[action](args, call?.ctx ?? ctx, call);
    });
    starting = worker.call("event", "session_start", null, { ctx }).catch(() => {});
  });
  pi.on("tool_call", async ({ toolName }) => {
    if (manifest.events[`before ${toolName}`]) await event(`before ${toolName}`);
  });
  pi.on("tool_result", ({ toolName, input, content: [first], details, isError }, ctx) => {
    // The worker has not heard of a read that it did not answer. Nobody waits for this.
    if (toolName !== "read" || isError || first?.type !== "text" || Object(details).items || !worker.installed) return;
    const lines = Object(details).truncation?.outputLines ?? (input.limit || first.text.split("\n").length);
    worker.call("seen", toolName, { path: input.path, offset: input.offset, lines }, { ctx }).catch(() => {});
  });
  pi.on("session_shutdown", () => {
    ended = true;
    if (rootSession.current === session) rootSession.current = undefined;
    return worker?.stop();
  });
  pi.on("before_agent_start", async ({ systemPromptOptions }) => {
    // Asked once: a later change to the system prompt would cost the provider's cache.
    overview ??= Promise.all([event("first_prompt"), started()]).then(([text]) => text);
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
        return values.map((/** @type {string} */ value) => ({
          value: oneLine(value),
          label: oneLine(value).replace(/^.* /, ""),
        }));
      },
      async handler(args, ctx) {
        /** @param {string} [text] */
        const onProgress = (text) => {
          clearTimeout(slow);
          if (!ended) known.status({ key: "command", text: text && `/${name}: ${text}` }, ctx);
        };
        const slow = setTimeout(onProgress, SLOW_COMMAND_MS, "working…");
        const answer = await worker
          .call("command", name, args, { ctx, onProgress })
          .catch((error) => ({ text: error.message, isError: true }));
        onProgress();
        if (answer && !ended) deliver(ctx, answer, forModel);
      },
    });
  }

  /** @param {import("./worker.js").Context} ctx @param {any} answer @param {boolean} forModel */
  function deliver(ctx, { text, details, isError }, forModel) {
    const content = printable(text);
    const kept = isError ? ctx.mode === "json" : ctx.mode === "tui" || ctx.mode === "json";
    if (forModel && !isError)
      pi.sendMessage({ customType: NAME, content, display: true, details }, { triggerTurn: false });
    else if (kept) pi.appendEntry(OUTPUT_ENTRY, { version: 1, text: content, isError });
    if (isError || ctx.mode === "print" || !(forModel || kept)) show(ctx, text, isError ? "error" : "info");
    if (isError && !ctx.hasUI) process.exitCode = 1;
  }
}
