import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { kubernetesActivity, startControllerManager } from "../lab/kubernetes.mjs";

export const helmfile = {
  needs: ["bin/helmfile", "bin/helm"],

  start: ({ servers }) => startControllerManager(servers),

  async sync({ scenario, repository, cluster, scope }) {
    await promisify(execFile)("helmfile", ["sync", "--skip-deps"], { cwd: repository.directory });
    // Once this write is seen, so are all of Helm's.
    await cluster.annotate(
      { apiVersion: "v1", kind: "Namespace", metadata: { name: scenario.id } },
      { synced: crypto.randomUUID() },
    );
    await scope.waitUntilClear(kubernetesActivity);
  },

  // A sync that fails has already thrown.
  troubleIn: () => "",
};
