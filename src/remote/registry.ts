import { listAt, remember, stringAt, type Value } from "../util/index.js";
import { isLoopback } from "./addresses.js";
import { basicAuthorization, type Credentials, type Login, registryOf, TOKEN_USER } from "./credentials.js";
import { verifyDigest } from "./digest.js";
import { FetchError } from "./failure.js";
import { bodyOf, type HttpClient, type HttpRequest, type HttpResponse, linkFrom, NotTlsError } from "./http.js";
import type { Resolver } from "./resolver.js";
import { parseUrl } from "./urls.js";

const MANIFEST_TYPES =
  "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json";
const NAME = /^[a-z0-9][\w.-]*(?:\/[a-z0-9][\w.-]*)*$/i;
const TAG_OR_DIGEST = /^(?:\w[\w.-]{0,127}|sha(?:256|512):[0-9a-f]+)$/;
const MOST_TAG_PAGES = 1000;

interface RegistryNetwork {
  readonly http: HttpClient;
  readonly resolver: Resolver;
  readonly credentials: Credentials;
}

/** One repository of an OCI registry, as the distribution specification has a client pull from it. */
export class OciRegistry {
  readonly #name: string;
  #origin: URL;
  #authorization?: string;
  #tags?: Promise<string[]>;
  /** By the authorization that was refused, so that parallel requests log in once. */
  readonly #logins = new Map<string | undefined, Promise<string | undefined>>();

  /** A mirror's `url` may start with `http://`. */
  constructor(
    private readonly network: RegistryNetwork,
    url: string,
    insecure: boolean,
  ) {
    const { protocol, pathname = "" } = parseUrl(url) ?? {};
    this.#name = pathname.split("/").filter(Boolean).join("/");
    if (!NAME.test(this.#name)) throw new FetchError("its URL names no repository of a registry");
    this.#origin = new URL(`${insecure || protocol === "http:" ? "http" : "https"}://${registryOf(url)}`);
  }

  tags(): Promise<string[]> {
    this.#tags ??= this.#listTags();
    return this.#tags;
  }

  /** The digest that a tag has now. Unlike a download of the manifest, this counts against no rate limit. */
  async digestOf(tag: string): Promise<string | undefined> {
    const { headers } = await this.#request(this.#path("manifests", tag), { method: "HEAD" });
    return headers["docker-content-digest"]?.toString();
  }

  async manifest(tagOrDigest: string): Promise<{ readonly digest: string; readonly layers: readonly Value[] }> {
    const response = await this.#request(this.#path("manifests", tagOrDigest));
    const body = this.#body(response, `${this.#name}:${tagOrDigest}`);
    const expected = tagOrDigest.includes(":") ? tagOrDigest : response.headers["docker-content-digest"]?.toString();
    return { digest: verifyDigest(body, expected), layers: listAt(jsonOf(response), "layers") };
  }

  async blob(digest: string): Promise<Buffer> {
    const body = this.#body(await this.#request(this.#path("blobs", digest)), `a layer of ${this.#name}`);
    verifyDigest(body, digest);
    return body;
  }

  async #listTags(): Promise<string[]> {
    const tags: string[] = [];
    let path = `/v2/${this.#name}/tags/list?n=1000`;
    for (let page = 0; page < MOST_TAG_PAGES; page++) {
      const response = await this.#request(path);
      this.#body(response, this.#name);
      for (const tag of listAt(jsonOf(response), "tags")) tags.push(String(tag));
      const [, link] = /<([^>]+)>\s*;\s*rel="?next/.exec(String(response.headers.link)) ?? [];
      if (!link) return tags;
      const next = linkFrom(response.url, link);
      path = next.pathname + next.search;
    }
    throw new FetchError(`${this.#name} has more than ${MOST_TAG_PAGES} pages of tags`);
  }

  #path(kind: "manifests" | "blobs", tagOrDigest: string): string {
    if (!TAG_OR_DIGEST.test(tagOrDigest)) throw new FetchError("it names neither a tag nor a digest");
    return `/v2/${this.#name}/${kind}/${tagOrDigest}`;
  }

