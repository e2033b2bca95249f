import { overrideUnknowns } from "../../../kustomize/build.js";
import {
  type Build,
  EMPTY_BUILD,
  hidesObjects,
  type Placed,
  parametersAt,
  type Tree,
  type Unknown,
  withFields,
  withParameters,
} from "../../../model/index.js";
import { overridesOf } from "./kustomize.js";
import type { AppSource } from "./spec.js";

/** A source whose files cannot be seen, with all that the Application asks of it. */
export function unseenSource(unknown: Unknown, source: AppSource, tree: Tree): Build {
  const { app, at } = source;
  const given = withParameters(unknown, {
    ...parametersAt(app, at, ["helm", "directory", "plugin"]),
    ...parametersAt(app, [...at, "kustomize"], ["components", "images", "commonLabels", "version"]),
  });
  return { ...EMPTY_BUILD, unknowns: overrideUnknowns(tree, [given], overridesOf(source, tree, ".")) };
}

/** The destination's namespace goes to the objects that name none, which any object of an unknown may be. */
export function inDestination(unknown: Unknown, namespace: Placed<string>): Unknown {
  if (!hidesObjects(unknown) || !namespace.value) return unknown;
  return withFields(unknown, { naming: { namespace, ...unknown.naming } });
}
