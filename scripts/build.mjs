// Bundles the CLI and the library: loading the dependencies file by file would cost more than most runs.
//   node scripts/build.mjs [--no-types] [--readable]
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";

/** Large packages that many runs never call. Each is a file of its own, loaded when an export is first used. */
const DEFERRED = ["yaml", "re2js", "fast-glob"];

const loadOnUse = {
  name: "load-on-use",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^(${DEFERRED.join("|")})$`) }, ({ path }) => ({ path, namespace: "deferred" }));
    onResolve({ filter: /\.cjs$/, namespace: "deferred" }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /./, namespace: "deferred" }, async ({ path }) => {
      const exported = await import(path);
      const getters = Object.keys(exported.default ?? exported).map(
        (name) => `get ${name}() { return load().${name}; }`,
      );
      const load = `let loaded; const load = () => (loaded ??= require("./${path}.cjs"));`;
      return { contents: `${load} module.exports = { ${getters.join(", ")} };` };
    });
  },
};

/** `import` has Node fill in every export of a built-in module, which loads streams, web crypto and more. `require` does not. */
const requireBuiltIns = {
  name: "require-built-ins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "built-in" } : undefined,
    );
    onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

/** One licence text for each package that has code in the bundle. */
function licenceNotices(outputs) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const packages = new Set(inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...packages].map((directory) => {
    const { name, version, license } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
    const file = readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} is bundled but has no licence file`);
    return `${name} ${version} (${license})\n\n${readFileSync(join(directory, file), "utf8").trim()}\n`;
  });
  return ["gitops-lint bundles these packages.\n", ...notices.sort()].join(`\n${"-".repeat(80)}\n\n`);
}

/** Declares everything, then keeps the declarations that the library's entry reaches. */
function writeTypes() {
  const tsc = (...args) =>
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...args], { encoding: "utf8" });
  const all = join("dist", "declarations");
  tsc("--outDir", all, "--noCheck");
  const reached = tsc("--ignoreConfig", "--module", "nodenext", "--listFilesOnly", join(all, "src", "index.d.ts"));
  for (const path of reached.trim().split(/\r?\n/)) {
    const file = relative(all, path);
    if (!file.startsWith("..")) cpSync(path, join("dist", "types", file));
  }
  rmSync(all, { recursive: true });
}

rmSync("dist", { recursive: true, force: true });
const shared = { bundle: true, platform: "node", target: "node20.19", metafile: true, legalComments: "none" };
const compact = process.argv.includes("--readable") ? {} : { minify: true, lineLimit: 400 };
const deferred = await build({
  ...shared,
  ...compact,
  entryPoints: Object.fromEntries(DEFERRED.map((name) => [name, name])),
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
});
const main = await build({
  ...shared,
  ...compact,
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist",
  splitting: true,
  format: "esm",
  plugins: [loadOnUse, requireBuiltIns],
  // Bundled CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as __require_ } from "node:module"; const require = __require_(import.meta.url);',
  },
});
chmodSync("dist/cli.js", 0o755);
writeFileSync(
  "dist/THIRD_PARTY_NOTICES.txt",
  licenceNotices({ ...deferred.metafile.outputs, ...main.metafile.outputs }),
);
if (!process.argv.includes("--no-types")) writeTypes();
