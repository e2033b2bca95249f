import type { KeyPath, Value } from "../util/value.js";
import type { Resource } from "./resource.js";
import type { Tree } from "./tree.js";
import type { Unknown, ValueLayer } from "./unknown.js";

/** A chart that a build has rendered, which can be asked what other inputs would give. */
export interface RenderedChart {
  /** As in the origin of its objects. */
  readonly identity: string;
  /** From its `Chart.yaml`. */
  readonly name: string;
  readonly version: string;
  /** Its directory or archive, if the repository holds it. */
  readonly path?: string;
  /** Its files outside that directory: those of a `file://` dependency, and those that replace its `values.yaml`. */
  readonly filesBeside: readonly string[];
  /** All that decides its objects, as the unknown that would stand for it. */
  asUnknown(): Unknown;
  /** The values that it is given, lowest first. */
  values(): readonly ValueLayer[];
  /** What its templates read of such values, each key with all that lies below it. Undefined if that cannot be told. */
  valuesRead(values: readonly ValueLayer[]): readonly KeyPath[] | undefined;
  /** Tells which parts of a field of its objects are made of a credential among its values, or of one of `secretValues`. */
  secretsIn(secretValues: readonly string[]): (leaf: Value, path: KeyPath) => readonly string[];
  /** Its objects with other values, or with its files as another revision has them. Undefined if that does not render. */
  renderWith(other: { readonly values?: readonly ValueLayer[]; readonly tree?: Tree }): readonly Resource[] | undefined;
}
