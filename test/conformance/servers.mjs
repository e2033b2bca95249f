import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { waitUntilClear } from "./wait.mjs";

/** The lab's processes, each with a log in the working directory. */
export class Servers {
  #running = new Map();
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
    this.#running.set(name, spawn(program, args, { cwd: this.#work, env, stdio: ["ignore", log, log] }));
    closeSync(log);
  }

  /** Waits until `obstacle` returns nothing, but not for a server that has died. */
  waitUntilClear(obstacle) {
    return waitUntilClear(() => {
      for (const [name, child] of this.#running) {
        if (hasEnded(child)) throw new Error(`${name} has stopped: see ${this.#logOf(name)}`);
      }
      return obstacle();
    });
  }

  listening(port) {
    return this.waitUntilClear(async () => {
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
    return this.waitUntilClear(
      () => !readFileSync(this.#logOf(name), "utf8").includes(text) && `${name} has not logged "${text}"`,
    );
  }

  /** They hold nothing worth a graceful stop. */
  async stop() {
    const live = [...this.#running.values()].filter((child) => !hasEnded(child));
    for (const child of live) child.kill("SIGKILL");
    await Promise.all(live.map((child) => once(child, "exit")));
  }

  #logOf(name) {
    return join(this.#work, `${name}.log`);
  }
}

function flags(options) {
  return Object.entries(options).map(([key, value]) => `--${key}=${value}`);
}

function hasEnded(child) {
  return child.exitCode !== null || child.signalCode !== null;
}
