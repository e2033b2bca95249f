const SCP = /^(?:([\w.-]+)@)?([\w.-]+):(?!\/\/|:)\/?(.*)$/;
/** Parsers disagree on where the host of such a URL ends, and git must contact the host that was checked. */
const AMBIGUOUS = /[\s\\\p{Cc}]|^[^/]*\/\/[^/]*(?:[?#]|@[^/]*@|%[^/@]*(?:\/|$))/u;
/** Git decodes an ssh URL before it splits it, and takes brackets for the host wherever they stand. */
const AMBIGUOUS_SSH = /^ssh:\/\/[^/]*(?:%|\/.*(?:\[|%5b))/i;

/** Any address with a host, git's `user@host:path` included. The host is spelt as it is for `https`. */
export function parseUrl(text: string): URL | undefined {
  const spelt = text.replace(SCP, (_, user, host, path) => `ssh://${user ? `${user}@` : ""}${host}/${path}`);
  if (AMBIGUOUS.test(spelt) || AMBIGUOUS_SSH.test(spelt)) return undefined;
  if (!/^[a-z+]+:\/\/[^/]/i.test(spelt) || !URL.canParse(spelt)) return undefined;
  const url = new URL(spelt);
  if (!/^(?:\[.*\]|\w[\w.-]*)$/.test(url.hostname) || !URL.canParse(`https://${url.hostname}`)) return undefined;
  url.hostname = new URL(`https://${url.hostname}`).hostname;
  return url;
}

/** The host as `fetch.allow` names it: with its port, unless that is the usual one. */
export function hostOf(text: string): string | undefined {
  const url = parseUrl(text);
  return url?.host.replace(url.protocol === "ssh:" ? /:22$/ : /:443$/, "");
}

/** `pattern` is a host, where `*.` stands for any subdomain, or `*` for all. */
export function matchesHost(pattern: string, host: string): boolean {
  return pattern.startsWith("*") ? host.endsWith(pattern.slice(1).toLowerCase()) : host === hostOf(`oci://${pattern}`);
}

/** Such a path could lead out of a mirror, or out of the directory that git's `insteadOf` names. */
export function climbs(url: string): boolean {
  return /(?:[/:]|%2f)(?:\.|%2e){2}(?:\/|%2f|$)/i.test(url);
}

export type Mirrors = Readonly<Record<string, string>>;

/** The URL at its mirror, if it has one. The longest prefix wins, and a prefix ends at a slash. */
export function mirrored(url: string, mirrors: Mirrors): string | undefined {
  const [match] = Object.entries(mirrors)
    .map((pair) => pair.map(withoutEndSlash))
    .filter(([prefix]) => `${url}/`.startsWith(`${prefix}/`))
    .sort(([a = ""], [b = ""]) => b.length - a.length);
  return match && match[1] + url.slice(match[0]?.length);
}

export function withoutEndSlash(url: string): string {
  return url.replace(/\/$/, "");
}
