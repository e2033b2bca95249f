import { idText, type RootKind, type SourceDecision } from "../../model/index.js";
import { compareText, count, groupBy, listed, remember } from "../../util/index.js";
import { logText, printable } from "../escape.js";
import type { ReportOptions } from "../options.js";
import { type Branch, drawBranches, paragraphs, type Style, styleOf } from "../style.js";
import { coverageTotals, NO_OWNER } from "../summary.js";
import { unknownNoun } from "../unknowns.js";
import { contentText, type GraphOutline, type OwnerOutline, pruningText } from "./outline.js";

const ENGINES = { flux: "Flux", argocd: "Argo CD", helmfile: "Helmfile" } as const;
const ROOTS: Readonly<Record<RootKind, string>> = {
  config: "named in the config",
  self: "applying itself",
  bootstrap: "bootstrapped",
  stub: "bootstrapped",
  instance: "synced by a FluxInstance",
  helmfile: "applied on each run",
  fallback: "applied from outside this repository",
};
const LEGEND = "Each owner applies its path, and with it the owners drawn below it. ? marks what cannot be seen.";

const FEWEST_FOLDED = 4;
/** A few long names must not push every sibling's columns off the screen. */
const WIDEST_COLUMN = 48;

interface Canvas extends Style {
  /** For each owner as drawn, the first cluster that has it. */
  readonly drawn: Map<string, string>;
}

/** Each cluster with its roots, and under each owner the owners that it applies. */
export function graphTree({ owners, clusters, files, sources }: GraphOutline, options: ReportOptions): string {
  const canvas: Canvas = { ...styleOf(options), drawn: new Map() };
  const { paint } = canvas;
  const roots = owners.filter(({ parent }) => !parent).sort((a, b) => compareText(a.home, b.home));
  const blocks = [...groupBy(roots, ({ home }) => home)].map(([home, group]) => {
    const origins = new Set(group.map(({ engine, root }) => `${ENGINES[engine]}, ${ROOTS[root ?? "fallback"]}`));
    const title = `${paint.bold("Cluster")} ${paint.bold.cyan(printable(home))}  ${paint.dim([...origins].join("; "))}`;
    return [title, ...drawBranches(canvas, siblingBranches(canvas, group))];
  });
  const complete = owners.filter(({ unknowns }) => unknowns.length === 0).length;
  const totals = coverageTotals({ files, clusters: clusters.length, owners: owners.length, complete });
  return logText(
    paragraphs([
      ...blocks,
      ...sourcesBlock(canvas, sources),
      [owners.length > 0 ? paint.dim(LEGEND) : NO_OWNER, totals],
    ]),
  );
}

/** Each source that is this repository has a line. The others share one for each reason, since there may be hundreds. */
function sourcesBlock(style: Style, sources: readonly SourceDecision[]): string[][] {
  if (sources.length === 0) return [];
  const line = (urls: string, verdict: string, reason: string): Branch => ({
    text: `${printable(urls)}  ${style.paint.dim(printable(`${verdict}: ${reason}`))}`,
  });
  const local = sources.flatMap(({ url, directory, reason }) =>
    directory === undefined
      ? []
      : line(url, `this repository${directory === "." ? "" : `, from ${directory}`}`, reason),
  );
  const others = sources.filter(({ directory }) => directory === undefined);
  const external = [...groupBy(others, ({ reason }) => reason)].map(([reason, group]) =>
    line(listed(group.map(({ url }) => url)), "another repository", reason),
  );
  return [[style.paint.bold("Sources"), ...drawBranches(style, [...local, ...external])]];
}

/** Owners that another cluster has just so, and one application's copies for many clusters, take a line between them. */
function siblingBranches(canvas: Canvas, siblings: readonly OwnerOutline[]): Branch[] {
  const all = siblings.toSorted((a, b) => compareText(idText(a.id), idText(b.id)));
  const sorted = all.filter((owner) => !isUnseenRelease(owner));
  const elsewhere = groupBy(sorted, (owner) => remember(canvas.drawn, likeness(owner), () => owner.home));
  const repeats = [...elsewhere].filter(([home, group]) => home !== group[0].home && group.length >= FEWEST_FOLDED);
  const repeated = new Set(repeats.flatMap(([, group]) => group));
  const own = sorted.filter((owner) => !repeated.has(owner));
  const copies = isFanOut(own) ? own.splice(1) : [];
  const names = (group: readonly OwnerOutline[]): string => listed(group.map(({ id }) => id.name));
  const folds = [
    ...repeats.map(([home, group]) => `${count(group.length, "owner")} as in ${home}: ${names(group)}`),
    ...(copies.length > 0
      ? [`${copies.length} more, for ${listed(copies.map(({ cluster, home }) => shortName(cluster, home)))}`]
      : []),
  ];
  const widest = (texts: string[]): number =>
    Math.max(0, ...texts.map(({ length }) => length).filter((length) => length <= WIDEST_COLUMN));
  const widths = [widest(own.map(({ id }) => idText(id))), widest(own.map(pathsText))] as const;
  return [
    ...own.map((owner) => ({
      text: ownerText(canvas, owner, widths),
      children: [...remarks(canvas, owner), ...siblingBranches(canvas, owner.children)],
    })),
    ...unseenReleases(canvas, all.filter(isUnseenRelease)),
    ...folds.map((text) => ({ text: canvas.paint.dim(printable(text)) })),
  ];
}

