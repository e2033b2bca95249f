import { existsSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";

/** The file, line and column at the end of a frame. */
const POSITION = /(?<=^ +at (?:async )?|\()([^()\n]+\.js):(\d+):(\d+)(?=\)?$)/gm;

/** A stack with the source's lines in place of the bundle's. Node's own source maps would slow every run's start. */
export function withSourceLines(stack: string): string {
  return stack.replace(POSITION, (position, file: string, line: string, column: string) => {
    if (!existsSync(`${file}.map`)) return position;
    const map = new SourceMap(JSON.parse(readFileSync(`${file}.map`, "utf8")));
    const origin = map.findOrigin(Number(line), Number(column));
    return "fileName" in origin ? `${origin.fileName.replace(/^(\.\.\/)+/, "")}:${origin.lineNumber}` : position;
  });
}
