import { describe, expect, it } from "vitest";
import { directoryWith } from "../support/checkout.js";

/** Its rule blocks for over a second, as a large repository would. */
const SLOW = {
  ".gitops-lint.yaml": "plugins: [slow.mjs]",
  "slow.mjs": `export default { id: "slow", severity: "info", summary: "Waits.", check() {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
    return [];
  } };`,
};
const ON_TERMINAL = { NODE_OPTIONS: "--import=data:text/javascript,process.stderr.isTTY=true", TERM: "xterm" };

describe("progress", () => {
  it("is drawn on a terminal's stderr, and cleared", () => {
    const { stdout, stderr } = directoryWith(SLOW).run(["--plugins", "--format", "json"], ON_TERMINAL);
    const frames = stderr.split("\r\x1b[K");
    expect([frames[1], frames.at(-1)]).toEqual([expect.stringMatching(/^\| gitops-lint check \(\d+ s\)$/), ""]);
    expect(JSON.parse(stdout).findings).toEqual([]);
  });

  it("is not drawn in a log", () => {
    expect(directoryWith(SLOW).run(["--plugins"]).stderr).toBe("");
  });
});
