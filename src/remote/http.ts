import type { IncomingHttpHeaders } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import { gunzipSync } from "node:zlib";
import { type Dispatcher, EnvHttpProxyAgent } from "undici";
import { readTextFile } from "../tree/disk-paths.js";
import { RunError } from "../util/index.js";
import { isWhollyPrivate } from "./addresses.js";
import { FetchError, type FetchLimits, tooLarge } from "./failure.js";
import type { Resolver } from "./resolver.js";

export interface HttpRequest {
  readonly method?: "GET" | "HEAD" | "POST";
  readonly headers?: Readonly<Record<string, string | undefined>>;
  /** A form that holds a credential. */
  readonly form?: URLSearchParams;
  /** The `Authorization` for one hop. */
  readonly authorize?: (url: URL) => string | undefined;
  /** The URL whose answer named this one. */
  readonly referrer?: URL;
}

export interface HttpResponse {
  /** After redirects. */
  readonly url: URL;
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

const MOST_REDIRECTS = 10;
const CUT_OFF = /^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH|HPE_INVALID_EOF_STATE)$/;
const SILENT = /^(ETIMEDOUT|UND_ERR_\w+_TIMEOUT)$/;
const USE_MIRROR = "If it is only reachable from the cluster, name a mirror in fetch.mirrors.";

/** The server answered a TLS handshake with something else. */
export class NotTlsError extends FetchError {}

/** Whole responses, within the limits and the address rules, through the environment's proxy. */
export class HttpClient {
  #agent?: Dispatcher;
  /** By origin. A server that went silent is not waited for again. */
  readonly #silent = new Map<string, FetchError>();

  constructor(
    private readonly resolver: Resolver,
    private readonly limits: FetchLimits,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  async request(first: URL, request: HttpRequest = {}): Promise<HttpResponse> {
    let [url, referrer] = [first, request.referrer];
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      if (!/^https?:$/.test(url.protocol)) throw new FetchError(`${url.protocol} is not a protocol that is fetched`);
      const destination = await this.resolver.check(url, referrer);
      // A change could turn `https` into `http` to have a credential cross the internet in the clear.
      const isSafe = url.protocol === "https:" || isWhollyPrivate(destination);
      const response = await this.#retrying(url, isSafe ? request : { headers: request.headers });
      const { location } = response.headers;
      if (![301, 302, 303, 307, 308].includes(response.status) || !location || request.form) return response;
      [url, referrer] = [linkFrom(url, location), url];
      if (referrer.protocol === "https:" && url.protocol === "http:") {
        throw new FetchError(`${referrer.host} redirects from https to http`);
      }
    }
    throw new FetchError(`${first.host} redirects more than ${MOST_REDIRECTS} times`);
  }

  async close(): Promise<void> {
    await this.#agent?.destroy();
  }

