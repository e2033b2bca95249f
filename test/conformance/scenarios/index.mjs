import { createHash } from "node:crypto";
import applications from "./argocd/applications.mjs";
import { underRoot } from "./argocd/manifests.mjs";
import argocdPruning from "./argocd/pruning.mjs";
import rendering from "./argocd/rendering.mjs";
import sets from "./argocd/sets.mjs";
import footguns from "./flux/footguns.mjs";
import force from "./flux/force.mjs";
import kustomizations from "./flux/kustomizations.mjs";
import { bootstrapped } from "./flux/manifests.mjs";
import operator from "./flux/operator.mjs";
import fluxPruning from "./flux/pruning.mjs";
import recipes from "./flux/recipes.mjs";
import releases from "./flux/releases.mjs";
import helmfile from "./helmfile.mjs";
import { argocdMigrations, fluxMigrations } from "./migrations.mjs";
import { ARGOCD, FLUX } from "./random/dialects.mjs";
import { randomScenario } from "./random/repository.mjs";
import updates from "./updates/index.mjs";

const seeds = (count) => Array.from({ length: count }, (_, index) => index + 1);

const GROUPS = {
  "api-server": updates,
  flux: [...fluxPruning, ...kustomizations, ...force, ...footguns, ...recipes].map(bootstrapped),
  "helm-controller": releases.map(bootstrapped),
  operator: operator.map((scenario) => bootstrapped({ ...scenario, engine: "Flux Operator" })),
  argocd: [...argocdPruning, ...applications, ...sets, ...rendering].map(underRoot),
  helmfile,
  migrations: [...fluxMigrations.map(bootstrapped), ...argocdMigrations.map(underRoot)],
  "random-flux": seeds(300).map((seed) => bootstrapped(randomScenario(seed, FLUX))),
  "random-argocd": seeds(200).map((seed) => underRoot(randomScenario(seed, ARGOCD))),
};

/**
 * A scenario has a `name`, an `engine`, the files of its first commit in `before`, and those that each later commit
 * writes, or removes with null, in `changes`. With a `migration`, those commits are what `migrate` makes of its
 * `change` or `rule`. Its `byHand` objects are created before the first sync. One that is
 * `alone` gets a cluster to itself. Its id is a hash of all that is played.
 */
export const SCENARIOS = Object.entries(GROUPS).flatMap(([group, scenarios]) =>
  scenarios.map(({ name, outcome, ...played }) => ({
    ...played,
    name: `${group}: ${name}`,
    outcome,
    id: `s${createHash("sha256").update(JSON.stringify(played)).digest("hex").slice(0, 10)}`,
  })),
);
