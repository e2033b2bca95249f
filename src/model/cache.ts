/** Bytes that are kept between runs. An entry may be gone at any time, and neither method throws. */
export interface Cache {
  get(key: string): Uint8Array | undefined;
  set(key: string, value: Uint8Array | string): void;
}

export const NO_CACHE: Cache = { get: () => undefined, set: () => undefined };
