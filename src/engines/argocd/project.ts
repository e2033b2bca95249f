import { isKind, nameOf, namespaceOf } from "../../kubernetes/manifest.js";
import { declaredResources } from "../../kustomize/outermost.js";
import {
  isUnresolvedText,
  type Manifest,
  type Place,
  placeOf,
  type RenderContext,
  type Resource,
  type Tree,
} from "../../model/index.js";
import { globMatcher } from "../../tree/glob.js";
import { parentOf } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { remember, stringAt } from "../../util/index.js";
import { SECRET_TYPE } from "./clusters.js";
import type { ProjectDenial } from "./details.js";
import { IN_CLUSTER } from "./kinds.js";
import { type Application, type Project, readProject } from "./schema.js";
import { oncePerTree, yamlFilesWith } from "./search.js";
import { type AppSource, placeIn } from "./source/spec.js";

type Destination = Application["spec"]["destination"];

const projects = new WeakMap<Manifest, Project["spec"]>();

/** What an Application's AppProject does not permit: argo-cd, `util/argo/argo.go`, `ValidatePermissions`. */
export function projectDenials(
  app: Resource,
  destination: Destination,
  sources: readonly AppSource[],
  context: RenderContext,
): ProjectDenial[] {
  const found = projectOf(app, context);
  if (!found || yamlFilesWith(context.tree, "globalProjects").length > 0) return [];
  const { project, isApplied } = found;
  const { destinations, sourceRepos } = specOf(project.manifest);
  const name = nameOf(project.manifest);
  const denial = (subject: ProjectDenial["subject"], field: string, place: Place): ProjectDenial[] =>
    mayHaveScoped(context.tree, subject, name)
      ? []
      : [
          {
            subject,
            project: name,
            place,
            list: placeOf(project, "spec", field),
            certain: isApplied && !project.assumed,
          },
        ];
  const at = placeOf(app, "spec", "destination", "namespace");
  return [
    ...(permitsDestination(destinations, destination) ? [] : denial("destination", "destinations", at)),
    ...sources
      .filter(({ spec }) => !permitsSource(sourceRepos, spec.repoURL))
      .flatMap((source) => denial("repository", "sourceRepos", placeIn(source, "repoURL"))),
  ];
}

function specOf(manifest: Manifest): Project["spec"] {
  return remember(projects, manifest, () => readProject(manifest).spec);
}

function isProject(manifest: Manifest): boolean {
  return isKind(manifest, "argoproj.io", "AppProject");
}

/** Most projects permit everything. Asking only for the others spares their Applications a second render. */
function isRestrictive({ manifest }: Resource): boolean {
  const { destinations, sourceRepos } = specOf(manifest);
  const isAny = ({ server, name, namespace }: Destination): boolean =>
    namespace === "*" && [server, name].includes("*");
  const permitsAll = destinations.some(isAny) && sourceRepos.includes("*");
  return isProject(manifest) && (!permitsAll || JSON.stringify([destinations, sourceRepos]).includes('"!'));
}

/** The project that is applied beside the Application, else the one that lies with its root and is applied by hand too. */
function projectOf(app: Resource, context: RenderContext): { project: Resource; isApplied: boolean } | undefined {
  const { tree } = context;
  const [name = "", namespace] = [stringAt(app.manifest, "spec", "project"), namespaceOf(app.manifest)];
  const isIt = ({ manifest }: Resource): boolean =>
    nameOf(manifest) === name && ["", namespaceOf(manifest) || namespace].includes(namespace);
  if (context.filter("AppProject", isRestrictive).some(isIt)) {
    const project = context.find("AppProject", namespace, name);
    return project && { project, isApplied: true };
  }
  const [only, other] = oncePerTree(tree, "projects", () => declaredResources(tree, ["AppProject"], isProject))
    .map(({ resource }) => resource)
    .filter(isIt);
  if (!only || other || directoryOf(only) !== directoryOf(context.root.resource)) return undefined;
  if (!isRestrictive(only) || context.find("AppProject", namespace, name)) return undefined;
  return { project: only, isApplied: false };
}

function directoryOf({ origin }: Resource): string {
  return parentOf(origin.place.file);
}

/** A repository's or a cluster's Secret that names the project adds itself to it (`GetAppProjectByName`). */
function mayHaveScoped(tree: Tree, subject: ProjectDenial["subject"], project: string): boolean {
  const label = `${SECRET_TYPE}: ${subject === "repository" ? subject : "cluster"}`;
  const named = oncePerTree(tree, label, () =>
    yamlFilesWith(tree, SECRET_TYPE)
      .map((file) => textOf(tree, file).replaceAll(/["']/g, ""))
      .filter((text) => text.includes(label))
      .flatMap((text) =>
        Array.from(text.matchAll(/\b(?:project: (\S+)|secretKey: project\b|dataFrom:)/g), ([, it = ""]) => it),
      ),
  );
  // Anything but a plain name is encoded, encrypted or filled in later.
  return named.some((it) => it === project || !/^[a-z\d.-]+$/.test(it));
}

/** Undefined if either side holds something unresolved. A pattern that starts with `!` matches all that the rest does not. */
function matches(pattern: string, text: string | undefined, dialect: "directory" | "helm"): boolean | undefined {
  if (pattern === "*") return true;
  if (text === undefined) return pattern ? undefined : false;
  if (isUnresolvedText(pattern + text)) return undefined;
  return pattern.startsWith("!") ? !globMatcher(pattern.slice(1), dialect)(text) : globMatcher(pattern, dialect)(text);
}

/** `isDestinationMatched` knows both the cluster's name and its server, and an Application gives only one of them. */
function permitsDestination(entries: readonly Destination[], { server, name, namespace }: Destination): boolean {
  const address = server || (name === IN_CLUSTER.name ? IN_CLUSTER.server : undefined);
  let isMatched = false;
  for (const entry of entries) {
    const byName = matches(entry.name, name || undefined, "directory");
    const byServer = matches(entry.server, address?.replace(/\/+$/, ""), "directory");
    const byNamespace = matches(entry.namespace, namespace, "directory");
    const denies = (pattern: string, match: boolean | undefined): boolean => match === false && pattern.startsWith("!");
    if ((byName !== false || byServer !== false) && byNamespace !== false) isMatched = true;
    else if (denies(entry.name, byName) || (denies(entry.server, byServer) && byNamespace)) return false;
    else if (denies(entry.namespace, byNamespace) && byServer) return false;
  }
  return isMatched;
}

/** `IsSourcePermitted`, in which one star stops at a slash. */
function permitsSource(patterns: readonly string[], url: string): boolean {
  const verdicts = patterns.map((pattern) => matches(normalized(pattern), normalized(url), "helm"));
  const isDenied = patterns.some((pattern, index) => pattern.startsWith("!") && verdicts[index] === false);
  return !isDenied && verdicts.some((verdict) => verdict !== false);
}

/** `util/git/git.go`, `NormalizeGitURL`. */
function normalized(url: string): string {
  return url
    .trim()
    .toLowerCase()
    .replace(/\.git$/, "")
    .replace(/^(!?[^/:@]+@[^/:]+):/, "$1/")
    .replace(/^(!?)ssh:\/\//, "$1");
}
