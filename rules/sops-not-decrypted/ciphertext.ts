import {
  type AppliedObject,
  annotationOf,
  forEachLeaf,
  type Input,
  isCiphertext,
  isSopsFile,
  isSopsText,
  type KeyPath,
  type Owner,
  type Place,
  placeOf,
  readValues,
  secretFields,
  type Tree,
  type Value,
} from "../../src/api/index.js";

/** Ciphertext that is still there when the owner applies it. */
export interface AppliedCiphertext {
  readonly route: "manifest" | "generator" | "patch" | "embedded" | "config-map" | "stray";
  readonly place: Place;
  readonly object?: AppliedObject;
}

export function ciphertextAppliedBy(owner: Owner, tree: Tree): AppliedCiphertext[] {
  const inputs = encryptedInputs(owner, tree);
  if (owner.failure) {
    return owner.failure.cause === "ciphertext" ? [...inputs, { route: "manifest", place: owner.failure.place }] : [];
  }
  const objects = owner.objects.filter((object) => mayCarry(object) && !isExempt(object));
  // An input counts only if something of it is left: an overlay may have replaced or removed it.
  const isLeft = (object: AppliedObject): boolean => !isExempt(object) && holdsCiphertext(object);
  const files = inputs.length > 0 && owner.objects.some(isLeft) ? inputs : [];
  const known = new Set(files.map(({ place }) => place.file));
  const written = objects.filter(({ origin }) => !origin.generator).flatMap((object) => inObject(object, tree));
  return [...written.filter(({ place }) => !known.has(place.file)), ...files];
}

const ROUTES: Partial<Record<Input["role"], AppliedCiphertext["route"]>> = {
  secretGenerator: "generator",
  configMapGenerator: "config-map",
  patch: "patch",
};

function encryptedInputs({ inputs, decrypts, engine }: Owner, tree: Tree): AppliedCiphertext[] {
  return inputs
    .filter(({ role }) => role in ROUTES)
    .flatMap(({ file, role }) => {
      const route = ROUTES[role];
      // Flux decrypts the inputs of secretGenerator and patches before it builds, but never those of configMapGenerator.
      if (!route || (decrypts && (route !== "config-map" || engine !== "flux")) || !isSopsFile(tree, file)) return [];
      const sops = readValues(tree, file).find((document) => document.sops)?.sops;
      return sops ? [{ route, place: sops.place }] : [];
    });
}

/** KSOPS or an operator decrypts it, or its author has asked Flux not to. */
function isExempt({ id, manifest, origin }: AppliedObject): boolean {
  return (
    origin.generator === "ksops" ||
    /sops/i.test(id.kind + id.group) ||
    annotationOf(manifest, "kustomize.toolkit.fluxcd.io/decrypt")?.toLowerCase() === "disabled"
  );
}

function holdsCiphertext(object: AppliedObject): boolean {
  return JSON.stringify([object.manifest, secretFields(object).map(({ value }) => value)]).includes("ENC[AES256_GCM,");
}

function mayCarry({ manifest, id, release }: AppliedObject): boolean {
  return Boolean(manifest.sops) || id.kind === "Secret" || id.kind === "ConfigMap" || release !== undefined;
}

function inObject(object: AppliedObject, tree: Tree): AppliedCiphertext[] {
  const { manifest, owner } = object;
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
