import type { Manifest, Resource } from "../model/index.js";
import { forEachLeaf, type KeyPath, stringAt, valueAt, withValue } from "../util/index.js";

const VERSION_LABELS = new Set(["helm.sh/chart", "chart", "app.kubernetes.io/version"]);
const CIPHERTEXT = /ENC\[AES256_GCM,[^\]]*\]/g;
/** Random text, a hash or base64: nothing in it is the chart's own. */
const OPAQUE = /^[A-Za-z0-9+/=]+$/;

/** The new manifest, with the old value wherever both hold a stand-in. Known text around a stand-in still counts. */
export function withoutStandInChanges(before: Resource, after: Resource): Manifest {
  const wasTainted = new Set(before.origin.chart?.tainted.map(String));
  const isNoise = (path: KeyPath): boolean => {
    const [old, next] = [before, after].map(({ manifest }) => stringAt(manifest, ...path)?.replace(CIPHERTEXT, ""));
    if (old === undefined || next === undefined) return false;
    return old === next || (OPAQUE.test(old) && OPAQUE.test(next));
  };
  return (after.origin.chart?.tainted ?? [])
    .filter((path) => wasTainted.has(String(path)) && isNoise(path))
    .reduce((manifest, path) => withValue(manifest, path, valueAt(before.manifest, ...path)), after.manifest);
}

/** Without what every bump of a chart changes. In a claim template such a label cannot be changed, so there it stays. */
export function withoutVersionMarks(manifest: Manifest, isFromChart: boolean): Manifest {
  const marks: KeyPath[] = [];
  forEachLeaf(manifest, (_, path) => {
    if (path.at(-3) !== "metadata" || path.includes("volumeClaimTemplates")) return;
    const key = String(path.at(-1));
    const isLabel = isFromChart && path.at(-2) === "labels" && VERSION_LABELS.has(key);
    if (isLabel || (path.at(-2) === "annotations" && /checksum/i.test(key))) marks.push([...path]);
  });
  return marks.reduce((rest, path) => {
    const isLast = Object.keys(valueAt(rest, ...path.slice(0, -1)) ?? {}).length === 1;
    return withValue(rest, isLast ? path.slice(0, -1) : path, undefined);
  }, manifest);
}

/** Its name is a stand-in, which says nothing to a reader unless a diff goes with it. */
export function hasRandomName({ origin }: Resource): boolean {
  return origin.chart?.random.some((path) => path.join(".") === "metadata.name") ?? false;
}
