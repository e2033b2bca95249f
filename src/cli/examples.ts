/** The end of each `--help`. */
export const EXAMPLES = {
  program: `
Examples:
  gitops-lint                          check the repository that you are in
  gitops-lint --staged                 check what you are about to commit
  gitops-lint plan --base main         see what this branch will delete
  gitops-lint diff --base main         see what it changes in the rendered objects
  gitops-lint impact apps/shop         see what removing a directory would delete
  gitops-lint migrate --base main      split this branch into merges that lose nothing
  gitops-lint explain empty-path       read about a rule
  gitops-lint check --help             list the options of a check

Exit status: 0 nothing at or above --fail-on, 1 findings, 2 the run itself failed.`,
  check: `
Examples:
  gitops-lint clusters/prod                          only the findings in one directory
  gitops-lint --base main                            only what this branch adds
  gitops-lint --base auto --format github            annotate a pull request
  gitops-lint --format sarif --output lint.sarif     write a report for code scanning
  gitops-lint --diff                                 see what --fix would change`,
  plan: `
Examples:
  gitops-lint plan                                   uncommitted changes
  gitops-lint plan --base main                       this branch
  gitops-lint plan --head 1a2b3c4                    one commit, against its parent
  gitops-lint plan --allow-delete Namespace/legacy   with an intended deletion`,
  diff: `
Examples:
  gitops-lint diff                                   uncommitted changes
  gitops-lint diff --base main --fetch               this branch, with its remote charts
  gitops-lint diff --owner HelmRelease/shop/web      one release

Exit status: 0, or 2 if the run itself failed.`,
  impact: `
Examples:
  gitops-lint impact apps/shop/namespace.yaml
  gitops-lint impact apps/shop
  gitops-lint impact Kustomization/flux-system/apps`,
  migrate: `
Examples:
  gitops-lint migrate --base main                        see the merges that this branch needs
  gitops-lint migrate --base main --branch rename        write them as rename/1, rename/2 and so on
  gitops-lint migrate --rule flux-root-holds-workloads   move the workloads out of the root

Exit status: 0 there is a safe way, 1 there is none, 2 the run itself failed.`,
  graph: `
Examples:
  gitops-lint graph
  gitops-lint graph --format mermaid --output layout.mmd`,
  render: `
Examples:
  gitops-lint render apps/overlays/prod
  gitops-lint render --owner Kustomization/flux-system/apps
  gitops-lint render --owner '*' --format json`,
  fetch: `
Examples:
  gitops-lint fetch
  gitops-lint fetch --base main

Exit status: 0 all was fetched, 1 something was not, 2 the run itself failed.`,
  cache: `
Examples:
  gitops-lint cache dir
  gitops-lint cache clean`,
  explain: `
Example:
  gitops-lint explain change-deletes-namespace`,
  rules: `
Example:
  gitops-lint rules --format json`,
  init: `
Examples:
  gitops-lint init
  gitops-lint init --hook --workflow`,
};
