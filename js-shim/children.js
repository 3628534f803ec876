// Children that lead their own process group, so that ending one ends all that it started.
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";

const WINDOWS = process.platform === "win32";
const QUESTION_MS = 30_000;

/** @param {string} program @param {string[]} args @param {string} cwd */
export function startChild(program, args, cwd) {
  const child = spawn(program, args, { cwd, detached: !WINDOWS, windowsHide: true });
  let lastWords = "";
  child.stderr.on("data", (chunk) => {
    lastWords = (lastWords + chunk).slice(-2000);
  });
  child.stdin.on("error", () => {}); // `ended` reports a dead child
  const kill = () => {
    if (!child.pid) return;
    // Windows looks for a program in the working folder first, which must not be the user's repository.
    const taskkill = () => spawn("taskkill", ["/T", "/F", "/PID", `${child.pid}`], { cwd, windowsHide: true });
    if (WINDOWS) return void taskkill().on("error", () => {});
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {} // the group is already empty
  };
  /** @type {Promise<{code: number | null, reason: string}>} */
  const ended = new Promise((resolve) => {
    child.on("error", (error) => resolve({ code: null, reason: error.message }));
    child.on("exit", (code, signal) => {
      if (!WINDOWS) kill();
      const report = () =>
        resolve({ code, reason: lastWords.trim().split("\n").slice(-6).join("\n") || `${signal ?? `exit ${code}`}` });
      // The last output may still be in the pipes, which a stray descendant could hold open for ever.
      child.on("close", report);
      setTimeout(report, 200).unref();
    });
  });
  return { stdin: child.stdin, stdout: child.stdout, ended, kill };
}

/** What a quick program prints; nothing if it fails or hangs. @param {string} program @param {string[]} args @param {string} cwd */
export async function outputOf(program, args, cwd) {
  try {
    const child = startChild(program, args, cwd);
    child.stdin.end();
    const timer = setTimeout(child.kill, QUESTION_MS);
    const [output, { code }] = await Promise.all([text(child.stdout).catch(() => ""), child.ended]);
    clearTimeout(timer);
    return code === 0 ? output : "";
  } catch {
    return ""; // for some files that cannot be run, `spawn` throws
  }
}
