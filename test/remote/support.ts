import { DiskCache } from "../../src/remote/cache.js";
import { Fetcher } from "../../src/remote/fetcher.js";
import { ArtifactStore } from "../../src/remote/store.js";
import { Memo } from "../../src/util/index.js";
import { CLEAN_ENV, directoryWith } from "../support/checkout.js";

/** A user with a home and a cache of their own. Every name under `.test` is this machine, and no other resolves. */
export function userWith({ files = {}, env = {}, limits = {}, mirrors = {} } = {}) {
  const home = directoryWith(files);
  const store = () => new ArtifactStore(new DiskCache(home.path("cache")), new Memo(), mirrors);
  const dns = async (hostname) => {
    if (hostname.endsWith(".test")) return [{ address: "127.0.0.1", family: 4 }];
    throw Object.assign(new Error(hostname), { code: "ENOTFOUND" });
  };
  const own = { PATH: `${home.path("bin")}:${CLEAN_ENV.PATH}`, HOME: home.directory, GIT_CONFIG_NOSYSTEM: "1", ...env };
  const fetchAll = async (references) => {
    const run = store();
    const fetcher = new Fetcher(run, { env: own, dns, limits: { retryMs: 1, ...limits } });
    await fetcher.fetch(references.filter((reference) => run.needsFetch(reference)));
    await fetcher.close();
    return references.map((reference) => run.find(reference));
  };
  return {
    home,
    fetchAll,
    /** What a run under `--fetch` finds. */
    fetch: async (reference) => (await fetchAll([reference]))[0],
    /** What a run without it finds. */
    find: (reference) => store().find(reference),
  };
}

export const chartAt = (url, version = "1.0.0", name = "app") => ({ kind: "chart", url, name, version });
