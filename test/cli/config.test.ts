import { describe, expect, it } from "vitest";
import { directoryWith, repositoryWith } from "../support/checkout.js";
import { deployment } from "../support/manifests.js";
import { BROKEN_OWNER, below, DROP_CLAIM, FLEET, found, refusal } from "./fleet.js";

const BROKEN = { ...FLEET, ...BROKEN_OWNER };
const LENIENT = "rules: { missing-path: warning }\n";
const BLIND = 'rules: { change-deletes-data: "off" }\n';

describe("the config", () => {
  it.each([".gitops-lint.yaml", ".gitops-lint.yml"])("is found as %s", (file) => {
    const directory = directoryWith({ ...BROKEN, [file]: `\uFEFF${LENIENT}` });
    expect(directory.report()).toMatchObject({ status: 0, findings: [{ severity: "warning" }] });
    expect(directory.run(["--fail-on", "warning"]).status).toBe(1);
  });

  it("may lie anywhere under --config", () => {
    const elsewhere = directoryWith({ "lint.yaml": "ignore: [{ paths: [clusters] }]" });
    const repository = repositoryWith({ ...BROKEN, ".gitops-lint.yaml": "wrong: key" });
    expect(found(repository.report(["--config", elsewhere.path("lint.yaml")]))).toEqual([]);
    expect(refusal(repository.run(["--config", "gone.yaml"]))).toBe(
      "Cannot read gone.yaml: no such file or directory.",
    );
    expect(refusal(repository.run())).toMatch(/^\.gitops-lint\.yaml:1:1: wrong is not a known key/);
  });

  it("is the root's own, with a note if the repository has another", () => {
    const repository = repositoryWith({ ...below("vendor", BROKEN), ".gitops-lint.yaml": LENIENT });
    expect(repository.report(["vendor"])).toMatchObject({
      status: 1,
      notes: [expect.stringContaining("does not apply")],
    });
  });

  it("declares roots", () => {
    const config = "roots: [{ name: edge, engine: flux, path: edge }]";
    const repository = repositoryWith({ "edge/web.yaml": deployment("shop/web"), ".gitops-lint.yaml": config });
    expect(repository.report().coverage).toMatchObject({ owners: 1, complete: 1 });
  });

  it("is refused if there are two, or if it leads out of the root", () => {
    const two = directoryWith({ ".gitops-lint.yaml": "", ".gitops-lint.yml": "" });
    expect(refusal(two.run())).toMatch(/keep one/);
    const linked = directoryWith({ ".gitops-lint.yaml": { symlink: two.path(".gitops-lint.yaml") } });
    expect(refusal(linked.run())).toBe("The config .gitops-lint.yaml leads out of the root.");
  });
});

describe("--config-from", () => {
  it("keeps a change from switching off its own check", () => {
    const repository = repositoryWith(FLEET);
    const base = repository.git("rev-parse", "HEAD");
    repository.commit({ ...DROP_CLAIM, ".gitops-lint.yaml": BLIND });
    const job = { GITLAB_CI: "true", CI_MERGE_REQUEST_DIFF_BASE_SHA: base };
    const rulesOf = (...args) => repository.report(["--base", "auto", ...args], job).findings.map(({ rule }) => rule);
    expect(rulesOf()).toEqual([]);
    expect(rulesOf("--config-from", base)).toEqual(["change-deletes-data"]);
    expect(rulesOf("--config-from", "auto")).toEqual(["change-deletes-data"]);
  });

  it("reads the file of --config from that revision", () => {
    const repository = repositoryWith({ ...BROKEN, "ci/lint.yaml": LENIENT }).write({ ci: null, "new.yaml": "" });
    expect(repository.run(["--config-from", "HEAD", "--config", "ci/lint.yaml"]).status).toBe(0);
    expect(refusal(repository.run(["--config-from", "HEAD", "--config", "new.yaml"]))).toMatch(
      /not a file in that revision/,
    );
  });
});
