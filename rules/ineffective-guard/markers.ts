import {
  type AppliedObject,
  type Manifest,
  mappingAt,
  nearMiss,
  type Place,
  placeOf,
  remember,
  unedited,
  valueAt,
} from "../../src/api/index.js";
import { chartOf, templateOf } from "../common/charts.js";
import { isPrunable } from "../common/ownership.js";
import { FLUX_MARKER, markersInValues } from "./chart-values.js";
import { guardAdvice, type IneffectiveGuard } from "./guard.js";
import { optionFault, SYNC_OPTIONS } from "./sync-options.js";

/** Each tool's marker against pruning, with the values that mean to keep the object. */
const KEEPS: ReadonlyMap<string, RegExp> = new Map([
  [FLUX_MARKER, /^(?!enabled$|true$|.*\$\{)/i],
  ["fluxcd.controlplane.io/prune", /^(?!enabled$|true$|.*\$\{)/i],
  [SYNC_OPTIONS, /\b(Prune|Delete)=(false|confirm)\b/],
  ["helm.sh/resource-policy", /^keep$/],
]);

interface Marker {
  readonly field: string;
  readonly key: string;
  readonly value: string;
}

/** Markers on an object that its own controller does not read as they are written. */
export function* markerFaults(subject: AppliedObject): Iterable<IneffectiveGuard> {
  const { manifest, owner } = subject;
  const own = owner.policy.advice.guard?.annotation;
  if (own === undefined) return;
  for (const marker of markersOn(subject)) {
    const { field, key, value } = marker;
    const at = placeOfMarker(subject, marker);
    if (!at) continue;
    const fault = (problem: string, remedy = guardAdvice(owner, "it")): IneffectiveGuard => ({
      subject,
      at,
      problem,
      remedy,
      related: templateOf(subject).filter((template) => template.at.file !== at.file),
    });
    if (key === own && own === SYNC_OPTIONS && field === "annotations") {
      const found = value.split(",").flatMap((option) => optionFault(option.trim()) ?? []);
      yield* found.map(({ problem, remedy }) => fault(problem, remedy));
      continue;
    }
    const meant: string | undefined = KEEPS.has(key) ? key : nearMiss(key, [own]);
    if (meant === undefined || !KEEPS.get(meant)?.test(value) || owner.policy.guard(manifest, "prune")) continue;
    if (meant !== key) yield fault(`\`${key}\` is a misspelling of \`${own}\``);
    else if (key === SYNC_OPTIONS && key === own) yield fault(`\`${key}\` is ignored as a label`);
    else if (key === own) yield fault(`\`${key}\` works only with the value \`disabled\``);
    else if (isPrunable(subject)) yield fault(`\`${key}\` has no effect on pruning by this ${owner.id.kind}`);
  }
}

/** Where an object's guard is written, if it is on the object. */
export function placeOfGuard(object: AppliedObject): Place | undefined {
  const own = object.owner.policy.advice.guard?.annotation;
  const marker = markersOn(object).find(({ key, value }) => key === own && KEEPS.get(key)?.test(value));
  return marker && placeOfMarker(object, marker);
}

export function isMarked(object: AppliedObject): boolean {
  return markersOn(object).length > 0;
}

/** Clusters share most of their manifests, and manifests their keys. */
const markers = new WeakMap<Manifest, Marker[]>();
const markerKeys = new Map<string, boolean>();

function markersOn({ manifest }: AppliedObject): Marker[] {
  return remember(markers, manifest, () => [...markersIn(manifest, "annotations"), ...markersIn(manifest, "labels")]);
}

function markersIn(manifest: Manifest, field: string): Marker[] {
  const pairs = mappingAt(manifest, "metadata", field) ?? {};
  return Object.keys(pairs)
    .filter(isMarkerKey)
    .map((key) => ({ field, key, value: String(pairs[key]) }));
}

function isMarkerKey(key: string): boolean {
  const resembles = (): boolean => /fluxcd|argo|helm\.sh\/resource/i.test(key) && !!nearMiss(key, KEEPS.keys());
  return remember(markerKeys, key, () => KEEPS.has(key) || resembles());
}

/** Undefined for a marker that a chart brings by itself: charts carry every tool's, and the author wrote none of them. */
function placeOfMarker(object: AppliedObject, { field, key, value }: Marker): Place | undefined {
  const path = ["metadata", field, key];
  const chart = chartOf(object);
  if (!chart || valueAt(unedited(object), ...path) !== valueAt(object.manifest, ...path))
    return placeOf(object, ...path);
  const [given] = markersInValues(chart.values(), key).filter((marker) => marker.value === value);
  if (given) return given.at;
  // Flux's marker does nothing in any chart, so only the repository's own would have it.
  return key === FLUX_MARKER && chart.path !== undefined ? { file: object.origin.place.file, text: key } : undefined;
}
