import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGES = [
  "argocd-cli=3.4.3",
  "kubernetes-server=1.34.3",
  "etcd=3.4.16",
  "redis-server=8.8.0",
  "kustomize=5.8.1",
  "kubernetes-helm=4.2.0",
  "helmfile=1.5.2",
];
const KUBERNETES = ["bin/etcd", "bin/kube-apiserver", "bin/kube-controller-manager"];

/** The directory that holds the programs: GITOPS_LINT_LAB, else a conda-forge install that is made once. */
export function findLab(project) {
  if (process.env.GITOPS_LINT_LAB) return resolve(process.env.GITOPS_LINT_LAB);
  const prefix = join(project, ".tools/conformance");
  if (existsSync(join(prefix, "bin/helmfile"))) return prefix;
  try {
    const options = ["--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
    execFileSync("micromamba", ["create", ...options, ...PACKAGES], { stdio: "inherit" });
  } catch (error) {
    console.error(`micromamba could not install the programs (${error.message}). Install it, or set GITOPS_LINT_LAB.`);
    process.exit(2);
  }
  return prefix;
}

export function missingFrom(lab, needs) {
  return [...KUBERNETES, ...needs].filter((path) => !existsSync(join(lab, path)));
}
