import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { remember } from "../util/index.js";
import { type RequestTarget, refusal } from "./addresses.js";
import { FetchError } from "./failure.js";

export type Dns = (hostname: string) => Promise<LookupAddress[]>;

/** Resolves each name once a run, so that the address that was checked is the address that is contacted. */
export class Resolver {
  readonly #answers = new Map<string, Promise<LookupAddress[]>>();

  constructor(private readonly dns: Dns = (hostname) => lookup(hostname, { all: true })) {}

  /** Throws if the URL's host may not be contacted. */
  async check(url: URL, referrer?: URL): Promise<RequestTarget> {
    const destination = await this.#destination(url);
    const reason = refusal(destination, referrer && (await this.#destination(referrer)));
    if (reason) throw new FetchError(reason);
    return destination;
  }

  /** For `net.connect`. */
  readonly lookup: LookupFunction = (hostname, { all }, done) => {
    this.#resolve(hostname).then(
      (answers) => (all ? done(null, answers) : done(null, answers[0]?.address ?? "", answers[0]?.family)),
      (error) => done(error, ""),
    );
  };

  async #destination(url: URL): Promise<RequestTarget> {
    const hostname = url.hostname.replace(/^\[|\]$/g, "");
    if (isIP(hostname)) return { hostname, addresses: [hostname] };
    // A proxy or ssh's config may know a name that DNS does not. A direct connection meets the same error in `lookup`.
    const answers = await this.#resolve(hostname).catch(() => []);
    return { hostname, addresses: answers.map(({ address }) => address) };
  }

  #resolve(hostname: string): Promise<LookupAddress[]> {
    return remember(this.#answers, hostname, () => this.dns(hostname));
  }
}
