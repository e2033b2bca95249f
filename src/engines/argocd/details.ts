import type { Owner, Place, Resource } from "../../model/index.js";

export interface ArgocdDetails {
  readonly engine: "argocd";
  /** An Application's `directory` blocks that switch off a tool which the files they read need. */
  readonly overridingDirectories: readonly OverridingDirectory[];
  /** `kustomize.buildOptions` as an Application's builds get it. Absent if the repository does not say. */
  readonly buildOptions?: KustomizeOptions;
  /** KSOPS generators that an Application renders as objects, which fails its sync. */
  readonly strayGenerators: readonly Resource[];
  /** The names that an ApplicationSet cannot make an Application of. */
  readonly refusedNames: readonly RefusedName[];
  /** What an Application's project does not permit. */
  readonly denials?: readonly ProjectDenial[];
  /** What each source of an Application renders, with repeats. */
  readonly renderedBySource?: readonly (readonly Resource[])[];
}

export interface ProjectDenial {
  readonly subject: "destination" | "repository";
  readonly project: string;
  /** The Application's field. */
  readonly place: Place;
  /** The project's `destinations` or `sourceRepos`. */
  readonly list: Place;
  /** False if the project is declared in the repository, but nothing is seen to apply it. */
  readonly certain: boolean;
}

export interface KustomizeOptions {
  readonly place: Place;
  /** `--enable-alpha-plugins` */
  readonly plugins: boolean;
  /** `--enable-exec` */
  readonly exec: boolean;
  /** The load restrictor is left on: a file must lie under the kustomization that names it. */
  readonly rootOnly: boolean;
}

export interface OverridingDirectory {
  /** The `directory` key. */
  readonly place: Place;
  /** The source's directory in the repository. */
  readonly directory: string;
  /** All its values are zero: it counts only because it is under `sources` or in an override file. */
  readonly zero: boolean;
  /** The kustomization or `Chart.yaml` that Argo CD would go by without the block. */
  readonly detected?: string;
  /** The kustomizations and `Chart.yaml` files that it reads as plain YAML. */
  readonly hidden: readonly string[];
  /** The KSOPS generators that it reads as objects. */
  readonly generators: readonly Place[];
  /** Something that it reads cannot be applied, so that every sync fails. */
  readonly fails: boolean;
}

export interface RefusedName {
  readonly name: string;
  /** The template's `metadata.name`. */
  readonly place: Place;
  /** The generator entries that give this name: more than one is a collision. */
  readonly rows: readonly { readonly place: Place; readonly label: string }[];
  /** A tag in it that nothing replaced. */
  readonly tag?: string;
}

/** What is particular to an Application or an ApplicationSet. Undefined for any other owner. */
export function argocdDetails({ details }: Pick<Owner, "details">): ArgocdDetails | undefined {
  return details.engine === "argocd" ? (details as ArgocdDetails) : undefined;
}
