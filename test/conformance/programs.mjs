import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGES = [
  "argocd-cli=3.4.3",
  "kubernetes-server=1.34.3",
  "etcd=3.4.16",
  "redis-server=8.8.0",
  "kustomize=5.8.1",
];
const PROGRAMS = ["argocd", "kube-apiserver", "kube-controller-manager", "etcd", "redis-server", "kustomize"];

/** The directory that holds the programs: the one under GITOPS_LINT_LAB, else a conda-forge install made once. */
export function installPrograms(project) {
  const given = process.env.GITOPS_LINT_LAB;
  const prefix = given ? resolve(given) : join(project, ".tools/conformance");
  const bin = join(prefix, "bin");
  const missing = PROGRAMS.filter((program) => !existsSync(join(bin, program)));
  if (missing.length === 0) return bin;
  if (given) fail(`GITOPS_LINT_LAB is set, but ${bin} lacks ${missing.join(", ")}.`);
  try {
    const options = ["--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
    execFileSync("micromamba", ["create", ...options, ...PACKAGES], { stdio: "inherit" });
  } catch (error) {
    fail(`The programs could not be installed with micromamba (${error.message}). Install it, or set GITOPS_LINT_LAB.`);
  }
  return bin;
}

function fail(message) {
  console.error(message);
  process.exit(2);
}
