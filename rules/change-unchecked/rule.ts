import {
  type BlindSpot,
  defineRule,
  groupBy,
  isInside,
  listed,
  type Owner,
  type Plan,
  placeKey,
  type Report,
  remember,
  textOf,
} from "../../src/api/index.js";
import { unreadRemovals } from "./removals.js";
import { unseenSwitches } from "./switches.js";

const MANIFEST = /\.(?:ya?ml|json|tpl|gotmpl|jsonnet|libsonnet|cue)$/;
const COMMENT_OR_VERSION = /^[ \t]*(?:#.*)?\r?\n|(?<![ \t])[ \t]+#.*|\b(?:v?\d+(?:\.\d+)+[\w.+-]*|[0-9a-f]{7,})\b/gm;

/** Only versions, digests or comments differ, which is no more a risk here than in a remote chart. */
function isBump({ base, head }: Plan, file: string): boolean {
  const [old, next] = [base, head].map(({ tree }) => textOf(tree, file).replaceAll(COMMENT_OR_VERSION, ""));
  return old === next;
}

function* behindUnknowns(plan: Plan): Iterable<Report> {
  const readers = plan.head.owners
    .filter(({ key }) => plan.base.owner(key))
    .flatMap((owner) =>
      owner.unknowns
        .filter(({ paths, reason }) => paths && reason !== "pinned-source")
        .map((unknown) => ({ owner, unknown })),
    );
  // A program in a template reads files of any type, and is one itself.
  const named = new Set(readers.flatMap(({ unknown }) => (unknown.reason === "template" && unknown.paths) || []));
  const counts = (file: string): boolean => (MANIFEST.test(file) || named.has(file)) && !isBump(plan, file);
  const changed = readers.length > 0 ? plan.changedFiles.filter(counts) : [];
  const everyone = [...plan.head.owners, ...plan.base.owners];
  const rendered = new Map<Owner, Set<string>>();
  const filesRenderedBy = (owner: Owner): Set<string> =>
    remember(rendered, owner, () => new Set(owner.inputs.flatMap(({ file, role }) => (role === "other" ? [] : file))));
  const told = new Set<string>();
  for (const group of groupBy(readers, ({ unknown }) => placeKey(unknown.place)).values()) {
    const hits = group.flatMap(({ owner, unknown }) => {
      // An unresolved path covers a whole directory, in which other owners speak for their own files.
      const speakers = unknown.reason === "unresolved-path" ? everyone : [owner, plan.base.owner(owner.key)];
      const isRendered = (file: string): boolean => speakers.some((side) => side && filesRenderedBy(side).has(file));
      const files = changed.filter(
        (file) => unknown.paths?.some((path) => isInside(file, path)) && !told.has(file) && !isRendered(file),
      );
      return files.length > 0 ? [{ owner, unknown, files }] : [];
    });
    const [first] = hits;
    if (!first) continue;
    const files = hits.flatMap((hit) => hit.files);
    for (const file of files) told.add(file);
    yield {
      message: `The plan cannot say what the change to ${listed(files)} deletes: ${first.owner.name} reads that through ${first.unknown.reference}, which is not rendered.`,
      label: "not rendered",
      remedy: first.unknown.hint ?? "Render both revisions with its own tool, and compare the objects.",
      at: first.unknown.place,
      subjects: hits.map(({ owner }) => owner),
    };
  }
}

const BLIND_SPOTS: Readonly<Record<BlindSpot["reason"], Pick<Report, "message" | "remedy">>> = {
  inventory: {
    message: "builds again, but built at no earlier revision in reach, so the plan cannot say what it now prunes.",
    remedy:
      "Compare its inventory on the cluster with `gitops-lint render --owner`. In a shallow clone, fetch more history.",
  },
  root: {
    message:
      "leaves git, and nothing in the repository applies it. If something outside prunes it, it takes its objects along.",
    remedy: "Name what applies it under `roots` in .gitops-lint.yaml, so that the plan can follow.",
  },
  namesake: {
    message:
      "is a new root, and another of that name leaves git. If they are for one cluster, it prunes what only the old one applied.",
    remedy: "To rename a cluster's directories, do so in a change that removes no object.",
  },
};

function describe({ reason, owner, place }: BlindSpot): Report {
  const { message, remedy } = BLIND_SPOTS[reason];
  return { message: `${owner.name} ${message}`, remedy, at: place, subjects: [owner], key: owner.name };
}

export default defineRule({
  id: "change-unchecked",
  severity: "warning",
  summary: "The change touches manifests that only an unknown deploys, so the plan cannot speak for them.",
  scope: "change",
  check: ({ plan }) => [
    ...behindUnknowns(plan),
    ...unreadRemovals(plan),
    ...unseenSwitches(plan),
    ...plan.blindSpots.map(describe),
  ],
});
