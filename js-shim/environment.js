// Finds the worker's private Python environment, and has build_environment.py make it on first use.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { startChild } from "./children.js";

export const PACKAGE = dirname(dirname(fileURLToPath(import.meta.url)));
const WINDOWS = process.platform === "win32";
const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const SUITABLE = "import sys; sys.version_info >= (3, 11) and print(sys.executable)";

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

/** @param {string} cwd */
async function findPython(cwd) {
  const probes = [
    ...PYTHONS.map((name) => [name, "-I", "-c", SUITABLE]),
    ["uv", "python", "find", "--system", ">=3.11"],
  ];
  for (const [program, ...args] of probes) {
    const probe = startChild(program, args, cwd);
    const [output, { code }] = await Promise.all([text(probe.stdout).catch(() => ""), probe.ended]);
    if (code === 0 && output.trim()) return output.trim();
  }
  throw new Error("Python 3.11 or later was not found on PATH. Install it (for example: uv python install 3.12)");
}

export class Environment {
  /** @param {string} requirements the pinned requirements file, from the package's root */
  constructor(requirements = "requirements.txt") {
    this.requirements = join(PACKAGE, requirements);
    const installed = installedTypescript();
    const { dependencies } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
    this.npmPackages = installed ? [] : [`typescript@${dependencies.typescript}`];
    const key = createHash("sha256")
      .update(readFileSync(this.requirements))
      .update(`${process.arch}${this.npmPackages}`);
    this.folder = join(cacheDir(), "environments", key.digest("hex").slice(0, 16));
    this.python = join(this.folder, WINDOWS ? "Scripts/python.exe" : "bin/python");
    this.typescript = installed ?? join(this.folder, "node_modules", "typescript");
  }

  get built() {
    return existsSync(this.python);
  }

  /** @param {(step: string) => void} onProgress @param {AbortSignal} [signal] */
  async build(onProgress, signal) {
    // Not in the user's repository, whose files could choose the interpreter or the package index.
    const cwd = dirname(this.folder);
    mkdirSync(cwd, { recursive: true, mode: 0o700 });
    const python = await findPython(cwd);
    signal?.throwIfAborted();
    const script = join(PACKAGE, "js-shim", "build_environment.py");
    const builder = startChild(python, ["-I", script, this.folder, this.requirements, ...this.npmPackages], cwd);
    signal?.addEventListener("abort", builder.kill);
    builder.stdout.on("data", (chunk) => onProgress(`${chunk}`.trim().split("\n").at(-1) ?? ""));
    const { reason } = await builder.ended;
    signal?.removeEventListener("abort", builder.kill);
    if (!this.built) throw new Error(`${reason}\nCheck that pip or uv can reach its package index and write to ${cwd}`);
  }
}
