import yaml from "js-yaml";
import { type DataMap, renderTemplate, slugify } from "../../../gotemplate/index.js";
import { annotationOf, apiVersionOf, idOf, resourcesIn } from "../../../kubernetes/manifest.js";
import {
  type Build,
  concatBuilds,
  EMPTY_BUILD,
  edited,
  enforceLimit,
  idKey,
  type Manifest,
  parametersAt,
  placeOf,
  type RenderContext,
  type Rendering,
  type Resource,
  withParameters,
} from "../../../model/index.js";
import { type KeyPath, remember } from "../../../util/index.js";
import { parseYaml } from "../../../yaml/parse.js";
import { OPERATOR_GROUP } from "../api.js";
import { withCommonMetadata } from "../common-metadata.js";
import { fluxDependencies } from "../dependencies.js";
import type { FluxDetails } from "../details.js";
import { dryRunRefusal } from "../dry-run.js";
import { resourceSetPolicy } from "../policy.js";
import { type ResourceSetSpec, resourceSetSpec } from "../spec.js";
import { inputsOf } from "./inputs.js";

interface ResourceTemplate {
  readonly text: string;
  readonly path: KeyPath;
  /** It is one object written as YAML, whose fields have places of their own. */
  readonly structured: boolean;
}

const LONGEST_SLUG = 63;
const CONTENT_FIELDS = ["inputs", "inputsFrom", "inputStrategy", "resources", "resourcesTemplate", "steps"];

/** The Flux Operator's `BuildResourceSet`: each template for each input. Of two with one identity, the first stays. */
export function renderResourceSet(set: Resource, context: RenderContext): Rendering<FluxDetails> {
  const spec = resourceSetSpec(set.manifest);
  const { rows, unknowns } = inputsOf(set, spec, context);
  const templates = templatesOf(spec);
  enforceLimit("generatorRows", rows.length, set.origin.place.file);
  enforceLimit("buildObjects", rows.length * templates.length, set.origin.place.file);

  const build = concatBuilds(templates.flatMap((template) => rows.map((row) => expand(set, template, row))));
  const distinct = new Map<string, Resource>();
  for (const resource of build.resources) {
    const isLeftOut = annotationOf(resource.manifest, `${OPERATOR_GROUP}/reconcile`) === "disabled";
    if (!isLeftOut) remember(distinct, idKey(idOf(resource.manifest)), () => resource);
  }
  const unrendered = new Map(build.unknowns.map((unknown) => [unknown.reference, unknown]));
  const resources = withCommonMetadata([...distinct.values()], set, spec.commonMetadata);
  return {
    ...build,
    resources,
    refusal: dryRunRefusal(resources, []),
    unknowns: [...unknowns, ...unrendered.values()].map((unknown) =>
      withParameters(unknown, parametersAt(set, ["spec"], CONTENT_FIELDS)),
    ),
    sources: [],
    policy: resourceSetPolicy(set.manifest),
    dependsOn: fluxDependencies(set).filter(({ id }) => id.kind === "ResourceSet" || id.kind === "Kustomization"),
    // Ciphertext in its templates is its parent's to decrypt.
    decrypts: true,
    details: { engine: "flux", variables: [] },
  };
}

function templatesOf(spec: ResourceSetSpec): ResourceTemplate[] {
  const steps = [
    { step: spec, at: ["spec"] },
    ...spec.steps.map((step, index) => ({ step, at: ["spec", "steps", index] })),
  ];
  return steps.flatMap(({ step: { resources, resourcesTemplate }, at }) => [
    ...resources.map((resource, index) => ({
      // The operator prints each as YAML first, so that an action may give a value of any type.
      text: yaml.dump(resource, { lineWidth: -1, noArrayIndent: true, noRefs: true }),
      path: [...at, "resources", index],
      structured: true,
    })),
    ...(resourcesTemplate ? [{ text: resourcesTemplate, path: [...at, "resourcesTemplate"], structured: false }] : []),
  ]);
}

function expand(set: Resource, { text, path, structured }: ResourceTemplate, row: DataMap): Build {
  const place = placeOf(set, ...path);
  const result = renderTemplate(text, null, {
    file: place.file,
    delimiters: ["<<", ">>"],
    missingKey: "error",
    functions: { inputs: () => row, slugify: (value) => slugify(String(value), LONGEST_SLUG) },
  });
  if (result.state === "unknown") {
    return { ...EMPTY_BUILD, unknowns: [{ reason: "template", reference: result.reference, place }] };
  }
  const parsed = result.state === "rendered" ? parseYaml(result.text, place.file, "kubernetes") : undefined;
  if (!parsed || parsed.error) {
    // A variable that a parent left open may be what breaks it.
    if (text.includes("${"))
      return { ...EMPTY_BUILD, unknowns: [{ reason: "template", reference: path.join("."), place }] };
    const reason = result.state === "error" ? result.message : `it gives invalid YAML (${parsed?.error?.message})`;
    return { ...EMPTY_BUILD, failure: { message: `the template fails: ${reason}`, place } };
  }
  const placed = (manifest: Manifest): Resource =>
    structured
      ? { manifest, origin: { place, template: { resource: set, at: path, mirrors: [] } } }
      : edited({ manifest: {}, origin: { place } }, manifest, place);
  const manifests = resourcesIn(parsed.documents, place.file).map(({ manifest }) => manifest);
  return { ...EMPTY_BUILD, resources: manifests.filter(apiVersionOf).map(placed) };
}
