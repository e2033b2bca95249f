import { compareText, isList, isMapping, type Value } from "../../util/index.js";

/** JSON as Go writes it: keys sorted, and what HTML would mistake escaped. */
export function goJson(value: Value | undefined, indent = "", margin = ""): string {
  if (!isList(value) && !isMapping(value)) {
    return JSON.stringify(value ?? null).replaceAll(/[<>&\u2028\u2029]/g, escaped);
  }
  const inner = margin + indent;
  const parts = isList(value)
    ? value.map((element) => goJson(element, indent, inner))
    : Object.keys(value)
        .sort(compareText)
        .map((key) => `${goJson(key)}:${indent && " "}${goJson(value[key], indent, inner)}`);
  const body = indent && parts.length > 0 ? `\n${inner}${parts.join(`,\n${inner}`)}\n${margin}` : parts.join(",");
  return isList(value) ? `[${body}]` : `{${body}}`;
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
