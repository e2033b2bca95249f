// Bundles the CLI and the library: loading the dependencies file by file would cost more than most runs.
import { existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: Object.fromEntries(
    Object.entries({ cli: "src/cli/main.ts", index: "src/index.ts" }).filter(([, file]) => existsSync(file)),
  ),
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  banner: {
    js: 'import { createRequire as __require_ } from "node:module"; const require = __require_(import.meta.url);',
  },
});
