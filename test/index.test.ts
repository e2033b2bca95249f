import { describe, expect, it } from "vitest";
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

  it("rejects with a RunError what the CLI would refuse", async () => {
    await expect(plan({ directory: directoryWith().directory })).rejects.toBeInstanceOf(RunError);
  });
});
