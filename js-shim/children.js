// Children that lead their own process group, so that ending one ends all that it started.
import { spawn } from "node:child_process";

const WINDOWS = process.platform === "win32";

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
    if (WINDOWS) return void spawn("taskkill", ["/T", "/F", "/PID", `${child.pid}`]).on("error", () => {});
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
