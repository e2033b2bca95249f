import { DOWNLOADED_FILE, type FileReference, type GitReference } from "../../model/index.js";
import { joinPath } from "../../tree/paths.js";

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

/** What the field of an entry takes. */
export type EntryNeed = "file" | "directory" | "either";

export interface RemoteTarget {
  readonly reference: GitReference | FileReference;
  /** In the repository, or the downloaded file. */
  readonly path: string;
}

const HOST = /^(?:(?:https?|ssh|file):\/\/[^/]*\/|[^/:]+[:/]\/?)/i;
/** What ends the repository's part of a path, in the order of `tryExplicitMarkerSplit`. */
const REPOSITORY_ENDS = [/^(.*?_git\/[^/]+)(.*)$/, /^(.*?)\/\/(.*)$/, /^(.*?\.git)(\/.*|)$/];
const DOWNLOAD = /\.(?:ya?ml|json)$|\/raw(?:\/|$)|\/releases\/.*download\//i;

/**
 * Kustomize tries a URL as a file, and then as a repository (`api/internal/git/repospec.go`, `NewRepoSpecFromURL`).
 * Only one can work, and the spelling tells which.
 */
export function remoteTarget(entry: string, needs: EntryNeed): RemoteTarget {
  const [address = "", query] = entry.replace(/^git::/i, "").split("?");
  const [host = ""] = HOST.exec(address) ?? [];
  const rest = address.slice(host.length);
  const marked = REPOSITORY_ENDS.map((end) => end.exec(rest)).find(Boolean);
  const [, repository, path = ""] = marked ?? /^([^/]+\/[^/]+)(.*)$/.exec(rest) ?? [];
  const isFile = needs === "either" ? !repository || DOWNLOAD.test(rest) : needs === "file";
  if (isFile && /^https?:/i.test(entry)) return { reference: { kind: "file", url: entry }, path: DOWNLOADED_FILE };
  const parameters = new URLSearchParams(query);
  const revision = parameters.get("ref") || parameters.get("version") || undefined;
  const url = host.replace(/^github\.com[:/]/i, "https://github.com/") + (repository ?? rest);
  return { reference: { kind: "git", url, revision }, path: joinPath(".", path) };
}
