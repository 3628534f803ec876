// One session's worker: started in the background, restarted after a crash, and ended with the session.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startChild } from "./children.js";
import { cacheDir, Environment, PACKAGE } from "./environment.js";
import { FrameDecoder, frame, PROTOCOL } from "./frames.js";

const ENTRY = "import sys; sys.path[:0] = sys.argv[1:]; from pi_code_tools.clients.pi.serve import main; main()";
const MAX_CRASHES = 5;
const CRASH_WINDOW_MS = 30_000;
const EXIT_MS = 1500;

/**
 * @typedef {import("@earendil-works/pi-coding-agent").ExtensionContext} Context
 * @typedef {object} Caller
 * @property {Context} ctx
 * @property {AbortSignal} [signal]
 * @property {(text: string) => void} [onProgress]
 * @property {boolean} [writing] It holds file locks, so even an abort waits for the outcome.
 * @typedef {Caller & {ended: Promise<unknown>}} Call
 * @typedef {(action: string, args: any, call?: Call) => Promise<unknown>} Act
 */

/** The worker could not answer, as opposed to answering with an error. */
export class WorkerUnavailable extends Error {}

export class Worker {
  #stopping = new AbortController();
  #nextId = 1;
  /** @type {number[]} */
  #crashes = [];
  /** @type {Map<number, {call: Call, resolve: (value: any) => void, reject: (error: Error) => void}>} */
  #calls = new Map();
  /** @type {ReturnType<typeof startChild> | undefined} */
  #child;
  #environment = new Environment();
  #places;
  #act;
  #prepared;

  /** @param {{cwd: string, agent_dir: string}} places @param {Act} act */
  constructor(places, act) {
    this.#places = places;
    this.#act = act;
    this.#prepared = this.#prepare();
    this.#prepared.then(() => this.#environment.markUsedAndTidy()).catch(() => {});
  }

  /** False while the environment is being built, or if it cannot be. */
  get installed() {
    return this.#environment.built;
  }

  /** @param {string} kind @param {string} name @param {unknown} args @param {Caller} caller @returns {Promise<any>} */
  call(kind, name, args, caller) {
    const id = this.#nextId++;
    const { promise, resolve, reject } = Promise.withResolvers();
    const { promise: ended, resolve: end } = Promise.withResolvers();
    const call = { ...caller, ended };
    const abort = () => {
      if (this.#calls.has(id)) this.#child?.stdin.write(frame({ type: "cancel", id }));
      if (!call.writing) reject(new Error("Operation aborted"));
    };
    caller.signal?.addEventListener("abort", abort);
    this.#prepared
      .then(() => {
        if (caller.signal?.aborted) return abort();
        const bytes = frame({ type: "call", id, kind, name, args });
        this.#running().stdin.write(bytes);
        this.#calls.set(id, { call, resolve, reject });
      })
      .catch(reject);
    return promise.finally(() => {
      caller.signal?.removeEventListener("abort", abort);
      this.#calls.delete(id);
      end(undefined);
    });
  }

  async stop() {
    this.#stopping.abort();
    const child = this.#child;
    if (!child) return;
    child.stdin.end();
    const timer = setTimeout(child.kill, EXIT_MS);
    await child.ended;
    clearTimeout(timer);
  }

  async #prepare() {
    if (this.installed) return;
    /** @param {string} [step] */
    const status = (step) => this.#tell("status", { key: "setup", text: step && `pi-code-bridge: ${step}…` });
    try {
      status("setting up");
      await this.#environment.build(status, this.#stopping.signal);
    } catch (error) {
      const text = `pi-code-bridge is off, and read is pi's own. ${/** @type {Error} */ (error).message}, then run /reload.`;
      this.#tell("notify", { text, level: "error" });
      throw new WorkerUnavailable(text);
    } finally {
      status();
    }
  }

  /** @param {string} action @param {object} args */
  #tell(action, args) {
    if (!this.#stopping.signal.aborted) this.#act(action, args).catch(() => {});
  }

  #running() {
    if (this.#stopping.signal.aborted) throw new WorkerUnavailable("The session has ended.");
    if (this.#child) return this.#child;
    this.#crashes = this.#crashes.filter((time) => Date.now() - time < CRASH_WINDOW_MS);
    if (this.#crashes.length >= MAX_CRASHES) {
      throw new WorkerUnavailable(
        `The pi-code-bridge worker keeps dying. See ${join(cacheDir(), "worker.log")}, then wait ${CRASH_WINDOW_MS / 1000} s or run /reload.`,
      );
    }
    const { python, folder, typescript } = this.#environment;
    const child = startChild(python, ["-I", "-c", ENTRY, join(PACKAGE, "bridge"), join(PACKAGE, "tools")], folder);
    const decoder = new FrameDecoder();
    let fault = "";
    child.stdout.on("data", (chunk) => {
      try {
        for (const message of decoder.feed(chunk)) this.#receive(message, child);
      } catch (error) {
        fault = /** @type {Error} */ (error).message;
        child.kill();
      }
    });
    child.ended.then(({ reason }) => {
      this.#child = undefined;
      this.#crashes.push(Date.now());
      const error = new WorkerUnavailable(
        `The pi-code-bridge worker stopped (${fault || reason}). Try again: it restarts.`,
      );
      const writer = [...this.#calls.values()].find(({ call }) => call.writing);
      for (const { reject } of this.#calls.values()) reject(error);
      // Files may be half written, which must not wait for the next session.
      if (writer) this.call("event", "writer_died", null, { ctx: writer.call.ctx }).catch(() => {});
    });
    const places = {
      ...this.#places,
      cache_dir: cacheDir(),
      typescript_dir: existsSync(typescript) ? typescript : null,
    };
    child.stdin.write(frame({ type: "hello", protocol: PROTOCOL, places }));
    this.#child = child;
    return child;
  }

  /** @param {any} message @param {ReturnType<typeof startChild>} child */
  #receive(message, child) {
    const { type, id } = message;
    if (type === "result") this.#calls.get(id)?.resolve(message.value);
    else if (type === "error") this.#calls.get(id)?.reject(new Error(message.message));
    else if (type === "request") {
      this.#act(message.action, message.args, this.#calls.get(message.call)?.call)
        .then((value) => frame({ type: "reply", id, value }))
        .catch((error) => frame({ type: "reply", id, error: error.message }))
        .then((reply) => id && child.stdin.write(reply));
    } else if (message.protocol !== PROTOCOL) {
      throw new Error(`it speaks protocol ${message.protocol} and the shim ${PROTOCOL}; run /reload`);
    }
  }
}
