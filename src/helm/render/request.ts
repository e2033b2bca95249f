import type { Cache } from "../../model/index.js";
import type { KeyPath, Mapping } from "../../util/index.js";
import type { ChartPath, DependencyFinder, DependencyRequest } from "../chart/dependencies.js";
import type { ChartPlace } from "../chart/problem.js";

export type { ChartPath, ChartPlace, DependencyRequest };

export interface Capabilities {
  /** Such as `1.33` or `v1.33.2`. */
  readonly kubeVersion: string;
  /** What is served beside Kubernetes' own APIs of that version, as `group/version` and `group/version/Kind`. */
  readonly apiVersions: readonly string[];
  /** Nobody named the version, so a chart that requires another is an unknown and no failure. */
  readonly isAssumed?: boolean;
  /** `helm template` is given exactly `apiVersions`, and not what a cluster serves. */
  readonly isExact?: boolean;
}

export interface RenderRequest {
  readonly chart: ChartPath;
  /** The user's values, merged. `standIn` marks a string whose real value is not known. */
  readonly values: Mapping;
  /** The numbers that came from `--set`, which are integers where all others are floats. */
  readonly integers?: readonly KeyPath[];
  /** There are further values that cannot be seen. Nothing is then a failure, and every object is uncertain. */
  readonly hasUnseenValues?: boolean;
  /** Some values came from a Secret, so no message quotes computed text and the render is not cached. */
  readonly hasSecretValues?: boolean;
  /** Some value is a readable password or the like, so the render is not written to the disk. */
  readonly hasCredentials?: boolean;
  /** Takes the place of the chart's `values.yaml`. */
  readonly defaults?: Mapping;
  readonly release: { readonly name: string; readonly namespace: string };
  readonly capabilities: Capabilities;
  /** `lookup` asks a cluster, as under Flux. Otherwise it finds nothing, as under Argo CD. */
  readonly hasCluster?: boolean;
  readonly skipSchemaValidation?: boolean;
  /** Asks for `valuesRead`, which takes longer. */
  readonly traceValues?: boolean;
  readonly rebuildsDependencies?: boolean;
  readonly findDependency?: DependencyFinder;
  readonly cache?: Cache;
}

/** `random` differs on each render (random, time, certificate); `lookup` is the cluster's; `hidden` is a stand-in. */
export type TaintSource = "random" | "lookup" | "hidden";

export interface TaintedField {
  readonly path: KeyPath;
  readonly sources: readonly TaintSource[];
}

export interface ChartObject {
  readonly body: Mapping;
  readonly place: ChartPlace;
  /** A `crd` comes from `crds/`. */
  readonly role: "manifest" | "hook" | "crd";
  readonly tainted: readonly TaintedField[];
  /** What rests on a stand-in: its name or namespace, that it is rendered at all, or with unseen values anything. */
  readonly uncertain?: "name" | "existence" | "values";
}

export type RenderOutcome =
  | {
      readonly state: "rendered";
      readonly objects: readonly ChartObject[];
      /** Templates that may give further objects, as they would if a stand-in had another value. */
      readonly incomplete: readonly ChartPlace[];
      /** The values that were read, each with all that lies below it. */
      readonly valuesRead?: readonly KeyPath[];
    }
  /** Helm refuses the chart. The message starts in lower case and has no full stop. */
  | { readonly state: "failed"; readonly message: string; readonly place: ChartPlace; readonly value?: KeyPath }
  /** We cannot tell what Helm gives. */
  | {
      readonly state: "unknown";
      readonly message: string;
      readonly place: ChartPlace;
    };

/** Plain data. */
export type ChartRender = RenderOutcome & {
  /** From `Chart.yaml`, if that could be read. */
  readonly chart?: { readonly name: string; readonly version: string };
  /** The APIs outside Kubernetes' own that the chart asked for and was told are not served. */
  readonly unknownApis: readonly string[];
  /** The files of the chart's tree that were loaded, `file://` dependencies included. */
  readonly files: readonly string[];
};
