// The worker's private Python environment: built on first use, and deleted after a month without any.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { mkdtemp, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { outputOf, startChild } from "./children.js";
import { findUv, howToGetPython, pythons, unsupported, unusable } from "./pythons.js";

export const PACKAGE = dirname(dirname(fileURLToPath(import.meta.url)));
const WINDOWS = process.platform === "win32";
const PYTHON = WINDOWS ? "Scripts/python.exe" : "bin/python";
const FINISHED = /^[0-9a-f]{16}$/;
const UNFINISHED = "unfinished-";
const HOUR_MS = 3_600_000;
const DISUSED_MS = 30 * 24 * HOUR_MS;
const LIST_PROCESSES = "import psutil; print(ascii([p.info for p in psutil.process_iter(['cwd', 'cmdline'])]))";
// What pip and uv print.
const UNREACHABLE = /NewConnectionError|NameResolutionError|ConnectTimeoutError|ProxyError|dns error|tcp connect error/;
const NO_WHEEL = /No matching distribution found for (\S+)|No solution found[\s\S]*? (\S+==[\w.]+)/;

/** @typedef {import("./pythons.js").Python} Python @typedef {import("./pythons.js").Obstacle} Obstacle */

export function cacheDir() {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (WINDOWS) return join(LOCALAPPDATA ?? homedir(), "pi-code-bridge", "Cache");
  const standard = join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  return join(XDG_CACHE_HOME || standard, "pi-code-bridge");
}

/** The `typescript` package, which is absent after an install from a local folder. */
function installedTypescript() {
  try {
    return dirname(createRequire(join(PACKAGE, "package.json")).resolve("typescript/package.json"));
  } catch {
    return undefined;
  }
}

/** False too once its interpreter has been uninstalled. @param {string} folder */
function isWorking(folder) {
  if (!existsSync(join(folder, PYTHON))) return false;
  if (!WINDOWS) return true;
  // There `python.exe` is a launcher, not a link.
  const settings = join(folder, "pyvenv.cfg");
  const home = existsSync(settings) && /^home = (.*)$/m.exec(readFileSync(settings, "utf8"))?.[1];
  return Boolean(home && existsSync(join(home, "python.exe")));
}

/** @param {string} folder */
const remove = (folder) => rm(folder, { recursive: true, force: true }).catch(() => {});

/** Python reads `pyvenv.cfg` at each start, which tells of versions that leave no mark. @param {string} folder */
async function isDisused(folder) {
  const [own, settings] = await Promise.all(
    [folder, join(folder, "pyvenv.cfg")].map((path) => stat(path).catch(() => undefined)),
  );
  if (!own) return false;
  const idle = Date.now() - Math.max(own.mtimeMs, settings?.atimeMs ?? 0);
  if (basename(folder).startsWith(UNFINISHED)) return idle > HOUR_MS;
  return FINISHED.test(basename(folder)) && idle > DISUSED_MS;
}

/** @param {Python} python @param {string} output the installer's @param {string} parent @returns {Obstacle} */
function failedInstall(python, output, parent) {
  if (UNREACHABLE.test(output)) {
    const line = output.split("\n").findLast((text) => UNREACHABLE.test(text));
    throw new Error(`The package index cannot be reached:\n${line}\nCheck the network and pip's or uv's settings`);
  }
  const missing = NO_WHEEL.exec(output);
  if (!missing || output.includes("SSL")) {
    const cure = `Check that pip or uv can reach its package index and write to ${parent}`;
    return { cause: `failed:\n${output}`, cure };
  }
  const pin = missing[1] ?? missing[2];
  const known = unsupported(python);
  if (known) return { cause: `${known.cause}, and ${pin} has no wheel for it`, cure: known.cure };
  const cure = "PyPI has one: check which index pip or uv is set to use, its credentials, and any constraints";
  return { cause: `got no wheel of ${pin} from the package index`, cure };
}

export class Environment {
  /** @param {string} requirements the pinned requirements file, from the package's root */
  constructor(requirements = "requirements.txt") {
    this.requirements = resolve(PACKAGE, requirements);
    const installed = installedTypescript();
    const { dependencies } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
    this.npmPackages = installed ? [] : [`typescript@${dependencies.typescript}`];
    const key = createHash("sha256")
      .update(readFileSync(this.requirements))
      .update(`${process.arch}${this.npmPackages}`);
    this.parent = join(cacheDir(), "environments");
    this.folder = join(this.parent, key.digest("hex").slice(0, 16));
    this.python = join(this.folder, PYTHON);
    this.typescript = installed ?? join(this.folder, "node_modules", "typescript");
  }

