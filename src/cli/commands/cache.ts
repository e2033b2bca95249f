import { cacheDirectory, DiskCache } from "../../remote/cache.js";
import type { CommandResult } from "../command.js";

export function run(action: "dir" | "clean"): CommandResult {
  if (action === "dir") return { text: `${cacheDirectory()}\n` };
  new DiskCache().clean();
  return { text: `Emptied the cache in ${cacheDirectory()}.\n` };
}
