import yaml from "js-yaml";

/**
 * Go has two readings of a plain scalar. `kustomize` is that of resource files, where `yes` is a string.
 * `kubernetes` is that of kubectl, Argo CD directories, Helm and kustomization files, where it is a boolean.
 */
export type Dialect = "kustomize" | "kubernetes";

const INTEGER = /^[-+]?(?:0[bB][01]+|0[oO]?[0-7]+|0[xX][0-9a-fA-F]+|0|[1-9][0-9]*)$/;
const FLOAT = /^[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?$/;
const NUMERIC_START = /^[-+.0-9]/;
const TRUE = /^(?:true|True|TRUE|y|Y|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(?:false|False|FALSE|n|N|no|No|NO|off|Off|OFF)$/;

function numberType(tag: string, pattern: RegExp, construct: (digits: string) => number): yaml.Type {
  return new yaml.Type(`tag:yaml.org,2002:${tag}`, {
    kind: "scalar",
    resolve: (text: string | null) =>
      text !== null && NUMERIC_START.test(text) && pattern.test(text.replaceAll("_", "")),
    construct: (text: string) => construct(text.replaceAll("_", "")),
  });
}

function parseInteger(text: string): number {
  const magnitude = Number(text.replace(/^[-+]/, "").replace(/^0(?=[0-7])/, "0o"));
  return text.startsWith("-") ? 0 - magnitude : magnitude;
}

const merge = new yaml.Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" });

const booleans = new yaml.Type("tag:yaml.org,2002:bool", {
  kind: "scalar",
  resolve: (text: string | null) => text !== null && (TRUE.test(text) || FALSE.test(text)),
  construct: (text: string) => TRUE.test(text),
});

// Go keeps the value under a tag that it does not know.
const anyTag = (["scalar", "sequence", "mapping"] as const).map((kind) => new yaml.Type("", { kind, multi: true }));

const kustomize = yaml.CORE_SCHEMA.extend({
  implicit: [numberType("int", INTEGER, parseInteger), numberType("float", FLOAT, Number), merge],
  explicit: anyTag,
});

export const SCHEMAS: Readonly<Record<Dialect, yaml.Schema>> = {
  kustomize,
  kubernetes: kustomize.extend({ implicit: [booleans] }),
};
