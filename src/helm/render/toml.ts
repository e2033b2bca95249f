import { Dict, formatValue, type GoValue, isNil, isSlice, UnknownValue } from "../../gotemplate/engine.js";

/** A map as BurntSushi/toml writes it: plain entries first, then indented tables. */
export function toToml(root: GoValue): string {
  if (!(root instanceof Dict)) throw new UnknownValue("toToml");
  let text = "";
  const write = (table: Dict, path: readonly string[]): void => {
    const margin = "  ".repeat(path.length);
    const entries = table.sorted().filter(([, value]) => !isNil(value));
    for (const [key, value] of entries) if (!tablesIn(value)) text += `${margin}${keyText(key)} = ${inline(value)}\n`;
    for (const [key, value] of entries) {
      const inner = [...path, keyText(key)];
      for (const item of tablesIn(value) ?? []) {
        if (text !== "" && (isSlice(value) || path.length === 0)) text += "\n";
        text += isSlice(value) ? `${margin}[[${inner.join(".")}]]\n` : `${margin}[${inner.join(".")}]\n`;
        write(item, inner);
      }
    }
  };
  write(root, []);
  return text;
}

function tablesIn(value: GoValue): readonly Dict[] | undefined {
  if (value instanceof Dict) return [value];
  return isSlice(value) && value.length > 0 && value.every((item) => item instanceof Dict) ? value : undefined;
}

function keyText(key: string): string {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}

function inline(value: GoValue): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (isSlice(value)) return `[${value.map(inline).join(", ")}]`;
  if (value instanceof Dict && !value.sorted().some(([, item]) => isNil(item) || tablesIn(item)))
    return `{${value
      .sorted()
      .map(([key, item]) => `${keyText(key)} = ${inline(item)}`)
      .join(", ")}}`;
  if (isNil(value) || typeof value === "object") throw new UnknownValue("toToml");
  return typeof value === "number" ? formatValue(value).replace(/^-?\d+$/, "$&.0") : String(value);
}
