// `node tests/platforms/smoke.js`: the main jobs, through the shim's Worker, on whatever system runs it.
// Projects are made in $SMOKE_PROJECTS, else in the temporary folder. `run` does this under Wine and on a mount.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { Environment, PACKAGE } from "../../js-shim/environment.js";
import { Worker } from "../../js-shim/worker.js";

const WINDOWS = process.platform === "win32";
const PI = join(PACKAGE, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
const FILES = {
  "pyproject.toml": "",
  "src/cart.py": "def total(price: int) -> int:\n    return price\n",
  "src/main.py": "from cart import total\n\nprint(total(1))\n",
  "tsconfig.json": '{"compilerOptions": {"strict": true, "module": "preserve"}}\n',
  "web/m.ts": "export function fee(price: number) {\n  return price;\n}\n",
  "web/use.ts": 'import { fee } from "./m";\n\nfee(1);\n',
};
const USES = { total: ["src/main.py:1", "src/main.py:3"], fee: ["web/use.ts:1", "web/use.ts:3"] };

const scratch = fs.mkdtempSync(join(process.env.SMOKE_PROJECTS ?? tmpdir(), "smoke-"));
const settings = fs.mkdtempSync(join(tmpdir(), "smoke-"));
const environment = new Environment();
const crlf = (text) => text.replaceAll("\n", "\r\n");
const places = ({ details }) => details.items.map(({ file, line }) => `${file}:${line}`);

function write(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, crlf(text));
}

/** Whether a file that is made under one name is found under the other. */
function isSameName(made, asked) {
  const folder = fs.mkdtempSync(join(scratch, "names-"));
  write(join(folder, made), "");
  return fs.existsSync(join(folder, asked));
}

/** Wine 8 reports success for such a rename, and does nothing. */
function canRenameCase() {
  const folder = fs.mkdtempSync(join(scratch, "names-"));
  write(join(folder, "a"), "");
  fs.renameSync(join(folder, "a"), join(folder, "A"));
  return fs.readdirSync(folder).includes("A");
}

function python(script, ...args) {
  return JSON.parse(execFileSync(environment.python, ["-I", "-c", script, ...args], { cwd: settings, stdio: "pipe" }));
}

/** The ids and names of the processes that this one has started. */
function descendants() {
  const script = `import json, os, psutil
asking = {os.getpid(), psutil.Process().ppid()} - {${process.pid}}
started = psutil.Process(${process.pid}).children(recursive=True)
named = [(p.pid, os.path.basename(p.cmdline()[0])) for p in started if p.pid not in asking]
print(json.dumps([(pid, name) for pid, name in named if name != "conhost.exe"]))`;
  return python(script);
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A git repository with CRLF files in a folder with an awkward name, and a session in it. */
class Project {
  constructor(context, files = {}) {
    this.root = join(fs.mkdtempSync(join(scratch, "p")), "pröj #1 (a&b) 5%");
    this.agentDir = fs.mkdtempSync(join(settings, "agent-"));
    for (const [name, text] of Object.entries({ ...FILES, ...files })) this.write(name, text);
    this.git("init", "-q", "--template=");
    this.git("add", "-A");
    this.git("commit", "-qm", "start");
    context.after(() => this.worker?.stop());
  }

  path = (name) => join(this.root, name);
  read = (name) => fs.readFileSync(this.path(name), "utf8");
  write = (name, text) => write(this.path(name), text);
  list = (folder) => fs.readdirSync(this.path(folder)).sort();

  git(...args) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    return execFileSync("git", [...identity, ...args], { cwd: this.root, encoding: "utf8" });
  }

  async tool(name, args) {
    this.worker ??= new Worker({ cwd: this.root, agent_dir: this.agentDir }, async () => null);
    const answer = await this.worker.call("tool", name, args, {});
    assert.ok(!answer.isError, answer.text);
    return answer;
  }

  async complete(name, args) {
    const answer = await this.tool(name, args);
    assert.equal(answer.details.status, "complete", answer.text);
    return answer;
  }

  uses = async (symbol) => places(await this.complete("code_nav_find_references", { symbol }));
  errors = async (filePath) => places(await this.complete("lsp", { operation: "diagnostics", filePath }));

  async refactor(args) {
    const plan = await this.complete("code_refactor_plan", args);
    await this.tool("code_refactor_apply", { planId: plan.details.planId });
  }
}

