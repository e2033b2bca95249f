import { mergeLayers } from "../../helm/values.js";
import { bytesOf } from "../../kubernetes/difference.js";
import type { Unknown, ValueHazard } from "../../model/index.js";
import { isMapping, type KeyPath, type Mapping, type Value, valueAt } from "../../util/index.js";
import type { UnknownPair } from "../unknowns.js";
import { nearestValue } from "./edits.js";

/** The keys that most charts use in the same way. They are all that is known of a chart that is not rendered. */
const KEYS = {
  /** A block that describes a volume, or several by name. */
  volume: /^(?:persistence|persistentVolume(?:Claim)?|pvc|dataStorage)$/i,
  existingClaim: ["existingClaim", "existingClaimName"],
  size: ["size"],
  storageClass: ["storageClass", "storageClassName"],
  name: ["fullnameOverride", "nameOverride"],
  crds: [["installCRDs"], ["crds", "enabled"], ["crds", "install"], ["crds", "create"]],
} as const;

type Hit = Pick<ValueHazard, "kind" | "edit"> & { readonly path: KeyPath };

/** The edits to an unseen chart's values that usually delete something, or that Kubernetes refuses. */
export function hazardsOf({ before, after }: UnknownPair): ValueHazard[] {
  if (!before.values || !after.values) return [];
  const [old, next] = [mergeLayers(before.values), mergeLayers(after.values)];
  const blocks = new Map([old, next].flatMap((values) => volumeBlocks(values)).map((path) => [path.join("."), path]));
  // A key at the top may be a subchart's.
  const charts = [[], ...Object.keys({ ...old, ...next }).map((key) => [key])];
  const hits = [
    ...[...blocks.values()].flatMap((path) => volumeEdits(old, next, path)),
    ...charts.flatMap((chart) => [...renames(old, next, chart), ...crdSwitch(old, next, chart)]),
  ];
  return hits.map(({ kind, edit, path }) => ({ kind, edit, key: path.join("."), place: nearestValue(after, path) }));
}

/** The keys under which an unseen chart's values ask it to make a claim that goes with it. */
export function claimsOf({ values = [] }: Unknown): string[] {
  const merged = mergeLayers(values);
  const blocks = volumeBlocks(merged).filter((path) => makesClaim(merged, path) && !isKept(valueAt(merged, ...path)));
  return blocks.map((path) => path.join("."));
}

function volumeBlocks(values: Mapping, path: KeyPath = []): KeyPath[] {
  return Object.entries(values).flatMap(([key, value]) => {
    const at = [...path, key];
    if (!KEYS.volume.test(key)) return isMapping(value) ? volumeBlocks(value, at) : [];
    const named = Object.keys(isMapping(value) ? value : {}).filter((name) => isMapping(valueAt(value, name)));
    return [at, ...named.map((name) => [...at, name])];
  });
}

function setKey(block: Value | undefined, keys: readonly string[]): string | undefined {
  return keys.find((key) => valueAt(block, key));
}

/** The switch that is off, on a block or on any above it. */
function offSwitch(values: Mapping, path: KeyPath): KeyPath | undefined {
  const switches = [path, ...path.map((_, depth) => [...path.slice(0, depth + 1), "enabled"])];
  return switches.find((key) => valueAt(values, ...key) === false);
}

function makesClaim(values: Mapping, path: KeyPath): boolean {
  const block = valueAt(values, ...path);
  const isAsked = block === true || valueAt(block, "enabled") === true || setKey(block, KEYS.size) !== undefined;
  const isClaim = /pvc|claim|sts|statefulset/i.test(String(valueAt(block, "type") ?? "pvc"));
  return isAsked && isClaim && !offSwitch(values, path) && !setKey(block, KEYS.existingClaim);
}

function isKept(block: Value | undefined): boolean {
  const policies = [valueAt(block, "resourcePolicy"), valueAt(block, "annotations", "helm.sh/resource-policy")];
  return valueAt(block, "retain") === true || policies.includes("keep");
}

function volumeEdits(old: Mapping, next: Mapping, path: KeyPath): Hit[] {
  const [before, after] = [valueAt(old, ...path), valueAt(next, ...path)];
  const isNamed = !KEYS.volume.test(String(path.at(-1)));
  // Many charts make a claim unless they are told not to, but a part that the values do not mention yet may be new.
  const mayBeDefault =
    !isNamed &&
    valueAt(old, ...path.slice(0, -1)) !== undefined &&
    !offSwitch(old, path) &&
    !setKey(before, KEYS.existingClaim) &&
    valueAt(after, "enabled") !== true;
  if (!makesClaim(old, path) && !mayBeDefault) return [];
  const lost = (at: KeyPath, edit: string): Hit[] => (isKept(before) ? [] : [{ kind: "data", path: at, edit }]);
  const off = offSwitch(next, path);
  const existing = setKey(after, KEYS.existingClaim);
  if (off) return lost(off, "is turned off");
  if (existing) return lost([...path, existing], "is set");
  if (!makesClaim(old, path)) return [];
  if (isNamed && !makesClaim(next, path)) return lost(path, "no longer asks for a claim");

  const refused = (keys: readonly string[], edit: string, test: (a: Value, b: Value) => boolean): Hit[] =>
    keys
      .filter((key) => after !== undefined && test(valueAt(before, key) ?? "", valueAt(after, key) ?? ""))
      .map((key) => ({ kind: "immutable", path: [...path, key], edit }));
  return [
    ...refused(KEYS.size, "gets smaller", (a, b) => bytesOf(b) < bytesOf(a)),
    ...refused(KEYS.storageClass, "changes", (a, b) => a !== b),
  ];
}

/** Charts name their claims after themselves. */
function renames(old: Mapping, next: Mapping, chart: KeyPath): Hit[] {
  const nameIn = (values: Mapping, key: string): Value => valueAt(values, ...chart, key) || "";
  const key = KEYS.name.find((name) => nameIn(old, name) || nameIn(next, name));
  if (!key || nameIn(old, key) === nameIn(next, key)) return [];
  const isLost = (path: KeyPath): boolean =>
    chart.every((name) => path[0] === name) && makesClaim(old, path) && makesClaim(next, path);
  return volumeBlocks(old).some(isLost) ? [{ kind: "data", path: [...chart, key], edit: "changes" }] : [];
}

function crdSwitch(old: Mapping, next: Mapping, chart: KeyPath): Hit[] {
  const switches = KEYS.crds.map((key) => [...chart, ...key]);
  const setTo = (values: Mapping, state: boolean): KeyPath | undefined =>
    switches.find((path) => valueAt(values, ...path) === state);
  // One switch may have given way to another, and `keep` marks the CRDs for Helm to leave.
  if (setTo(next, true) || valueAt(old, ...chart, "crds", "keep") === true) return [];
  const path = setTo(old, true) ?? (setTo(old, false) ? undefined : setTo(next, false));
  if (!path) return [];
  const isOff = valueAt(next, ...path) === false;
  return [{ kind: "crd", path, edit: isOff ? "is turned off" : "falls back to the chart's default, which may be off" }];
}
