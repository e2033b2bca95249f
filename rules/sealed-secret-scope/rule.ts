import {
  type AppliedObject,
  defineRule,
  type Graph,
  groupBy,
  idOf,
  idText,
  isUnresolved,
  loadYaml,
  mappingAt,
  type ObjectId,
  placeOf,
  type Tree,
  valueAt,
} from "../../src/api/index.js";

export default defineRule({
  id: "sealed-secret-scope",
  severity: "warning",
  summary: "A SealedSecret is deployed under another name or namespace than it was sealed for.",
  *check({ graph, plan }) {
    const earlier = (plan ? sealedSecrets(plan.base) : []).flatMap((object) =>
      ciphertextsOf(object).map((text) => ({ text, object })),
    );
    const holders = groupBy(earlier, ({ text }) => text);
    for (const object of sealedSecrets(graph)) {
      const written = writtenId(graph.tree, object);
      const before = ciphertextsOf(object).flatMap((text) =>
        (holders.get(text) ?? []).map((it) => writtenId(plan?.base.tree ?? graph.tree, it.object)),
      );
      // Where the base had this ciphertext, it knows best what that was sealed for.
      const candidates = before.length > 0 ? before : [written];
      const [sealedFor] = candidates;
      if (!sealedFor || candidates.some((id) => !mismatch(id, object))) continue;
      const field = mismatch(sealedFor, object) ?? "name";
      yield {
        message: `${idText(object.id)} has ciphertext that ${before.length > 0 ? "the base" : "its file"} gives to ${idText(sealedFor)}. That is bound to the ${field}, so the controller cannot decrypt it and makes no Secret.`,
        remedy: `Seal it again with kubeseal for ${object.id.namespace}/${object.id.name}, or keep the old ${field}.`,
        at: placeOf(object, "metadata", field),
        label: `sealed for another ${field}`,
        subjects: [object],
      };
    }
  },
});

function sealedSecrets({ clusters }: Graph): AppliedObject[] {
  return [...clusters.values()]
    .flatMap((it) => it.ofKind("SealedSecret"))
    .filter(({ id }) => id.group === "bitnami.com");
}

/** A variable or a placeholder is too short to be ciphertext. */
function ciphertextsOf({ manifest }: AppliedObject): string[] {
  return Object.values(mappingAt(manifest, "spec", "encryptedData") ?? {})
    .map(String)
    .filter((text) => /^[\w+/=\s]{24,}$/.test(text));
}

/** The identity in the file that holds the ciphertext. What that leaves out is as it is deployed. */
function writtenId(tree: Tree, object: AppliedObject): ObjectId {
  const { file, document = 0 } = placeOf(object, "spec", "encryptedData");
  const isOwnFile = !object.origin.chart && file === object.origin.place.file;
  const manifest = isOwnFile ? mappingAt(loadYaml(tree, file).documents[document]) : undefined;
  const id = manifest?.kind === "SealedSecret" ? idOf(manifest, object.id.namespace) : object.id;
  return isUnresolved(id) ? object.id : id;
}

/** The field that differs from what it was sealed for, unless its scope leaves that free. */
function mismatch(sealedFor: ObjectId, { id, manifest }: AppliedObject): "name" | "namespace" | undefined {
  const has = (scope: string): boolean =>
    [manifest, mappingAt(manifest, "spec", "template")].some(
      (holder) => String(valueAt(holder, "metadata", "annotations", `sealedsecrets.bitnami.com/${scope}`)) === "true",
    );
  if (has("cluster-wide") || isUnresolved(id) || isUnresolved(sealedFor)) return undefined;
  if (id.namespace && sealedFor.namespace && id.namespace !== sealedFor.namespace) return "namespace";
  return id.name !== sealedFor.name && !has("namespace-wide") ? "name" : undefined;
}
