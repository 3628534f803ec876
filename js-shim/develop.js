// The scripts of package.json. Each sets up what it needs, on any Node from 20.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Environment, PACKAGE } from "./environment.js";

const MODULES = join(PACKAGE, "node_modules");
const NODE = join(MODULES, "node", "bin", process.platform === "win32" ? "node.exe" : "node");
const PI = join(MODULES, "@earendil-works", "pi-coding-agent", "dist", "bundle", "cli.js");

/** @param {string[]} command @param {import("node:child_process").SpawnSyncOptions} [options] */
function run([program, ...args], options) {
  const { status, error } = spawnSync(program, args, { cwd: PACKAGE, stdio: "inherit", ...options });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} [requirements] */
async function pythonWith(requirements) {
  const environment = new Environment(requirements);
  if (!environment.built) await environment.build((step) => console.error(`pi-code-bridge: ${step}`));
  await environment.markUsedAndTidy().catch(() => {});
  return environment.python;
}

/** @param {string[][]} commands */
async function runPython(...commands) {
  const python = await pythonWith("tests/requirements.txt");
  const PYTHONPATH = ["bridge", "tools", "tests"].map((folder) => join(PACKAGE, folder)).join(delimiter);
  const env = { ...process.env, PYTHONPATH, PATH: [dirname(NODE), process.env.PATH].join(delimiter) };
  for (const command of commands) run([python, ...command], { env });
}

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const tasks = {
  async start(args) {
    await pythonWith();
    const printing = args[0]?.startsWith("/") ? ["--no-session", "--print"] : [];
    const stdio = /** @type {const} */ ([printing.length ? "ignore" : "inherit", "inherit", "inherit"]);
    run([NODE, PI, "--extension", PACKAGE, ...printing, ...args], { cwd: process.env.INIT_CWD, stdio: [...stdio] });
  },
  async test(args) {
    const scripts = [".", "../tests/support/controls.js", "../tests/platforms/smoke.js"];
    run([NODE, join(MODULES, "@biomejs", "biome", "bin", "biome"), "check", ...scripts], {
      cwd: join(PACKAGE, "js-shim"),
    });
    run([NODE, join(MODULES, "typescript", "bin", "tsc"), "--project", "js-shim"]);
    await runPython(
      ["-m", "ruff", "check"],
      ["-m", "ruff", "format", "--check"],
      ["-m", "mypy"],
      ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"],
      // A file's tests stay in one process, so that its servers and installs are set up once.
      ["-m", "pytest", "-n", "auto", "--dist", "loadfile", "--no-loadscope-reorder", ...args],
    );
  },
  bench: ([name, ...args]) => runPython([`tests/bench/${name}.py`, ...args]),
  generate: () => runPython(["-m", "pi_code_tools.manifest"]),
};

const [task, ...args] = process.argv.slice(2);
if (!existsSync(PI) || !existsSync(NODE)) {
  run([process.execPath, `${process.env.npm_execpath}`, "ci", "--include=dev", "--loglevel=error"], {
    stdio: ["ignore", 2, 2],
  });
}
await tasks[task](args).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
