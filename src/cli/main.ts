#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };
import { useCodeCache } from "./code-cache.js";
import { fail } from "./output.js";

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, changes nothing about the result.
    if (error.code === "EPIPE" || stream === process.stderr) return;
    process.exitCode = 2;
    process.stderr.write(`gitops-lint: Cannot write the report: ${error.message}.\n`);
  });
}

const args = process.argv.slice(2);
// Scripts ask for the version to see that it is installed, which need not load the rest.
if (args.join(" ") === "--version") process.stdout.write(`${manifest.version}\n`);
else start().catch(fail);

async function start(): Promise<void> {
  useCodeCache(import.meta.filename);
  const { runProgram } = await import("./program.js");
  await runProgram(args);
}
