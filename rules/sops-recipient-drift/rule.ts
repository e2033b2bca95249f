import { creationRulesFor, defineRule, type KeyGroups, listed, readValues, sopsFiles } from "../../src/api/index.js";

export default defineRule({
  id: "sops-recipient-drift",
  severity: "warning",
  summary: "A file is encrypted to other keys than its creation rule names.",
  *check({ graph: { tree } }) {
    for (const file of sopsFiles(tree)) {
      const rules = creationRulesFor(tree, file);
      const [rule] = rules;
      // With a rule that names no key, they come from flags or the environment.
      if (!rule || rules.some(({ recipients }) => recipients.length === 0)) continue;
      const sops = readValues(tree, file).find(
        ({ sops }) => sops?.recipients.length && !rules.some(({ recipients }) => same(recipients, sops.recipients)),
      )?.sops;
      if (!sops) continue;
      const extra = lacking(rule.recipients, sops.recipients);
      const missing = lacking(sops.recipients, rule.recipients);
      yield {
        message: `${file} is not encrypted to the keys that ${rule.place.file} names: ${consequence(extra, missing)}.`,
        remedy:
          extra.length > 0
            ? `Once the controller has one of the rule's keys, run \`sops updatekeys ${file}\`, then \`sops rotate -i\` on it, so that a removed key cannot read later values.`
            : `Run \`sops updatekeys ${file}\`.`,
        at: sops.place,
        label: "recipients as last encrypted",
        related: [{ at: rule.place, label: "its creation rule" }],
        subjects: [file],
      };
    }
  },
});

function same(a: KeyGroups, b: KeyGroups): boolean {
  return a.join(";") === b.join(";");
}

/** The keys of `others` that `groups` lacks. */
function lacking(groups: KeyGroups, others: KeyGroups): string[] {
  const keys = new Set(groups.flat());
  return others.flat().filter((key) => !keys.has(key));
}

function consequence(extra: readonly string[], missing: readonly string[]): string {
  const effects = [
    ...(missing.length > 0 ? [`${listed(missing.map(short))} cannot decrypt it`] : []),
    ...(extra.length > 0 ? [`${listed(extra.map(short))}, which the rule does not name, can decrypt it`] : []),
  ];
  return effects.join(", and ") || "they are grouped differently, so another combination of them is needed";
}

function short(key: string): string {
  return key.length > 40 ? `${key.slice(0, 16)}…${key.slice(-12)}` : key;
}
