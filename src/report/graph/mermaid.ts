import { type Graph, groupBy, listed, type Owner } from "../../model/index.js";
import { printable } from "../escape.js";
import { contentText, dataCount, dependencyFinder, pathsOf, pruningText, stateOf } from "./facts.js";

/** A flowchart with a box for each cluster. A solid arrow applies an owner; a dotted one waits for it. */
export function graphMermaid(graph: Graph): string {
  const ids = new Map(graph.owners.map((owner, index) => [owner, `o${index}`]));
  const find = dependencyFinder(graph);
  const boxes = [...groupBy(graph.owners, (owner) => owner.cluster)].flatMap(([cluster, owners], index) => [
    `subgraph c${index}["${label(cluster.name)}"]`,
    ...owners.map((owner) => `  ${ids.get(owner)}${node(graph, owner)}`),
    "end",
  ]);
  const arrows = graph.owners.flatMap((owner) => [
    ...owner.children.map((child) => `${ids.get(owner)} --> ${ids.get(child)}`),
    ...owner.dependsOn
      .flatMap(({ id }) => find(owner, id) ?? [])
      .map((needed) => `${ids.get(owner)} -. depends on .-> ${ids.get(needed)}`),
  ]);
  const classes = ["classDef unseen stroke-dasharray:5 5", "classDef broken stroke:#d1242f,stroke-width:2px"];
  return `flowchart LR\n${[...boxes, ...arrows, ...classes].map((line) => `  ${line}\n`).join("")}`;
}

function node(graph: Graph, owner: Owner): string {
  const data = dataCount(graph, owner);
  const facts = [contentText(owner), data > 0 && `${data} with data`, pruningText(owner)].filter(Boolean);
  const lines = [owner.name, listed(pathsOf(owner), 2), facts.join(", ")].filter(Boolean);
  const look = { complete: "", partial: ":::unseen", unknown: ":::unseen", failed: ":::broken", missing: ":::broken" };
  return `["${lines.map(label).join("<br/>")}"]${look[stateOf(owner)]}`;
}

/** Mermaid reads HTML, Markdown and its own directives in a label, so all but plain characters become entity codes. */
function label(text: string): string {
  return printable(text).replace(/[^\p{L}\p{N} ,./-]/gu, (character) => `#${character.codePointAt(0)};`);
}
