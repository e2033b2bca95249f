import { join } from "node:path";
import yaml from "js-yaml";
import { application, settings, source } from "./manifests.mjs";
import { Repository } from "./repository.mjs";

const REFRESH = {
  Application: ["argocd.argoproj.io/refresh", "normal"],
  ApplicationSet: ["argocd.argoproj.io/application-set-refresh", "true"],
};

const ROOT = application("root", { source: source("argocd") });

/** Syncs a scenario's `before` and any `prepare`, then its `change`. Gives what that made vanish, and its plan. */
export async function play(scenario, id, { cluster, servers, work }) {
  const repository = new Repository(id, join(work, "repositories", id));
  const objects = async () => (await cluster.objects()).filter((object) => belongsTo(id, object));

  async function refresh(test) {
    const owners = (await objects()).filter((object) => object.kind in REFRESH && test(object));
    await Promise.all(owners.map((owner) => cluster.annotate(owner, Object.fromEntries([REFRESH[owner.kind]]))));
    await servers.waitUntilClear(async () => (await objects()).map(activityOf).find(Boolean));
  }

  /** A controller drops the refresh mark only after it has acted, so a round that changes nothing is the last. */
  async function settle() {
    let live = [];
    let previous;
    await servers.waitUntilClear(async () => {
      previous = stateOf(live);
      await refresh(({ kind }) => kind === "ApplicationSet");
      await refresh(({ kind }) => kind === "Application");
      live = await objects();
      return live.map(activityOf).find(Boolean) ?? (stateOf(live) !== previous && "the objects keep changing");
    });
    return live;
  }

  await repository.create();
  // The ConfigMap keeps the root from ever being empty, which would stop it from pruning.
  await repository.commit({ "root.yaml": ROOT, "argocd/anchor.yaml": settings("anchor"), ...scenario.before });
  await cluster.create(yaml.load(repository.text(ROOT)));
  let before = await settle();
  if (scenario.prepare) {
    await repository.commit(scenario.prepare);
    before = await settle();
  }
  const unsynced = before.find(({ kind, status }) => kind === "Application" && status.sync.status !== "Synced");
  if (unsynced) throw new Error(`the base did not sync: ${troubleOf(unsynced)}`);

  const revision = await repository.commit(scenario.change);
  for (const name of scenario.order ?? ["root"]) await refresh(({ metadata }) => metadata.name === `${id}-${name}`);
  const after = await settle();
  const root = after.find(({ metadata }) => metadata.name === `${id}-root`);
  if (root.status.sync.revision !== revision) throw new Error(`the change was not seen: ${troubleOf(root)}`);

  const surviving = new Set(after.map(({ metadata }) => metadata.uid));
  const vanished = before.filter(({ metadata }) => !surviving.has(metadata.uid));
  return { vanished: vanished.map(({ kind, metadata }) => ({ kind, ...metadata })), plan: await repository.plan() };
}

function belongsTo(id, { metadata }) {
  return `${metadata.namespace}/${metadata.name}`.includes(id);
}

/** What a controller has yet to finish on an object, if anything. */
function activityOf({ kind, metadata, operation, status }) {
  const name = `${kind}/${metadata.name}`;
  if (metadata.deletionTimestamp) return `${name} is being deleted`;
  if (kind in REFRESH && metadata.annotations?.[REFRESH[kind][0]]) return `${name} awaits a refresh`;
  if (kind === "Application" && (operation || !status?.sync?.status)) return `${name} is syncing`;
}

function stateOf(objects) {
  return JSON.stringify(
    objects.map(({ metadata, status }) => [metadata.uid, status?.sync?.status, status?.operationState?.finishedAt]),
  );
}

function troubleOf({ metadata, status }) {
  const messages = [status.operationState?.message, ...(status.conditions ?? []).map(({ message }) => message)];
  return `${metadata.name} is ${status.sync.status}: ${messages.filter(Boolean).join("; ")}`;
}
