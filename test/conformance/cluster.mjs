import { Agent, request } from "node:https";
import { json } from "node:stream/consumers";

export const API_SERVER = "https://127.0.0.1:6443";

const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const BUILT_IN = [
  "/api/v1/namespaces",
  "/api/v1/configmaps",
  "/api/v1/persistentvolumeclaims",
  "/apis/apps/v1/deployments",
];

/** A client of the lab's API server. */
export class Cluster {
  #agent;
  #token;
  #latest = Promise.resolve();
  #next;

  constructor(ca, token) {
    this.#agent = new Agent({ ca, keepAlive: true });
    this.#token = token;
  }

  /** Undefined if the path is not found, as when a controller has just deleted the object. */
  async call(method, path, body) {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const headers = { authorization: `Bearer ${this.#token}`, "content-type": type };
    const response = await new Promise((resolve, reject) => {
      request(API_SERVER + path, { method, headers, agent: this.#agent }, resolve)
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
    if (response.statusCode === 404 && method !== "POST") return void response.resume();
    const answer = await json(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${answer.message}`);
    return answer;
  }

  create(manifest) {
    return this.call("POST", collectionOf(manifest), manifest);
  }

  annotate(object, annotations) {
    return this.call("PATCH", `${collectionOf(object)}/${object.metadata.name}`, { metadata: { annotations } });
  }

  /** Every object of the kinds that scenarios use, read after this call. Scenarios that ask together share a read. */
  objects() {
    const read = () => {
      this.#next = undefined;
      return this.#listAll();
    };
    this.#next ??= this.#latest.then(read, read);
    this.#latest = this.#next;
    return this.#next;
  }

  async #listAll() {
    const definitions = await this.#list(DEFINITIONS);
    const custom = definitions.map(({ spec }) => `/apis/${spec.group}/${spec.versions[0].name}/${spec.names.plural}`);
    const lists = await Promise.all([...BUILT_IN, ...custom].map((path) => this.#list(path)));
    return [...definitions, ...lists.flat()];
  }

  async #list(path) {
    const list = await this.call("GET", path);
    return (list?.items ?? []).map((item) => ({ ...item, kind: list.kind.replace(/List$/, "") }));
  }
}

function collectionOf({ apiVersion, kind, metadata }) {
  const group = apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
  return `${group}${scope}/${kind.toLowerCase()}s`;
}
