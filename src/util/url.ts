/** One spelling for the SSH, scp and HTTPS addresses of a repository. */
export function normaliseUrl(url: string): string {
  const scp = url.trim().replace(/^([^/:]+):(?!\/\/)\/?/, "$1/");
  const [host = "", ...path] = scp.replace(/^[a-z+]+:\/\//i, "").split("/");
  const address = [host.replace(/^.*@/, "").replace(/:\d+$/, ""), ...path].filter(Boolean).join("/");
  return address.toLowerCase().replace(/\.git$/, "");
}

/** The last part of an address, which a fork or a mirror keeps under its own host and owner. */
export function repositoryName(url: string): string {
  return normaliseUrl(url).replace(/.*\//s, "");
}

/** Whether a repository has the name of one of the others. */
export function isNamedAs(url: string, others: readonly string[]): boolean {
  return others.map(repositoryName).includes(repositoryName(url));
}
