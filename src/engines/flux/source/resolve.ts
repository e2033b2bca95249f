import { namespaceOf } from "../../../kubernetes/manifest.js";
import {
  type Input,
  parametersAt,
  placeOf,
  type RenderContext,
  type Resource,
  type SourceLocation,
  type Tree,
  type Unknown,
} from "../../../model/index.js";
import { maskCredentials } from "../../../secrets/index.js";
import { findSource } from "../../../tree/external.js";
import { joinPath } from "../../../tree/paths.js";
import { sourceKey } from "../dependencies.js";
import { kustomizationSpec, type Reference, sourceSpec } from "../spec.js";
import { addressOf, referenceOf, revisionOf } from "./address.js";
import { artifactPath, type Resolve, type SourceArtifact, type SourceConsumer, unseenArtifact } from "./artifact.js";
import { generateArtifact, mayGenerate } from "./generator.js";
import { withIncludes } from "./include.js";
import { sourceView } from "./view.js";

/** Sources may copy from each other in a ring. */
const LONGEST_CHAIN = 3;

/** The fields of a source, beside its URL, that decide which files it serves. */
const CONTENT_FIELDS = ["ref", "ignore", "include", "sparseCheckout", "layerSelector", "prefix", "recurseSubmodules"];

/** An artifact, with what it takes from sources outside the repository. */
export interface ResolvedArtifact extends SourceArtifact {
  readonly inputs: readonly Input[];
}

/** The artifact behind a `sourceRef`. */
export function resolveArtifact(
  reference: Reference,
  consumer: SourceConsumer,
  context: RenderContext,
): ResolvedArtifact {
  const inputs: Input[] = [];
  const resolverAt =
    (depth: number): Resolve =>
    (inner, innerConsumer) =>
      artifactOf(inner, innerConsumer, {
        context,
        inputs,
        resolve: depth > LONGEST_CHAIN ? undefined : resolverAt(depth + 1),
      });
  return { ...resolverAt(0)(reference, consumer), inputs };
}

interface Resolution {
  readonly context: RenderContext;
  readonly inputs: Input[];
  /** Absent at the end of the longest chain. */
  readonly resolve?: Resolve;
}

function artifactOf(
  reference: Reference,
  consumer: SourceConsumer,
  { context, inputs, resolve }: Resolution,
): SourceArtifact {
  const namespace = reference.namespace || consumer.namespace;
  const key = sourceKey(reference, namespace);
  const source = context.find(reference.kind, namespace, reference.name);
  const { path = ".", place } = consumer;
  const nameOf = (url: string): string => maskCredentials(path === "." ? url : `${url}//${path}`);
  const unseen = (url: string, hint: string, reason: Unknown["reason"] = "external-source"): SourceArtifact => {
    const parameters = source && parametersAt(source, ["spec"], CONTENT_FIELDS);
    return unseenArtifact({ reason, reference: nameOf(url), place, hint, parameters });
  };
  if (!resolve) return unseen(key, "Its sources copy from each other too deeply.");

  if (reference.kind === "ExternalArtifact") {
    const { name } = reference;
    const generators = context.filter("ArtifactGenerator", (generator) => mayGenerate(generator, namespace, name));
    const artifacts = generators.map((generator) => generateArtifact(generator, name, resolve, context.tree.memo));
    return artifacts.find(Boolean) ?? unseen(key, "Commit the ArtifactGenerator that makes it.");
  }
  if (!["GitRepository", "OCIRepository", "Bucket"].includes(reference.kind))
    return unseen(key, "Flux builds only from a GitRepository, an OCIRepository, a Bucket or an ExternalArtifact.");

  const { url, location } = locate(key, source, consumer, context);
  if (location.state === "local") return selected(context.tree, location.directory, key, source, resolve);
  const found = findSource(context, { url, reference: source && referenceOf(source.manifest), location, path });
  if (!found.tree) return unseen(url, found.hint, location.state === "pinned" ? "pinned-source" : "external-source");
  const external = { identity: nameOf(url), version: revisionOf(source).at?.() };
  inputs.push({ file: found.tree.origin(path), role: "other", place, external });
  return selected(found.tree, ".", key, source, resolve);
}

/** What a source object keeps of the files below `directory`, and what it adds to them. */
function selected(
  tree: Tree,
  directory: string,
  key: string,
  source: Resource | undefined,
  resolve: Resolve,
): SourceArtifact {
  const { ignore, sparseCheckout, include } = sourceSpec(source?.manifest ?? {});
  const selection = { directory, ignore, sparse: sparseCheckout.map(artifactPath) };
  const absent = selection.sparse.findIndex((path) => !tree.kind(joinPath(directory, path)));
  if (source && absent >= 0) {
    const message = `the sparse checkout of ${key} names ${sparseCheckout[absent]}, which does not exist`;
    return { unseen: [], failure: { message, place: placeOf(source, "spec", "sparseCheckout", absent) } };
  }
  if (source && include.length > 0) return withIncludes(tree, selection, source, resolve);
  return { tree: sourceView(tree, selection), unseen: [] };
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
