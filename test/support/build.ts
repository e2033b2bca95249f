import { execFileSync } from "node:child_process";

/** End-to-end tests run the built CLI, so it must be as new as the source. */
export default function setup() {
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
}
