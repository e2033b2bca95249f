import { listAt, type Mapping, mappingAt, stringAt, type Value, valueAt } from "../util/index.js";

export interface Requirement {
  readonly key: string;
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
  readonly values: readonly string[];
}

/** All must hold, so an empty one matches everything. */
export type Selector = readonly Requirement[];

const TERM = /^(!?)\s*([\w./-]+)(?:\s*(==|=|!=|>|<)\s*([\w.-]*)|\s+(in|notin)\s*\(([\w\s,.-]*)\))?$/;
const OPERATORS: Readonly<Record<string, Requirement["operator"]>> = {
  "=": "In",
  "==": "In",
  in: "In",
  "!=": "NotIn",
  notin: "NotIn",
  ">": "Gt",
  "<": "Lt",
};

/** A selector as kubectl and kustomize write it: `tier=web,env in (a,b),!legacy`. Undefined if it does not parse. */
export function parseSelector(text: string): Selector | undefined {
  if (text.trim() === "") return [];
  const requirements: Requirement[] = [];
  for (const term of terms(text)) {
    const [, not, key, sign, value = "", word, values] = TERM.exec(term.trim()) ?? [];
    const operator = OPERATORS[sign ?? word ?? ""];
    if (key === undefined || (not && operator)) return undefined;
    if (!operator) requirements.push({ key, operator: not ? "DoesNotExist" : "Exists", values: [] });
    else requirements.push({ key, operator, values: (values ?? value).split(",").map((item) => item.trim()) });
  }
  return requirements;
}

/** Splits at the commas outside parentheses. */
function terms(text: string): string[] {
  const found: string[] = [];
  let open = false;
  for (const piece of text.split(",")) {
    if (open) found[found.length - 1] += `,${piece}`;
    else found.push(piece);
    if (/[()]/.test(piece)) open = piece.lastIndexOf("(") > piece.lastIndexOf(")");
  }
  return found;
}

/** A `LabelSelector` object, with `matchLabels` and `matchExpressions`. Undefined if an operator is not valid. */
export function labelSelector(selector: Value | undefined): Selector | undefined {
  const requirements = Object.entries(mappingAt(selector, "matchLabels") ?? {}).map(
    ([key, value]): Requirement => ({ key, operator: "In", values: [String(value)] }),
  );
  for (const expression of listAt(selector, "matchExpressions")) {
    const operator = (["In", "NotIn", "Exists", "DoesNotExist"] as const).find(
      (known) => known === stringAt(expression, "operator"),
    );
    if (!operator) return undefined;
    const values = listAt(expression, "values").map(String);
    requirements.push({ key: stringAt(expression, "key") ?? "", operator, values });
  }
  return requirements;
}

export function matchesSelector(selector: Selector, labels: Mapping | undefined): boolean {
  return selector.every(({ key, operator, values }) => {
    const label = valueAt(labels, key);
    if (label === undefined) return operator === "NotIn" || operator === "DoesNotExist";
    if (operator === "Gt") return Number(label) > Number(values[0]);
    if (operator === "Lt") return Number(label) < Number(values[0]);
    if (operator === "In" || operator === "NotIn") return values.includes(String(label)) === (operator === "In");
    return operator === "Exists";
  });
}
