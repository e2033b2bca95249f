import { isHelmHook } from "../../../helm/index.js";
import { transformResources } from "../../../kustomize/build.js";
import {
  type Build,
  type Placed,
  placeOf,
  type RenderedChart,
  type Resource,
  type Tree,
} from "../../../model/index.js";
import { listAt, type Value } from "../../../util/index.js";
import { withCommonMetadata } from "../common-metadata.js";
import { helmReleaseSpec } from "../spec.js";

/** helm-controller's `internal/postrender/build.go`: each post-renderer, then `commonMetadata`. Helm stores the result. */
export function postRender(build: Build, owner: Resource, tree: Tree): Build {
  const charts = build.charts?.map(
    (chart): RenderedChart => ({
      ...chart,
      renderWith(other) {
        const resources = chart.renderWith(other);
        const result = resources && patched({ ...build, resources }, owner, tree);
        return result?.failure ? undefined : result?.resources;
      },
    }),
  );
  return patched({ ...build, charts }, owner, tree);
}

function patched(build: Build, owner: Resource, tree: Tree): Build {
  if (build.resources.length === 0) return build;
  const { postRenderers, postRenderStrategy, commonMetadata } = helmReleaseSpec(owner.manifest);
  const isSkipped = ({ manifest, origin }: Resource): boolean =>
    origin.chart?.inCrds === true || (postRenderStrategy === "nohooks" && isHelmHook(manifest));
  let resources: readonly Resource[] = build.resources.filter((resource) => !isSkipped(resource));
  const removed = [...build.removed];
  for (const [index, renderer] of postRenderers.entries()) {
    const path = ["spec", "postRenderers", index, "kustomize"];
    const entries = (field: string): Placed<Value>[] =>
      listAt(renderer, "kustomize", field).map((value, at) => ({ value, place: placeOf(owner, ...path, field, at) }));
    const overrides = { patches: entries("patches"), images: entries("images") };
    const result = transformResources(
      tree,
      { resources, unknowns: build.unknowns },
      overrides,
      placeOf(owner, ...path),
    );
    // A patch may be written for an object or a field that rests on what cannot be seen.
    if (result.failure && resources.some(({ assumed }) => assumed))
      return { ...build, resources: build.resources.map((resource) => ({ ...resource, assumed: true })) };
    if (result.failure) return { ...build, resources: [], failure: result.failure };
    resources = result.resources;
    removed.push(...result.removed);
  }
  const skipped = build.resources.filter(isSkipped);
  return { ...build, removed, resources: [...skipped, ...withCommonMetadata(resources, owner, commonMetadata)] };
}
