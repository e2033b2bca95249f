import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { waitUntilClear } from "./wait.mjs";

/** The lab's processes, each with a log in the working directory. */
export class Servers {
  #work;
  #environment;

  constructor(work, environment) {
    this.#work = work;
    this.#environment = environment;
  }

  /** `options` become `--key=value` flags. */
  start(name, options, { program = name, environment = {}, args = flags(options) } = {}) {
    const log = openSync(this.#logOf(name), "w");
    const env = { ...this.#environment, ...environment };
    spawn(program, args, { cwd: this.#work, env, stdio: ["ignore", log, log] }).on("exit", () => {
      throw new Error(`${name} has stopped: see ${this.#logOf(name)}`);
    });
    closeSync(log);
  }

  listening(port) {
    return waitUntilClear(async () => {
      const socket = connect(port, "127.0.0.1");
      try {
        await once(socket, "connect");
      } catch {
        return `nothing listens on port ${port}`;
      } finally {
        socket.destroy();
      }
    });
  }

  logged(name, text) {
    return waitUntilClear(
      () => !readFileSync(this.#logOf(name), "utf8").includes(text) && `${name} has not logged "${text}"`,
    );
  }

  #logOf(name) {
    return join(this.#work, `${name}.log`);
  }
}

function flags(options) {
  return Object.entries(options).map(([key, value]) => `--${key}=${value}`);
}
