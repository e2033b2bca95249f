import { type ArtifactReference, DOWNLOADED_FILE } from "../model/index.js";
import { BadArchive } from "../tree/archive.js";
import { memoryTree } from "../tree/memory.js";
import { RunError, UnreadableFile } from "../util/index.js";
import { systemReason } from "../util/system-error.js";
import { fetchIndexedChart } from "./chart-repository.js";
import { verifyDigest } from "./digest.js";
import { FetchError } from "./failure.js";
import { fetchGit } from "./git.js";
import { Network, type NetworkOptions } from "./network.js";
import { fetchArtifact, fetchRegistryChart } from "./oci.js";
import type { Answer, ArtifactStore } from "./store.js";
import { mirrored } from "./urls.js";

const PARALLEL = 8;

/** Brings artifacts into a store. Only a run that fetches loads this module. */
export class Fetcher {
  readonly #network: Network;

  constructor(
    private readonly store: ArtifactStore,
    options?: NetworkOptions,
  ) {
    this.#network = new Network(store, options);
  }

  /** Settles each reference in the store, with its answer or the reason why there is none. */
  async fetch(references: readonly ArtifactReference[], onSettled?: () => void): Promise<void> {
    const queue = references.values();
    const work = async (): Promise<void> => {
      for (const reference of queue) {
        this.store.settle(reference, await this.#resolve(reference).catch(asFailure));
        onSettled?.();
      }
    };
    await Promise.all(Array.from({ length: PARALLEL }, work));
  }

  close(): Promise<void> {
    return this.#network.http.close();
  }

  async #resolve(written: ArtifactReference): Promise<Answer> {
    const mirror = mirrored(written.url, this.store.mirrors);
    const reference = mirror ? { ...written, url: mirror, insecure: false } : written;
    const last = this.store.answer(written);
    if (reference.kind === "git") return fetchGit(this.#network, reference, mirror !== undefined);
    if (reference.kind === "oci") return fetchArtifact(this.#network, reference, last);
    if (reference.kind === "file") return this.#file(new URL(reference.url));
    const isInRegistry = [written, reference].some(({ url }) => /^oci:/i.test(url));
    return isInRegistry
      ? fetchRegistryChart(this.#network, reference, last)
      : fetchIndexedChart(this.#network, reference);
  }

  async #file(url: URL): Promise<Answer> {
    const bytes = await this.#network.document(url, "the file", "an entry in ~/.netrc");
    const revision = verifyDigest(bytes);
    const content = await this.store.ensure(`file ${revision}`, () => memoryTree({ [DOWNLOADED_FILE]: bytes }));
    return { content, revision };
  }
}

function asFailure(error: unknown): FetchError {
  if (error instanceof FetchError) return error;
  if (error instanceof BadArchive) return new FetchError(`its archive ${error.message}`);
  if (error instanceof RunError || error instanceof UnreadableFile)
    return new FetchError(error.message.replace(/\.$/, ""));
  return new FetchError(systemReason(error));
}
