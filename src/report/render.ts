import type { Manifest, UnknownReason } from "../model/index.js";
import { dumpYaml } from "../yaml/dump.js";
import { jsonText, logText, printable, printableLines } from "./escape.js";
import { unknownNoun } from "./unknowns.js";

/** What one directory or owner would apply. It is also one line of `render --format json`. */
export interface Render {
  readonly owner?: string;
  readonly cluster?: string;
  readonly dir: string | null;
  readonly objects: readonly Manifest[];
  readonly unknowns: readonly {
    readonly reason: UnknownReason;
    readonly reference: string;
    readonly file: string;
    readonly line: number;
  }[];
  readonly error: {
    readonly message: string;
    readonly remedy?: string;
    readonly file: string;
    readonly line: number;
    readonly column: number;
  } | null;
}

export function formatRenders(renders: readonly Render[], format: "yaml" | "json"): string {
  if (format === "json") return renders.map((render) => `${jsonText(render).replaceAll(/\n */g, "")}\n`).join("");
  const documents = renders.flatMap(({ owner, cluster, dir, objects }) => {
    const title = owner ? `${owner}@${cluster}` : renders.length > 1 && dir;
    const heading = title ? logText([`# ${printable(title)}`]) : "";
    return objects.map((object, index) => (index === 0 ? heading : "") + yamlText(object));
  });
  return documents.join("---\n");
}

function yamlText(object: Manifest): string {
  const text = dumpYaml(object);
  // A block scalar can escape nothing, so an object that would command a terminal or a CI log is written as JSON.
  const spaced = text.replaceAll("\t", " ");
  return logText(printableLines(spaced.slice(0, -1))) === spaced ? text : jsonText(object);
}

/** What YAML output leaves out, each said once. */
export function renderMessages(renders: readonly Render[]): string[] {
  const messages = renders.flatMap(({ owner, dir, unknowns, error }) => [
    ...unknowns.map(
      ({ reason, reference, file, line }) => `${file}:${line}: not rendered: ${unknownNoun(reason)} ${reference}`,
    ),
    ...(error
      ? [
          `${error.file}:${error.line}:${error.column}: ${owner ?? dir} does not build: ${error.message}. ${error.remedy ?? ""}`,
        ]
      : []),
  ]);
  return [...new Set(messages.map((message) => message.trimEnd()))];
}
