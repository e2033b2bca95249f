import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { kubernetesActivity, startControllerManager } from "../lab/kubernetes.mjs";
import { definition } from "../scenarios/manifests.mjs";

const REDIS = "127.0.0.1:6379";
const REPO_SERVER = "127.0.0.1:8081";
const REMINDER_MS = 20_000;

const TRACKING = "argocd.argoproj.io/tracking-id";
const REFRESH = {
  Application: ["argocd.argoproj.io/refresh", "normal"],
  ApplicationSet: ["argocd.argoproj.io/application-set-refresh", "true"],
};

export const argocd = {
  needs: ["bin/argocd", "bin/redis-server", "bin/kustomize", "bin/helm"],

  async start({ servers, cluster, work }) {
    await install(cluster);
    await Promise.all([startControllerManager(servers), startControllers(servers, work)]);
  },

  /** The Applications in a scenario's `order` see a change first, one after another. */
  async sync({ scenario, cluster, scope }, revision, { isChange } = {}) {
    const rest = () =>
      scope.waitUntilClear(
        (live) => kubernetesActivity(live) ?? live.map((object) => activityOf(object, live)).find(Boolean),
      );
    const isNamed = (name) => (object) => object.metadata.name === `${scenario.id}-${name}`;
    const refresh = async (test) => {
      const owners = scope.objects().filter((object) => object.kind in REFRESH && test(object));
      await Promise.all(owners.map((owner) => cluster.annotate(owner, Object.fromEntries([REFRESH[owner.kind]]))));
      // A mark that is set in the middle of a refresh can go unnoticed until the object changes again.
      const remind = () => {
        const marked = scope.objects().filter(({ kind, metadata }) => metadata.annotations?.[REFRESH[kind]?.[0]]);
        for (const owner of marked) cluster.annotate(owner, { reminded: randomUUID() });
      };
      const timer = setInterval(remind, REMINDER_MS);
      await rest().finally(() => clearInterval(timer));
    };

    await rest();
    if (isChange) for (const name of scenario.order ?? ["root"]) await refresh(isNamed(name));
    // A controller drops the refresh mark only after it has acted, so a round that changes nothing is the last.
    for (let previous; previous !== stateOf(scope.objects()); ) {
      previous = stateOf(scope.objects());
      await refresh(({ kind }) => kind === "ApplicationSet");
      await refresh(({ kind }) => kind === "Application");
    }
    const root = scope.objects().find(isNamed("root"));
    if (root.status.sync.revision !== revision) throw new Error(`the commit was not seen: ${troubleOf(root)}`);
  },

  troubleIn(objects) {
    const unsynced = objects.filter(({ kind, status }) => kind === "Application" && status.sync.status !== "Synced");
    return unsynced.map(troubleOf).join("; ");
  },
};

/** What a controller has yet to finish on an object, if anything. */
function activityOf(object, live) {
  const { kind, metadata, operation, status } = object;
  const name = `${kind}/${metadata.name}`;
  if (kind in REFRESH && metadata.annotations?.[REFRESH[kind][0]]) return `${name} awaits a refresh`;
  if (kind === "Application" && (operation || !status?.sync?.status)) return `${name} is syncing`;
  if (kind === "Application" && cacheLags(object, live)) return `${name} has not seen its own sync`;
}

/** Argo CD compares with a cache of the cluster. While that lags, what it has just applied is still out of sync. */
function cacheLags({ metadata: application, spec, status: { sync, operationState, resources = [] } }, live) {
  const inputs = ({ revision, revisions }, { source, sources }) => [revision || revisions, sources ?? source];
  const synced = operationState?.phase === "Succeeded" && operationState.syncResult;
  if (!synced || !isDeepStrictEqual(inputs(synced, synced), inputs(sync, spec))) return false;
  const own = live.filter(({ metadata }) => metadata.annotations?.[TRACKING]?.startsWith(`${application.name}:`));
  return resources.some(
    ({ kind, name, status, requiresPruning }) =>
      status === "OutOfSync" &&
      !requiresPruning &&
      own.some((object) => object.kind === kind && object.metadata.name === name),
  );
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

/** What Argo CD needs on the cluster before it starts. */
async function install(cluster) {
  const metadata = (name) => ({ name, namespace: "argocd", labels: { "app.kubernetes.io/part-of": "argocd" } });
  await cluster.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: "argocd" } });
  await cluster.define([
    definition("argoproj.io", "Application"),
    definition("argoproj.io", "AppProject"),
    definition("argoproj.io", "ApplicationSet", { subresources: { status: {} } }),
  ]);
  await cluster.create({ apiVersion: "v1", kind: "ConfigMap", metadata: metadata("argocd-cm") });
  await cluster.create({
    apiVersion: "v1",
    kind: "Secret",
    metadata: metadata("argocd-secret"),
    stringData: { "server.secretkey": randomUUID() },
  });
  await cluster.create({
    apiVersion: "argoproj.io/v1alpha1",
    kind: "AppProject",
    metadata: metadata("default"),
    spec: {
      sourceRepos: ["*"],
      destinations: [{ server: "*", namespace: "*" }],
      clusterResourceWhitelist: [{ group: "*", kind: "*" }],
    },
  });
}

async function startControllers(servers, work) {
  const empty = join(work, "empty");
  mkdirSync(empty);
  const environment = {
    ARGOCD_FAKE_IN_CLUSTER: "true",
    ARGOCD_GPG_ENABLED: "false",
    ARGOCD_PLUGINSOCKFILEPATH: empty,
    ARGOCD_APP_CONF_PATH: empty,
    ARGOCD_SSH_DATA_PATH: empty,
    ARGOCD_TLS_DATA_PATH: empty,
    ARGOCD_ASK_PASS_SOCK: join(work, "askpass.sock"),
    // Scenarios decide who sees a commit first, so nothing may poll.
    ARGOCD_RECONCILIATION_TIMEOUT: "24h",
    ARGOCD_APPLICATIONSET_CONTROLLER_REQUEUE_AFTER: "24h",
  };
  const start = (name, options) =>
    servers.start(name, options, { program: "argocd", environment: { ...environment, ARGOCD_BINARY_NAME: name } });

  servers.start("redis-server", {}, { args: ["--bind", "127.0.0.1", "--save", ""] });
  await servers.listening(6379);
  start("argocd-repo-server", {
    address: "127.0.0.1",
    "metrics-address": "127.0.0.1",
    redis: REDIS,
    "disable-tls": true,
  });
  await servers.listening(8081);
  start("argocd-application-controller", {
    redis: REDIS,
    "repo-server": REPO_SERVER,
    "repo-server-plaintext": true,
    "commit-server": "127.0.0.1:8086",
  });
  start("argocd-applicationset-controller", {
    "argocd-repo-server": REPO_SERVER,
    "repo-server-plaintext": true,
    "metrics-addr": "127.0.0.1:8090",
    "probe-addr": "127.0.0.1:8091",
    "webhook-addr": "127.0.0.1:7000",
    "enable-scm-providers": false,
  });
  await servers.logged("argocd-applicationset-controller", "Starting workers");
}
