import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { definition } from "./manifests.mjs";

const REDIS = "127.0.0.1:6379";
const REPO_SERVER = "127.0.0.1:8081";

/** What Argo CD needs on the cluster before it starts. */
export async function installArgocd(servers, cluster) {
  const metadata = (name) => ({ name, namespace: "argocd", labels: { "app.kubernetes.io/part-of": "argocd" } });
  await cluster.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: "argocd" } });
  await cluster.create(definition("argoproj.io", "Application"));
  await cluster.create(definition("argoproj.io", "AppProject"));
  await cluster.create(definition("argoproj.io", "ApplicationSet", { subresources: { status: {} } }));
  await servers.waitUntilClear(async () => {
    const served = await cluster.call("GET", "/apis/argoproj.io/v1alpha1");
    return !(served?.resources.length >= 4) && "Argo CD's kinds are not served";
  });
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

export async function startArgocd(servers, work) {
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
