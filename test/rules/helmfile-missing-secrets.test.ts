import { describe, expect, it } from "vitest";
import { ENCRYPTED, findings, lines, release, releases } from "../engines/helmfile/support.js";

const check = (files) => findings(files, "helmfile-missing-secrets");
const withSecret = (path, more = "") => releases(release("a", `secrets: ['${path}'], ${more}`));

describe("helmfile-missing-secrets", () => {
  it("warns under the release's handler, which the top-level one does not stand in for", () => {
    expect(check({ "helmfile.yaml": withSecret("s.yaml", "missingFileHandler: Info") })).toEqual([
      "warning helmfile.yaml:2",
    ]);
    expect(check({ "helmfile.yaml": `missingFileHandler: Warn\n${withSecret("s.yaml")}` })).toEqual([
      "error helmfile.yaml:3",
    ]);
  });

  it("takes the top-level handler for an environment's secrets", () => {
    const helmfile = lines("environments: { live: { secrets: [s.yaml] } }", "---", "releases:", release("a"));
    expect(check({ "helmfile.yaml": helmfile })).toEqual(["error helmfile.yaml:1"]);
    expect(check({ "helmfile.yaml": `missingFileHandler: Warn\n${helmfile}` })).toEqual(["warning helmfile.yaml:2"]);
  });

  it("starts a base's paths at the including file, and a sub-helmfile's at its own", () => {
    const files = { "sub/a.yaml": withSecret("s.yaml"), "sub/s.yaml": ENCRYPTED };
    expect(check({ ...files, "helmfile.yaml": "helmfiles: [sub/a.yaml]\n" })).toEqual([]);
    expect(check({ ...files, "helmfile.yaml": "bases: [sub/a.yaml]\n" })).toEqual(["error sub/a.yaml:2"]);
  });

  it.each(["../s.yaml", "/run/s.yaml", "s3://bucket/s.yaml", "{{ .Release.Name }}.yaml", '{{ env "S" }}'])(
    "passes %s",
    (path) => {
      expect(check({ "helmfile.yaml": withSecret(path) })).toEqual([]);
    },
  );

  it("passes a path from a state template, and a release that is not installed", () => {
    expect(check({ "helmfile.yaml.gotmpl": withSecret("{{ .Environment.Name }}.yaml") })).toEqual([]);
    expect(check({ "helmfile.yaml": withSecret("s.yaml", "installed: false") })).toEqual([]);
  });

  it("passes what git ignores, as the nearest .gitignore has it", () => {
    const files = { "deploy/helmfile.yaml": withSecret("keys/s.yaml"), ".gitignore": "s.yaml\r\n" };
    expect(check(files)).toEqual([]);
    expect(check({ ...files, ".gitignore": "", "deploy/.gitignore": "/keys/\n" })).toEqual([]);
    expect(check({ ...files, "deploy/.gitignore": "!s.yaml\n" })).toEqual(["error deploy/helmfile.yaml:2"]);
  });

  it("follows a symlink", () => {
    const files = { "helmfile.yaml": withSecret("keys/s.yaml"), keys: { symlink: "vault" }, "vault/s.yaml": ENCRYPTED };
    expect(check(files)).toEqual([]);
  });
});
