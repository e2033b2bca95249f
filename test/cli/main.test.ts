import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/model/index.js";
import { FORMATS } from "../../src/report/index.js";
import { CLEAN_ENV, CLI, directoryWith, repositoryWith } from "../support/checkout.js";
import { BROKEN_OWNER, below, FLEET, found, refusal } from "./fleet.js";

const BROKEN = { ...FLEET, ...BROKEN_OWNER };
const COMMANDS = ["check", "plan", "impact", "graph", "render", "explain", "rules", "init"];

describe("help", () => {
  it("prints the package's version", () => {
    const { version } = JSON.parse(readFileSync("package.json", "utf8"));
    expect(directoryWith().run(["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  });

  it.each(COMMANDS)("has examples for %s, and docs/commands.md has its flags", (command) => {
    const { status, stdout } = directoryWith().run([command, "--help"]);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/Examples?:\n {2}gitops-lint /)]);
    const page = readFileSync("docs/commands.md", "utf8");
    expect(stdout.match(/(?<=^ {2})--[a-z-]+/gm)?.filter((flag) => !page.includes(`\`${flag}`)) ?? []).toEqual([]);
  });

  it("offers exactly the formats that there are", () => {
    expect(refusal(directoryWith().run(["--format", "xml"]))).toContain(`${FORMATS.join(", ")}.`);
  });
});

describe("the exit status", () => {
  it.each([
    [FLEET, [], 0],
    [BROKEN, [], 1],
    [BROKEN, ["check", "--format", "sarif"], 1],
    [BROKEN, ["--fail-on", "never"], 0],
    [BROKEN, ["--rule", "empty-path"], 0],
    [BROKEN, ["--rule", "missing-path", "--rule", "empty-path"], 1],
  ])("is right in case %#", (files, args, status) => {
    expect(directoryWith(files).run(args)).toMatchObject({ status, stderr: "" });
  });
});

describe("bad input", () => {
  it.each([
    [["nowhere"], "Cannot read nowhere: no such file or directory."],
    [["README"], "README is a file: name a directory."],
    [["pln", "."], "pln is no command or directory: did you mean plan?"],
    [["--base", "main", "plan"], "plan is a command: put it before the options."],
    [["--config", "--help"], "Cannot read --help: no such file or directory."],
    [["--config", "--version"], "Cannot read --version: no such file or directory."],
    [["--stagd"], "unknown option '--stagd' (Did you mean --staged?)"],
    [["--base"], "option '--base <REV>' argument missing"],
    [["--rule", "empty-paths"], "--rule empty-paths is not a rule: did you mean empty-path?"],
    [["--fix", "--staged"], "option '--fix' cannot be used with option '--staged'"],
    [["--output", "no/report"], "Cannot write no/report: no such file or directory."],
    [["a\x1b[2J\n::error::b"], "Cannot read a\\u{1b}[2J\\n::error::b: no such file or directory."],
  ])("gets one sentence for %j", (args, sentence) => {
    expect(refusal(directoryWith({ README: "" }).run(args))).toBe(sentence);
  });

  it("takes a name after -- for a directory, and a directory for itself even if it looks like a command", () => {
    const directory = directoryWith({ ...below("--fix", BROKEN), ...below("plans", BROKEN) });
    expect([directory.run(["--", "--fix"]).status, directory.run(["plans"]).status]).toEqual([1, 1]);
  });

  it("names a file over the limit that a build reaches", () => {
    const repository = repositoryWith(FLEET);
    truncateSync(repository.path("apps/shop/web.yaml"), LIMITS.fileBytes.most + 1);
    expect(refusal(repository.run())).toBe("apps/shop/web.yaml is over the limit of 67,108,864 bytes in a file.");
  });

  it("passes over a huge file that nothing needs", () => {
    const repository = repositoryWith(FLEET).write({ "backup.tar": "" });
    truncateSync(repository.path("backup.tar"), LIMITS.fileBytes.most + 1);
    expect(repository.run(["plan"])).toMatchObject({ status: 0, stderr: "" });
  });

  it("takes an unreadable file for unknown, never for deleted", () => {
    const origin = repositoryWith(FLEET);
    const id = origin.git("rev-parse", "HEAD:apps/shop/data.yaml");
    origin.commit({ README: "" });
    origin.write({ [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]: null });
    const report = origin.report(["plan", "--head", "HEAD"]);
    expect([found(report), report.plan]).toEqual([[], []]);
    expect(report.coverage.unknowns).toMatchObject([{ reason: "unreadable-file" }]);
  });
});

describe("output", () => {
  it("goes to the file of --output, without colour", () => {
    const directory = directoryWith(BROKEN);
    expect(directory.run(["--output", "report"], { FORCE_COLOR: "1" })).toEqual({ status: 1, stdout: "", stderr: "" });
    expect(directory.read("report")).toContain("missing-path");
    expect(directory.read("report")).not.toContain("\x1b");
  });

  it("has colour only if asked, off a terminal", () => {
    const hasColour = (env) => directoryWith(BROKEN).run([], env).stdout.includes("\x1b[");
    expect([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(hasColour)).toEqual([
      false,
      true,
      false,
    ]);
  });

  it("is not written through a symlink", () => {
    const directory = directoryWith({ precious: "kept", report: { symlink: "precious" } });
    expect(refusal(directory.run(["--output", "report"]))).toBe("Cannot write report: it is a symlink.");
    expect(directory.read("precious")).toBe("kept");
  });

  it.runIf(existsSync("/dev/full"))("ends cleanly on a full disk", () => {
    const directory = directoryWith(FLEET);
    expect(refusal(directory.run(["--output", "/dev/full"]))).toBe("Cannot write /dev/full: no space left on device.");
    const redirected = directory.spawn("sh", ["-c", '"$0" "$1" > /dev/full', process.execPath, CLI]);
    expect(refusal(redirected)).toMatch(/^Cannot write the report: .*no space left/);
  });

  async function ended(directory, env, meanwhile) {
    const child = spawn(process.execPath, [CLI], { cwd: directory.directory, env: { ...CLEAN_ENV, ...env } });
    let stderr = "";
    child.stderr.on("data", (text) => (stderr += text));
    const closed = once(child, "close");
    await meanwhile(child);
    const [status, signal] = await closed;
    return { status, signal, stderr };
  }

  it("keeps its status, and says nothing, when the pipe is closed", async () => {
    const result = await ended(directoryWith(BROKEN), {}, (child) => child.stdout.destroy());
    expect(result).toEqual({ status: 1, signal: null, stderr: "" });
  });

  it("ends at once and in silence on Ctrl-C", async () => {
    const slow = directoryWith({ git: '#!/bin/sh\n: > "$0.started"\nexec /bin/sleep 2\n' });
    chmodSync(slow.path("git"), 0o755);
    const result = await ended(slow, { PATH: slow.directory }, async (child) => {
      await expect.poll(() => existsSync(slow.path("git.started")), { timeout: 60_000 }).toBe(true);
      child.kill("SIGINT");
    });
    expect(result).toEqual({ status: null, signal: "SIGINT", stderr: "" });
  });
});

it("names the functions and the source lines in the stack of a bug", () => {
  const directory = directoryWith({
    "bug.cjs": 'require("node:fs").realpathSync.native = () => { throw new Error("no"); };',
  });
  const { status, stderr } = directory.run([], { NODE_OPTIONS: `--require ${directory.path("bug.cjs")}` });
  const [, file, line] = /realDirectory \((src\/.*\.ts):(\d+)\)/.exec(stderr);
  expect([status, readFileSync(file, "utf8").split("\n")[line - 1]]).toEqual([
    2,
    expect.stringContaining("realpathSync"),
  ]);
});
