import type {
  ArtifactReference,
  ConfiguredCluster,
  Input,
  Place,
  Placed,
  Tree,
  UnknownParameters,
  ValueLayer,
} from "../model/index.js";
import { isList, isMapping, type Value } from "../util/index.js";

/** Stands in a value for a part that cannot be seen. */
export const HIDDEN_VALUE = "{{…}}";

/** What a HelmRelease, an Application, a Helmfile release or a kustomization asks of Helm. */
export interface ChartRequest {
  /** The chart as the user names it, with its version. */
  readonly reference: string;
  /** The same across versions. */
  readonly identity: string;
  /** The field that names the chart. */
  readonly place: Place;
  /** Absent unless the repository holds the chart. */
  readonly location?: ChartLocation;
  /** Otherwise where to download it, if the repository says. */
  readonly artifact?: ArtifactReference;
  readonly releaseName: string;
  readonly namespace: string;
  /** Lowest first. Most runs never look at the values of a chart that is not rendered, so they are read on demand. */
  values(): readonly ValueLayer[];
  /** The variables that substitution left in its values. Any other `${NAME}` is plain text. */
  readonly unresolvedVariables?: ReadonlySet<string>;
  /** The repository files that the values come from. */
  readonly inputs: readonly Input[];
  readonly parameters: UnknownParameters;
  readonly options: ChartOptions;
  /** What would bring the values that cannot be read, as a sentence. */
  readonly valuesHint?: string;
  /** Why the chart cannot be rendered even if it is at hand, as a sentence. */
  readonly obstacle?: string;
}

export interface ChartLocation {
  readonly tree: Tree;
  /** A directory, or an archive. */
  readonly path: string;
  /** The tree is a download, so no finding can sit in it. */
  readonly isFetched?: boolean;
}

export interface ChartOptions {
  readonly includeCrds: boolean;
  /** `lookup` asks a cluster, which under `helm template` it does not. */
  readonly hasCluster?: boolean;
  /** What the config says of the cluster that the objects go to. */
  readonly cluster?: ConfiguredCluster;
  /** `helm dependency build` runs first, and replaces an archive under `charts/` that has another version. */
  readonly rebuildsDependencies?: boolean;
  readonly skipTests?: boolean;
  readonly skipHooks?: boolean;
  readonly skipSchema?: boolean;
  readonly kubeVersion?: string;
  /** If there are any, they take the place of what the cluster serves. */
  readonly apiVersions?: readonly string[];
  /** Files of the location's tree that, merged in order, replace the chart's `values.yaml`. */
  readonly defaultsFiles?: readonly string[];
}

/** `repository/chart@version`, leaving out what is empty. */
export function chartReference(repository: string, chart: string, version = ""): string {
  const name = [repository.replace(/\/$/, ""), chart].filter(Boolean).join("/");
  return version ? `${name}@${version}` : name;
}

/** The fields that are set. A place costs a walk through the patches, so each waits for its use. */
export function parametersOf(
  fields: Readonly<Record<string, readonly [value: Value | undefined, place: () => Place]>>,
): UnknownParameters {
  const parameters: Record<string, Placed<Value>> = {};
  for (const [name, [value, place]] of Object.entries(fields)) {
    if (value && !isEmpty(value)) parameters[name] = new Parameter(value, place);
  }
  return parameters;
}

function isEmpty(value: Value): boolean {
  return (isList(value) || isMapping(value)) && Object.keys(value).length === 0;
}

class Parameter implements Placed<Value> {
  readonly #place: () => Place;

  constructor(
    readonly value: Value,
    place: () => Place,
  ) {
    this.#place = place;
  }

  get place(): Place {
    return this.#place();
  }
}
