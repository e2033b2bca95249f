import { Agent, request } from "node:https";
import { json } from "node:stream/consumers";

export const API_SERVER = "https://127.0.0.1:6443";

/** A client of the lab's API server. Each write resolves once `store` shows it. */
export class Cluster {
  #agent;
  #token;

  constructor(ca, token, store) {
    this.#agent = new Agent({ ca, keepAlive: true });
    this.#token = token;
    this.store = store;
  }

  /** Undefined if the path is not found, as when a controller has just deleted the object. */
  async call(method, path, body, type = "application/json") {
    const headers = { authorization: `Bearer ${this.#token}`, "content-type": type, "user-agent": "lab" };
    const response = await new Promise((resolve, reject) => {
      request(API_SERVER + path, { method, headers, agent: this.#agent }, resolve)
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
    if (response.statusCode === 404 && method !== "POST") return void response.resume();
    const answer = await json(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${answer.message}`, { cause: answer.reason });
    if (body) await this.store.reach(answer);
    return answer;
  }

  create(manifest) {
    return this.call("POST", collectionOf(manifest), manifest);
  }

  /** A server-side apply, as Flux does it. */
  apply(manifest) {
    const path = `${pathOf(manifest)}?fieldManager=applier&force=true`;
    return this.call("PATCH", path, manifest, "application/apply-patch+yaml");
  }

  patch(object, fields, subresource = "") {
    return this.call("PATCH", pathOf(object) + subresource, fields, "application/merge-patch+json");
  }

  annotate(object, annotations) {
    return this.patch(object, { metadata: { annotations } });
  }

  delete(object) {
    return this.call("DELETE", `${pathOf(object)}?propagationPolicy=Background`);
  }

  /** Creates CRDs, and waits until their kinds are served. */
  async define(definitions) {
    for (const definition of definitions) await this.create(definition);
    const isEstablished = ({ status }) =>
      status?.conditions?.some(({ type, status }) => type === "Established" && status === "True");
    const scope = this.store.scope("/customresourcedefinitions/");
    await scope.waitUntilClear((live) => !live.every(isEstablished) && "a CRD is not established");
  }
}

function collectionOf({ apiVersion, kind, metadata }) {
  const group = apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
  return `${group}${scope}/${kind.toLowerCase().replace(/s$/, "se").replace(/y$/, "ie")}s`;
}

function pathOf(object) {
  return `${collectionOf(object)}/${object.metadata.name}`;
}
