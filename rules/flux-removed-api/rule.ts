import {
  type AppliedObject,
  defineRule,
  type FluxVersion,
  fluxVersion,
  groupBy,
  idText,
  placeOf,
  type Report,
  versionOf,
} from "../../src/api/index.js";
import { versionsOf } from "./versions.js";

export default defineRule({
  id: "flux-removed-api",
  severity: "error",
  summary: "An object uses an API version that the cluster's Flux does not serve, or that a later one drops.",
  *check({ graph }) {
    const ofFlux = graph.objects.filter(({ id }) => id.group.endsWith(".toolkit.fluxcd.io"));
    for (const [cluster, objects] of groupBy(ofFlux, ({ owner }) => owner.cluster)) {
      const flux = fluxVersion(graph, cluster);
      for (const object of objects) {
        const verdict = judge(object, flux);
        if (verdict) yield { ...verdict, at: placeOf(object, "apiVersion"), subjects: [object] };
      }
    }
  },
});

function judge(
  { id, manifest, owner }: AppliedObject,
  flux: FluxVersion | undefined,
): Omit<Report, "at" | "subjects"> | undefined {
  const versions = versionsOf(id.group, id.kind);
  const used = versions.find(({ name }) => name === versionOf(manifest));
  const current = versions.at(-1);
  if (!used || !current) return undefined;
  const uses = `${idText(id)} uses ${used.name}`;
  const migrate = `Change it to ${current.name}, which Flux serves from 2.${current.since}. flux migrate -f . rewrites every file.`;

  if (flux) {
    const release = `Flux ${flux.major}.${flux.minor}`;
    const minor = flux.major === 2 ? flux.minor : (flux.major - 2) * Number.POSITIVE_INFINITY;
    const refused = `The cluster refuses it, and ${owner.name} applies nothing.`;
    if (used.until !== undefined && minor >= used.until) {
      return {
        message: `${uses}, which ${release} no longer serves. ${refused}`,
        remedy: migrate,
        label: `removed in Flux 2.${used.until}`,
      };
    }
    if (used.since !== undefined && minor < used.since) {
      const remedy = `Upgrade Flux to 2.${used.since} or later in an earlier merge, or keep the older version until then.`;
      return {
        message: `${uses}, which ${release} does not serve yet. ${refused}`,
        remedy,
        label: `added in Flux 2.${used.since}`,
      };
    }
  }
  if (used.until === undefined) return undefined;
  return {
    severity: "info",
    message: `${uses}, which Flux drops in 2.${used.until}. From that release on, ${owner.name} applies nothing.`,
    remedy: migrate,
    label: `removed in Flux 2.${used.until}`,
  };
}
