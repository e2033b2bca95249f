import { hash } from "node:crypto";
import { type Manifest, placeOf } from "../../model/index.js";
import { isMapping, remember, withValue } from "../../util/index.js";
import { goJson } from "../resources/go-json.js";
import { changed, withPreviousId } from "../resources/resource.js";
import type { ResourceMap } from "../resources/resource-map.js";

/** Kustomize swaps these digits out so that a hash spells no word. */
const SWAPS: Readonly<Record<string, string>> = { 0: "g", 1: "h", 3: "k", a: "m", e: "t" };

const hashes = new WeakMap<Manifest, string>();

export function addHashes(items: ResourceMap): void {
  items.update((item) => {
    if (!item.hashed) return item;
    const suffix = remember(hashes, item.manifest, () => hashOf(item.manifest));
    const manifest = withValue(item.manifest, ["metadata", "name"], `${item.id.name}-${suffix}`);
    return changed(withPreviousId(item), manifest, placeOf(item.resource, "metadata", "name"));
  });
}

function hashOf({ kind, type = "", data = "", binaryData, stringData }: Manifest): string {
  const [key, extra] = kind === "Secret" ? ["stringData", stringData] : ["binaryData", binaryData];
  const content = {
    kind,
    name: "",
    data,
    ...(kind === "Secret" && { type }),
    ...(isMapping(extra) && { [key]: extra }),
  };
  const digits = hash("sha256", goJson(content)).slice(0, 10);
  return digits.replaceAll(/[013ae]/g, (digit) => SWAPS[digit] ?? digit);
}
