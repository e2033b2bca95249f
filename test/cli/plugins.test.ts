import { cpSync, existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { directoryWith, repositoryWith } from "../support/checkout.js";
import { DROP_CLAIM, FLEET, found, refusal } from "./fleet.js";

const CONFIG = { ".gitops-lint.yaml": "plugins: [./rule.mjs]\n" };
const rule = (fields) => `export default { id: "ours", severity: "error", summary: "Ours.", ${fields} };`;

function example() {
  const directory = directoryWith();
  cpSync("examples/plugin", directory.directory, { recursive: true });
  return directory;
}

describe("a plugin", () => {
  it("imports the package that runs it, though none is installed beside it", () => {
    expect(found(example().report(["--plugins"]))).toEqual(["namespace-without-team namespaces/search.yaml"]);
  });

  // The second is written for version 0.1.0, and must run unchanged whatever the manual becomes.
  it.each([
    ["the manual writes it", /```js\n(.+?)```/s.exec(readFileSync("docs/plugins.md", "utf8"))[1]],
    [
      "the first release's manual taught",
      `import { defineRule, hidesObjects, idText, isNamespace, labelOf, placeOf } from "gitops-lint";
      export default defineRule({
        id: "namespace-without-team", severity: "error", summary: "A Namespace has no team.",
        *check({ graph }) {
          for (const owner of graph.owners.filter(({ unknowns }) => !unknowns.some(hidesObjects))) {
            for (const object of owner.objects) {
              if (!isNamespace(object.id) || labelOf(object.manifest, "team")) continue;
              const at = placeOf(object, "metadata", "name");
              yield { message: idText(object.id), remedy: "Add it.", at, subjects: [object] };
            }
          }
        },
      });`,
    ],
  ])("runs as %s", (_, text) => {
    const directory = example().write({
      "lint/namespace-without-team.mjs": text,
      "namespaces/shop.yaml": {
        apiVersion: "v1",
        kind: "Namespace",
        metadata: { name: "shop", labels: { team: "a" } },
      },
    });
    expect(found(directory.report(["--plugins", "--rule", "namespace-without-team"]))).toEqual([
      "namespace-without-team namespaces/search.yaml",
    ]);
  });

  it("does not load without --plugins, and the report says so", () => {
    const directory = example().write({
      "lint/namespace-without-team.mjs": 'import fs from "node:fs"; fs.writeFileSync("ran", "");',
    });
    expect(directory.report()).toMatchObject({ status: 0, notes: [expect.stringContaining("Skipped 1 plugin")] });
    expect(existsSync(directory.path("ran"))).toBe(false);
    expect(refusal(directory.run(["--rule", "namespace-without-team"]))).toMatch(/add --plugins/);
  });

  it("gets the plan", () => {
    const check = `scope: "change", check: ({ plan }) => plan.changes.map((change) =>
      ({ message: change.id.name, remedy: "Ask first.", at: change.place, subjects: [change.before] }))`;
    const repository = repositoryWith({ ...FLEET, ...CONFIG, "rule.mjs": rule(check) }).write(DROP_CLAIM);
    const { findings } = repository.report(["plan", "--plugins", "--rule", "ours"]);
    expect(findings).toMatchObject([{ rule: "ours", message: "data" }]);
  });

  it.each([
    [null, ".gitops-lint.yaml:1:11: plugins[0] names ./rule.mjs, which does not exist."],
    ['throw new Error("no\\nmore")', "The plugin ./rule.mjs failed to load: no"],
    [
      "export const rule = 1;",
      "The plugin ./rule.mjs must export by default a rule from defineRule, or a list of them.",
    ],
    [rule('id: "empty-path", check: () => []'), "The plugin ./rule.mjs defines empty-path, which is already a rule."],
    [rule('*check() { throw new Error("no"); }'), "The plugin ./rule.mjs failed in its rule ours: no"],
    [rule('check: () => [{ message: "Only this." }]'), expect.stringContaining("a report needs message, remedy, at")],
    [rule("async check() {}"), expect.stringContaining("The plugin ./rule.mjs failed in its rule ours")],
  ])("is named when it is %j", (text, sentence) => {
    expect(refusal(directoryWith({ ...CONFIG, "rule.mjs": text }).run(["--plugins"]))).toEqual(sentence);
  });
});
