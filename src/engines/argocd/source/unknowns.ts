import { overrideUnknowns } from "../../../kustomize/build.js";
import {
  type Build,
  EMPTY_BUILD,
  hidesObjects,
  type Placed,
  parametersAt,
  type RenderContext,
  type Unknown,
  type ValueLayer,
  withFields,
} from "../../../model/index.js";
import { layersOf } from "./helm.js";
import { overridesOf } from "./kustomize.js";
import type { AppSource } from "./spec.js";
import { inputsOf, valueFiles } from "./value-files.js";

/** A source whose files cannot be seen, with all that the Application asks of it. It may be a chart or a kustomization. */
export function unseenSource(
  unknown: Unknown,
  source: AppSource,
  siblings: readonly AppSource[],
  context: RenderContext,
): Build {
  const { app, at } = source;
  const { tree } = context;
  const files = valueFiles(source, siblings, undefined, context);
  const given = withFields(unknown, {
    parameters: {
      ...parametersAt(app, at, ["directory", "plugin"]),
      ...parametersAt(app, [...at, "helm"], ["releaseName", "namespace", "kubeVersion", "apiVersions", "skipCrds"]),
      ...parametersAt(app, [...at, "kustomize"], ["components", "images", "commonLabels", "version"]),
    },
    get values(): readonly ValueLayer[] {
      return layersOf(source, files, tree);
    },
  });
  return {
    ...EMPTY_BUILD,
    inputs: inputsOf(files),
    unknowns: overrideUnknowns(tree, [given], overridesOf(source, tree, ".")),
  };
}

/** The destination's namespace goes to the objects that name none, which any object of an unknown may be. */
export function inDestination(unknown: Unknown, namespace: Placed<string>): Unknown {
  if (!hidesObjects(unknown) || !namespace.value) return unknown;
  return withFields(unknown, { naming: { namespace, ...unknown.naming } });
}
