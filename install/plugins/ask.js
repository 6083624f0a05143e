// Written by `steer install`; `steer uninstall` removes it. Format 1.
import { spawn } from "node:child_process";

const steer = STEER_BINARY;

// ask sends one event to steer and resolves to its reply. It rejects if steer gives none.
function ask(event, call) {
  return new Promise((resolve, reject) => {
    const fail = (cause) =>
      reject(new Error(`${cause}\nsteer could not check this, so it was not run. Ask the user to run: steer doctor`));
    const child = spawn(steer, ["agent-hook", STEER_AGENT]);
    let out = "", err = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (out += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (err += text));
    child.stdin.on("error", () => {}); // the exit status tells
    child.on("error", fail);
    child.on("close", (status, signal) => {
      if (status !== 0) return fail(err.trim() || `steer ended with ${signal ?? status}`);
      try {
        resolve(JSON.parse(out || "{}"));
      } catch (cause) {
        fail(cause);
      }
    });
    child.stdin.end(JSON.stringify({ hook_event_name: event, ...call }));
  });
}

// tell sends an event that steer cannot deny, and resolves to a warning if that fails.
const tell = (event, call) => ask(event, call).then(() => "", (error) => error.message.split("\n")[0]);