  get built() {
    return isWorking(this.folder);
  }

  /**
   * Tries each interpreter until one serves, the supported ones first.
   * @param {(step: string) => void} onProgress @param {AbortSignal} [signal]
   */
  async build(onProgress, signal) {
    // Programs run here, not in the user's repository, whose files could choose the interpreter or the package index.
    mkdirSync(this.parent, { recursive: true, mode: 0o700 });
    const uv = await findUv();
    /** @type {(Obstacle & {python: Python})[]} */
    const failed = [];
    const skipped = [];
    /** @param {Python} python */
    const serves = async (python) => {
      const obstacle = await this.#buildWith(python, uv, onProgress, signal);
      if (obstacle) failed.push({ python, ...obstacle });
      return !obstacle;
    };
    const doubtful = [];
    for await (const python of pythons(this.parent, uv)) {
      signal?.throwIfAborted();
      const obstacle = unusable(python, Boolean(uv));
      if (obstacle) skipped.push({ python, ...obstacle });
      else if (unsupported(python)) doubtful.push(python);
      else if (await serves(python)) return;
    }
    for (const python of doubtful) if (await serves(python)) return;

    // The cure is that of the interpreter that came closest.
    const obstacles = [...failed, ...skipped.sort((a, b) => b.python.minor - a.python.minor)];
    const causes = obstacles.map(({ python, cause }) => `Python 3.${python.minor} (${python.path}) ${cause}.`);
    const cure = obstacles[0]?.cure ?? `Python 3.11 or later was not found on PATH. ${howToGetPython()}`;
    throw new Error([...causes, cure].join("\n"));
  }

  /** Marks this environment as used, and deletes those that nothing has used for long and nothing uses now. */
  async markUsedAndTidy() {
    await utimes(this.folder, new Date(), new Date());
    for (const name of await readdir(this.parent)) {
      const folder = join(this.parent, name);
      if (!(await isDisused(folder))) continue;
      // A session can stay open for longer than the limit. Its worker runs from, and in, its environment.
      const processes = await outputOf(this.python, ["-I", "-c", LIST_PROCESSES], this.parent);
      if (!processes || processes.includes(name) || !(await isDisused(folder))) continue;
      // Renamed first, so that an interrupted deletion leaves nothing that looks whole.
      const doomed = name.startsWith(UNFINISHED) ? folder : join(this.parent, UNFINISHED + name);
      await rename(folder, doomed).catch(() => {});
      await remove(doomed);
    }
  }

  /**
   * Builds beside the folder and renames at the end, so that it is whole or absent however many builders run or die.
   * @param {Python} python @param {string | undefined} uv @param {(step: string) => void} onProgress
   * @param {AbortSignal} [signal] @returns {Promise<Obstacle | undefined>}
   */
  async #buildWith(python, uv, onProgress, signal) {
    const scratch = await mkdtemp(join(this.parent, UNFINISHED));
    try {
      signal?.throwIfAborted();
      const draft = join(scratch, "environment");
      const script = join(PACKAGE, "js-shim", "build_environment.py");
      const args = ["-I", script, draft, this.requirements, uv ?? "", ...this.npmPackages];
      const builder = startChild(python.path, args, this.parent);
      signal?.addEventListener("abort", builder.kill);
      builder.stdout.on("data", (chunk) => onProgress(`${chunk}`.trim().split("\n").at(-1) ?? ""));
      const { code, reason } = await builder.ended;
      signal?.removeEventListener("abort", builder.kill);
      signal?.throwIfAborted();
      if (this.built) return undefined; // another builder was first
      if (code !== 0) return failedInstall(python, reason, this.parent);
      if (!isWorking(draft)) {
        const cause = "writes to a private copy of the cache, as the Microsoft Store's Python does";
        return { cause, cure: `Another Python is needed. ${howToGetPython()}` };
      }
      if (existsSync(this.folder) && !this.built) await rename(this.folder, join(scratch, "broken")).catch(() => {});
      await this.#moveIn(draft);
      return undefined;
    } finally {
      await remove(scratch);
    }
  }

  /** On Windows a virus scanner can hold new files for a moment. @param {string} draft */
  async #moveIn(draft) {
    for (let triesLeft = WINDOWS ? 40 : 0; !this.built; triesLeft--) {
      try {
        return await rename(draft, this.folder);
      } catch (error) {
        if (!triesLeft && !this.built) throw error;
        await delay(250);
      }
    }
  }
}
