const EXAMPLES: readonly (readonly [key: string, text: string])[] = [
  [
    "rules",
    `# A severity for a rule: error, warning, info or "off". \`gitops-lint rules\` lists them.
# rules:
#   unreferenced-manifest: "off"
`,
  ],
  [
    "ignore",
    `# Findings to hide. Their files stay in the graph.
# ignore:
#   - paths: ["legacy/**"]
#     rules: [plaintext-secret]
#     reason: test data
`,
  ],
  [
    "sources",
    `# Sources that are this repository under another URL, with the directory that is their top.
# sources:
#   - url: oci://registry.example.com/fleet
#     path: kubernetes
`,
  ],
  [
    "roots",
    `# Roots that are declared outside the repository, as by Terraform.
# roots:
#   - name: prod
#     engine: flux
#     path: clusters/prod
#     prune: true
`,
  ],
  [
    "fetch",
    `# Hosts that a change may fetch from, beyond those that the repository already names.
# fetch:
#   allow: [charts.example.com]
`,
  ],
  [
    "dataKinds",
    `# Objects whose deletion is an error until an Allow-Delete: line names them exactly.
# protect: [PersistentVolumeClaim/billing/*]

# More kinds whose deletion loses data.
# dataKinds: [example.com/Database]
`,
  ],
];

/** What was found in the repository, then an example of each other key, which changes nothing until it is uncommented. */
export function starterConfig(proposals: ReadonlyMap<string, string>): string {
  const examples = EXAMPLES.flatMap(([key, text]) => (proposals.has(key) ? [] : [text]));
  return [
    "# gitops-lint's settings. Every key is optional: uncomment what you need.\n",
    ...proposals.values(),
    ...examples,
  ].join("\n");
}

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
    types: [opened, synchronize, reopened, edited]
  merge_group:
permissions:
  contents: read
  pull-requests: write
jobs:
  gitops-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
${isLocal ? "        with:\n          submodules: true\n" : ""}      - uses: ${action}
        with:
          comment: true
${root === "." ? "" : `          path: ${JSON.stringify(root)}\n`}`;
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
