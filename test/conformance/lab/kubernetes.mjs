import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { API_SERVER, Cluster } from "./cluster.mjs";
import { Store } from "./store.mjs";
import { waitUntilClear } from "./wait.mjs";

const ETCD = "http://127.0.0.1:2379";

/** A cluster with no node, whose default storage class is `standard`. */
export async function startKubernetes(servers, work) {
  const cluster = await startApiServer(servers, work);
  for (const name of ["standard", "slow", "fast"]) {
    const annotations = { "storageclass.kubernetes.io/is-default-class": String(name === "standard") };
    const fields = { provisioner: "disks.example.com", allowVolumeExpansion: true };
    await cluster.create({
      apiVersion: "storage.k8s.io/v1",
      kind: "StorageClass",
      metadata: { name, annotations },
      ...fields,
    });
  }
  return cluster;
}

/** Starts etcd and the API server with fresh keys, and writes `kubeconfig` in the working directory. */
async function startApiServer(servers, work) {
  const token = randomUUID();
  const authority = join(work, "certs/apiserver.crt");
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  writeFileSync(join(work, "accounts.key"), privateKey.export({ type: "pkcs1", format: "pem" }));
  writeFileSync(join(work, "tokens.csv"), `${token},admin,1,system:masters\n`);
  writeFileSync(join(work, "kubeconfig"), JSON.stringify(kubeconfig(authority, token)));

  servers.start("etcd", {
    "data-dir": "etcd",
    "unsafe-no-fsync": true,
    "listen-client-urls": ETCD,
    "advertise-client-urls": ETCD,
    "listen-peer-urls": "http://127.0.0.1:2380",
  });
  await servers.listening(2379);
  const store = new Store();
  await store.watch(ETCD);
  servers.start("kube-apiserver", {
    "etcd-servers": ETCD,
    "storage-media-type": "application/json",
    "disable-admission-plugins": "ServiceAccount",
    "enable-priority-and-fairness": false,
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

  const cluster = new Cluster(readFileSync(authority), token, store);
  await waitUntilClear(() =>
    cluster.call("GET", "/api/v1/namespaces/default/services/kubernetes").then(
      (found) => !found && "the API server has not made its own objects",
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
    controllers: "namespace,garbagecollector,pvc-protection,pv-protection,statefulset",
    "kube-api-qps": 200,
    "kube-api-burst": 400,
  });
  await servers.logged("kube-controller-manager", "Proceeding to collect garbage");
}

/** What Kubernetes has yet to finish among these objects, if anything. */
export function kubernetesActivity(objects) {
  const uids = new Set(objects.map(({ metadata }) => metadata.uid));
  for (const { kind, metadata, spec, status } of objects) {
    const name = `${kind}/${metadata.name}`;
    if (metadata.deletionTimestamp) return `${name} is being deleted`;
    if (metadata.ownerReferences?.some(({ controller, uid }) => controller && !uids.has(uid)))
      return `${name} awaits the garbage collector`;
    if (kind !== "StatefulSet") continue;
    if (status.observedGeneration !== metadata.generation || status.replicas !== spec.replicas)
      return `${name} is scaling`;
  }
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
