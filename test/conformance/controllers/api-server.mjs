import { readFileSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";

/**
 * Applies `trials/objects.yaml` with no controller. As under `force`, an object whose update is Invalid is deleted and
 * made anew, which fails if the manifest itself was at fault.
 */
export const apiServer = {
  needs: [],

  start() {},

  async sync({ repository, cluster, scope }) {
    for (const manifest of yaml.loadAll(readFileSync(join(repository.directory, "trials/objects.yaml"), "utf8"))) {
      try {
        await cluster.apply(manifest);
      } catch (error) {
        if (error.cause !== "Invalid") throw error;
        await remove(cluster, scope, manifest, error);
        await cluster.apply(manifest);
      }
    }
    const pending = scope
      .objects()
      .filter(({ kind, status }) => kind === "PersistentVolumeClaim" && status.phase !== "Bound");
    for (const claim of pending) await bind(cluster, claim);
  },

  // An apply that fails has already thrown.
  troubleIn: () => "",
};

async function remove(cluster, scope, manifest, refusal) {
  const isIt = ({ kind, metadata }) => kind === manifest.kind && metadata.name === manifest.metadata.name;
  if (!scope.objects().some(isIt)) throw refusal;
  await cluster.patch(manifest, { metadata: { finalizers: null } });
  await cluster.delete(manifest);
  await scope.waitUntilClear((live) => live.some(isIt) && `${manifest.metadata.name} is being deleted`);
}

/** The API server allows more on a bound claim, such as growth. These are the writes of Kubernetes' own binder. */
async function bind(cluster, claim) {
  await cluster.patch(claim, { spec: { volumeName: claim.spec.volumeName ?? `pvc-${claim.metadata.uid}` } });
  await cluster.patch(claim, { status: { phase: "Bound", capacity: claim.spec.resources.requests } }, "/status");
}
