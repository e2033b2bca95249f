import { idKey, idText, type ObjectId } from "../../model/index.js";
import { groupBy, listed } from "../../util/index.js";
import { printable } from "../escape.js";
import { contentText, type GraphOutline, type OwnerOutline, pruningText } from "./outline.js";

const LOOKS = { complete: "", partial: ":::unseen", unknown: ":::unseen", failed: ":::broken", missing: ":::broken" };
const CLASSES = ["classDef unseen stroke-dasharray:5 5", "classDef broken stroke:#d1242f,stroke-width:2px"];

/** A flowchart with a box for each cluster. A solid arrow applies an owner; a dotted one waits for it. */
export function graphMermaid({ owners }: GraphOutline): string {
  const ids = new Map(owners.map((owner, index) => [owner, `o${index}`]));
  const keyOf = (home: string, id: ObjectId): string => `${home}\0${idKey(id)}`;
  const byName = groupBy(owners, ({ home, id }) => keyOf(home, id));
  const boxes = [...groupBy(owners, ({ cluster }) => cluster)].flatMap(([cluster, group], index) => [
    `subgraph c${index}["${label(cluster)}"]`,
    ...group.map((owner) => `  ${ids.get(owner)}${node(owner)}`),
    "end",
  ]);
  const arrows = owners.flatMap((owner) => [
    ...owner.children.map((child) => `${ids.get(owner)} --> ${ids.get(child)}`),
    ...owner.dependsOn
      .flatMap((id) => byName.get(keyOf(owner.home, id)) ?? [])
      .map((needed) => `${ids.get(owner)} -. depends on .-> ${ids.get(needed)}`),
  ]);
  return `flowchart LR\n${[...boxes, ...arrows, ...CLASSES].map((line) => `  ${line}\n`).join("")}`;
}

function node(owner: OwnerOutline): string {
  const facts = [pruningText(owner), contentText(owner), owner.data > 0 && `${owner.data} with data`].filter(Boolean);
  const lines = [idText(owner.id), listed(owner.paths, 2), facts.join(", ")].filter(Boolean);
  return `["${lines.map(label).join("<br/>")}"]${LOOKS[owner.state]}`;
}

/** Mermaid reads HTML, Markdown and its own directives in a label, so all but plain characters become entity codes. */
function label(text: string): string {
  return printable(text).replace(/[^\p{L}\p{N} ,./-]/gu, (character) => `#${character.codePointAt(0)};`);
}
