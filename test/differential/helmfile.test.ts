import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { EXAMPLES } from "../engines/helmfile/examples.js";
import { FILES, REFUSALS } from "../engines/helmfile/refusals.js";
import { graphOf } from "../support/repository.js";
import { runProgram, withDirectory } from "./programs.js";

const FIXTURES = fileURLToPath(new URL("../../fixtures", import.meta.url));

function filesUnder(directory: string) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(directory, path), readFileSync(path, "utf8")]));
}

const fixtures = readdirSync(FIXTURES)
  .filter((rule) => rule.startsWith("helmfile-"))
  .flatMap((rule) => readdirSync(join(FIXTURES, rule)).map((kind) => `${rule}/${kind}`))
  .map((name) => [name, filesUnder(join(FIXTURES, name))]);
const examples = Object.entries(EXAMPLES).map(([name, [files]]) => [name, files]);

/** Without `--skip-charts`, helmfile would fetch the charts. */
function listed(cwd: string, environment: string) {
  const args = ["--environment", environment, "list", "--skip-charts", "--output", "json"];
  const { status, stdout, stderr } = runProgram("helmfile", args, { cwd });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).filter(({ enabled }) => enabled);
}

const summaries = (releases) => releases.map((it) => `${it.namespace}/${it.name} ${it.installed}`).sort();

describe("releases, against helmfile list", () => {
  it.each([...fixtures, ...examples])("%s", (_, files) => {
    const runs = graphOf(files).roots.map(({ details }) => details);
    expect(runs.length).toBeGreaterThan(0);
    withDirectory(files, (directory) => {
      for (const environment of new Set(runs.map((run) => run.environment))) {
        const ours = runs.filter((run) => run.environment === environment).flatMap((run) => run.releases);
        expect(summaries(ours)).toEqual(summaries(listed(directory, environment)));
      }
    });
  });
});

describe("refusals, against helmfile template", () => {
  it.each(REFUSALS.map(([name, state, message]) => [name, state, message !== undefined]))(
    "%s",
    (_, state, isRefused) => {
      withDirectory({ ...FILES, "helmfile.yaml": state }, (cwd) => {
        const { status, stderr } = runProgram("helmfile", ["template", "--skip-deps"], { cwd });
        expect(status !== 0, stderr).toBe(isRefused);
      });
    },
  );
});
