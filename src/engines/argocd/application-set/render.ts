import { nameOf } from "../../../kubernetes/manifest.js";
import {
  type Build,
  EMPTY_BUILD,
  edited,
  enforceLimit,
  isUnresolvedText,
  parametersAt,
  placeKey,
  placeOf,
  type RenderContext,
  type Rendering,
  type Resource,
  type Unknown,
} from "../../../model/index.js";
import { fixedPart } from "../../../tree/paths.js";
import { groupBy, type KeyPath, listAt, mappingAt, stringAt, withValue } from "../../../util/index.js";
import type { ArgocdDetails, RefusedName } from "../details.js";
import { CONTESTED } from "../kinds.js";
import { mergeMappings } from "../merge.js";
import { type ApplicationSet, isZero, readApplicationSet, readSource } from "../schema.js";
import { localTop } from "../source/repository.js";
import { generatedApplication } from "./application.js";
import { unlessUnknown } from "./generators/combine.js";
import { generate, generatorKinds } from "./generators/index.js";
import type { Generation, Row } from "./generators/row.js";
import { policyInForce } from "./policy.js";
import { Stop } from "./template.js";

interface Generated {
  readonly row: Row;
  readonly app: Resource;
}

type Outcome = Pick<Build, "resources" | "failure"> & { readonly refusedNames: readonly RefusedName[] };

/** An ApplicationSet is an owner whose objects are the Applications that it generates. */
export function renderApplicationSet(set: Resource, context: RenderContext): Rendering<ArgocdDetails> {
  const parsed = readApplicationSet(set.manifest);
  const generation: Generation = { set, syntax: parsed.spec, context, unknowns: [], inputs: [] };
  const { refusedNames, ...built } = expand(parsed, generation);
  const unknowns = groupBy(generation.unknowns, ({ reference, place }) => reference + placeKey(place));
  return {
    ...EMPTY_BUILD,
    ...built,
    unknowns: [...unknowns.values()].map(([unknown]) => withTemplate(unknown, set, context)),
    inputs: generation.inputs,
    sources: [],
    policy: policyInForce(parsed, context),
    dependsOn: [],
    decrypts: false,
    details: { engine: "argocd", overridingDirectories: [], strayGenerators: [], refusedNames },
  };
}

/** An error in any generator or template freezes the whole set. */
function expand(parsed: ApplicationSet, generation: Generation): Outcome {
  const generated: Generated[] = [];
  try {
    for (const [index, entry] of parsed.spec.generators.entries()) {
      for (const kind of generatorKinds(entry)) {
        const at = ["spec", "generators", index];
        const set = withOwnTemplate(generation.set, [...at, kind, "template"]);
        const rows = unlessUnknown(() => generate(entry, kind, at, generation), generation) ?? onlyRow(set, at, kind);
        for (const row of rows) {
          const app = unlessUnknown(() => generatedApplication(set, parsed, row), generation);
          if (app) generated.push({ row, app });
        }
        enforceLimit("generatorRows", generated.length, set.origin.place.file);
      }
    }
  } catch (error) {
    if (error instanceof Stop && "failure" in error.outcome)
      return { resources: [], refusedNames: [], ...error.outcome };
    throw error;
  }
  return validated(generated);
}

/** Whatever an unknown generator gives, a template with a fixed name makes that one Application at most. */
function onlyRow(set: Resource, at: KeyPath, label: string): Row[] {
  const name = stringAt(set.manifest, "spec", "template", "metadata", "name");
  return name && !isUnresolvedText(name) ? [{ params: {}, assumed: true, place: placeOf(set, ...at), label }] : [];
}

/** What a generator's own `template` sets comes before the set's. */
function withOwnTemplate(set: Resource, at: KeyPath): Resource {
  const own = mappingAt(set.manifest, ...at);
  if (!own) return set;
  const shared = mappingAt(set.manifest, "spec", "template") ?? {};
  const template = mergeMappings(shared, own, (base, value) => (isZero(value) ? base : value));
  return edited(set, withValue(set.manifest, ["spec", "template"], template), placeOf(set, ...at), [
    "spec",
    "template",
  ]);
}

/**
 * All copies of a repeated name are skipped: a live Application of that name stays as it is, and other deletions go
 * ahead. A single name that Kubernetes refuses fails the pass before its deletions. argo-cd,
 * `applicationset/controllers/applicationset_controller.go`, `validateGeneratedApplications`.
 */
function validated(generated: readonly Generated[]): Outcome {
  const resources: Resource[] = [];
  const refusedNames: RefusedName[] = [];
  for (const [name, group] of groupBy(generated, ({ app }) => nameOf(app.manifest))) {
    const known = group.filter(({ row }) => !row.assumed);
    const { app } = known[0] ?? group[0];
    const tag = /\{\{.{0,200}?\}\}|<no value>/.exec(name)?.[0];
    if (known.length === 0 || (known.length === 1 && !tag)) {
      resources.push(app);
      continue;
    }
    const rows = known.map(({ row: { place, label } }) => ({ place, label }));
    refusedNames.push({ name, place: placeOf(app, "metadata", "name"), rows, tag });
    if (!tag)
      resources.push({ ...app, manifest: withValue(app.manifest, ["metadata", "annotations", CONTESTED], "true") });
  }
  const invalid = refusedNames.find(({ rows }) => rows.length === 1);
  if (!invalid) return { resources, refusedNames };
  const message = `${invalid.name} is not a valid name`;
  return { resources: [], refusedNames, failure: { message, place: invalid.place, cause: "collision" } };
}

/**
 * Rows that cannot be seen are named by the template, and may deploy whatever its paths can reach. An assumed row
 * speaks for itself.
 */
function withTemplate(unknown: Unknown, set: Resource, context: RenderContext): Unknown {
  if (unknown.reference === "clusters") return unknown;
  const spec = mappingAt(set.manifest, "spec", "template", "spec");
  const paths = [spec?.source, ...listAt(spec, "sources")].flatMap((source) => {
    if (!stringAt(source, "path")) return [];
    const { repoURL: url, targetRevision: revision, path } = readSource(source);
    return localTop({ url, revision, place: unknown.place }, context) === "." ? fixedPart(path, isUnresolvedText) : [];
  });
  const at = ["spec", "template", "metadata", "name"];
  const name = { value: spelling(stringAt(set.manifest, ...at) ?? ""), place: placeOf(set, ...at) };
  const parameters = parametersAt(set, ["spec"], ["generators", "template", "templatePatch"]);
  return { ...unknown, paths, naming: { "name template": name }, parameters };
}

/** One spelling for a name in either syntax. */
function spelling(template: string): string {
  return template
    .replaceAll(/index\s+\.path\.segments\s+(\d+)/g, "path[$1]")
    .replaceAll(/\s/g, "")
    .replaceAll("{{.", "{{")
    .replaceAll("{{path.path}}", "{{path}}");
}
