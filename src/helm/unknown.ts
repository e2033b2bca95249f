import type { Tree, Unknown, ValueLayer } from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import { textOf } from "../tree/text.js";
import { walk } from "../tree/views.js";
import { remember } from "../util/index.js";
import { fileLayer } from "./layers.js";
import type { ChartLocation, ChartRequest } from "./request.js";

const OWNER_TEMPLATE =
  /^apiVersion: *["']?(?:argoproj\.io|kustomize\.toolkit\.fluxcd\.io)\/.*\s+kind: *["']?(?:Application|Kustomization)|^kind: *["']?Application(?:Set)?\b/m;

/** A chart that is not rendered, with all that decides its objects. */
export function chartUnknown(request: ChartRequest, hint: string): Unknown {
  const { reference, identity, place, location, parameters, inputs } = request;
  const files = inputs.map(({ file }) => file);
  let values: readonly ValueLayer[] | undefined;
  return {
    reason: "helm-chart",
    reference,
    identity,
    place,
    hint,
    paths: location ? [location.tree.origin(location.path), ...files] : files,
    reachesAll: location && makesOwners(location),
    parameters,
    get values(): readonly ValueLayer[] {
      values ??= [...defaultsOf(request), ...request.values()];
      return values;
    },
  };
}

/** A chart that only wraps another keeps the values for that one in its own file. */
function defaultsOf({ location, options }: ChartRequest): ValueLayer[] {
  if (!location) return [];
  const { tree, path } = location;
  const files = options.defaultsFiles ?? [joinPath(path, "values.yaml")];
  return files.filter((file) => tree.kind(file) === "file").map((file) => fileLayer(tree, file));
}

const searched = new WeakMap<Tree, Map<string, boolean>>();

function makesOwners({ tree, path }: ChartLocation): boolean {
  const isOwnerTemplate = (file: string): boolean =>
    /(?:^|\/)templates\/.*\.ya?ml$/.test(file) && OWNER_TEMPLATE.test(textOf(tree, file));
  return remember(
    remember(searched, tree, () => new Map()),
    path,
    () => walk(tree, path).some(isOwnerTemplate),
  );
}
