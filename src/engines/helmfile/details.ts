import type { Owner, Place } from "../../model/index.js";

/** A Helmfile owner is one run of `helmfile`, in one environment, as far as it goes to one kube context. */
export interface HelmfileDetails {
  readonly engine: "helmfile";
  readonly environment: string;
  /** Every release that the run selects, with repeats and those that it uninstalls. */
  readonly releases: readonly HelmfileRelease[];
  /** The files of the environment. Those of a release are with the release. */
  readonly files: readonly HelmfileFile[];
}

export interface HelmfileRelease {
  /** Holds `{{…}}` for any part that a template hides, as the namespace does. */
  readonly name: string;
  /** Empty if the kube context decides. */
  readonly namespace: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly installed: boolean;
  /** The field that decides `installed`, or else the release. */
  readonly installedAt?: Place;
  /** Its name, namespace or kube context is not known, so it cannot be compared with another. */
  readonly unresolved: boolean;
  /** Whether it is selected, or how, rests on something unknown. */
  readonly assumed: boolean;
  /** Equal for the releases that helmfile loads and syncs together: those of one file and its bases. */
  readonly state: string;
  readonly place: Place;
  readonly files: readonly HelmfileFile[];
}

/** A path under `values:` or `secrets:`. A glob gives one for each match. */
export interface HelmfileFile {
  readonly list: "values" | "secrets";
  /** From the root, unless the content is `unknown`. */
  readonly path: string;
  /** `references` are for another backend of helm-secrets. `unknown` is whatever may be there when helmfile runs. */
  readonly content: "encrypted" | "plain" | "references" | "missing" | "unknown";
  /** Its `missingFileHandler` skips it if it is missing. */
  readonly optional: boolean;
  /** It lies in a branch of a template that may not be taken. */
  readonly assumed: boolean;
  readonly place: Place;
}

/** A version of helmfile that the repository asks for. */
export interface HelmfilePin {
  readonly version: string;
  readonly place: Place;
}

/** What is particular to a run of helmfile. Undefined for any other owner. */
export function helmfileDetails({ details }: Pick<Owner, "details">): HelmfileDetails | undefined {
  return details.engine === "helmfile" ? (details as HelmfileDetails) : undefined;
}
