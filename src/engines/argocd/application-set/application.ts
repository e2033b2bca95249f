import { nameOf, namespaceOf } from "../../../kubernetes/manifest.js";
import { edited, type Manifest, type Place, placeOf, type Resource } from "../../../model/index.js";
import { isMapping, listAt, mappingAt, remember, stringAt, valueAt, withValue } from "../../../util/index.js";
import { parseYaml } from "../../../yaml/parse.js";
import { API_VERSION, RESOURCES_FINALIZER } from "../kinds.js";
import { mergePatch } from "../merge.js";
import type { ApplicationSet } from "../schema.js";
import type { Row } from "./generators/row.js";
import { fill, fillText, Stop } from "./template.js";

const TEMPLATE = ["spec", "template"];
const FINALIZERS = ["metadata", "finalizers"];

const templatePlaces = new WeakMap<Resource, Place>();

/** The Application that a set makes of one row. Throws `Stop`. */
export function generatedApplication(set: Resource, { spec }: ApplicationSet, row: Row): Resource {
  const template = mappingAt(set.manifest, ...TEMPLATE) ?? {};
  const filled = mappingAt(fill(template, row, spec, (path) => placeOf(set, ...TEMPLATE, ...path)));
  const plain: Manifest = {
    apiVersion: API_VERSION,
    kind: "Application",
    metadata: filled?.metadata ?? {},
    spec: filled?.spec ?? {},
  };
  // argo-cd, `applicationset/utils/utils.go`, `RenderTemplateParams`.
  const cascades = !spec.syncPolicy.preserveResourcesOnDeletion && listAt(plain, ...FINALIZERS).length === 0;
  const app: Resource = {
    manifest: cascades ? withValue(plain, FINALIZERS, [RESOURCES_FINALIZER]) : plain,
    origin: {
      place: remember(templatePlaces, set, () => placeOf(set, ...TEMPLATE)),
      via: { place: row.place, target: row.label },
      template: { resource: set, at: TEMPLATE, mirrors: [] },
    },
    assumed: row.assumed || undefined,
  };
  const patched = spec.templatePatch ? withPatch(app, set, spec, row) : app;
  if (!nameOf(patched.manifest)) {
    const place = placeOf(patched, "metadata", "name");
    if (row.assumed) throw new Stop({ unknown: { reason: "template", reference: "metadata.name", place } });
    throw new Stop({
      failure: { message: `the template gives no name for ${row.label}`, place, remedy: "Give every row a name." },
    });
  }
  // It lands in the set's namespace, whatever the template says.
  return {
    ...patched,
    manifest: withValue(patched.manifest, ["metadata", "namespace"], namespaceOf(set.manifest) || undefined),
  };
}

/** A strategic merge, in which only finalizers merge as a list, and which cannot change the project. */
function withPatch(app: Resource, set: Resource, spec: ApplicationSet["spec"], row: Row): Resource {
  const place = placeOf(set, "spec", "templatePatch");
  const { documents, error } = parseYaml(
    fillText(spec.templatePatch, row, spec, () => place),
    place.file,
    "kubernetes",
  );
  const patch = documents[0] ?? {};
  if (error || !isMapping(patch)) {
    if (row.assumed) throw new Stop({ unknown: { reason: "template", reference: "templatePatch", place } });
    const message = `templatePatch does not give a YAML mapping for ${row.label}`;
    throw new Stop({ failure: { message, place, remedy: "Mend the patch: check its indentation and quoting." } });
  }
  const added = listAt(patch, ...FINALIZERS);
  const finalizers = [...new Set([...listAt(app.manifest, ...FINALIZERS), ...added])];
  const merges = Array.isArray(valueAt(patch, ...FINALIZERS));
  const merged = mergePatch(app.manifest, merges ? withValue(patch, FINALIZERS, finalizers) : patch);
  return edited(app, withValue(merged, ["spec", "project"], stringAt(app.manifest, "spec", "project")), place, []);
}
