// The Python interpreters of this machine, what keeps one from serving, and what the user can do about it.
import { readdir } from "node:fs/promises";
import { release } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { outputOf } from "./children.js";

const NEWEST_MINOR = 15;
const PYTHON_NAME = /^python(3(\.\d+)?t?)?(\.exe)?$/i;
// A link such as `python3` would lead to another version after an upgrade, so the environment is made from its target.
const PROBE = `
import importlib.util, json, os, platform, sys, sysconfig
print(json.dumps({
    "path": os.path.realpath(getattr(sys, "_base_executable", sys.executable)),
    "minor": sys.version_info[1],
    "implementation": platform.python_implementation(),
    "platform": sysconfig.get_platform(),
    "is64Bit": sys.maxsize > 2**32,
    "freeThreaded": bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    "libc": platform.libc_ver(),
    "prefix": sys.base_prefix,
    "modules": [name for name in ("venv", "ensurepip", "pip") if importlib.util.find_spec(name)],
}))`;

/**
 * @typedef {{path: string, minor: number, implementation: string, platform: string, is64Bit: boolean,
 *   freeThreaded: boolean, libc: [string, string], prefix: string, modules: string[]}} Python
 * @typedef {{cause: string, cure: string}} Obstacle
 */

/** @param {RegExp} name @returns {Promise<string[]>} every match in every folder of PATH */
async function onPath(name) {
  const folders = new Set((process.env.PATH ?? "").split(delimiter).filter(isAbsolute));
  const found = [...folders].map(async (folder) => {
    const names = await readdir(folder).catch(() => []);
    return names.flatMap((entry) => (name.test(entry) ? [join(folder, entry)] : [])).sort();
  });
  return (await Promise.all(found)).flat();
}

export const findUv = async () => (await onPath(/^uv(\.exe)?$/i)).at(0);

/** @param {string} line */
function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** @param {string} cwd @param {string} [uv] */
async function* programs(cwd, uv) {
  yield* await onPath(PYTHON_NAME);
  if (process.platform === "win32") yield* (await outputOf("py", ["-0p"], cwd)).match(/[a-z]:\\.*\.exe/gi) ?? [];
  if (!uv) return;
  const listed = await outputOf(uv, ["python", "list", "--only-installed", "--output-format", "json"], cwd);
  for (const { path } of parsed(listed) ?? []) yield path;
}

/**
 * Each Python 3 once: those on PATH, then those that Windows's launcher and uv know.
 * @param {string} cwd @param {string} [uv] @returns {AsyncGenerator<Python>}
 */
export async function* pythons(cwd, uv) {
  const seen = new Set();
  for await (const program of programs(cwd, uv)) {
    const output = await outputOf(program, ["-I", "-c", PROBE], cwd);
    const python = parsed(output.trim().split("\n").at(-1) ?? "");
    if (!python) continue;
    // One interpreter often has several names in its folder.
    const identity = JSON.stringify({ ...python, path: dirname(python.path) });
    if (!seen.has(identity)) yield python;
    seen.add(identity);
  }
}

/** @param {string} [system] */
export function howToGetPython(system = process.platform) {
  if (system === "darwin") return "Install it from python.org, or with `brew install python@3.13`";
  if (system === "win32")
    return "Install it from python.org (x64), or with `winget install Python.Python.3.13 --architecture x64`";
  return "Install it with your package manager, or get uv and run `uv python install 3.13`";
}

/**
 * Why it is no use trying this interpreter.
 * @param {Python} python @param {boolean} hasUv @returns {Obstacle | undefined}
 */
export function unusable({ minor, modules }, hasUv) {
  if (minor < 11) return { cause: "is too old", cure: `Python 3.11 or later was not found. ${howToGetPython()}` };
  // Only Debian and its derivatives package these modules apart.
  const cure = `Run \`sudo apt install python3.${minor}-venv\` on Debian or Ubuntu; elsewhere, install uv`;
  if (!modules.includes("venv")) return { cause: "has no venv module", cure };
  if (hasUv || modules.includes("ensurepip") || modules.includes("pip")) return undefined;
  return { cause: "has neither ensurepip nor pip", cure };
}

/**
 * Why this interpreter is not among those that every pinned package has a wheel for. It may still do.
 * @param {Python} python @param {string} [system] @param {string} [kernel] @returns {Obstacle | undefined}
 */
export function unsupported(python, system = process.platform, kernel = release()) {
  const [libc, libcVersion] = python.libc;
  const otherSystem = "Use macOS 13 or later, Windows on x64, or Linux with glibc 2.28 or later on x64 or arm64";
  if (!["linux", "darwin", "win32"].includes(system)) return { cause: `runs on ${system}`, cure: otherSystem };
  if (system === "darwin" && Number.parseInt(kernel, 10) < 22)
    return { cause: "runs on a macOS before 13", cure: "Update to macOS 13 or later" };
  if (system === "linux" && !/^linux-(x86_64|aarch64)$/.test(python.platform))
    return { cause: `is built for ${python.platform}`, cure: otherSystem };
  const otherLinux = "Use a Linux with glibc 2.28 or later, such as Debian (in Docker, `node:22-slim`)";
  if (system === "linux" && libc !== "glibc") return { cause: "uses musl, not glibc", cure: otherLinux };
  if (system === "linux" && Number(libcVersion.split(".")[1]) < 28)
    return { cause: `uses glibc ${libcVersion}`, cure: otherLinux };

  const cure = `An ordinary 64-bit CPython 3.11 to 3.${NEWEST_MINOR} is needed. ${howToGetPython(system)}`;
  if (!python.is64Bit) return { cause: "is a 32-bit build", cure };
  if (system === "win32" && python.platform !== "win-amd64") return { cause: `is built for ${python.platform}`, cure };
  if (python.implementation !== "CPython") return { cause: `is ${python.implementation}`, cure };
  if (python.freeThreaded) return { cause: "is a free-threaded build", cure };
  if (python.minor > NEWEST_MINOR) return { cause: "is newer than this version of pi-code-bridge", cure };
  if (/[\\/]WindowsApps[\\/]/i.test(python.prefix)) return { cause: "is from the Microsoft Store", cure };
  return undefined;
}
