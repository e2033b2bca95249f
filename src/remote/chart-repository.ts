import type { ChartReference } from "../model/index.js";
import { highestVersion } from "../util/index.js";
import { chartTree } from "./chart-archive.js";
import { type ChartVersion, chartVersions } from "./chart-index.js";
import { verifyDigest } from "./digest.js";
import { FetchError } from "./failure.js";
import { bodyOf, linkFrom } from "./http.js";
import type { Network } from "./network.js";
import { fetchRegistryChart } from "./oci.js";
import { isExactVersion } from "./references.js";
import type { Answer } from "./store.js";
import { mirrored, parseUrl } from "./urls.js";

const LOGIN = "helm repo add --username, or an entry in ~/.netrc";

/** source-controller's `ChartRepository.DownloadChart`. */
export async function fetchIndexedChart(network: Network, reference: ChartReference): Promise<Answer> {
  const index = new URL(reference.url);
  index.pathname = index.pathname.replace(/\/?$/, "/index.yaml");
  const versions = chartVersions(await network.document(index, "index.yaml", LOGIN), reference.name);
  const { version, url, digest } = chosen(versions, reference);
  const listed = linkFrom(index, url);
  if (!URL.canParse(url)) listed.search ||= index.search;
  const mirror = mirrored(listed.href, network.store.mirrors);
  // The user chose the mirror, so it may be private even where the index is public.
  const [link, referrer] = mirror ? [linkFrom(index, mirror), undefined] : [listed, index];
  if (listed.protocol === "oci:") return fetchFromRegistry(network, link, referrer, version);

  const download = async (): Promise<Buffer> => bodyOf(await network.get(link, referrer), "the chart's archive", LOGIN);
  let archive: Buffer | undefined;
  let revision = digest;
  if (!revision) {
    archive = await download();
    revision = verifyDigest(archive);
  }
  const content = await network.store.ensure(`chart ${revision}`, async () => {
    archive ??= await download();
    verifyDigest(archive, digest);
    return chartTree(archive);
  });
  return { content, version, revision };
}

/** source-controller's `ChartRepository.getChartVersion`: the very text first, and then the highest in the range. */
function chosen(versions: readonly ChartVersion[], { name, version: wanted }: ChartReference): ChartVersion {
  const texts = versions.map(({ version }) => version);
  const text = wanted && texts.includes(wanted) ? wanted : highestVersion(texts.filter(isExactVersion), wanted || "*");
  const entry = versions.find(({ version }) => version === text);
  if (entry) return entry;
  throw new FetchError(`the repository has no ${texts.length > 0 ? `version ${wanted || "*"} of` : "chart"} ${name}`);
}

/** An index may point into a registry, as Bitnami's does. */
async function fetchFromRegistry(
  network: Network,
  link: URL,
  referrer: URL | undefined,
  version: string,
): Promise<Answer> {
  const [, url = "", name = "", tag = version] = /^(.*)\/([^/:]+)(?::([^/:]+))?$/.exec(link.href) ?? [];
  const registry = parseUrl(url);
  if (!registry) throw new FetchError("the index gives a link that is not a URL");
  await network.resolver.check(registry, referrer);
  return fetchRegistryChart(network, { kind: "chart", url, name, version: tag.replace("_", "+") });
}
