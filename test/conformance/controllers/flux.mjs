import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";
import { kubernetesActivity, startControllerManager } from "../lab/kubernetes.mjs";

const REQUESTED = "reconcile.fluxcd.io/requestedAt";
const STORAGE = "127.0.0.1:9090";

/** In the order in which one feeds the next. */
const RECONCILED = [
  "FluxInstance",
  "GitRepository",
  "Kustomization",
  "ResourceSetInputProvider",
  "ResourceSet",
  "HelmChart",
  "HelmRelease",
];

export const flux = {
  needs: ["bin/source-controller", "bin/kustomize-controller", "bin/helm-controller", "crds"],

  async start({ servers, cluster, work, lab }) {
    const crds = join(lab, "crds");
    await cluster.define(readdirSync(crds).flatMap((file) => yaml.loadAll(readFileSync(join(crds, file), "utf8"))));
    mkdirSync(join(work, "artifacts"));
    const storage = { "storage-path": join(work, "artifacts"), "storage-addr": STORAGE, "storage-adv-addr": STORAGE };
    await Promise.all([
      startControllerManager(servers),
      startController(servers, "source-controller", storage),
      startController(servers, "kustomize-controller"),
      startController(servers, "helm-controller"),
    ]);
  },

  /** Kustomizations race for a new revision, as they do anywhere. What fails is retried until a round changes nothing. */
  async sync({ cluster, scope }, revision) {
    const rest = () =>
      scope.waitUntilClear(
        (live) => kubernetesActivity(live) ?? live.map((object) => activityOf(object, live)).find(Boolean),
      );
    const reconcile = async (kind, test) => {
      const due = scope.objects().filter((object) => object.kind === kind && !isSuspended(object) && test(object));
      await Promise.all(due.map((object) => cluster.annotate(object, { [REQUESTED]: randomUUID() })));
      await rest();
    };
    const isBehind = (object) => !isReady(object) || !revisionOf(object)?.endsWith(revision);

    await rest();
    for (let previous; previous !== stateOf(scope.objects()); ) {
      previous = stateOf(scope.objects());
      for (const kind of RECONCILED) await reconcile(kind, isBehind);
    }
    const source = scope
      .objects()
      .find((object) => object.kind === "GitRepository" && !isSuspended(object) && isBehind(object));
    if (source) throw new Error(`the commit was not seen: ${troubleOf(source)}`);
  },

  /** source-controller rebuilds a chart whenever a source of that name changes, in any namespace. */
  async leave({ cluster, scope }) {
    for (const chart of scope.objects().filter(({ kind }) => kind === "HelmChart"))
      await cluster.patch(chart, { spec: { sourceRef: { name: "none" }, suspend: true } });
  },

  troubleIn(objects) {
    const failing = objects.filter(
      (object) => RECONCILED.includes(object.kind) && !isSuspended(object) && !isReady(object),
    );
    return failing.map(troubleOf).join("; ");
  },
};

export const fluxOperator = {
  ...flux,
  needs: [...flux.needs, "bin/flux-operator", "data/flux"],

  /** The operator looks for its FluxInstance in one namespace, so a scenario that has one plays alone. */
  async start(context) {
    const { servers, lab, scenarios } = context;
    await flux.start(context);
    const options = { "storage-path": join(lab, "data"), "web-server-port": 0, "enable-leader-election": false };
    const environment = { RUNTIME_NAMESPACE: `${scenarios[0].id}-flux`, GODEBUG: "fips140=on" };
    await startController(servers, "flux-operator", options, environment);
  },
};

function startController(servers, name, options = {}, environment = {}) {
  // Only `sync` retries a dependency, so that a scenario which has ended costs nothing.
  const common = { "metrics-addr": 0, "health-addr": 0, concurrent: 8, "requeue-dependency": "24h" };
  servers.start(name, { ...common, ...options }, { environment });
  return servers.logged(name, "Starting workers");
}

const readiness = ({ status }) => status?.conditions?.find(({ type }) => type === "Ready");
const isReady = (object) => readiness(object)?.status === "True";
const revisionOf = ({ status }) => status?.artifact?.revision ?? status?.lastAppliedRevision;
const troubleOf = (object) => `${object.kind}/${object.metadata.name}: ${readiness(object)?.message}`;

function isSuspended({ metadata, spec }) {
  return spec.suspend || metadata.annotations?.["fluxcd.controlplane.io/reconcile"] === "disabled";
}

/** What a controller is doing to an object, or is sure to do next. */
function activityOf(object, live) {
  const { kind, metadata, spec, status } = object;
  if (!RECONCILED.includes(kind)) return undefined;
  const name = `${kind}/${metadata.name}`;
  if (!metadata.finalizers?.length) return `${name} has not been seen`;
  if (isSuspended(object)) return undefined;
  if ((readiness(object)?.status ?? "Unknown") === "Unknown") return `${name} is reconciling`;
  const requested = metadata.annotations?.[REQUESTED];
  if (requested && requested !== status.lastHandledReconcileAt) return `${name} has not answered a request`;
  const source =
    kind === "Kustomization" &&
    live.find((other) => other.kind === "GitRepository" && other.metadata.name === spec.sourceRef.name);
  const offered = source && revisionOf(source);
  if (offered && readiness(object).message.startsWith("Source artifact not found"))
    return `${name} has not seen its source`;
  if (!isReady(object)) return undefined;
  // A condition that is written after a concurrent update gets that update's generation, so the status is asked first.
  const observed = status.observedGeneration ?? readiness(object).observedGeneration;
  if (observed !== metadata.generation) return `${name} has not seen its new spec`;
  if (offered && offered !== revisionOf(object)) return `${name} has not seen the new revision`;
}

function stateOf(objects) {
  const summary = (object) => [object.metadata.uid, object.metadata.generation, isReady(object), revisionOf(object)];
  return JSON.stringify(objects.map(summary));
}
