// Bundles the CLI and the library: loading the dependencies file by file would cost more than most runs.
//   node scripts/build.mjs [--no-types] [--readable]
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { join, relative } from "node:path";
import { build } from "rolldown";
import { writeCodeCache } from "./code-cache.mjs";

/** Large packages that many runs never call. Each is a file of its own, loaded when an export is first used. */
const DEFERRED = ["tar", "yaml", "re2js", "fast-glob", "picomatch", "semver", "chalk"];

const STAND_IN = "\0deferred:";
const loadOnUse = {
  name: "load-on-use",
  resolveId(id, importer) {
    if (importer?.startsWith(STAND_IN)) return { id, external: true };
    return DEFERRED.includes(id) ? STAND_IN + id : undefined;
  },
  async load(id) {
    if (!id.startsWith(STAND_IN)) return undefined;
    const name = id.slice(STAND_IN.length);
    const exported = createRequire(import.meta.url)(name);
    const getters = Object.keys(exported).map((key) => `${key}: { enumerable: true, get: () => load().${key} }`);
    const load = `let loaded; const load = () => (loaded ??= require("./${name}.js"));`;
    return `${load} module.exports = Object.defineProperties((...args) => load()(...args), { ${getters} });`;
  },
};

/** The chart renderer is an entry of its own, which a repository with no chart never loads. */
const RENDERER = "src/helm/render/index.ts";
const rendererOnUse = {
  name: "renderer-on-use",
  resolveId(id, importer) {
    if (importer === "\0renderer") return { id, external: true };
    return id === "./render/index.js" && /helm[\\/][^\\/]+$/.test(importer) ? "\0renderer" : undefined;
  },
  load(id) {
    const forward = (name) => `export const ${name} = (...args) => require("./renderer.js").${name}(...args);`;
    return id === "\0renderer" ? ["renderChart", "standIn"].map(forward).join("\n") : undefined;
  },
};

/** A program that bundles the library into an ES module has no `require`. Node 22 lacks the other way until 22.3. */
const builtInsWithoutRequire = {
  name: "built-ins-without-require",
  // No line moves, so the source map still holds.
  renderChunk: (code) => ({
    code: code.replaceAll(/\brequire(?=\("([\w:/]+)"\))/g, (call, id) =>
      isBuiltin(id) ? "(globalThis.process.getBuiltinModule ?? require)" : call,
    ),
    map: null,
  }),
};

/** Cached renders are kept under this, so that no build reads those of another. */
const buildId = readdirSync("src", { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .sort()
  .reduce((hash, file) => hash.update(readFileSync(join("src", file))), createHash("sha256"))
  .update(readFileSync("package-lock.json"))
  .digest("hex");

/** CommonJS, because Node takes a tenth of a small run to start its ES module loader and to link chunks. */
async function bundle(input, plugins = []) {
  // Functions keep their names, and the source maps give their lines, so that a stack trace can be read.
  const keepNames = { function: true, class: true };
  const minify = !process.argv.includes("--readable") && { mangle: { keepNames }, compress: { keepNames } };
  const maps = { sourcemap: true, sourcemapExcludeSources: true };
  const output = { dir: "dist", format: "cjs", strict: true, topLevelVar: true, minify, comments: false, ...maps };
  const built = await build({
    input,
    plugins: [...plugins, builtInsWithoutRequire],
    output,
    checks: { mixedExports: false },
    platform: "node",
    transform: { target: "node20.19", define: { BUILD_ID: JSON.stringify(buildId) } },
  });
  return built.output.filter(({ type }) => type === "chunk");
}

/** One licence text for each package that has code in the bundle. */
function licenceNotices(chunks) {
  const inputs = chunks.flatMap(({ moduleIds }) => moduleIds.map((id) => id.replaceAll("\\", "/")));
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
const chunks = await Promise.all([
  ...DEFERRED.map((name) => bundle({ [name]: name })),
  bundle({ cli: "src/cli/main.ts", index: "src/index.ts", renderer: RENDERER }, [loadOnUse, rendererOnUse]),
]);
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
writeFileSync("dist/THIRD_PARTY_NOTICES.txt", licenceNotices(chunks.flat()));
writeCodeCache();
if (!process.argv.includes("--no-types")) writeTypes();
