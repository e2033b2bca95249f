import { BUILT_IN } from "../../built-in.js";
import { maskRendered } from "../../helm/index.js";
import { build } from "../../kustomize/build.js";
import { inPrintedOrder } from "../../kustomize/resources/order.js";
import { graphOf } from "../../lint/analyse.js";
import { ownerMatcher } from "../../lint/patterns.js";
import type { Build, Failure, Owner, Resource, Tree } from "../../model/index.js";
import { formatRenders, type Render, renderMessages } from "../../report/render.js";
import { recordSecrets } from "../../secrets/output.js";
import { inheritedSecrets, redactFields, redactorOf } from "../../secrets/redact.js";
import { openDirectories } from "../../session/directories.js";
import { withFetched } from "../../session/fetching.js";
import type { GraphOptions } from "../../session/options.js";
import { openWorkspace } from "../../session/workspace.js";
import { RunError } from "../../util/index.js";
import { locate } from "../../yaml/locate.js";
import type { CommandResult } from "../command.js";

interface RenderFlags extends GraphOptions {
  readonly owner?: string;
  readonly showSecrets?: boolean;
  readonly format: "yaml" | "json";
}

/** Exits 1 if a build fails, and prints the others all the same. */
export async function run(directories: readonly string[], flags: RenderFlags): Promise<CommandResult> {
  const renders =
    flags.owner === undefined
      ? await renderDirectories(directories.length > 0 ? directories : ["."], flags)
      : await renderOwners(flags.owner, directories, flags);
  return {
    text: formatRenders(renders, flags.format),
    messages: flags.format === "json" ? [] : renderMessages(renders),
    status: renders.some(({ error }) => error) ? 1 : 0,
  };
}

async function renderDirectories(directories: readonly string[], flags: RenderFlags): Promise<Render[]> {
  const { workspace, paths } = openDirectories(BUILT_IN, directories, flags);
  const tree = workspace.head;
  const { settings } = await withFetched(BUILT_IN, workspace, flags, (remotes) =>
    paths.map((dir) => build(tree, dir, { remotes })),
  );
  return paths.map((dir) => {
    const built = withoutGuesses(build(tree, dir, { remotes: settings }));
    recordSecrets(tree, built.secretValues);
    return { dir, ...contentOf(tree, built, flags) };
  });
}

/** Without all of a generator's input, the name that it hashes to would be made up. */
function withoutGuesses(built: Build): Build {
  const isGuess = ({ assumed, origin }: Resource): boolean =>
    assumed === true && (origin.generator === "configMapGenerator" || origin.generator === "secretGenerator");
  const guess = built.resources.find(isGuess);
  if (!guess) return built;
  const failure = {
    message: `a ${guess.origin.generator} needs a file that has not been fetched`,
    remedy: "Run with --fetch. The other objects are printed.",
    place: guess.origin.place,
  };
  return { ...built, resources: built.resources.filter((resource) => !isGuess(resource)), failure };
}

async function renderOwners(pattern: string, directories: readonly string[], flags: RenderFlags): Promise<Render[]> {
  if (directories.length > 1) throw new RunError("With --owner, give at most one directory: the root.");
  const { head, settings } = await withFetched(
    BUILT_IN,
    openWorkspace(BUILT_IN, { ...flags, directory: directories[0] }),
    flags,
  );
  const graph = graphOf(BUILT_IN, head, settings);
  const { tree, owners } = graph;
  const redact = redactorOf(flags.showSecrets ? [] : [graph]);
  return owners.filter(ownerMatcher(pattern, [graph])).map((owner) => {
    const [source, second] = owner.sources;
    const failure = owner.failure ?? missingPath(owner);
    const built = {
      resources: owner.objects.filter(({ origin }) => !origin.chart?.conditional),
      unknowns: owner.unknowns,
      failure,
      secretValues: inheritedSecrets(owner),
      charts: owner.charts,
    };
    const dir = (second ? undefined : source?.directory) ?? null;
    const { objects, ...rest } = contentOf(tree, built, flags);
    const heading = redactFields({ owner: owner.name, cluster: owner.cluster.name, dir }, redact);
    return { ...heading, objects, ...redactFields(rest, redact) };
  });
}

function missingPath({ sources }: Owner): Failure | undefined {
  const missing = sources.find(({ state }) => state === "missing");
  return missing && { message: `${missing.path} does not exist`, place: missing.place };
}

function contentOf(
  tree: Tree,
  {
    resources,
    unknowns,
    failure,
    secretValues,
    charts,
  }: Pick<Build, "resources" | "unknowns" | "failure" | "secretValues" | "charts">,
  { showSecrets }: RenderFlags,
): Omit<Render, "dir"> {
  const manifests = inPrintedOrder(resources.map(({ manifest }) => manifest));
  const { line = 1, column = 1 } = failure ? locate(tree, failure.place) : {};
  return {
    objects: showSecrets ? manifests : manifests.map((manifest) => maskRendered(manifest, secretValues, charts)),
    unknowns: unknowns.map(({ reason, reference, place }) => ({
      reason,
      reference,
      file: place.file,
      line: locate(tree, place).line,
    })),
    error: failure
      ? { message: failure.message, remedy: failure.remedy, file: failure.place.file, line, column }
      : null,
  };
}
