import { posix } from "node:path";
import type { Failure, Place, Tree, Unknown } from "../../../model/index.js";
import { isInside, joinPath } from "../../../tree/paths.js";
import type { Reference } from "../spec.js";

/** The files that a source serves to a Kustomization. */
export interface SourceArtifact {
  /** Absent if none of it can be seen. */
  readonly tree?: Tree;
  /** The directories into which something from outside the repository is put. */
  readonly unseen: readonly { readonly directory: string; readonly unknown: Unknown }[];
  /** The source does not produce it. */
  readonly failure?: Failure;
}

/** Who asks for an artifact, and for what. */
export interface SourceConsumer {
  readonly namespace: string;
  /** Absent if it holds a variable. */
  readonly path?: string;
  /** Its reference to the source. */
  readonly place: Place;
}

export type Resolve = (reference: Reference, consumer: SourceConsumer) => SourceArtifact;

export function unseenArtifact(unknown: Unknown): SourceArtifact {
  return { unseen: [{ directory: ".", unknown }] };
}

/** What may add files in or below a directory. */
export function unknownsAt({ unseen }: SourceArtifact, path: string): Unknown[] {
  return unseen
    .filter(({ directory }) => isInside(path, directory) || isInside(directory, path))
    .map(({ unknown }) => unknown);
}

/** Flux joins every path to the artifact's top, above which neither `/` nor `..` can lead. */
export function artifactPath(path: string): string {
  return joinPath(posix.normalize(`/${path}`));
}
