/** An artifact cannot be had. That makes an unknown, and never ends a run. */
export class FetchError extends Error {
  /** `reason` is a clause, and `remedy` a sentence. Neither may quote a server, which could echo a credential. */
  constructor(
    reason: string,
    readonly remedy?: string,
  ) {
    super(reason);
  }
}

/** Bounds on what one download may cost. */
export const FETCH_LIMITS = {
  connectMs: 10_000,
  /** Without a byte from the server. */
  silenceMs: 30_000,
  downloadMs: 300_000,
  downloadBytes: 256 * 1024 * 1024,
  /** The pause before the second attempt. It doubles for each further one. */
  retryMs: 500,
  attempts: 4,
};

export type FetchLimits = typeof FETCH_LIMITS;

export function tooLarge(bytes: number): FetchError {
  return new FetchError(`it is over the limit of ${bytes.toLocaleString("en")} bytes`);
}
