import type { Graph, HelmfileDetails, HelmfileFile, Owner } from "../../src/api/index.js";

export type HelmfileOwner = Owner & { readonly details: HelmfileDetails };

/** A file that a release or an environment reads. */
export interface HelmfileFileUse extends HelmfileFile {
  readonly owner: HelmfileOwner;
  /** `release orders` or `environment production`. */
  readonly reader: string;
}

/** One for each helmfile, environment and kube context. */
export function helmfileOwners(graph: Graph): HelmfileOwner[] {
  return graph.owners.filter((owner): owner is HelmfileOwner => owner.details.engine === "helmfile");
}

/** Every entry of `values:` and `secrets:` that helmfile reads. It reads none for a release that it uninstalls. */
export function helmfileFiles(graph: Graph): HelmfileFileUse[] {
  return helmfileOwners(graph).flatMap((owner) => {
    const { environment, files, releases } = owner.details;
    const readers = [
      { reader: `environment ${environment}`, files, assumed: false },
      ...releases.filter(({ installed }) => installed).map((it) => ({ ...it, reader: `release ${it.name}` })),
    ];
    return readers.flatMap(({ reader, files, assumed }) =>
      files.map((file) => ({ ...file, owner, reader, assumed: file.assumed || assumed || owner.assumed })),
    );
  });
}
