import { isList, isMapping, isSameValue, type KeyPath, stringAt, type Value, valueAt } from "../util/index.js";

/** Fields that the server fills in a claim template, a pod template or a volume, so that spelling them out changes nothing. */
const DEFAULTS: Readonly<Record<string, Value>> = {
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  volumeMode: "Filesystem",
  readOnly: false,
  dnsPolicy: "ClusterFirst",
  protocol: "TCP",
  schedulerName: "default-scheduler",
  terminationGracePeriodSeconds: 30,
  terminationMessagePath: "/dev/termination-log",
  terminationMessagePolicy: "File",
};

/** The path to the first value that differs. An empty value equals none, and `1Gi` equals `1024Mi`. */
export function firstDifference(before: Value | undefined, after: Value | undefined): KeyPath | undefined {
  if (before === after) return undefined;
  const [old, next] = [childrenOf(before), childrenOf(after)];
  if (!old || !next) return isSameValue(before, after) ? undefined : [];
  for (const key of new Set([...next, ...old])) {
    const [a, b] = [valueOrDefault(before, key), valueOrDefault(after, key)];
    const below = key === "storage" && bytesOf(a) === bytesOf(b) ? undefined : firstDifference(a, b);
    if (below) return [key, ...below];
  }
  return undefined;
}

/** Kubernetes, `SetDefaults_Container`: an image with no tag and no digest counts as `latest`. */
function valueOrDefault(parent: Value | undefined, key: string | number): Value | undefined {
  const image = key === "imagePullPolicy" && stringAt(parent, "image");
  const pullPolicy = image && (/:latest(@|$)|(^|\/)[^/:@]+$/.test(image) ? "Always" : "IfNotPresent");
  return valueAt(parent, key) ?? (pullPolicy || valueAt(DEFAULTS, key));
}

function childrenOf(value: Value | undefined): KeyPath | undefined {
  if (isList(value)) return [...value.keys()];
  return isMapping(value) || value === undefined || value === null ? Object.keys(value ?? {}) : undefined;
}

/** NaN if it is no quantity. */
export function bytesOf(quantity: Value | undefined): number {
  const [, amount, prefix, binary] = /^([\d.]+)(?:([kKMGTPE])(i?))?$/.exec(String(quantity)) ?? [];
  const power = prefix ? "KMGTPE".indexOf(prefix.toUpperCase()) + 1 : 0;
  return Number(amount) * (binary ? 1024 : 1000) ** power;
}
