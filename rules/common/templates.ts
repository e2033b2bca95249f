import { filesMatching, type ObjectId, type Tree, textOf } from "../../src/api/index.js";

const FLUX_GROUP = /toolkit\.fluxcd\.io/;
const TEMPLATE = /\.(?:te?mpl|template|tpl|tftpl|j2|sh|tf)(?:\.ya?ml)?$/;
const NAME = /\bname"? ?[:=] ?["']?([\w.-]+)/g;

/** Whether a template declares one of Flux's objects. A script, or Terraform, may apply it from there. */
export function isInTemplate(tree: Tree, { kind, name }: ObjectId): boolean {
  return filesMatching(tree, FLUX_GROUP)
    .filter((file) => TEMPLATE.test(file))
    .map((file) => textOf(tree, file))
    .some((text) => text.includes(kind) && Array.from(text.matchAll(NAME), ([, it]) => it).includes(name));
}