  #body(response: HttpResponse, what: string): Buffer {
    return bodyOf(response, what, `helm registry login ${this.#origin.host}`);
  }

  async #request(path: string, request?: HttpRequest): Promise<HttpResponse> {
    const tried = this.#authorization;
    const response = await this.#send(path, request);
    // Whatever a redirect led to may not ask for the registry's credentials.
    if (response.status !== 401 || response.url.origin !== this.#origin.origin) return response;
    const challenge = String(response.headers["www-authenticate"]);
    this.#authorization = await remember(this.#logins, tried, () => this.#logIn(challenge));
    return this.#authorization ? this.#send(path, request) : response;
  }

  async #send(path: string, request?: HttpRequest): Promise<HttpResponse> {
    const { origin, host } = this.#origin;
    const authorize = (url: URL): string | undefined => (url.origin === origin ? this.#authorization : undefined);
    const url = new URL(origin + path);
    try {
      return await this.network.http.request(url, { ...request, headers: { accept: MANIFEST_TYPES }, authorize });
    } catch (error) {
      // As for Docker, a registry on this machine may speak plain HTTP without being declared insecure.
      const mayBePlain = error instanceof NotTlsError && url.protocol === "https:";
      if (!mayBePlain || !isLoopback(await this.network.resolver.check(url))) throw error;
      this.#origin = new URL(`http://${host}`);
      return this.#send(path, request);
    }
  }

  async #logIn(challenge: string): Promise<string | undefined> {
    const login = await this.network.credentials.forRegistry(this.#origin);
    if (!/(?:^|, ?)bearer /i.test(challenge)) return login && basicAuthorization(login);
    const parameter = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`, "i").exec(challenge)?.[1] ?? "";
    const realm = linkFrom(this.#origin, parameter("realm"));
    const query = { service: parameter("service"), scope: `repository:${this.#name}:pull` };
    const own = isOwnRealm(realm, this.#origin) ? login : undefined;
    // A login that has expired must not hide what is public.
    const token = (own && (await this.#token(realm, query, own))) ?? (await this.#token(realm, query));
    return token && `Bearer ${token}`;
  }

  async #token(realm: URL, query: Record<string, string>, login?: Login): Promise<string | undefined> {
    const url = new URL(realm);
    let request: HttpRequest;
    if (login?.username === TOKEN_USER) {
      const grant = { grant_type: "refresh_token", refresh_token: login.password, client_id: "gitops-lint" };
      const headers = { "content-type": "application/x-www-form-urlencoded" };
      request = { method: "POST", headers, form: new URLSearchParams({ ...query, ...grant }) };
    } else {
      for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
      request = { authorize: ({ origin }) => (login && origin === url.origin ? basicAuthorization(login) : undefined) };
    }
    const response = await this.network.http.request(url, { ...request, referrer: this.#origin });
    if ([400, 401, 403].includes(response.status)) return undefined;
    this.#body(response, "a token");
    return stringAt(jsonOf(response), "token") || stringAt(jsonOf(response), "access_token");
  }
}

/** Whether a token service may see a registry's login: Docker Hub's is auth.docker.io, and GitLab's is gitlab.com. */
export function isOwnRealm(realm: URL, registry: URL): boolean {
  if (realm.protocol !== "https:" && registry.protocol === "https:") return false;
  const [, domain] = /^[^.]+\.(.+\.[a-z][^.]*)$/.exec(registry.hostname) ?? [];
  return [registry.hostname, domain ?? registry.hostname].some((own) => `.${realm.hostname}`.endsWith(`.${own}`));
}

function jsonOf({ url, body }: HttpResponse): Value {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new FetchError(`${url.host} does not answer as a registry does`);
  }
}
