import yaml from "js-yaml";
import type { Listener } from "./block-scalars.js";

/** From where a node starts, past blanks, comments, an anchor and a tag, to its opening quote or bracket. */
const OPENING = /(?:\s|#.*$|[&!]\S*\s)*["'[{]/my;

/**
 * Go lets a quoted or bracketed value go on at the margin, where `yaml` loses its way.
 * This puts each such value on one line, and keeps every offset.
 */
export function withJoinedContinuations(text: string): string {
  const characters = text.split("");
  const starts: number[] = [];
  const listener: Listener = (event, { position, kind }) => {
    if (event === "open") {
      starts.push(position);
      return;
    }
    OPENING.lastIndex = starts.pop() ?? 0;
    if (!OPENING.test(text)) return;
    const [start, opening] = [OPENING.lastIndex, text[OPENING.lastIndex - 1]];
    const isQuoted = opening === '"' || opening === "'";
    // A block mapping may begin with a quoted key.
    if (isQuoted && kind !== "scalar") return;
    const inside = text.slice(start, position);
    const joined = inside.replaceAll(isQuoted ? /[\r\n]/g : /[\r\n]|(?<=\n[ \t]*)#.*|(?<=[,[{][ \t]+)#.*/g, blank);
    if (!/["'\]}]$/.test(inside)) return;
    for (let index = 0; index < joined.length; index++) characters[start + index] = joined.charAt(index);
  };
  try {
    yaml.loadAll(text, undefined, { listener, json: true });
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
  }
  return characters.join("");
}

function blank(text: string): string {
  return " ".repeat(text.length);
}
