/** Go's `text/template` with the Sprig functions, evaluated without executing anything. */
import { type Data, ExecError, type Library, type Numbers, toData, toGoValue } from "./data.js";
import type { MissingKey } from "./expression.js";
import type { Delimiters } from "./lex.js";
import { Budget } from "./limits.js";
import { PartialExecution } from "./partial-execution.js";
import type { Segment } from "./segment.js";

export { type Data, type DataMap, ExecError, StringMap, UnknownValue } from "./data.js";
export { toYaml } from "./functions/encodings.js";
export type { Segment } from "./segment.js";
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
   * One returns an `UnknownValue` for what it cannot know, and a `ExecError` where Go would stop.
   * It is not called with an `UnknownValue` argument, though a map or a list may hold one.
   */
  readonly functions?: Readonly<Record<string, (...args: Data[]) => Data>>;
}

/** Lines count from the start of the template. Neither `message` nor `reference` quotes a value. */
export type TemplateResult =
  | { readonly state: "rendered"; readonly text: string }
  /** Go would stop here. */
  | { readonly state: "error"; readonly message: string; readonly line: number }
  /** The output depends on `reference`: an `UnknownValue` in the data, or a function such as `env` or `now`. */
  | { readonly state: "unknown"; readonly reference: string; readonly line: number };

/** The whole output, or the first reason why there is none. */
export function renderTemplate(source: string, data: Data, options: TemplateOptions): TemplateResult {
  const segments = renderSegments(source, data, options);
  const { gap, line } = segments.find((segment) => segment.gap) ?? { line: 1 };
  if (!gap) return { state: "rendered", text: segments.map((segment) => segment.text).join("") };
  if (gap instanceof ExecError) return { state: "error", message: gap.reference, line };
  return { state: "unknown", reference: gap.reference, line };
}

/** As much of the output as can be had, with a gap for each thing that cannot. */
export function renderSegments(source: string, data: Data, options: TemplateOptions): readonly Segment[] {
  const { file, delimiters = ["{{", "}}"], missingKey = "default", numbers = "float", nesting = false } = options;
  if (!source.includes(delimiters[0])) return [{ text: source, line: 1, literal: true }];
  const functions = adapted(options.functions ?? {}, numbers);
  const execution = new PartialExecution({ budget: new Budget(file), delimiters, missingKey, nesting, functions });
  for (const helper of options.helpers ?? []) execution.load(helper);
  return execution.render(source, toGoValue(data, numbers));
}

function adapted(functions: NonNullable<TemplateOptions["functions"]>, numbers: Numbers): Library {
  const library = Object.entries(functions).map(([name, own]): [string, Library[string]] => [
    name,
    (...args) => toGoValue(own(...args.map((argument) => toData(argument, (part) => part))), numbers),
  ]);
  return Object.fromEntries(library);
}
