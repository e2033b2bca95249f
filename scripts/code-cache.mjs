// Stores the bytecode of the functions that a run calls, for src/cli/code-cache.ts. A sixth of a small run is compiling.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";
import vm from "node:vm";

const FILE = resolve(`dist/${process.version}-${process.platform}-${process.arch}.bytecode`);
const CLI = resolve("dist/cli.js");
const RUNS = [
  ["examples/five-footguns", "--root", "examples/five-footguns"],
  ["impact", "Namespace/shop", "--root", "examples/five-footguns", "--format", "json"],
  ["--root", "fixtures/helmfile-duplicate-release/failing"],
  ["--root", "fixtures/argocd-applicationset-collision/failing"],
];

/** Each run starts from the bytecode of those before it, and adds its own. */
export function writeCodeCache() {
  // A script that is compiled by hand cannot `import()`.
  const chunks = readdirSync("dist").filter(
    (name) => name.endsWith(".js") && !/[^\w."'`]import\(/.test(readFileSync(`dist/${name}`, "utf8")),
  );
  writeFileSync(FILE, v8.serialize(new Map(chunks.map((name) => [name, Buffer.alloc(0)]))));
  for (const args of RUNS) {
    const { status, stderr } = spawnSync(process.execPath, [fileURLToPath(import.meta.url), ...args], {
      encoding: "utf8",
    });
    if (status !== 0 && status !== 1) throw new Error(`gitops-lint ${args.join(" ")} failed: ${stderr}`);
  }
}

function record() {
  const scripts = new Map();
  vm.Script = class extends vm.Script {
    constructor(source, options) {
      super(source, options);
      if (options?.cachedData) scripts.set(basename(options.filename), this);
    }
  };
  // V8 takes bytecode only under the flags that it was stored under, and the CLI loads its code before it sets any.
  v8.setFlagsFromString = () => {};
  process.on("exit", () => {
    const stored = v8.deserialize(readFileSync(FILE));
    for (const [name, script] of scripts) stored.set(name, script.createCachedData());
    writeFileSync(FILE, v8.serialize(stored));
  });
  createRequire(import.meta.url)(CLI);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) record();
