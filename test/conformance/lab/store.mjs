import { EventEmitter, once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { PATIENCE_MS } from "./wait.mjs";

const encode = (text) => Buffer.from(text).toString("base64");
const decode = (text) => Buffer.from(text, "base64").toString();

/**
 * Every object on the cluster, kept up by one watch of etcd. Unlike the API server's watches, that orders the events
 * of all kinds, so a controller's status is never seen before the deletions that it reports.
 */
export class Store {
  #objects = new Map();
  #revision = 0;
  #events = new EventEmitter().setMaxListeners(0);

  async watch(etcd) {
    const range = { key: encode("/registry/"), range_end: encode("/registry0"), start_revision: 1 };
    const watch = request(`${etcd}/v3/watch`, { method: "POST" }).end(JSON.stringify({ create_request: range }));
    const [response] = await once(watch, "response");
    createInterface({ input: response }).on("line", (line) => this.#receive(JSON.parse(line).result.events ?? []));
  }

  #receive(events) {
    for (const { type, kv } of events) {
      const key = decode(kv.key);
      this.#revision = Number(kv.mod_revision);
      if (key.startsWith("/registry/events/")) continue;
      if (type === "DELETE") this.#objects.delete(key);
      else this.#objects.set(key, JSON.parse(decode(kv.value)));
      this.#events.emit("change", key);
    }
  }

  /** Resolves once a write that the API server has answered is seen here. */
  async reach({ metadata }) {
    while (this.#revision < Number(metadata.resourceVersion)) await once(this.#events, "change");
  }

  /** The objects whose namespace, name or group holds `id`. */
  scope(id) {
    const objects = () =>
      [...this.#objects.keys()].filter((key) => key.includes(id)).map((key) => this.#objects.get(key));
    return { objects, waitUntilClear: (obstacle) => this.#waitUntilClear(id, () => obstacle(objects())) };
  }

  /** Waits until `obstacle` returns nothing. What it returned last explains a timeout. */
  #waitUntilClear(id, obstacle) {
    return new Promise((resolve, reject) => {
      const end = (error) => {
        clearTimeout(timer);
        this.#events.off("change", check);
        if (error) reject(error);
        else resolve();
      };
      const check = (key) => key.includes(id) && !obstacle() && end();
      const timer = setTimeout(() => end(new Error(`timed out: ${obstacle()}`)), PATIENCE_MS);
      this.#events.on("change", check);
      check(id);
    });
  }
}
