import type { Place } from "../../model/index.js";
import { isList, isMapping, type KeyPath, type Value, valueAt } from "../../util/index.js";
import { mapList, misshapen, updateFields } from "../config/field-spec.js";
import { type Accumulator, attempt, type BuildContext, noteCopy } from "../context.js";
import { fail, failForAbsent } from "../failure.js";
import type { Var } from "../kustomization/fields.js";
import { describe, makeId, sameGvk, sameId } from "../resources/id.js";
import { type BuildResource, changed } from "../resources/resource.js";
import { textAt } from "../resources/spelling.js";
import { lookUpField, splitFieldPath } from "./field-path.js";

/** Ties each variable to its object now, so that it follows later renames. */
export function declareVariables({ state }: BuildContext, variables: readonly Var[]): void {
  for (const variable of variables) {
    const { apiVersion, kind, name, namespace } = variable.objref;
    const slash = apiVersion.indexOf("/");
    const fromApiVersion = {
      group: apiVersion.slice(0, Math.max(slash, 0)),
      version: apiVersion.slice(slash + 1),
      kind,
    };
    const wanted = makeId(apiVersion ? fromApiVersion : variable.objref, name, namespace);
    const slots = state.items.find(name, (id) => (namespace ? sameId(id, wanted) : sameGvk(id, wanted)));
    if (slots.length > 1) fail(`the var ${variable.name} could be read from more than one object`, variable.place);
    state.items.update((item) => ({ ...item, vars: [...item.vars, variable.name] }), slots);
    addVariable(state, variable, variable.place);
  }
}

export function addVariable({ vars }: Accumulator, variable: Var, place: Place): void {
  const other = vars.get(variable.name)?.place;
  if (other) fail(`the var ${variable.name} is declared twice`, place, { other });
  vars.set(variable.name, variable);
}

export function resolveVariables(context: BuildContext): void {
  const { vars, items, config } = context.state;
  if (vars.size === 0) return;
  const sources = new Map(items.toArray().flatMap((item) => item.vars.map((name) => [name, item] as const)));
  const values = new Map<string, Value>();
  for (const variable of vars.values())
    attempt(context, () => values.set(variable.name, valueIn(context, sources, variable)));
  items.update((item) => {
    let place: Place | undefined;
    const lookUp = (name: string): Value => {
      const value = values.get(name);
      if (value === undefined || typeof value === "object") return `$(${name})`;
      place ??= vars.get(name)?.place;
      return value;
    };
    const expand = (value: Value | undefined): Value =>
      typeof value === "string" ? expanded(value, lookUp) : (value ?? null);
    const set = (value: Value | undefined, path: KeyPath): Value => {
      if (isList(value)) {
        return value.every((element) => typeof element === "string")
          ? mapList(value, expand)
          : misshapen(item, path, "a list of strings");
      }
      if (!isMapping(value)) return expand(value);
      const entries = Object.entries(value).map(([key, field]) => [key, expand(field)] as const);
      return entries.every(([key, field]) => field === value[key]) ? value : Object.fromEntries(entries);
    };
    const manifest = updateFields(item, config.varReference, { set });
    return changed(item, manifest, place ?? item.resource.origin.place);
  });
}

function valueIn(
  context: BuildContext,
  sources: ReadonlyMap<string, BuildResource>,
  { name, fieldref, place }: Var,
): Value {
  const item = sources.get(name) ?? failForAbsent("object", `the var ${name} names no object of the build`, place);
  const written = fieldref.fieldPath || "metadata.name";
  const parts = splitFieldPath(written).flatMap(
    (part) => /^(.*)\[(\d+)\]$/.exec(part)?.slice(1).filter(Boolean) ?? [part],
  );
  const path = lookUpField(item.manifest, parts);
  if (!path) failForAbsent("field", `the var ${name} reads ${written}, which ${describe(item.id)} lacks`, place);
  noteCopy(context, item, path, textAt(item, path));
  return valueAt(item.manifest, ...path) ?? "";
}

/** `$$` stands for `$`. A text that is one variable and no more takes that variable's type. */
function expanded(text: string, lookUp: (name: string) => Value): Value {
  const whole = /^\$\(([^)]*)\)$/.exec(text)?.[1];
  if (whole !== undefined) return lookUp(whole);
  return text.replaceAll(/\$\$|\$\(([^)]{0,256})\)/g, (_, name?: string) =>
    name === undefined ? "$" : String(lookUp(name)),
  );
}
