import { AsyncLocalStorage } from "node:async_hooks";
import type { Tree } from "../model/index.js";
import { remember } from "../util/index.js";
import { MASK, maskCredentials } from "./masking/credentials.js";
import { maskableLines, withoutValues } from "./redact.js";

interface RunSecrets {
  /** The values that the builds of each tree carried out of Secrets. */
  readonly byTree: Map<Tree, Set<string>>;
  /** Their maskable lines, kept until another value is recorded. */
  lines?: string[];
}

/** Runs of the library may overlap, so each has its own secrets. */
const recorded = new AsyncLocalStorage<RunSecrets>();

/** Does the work of a command or a library call. Inside it `maskOutput` knows its secrets, and an error leaves it masked. */
export function withMasking<T>(work: () => Promise<T>): Promise<T> {
  return recorded.run({ byTree: new Map() }, async () => {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Error) {
        const [message, stack] = [error.message, error.stack ?? ""].map(maskMessage);
        Object.defineProperties(error, { message: { value: message }, stack: { value: stack } });
      }
      throw error;
    }
  });
}

export function recordSecrets(tree: Tree, values: readonly string[] = []): void {
  const run = recorded.getStore();
  if (!run || values.length === 0) return;
  for (const value of values) remember(run.byTree, tree, () => new Set()).add(value);
  run.lines = undefined;
}

/** What the builds of this run have carried out of Secrets so far. */
export function recordedSecrets(): string[] {
  return [...(recorded.getStore()?.byTree.values() ?? [])].flatMap((values) => [...values]);
}

function recordedLines(): string[] {
  const run = recorded.getStore();
  if (!run) return [];
  run.lines ??= maskableLines(recordedSecrets(), [...run.byTree.keys()]);
  return run.lines;
}

/** A sentence for stderr has no syntax to break, so it also loses the secrets that are plain words or numbers. */
export function maskMessage(sentence: string): string {
  return maskOutput(withoutValues(sentence, recordedLines()));
}

/** It ends before any character that a format uses to quote or escape. */
const URL_OR_KEY = /(?::\/\/|AGE-SECRET-KEY-)[^\s"'`\\<>]+/g;

/** A format's own words and numbers look like these, so only the data, not the finished text, can be cleared of them. */
const WORD_OR_NUMBER = /^(?:[A-Za-z][a-z]{0,10}|[\d.]{0,6}|.{0,3})$/;

/** Finished text of any format without the run's secrets, however the format has escaped them. It stays well-formed. */
export function maskOutput(text: string): string {
  return recordedLines()
    .map((line) => /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/su.exec(line)?.[0] ?? "")
    .filter((core) => !WORD_OR_NUMBER.test(core))
    .reduce(maskSpellings, text)
    .replace(URL_OR_KEY, (found) => (found.includes(MASK) ? found : maskCredentials(found)));
}

/** What may stand for punctuation: itself, with backslashes, as an entity, percent-encoded, or wrapped over lines. */
const SEPARATOR = String.raw`(?:&#?\w+;|%[0-9A-F]{2}|\\u[0-9a-f]{4}|\\[nrt]|[^\p{L}\p{N}])`;
const MOST_WORDS = 50;

function maskSpellings(text: string, secret: string): string {
  const words = secret.split(/[^\p{L}\p{N}]+/u);
  const rest = text.replaceAll(secret, MASK);
  if (words.length === 1 || words.length > MOST_WORDS || !words.every((word) => rest.includes(word))) return rest;
  const letters = (spelt: string): string => spelt.replace(/[\s\\]/g, "");
  const pattern = new RegExp(words.join(`${SEPARATOR}{1,12}`), "gu");
  // `a-b` is no spelling of `a.b`: a match counts if it only adds backslashes and spaces, or holds an escape.
  return rest.replace(pattern, (found) => (letters(found) === letters(secret) || /[&%\\]/.test(found) ? MASK : found));
}