function isUnseenRelease({ isRelease, state }: OwnerOutline): boolean {
  return isRelease && state === "unknown";
}

/** Releases of which nothing is seen take one line, since a cluster may have hundreds. */
function unseenReleases({ paint }: Style, releases: readonly OwnerOutline[]): Branch[] {
  const [first, second] = releases;
  if (!first) return [];
  const text = second
    ? `${count(releases.length, "Helm release")} whose charts are not seen: ${listed(releases.map(({ id }) => id.name))}`
    : `${idText(first.id)}, whose chart is not seen: ${first.unknowns[0]?.reference}`;
  return [{ text: paint.yellow(`? ${printable(text)}`) }];
}

function likeness({ home, cluster, parent: _, children, ...rest }: OwnerOutline): string {
  return JSON.stringify([rest, cluster === home || cluster]) + children.map(likeness).join();
}

/** One generator's output, an owner for each cluster, with nothing wrong in those after the first. */
function isFanOut(owners: readonly OwnerOutline[]): boolean {
  const distinct = (key: "cluster" | "file"): number => new Set(owners.map((owner) => owner[key])).size;
  const isPlain = (owner: OwnerOutline): boolean => owner.children.every(isUnseenRelease) && !isBroken(owner);
  return (
    owners.length > FEWEST_FOLDED &&
    distinct("cluster") === owners.length &&
    distinct("file") === 1 &&
    owners.slice(1).every(isPlain)
  );
}

/** A cluster's name without the part that it shares with the cluster that deploys to it. */
function shortName(cluster: string, home: string): string {
  return cluster.startsWith(`${home}/`) ? cluster.slice(home.length + 1) : cluster;
}

function isBroken({ state }: OwnerOutline): boolean {
  return state === "failed" || state === "missing";
}

function pathsText({ paths, id }: OwnerOutline): string {
  return listed(
    paths.filter((path) => !path.includes("/") || path !== id.name),
    2,
  );
}

function remarks({ paint }: Style, { unknowns, failure }: OwnerOutline): Branch[] {
  const unseen = unknowns.filter(({ reason }) => reason !== "build-failure");
  const lines = [...groupBy(unseen, ({ reason }) => reason)].map(([reason, group]) => {
    const references = listed(
      group.map(({ reference }) => reference),
      1,
    );
    return paint.yellow(`? ${unknownNoun(reason)}: ${printable(references)}`);
  });
  return [...(failure ? [paint.red(`! ${printable(failure)}`)] : []), ...lines].map((text) => ({ text }));
}

function ownerText({ paint }: Style, owner: OwnerOutline, [nameWidth, pathWidth]: readonly [number, number]): string {
  const { id, data, cluster, home } = owner;
  const needs = owner.dependsOn.map(({ namespace, name }) =>
    namespace === id.namespace ? name : `${namespace}/${name}`,
  );
  const facts = [
    (owner.prune === "automatic" && !owner.suspended ? paint.dim : paint.green)(pruningText(owner)),
    (isBroken(owner) ? paint.red : paint.dim)(contentText(owner)),
    data > 0 && paint.magenta(`${data} with data`),
    needs.length > 0 && `after ${printable(listed(needs))}`,
    cluster !== home && `deploys to ${paint.cyan(printable(shortName(cluster, home)))}`,
    owner.assumed && !owner.parent?.assumed && paint.yellow("assumed"),
  ];
  const kind = printable(idText({ ...id, name: "" }));
  const title = paint.dim(kind) + paint.bold(printable(id.name).padEnd(nameWidth - kind.length));
  const paths = paint.blue(printable(pathsText(owner)).padEnd(pathWidth));
  return [title, paths, facts.filter(Boolean).join(paint.dim(" · "))].filter(Boolean).join("  ");
}
