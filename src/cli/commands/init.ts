import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { BUILT_IN } from "../../built-in.js";
import { graphOf } from "../../lint/analyse.js";
import type { EngineName, Graph } from "../../model/index.js";
import { logText, printable } from "../../report/escape.js";
import { CONFIG_FILE } from "../../session/config-file.js";
import { withFetched } from "../../session/fetching.js";
import { openWorkspace } from "../../session/workspace.js";
import { ancestorsOf } from "../../tree/paths.js";
import { count, groupBy, listed, RunError } from "../../util/index.js";
import { systemReason } from "../../util/system-error.js";
import type { CommandResult } from "../command.js";
import { starterConfig, starterHook, starterWorkflow } from "../init-files.js";
import { proposalsFor } from "../init-proposals.js";

interface InitFlags {
  readonly root?: string;
  readonly fetch?: boolean;
  readonly hook?: boolean;
  readonly workflow?: boolean;
  readonly action?: string;
}

const CONTROLLERS: Readonly<Record<EngineName, string>> = { flux: "Flux", argocd: "Argo CD", helmfile: "Helmfile" };
const LOCAL_ACTION = "./.github/actions/gitops-lint";

export async function run(directory: string | undefined, flags: InitFlags): Promise<CommandResult> {
  const workspace = await withFetched(BUILT_IN, openWorkspace(BUILT_IN, { ...flags, directory }), flags);
  const { root, top = root, pathPrefix, head, config, settings } = workspace;
  const graph = graphOf(BUILT_IN, head, settings);
  const lines = [...describe(graph), ""];
  const offer = (base: string, file: string, text: string, ...next: string[]): void => {
    const shown = relative(".", join(base, file));
    if (create(base, file, text)) lines.push(`Wrote ${shown}.`, ...next);
    else if (!file.startsWith(".gitops-lint."))
      lines.push(`Kept ${shown}, which exists. This is what it needs:`, "", ...indented(text));
    else if (proposals.size === 0) lines.push(`Kept ${shown}, which exists.`);
    else
      lines.push(
        `Kept ${shown}, which exists. This would add to what is seen:`,
        "",
        ...[...proposals.values()].flatMap(indented),
      );
  };

  const proposals = proposalsFor(graph);
  const proposed =
    proposals.size > 0 ? [`  It proposes entries under ${listed(proposals.keys(), proposals.size)}: read them.`] : [];
  offer(root, config.source?.file ?? CONFIG_FILE, starterConfig(proposals), ...proposed);
  if (flags.hook)
    offer(top, ".pre-commit-config.yaml", starterHook(pathPrefix), "  Switch it on with: pre-commit install");
  if (flags.workflow) {
    const advice = `  It expects a copy of gitops-lint, such as a submodule, in ${LOCAL_ACTION}. Or edit its last "uses".`;
    const text = starterWorkflow(pathPrefix, flags.action ?? LOCAL_ACTION);
    offer(top, ".github/workflows/gitops-lint.yml", text, ...(flags.action ? [] : [advice]));
  }
  if (!flags.hook && !flags.workflow)
    lines.push("Add --hook for a pre-commit hook, or --workflow for a GitHub workflow.");
  return { text: logText(lines.map(printable)) };
}

function describe({ owners }: Graph): string[] {
  if (owners.length === 0) {
    return ["Found no Flux, Argo CD or Helmfile owner. If the roots are declared elsewhere, list them under roots."];
  }
  const controllers = [...groupBy(owners, ({ engine }) => engine)].map(
    ([engine, own]) => `${CONTROLLERS[engine]} (${count(own.length, "owner")})`,
  );
  const clusters = owners.map(({ cluster }) => cluster.name);
  const reasons = owners.flatMap(({ unknowns }) => [...new Set(unknowns.map(({ reason }) => reason))]);
  const unknown = [...groupBy(reasons, String)].map(([reason, all]) => `${reason} (${count(all.length, "owner")})`);
  return [
    `Controllers: ${listed(controllers)}`,
    `Clusters:    ${listed(clusters, 8)}`,
    `Unknown:     ${unknown.length > 0 ? `${listed(unknown, unknown.length)}; gitops-lint graph shows where` : "nothing"}`,
  ];
}

/** False if something is there already. */
function create(base: string, file: string, text: string): boolean {
  const path = join(base, file);
  const stat = (part: string) => lstatSync(join(base, part), { throwIfNoEntry: false });
  try {
    if (stat(file)) return false;
    const link = ancestorsOf(file).find((part) => stat(part)?.isSymbolicLink());
    if (link) throw new RunError(`Cannot write ${file}: ${link} is a symlink.`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    throw new RunError(`Cannot write ${file}: ${systemReason(error)}.`);
  }
}

function indented(text: string): string[] {
  return text.split("\n").map((line) => line && `    ${line}`);
}
