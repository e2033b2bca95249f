import type { Graph } from "../../model/index.js";
import type { ReportOptions } from "../options.js";
import { graphJson } from "./json.js";
import { graphMermaid } from "./mermaid.js";
import { outlineOf } from "./outline.js";
import { graphTree } from "./tree.js";

export type GraphFormat = "tree" | "mermaid" | "json";

export function formatGraph(graph: Graph, format: GraphFormat, options: ReportOptions = {}): string {
  return { tree: graphTree, mermaid: graphMermaid, json: graphJson }[format](outlineOf(graph), options);
}
