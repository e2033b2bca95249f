import {
  type Budget,
  Dict,
  ExecError,
  isMarked,
  LOOKUP,
  QuotingError,
  standardFunctions,
  TaintedExecution,
  tainted,
  UnknownValue,
  unmarked,
} from "../../gotemplate/engine.js";
import { maskCredentials, mentionsCredential } from "../../secrets/index.js";
import { maskText } from "../../secrets/redact.js";
import { compareText, forEachLeaf } from "../../util/index.js";
import { placeIn } from "../chart/files.js";
import { type ChartPlace, ChartProblem } from "../chart/problem.js";
import { capabilitiesObject } from "./capabilities.js";
import type { ChartInstance } from "./coalesce.js";
import { helmFunctions } from "./functions.js";
import { crdsOf, objectsIn } from "./manifests.js";
import { scopesOf } from "./objects.js";
import type { ChartObject, RenderRequest } from "./request.js";
import { type StandInMaker, standInFunctions } from "./stand-ins.js";
import { definitionsOf, type TemplateFile, templatesOf } from "./templates.js";

/** The functions that the engine itself has. */
const ENGINE_FUNCTIONS = new Set(["and", "or", "include", "tpl"]);
const LONGEST_MESSAGE = 400;

/** What one render works with. */
export interface TemplateContext {
  readonly request: RenderRequest;
  readonly budget: Budget;
  /** Counts the YAML nodes that the templates give. */
  readonly output: Budget;
  readonly unknownApis: Set<string>;
}

/** Runs all templates of a release (Helm's `pkg/engine/engine.go`, `render`). Throws `ChartProblem`. */
export function runTemplates(
  root: ChartInstance,
  values: Dict,
  context: TemplateContext,
): { objects: ChartObject[]; incomplete: ChartPlace[] } {
  const { request, budget, unknownApis } = context;
  const standIn: StandInMaker = (guess, taint) => {
    execution.hasStandIns = true;
    return tainted(guess, taint);
  };
  const functions = {
    ...helmFunctions(standIn, !!request.hasUnseenValues),
    ...standInFunctions(standIn, !!request.hasCluster),
  };
  const shared = { Release: releaseObject(request, standIn), Capabilities: capabilitiesObject(request, unknownApis) };
  const scopes = scopesOf(root, values, shared);
  const templates = templatesOf(scopes);
  const hasFunction = (name: string): boolean =>
    standardFunctions().has(name) || Object.hasOwn(functions, name) || ENGINE_FUNCTIONS.has(name);
  const execution = new TaintedExecution(budget, definitionsOf(templates, hasFunction), functions);
  execution.hasStandIns = isMarked(JSON.stringify([request.values, request.defaults, request.release]));

  const rendered: [string, ChartObject[]][] = [];
  const incomplete: ChartPlace[] = [];
  for (const template of templates.filter(({ isPartial }) => !isPartial)) {
    const { name, file, scope } = template;
    const isNotes = name.endsWith("NOTES.txt");
    scope.dot.set("Template", new Dict(Object.entries({ Name: name, BasePath: `${scope.path}/templates` })));
    execution.omitsObjects = false;
    try {
      const output = execution.run(name, scope.dot);
      if (!isNotes) rendered.push([name, objectsIn(output, template, context.output, incomplete)]);
    } catch (error) {
      if (!(error instanceof UnknownValue)) throw error;
      // The notes matter only if they refuse the release.
      if (error instanceof ExecError || !isNotes) throw problemOf(error, template, execution.line, templates, request);
    }
    if (execution.omitsObjects && !isNotes) incomplete.push(placeIn(file, 1, name));
  }
  const objects = rendered.sort(([a], [b]) => compareText(a, b)).flatMap(([, found]) => found);
  return { objects: [...scopes.flatMap(crdsOf), ...objects], incomplete };
}

function releaseObject({ release, hasCluster }: RenderRequest, standIn: StandInMaker): Dict {
  const dict = new Dict(Object.entries({ Name: release.name, Namespace: release.namespace, Service: "Helm" }));
  for (const [field, value] of Object.entries({ IsInstall: true, IsUpgrade: false, Revision: 1n })) {
    // Only the cluster knows its history. As a method, a stand-in costs nothing in the many charts that do not ask.
    if (hasCluster) dict.methods = { ...dict.methods, [field]: () => standIn(value, LOOKUP) };
    else dict.set(field, value);
  }
  return dict;
}

function problemOf(
  error: UnknownValue,
  template: TemplateFile,
  line: number,
  all: readonly TemplateFile[],
  request: RenderRequest,
): ChartProblem {
  const place = placeIn(template.file, line, template.name);
  if (!(error instanceof ExecError))
    return new ChartProblem("unknown", `the template needs ${error.reference}, which cannot be evaluated`, place);
  const quoted = error instanceof QuotingError ? quotable(unmarked(error.quoted).trim(), all, request) : "";
  return new ChartProblem(
    template.scope.isUncertain ? "unknown" : "failed",
    error.reference + (quoted && `: ${quoted}`),
    place,
  );
}

/** A chart's own message, on one line and without secrets. Where values came from a Secret, it must be the chart's literal text. */
function quotable(
  message: string,
  templates: readonly TemplateFile[],
  { values, hasSecretValues }: RenderRequest,
): string {
  if (hasSecretValues && !templates.some(({ file }) => file.tree.read(file.path).includes(message))) return "";
  let text = message;
  forEachLeaf(values, (leaf, path) => {
    if (typeof leaf === "string" && leaf.length > 3 && mentionsCredential(path.join(" ")))
      text = maskText(text, [unmarked(leaf), Buffer.from(unmarked(leaf)).toString("base64")]);
  });
  return maskCredentials(text).replaceAll(/\s+/g, " ").slice(0, LONGEST_MESSAGE).replace(/\.$/, "");
}
