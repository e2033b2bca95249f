import {
  type ArtifactMiss,
  DOWNLOADED_FILE,
  type Input,
  type Place,
  type RenderContext,
  type Tree,
} from "../../model/index.js";
import { type ExternalRequest, findExternal } from "../../tree/external.js";
import { joinPath } from "../../tree/paths.js";

/** go-getter's `git::URL@PATH?ref=REF`, and the same with `git+` from the helm-git plugin. */
const IN_GIT = /^git(?:::|\+)(\w+:\/\/[^/]+\/[^@?]+)@([^?]*)(?:\?(.*))?$/;

export interface RemotePath {
  readonly tree: Tree;
  readonly path: string;
  readonly input: Input;
}

/** A file or a directory that Helmfile downloads (`pkg/remote/remote.go`, `Parse`). Undefined for any other form. */
export function findRemote(
  written: string,
  place: Place,
  context: RenderContext,
): RemotePath | ArtifactMiss | undefined {
  const request = requestOf(written);
  if (!request) return undefined;
  const found = findExternal(context, request);
  if (!found.tree) return found;
  const { tree } = found;
  const path = tree.resolve(request.path) ?? request.path;
  if (!tree.kind(path)) return { hint: `${tree.origin(path)} does not exist.` };
  const external = { identity: written.replace(/\?.*/s, "") };
  return { tree, path, input: { file: tree.origin(path), role: "other", place, external } };
}

function requestOf(written: string): (ExternalRequest & { readonly path: string }) | undefined {
  if (/^https?:\/\//.test(written)) return { reference: { kind: "file", url: written }, path: DOWNLOADED_FILE };
  const [, address, below = "", query] = IN_GIT.exec(written) ?? [];
  if (!address) return undefined;
  const [, url = address, top = ""] = /^(\w+:\/\/.*?)\/\/(.*)$/.exec(address) ?? [];
  const revision = new URLSearchParams(query).get("ref") || undefined;
  return { reference: { kind: "git", url, revision }, path: joinPath(".", top, below) };
}
