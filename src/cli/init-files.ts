/** It changes nothing until a line is uncommented. */
export const STARTER_CONFIG = `# gitops-lint's settings. Every key is optional: uncomment what you need.

# A severity for a rule: error, warning, info or "off". \`gitops-lint rules\` lists them.
# rules:
#   unreferenced-manifest: "off"

# Findings to hide. Their files stay in the graph.
# ignore:
#   - paths: ["legacy/**"]
#     rules: [plaintext-secret]
#     reason: test data

# Sources that are this repository under another URL, with the directory that is their top.
# sources:
#   - url: oci://registry.example.com/fleet
#     path: kubernetes

# Roots that are declared outside the repository, as by Terraform.
# roots:
#   - name: prod
#     engine: flux
#     path: clusters/prod
#     prune: true

# Hosts that a change may fetch from, beyond those that the repository already names.
# fetch:
#   allow: [charts.example.com]

# More kinds whose deletion loses data.
# dataKinds: [example.com/Database]
`;

/** It runs once the message is written, so that an `Allow-Delete:` line in it counts. */
export function starterHook(root: string): string {
  return `default_install_hook_types: [pre-commit, commit-msg]
repos:
  - repo: local
    hooks:
      - id: gitops-lint
        name: gitops-lint
        entry: ${JSON.stringify(`gitops-lint ${root === "." ? "" : `--root ${shellWord(root)} `}--fetch --staged --message-file`)}
        language: system
        stages: [commit-msg]
        always_run: true
        verbose: true
`;
}

export function starterWorkflow(root: string, action: string): string {
  const isLocal = action.startsWith("./");
  return `name: gitops-lint
on:
  pull_request:
  merge_group:
permissions:
  contents: read
jobs:
  gitops-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
${isLocal ? "        with:\n          submodules: true\n" : ""}      - uses: ${action}
${root === "." ? "" : `        with:\n          path: ${JSON.stringify(root)}\n`}`;
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
