import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { deserialize } from "node:v8";
import { Script } from "node:vm";

/**
 * Loads the bundle's files with the bytecode that the build stored beside them, if this Node made it. It is kept there,
 * and not in the cache directory, because a change under review may be able to write to that.
 */
export function useCodeCache(entry: string): void {
  const directory = dirname(entry);
  const file = join(directory, `${process.version}-${process.platform}-${process.arch}.bytecode`);
  if (!existsSync(file)) return;
  const stored: ReadonlyMap<string, Buffer> = deserialize(readFileSync(file));
  const loaders = createRequire(entry).extensions;
  const load = loaders[".js"];
  loaders[".js"] = (module, filename): void => {
    const cachedData = dirname(filename) === directory ? stored.get(basename(filename)) : undefined;
    if (!cachedData) return void load(module, filename);
    const source = `(function (exports, require, module, __filename) {\n${readFileSync(filename, "utf8")}\n})`;
    const start = new Script(source, { filename, cachedData, lineOffset: -1 }).runInThisContext();
    start(module.exports, createRequire(filename), module, filename);
  };
}
