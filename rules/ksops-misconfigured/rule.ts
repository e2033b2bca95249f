import {
  argocdDetails,
  baseName,
  defineRule,
  type Graph,
  isKsopsGenerator,
  listed,
  nameOf,
  type Owner,
  parentOf,
  type Report,
  type Resource,
} from "../../src/api/index.js";

export default defineRule({
  id: "ksops-misconfigured",
  severity: "error",
  summary: "A KSOPS generator is deployed in a way that cannot make its Secrets.",
  *check({ graph }) {
    for (const owner of graph.owners) {
      const stray =
        argocdDetails(owner)?.strayGenerators ?? owner.objects.filter(({ manifest }) => isKsopsGenerator(manifest));
      for (const generator of stray) yield asResource(generator, owner);
      if (owner.engine === "flux") yield* underFlux(owner);
      else yield* [...missingFiles(owner, graph), ...missingOptions(owner)];
    }
  },
});

const FLUX_REMEDY =
  "List the encrypted files under resources, drop the generator, and set decryption.provider: sops on the Flux Kustomization.";

function asResource({ manifest, origin }: Resource, owner: Owner): Report {
  let entry = origin.via;
  while (entry?.inner) entry = entry.inner;
  const remedy = entry
    ? "Move the entry from resources to generators."
    : "Add a kustomization that lists it under generators, and the manifests under resources.";
  return {
    message:
      `The KSOPS generator ${nameOf(manifest)} is applied as an object instead of being run. No cluster has that kind, ` +
      `so ${owner.id.name} fails to sync and gets no Secret from it.`,
    remedy: owner.engine === "flux" ? FLUX_REMEDY : remedy,
    at: entry?.place ?? origin.place,
    related: entry ? [{ at: origin.place, label: "the generator" }] : [],
    subjects: [owner],
  };
}

function underFlux(owner: Owner): Report[] {
  return owner.ksops.map(({ resource, entry }) => ({
    message: `Flux runs no kustomize plugin, so the KSOPS generator ${nameOf(resource.manifest)} fails the build of ${owner.id.name} and nothing in it is applied.`,
    remedy: FLUX_REMEDY,
    at: entry,
    subjects: [owner],
  }));
}

function* missingFiles(owner: Owner, { tree }: Graph): Iterable<Report> {
  for (const { resource, entry, missing } of owner.ksops) {
    for (const { file, place } of missing) {
      const beside = tree.list(parentOf(resource.origin.place.file)).find((path) => baseName(path) === baseName(file));
      const start = `KSOPS reads paths from the kustomization's directory, ${parentOf(entry.file)}, not from the generator's`;
      yield {
        message: `The KSOPS generator ${nameOf(resource.manifest)} names ${file}, which does not exist. The build of ${owner.id.name} fails, and nothing in it is applied.`,
        remedy: beside
          ? `${start}. Write the path to ${beside} from there.`
          : "Commit the encrypted file, or remove the entry.",
        at: place,
        subjects: [owner],
      };
    }
  }
}

/** One finding at the options, however many Applications need them. */
function* missingOptions(owner: Owner): Iterable<Report> {
  const options = argocdDetails(owner)?.buildOptions;
  const starved = owner.ksops.filter(({ exec }) => options && (!options.plugins || (exec && !options.exec)));
  if (!options || !starved[0]) return;
  const needsExec = !options.exec && starved.some(({ exec }) => exec);
  const lacking = listed([
    ...(options.plugins ? [] : ["--enable-alpha-plugins"]),
    ...(needsExec ? ["--enable-exec"] : []),
  ]);
  const outcome = options.plugins
    ? "kustomize skips a KSOPS generator in its exec form without a word. Its Secrets are left out, and pruned if they exist"
    : "kustomize refuses to run KSOPS, and every Application that has a generator fails to build";
  yield {
    message: `Without ${lacking} in Argo CD's build options, ${outcome}.`,
    remedy: `Add ${lacking} to kustomize.buildOptions, and let that reach Argo CD before a generator needs it.`,
    at: options.place,
    related: [{ at: starved[0].entry, label: `${owner.id.name} needs it here` }],
    subjects: [owner],
  };
}
