import { remember } from "../util/index.js";
import { basicAuthorization, Credentials } from "./credentials.js";
import { FETCH_LIMITS, type FetchLimits } from "./failure.js";
import { bodyOf, HttpClient, type HttpResponse } from "./http.js";
import { OciRegistry } from "./registry.js";
import { type Dns, Resolver } from "./resolver.js";
import type { ArtifactStore } from "./store.js";

export interface NetworkOptions {
  readonly limits?: Partial<FetchLimits>;
  readonly env?: NodeJS.ProcessEnv;
  readonly dns?: Dns;
}

/** What all the downloads of one run share. */
export class Network {
  readonly limits: FetchLimits;
  readonly env: NodeJS.ProcessEnv;
  readonly resolver: Resolver;
  readonly http: HttpClient;
  readonly credentials: Credentials;
  readonly #documents = new Map<string, Promise<Buffer>>();
  readonly #registries = new Map<string, OciRegistry>();

  constructor(
    readonly store: ArtifactStore,
    { limits, env = process.env, dns }: NetworkOptions = {},
  ) {
    this.limits = { ...FETCH_LIMITS, ...limits };
    this.env = env;
    this.resolver = new Resolver(dns);
    this.http = new HttpClient(this.resolver, this.limits, env);
    this.credentials = new Credentials(env);
  }

  registry(url: string, insecure = false): OciRegistry {
    return remember(this.#registries, `${url} ${insecure}`, () => new OciRegistry(this, url, insecure));
  }

  /** Each hop gets the login for its own host. One that is written in a URL stays with that URL's origin. */
  get(url: URL, referrer?: URL, headers?: Record<string, string | undefined>): Promise<HttpResponse> {
    const authorize = (hop: URL): string | undefined => {
      const written = [hop, url, referrer].find((other) => other?.origin === hop.origin && other.username);
      const login = this.credentials.forUrl(written ?? hop);
      return login && basicAuthorization(login);
    };
    return this.http.request(url, { headers, referrer, authorize });
  }

  /** A text that can change, such as an index. It is asked for once a run, and not sent again if its ETag stands. */
  document(url: URL, what: string, login: string): Promise<Buffer> {
    return remember(this.#documents, url.href, async () => {
      const key = `document ${url.href}`;
      const stored = Buffer.from(this.store.cache.get(key) ?? []);
      const split = stored.indexOf("\n");
      const etag = split > 0 ? stored.toString("latin1", 0, split) : undefined;
      const response = await this.get(url, undefined, { "accept-encoding": "gzip", "if-none-match": etag });
      if (etag && response.status === 304) return stored.subarray(split + 1);
      const body = bodyOf(response, what, login);
      const { etag: next } = response.headers;
      if (next) this.store.cache.set(key, Buffer.concat([Buffer.from(`${next}\n`, "latin1"), body]));
      return body;
    });
  }
}
