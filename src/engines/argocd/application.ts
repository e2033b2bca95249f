import { isKsopsGenerator } from "../../kubernetes/kinds.js";
import { annotationOf } from "../../kubernetes/manifest.js";
import {
  concatBuilds,
  type Failure,
  placeOf,
  type RenderContext,
  type Rendering,
  type Resource,
} from "../../model/index.js";
import { targetOf } from "./clusters.js";
import type { ArgocdDetails } from "./details.js";
import { isNeverApplied } from "./hooks.js";
import { isAtLeast } from "./installation.js";
import { CONTESTED } from "./kinds.js";
import { applicationPolicy } from "./policy.js";
import { projectDenials } from "./project.js";
import { type Application, readApplication } from "./schema.js";
import { renderSource } from "./source/render.js";
import { type AppSource, placeIn, sourcesOf } from "./source/spec.js";
import { inDestination } from "./source/unknowns.js";

export function renderApplication(app: Resource, context: RenderContext): Rendering<ArgocdDetails> {
  const application = readApplication(app.manifest);
  const { namespace } = application.spec.destination;
  const sources = sourcesOf(app, context);
  const invalid = specFailure(app, application, sources);
  const rendered = (invalid ? [] : sources.filter(hasContent)).map((source) => renderSource(source, sources, context));
  const whole = concatBuilds(rendered.map(({ build }) => build));
  const strayGenerators = whole.resources.filter(({ manifest, assumed }) => isKsopsGenerator(manifest) && !assumed);
  const failure = invalid ?? whole.failure ?? strayGenerators.map(unservedKind)[0];
  const isMissing = rendered.some(({ source }) => source.state === "missing");
  const decryptsValues = sources.some(({ spec }) => spec.helm.valueFiles.some((file) => file.startsWith("secrets")));
  // The Flux subsystem hands the sync to a Kustomization, which may decrypt.
  const isAppliedByFlux = application.spec.syncPolicy.syncOptions.includes("FluxSubsystem=true");
  const target = targetOf(app, application.spec, context);
  const denials = invalid ? [] : projectDenials(app, application.spec.destination, sources, context);
  const denial = app.assumed ? undefined : denials.find(({ certain }) => certain);
  // Spelt out, because spreading a build is slow for thousands of Applications.
  return {
    dropped: whole.dropped,
    removed: whole.removed,
    inputs: whole.inputs,
    ksops: whole.ksops,
    secretValues: whole.secretValues,
    charts: whole.charts,
    unknowns: whole.unknowns.map((unknown) =>
      inDestination(unknown, {
        value: namespace,
        place: placeOf(app, "spec", "destination", "namespace"),
      }),
    ),
    failure,
    refusal: denial && { message: `the project ${denial.project} does not permit its ${denial.subject}` },
    resources: failure || isMissing ? [] : whole.resources.filter(({ manifest }) => !isNeverApplied(manifest)),
    target: target?.name,
    server: target?.server,
    defaultNamespace: namespace || undefined,
    sources: rendered.map(({ source }) => source),
    policy: applicationPolicy(app.manifest, application, (release) => isAtLeast(context, release), target?.secret),
    dependsOn: [],
    decrypts: decryptsValues || isAppliedByFlux || rendered.some(({ plugin }) => plugin),
    details: {
      engine: "argocd",
      overridingDirectories: rendered.flatMap(({ overriding }) => overriding ?? []),
      buildOptions: rendered.find(({ buildOptions }) => buildOptions)?.buildOptions,
      strayGenerators,
      refusedNames: [],
      denials,
      renderedBySource: rendered.map(({ build }) => build.resources),
    },
  };
}

/** No cluster serves the kind, so the dry run stops the sync before it prunes anything. */
function unservedKind(generator: Resource): Failure {
  return { message: "a KSOPS generator is applied as an object", place: generator.origin.place, cause: "ksops" };
}

/** An entry with only a `ref` lends its files to the others. An OCI artifact needs no path. */
function hasContent({ spec }: AppSource): boolean {
  return spec.path !== "" || spec.chart !== "" || (spec.ref === "" && spec.repoURL.startsWith("oci://"));
}

/** What makes Argo CD refuse the Application as a whole. */
function specFailure(app: Resource, { spec }: Application, sources: readonly AppSource[]): Failure | undefined {
  if (annotationOf(app.manifest, CONTESTED) !== undefined) {
    const message = "its ApplicationSet generates this name more than once";
    return { message, place: placeOf(app, "metadata", "name"), cause: "collision" };
  }
  if (spec.destination.name && spec.destination.server) {
    const place = placeOf(app, "spec", "destination", "name");
    return { message: "the destination has both a name and a server", place, remedy: "Keep one of the two." };
  }
  const [first] = sources;
  if (!first) return { message: "it has no source", place: placeOf(app, "spec"), remedy: "Set spec.source." };
  if (first.at.at(-1) === "source" && !hasContent(first)) {
    const remedy = "Set path, which is . for the top of the repository.";
    return { message: "the source has neither a path nor a chart", place: placeIn(first, "path"), remedy };
  }
  const repeated = sources.find(
    ({ spec: { ref } }, index) => ref && sources.findIndex((other) => other.spec.ref === ref) < index,
  );
  const remedy = "Give each source a ref of its own.";
  return (
    repeated && { message: `two sources have the ref ${repeated.spec.ref}`, place: placeIn(repeated, "ref"), remedy }
  );
}
