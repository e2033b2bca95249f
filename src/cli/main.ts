#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { CommanderError } from "commander";
import { runProgram } from "./program.js";

// A run is too short to repay the optimiser's inlining, which on two cores competes with the run itself.
setFlagsFromString("--no-turbo-inlining");

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, changes nothing about the result.
    if (error.code === "EPIPE" || stream === process.stderr) return;
    process.exitCode = 2;
    process.stderr.write(`gitops-lint: Cannot write the report: ${error.message}.\n`);
  });
}

try {
  await runProgram(process.argv.slice(2));
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else (await import("./output.js")).fail(error);
}
