/** The API versions of some kinds, oldest first. `since` and `until` are the minors of Flux 2 that add and drop one. */
interface VersionHistory {
  readonly group: string;
  readonly kinds?: readonly string[];
  readonly versions: readonly ServedVersion[];
}

export interface ServedVersion {
  readonly name: string;
  readonly since?: number;
  readonly until?: number;
}

const BETA_1 = { name: "v1beta1", until: 7 };
const BETA_2 = { name: "v1beta2", until: 8 };
const LATE_BETA_2 = { name: "v1beta2", until: 9 };

const HISTORIES: readonly VersionHistory[] = [
  { group: "kustomize", versions: [BETA_1, BETA_2, { name: "v1", since: 0 }] },
  { group: "source", kinds: ["GitRepository"], versions: [BETA_1, BETA_2, { name: "v1", since: 0 }] },
  { group: "source", kinds: ["HelmRepository", "HelmChart"], versions: [BETA_1, BETA_2, { name: "v1", since: 3 }] },
  { group: "source", kinds: ["Bucket"], versions: [BETA_1, BETA_2, { name: "v1", since: 4 }] },
  { group: "source", kinds: ["OCIRepository"], versions: [BETA_2, { name: "v1", since: 6 }] },
  {
    group: "helm",
    versions: [
      { name: "v2beta1", until: 7 },
      { name: "v2beta2", since: 2, until: 8 },
      { name: "v2", since: 3 },
    ],
  },
  { group: "image", versions: [BETA_1, LATE_BETA_2, { name: "v1", since: 7 }] },
  { group: "notification", kinds: ["Receiver"], versions: [BETA_1, LATE_BETA_2, { name: "v1", since: 0 }] },
  {
    group: "notification",
    kinds: ["Alert", "Provider"],
    versions: [BETA_1, LATE_BETA_2, { name: "v1beta3", since: 2 }],
  },
];

export function versionsOf(group: string, kind: string): readonly ServedVersion[] {
  const history = HISTORIES.find(
    (known) => group === `${known.group}.toolkit.fluxcd.io` && (known.kinds?.includes(kind) ?? true),
  );
  return history?.versions ?? [];
}
