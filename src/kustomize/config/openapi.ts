import { type Placed, within } from "../../model/index.js";
import { isList, listAt, mappingAt, remember, stringAt, type Value, valueAt } from "../../util/index.js";
import { type BuildContext, readFile } from "../context.js";
import { fail } from "../failure.js";
import { firstDocument } from "../files/documents.js";
import type { Pairs } from "../kustomization/decode.js";
import { type Gvk, gvkKey } from "../resources/id.js";
import type { MergeSchema, OpenApiSchema } from "../transformers/merge-keys.js";

const GVK = "x-kubernetes-group-version-kind";
const schemas = (): Map<string, OpenApiSchema> => new Map();

/** The first schema that a build meets holds for all the rest of it. */
export function useSchema(context: BuildContext, { value: { path, version }, place }: Placed<Pairs>): void {
  if (path !== undefined && version !== undefined) fail("openapi has either a path or a version", place);
  const file =
    path === undefined ? undefined : readFile(context, { value: path, place: within(place, "path") }, "other");
  if (!file || context.state.schema) return;
  const { tree } = context.loader;
  const known = tree.memo.table(schemas);
  context.state.schema = remember(known, file.text, () => schemaOf(firstDocument(tree, file), known.size + 1));
}

function keyOf(gvk: Value | undefined): string {
  const part = (name: keyof Gvk): string => stringAt(gvk, name) ?? "";
  return gvkKey({ group: part("group"), version: part("version"), kind: part("kind") });
}

function schemaOf(document: Value | undefined, id: number): OpenApiSchema {
  const definitions = mappingAt(document, "definitions") ?? {};
  const resolved = (node: Value | undefined): Value | undefined => {
    const reference = stringAt(node, "$ref");
    return reference ? valueAt(definitions, reference.replace("#/definitions/", "")) : node;
  };
  const shapeOf = (written: Value | undefined): MergeSchema | undefined => {
    const node = resolved(written);
    if (node === undefined) return undefined;
    const merges = stringAt(node, "x-kubernetes-patch-strategy")?.split(",").includes("merge");
    const keys = valueAt(node, "x-kubernetes-list-map-keys") ?? valueAt(node, "x-kubernetes-patch-merge-key") ?? [];
    const owner = resolved(valueAt(node, "items")) ?? node;
    return {
      keys: merges ? (isList(keys) ? keys : [keys]).map(String) : undefined,
      field: (name) => shapeOf(valueAt(owner, "properties", name) ?? valueAt(owner, "additionalProperties")),
    };
  };
  const shapes = new Map<string, MergeSchema>();
  for (const definition of Object.values(definitions)) {
    const shape = shapeOf(definition);
    for (const gvk of listAt(definition, GVK)) if (shape) shapes.set(keyOf(gvk), shape);
  }
  const routes = Object.entries(mappingAt(document, "paths") ?? {}).map(([route, operations]) => ({
    key: keyOf(valueAt(operations, "get", GVK)),
    namespaced: route.includes("namespaces/{namespace}"),
  }));
  const clusterScoped = new Set(routes.map(({ key }) => key));
  for (const { key, namespaced } of routes) if (namespaced) clusterScoped.delete(key);
  return { id, shapes, clusterScoped };
}
