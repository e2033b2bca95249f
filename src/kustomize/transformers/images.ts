import type { Manifest } from "../../model/index.js";
import { isList, isMapping, type Value } from "../../util/index.js";
import { type FieldSpec, mapList, updateFields } from "../config/field-spec.js";
import type { BuildContext } from "../context.js";
import { fail } from "../failure.js";
import type { Image } from "../kustomization/fields.js";
import { type BuildResource, changed } from "../resources/resource.js";
import { wholeMatcher } from "./select.js";

const TAG_AND_DIGEST = /(?::[\w.{}-]*)?(?:@sha256:[\w.{}-]*)?$/;

export function setImages(
  { state, loader }: BuildContext,
  images: readonly Image[],
  specs: readonly FieldSpec[],
): void {
  for (const image of images) {
    const matches = wholeMatcher(loader.tree, image.name) ?? fail("the image name is not a valid pattern", image.place);
    const set = (value: Value | undefined): Value | undefined => {
      if (typeof value !== "string" || !image.name) return value;
      const untagged = value.replace(TAG_AND_DIGEST, "");
      const isMatch = matches(untagged) || matches(value) || matches(value.replace(/@sha256:[\w.{}-]*$/, ""));
      return isMatch ? rewritten(value, image) : value;
    };
    state.items.update((item: BuildResource) => {
      if (item.id.kind === "CustomResourceDefinition") return item;
      // Kustomize makes both passes, so a container that the specs also name gets a tag suffix twice.
      const manifest = inContainers(item.manifest, set) as Manifest;
      return changed(
        item,
        updateFields(manifest === item.manifest ? item : { ...item, manifest }, specs, { set }),
        image.place,
      );
    });
  }
}

/** Finds `containers` and `initContainers` at any depth. */
function inContainers(value: Value, set: (image: Value | undefined) => Value | undefined): Value {
  if (isList(value)) return mapList(value, (element) => inContainers(element, set));
  if (!isMapping(value)) return value;
  let result = value;
  for (const key of Object.keys(value)) {
    const child = value[key];
    if (typeof child !== "object" || child === null) continue;
    let next = inContainers(child, set);
    if ((key === "containers" || key === "initContainers") && isList(next)) {
      next = mapList(next, (container) => {
        if (!isMapping(container)) return container;
        const image = set(container.image);
        return image === container.image ? container : { ...container, image };
      });
    }
    if (next !== child) result = { ...result, [key]: next };
  }
  return result;
}

function rewritten(reference: string, { newName, newTag, digest: newDigest, tagSuffix }: Image): string {
  // A colon before the first slash belongs to the registry's port.
  const [, name = "", oldTag = "", oldDigest = ""] =
    /^((?:[^/]+\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(reference) ?? [];
  const [tag, digest] =
    newTag || newDigest ? [newTag, newDigest] : tagSuffix ? [oldTag + tagSuffix, ""] : [oldTag, oldDigest];
  return `${newName || name}${tag && `:${tag}`}${digest && `@${digest}`}`;
}
