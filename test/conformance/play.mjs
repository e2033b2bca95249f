import yaml from "js-yaml";
import { Repository } from "./lab/repository.mjs";

/** Kubernetes and Flux make these for their own use. */
const INTERNAL_KINDS = ["Pod", "ControllerRevision", "HelmChart", "APIService", "Lease", "FluxReport"];
const RELEASE_RECORD = "helm.sh/release.v1";

/** Syncs a scenario's `before`, then each of its `changes`. Gives what each change made vanish. */
export async function play(scenario, engine, cluster, directory) {
  const repository = await Repository.create(scenario.id, directory);
  const scope = cluster.store.scope(scenario.alone ? "" : scenario.id);
  const context = { scenario, repository, cluster, scope };

  let base = await repository.commit(scenario.before);
  for (const manifest of scenario.byHand ?? []) await cluster.create(yaml.load(repository.text(manifest)));
  await engine.sync(context, base);
  const trouble = engine.troubleIn(scope.objects());
  if (trouble) throw new Error(`the base did not sync: ${trouble}`);

  const steps = [];
  const changes = scenario.migration ? await repository.migrate(scenario.migration) : scenario.changes;
  for (const change of changes) {
    const before = scope.objects();
    const head = await (scenario.migration ? repository.advanceTo(change) : repository.commit(change));
    await engine.sync(context, head, { isChange: true });
    steps.push({ base, head, vanished: vanished(before, scope.objects()), trouble: engine.troubleIn(scope.objects()) });
    base = head;
  }
  await engine.leave?.(context);
  return steps;
}

/** UIDs are compared, since an object that is made anew keeps its name. */
function vanished(before, after) {
  const surviving = new Set(after.map(({ metadata }) => metadata.uid));
  const gone = before.filter((object) => !surviving.has(object.metadata.uid) && !isInternal(object));
  return gone.flatMap((object) => {
    const { kind, metadata } = object.type === RELEASE_RECORD ? releaseOf(object, before) : object;
    return kind ? [{ kind, namespace: metadata.namespace, name: metadata.name, uid: object.metadata.uid }] : [];
  });
}

/** Flux Operator also installs Flux, which no repository declares. */
function isInternal({ kind, metadata }) {
  const isPartOfFlux =
    metadata.labels?.["fluxcd.controlplane.io/name"] && !metadata.finalizers?.includes("finalizers.fluxcd.io");
  return INTERNAL_KINDS.includes(kind) || isPartOfFlux;
}

/** Helm trims old records, and deletes the latest only when it uninstalls. So that one stands for the release. */
function releaseOf({ metadata: { namespace, labels } }, objects) {
  const isLater = ({ type, metadata }) =>
    type === RELEASE_RECORD &&
    metadata.namespace === namespace &&
    metadata.labels.name === labels.name &&
    Number(metadata.labels.version) > Number(labels.version);
  if (objects.some(isLater)) return {};
  const helmRelease = objects.find(
    ({ kind, status }) =>
      kind === "HelmRelease" && status?.storageNamespace === namespace && status.history?.[0].name === labels.name,
  );
  return helmRelease ?? { kind: "Release", metadata: { namespace, name: labels.name } };
}
