/** Go's `text/template` with the Sprig functions, evaluated without executing anything. */
import { type Data, Fault, type Library, type Numbers, toData, toDatum } from "./data.js";
import { Execution } from "./execute.js";
import type { MissingKey } from "./expression.js";
import type { Delimiters } from "./lex.js";
import { Budget } from "./limits.js";
import type { Piece } from "./piece.js";

export { type Data, type DataMap, Fault, Opaque, StringMap } from "./data.js";
export { toYaml } from "./functions/encodings.js";
export type { Piece } from "./piece.js";
export { slugify } from "./slug.js";

export interface TemplateOptions {
  /** Named if the template goes over a limit, which ends the run. */
  readonly file: string;
  /** Default: `{{` and `}}`. */
  readonly delimiters?: Delimiters;
  /** Go's `missingkey` option. By default a missing key prints `<no value>`. */
  readonly missingKey?: MissingKey;
  /** Default: `float`, as for data that went through JSON. */
  readonly numbers?: Numbers;
  /** Offer `tpl` and `include`. */
  readonly nesting?: boolean;
  /** Further templates, read only for what they `define`. */
  readonly helpers?: readonly string[];
  /**
   * The tool's own functions, which come before Go's, Sprig's, `toYaml`, `fromYaml` and `fromYamlArray`.
   * One returns an `Opaque` for what it cannot know, and a `Fault` where Go would stop.
   * It is not called with an `Opaque` argument, though a map or a list may hold one.
   */
  readonly functions?: Readonly<Record<string, (...args: Data[]) => Data>>;
}

/** Lines count from the start of the template. Neither `message` nor `reference` quotes a value. */
export type TemplateResult =
  | { readonly state: "rendered"; readonly text: string }
  /** Go would stop here. */
  | { readonly state: "error"; readonly message: string; readonly line: number }
  /** The output depends on `reference`: an `Opaque` in the data, or a function such as `env` or `now`. */
  | { readonly state: "unknown"; readonly reference: string; readonly line: number };

/** The whole output, or the first reason why there is none. */
export function renderTemplate(source: string, data: Data, options: TemplateOptions): TemplateResult {
  const pieces = renderPieces(source, data, options);
  const { gap, line } = pieces.find((piece) => piece.gap) ?? { line: 1 };
  if (!gap) return { state: "rendered", text: pieces.map((piece) => piece.text).join("") };
  if (gap instanceof Fault) return { state: "error", message: gap.reference, line };
  return { state: "unknown", reference: gap.reference, line };
}

/** As much of the output as can be had, with a gap for each thing that cannot. */
export function renderPieces(source: string, data: Data, options: TemplateOptions): readonly Piece[] {
  const { file, delimiters = ["{{", "}}"], missingKey = "default", numbers = "float", nesting = false } = options;
  if (!source.includes(delimiters[0])) return [{ text: source, line: 1, literal: true }];
  const functions = adapted(options.functions ?? {}, numbers);
  const execution = new Execution({ budget: new Budget(file), delimiters, missingKey, nesting, functions });
  for (const helper of options.helpers ?? []) execution.load(helper);
  return execution.render(source, toDatum(data, numbers));
}

function adapted(functions: NonNullable<TemplateOptions["functions"]>, numbers: Numbers): Library {
  const library = Object.entries(functions).map(([name, own]): [string, Library[string]] => [
    name,
    (...args) => toDatum(own(...args.map((argument) => toData(argument, (part) => part))), numbers),
  ]);
  return Object.fromEntries(library);
}
