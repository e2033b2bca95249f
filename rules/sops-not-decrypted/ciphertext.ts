import {
  type AppliedObject,
  annotationOf,
  forEachLeaf,
  isCiphertext,
  isSopsText,
  type KeyPath,
  type Owner,
  type Place,
  placeOf,
  readValues,
  secretFields,
  type Tree,
  type Value,
} from "../../src/kit/index.js";

/** Ciphertext that is still there when the owner applies it. */
export interface Arrival {
  readonly route: "manifest" | "generator" | "patch" | "embedded" | "config-map" | "stray";
  readonly place: Place;
  readonly object?: AppliedObject;
}

export function arrivalsAt(owner: Owner, tree: Tree): Arrival[] {
  const files = owner.inputs.flatMap(({ file, role }): Arrival[] => {
    const route = ROUTES[role];
    // Flux decrypts the inputs of secretGenerator and patches before it builds, but never those of configMapGenerator.
    if (!route || (owner.decrypts && (route !== "config-map" || owner.engine !== "flux"))) return [];
    const sops = readValues(tree, file).find((document) => document.sops)?.sops;
    return sops ? [{ route, place: sops.place }] : [];
  });
  if (owner.failure) {
    if (owner.failure.cause !== "ciphertext") return [];
    return files.length > 0 ? files : [{ route: "manifest", place: owner.failure.place }];
  }
  const known = new Set(files.map(({ place }) => place.file));
  const objects = owner.objects.filter((object) => !isExempt(object)).flatMap((object) => inObject(object, tree));
  return [...objects.filter(({ place }) => !known.has(place.file)), ...files];
}

const ROUTES: Readonly<Record<string, Arrival["route"]>> = {
  secretGenerator: "generator",
  configMapGenerator: "config-map",
  patch: "patch",
};

/** An operator decrypts it on the cluster, or its author has asked Flux not to. */
function isExempt({ id, manifest, origin }: AppliedObject): boolean {
  return (
    origin.generator !== undefined ||
    /sops/i.test(id.kind + id.group) ||
    annotationOf(manifest, "kustomize.toolkit.fluxcd.io/decrypt")?.toLowerCase() === "disabled"
  );
}

function inObject(object: AppliedObject, tree: Tree): Arrival[] {
  const { manifest, owner, id } = object;
  if (!manifest.sops && id.kind !== "Secret" && id.kind !== "ConfigMap" && !object.release) return [];
  if (manifest.sops && !owner.decrypts && ciphertextIn(manifest.sops).length > 0) {
    return [{ route: "manifest", place: placeOf(object, "sops"), object }];
  }
  const embedded = secretFields(object).find(({ value }) => isSopsText(String(value)));
  if (embedded && !owner.decrypts) return [{ route: "embedded", place: embedded.place, object }];
  // Under Argo CD a plugin decrypts in ways of its own.
  if (owner.decrypts && owner.engine !== "flux") return [];
  const { sops: _metadata, ...content } = manifest;
  const stray = ciphertextIn(content)
    .map((path) => placeOf(object, ...path))
    .find((place) => isStray(tree, place));
  return stray ? [{ route: "stray", place: stray, object }] : [];
}

function ciphertextIn(value: Value): KeyPath[] {
  const paths: KeyPath[] = [];
  forEachLeaf(value, (leaf, path) => {
    if (isCiphertext(leaf)) paths.push([...path]);
  });
  return paths;
}

/** It is written where sops does not look: in a document with no metadata, or outside the scope. */
function isStray(tree: Tree, { file, document = 0, path = [] }: Place): boolean {
  const source = readValues(tree, file).find(({ place }) => place.document === document);
  const written = source?.fields.find((field) => field.path.join("\0") === path.join("\0"));
  return isCiphertext(written?.value) && (!source?.sops || source.sops.scope.covers(path) === false);
}
