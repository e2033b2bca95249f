import type { ArtifactReference, Artifacts, ChartReference } from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import type { DependencyRequest } from "./render/request.js";
import type { ChartLocation, ChartRequest } from "./request.js";

type Found = ChartLocation | { readonly hint: string };

const NO_ADDRESS = "The repository does not say where to get it.";
const UNRESOLVED = /\$\{|\{\{|<</;

export function findChart({ location, artifact }: ChartRequest, artifacts: Artifacts): Found {
  return location ?? download(artifact, artifacts);
}

export function findDependency({ repository, name, version }: DependencyRequest, artifacts: Artifacts): Found {
  return download(chartArtifact(repository, name, version), artifacts);
}

/** A chart in a Helm repository or a registry. Undefined if the address is no URL, as an alias is not. */
export function chartArtifact(url: string, name: string, version: string): ChartReference | undefined {
  return /^(?:https?|oci):\/\//.test(url) && name
    ? { kind: "chart", url, name, version: version || undefined }
    : undefined;
}

function download(reference: ArtifactReference | undefined, artifacts: Artifacts): Found {
  if (!reference || Object.values(reference).some((field) => UNRESOLVED.test(String(field))))
    return { hint: NO_ADDRESS };
  const found = artifacts.find(reference);
  if (!found.tree) return found;
  const { tree } = found;
  // A layer of an OCI artifact holds the chart's directory, as its archive does.
  const path = [".", ...tree.list(".")].find((directory) => tree.kind(joinPath(directory, "Chart.yaml")) === "file");
  return path === undefined ? { hint: "What was downloaded has no Chart.yaml." } : { tree, path, isFetched: true };
}
