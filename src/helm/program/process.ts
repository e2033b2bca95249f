import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { LIMITS, type Tree } from "../../model/index.js";
import { RunError, remember, UnreadableFile } from "../../util/index.js";
import type { ChartFiles } from "./files.js";

export interface HelmRequest {
  readonly chart: ChartFiles;
  readonly flags: readonly string[];
  /** Merged already, as JSON. */
  readonly values: string;
}

type HelmResult = { readonly output: string } | { readonly error: string };

const TIMEOUT_MS = 60_000;
/** A schema can refer to URLs and to files anywhere, which helm would fetch. */
const NO_SCHEMA = "--skip-schema-validation";

const results = (): Map<string, HelmResult> => new Map();

/** Runs `helm template` on a copy of the chart, once for equal content. */
export function helmTemplate(tree: Tree, request: HelmRequest): HelmResult {
  const { chart, flags, values } = request;
  try {
    const contents = [...chart.files].map(([path, file]) => [path, file.tree.id(file.path)]);
    const key = JSON.stringify([contents, [...chart.rewritten], flags, values]);
    return remember(tree.memo.table(results), key, () => run(request));
  } catch (error) {
    if (error instanceof UnreadableFile) return { error: error.message };
    throw error;
  }
}

function run({ chart, flags, values }: HelmRequest): HelmResult {
  const home = mkdtempSync(join(tmpdir(), "gitops-lint-helm-"));
  const write = (path: string, content: string | Uint8Array): string => {
    const target = join(home, path);
    if (!target.startsWith(home + sep)) throw new UnreadableFile(path, "its name leaves the chart");
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
    return path;
  };
  try {
    for (const [path, file] of chart.files) write(`chart/${path}`, file.tree.bytes(file.path));
    for (const [path, text] of chart.rewritten) write(`chart/${path}`, text);
    const args = ["template", "./chart", NO_SCHEMA, ...flags, `--values=${write("values", values)}`];
    if (args.some((argument) => argument.includes("\0"))) return { error: "an argument holds a null byte" };
    // With a home of its own, helm finds no plugin, credential or kubeconfig.
    const env = { PATH: process.env.PATH, HOME: home };
    const limits = { timeout: TIMEOUT_MS, maxBuffer: LIMITS.fileBytes.most };
    const { status, stdout, stderr, error } = spawnSync("helm", args, { cwd: home, env, encoding: "utf8", ...limits });
    const isAbsent = error !== undefined && "code" in error && error.code === "ENOENT";
    if (isAbsent || stderr?.startsWith("Error: unknown flag"))
      throw new RunError("--helm needs helm 3.16 or later on the PATH.");
    return status === 0 ? { output: stdout } : { error: stderr ?? "" };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
