import { namespaceOf } from "../../../kubernetes/manifest.js";
import {
  parametersAt,
  placeOf,
  type RenderContext,
  type Resource,
  type SourceLocation,
  type Unknown,
} from "../../../model/index.js";
import { maskCredentials } from "../../../secrets/index.js";
import { joinPath } from "../../../tree/paths.js";
import { sourceKey } from "../dependencies.js";
import { kustomizationSpec, type Reference, sourceSpec } from "../spec.js";
import { addressOf } from "./address.js";
import { artifactPath, type Resolve, type SourceArtifact, type SourceConsumer, unseenArtifact } from "./artifact.js";
import { generateArtifact, mayGenerate } from "./generator.js";
import { withIncludes } from "./include.js";
import { sourceView } from "./view.js";

/** Sources may copy from each other in a ring. */
const LONGEST_CHAIN = 3;

/** The fields of a source, beside its URL, that decide which files it serves. */
const CONTENT_FIELDS = ["ref", "ignore", "include", "sparseCheckout", "layerSelector", "prefix", "recurseSubmodules"];

/** The artifact behind a `sourceRef`. */
export function resolveArtifact(
  reference: Reference,
  consumer: SourceConsumer,
  context: RenderContext,
  depth = 0,
): SourceArtifact {
  const resolve: Resolve = (inner, innerAsker) => resolveArtifact(inner, innerAsker, context, depth + 1);
  const namespace = reference.namespace || consumer.namespace;
  const key = sourceKey(reference, namespace);
  const source = context.find(reference.kind, namespace, reference.name);
  const unseen = (url: string, reason: Unknown["reason"] = "external-source", hint?: string): SourceArtifact => {
    const name = maskCredentials(consumer.path && consumer.path !== "." ? `${url}//${consumer.path}` : url);
    const parameters = source && parametersAt(source, ["spec"], CONTENT_FIELDS);
    return unseenArtifact({ reason, reference: name, place: consumer.place, hint, parameters });
  };
  if (depth > LONGEST_CHAIN) return unseen(key);

  if (reference.kind === "ExternalArtifact") {
    const { name } = reference;
    const generators = context.filter("ArtifactGenerator", (generator) => mayGenerate(generator, namespace, name));
    const artifacts = generators.map((generator) => generateArtifact(generator, name, resolve, context.tree.memo));
    return artifacts.find(Boolean) ?? unseen(key);
  }
  if (!["GitRepository", "OCIRepository", "Bucket"].includes(reference.kind)) return unseen(key);

  const { url, location } = locate(key, source, consumer, context);
  if (location.state === "pinned") return unseen(url, "pinned-source");
  if (location.state === "external") {
    return unseen(
      url,
      "external-source",
      url === key ? undefined : "If it is this repository, list it under sources in the config.",
    );
  }

  const { ignore, sparseCheckout, include } = sourceSpec(source?.manifest ?? {});
  const selection = { directory: location.directory, ignore, sparse: sparseCheckout.map(artifactPath) };
  const absent = selection.sparse.findIndex((path) => !context.tree.kind(joinPath(location.directory, path)));
  if (source && absent >= 0) {
    const message = `the sparse checkout of ${key} names ${sparseCheckout[absent]}, which does not exist`;
    return { unseen: [], failure: { message, place: placeOf(source, "spec", "sparseCheckout", absent) } };
  }
  if (source && include.length > 0) return withIncludes(context.tree, selection, source, resolve);
  return { tree: sourceView(context.tree, selection), unseen: [] };
}

/** A source that was made by hand has no URL in the repository. Its name stands in, and its paths are the evidence. */
function locate(
  key: string,
  source: Resource | undefined,
  consumer: SourceConsumer,
  context: RenderContext,
): { url: string; location: SourceLocation } {
  const { resource, source: own } = context.root;
  const isRootsOwn = key === sourceKey(kustomizationSpec(resource.manifest).sourceRef, namespaceOf(resource.manifest));
  const {
    url = key,
    branch,
    pinned,
  } = own && isRootsOwn ? { ...own, pinned: false } : addressOf(source?.manifest ?? {});
  return {
    url,
    location: context.locate({ url, branch, pinned, path: consumer.path, declaredIn: consumer.place.file }),
  };
}
