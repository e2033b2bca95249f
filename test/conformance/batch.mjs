// Plays a batch of scenarios on one cluster. It is started by run.mjs, inside the namespaces that it makes.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ENGINES } from "./controllers/index.mjs";
import { serveRepositories } from "./lab/git-server.mjs";
import { startKubernetes } from "./lab/kubernetes.mjs";
import { Servers } from "./lab/servers.mjs";
import { play } from "./play.mjs";
import { Records } from "./records.mjs";

const AT_ONCE = 12;

const [work] = process.argv.slice(2);
const batch = JSON.parse(readFileSync(join(work, "batch.json"), "utf8"));
const engine = ENGINES[batch.engine];
const records = new Records(batch.records);

// The first process of a namespace gets only the signals that it handles.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

// Nothing of the user's, such as a kubeconfig or git hooks, may reach the servers or git.
const path = [join(batch.lab, "bin"), process.env.PATH, "/usr/sbin", "/sbin"].join(delimiter);
process.env = { PATH: path, HOME: work, TMPDIR: work, KUBECONFIG: join(work, "kubeconfig"), GOGC: "400" };

execFileSync("ip", ["link", "set", "lo", "up"]);
await serveRepositories(batch.records);
const servers = new Servers(work, process.env);
const cluster = await startKubernetes(servers, work);
await engine.start({ servers, cluster, work, lab: batch.lab, scenarios: batch.scenarios });

const queue = batch.scenarios.values();
async function worker() {
  for (const scenario of queue) {
    try {
      records.write(scenario, await play(scenario, engine, cluster, records.repositoryOf(scenario)));
    } catch (error) {
      console.error(`Could not play "${scenario.name}" (${scenario.id}): ${error.message}`);
      process.exitCode = 1;
    }
  }
}
await Promise.all(Array.from({ length: AT_ONCE }, worker));

// The kernel ends the servers along with this process.
process.exit();
