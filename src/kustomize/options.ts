import type { Place, Placed, Settings } from "../model/index.js";
import type { Value } from "../util/index.js";

/** How a controller's build differs from `kustomize build --load-restrictor LoadRestrictionsNone`. */
export interface BuildOptions {
  /** Where to report a failure that has no place of its own, such as a directory with no kustomization. */
  readonly place?: Place;
  readonly overrides?: Overrides;
  /** Flux: the top kustomization may be empty, and its unknown keys are dropped. */
  readonly lenient?: boolean;
  /** Flux: the tree paths to list under `resources`, for a directory that has no kustomization. */
  readonly scanned?: readonly string[];
  /** Argo CD's default: a file must lie under the kustomization that names it. */
  readonly rootOnly?: boolean;
  /** Render what KSOPS generators name, still encrypted. Otherwise they are unknowns. */
  readonly ksops?: boolean;
  /** `--enable-helm`: render `helmCharts` under these settings. Otherwise they are unknowns. */
  readonly charts?: Settings;
  /** Read remote bases and files under these settings. Otherwise they are unknowns. */
  readonly remotes?: Settings;
}

/** Fields that a controller merges into the top kustomization, each in kustomize's own form. */
export interface Overrides {
  /** These three replace the file's values. */
  readonly namespace?: Placed<string>;
  readonly namePrefix?: Placed<string>;
  readonly nameSuffix?: Placed<string>;
  /** Appended. Components are relative to the directory. */
  readonly patches?: readonly Placed<Value>[];
  readonly components?: readonly Placed<string>[];
  readonly labels?: readonly Placed<Value>[];
  /** Merged by name or key. */
  readonly images?: readonly Placed<Value>[];
  readonly replicas?: readonly Placed<Value>[];
  readonly commonLabels?: Placed<Value>;
  readonly commonAnnotations?: Placed<Value>;
}
