// `read` is pi's own unless the worker has something better, and whenever the worker has nothing at all.
import { WorkerUnavailable } from "./worker.js";

const SMALL_LINES = 200;
const PATIENCE_MS = 10_000;

/**
 * @param {import("./actions.js").Pi} pi @param {import("./actions.js").Host} host @param {string} cwd
 * @param {any} declared our additions to the description and the parameters
 * @param {() => boolean} installed
 * @param {(id: string, args: any, signal: AbortSignal | undefined, onUpdate: any, ctx: any) => Promise<any>} forward
 * @returns {import("@earendil-works/pi-coding-agent").ToolDefinition<any, any>}
 */
export function readTool(pi, host, cwd, declared, installed, forward) {
  const own = () => host.createReadToolDefinition(cwd, { autoResizeImages: pi.getSettings().images?.autoResize });
  const base = /** @type {import("@earendil-works/pi-coding-agent").ToolDefinition<any, any>} */ (own());
  /** Calls made by scripts and other tools, which need the real text. @type {Set<string>} */
  const nested = new Set();
  pi.on("tool_call", ({ toolName, toolCallId, parentToolCallId }) => {
    if (toolName === "read" && parentToolCallId) nested.add(toolCallId);
  });
  return {
    ...base,
    description: `${base.description} ${declared.description}`,
    parameters: {
      ...base.parameters,
      properties: { ...declared.parameters.properties, ...base.parameters.properties },
    },
    async execute(id, /** @type {any} */ args, signal, onUpdate, ctx) {
      const { path, offset, limit, ranges, symbol } = args;
      const selects = Boolean(symbol || ranges?.length);
      const plain = nested.delete(id) || offset != null || limit != null;
      const ownRead = own().execute(id, args, signal, onUpdate, ctx);
      if (plain && !selects) return ownRead;

      const result = await ownRead.catch(() => undefined);
      const [first, image] = result?.content ?? [];
      const small =
        first?.type === "text" &&
        !result?.details?.truncation &&
        first.text.split("\n", SMALL_LINES).length < SMALL_LINES;
      if (image || (small && !selects)) return ownRead;
      try {
        if (!installed()) throw new WorkerUnavailable("pi-code-bridge is not set up yet.");
        const patience = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])]);
        const better = await forward(
          id,
          { path, offset, limit, ranges, symbol },
          selects ? signal : patience,
          onUpdate,
          ctx,
        );
        if (better && !better.isError) return { ...better, structuredContent: better.content[0].text };
        if (better) return better;
      } catch (error) {
        const unavailable = error instanceof WorkerUnavailable;
        if (signal?.aborted || (selects && !unavailable)) throw error;
        if (selects && result) {
          const note = `[ranges and symbol were ignored; use offset and limit. ${/** @type {Error} */ (error).message}]`;
          return { ...result, content: [...result.content, { type: "text", text: note }] };
        }
      }
      return ownRead;
    },
  };
}
