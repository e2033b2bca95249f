import type { Build, Tree } from "../model/index.js";
import { isList, valueAt } from "../util/index.js";
import { loadYaml } from "../yaml/parse.js";

/** Whether one of a build's kustomizations says `resources: []`, which is empty on purpose. */
export function listsNoResources(repository: Tree, { inputs }: Build): boolean {
  return inputs.some(({ file, role }) => {
    const [kustomization] = role === "kustomization" ? loadYaml(repository, file, "kubernetes").documents : [];
    const resources = valueAt(kustomization, "resources");
    return isList(resources) && resources.length === 0;
  });
}
