// Started by run.mjs, inside the namespaces that it makes.
import { execFileSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { installArgocd, startArgocd } from "./argocd.mjs";
import { disagreements } from "./judge.mjs";
import { startApiServer, startControllerManager } from "./kubernetes.mjs";
import { play } from "./play.mjs";
import applications from "./scenarios/applications.mjs";
import pruning from "./scenarios/pruning.mjs";
import sets from "./scenarios/sets.mjs";
import { Servers } from "./servers.mjs";

const AT_ONCE = 8;

const [programs, work, ...words] = process.argv.slice(2);
const scenarios = [...pruning, ...applications, ...sets]
  .map((scenario, index) => ({ ...scenario, id: `scenario${String(index + 1).padStart(2, "0")}` }))
  .filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
if (scenarios.length === 0) throw new Error(`No scenario's name holds ${words.join(" or ")}.`);

// The first process of a namespace gets only the signals that it handles.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

// Nothing of the user's, such as a kubeconfig or git hooks, may reach the servers, git or the plan.
const path = [programs, process.env.PATH, "/usr/sbin", "/sbin"].join(delimiter);
process.env = { PATH: path, HOME: work, TMPDIR: work, KUBECONFIG: join(work, "kubeconfig") };

async function passes(scenario, lab) {
  const { problems, vanished } = await play(scenario, scenario.id, lab).then(
    (result) => ({ ...result, problems: disagreements(scenario.outcome, result) }),
    (error) => ({ problems: [error.message] }),
  );
  const note = problems.length === 0 ? `${vanished.length} vanished` : scenario.id;
  console.log([`${problems.length === 0 ? "ok  " : "FAIL"} ${scenario.name} (${note})`, ...problems].join("\n       "));
  return problems.length === 0;
}

const servers = new Servers(work, process.env);
try {
  execFileSync("ip", ["link", "set", "lo", "up"]);
  const cluster = await startApiServer(servers, work);
  await installArgocd(servers, cluster);
  await Promise.all([startControllerManager(servers), startArgocd(servers, work)]);

  const queue = scenarios.values();
  let passed = 0;
  const worker = async () => {
    for (const scenario of queue) if (await passes(scenario, { cluster, servers, work })) passed += 1;
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));

  const [argocd] = /v[\d.]+/.exec(execFileSync("argocd", ["version", "--client", "--short"], { encoding: "utf8" }));
  const [kubernetes] = /v[\d.]+/.exec((await cluster.call("GET", "/version")).gitVersion);
  console.log(`${passed} of ${scenarios.length} scenarios agree with Argo CD ${argocd} on Kubernetes ${kubernetes}`);
  process.exitCode = passed === scenarios.length ? 0 : 1;
} finally {
  await servers.stop();
}
