import type { ChartReference, OciReference } from "../model/index.js";
import { archiveTree } from "../tree/archive.js";
import { goRegex, highestVersion, stringAt, type Value } from "../util/index.js";
import { chartTree } from "./chart-archive.js";
import { FetchError } from "./failure.js";
import type { Network } from "./network.js";
import { isExactVersion } from "./references.js";
import type { OciRegistry } from "./registry.js";
import type { Answer } from "./store.js";

const CHART_LAYERS = ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];

/** source-controller's `OCIRepositoryReconciler.getArtifactRef` and `selectLayer`. */
export async function fetchArtifact(network: Network, reference: OciReference, last?: Answer): Promise<Answer> {
  const { url, insecure, digest, semver, semverFilter, tag, mediaType } = reference;
  const registry = network.registry(url, insecure);
  const name = digest || (semver ? await highestTag(registry, semver, semverFilter) : tag || "latest");
  const version = digest ? undefined : name;
  if (last && last.revision === (await registry.digestOf(name))) return { ...last, version };
  const { digest: revision, layers } = await registry.manifest(name);
  const isChart = reference.unpacksChart && layers.some((it) => stringAt(it, "mediaType") === CHART_LAYERS[0]);
  const layer = layerOf(layers, isChart ? CHART_LAYERS : mediaType ? [mediaType] : undefined);
  const content = isChart
    ? await chartIn(network, registry, layer)
    : await network.store.ensure(`layer ${layer}`, async () => archiveTree(await registry.blob(layer)));
  return { content, version, revision };
}

/** source-controller's `OCIChartRepository.GetChartVersion`. A tag cannot hold `+`, so Helm spells it `_`. */
export async function fetchRegistryChart(network: Network, reference: ChartReference, last?: Answer): Promise<Answer> {
  const { url, name, insecure, version: wanted = "" } = reference;
  const registry = network.registry(`${url}/${name}`, insecure);
  const tag = isExactVersion(wanted) ? wanted.replace("+", "_") : await highestTag(registry, wanted || "*");
  const version = tag.replace("_", "+");
  if (last && last.revision === (await registry.digestOf(tag))) return { ...last, version };
  const { digest: revision, layers } = await registry.manifest(tag);
  return { content: await chartIn(network, registry, layerOf(layers, CHART_LAYERS)), version, revision };
}

function chartIn({ store }: Network, registry: OciRegistry, layer: string): Promise<string> {
  return store.ensure(`chart ${layer}`, async () => chartTree(await registry.blob(layer)));
}

async function highestTag(registry: OciRegistry, range: string, filter?: string): Promise<string> {
  const pattern = filter ? goRegex(filter) : undefined;
  if (filter && !pattern) throw new FetchError("its semverFilter is not a regular expression");
  const tags = (await registry.tags()).filter((tag) => pattern?.matcher(tag).find() ?? true);
  const version = highestVersion(tags.map((tag) => tag.replace("_", "+")).filter(isExactVersion), range);
  if (!version) throw new FetchError(`no tag matches ${range}`);
  return version.replace("+", "_");
}

function layerOf(layers: readonly Value[], types?: readonly string[]): string {
  const layer = stringAt(
    layers.find((it) => types?.includes(stringAt(it, "mediaType") ?? "") ?? true),
    "digest",
  );
  if (!layer) throw new FetchError(`it has no layer${types ? ` of the type ${types[0]}` : ""}`);
  return layer;
}
