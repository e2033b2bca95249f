import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";
import { describe, expect, it } from "vitest";
import * as library from "../src/index.js";
import { buildGraph, lint, plan, RunError } from "../src/index.js";
import { BROKEN_OWNER, CLAIM_DELETED, DROP_CLAIM, FLEET, found } from "./cli/fleet.js";
import { directoryWith, repositoryWith } from "./support/checkout.js";
import { entriesOf } from "./support/repository.js";

describe("the library", () => {
  it("lints", async () => {
    const { directory } = directoryWith({ ...FLEET, ...BROKEN_OWNER });
    expect(found(await lint({ directory }))).toEqual(["missing-path clusters/prod/jobs.yaml"]);
  });

  it("plans", async () => {
    const { directory } = repositoryWith(FLEET).write(DROP_CLAIM);
    expect(entriesOf(await plan({ directory }))).toEqual(CLAIM_DELETED);
  });

  it("builds the graph", () => {
    const { owners } = buildGraph({ directory: directoryWith(FLEET).directory });
    expect(owners.map(({ id }) => id.name)).toEqual(["flux-system", "apps"]);
  });

  it("gives each of its exports by name once it is bundled", () => {
    const url = JSON.stringify(pathToFileURL("dist/index.js"));
    const script = `console.log(Object.entries(await import(${url})).flatMap(([name, it]) => it ? name : []).join())`;
    const { stdout } = directoryWith().spawn(process.execPath, ["--input-type=module", "--eval", script]);
    expect(stdout.trim().split(",")).toEqual(expect.arrayContaining(Object.keys(library)));
  });

  it("works when a program bundles it into an ES module", async () => {
    const checkout = directoryWith(FLEET);
    const file = join(checkout.directory, "bundle.mjs");
    await build({ input: "dist/index.js", platform: "neutral", logLevel: "silent", output: { file } });
    const script = `import it from "./bundle.mjs"; console.log((await it.lint()).coverage.owners)`;
    expect(checkout.spawn(process.execPath, ["--input-type=module", "--eval", script]).stdout.trim()).toBe("2");
  });

  it("passes over options that are not its own", async () => {
    const { directory } = repositoryWith(FLEET).write(DROP_CLAIM);
    expect(entriesOf(await plan({ directory, repository: "acme/fleet" }))).toEqual(CLAIM_DELETED);
  });

  it("exports the names that its page lists, and no others", () => {
    const [, section] = readFileSync("docs/plugins.md", "utf8").split("## Exports");
    const documented = [...section.matchAll(/^- .*(?:\n {2}.*)*/gm)].flatMap(([item]) =>
      item.match(/(?<=`)\w+(?=[`(])/g),
    );
    expect(Object.keys(library).sort()).toEqual(documented.sort());
  });

  it("rejects with a RunError what the CLI would refuse", async () => {
    await expect(plan({ directory: directoryWith().directory })).rejects.toBeInstanceOf(RunError);
  });
});
