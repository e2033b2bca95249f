import { closeSync, constants, openSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { logText, printable, printableLines } from "../report/escape.js";
import { maskMessage, maskOutput } from "../secrets/output.js";
import { RunError, UnreadableFile } from "../util/index.js";
import { systemReason } from "../util/system-error.js";
import type { CommandResult, OutputFlags } from "./command.js";
import { withSourceLines } from "./stack-trace.js";

/** The one place where a command's output leaves, and so the one that masks it. It runs inside `withMasking`. */
export function deliver(
  { text, messages = [], status = 0 }: CommandResult,
  { output, showSecrets }: OutputFlags,
): void {
  process.exitCode = status;
  const shown = showSecrets ? text : maskOutput(text);
  if (output === undefined || output === "-") process.stdout.write(shown);
  else writeReport(output, shown);
  if (messages.length > 0) process.stderr.write(logText(messages.map(maskMessage).map(printable)));
}

/** Ends the run with status 2. Only a fault of our own keeps its stack. */
export function fail(error: unknown): void {
  process.exitCode = 2;
  const lines =
    error instanceof RunError || error instanceof UnreadableFile
      ? [`gitops-lint: ${printable(error.message)}`]
      : [
          "gitops-lint: This is a bug in gitops-lint.",
          ...printableLines(withSourceLines(String((error as Error)?.stack ?? error))),
        ];
  process.stderr.write(logText(lines));
}

function writeReport(file: string, text: string): void {
  // A pull request can put a symlink where the job writes its report. `/dev/stdout` is one that it cannot.
  const mayFollow = resolve(file).startsWith("/dev/");
  const { O_WRONLY, O_CREAT, O_TRUNC, O_NOFOLLOW } = constants;
  try {
    const descriptor = openSync(file, O_WRONLY | O_CREAT | O_TRUNC | (mayFollow ? 0 : O_NOFOLLOW));
    writeFileSync(descriptor, text);
    closeSync(descriptor);
  } catch (error) {
    const isLink = (error as NodeJS.ErrnoException).code === "ELOOP";
    throw new RunError(`Cannot write ${file}: ${isLink ? "it is a symlink" : systemReason(error)}.`);
  }
}
