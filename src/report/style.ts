import { Chalk, type ChalkInstance } from "chalk";
import type { Severity } from "../model/index.js";
import type { ReportOptions } from "./options.js";

/** How to draw on the terminal at hand. */
export interface Style {
  readonly paint: ChalkInstance;
  readonly width: number;
}

const WIDEST = 120;
const NARROWEST = 30;

export function styleOf({ color, width }: ReportOptions): Style {
  return { paint: new Chalk({ level: color ? 1 : 0 }), width: width ? Math.min(width, WIDEST) : Infinity };
}

export function severityPaint({ paint }: Style, severity: Severity): ChalkInstance {
  return { error: paint.red, warning: paint.yellow, info: paint.cyan }[severity].bold;
}

/** Breaks a line at spaces. `first` and `rest` are the columns already taken on the first line and on the others. */
export function wrap({ width }: Style, text: string, first: number, rest = first): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const line = lines.at(-1);
    const room = Math.max(NARROWEST, width - (lines.length > 1 ? rest : first));
    if (line === undefined || (line.trim() && line.length + 1 + word.length > room)) lines.push(word);
    else lines[lines.length - 1] = `${line} ${word}`;
  }
  return lines;
}

export interface Branch {
  readonly text: string;
  readonly children?: readonly Branch[];
}

export function drawBranches(style: Style, branches: readonly Branch[], indent = ""): string[] {
  return branches.flatMap(({ text, children = [] }, index) => {
    const isLast = index === branches.length - 1;
    const line = `${style.paint.dim(`${indent}${isLast ? "└─" : "├─"}`)} ${text}`;
    return [line, ...drawBranches(style, children, `${indent}${isLast ? "   " : "│  "}`)];
  });
}

/** Blocks of lines, with an empty line between each two. */
export function paragraphs(blocks: readonly (readonly string[])[]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index ? ["", ...block] : block));
}
