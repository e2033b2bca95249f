// Tries every update among a few values of each field, to hold src/kubernetes/immutable.ts to the API server.
import { bootstrapFiles, kustomization } from "../flux/manifests.mjs";
import { namespace, withFields } from "../manifests.mjs";
import { OBJECTS } from "./fields.mjs";

const nested = (path, value) => path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value);

function named(manifest, name) {
  if (manifest.kind !== "CustomResourceDefinition") return withFields(manifest, { metadata: { name } });
  const group = `${name}.example.com`;
  return withFields(manifest, { metadata: { name: `widgets.${group}` }, spec: { group } });
}

/** An object's name tells its trial: the field, and the indexes of the old and the new value. */
function trialsOf(manifest, fields) {
  const trials = Object.entries(fields).flatMap(([path, values]) =>
    values.flatMap((_, from) => values.flatMap((_, to) => (from === to ? [] : [{ path, values, from, to }]))),
  );
  return trials.map(({ path, values, from, to }, number) => {
    const name = `$ID-${path.split(".").slice(-2).join("-").toLowerCase().slice(-32)}-${from}-${to}`;
    const version = (value) => withFields(manifest, nested(path, value instanceof Function ? value(number) : value));
    return [from, to].map((index) => named(values[index] === undefined ? manifest : version(values[index]), name));
  });
}

export default OBJECTS.map(({ name, manifest, fields }) => {
  const trials = trialsOf(manifest, fields);
  const forced = kustomization("trials", { path: "./trials", force: true });
  return {
    name: `${trials.length} updates of ${name ?? manifest.kind}`,
    engine: "the API server",
    byHand: [namespace()],
    before: {
      ...bootstrapFiles(),
      "clusters/prod/trials.yaml": forced,
      "trials/objects.yaml": trials.map(([old]) => old),
    },
    changes: [{ "trials/objects.yaml": trials.map(([, next]) => next) }],
  };
});
