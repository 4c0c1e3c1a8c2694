import { spawn } from "node:child_process";

const SETUP = null;

/** Sends JSON to a program and reads its JSON answer. An abort, or the end of the agent, ends the program. */
function run([program, ...args], payload, signal) {
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(payload);
    const child = spawn(program, args, { signal });
    const end = () => child.kill();
    let printed = "";
    let errors = "";
    process.on("exit", end);
    child.on("error", reject);
    child.on("close", (code, killer) => {
      process.off("exit", end);
      if (code === 2 && args.at(-1) === "wake") return resolve({ wake: errors });
      if (code !== 0) return reject(new Error(errors.trim().split("\n").pop() || `it ended with ${killer ?? code}`));
      try {
        resolve(printed ? JSON.parse(printed) : {});
      } catch (error) {
        reject(error);
      }
    });
    child.stdout.setEncoding("utf8").on("data", (text) => (printed += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (errors += text));
    child.stdin.on("error", () => {}); // the exit status says more than a broken pipe
    child.stdin.end(input);
  });
}

const unchecked = (error, signal) =>
  signal?.aborted
    ? "The user cancelled this step before it ran."
    : `Amygdala could not check this step, so it did not run: ${error.message}. ` +
      "Ask the user to run `amygdala doctor` in a terminal of their own.";
