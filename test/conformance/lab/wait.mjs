import { setTimeout as pause } from "node:timers/promises";

export const PATIENCE_MS = 8 * 60_000;
const POLL_MS = 400;

/** For a server that is starting: polls until `obstacle` returns nothing. What it returned last explains a timeout. */
export async function waitUntilClear(obstacle) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let reason = await obstacle(); reason; reason = await obstacle()) {
    if (Date.now() > deadline) throw new Error(`timed out: ${reason}`);
    await pause(POLL_MS);
  }
}
