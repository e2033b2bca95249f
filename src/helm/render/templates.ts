import {
  Budget,
  type Definitions,
  isBlank,
  ParseError,
  parseTemplate,
  stringOf,
  type Template,
  type TemplateNode,
} from "../../gotemplate/engine.js";
import { baseName } from "../../tree/paths.js";
import { compareText, remember } from "../../util/index.js";
import { type ChartFile, contentOf, placeIn } from "../chart/files.js";
import { ChartProblem } from "../chart/problem.js";
import type { ChartScope } from "./objects.js";

export interface TemplateFile {
  /** As Helm names it. */
  readonly name: string;
  readonly file: ChartFile;
  readonly scope: ChartScope;
  /** It only defines templates, and is not run. */
  readonly isPartial: boolean;
}

/** The templates of a release in the order in which Helm parses and runs them (`pkg/engine/engine.go`, `sortTemplates`). */
export function templatesOf(scopes: readonly ChartScope[]): TemplateFile[] {
  const templates = scopes.flatMap((scope) =>
    scope.chart.templates.map((file) => {
      const name = `${scope.path}/${file.name}`;
      return { name, file, scope, isPartial: baseName(name).startsWith("_"), depth: name.split("/").length };
    }),
  );
  return templates
    .filter(({ scope, isPartial }) => isPartial || !scope.chart.metadata.isLibrary)
    .sort((a, b) => b.depth - a.depth || compareText(b.name, a.name));
}

const parses = (): Map<string, Template | ParseError> => new Map();

/** Every file under its own name, and all that the files define. A later definition wins, so a parent's beats a subchart's. */
export function definitionsOf(templates: readonly TemplateFile[], hasFunction: (name: string) => boolean): Definitions {
  const definitions = new Map<string, readonly TemplateNode[]>();
  for (const { name, file } of templates) {
    const template = remember(file.tree.memo.table(parses), file.tree.id(file.path), () => parse(file));
    const refuse = (message: string, line: number): never => {
      throw new ChartProblem("failed", `the template does not parse: ${message}`, placeIn(file, line, name));
    };
    if (template instanceof ParseError) return refuse(template.message, template.line);
    for (const [called, line] of template.functions)
      if (!hasFunction(called)) refuse(`there is no function ${called}`, line);
    for (const [defined, body] of template.definitions) {
      if (!definitions.has(defined) || !isBlank(body)) definitions.set(defined, body);
    }
    if (!definitions.has(name) || !isBlank(template.body)) definitions.set(name, template.body);
  }
  return definitions;
}

function parse(file: ChartFile): Template | ParseError {
  try {
    return parseTemplate(stringOf(contentOf(file)), ["{{", "}}"], new Budget(file.name));
  } catch (error) {
    if (error instanceof ParseError) return error;
    throw error;
  }
}