  async #retrying(url: URL, request: HttpRequest): Promise<HttpResponse> {
    const { attempts, retryMs, silenceMs } = this.limits;
    for (let attempt = 1; ; attempt++) {
      let pause = retryMs * 2 ** (attempt - 1);
      try {
        const response = await this.#once(url, request);
        pause = Math.max(pause, retryAfter(response.headers));
        const isPassing = response.status === 429 || response.status >= 500;
        if (!isPassing || attempt === attempts || pause > silenceMs) return response;
      } catch (error) {
        if (!CUT_OFF.test(codeOf(error)) || attempt === attempts) throw this.#explained(url, error);
      }
      await sleep(pause);
    }
  }

  async #once(url: URL, { method = "GET", headers, form, authorize }: HttpRequest): Promise<HttpResponse> {
    const { downloadBytes, downloadMs } = this.limits;
    const failure = this.#silent.get(url.origin);
    if (failure) throw failure;
    const response = await this.#dispatcher().request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { "user-agent": "gitops-lint", ...headers, authorization: authorize?.(url) },
      body: form?.toString(),
      signal: AbortSignal.timeout(downloadMs),
    });
    const received = Buffer.concat(await response.body.toArray());
    // Some servers call a chart's own gzip an encoding, so only one that was asked for is undone.
    const isEncoded = headers?.["accept-encoding"] && response.headers["content-encoding"] === "gzip";
    const body = isEncoded && received.length > 0 ? gunzipSync(received, { maxOutputLength: downloadBytes }) : received;
    return { url, status: response.statusCode, headers: response.headers, body };
  }

  #dispatcher(): Dispatcher {
    const { connectMs, silenceMs, downloadBytes } = this.limits;
    const { env } = this;
    this.#agent ??= new EnvHttpProxyAgent({
      connect: {
        lookup: this.resolver.lookup,
        timeout: connectMs,
        // Node gives each address 250 ms, which a distant server needs for one round trip.
        autoSelectFamilyAttemptTimeout: connectMs / 5,
        secureContext: extraAuthorities(env),
      },
      httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? "",
      httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? "",
      noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
      proxyTunnel: false,
      headersTimeout: silenceMs,
      bodyTimeout: silenceMs,
      maxResponseSize: downloadBytes,
    });
    return this.#agent;
  }

  #explained({ host, origin }: URL, error: unknown): Error {
    if (error instanceof FetchError || error instanceof RunError) return error;
    const code = codeOf(error);
    if (SILENT.test(code)) {
      const failure = new FetchError(`${host} did not answer in time`);
      this.#silent.set(origin, failure);
      return failure;
    }
    if (code === "TimeoutError") return new FetchError(`the download from ${host} took too long`);
    if (CUT_OFF.test(code)) return new FetchError(`the download from ${host} was cut off`);
    if (/EXCEEDED_MAX_SIZE|BUFFER_TOO_LARGE/.test(code)) return tooLarge(this.limits.downloadBytes);
    if (/^(ENOTFOUND|EAI_AGAIN)$/.test(code)) return new FetchError(`${host} has no address`, USE_MIRROR);
    if (/^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/.test(code)) {
      return new NotTlsError(`${host} does not speak https`);
    }
    if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
      const remedy = "If a private authority signed it, name that in NODE_EXTRA_CA_CERTS.";
      return new FetchError(`the certificate of ${host} is not trusted (${code})`, remedy);
    }
    if (code === "ERR_INVALID_URL") return new FetchError("HTTPS_PROXY or HTTP_PROXY is not a URL");
    return new FetchError(`${host} cannot be reached (${code})`);
  }
}

/** The body of a response that must be a success. `login` is the command that would give access. */
export function bodyOf({ url, status, body }: HttpResponse, what: string, login: string): Buffer {
  if (status === 200) return body;
  // Forges answer 404 for what is private.
  const remedy = [401, 403, 404].includes(status) ? `If it is private, log in with ${login}.` : undefined;
  throw new FetchError(`${url.host} answered HTTP ${status} for ${what}`, remedy);
}

/** A URL that a server gave. */
export function linkFrom(base: URL, link: string): URL {
  if (!URL.canParse(link, base.href)) throw new FetchError(`${base.host} gave a link that is not a URL`);
  return new URL(link, base);
}

function codeOf(error: unknown): string {
  const { code, name } = error as NodeJS.ErrnoException;
  return typeof code === "string" ? code : name;
}

function retryAfter({ "retry-after": after = "" }: IncomingHttpHeaders): number {
  return (/^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now()) || 0;
}

/** Node itself reads `NODE_EXTRA_CA_CERTS`. Helm and Flux read `SSL_CERT_FILE`, which is what their users have set. */
function extraAuthorities({ SSL_CERT_FILE, NODE_EXTRA_CA_CERTS }: NodeJS.ProcessEnv): SecureContext | undefined {
  if (!SSL_CERT_FILE) return undefined;
  const extra = [SSL_CERT_FILE, NODE_EXTRA_CA_CERTS].flatMap((file) => (file ? readTextFile(file) : []));
  return createSecureContext({ ca: [...rootCertificates, ...extra] });
}
