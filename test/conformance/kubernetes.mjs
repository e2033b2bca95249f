import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { API_SERVER, Cluster } from "./cluster.mjs";

const ETCD = "http://127.0.0.1:2379";

/** Starts etcd and the API server with fresh keys, and writes `kubeconfig` in the working directory. */
export async function startApiServer(servers, work) {
  const token = randomUUID();
  const authority = join(work, "certs/apiserver.crt");
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  writeFileSync(join(work, "accounts.key"), privateKey.export({ type: "pkcs1", format: "pem" }));
  writeFileSync(join(work, "tokens.csv"), `${token},admin,1,system:masters\n`);
  writeFileSync(join(work, "kubeconfig"), JSON.stringify(kubeconfig(authority, token)));

  servers.start("etcd", {
    "data-dir": "etcd",
    "listen-client-urls": ETCD,
    "advertise-client-urls": ETCD,
    "listen-peer-urls": "http://127.0.0.1:2380",
  });
  await servers.listening(2379);
  servers.start("kube-apiserver", {
    "etcd-servers": ETCD,
    "cert-dir": "certs",
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "secure-port": 6443,
    "endpoint-reconciler-type": "none",
    "token-auth-file": "tokens.csv",
    "authorization-mode": "RBAC",
    "service-account-key-file": "accounts.key",
    "service-account-signing-key-file": "accounts.key",
    "service-account-issuer": API_SERVER,
    "service-cluster-ip-range": "10.96.0.0/16",
  });
  await servers.listening(6443);

  const cluster = new Cluster(readFileSync(authority), token);
  await servers.waitUntilClear(() =>
    cluster.call("GET", "/api/v1/namespaces/default").then(
      (found) => !found && "the API server has not made its namespaces",
      (error) => error.message,
    ),
  );
  return cluster;
}

/** Only the controllers that take part in a deletion. With no kubelet, no pod runs and claims stay Pending. */
export async function startControllerManager(servers) {
  servers.start("kube-controller-manager", {
    kubeconfig: "kubeconfig",
    "secure-port": 0,
    "leader-elect": false,
    controllers: "namespace,garbagecollector,pvc-protection",
    "kube-api-qps": 200,
    "kube-api-burst": 400,
  });
  await servers.logged("kube-controller-manager", "Proceeding to collect garbage");
}

function kubeconfig(authority, token) {
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "lab", cluster: { server: API_SERVER, "certificate-authority": authority } }],
    users: [{ name: "admin", user: { token } }],
    contexts: [{ name: "lab", context: { cluster: "lab", user: "admin", namespace: "argocd" } }],
    "current-context": "lab",
  };
}
