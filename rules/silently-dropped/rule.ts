import { type Dropped, defineRule, groupBy, isStuck, listed, placeKey } from "../../src/api/index.js";

export default defineRule({
  id: "silently-dropped",
  severity: "error",
  summary: "The controller leaves objects out of a build with no error, and prunes them if it applied them before.",
  *check({ graph }) {
    const losses = graph.owners.flatMap((owner) => owner.dropped.map((dropped) => ({ owner, dropped })));
    for (const group of groupBy(losses, ({ dropped }) => placeKey(dropped.place)).values()) {
      const owners = [...new Set(group.map(({ owner }) => owner))];
      const { what, label, remedy } = describe(group[0].dropped);
      const prunes = owners.some((owner) => owner.policy.prune === "automatic" && !isStuck(owner));
      const names = listed(owners.map(({ name }) => name));
      const effect =
        group[0].dropped.cause === "no-api-version"
          ? `\`flux build\` leaves it out with no error, but on the cluster ${names} stops at it and applies nothing`
          : `It is left out of ${names} with no error${prunes ? ", and what it used to apply is pruned" : ""}`;
      yield {
        severity: owners.every(({ assumed }) => assumed) ? "warning" : "error",
        message: `${what}. ${effect}.`,
        remedy,
        at: group[0].dropped.place,
        label,
        group: group[0].dropped.cause,
        subjects: [...owners, `${group[0].dropped.cause} ${group[0].dropped.name}`],
      };
    }
  },
});

function describe({ cause, name, suggestion }: Dropped): { what: string; label: string; remedy: string } {
  switch (cause) {
    case "repeated-key":
      return {
        what: `\`${name}\` is repeated, and its earlier value is never read`,
        label: "only the last one counts",
        remedy: `Merge the values under one \`${name}\` key.`,
      };
    case "unknown-key":
      return {
        what: `\`${name}\` is no key of a kustomization, so what is under it is never read`,
        label: "ignored",
        remedy: suggestion ? `Spell it \`${suggestion}\`.` : "Correct the key, or remove it.",
      };
    case "no-api-version":
      return {
        what: `${name} has no \`apiVersion\``,
        label: "not applied",
        remedy: "Give it an `apiVersion`, in exactly that spelling.",
      };
    case "extension":
      return {
        what: `${name} holds a manifest, but the scan skips files with that extension`,
        label: "never read",
        remedy: "Rename it to end in `.yaml`, or list the directory's files in a kustomization.",
      };
    case "symlink":
      return {
        what: `${name} is a symlink, which the controller does not follow`,
        label: "never read",
        remedy: "Remove the link, and name its target by a relative path in a kustomization.",
      };
    case "broken-file":
      return {
        what: `${name} cannot be read as manifests, so the whole file is skipped`,
        label: "the file is skipped",
        remedy: "Mend it: it must be valid YAML, and each document needs `apiVersion`, `kind` and `metadata`.",
      };
    case "document-end":
      return {
        what: "What follows `...` is never read",
        label: "reading stops here",
        remedy: "Start the next document with `---`.",
      };
    case "encoding":
      return {
        what: `${name} is not UTF-8, so not all of it is read`,
        label: "not UTF-8",
        remedy: "Save the file as UTF-8.",
      };
  }
}
