import type { Manifest, Owner, VersionChange } from "../model/index.js";
import { forEachLeaf, groupBy, stringAt, valueAt } from "../util/index.js";

interface Versioned {
  readonly name: string;
  readonly version: string;
}

const IMAGE = /^([^\s@]+?)(?::([\w][\w.-]*))?(@\w+:\w+)?$/;

/** The charts of an owner that come, go or get another version. */
export function chartChanges(old: Owner | undefined, next: Owner | undefined): VersionChange[] {
  const owner = next ?? old;
  const [before, after] = [chartsOf(old), chartsOf(next)];
  // A chart that is rendered at only one revision has two spellings, of which the one in the manifest is comparable.
  const asWritten = [before, after].some((charts) => charts.some(({ rendered }) => !rendered));
  const [from = [], to = []] = [before, after].map((charts) =>
    charts.map(({ written, rendered }) => (asWritten ? written : (rendered ?? written))),
  );
  return (owner ? changesBetween(from, to) : []).map(({ name, ...versions }) => ({
    type: "release",
    name: owner?.id.name === name ? owner.name : `${owner?.name} (${name})`,
    cluster: owner?.cluster.name ?? "",
    ...versions,
  }));
}

function chartsOf(owner: Owner | undefined): { written: Versioned; rendered?: Versioned }[] {
  const { charts = [], unknowns = [] } = owner ?? {};
  const unseen = unknowns.filter(
    ({ reason, identity }) => reason === "helm-chart" && !charts.some((chart) => chart.identity === identity),
  );
  const all = [
    ...charts.map((chart) => ({ chart, unknown: chart.asUnknown() })),
    ...unseen.map((unknown) => ({ chart: undefined, unknown })),
  ];
  return all.map(({ chart, unknown: { reference, parameters } }) => {
    const version = String(parameters?.version?.value ?? "");
    const name = reference.replace(`@${version}`, "").split("/").at(-1) ?? "";
    return { written: { name, version: version || "any" }, rendered: chart };
  });
}

/** The images that come, go or get another tag among the changed objects of one owner. */
export function imageChanges(old: readonly Manifest[], next: readonly Manifest[], cluster: string): VersionChange[] {
  return changesBetween(old.flatMap(imagesIn), next.flatMap(imagesIn)).map((it) => ({ type: "image", cluster, ...it }));
}

/** Containers name an image in one string, and the values of most charts by `repository` and `tag`. */
function imagesIn(manifest: Manifest): Versioned[] {
  const images: Versioned[] = [];
  forEachLeaf(manifest, (leaf, path) => {
    const repository = path.at(-1) === "tag" && stringAt(valueAt(manifest, ...path.slice(0, -1)), "repository");
    const isImage = path.at(-1) === "image" || path.at(-1) === "imageName";
    const text = repository ? `${repository}:${leaf}` : isImage && typeof leaf === "string" ? leaf : "";
    const [, name, tag = "", digest = ""] = IMAGE.exec(text) ?? [];
    if (name) images.push({ name, version: tag + digest || "latest" });
  });
  return images;
}

function changesBetween(
  old: readonly Versioned[],
  next: readonly Versioned[],
): Pick<VersionChange, "name" | "from" | "to">[] {
  const [before, after] = [old, next].map((all) => groupBy(all, ({ name }) => name));
  return [...new Set([...next, ...old].map(({ name }) => name))].flatMap((name) => {
    const [was = [], is = []] = [before, after].map((groups) => groups?.get(name)?.map(({ version }) => version));
    const onlyIn = (one: string[], other: string[]): string[] => [...new Set(one)].filter((it) => !other.includes(it));
    const [gone, come] = [onlyIn(was, is), onlyIn(is, was)];
    if (gone.length + come.length === 0) return [];
    const text = (changed: string[], all: string[]): string | undefined =>
      [...new Set(changed.length > 0 ? changed : all)].join(", ").replace(/(?<=sha\d+:\w{7})\w+/g, "") || undefined;
    return [{ name, from: text(gone, was), to: text(come, is) }];
  });
}
