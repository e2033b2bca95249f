import type { FetchConfig } from "../config/config.js";
import { kindOf } from "../kubernetes/manifest.js";
import type { ArtifactReference, Graph } from "../model/index.js";
import { FetchError } from "../remote/failure.js";
import { hostOf, matchesHost, mirrored } from "../remote/urls.js";
import { stringAt } from "../util/index.js";

/** The hosts that a change may fetch from. Whoever wrote the change chose its URLs, so only the base can add one. */
export class AllowedHosts {
  readonly #named = new Set<string | undefined>();

  constructor(private readonly config: FetchConfig) {}

  /** `asked` are the URLs that were looked up for the base. A `HelmRepository` or the like counts before any release uses it. */
  addBase({ objects, settings }: Graph, asked: Iterable<string>): void {
    const sources = objects.filter(({ manifest }) => /^(Helm|OCI|Git)Repository$/.test(kindOf(manifest)));
    const declared = sources.flatMap(({ manifest }) => stringAt(manifest, "spec", "url") ?? []);
    for (const url of [...settings.remotes, ...declared, ...asked]) this.#named.add(hostOf(url));
  }

  refusal({ url }: ArtifactReference): FetchError | undefined {
    const host = hostOf(url) ?? "";
    const isAllowed = this.#named.has(host) || this.config.allow.some((pattern) => matchesHost(pattern, host));
    if (isAllowed || mirrored(url, this.config.mirrors)) return undefined;
    const line = `fetch: { allow: [${/^[\w.-]+$/.test(host) ? host : `"${host}"`}] }`;
    return new FetchError(
      `the base does not name ${host}`,
      `To allow it, first merge this line of the config: ${line}`,
    );
  }
}
