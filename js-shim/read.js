// `read` is pi's own unless the worker has something better, and whenever the worker has nothing at all.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { withoutFillers } from "./arguments.js";
import { WorkerUnavailable } from "./worker.js";

const SMALL_LINES = 200;
const LONG_BYTES = 32 * 1024; // so likely to be outlined that pi's own read would be wasted
const PATIENCE_MS = 10_000;
const IMAGE = /\.(png|jpe?g|gif|webp|bmp)$/i;

/** @param {string} path */
function isLong(path) {
  try {
    return statSync(path).size > LONG_BYTES;
  } catch {
    return false;
  }
}

/** @param {import("@earendil-works/pi-coding-agent").AgentToolResult<any>} result */
const isSmall = ({ content: [first], details }) =>
  first.type === "text" && !details?.truncation && first.text.split("\n", SMALL_LINES).length < SMALL_LINES;

/**
 * @param {import("./actions.js").Pi} pi @param {import("./actions.js").Host} host @param {string} cwd
 * @param {any} declared our additions to the description and the parameters
 * @param {() => boolean} installed
 * @param {ReturnType<typeof import("./order.js").callOrder>} turn
 * @param {(id: string, args: any, signal: AbortSignal | undefined, onUpdate: any, ctx: any) => Promise<any>} forward
 * @returns {import("@earendil-works/pi-coding-agent").ToolDefinition<any, any>}
 */
export function readTool(pi, host, cwd, declared, installed, turn, forward) {
  const own = () => host.createReadToolDefinition(cwd, { autoResizeImages: pi.getSettings().images?.autoResize });
  const base = /** @type {import("@earendil-works/pi-coding-agent").ToolDefinition<any, any>} */ (own());
  /** Calls made by scripts and other tools, which need the real text. @type {Set<string>} */
  const nested = new Set();
  pi.on("tool_call", ({ toolName, toolCallId, parentToolCallId }) => {
    if (toolName === "read" && parentToolCallId) nested.add(toolCallId);
  });
  const parameters = {
    ...base.parameters,
    properties: { ...declared.parameters.properties, ...base.parameters.properties },
  };
  return {
    ...base,
    description: `${base.description} ${declared.description}`,
    parameters,
    annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
    prepareArguments: (args) => withoutFillers(args, parameters),
    async execute(id, /** @type {any} */ args, signal, onUpdate, ctx) {
      const { path, offset, ranges, symbol } = args;
      const limit = args.limit || undefined;
      const selects = Boolean(symbol || ranges?.length);
      const inScript = nested.delete(id);
      const plain = inScript || offset != null || limit != null;
      if (selects || !inScript) await turn(id, signal);
      /** @type {ReturnType<typeof base.execute> | undefined} */
      let started;
      const ownRead = () => (started ??= own().execute(id, { ...args, limit }, signal, onUpdate, ctx));
      if ((plain && !selects) || IMAGE.test(path)) return ownRead();
      if (!selects && !isLong(resolve(ctx.cwd, path)) && (await ownRead().then(isSmall, () => false))) return ownRead();
      try {
        if (!installed()) throw new WorkerUnavailable("pi-code-bridge is not set up yet.");
        const patience = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])]);
        const known = { path, offset, limit, ranges, symbol };
        const better = await forward(id, known, selects ? signal : patience, onUpdate, ctx);
        if (better && !better.isError) return { ...better, structuredContent: better.content[0].text };
        if (better) return selects ? better : ownRead().catch(() => better);
      } catch (error) {
        if (signal?.aborted || (selects && !(error instanceof WorkerUnavailable))) throw error;
        if (selects) {
          const result = await ownRead();
          const note = `[ranges and symbol were ignored; use offset and limit. ${/** @type {Error} */ (error).message}]`;
          return { ...result, content: [...result.content, { type: "text", text: note }] };
        }
      }
      return ownRead();
    },
  };
}
