const REMOTE = /^(?:git::|(?:https?|ssh|file):\/\/|[a-z][\w-]*@[^/:]+[:/]|github\.com[:/])/i;

/** A version, a commit id or a release branch, wherever it stands in a URL's path. */
const VERSION = /(?<![a-z0-9])(?:v?\d+(?:\.\d+)+(?:-?(?:alpha|beta|rc)[.\d]*\d)?|[0-9a-f]{40})(?![a-z0-9])/g;

export function isRemote(reference: string): boolean {
  return REMOTE.test(reference);
}

/** The same for every version of a remote base or file, and for every way of spelling its host. */
export function remoteIdentity(reference: string): string {
  const [host = "", ...path] = reference
    .replace(/[?#].*/s, "")
    .replace(/^(?:git::)?(?:\w+:\/\/)?(?:[^/@]*@)?/i, "")
    .replace(/^([^/:]*):(?!\d+\/)/, "$1/")
    .split("/")
    .filter(Boolean);
  const rest = `/${path.join("/")}`
    .replace(/\.git(?=\/|$)/, "")
    .replace(/\/releases\/(?:latest\/download|download\/[^/]+)\//, "/releases/")
    .replace(/\/(raw|blob|tree)\/(?:refs\/(?:heads|tags)\/)?[^/]+\//, "/$1/");
  const unpinned =
    host === "raw.githubusercontent.com"
      ? rest.replace(/^(\/[^/]+\/[^/]+)(?:\/refs\/(?:heads|tags))?\/[^/]+/, "$1")
      : rest;
  return host.toLowerCase() + unpinned.replaceAll(VERSION, "*");
}