before(async () => {
  if (!environment.built) await environment.build((step) => console.log(step));
});
after(() => {
  for (const folder of [scratch, settings]) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

test("references are found by ty and by TypeScript", async (context) => {
  const project = new Project(context);
  for (const [symbol, uses] of Object.entries(USES)) assert.deepEqual(await project.uses(symbol), uses);
});

test("diagnostics follow an edit of another file", async (context) => {
  const project = new Project(context);
  const cases = [
    ["src/cart.py", "src/main.py", "price: int", "price: str"],
    ["web/m.ts", "web/use.ts", "price: number", "price: string"],
  ];
  for (const [edited, caller, before, after] of cases) {
    assert.deepEqual(await project.errors(caller), []);
    project.write(edited, FILES[edited].replace(before, after));
    assert.deepEqual(await project.errors(caller), [`${caller}:3`]);
  }
});

test("a rename edits every file and keeps CRLF", async (context) => {
  const project = new Project(context);
  await project.refactor({ operation: "rename", target: "total", newName: "amount" });
  await project.refactor({ operation: "rename", target: "fee", newName: "charge" });
  for (const [name, text] of Object.entries(FILES))
    assert.equal(project.read(name), crlf(text.replaceAll("total", "amount").replaceAll("fee", "charge")));
});

test("a move takes the imports along", async (context) => {
  const project = new Project(context);
  await project.refactor({ operation: "move_file", target: "web/m.ts", newName: "web/lib/fees.ts" });
  assert.deepEqual(project.list("web"), ["lib", "use.ts"]);
  assert.equal(project.read("web/lib/fees.ts"), crlf(FILES["web/m.ts"]));
  assert.equal(project.read("web/use.ts"), crlf(FILES["web/use.ts"].replace("./m", "./lib/fees")));
});

test("review reads git's diff and names the caller", async (context) => {
  const project = new Project(context);
  project.write("src/cart.py", FILES["src/cart.py"].replace("price: int", "price: int, tax: int"));
  const { text } = await project.tool("semantic_review", { target: "working-tree" });
  assert.match(text, /src\/cart\.py \(modified, \+1 -1\)/);
  assert.match(text, /src\/main\.py:3/);
});

test("search, grep and rewrite work on the files that git names", async (context) => {
  const project = new Project(context, { ".gitignore": "out/\n", "out/copy.py": "print(total(2))\n" });
  assert.equal(places(await project.complete("semantic_query", { query: "total" }))[0], "src/cart.py:1");
  assert.deepEqual(places(await project.complete("semantic_grep", { pattern: "total\\(\\d" })), ["src/main.py:3"]);
  await project.refactor({ operation: "rewrite", target: "print($A)", newName: "repr($A)" });
  assert.equal(project.read("src/main.py"), crlf(FILES["src/main.py"].replace("print", "repr")));
  assert.equal(project.git("status", "--porcelain"), " M src/main.py\n");
});

test("shutdown leaves no process, not even a server behind a launcher script", async (context) => {
  const project = new Project(context);
  const ty = join(dirname(environment.python), "ty");
  const bin = join(project.agentDir, "R&D tools");
  const note = join(project.agentDir, "launched");
  // As npm installs them: a shell script, and beside it the one that Windows can run.
  write(join(bin, "launcher.cmd"), `@echo off\necho yes>"${note}"\n"${ty}.exe" %*\n`);
  fs.writeFileSync(join(bin, "launcher"), `#!/bin/sh\necho yes >"${note}"\n"${ty}" "$@"\n`, { mode: 0o755 });
  const server = { command: ["launcher", "server"], env: { PATH: [bin, process.env.PATH].join(delimiter) } };
  write(join(project.agentDir, "extensions/lsp/config.json"), JSON.stringify({ lsp: { ty: server } }));

  project.write("src/cart.py", FILES["src/cart.py"].replace("price: int", "price: str"));
  assert.deepEqual(await project.errors("src/main.py"), ["src/main.py:3"]);
  assert.deepEqual(await project.errors("web/use.ts"), []);
  assert.ok(fs.existsSync(note));
  const started = descendants();
  assert.match(`${started}`, /\bty\b/);
  await project.worker.stop();
  const survivors = () => started.filter(([pid]) => isRunning(pid));
  for (let tries = 0; tries < 50 && survivors().length; tries++) await delay(100);
  assert.deepEqual(survivors(), []);
});

test("a batch file gets its arguments as text", { skip: !WINDOWS && "Windows alone has them" }, () => {
  const echo = join(settings, "a&b", "echo.cmd");
  write(echo, `@"${environment.python}" -c "import json, sys; print(json.dumps(sys.argv[1:]))" %*\n`);
  const args = ["--stdio", "a&b.ts", "(x) y.ts", "a^b", 'say "hi"', "C:\\a b\\", ""];
  const script = `import anyio, sys
sys.path.append(sys.argv[1])
from pi_code_bridge.workspace.process import run
print(anyio.run(run, sys.argv[2:], ".").stdout.decode())`;
  assert.deepEqual(python(script, join(PACKAGE, "bridge"), echo, ...args), args);
  assert.throws(() => python(script, join(PACKAGE, "bridge"), echo, "%PATH%.ts"), /cannot be given/);
});

test("the project's folder can be removed while its servers run", async (context) => {
  const project = new Project(context);
  for (const file of ["src/main.py", "web/use.ts"]) assert.deepEqual(await project.errors(file), []);
  assert.match(`${descendants()}`, /\bty\b.*\btsc\b|\btsc\b.*\bty\b/);
  // A short run of git can hold the folder for a moment. A server that held it would do so for good.
  fs.rmSync(project.root, { recursive: true, maxRetries: 5, retryDelay: 200 });
  assert.deepEqual(fs.readdirSync(dirname(project.root)), []);
});

test("pi itself loads the package and answers a command", (context) => {
  const project = new Project(context);
  const env = { ...process.env, PI_CODING_AGENT_DIR: project.agentDir, PI_OFFLINE: "1", PI_TELEMETRY: "0" };
  const output = join(project.agentDir, "output");
  const file = fs.openSync(output, "w");
  const args = [PI, "--extension", PACKAGE, "--no-session", "--print", "/refs total"];
  const { status } = spawnSync(process.execPath, args, { cwd: project.root, env, stdio: ["ignore", file, file] });
  fs.closeSync(file);
  assert.match(fs.readFileSync(output, "utf8"), /src\/main\.py[\s\S]*print\(total\(1\)\)/);
  assert.equal(status, 0);
});

describe("where case does not matter", { skip: !isSameName("a", "A") && "it does here" }, () => {
  test("a target in the wrong case renames the callers too", async (context) => {
    const project = new Project(context);
    await project.refactor({ operation: "rename", target: "SRC/Cart.py:1", newName: "amount" });
    assert.deepEqual(project.list("src"), ["cart.py", "main.py"]);
    for (const name of ["src/cart.py", "src/main.py"])
      assert.equal(project.read(name), crlf(FILES[name].replaceAll("total", "amount")));
  });

  const caseMove = { operation: "move_file", target: "web/m.ts", newName: "web/M.ts" };
  const renames = canRenameCase();

  test("a move of case that the disk ignores is undone", { skip: renames && "it obeys here" }, async (context) => {
    const project = new Project(context);
    await assert.rejects(project.refactor(caseMove), /Nothing was applied.*kept the old name/);
    assert.deepEqual(project.list("web"), ["m.ts", "use.ts"]);
    assert.equal(project.read("web/use.ts"), crlf(FILES["web/use.ts"]));
  });

  test("a move can change only the case", { skip: !renames && "this system cannot" }, async (context) => {
    const project = new Project(context);
    await project.refactor(caseMove);
    assert.deepEqual(project.list("web"), ["M.ts", "use.ts"]);
    assert.equal(project.read("web/M.ts"), crlf(FILES["web/m.ts"]));
    assert.equal(project.read("web/use.ts"), crlf(FILES["web/use.ts"].replace("./m", "./M")));
  });

  test("a file whose case was changed outside leaves no ghost", async (context) => {
    const project = new Project(context);
    assert.deepEqual(await project.uses("fee"), USES.fee);
    // In two steps, since Wine 8 ignores a rename that changes only the case.
    fs.renameSync(project.path("web/m.ts"), project.path("web/moving"));
    fs.renameSync(project.path("web/moving"), project.path("web/M.ts"));
    project.write("web/use.ts", FILES["web/use.ts"].replace("./m", "./M"));
    assert.deepEqual(project.list("web"), ["M.ts", "use.ts"]);
    assert.deepEqual(places(await project.complete("code_nav_get_symbol", { symbol: "fee" })), ["web/M.ts:1"]);
    assert.deepEqual(places(await project.complete("semantic_grep", { pattern: "function fee" })), ["web/M.ts:1"]);
    assert.deepEqual(await project.uses("fee"), USES.fee);
  });
});

test("a name that is stored decomposed is found composed", async (context) => {
  const [composed, stored] = ["NFC", "NFD"].map((form) => "src/café.py".normalize(form));
  const project = new Project(context, { [stored]: "def brew():\n    pass\n\n\nbrew(1)\n" });
  assert.deepEqual(await project.errors(composed), [`${stored}:5`]);
  assert.match((await project.tool("read", { path: composed, symbol: "brew" })).text, /def brew/);
  await project.refactor({ operation: "rename", target: `${composed}:1`, newName: "pour" });
  assert.deepEqual(project.list("src"), ["café.py".normalize("NFD"), "cart.py", "main.py"]);
  assert.equal(project.read(stored), crlf("def pour():\n    pass\n\n\npour(1)\n"));
});
