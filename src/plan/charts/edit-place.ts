import { kindOf, nameOf } from "../../kubernetes/manifest.js";
import {
  type AppliedObject,
  type Owner,
  type Place,
  placeOf,
  type RenderedChart,
  type Resource,
  unedited,
} from "../../model/index.js";
import { baseName } from "../../tree/paths.js";
import { isSameValue, type KeyPath, remember, valueAt } from "../../util/index.js";
import type { Sides } from "../sides.js";
import { editsTo } from "../unchecked/edits.js";
import { chartVersion, editedFiles, firstEditedLine } from "./edited-files.js";
import { EditedValues, type IsUndone } from "./edited-values.js";
import { type ChartPair, chartPairOf } from "./pairs.js";

/** The same object in two renders of a chart, whatever prefix or namespace a later step gives it. */
export function isSameInChart(a: Resource, b: Resource): boolean {
  const [one, other] = [unedited(a), unedited(b)];
  return kindOf(one) === kindOf(other) && nameOf(one) === nameOf(other);
}

/** The edit by which `next` loses an object of a chart. Undefined if that chart is not rendered at both revisions. */
export function placeOfLoss(sides: Sides, object: AppliedObject, next: Owner): Place | undefined {
  const pair = chartPairOf(object, object.owner, next);
  const isAlike = (other: Resource): boolean =>
    isSameInChart(object, other) && next.policy.untracked?.(other) === next.policy.untracked?.(object);
  return pair && placeOfEdit(sides, pair, object, (resources) => resources.some(isAlike));
}

/** The edit that changes a field. In a chart's object that is a value, a version or a template, unless a patch sets it. */
export function placeOfUpdate(sides: Sides, before: AppliedObject, after: AppliedObject, path: KeyPath): Place {
  const pair = chartPairOf(before, before.owner, after.owner);
  const isAsBefore = (other: Resource): boolean =>
    isSameValue(valueAt(unedited(other), ...path), valueAt(unedited(before), ...path));
  const isUndone: IsUndone = (resources) => resources.some((it) => isSameInChart(before, it) && isAsBefore(it));
  return (pair && !isAsBefore(after) && placeOfEdit(sides, pair, before, isUndone)) || placeOf(after, ...path);
}

const searches = new WeakMap<RenderedChart, WeakMap<RenderedChart, EditedValues>>();

function placeOfEdit(sides: Sides, pair: ChartPair, object: Resource, isUndone: IsUndone): Place | undefined {
  const known = remember(searches, pair.before, () => new WeakMap());
  const values = remember(
    known,
    pair.after,
    () => new EditedValues(pair.before.asUnknown(), pair.after.asUnknown(), pair.after),
  );
  const { before, after } = values;
  const other = editsTo({ before, after }).find((edit) => !edit.isValue)?.place ?? editedChart(sides, pair, object);
  return values.placeOf(isUndone, other !== undefined) ?? other;
}

/** In a chart that the repository holds: the object's own template, else the only edited file, else the new version. */
function editedChart({ before, after }: Sides, { after: chart }: ChartPair, { origin }: Resource): Place | undefined {
  if (chart.path === undefined) return undefined;
  const [base, head] = [before.tree, after.tree];
  const edited = editedFiles(base, head, chart.path, chart).filter((file) => file !== `${chart.path}/values.yaml`);
  const [only, second] = edited.filter((file) => baseName(file) !== "Chart.yaml");
  const template = edited.includes(origin.place.file) ? origin.place.file : second ? undefined : only;
  if (template && head.kind(template) === "file") return firstEditedLine(base, head, template);
  const version = chartVersion(head, chart.path);
  if (version?.value !== chartVersion(base, chart.path)?.value) return version?.place;
  return edited.length > 0 ? chart.asUnknown().place : undefined;
}
