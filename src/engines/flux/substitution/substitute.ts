import { annotationOf, kindOf, labelOf, nameOf, namespaceOf } from "../../../kubernetes/manifest.js";
import {
  enforceLimit,
  type Failure,
  type Manifest,
  type Place,
  placeOf,
  type Resource,
  type Unknown,
} from "../../../model/index.js";
import {
  isList,
  isMapping,
  type KeyPath,
  type Memo,
  nearMiss,
  remember,
  type Value,
  withValue,
} from "../../../util/index.js";
import { isKustomization, KUSTOMIZE_GROUP } from "../api.js";
import type { VariableProblem } from "../details.js";
import { operate } from "./operators.js";
import { type Expression, isDefaultOperator, parseText, type TextPart } from "./parse.js";
import { printScalar } from "./scalar.js";
import type { Variables } from "./variables.js";

const GIVE_IT = "Give it, or a stand-in, under `variables` of its cluster in the config.";

export interface Substituted {
  readonly resources: readonly Resource[];
  readonly unknowns: readonly Unknown[];
  readonly problems: readonly VariableProblem[];
  /** The values from Secrets that went into the resources. */
  readonly secretValues: readonly string[];
  readonly failure?: Failure;
}

const OPT_OUT = `${KUSTOMIZE_GROUP}/substitute`;
/** Near misses are searched among all variables, so only so many undefined ones get a suggestion. */
const MOST_SUGGESTIONS = 100;
const EXPRESSION = /\$[${]/;
const searchedValues = (): WeakMap<object, boolean> => new WeakMap();

/** `postBuild` substitution. An expression whose value cannot be seen stays as written, and is an unknown. */
export function substitute(
  resources: readonly Resource[],
  variables: Variables,
  owner: Resource,
  memo: Memo,
): Substituted {
  const run = new Substitution(variables, unresolvedVariablesOf(owner), memo.table(searchedValues));
  const substituted = resources.map((resource) => (optsOut(resource.manifest) ? resource : run.resource(resource)));
  const { problems, failure } = run;
  return {
    resources: substituted,
    unknowns: [...run.unknowns.values()],
    problems,
    secretValues: [...run.secretValues],
    failure,
  };
}

/** Whether a text of this resource holds an expression that its parent could not resolve. */
export function holdsUnresolvedVariable(resource: Resource, text: string): boolean {
  return [...unresolvedVariablesOf(resource)].some((name) => text.includes(`\${${name}`));
}

function unresolvedVariablesOf({ origin }: Resource): ReadonlySet<string> {
  return origin.unresolvedVariables ?? new Set();
}

function optsOut(manifest: Manifest): boolean {
  return labelOf(manifest, OPT_OUT) === "disabled" || annotationOf(manifest, OPT_OUT) === "disabled";
}

/** One string of one resource. */
interface StringField {
  readonly resource: Resource;
  readonly path: KeyPath;
  readonly open: Set<string>;
}

class Substitution {
  readonly unknowns = new Map<string, Unknown>();
  readonly problems: VariableProblem[];
  readonly secretValues = new Set<string>();
  failure: Failure | undefined;
  /** Expressions that were left open or blank. A string that has one is not what Flux will parse. */
  #guesses = 0;

  constructor(
    private readonly variables: Variables,
    private readonly inherited: ReadonlySet<string>,
    private readonly searched: WeakMap<object, boolean>,
  ) {
    this.problems = [...variables.problems];
  }

  resource(resource: Resource): Resource {
    if (!this.#holdsExpression(resource.manifest, 0)) return resource;
    const open = new Set<string>();
    const faults = this.problems.length;
    const manifest = this.#value(resource.manifest, { resource, open, path: [] });
    if (!isMapping(manifest) || (manifest === resource.manifest && open.size === 0)) return resource;
    // No edit is recorded: a finding on a substituted field belongs where that field is written.
    const origin = { ...resource.origin, unresolvedVariables: open };
    // From 2.9 Flux stops at a blank, so an identity that has one is a guess.
    const identity = nameOf(resource.manifest) + namespaceOf(resource.manifest);
    const isGuess = this.problems.slice(faults).some(({ name }) => identity.includes(`\${${name}}`));
    // With no name left, the object would seem to have left the build, and so to be pruned.
    const named =
      isGuess && !nameOf(manifest) ? withValue(manifest, ["metadata", "name"], nameOf(resource.manifest)) : manifest;
    return { manifest: named, origin, assumed: resource.assumed || isGuess || undefined };
  }

  /** Only for a value that holds an expression. */
  #value(value: Value, site: StringField): Value {
    if (typeof value === "string") return this.#string(value, site);
    const depth = site.path.length + 1;
    const below = (inner: Value, key: string | number): Value =>
      this.#holdsExpression(inner, depth) ? this.#value(inner, { ...site, path: [...site.path, key] }) : inner;
    if (isList(value)) return value.map(below);
    const entries = Object.entries(isMapping(value) ? value : {});
    return Object.fromEntries(entries.map(([key, child = null]) => [below(key, key), below(child, key)]));
  }

  /** Overlays share their large values, such as a CRD's schema, so those near the top are searched once in a run. */
  #holdsExpression(value: Value | undefined, depth: number): boolean {
    if (typeof value === "string") return EXPRESSION.test(value);
    if (typeof value !== "object" || value === null) return false;
    const search = (): boolean =>
      isList(value)
        ? value.some((item) => this.#holdsExpression(item, depth + 1))
        : Object.keys(value).some((key) => EXPRESSION.test(key) || this.#holdsExpression(value[key], depth + 1));
    return depth < 2 ? remember(this.searched, value, search) : search();
  }

  #string(value: string, site: StringField): Value {
    const printed = printScalar(value, typeof site.path.at(-1) === "number");
    const parsed = parseText(printed.text);
    if ("offset" in parsed) {
      const [start = "${"] = /^\$\{[\w#!@*]{0,40}/.exec(printed.text.slice(parsed.offset)) ?? [];
      this.problems.push({ cause: "syntax", name: "", place: placeIn(site, start) });
      return value;
    }
    const guessesBefore = this.#guesses;
    const { file } = site.resource.origin.place;
    let text = "";
    for (const part of parsed.parts) {
      text += this.#part(part, site) ?? (typeof part === "string" ? part : part.source);
      enforceLimit("fileBytes", text.length, file);
    }
    const result = printed.read(text, file);
    if (result !== undefined) return result;
    if (this.#guesses === guessesBefore) this.failure ??= brokenYaml(site);
    return value;
  }

  /** Undefined if the value cannot be seen. */
  #part(part: TextPart, site: StringField): string | undefined {
    if (typeof part === "string") return part;
    const value = this.#variable(part, site);
    if (value === undefined || (value !== "" && isDefaultOperator(part.operator))) return value;
    const args = part.args.map((arg) => this.#part(arg, site));
    if (!args.every((arg) => arg !== undefined)) return undefined;
    const result = operate(part.operator, value, args, site.resource.origin.place.file);
    if (result && this.variables.defined.get(part.name)?.secret && value) this.secretValues.add(result);
    return result;
  }

  #variable(expression: Expression, site: StringField): string | undefined {
    const { name, operator } = expression;
    const { defined, unseen } = this.variables;
    const variable = defined.get(name);
    if (variable?.value !== undefined) {
      if (variable.secret && variable.value) this.secretValues.add(variable.value);
      // The value comes with an expression that an owner above could not resolve.
      for (const [, inner = ""] of variable.secret ? [] : variable.value.matchAll(/\$\{(\w+)/g)) {
        this.#leaveOpen(inner, site, name, `The value of ${name} holds it, unresolved.`);
      }
      return variable.value;
    }
    if (variable) return this.#leaveOpen(name, site, name, `Its value in ${variable.from} is encrypted. ${GIVE_IT}`);
    if (unseen.length > 0) {
      return this.#leaveOpen(
        name,
        site,
        name,
        `It may come from ${unseen.join(" or ")}, which no owner renders. ${GIVE_IT}`,
      );
    }
    if (this.inherited.has(name)) return this.#leaveOpen(name, site, name, "The parent Kustomization supplies it.");
    if (isDefaultOperator(operator)) return "";
    this.#guesses++;
    if (isInFluxCrd(site)) return "";
    const suggestion = this.problems.length < MOST_SUGGESTIONS ? nearMiss(name, defined.keys()) : undefined;
    this.problems.push({
      cause: "undefined",
      name: shown(name, site),
      suggestion,
      place: placeIn(site, expression.source),
    });
    // A child with a gap in its path would build some other directory, and bury this one cause under findings.
    return isKustomization(site.resource.manifest) && site.path.join(".") === "spec.path" ? undefined : "";
  }

  #leaveOpen(name: string, site: StringField, written: string, hint: string): undefined {
    this.#guesses++;
    site.open.add(name);
    if (this.unknowns.has(name)) return;
    this.unknowns.set(name, {
      reason: "variable",
      reference: `\${${shown(name, site)}}`,
      place: placeIn(site, `\${${written}`),
      hint,
    });
  }
}

/** Flux's own CRD describes the syntax. The release that is strict about variables ships it with the opt-out. */
function isInFluxCrd({ resource: { manifest } }: StringField): boolean {
  return kindOf(manifest) === "CustomResourceDefinition" && nameOf(manifest) === `kustomizations.${KUSTOMIZE_GROUP}`;
}

/** In a Secret's value, what does not look like a variable may be part of a password. */
function shown(name: string, { resource, path }: StringField): string {
  const isSecretValue = kindOf(resource.manifest) === "Secret" && path[0] !== "metadata";
  return isSecretValue && !/^[A-Z]+(?:_[A-Z0-9]+)*$/.test(name) ? "…" : name;
}

function placeIn({ resource, path }: StringField, text: string): Place {
  return { ...placeOf(resource, ...path), text };
}

function brokenYaml(site: StringField): Failure {
  const { manifest } = site.resource;
  return {
    message: `a variable's value makes ${kindOf(manifest)}/${nameOf(manifest)} invalid YAML`,
    place: placeIn(site, "${"),
    remedy: "Flux drops the quotes around an expression before it substitutes. Put them in the variable's value.",
  };
}
