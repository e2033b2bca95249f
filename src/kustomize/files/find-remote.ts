import { type ArtifactMiss, followsChange, type GitReference, type Settings } from "../../model/index.js";
import { findExternal } from "../../tree/external.js";
import { normaliseUrl } from "../../util/index.js";
import { type FileLoader, lookUp, type PathTarget } from "./loader.js";
import type { RemoteTarget } from "./remote.js";

/** What a remote entry leads to. */
export function findRemote(
  { reference, path }: RemoteTarget,
  loader: FileLoader,
  settings: Settings,
): PathTarget | ArtifactMiss {
  const isThisRepository = reference.kind === "git" && isOwnUrl(reference, settings);
  if (isThisRepository && followsChange(settings, reference.revision ?? "")) {
    // Once the change is merged, that branch is this very revision.
    const here = loader.find(".").origin === "." && settings.isRepositoryTop ? loader.find(path) : undefined;
    return here?.kind === "directory"
      ? here
      : { hint: `It is this repository, where ${path} is not found. Name it by a relative path.` };
  }
  const found = findExternal({ tree: loader.tree, settings }, { reference, path, isThisRepository });
  if (!found.tree) return found;
  const target = lookUp(found.tree, path);
  if (reference.kind === "file" && /^\s*<(?:!doctype|html)/i.test(target.text ?? ""))
    return { hint: "Its server answers with a web page, as it may to ask for a login." };
  if (reference.kind === "git" && target.kind !== "directory" && target.kind !== "missing")
    return { hint: `${target.origin} is no directory of that repository.` };
  return { ...target, remote: found.tree };
}

function isOwnUrl({ url }: GitReference, { remotes, sources }: Settings): boolean {
  const isSame = (other: string): boolean => normaliseUrl(other) === normaliseUrl(url);
  const stated = sources.find((source) => isSame(source.url));
  return stated ? !stated.external && (stated.path ?? ".") === "." : remotes.some(isSame);
}
