import { annotationOf, apiVersionOf, isKind, kindOf, nameOf, namespaceOf } from "../../kubernetes/manifest.js";
import {
  configuredCluster,
  type Dropped,
  type Failure,
  type Input,
  type Lookup,
  type Manifest,
  parametersAt,
  placeOf,
  type RenderContext,
  type Rendering,
  type Resource,
  type Tree,
  type Unknown,
  withParameters,
} from "../../model/index.js";
import { isCiphertext } from "../../secrets/index.js";
import { textOf } from "../../tree/text.js";
import { mappingAt, valueAt } from "../../util/index.js";
import { adoptedByOperator, adoptionByHand } from "./adoption.js";
import { KUSTOMIZE_GROUP, SOURCE_GROUP } from "./api.js";
import { withCommonMetadata } from "./common-metadata.js";
import { appliedFirst, fluxDependencies, sourceKey } from "./dependencies.js";
import type { FluxDetails, VariableProblem } from "./details.js";
import { dryRunRefusal, lackingNamespace } from "./dry-run.js";
import { renderPath } from "./path.js";
import { kustomizationPolicy } from "./policy.js";
import { type KustomizationSpec, kustomizationSpec } from "./spec.js";
import { type Substituted, substitute } from "./substitution/substitute.js";
import { findAmong, loadVariables, type Variables } from "./substitution/variables.js";

/** The steps of kustomize-controller's `reconcile`, up to the apply. */
export function renderKustomization(owner: Resource, context: RenderContext): Rendering<FluxDetails> {
  const spec = kustomizationSpec(owner.manifest);
  const { sourceRef } = spec;
  const namespace = namespaceOf(owner.manifest);
  const target = targetOf(spec, namespace, context.cluster);
  const { build, source } = renderPath(owner, spec, context);
  const applicable = build.resources.filter(({ manifest }) => !isKustomizeConfig(manifest));

  // What it supplies itself comes first: that is what the cluster will hold once this revision is applied.
  const own = findAmong(target ? [] : applicable);
  const find: Lookup["find"] = (...id) => own(...id) ?? context.find(...id);
  const variables = loadVariables(
    owner,
    spec.postBuild,
    find,
    configuredCluster(context.settings, context.cluster)?.variables,
  );
  const substituted: Substituted = variables
    ? substitute(applicable, variables, owner, context.tree.memo)
    : { resources: applicable, unknowns: [], problems: [], secretValues: [] };

  // Unless it has the whole manifest, the config says nothing of a root's `decryption` or `targetNamespace`.
  const isDeclaredElsewhere = context.isRoot && context.root.kind === "config" && !!owner.origin.template;
  const decrypts = spec.decryption.provider !== undefined || isDeclaredElsewhere;
  const dependsOn = fluxDependencies(owner);
  const unversioned = build.resources.flatMap(withoutApiVersion);
  const stop = unversioned[0] && { message: `${unversioned[0].name} has no apiVersion`, place: unversioned[0].place };
  const failure = build.failure ?? stop ?? substituted.failure;
  const resources = failure ? [] : withCommonMetadata(substituted.resources, owner, spec.commonMetadata);
  const withoutNamespace = isDeclaredElsewhere ? [] : lackingNamespace(resources, target ? undefined : context);
  return {
    ...build,
    resources,
    refusal: dryRunRefusal(resources, withoutNamespace),
    lacksSource: !context.find(sourceRef.kind, sourceRef.namespace || namespace, sourceRef.name),
    unknowns: [...build.unknowns.map((unknown) => withVariables(unknown, owner, variables)), ...substituted.unknowns],
    failure: failure ?? (decrypts ? undefined : undecryptedSecret(resources)),
    dropped: [...build.dropped, ...unversioned],
    secretValues: [...(build.secretValues ?? []), ...substituted.secretValues],
    target,
    sources: [failure ? { ...source, state: "failed" } : source],
    policy: kustomizationPolicy(spec, appliedFirst(dependsOn, sourceKey(sourceRef, namespace), context), {
      source: {
        group: SOURCE_GROUP,
        kind: sourceRef.kind,
        namespace: sourceRef.namespace || namespace,
        name: sourceRef.name,
      },
      adopted: target ? undefined : adoptedByOperator(resources, context),
      unseenGuard: target ? undefined : (live) => adoptionByHand(live, context),
    }),
    dependsOn,
    decrypts,
    details: {
      engine: "flux",
      ciphertextOf: (name) => variables?.defined.get(name)?.ciphertext,
      variables: substituted.problems.map((problem) => inGeneratorInput(problem, build.inputs, context.tree)),
    },
  };
}

/**
 * Substitution also runs on the objects that cannot be seen. Remote bases and charts are not written for a cluster's
 * shared variables, so only those that the Kustomization spells out count for them.
 */
function withVariables(unknown: Unknown, owner: Resource, variables: Variables | undefined): Unknown {
  if (!variables) return unknown;
  if (unknown.via) return withParameters(unknown, parametersAt(owner, ["spec", "postBuild"], ["substitute"]));
  const value = Object.fromEntries(
    [...variables.defined].map(([name, variable]) => [name, variable.value ?? variable.ciphertext?.value ?? null]),
  );
  return withParameters(unknown, { substitute: { value, place: placeOf(owner, "spec", "postBuild", "substitute") } });
}

/** Each kubeconfig stands for a cluster of its own. */
export function targetOf(
  { kubeConfig }: Pick<KustomizationSpec, "kubeConfig">,
  namespace: string,
  home: string,
): string | undefined {
  const name = kubeConfig.secretRef.name ?? kubeConfig.configMapRef.name;
  if (!name) return undefined;
  const { key = "value" } = kubeConfig.secretRef;
  return `${home}:${namespace}/${name}${/^value(\.yaml)?$/.test(key) ? "" : `/${key}`}`;
}

/** A kustomization that is listed as a resource is built, but never applied. */
function isKustomizeConfig(manifest: Manifest): boolean {
  return isKind(manifest, "kustomize.config.k8s.io", "Kustomization");
}

/** `flux build` leaves such an object out in silence. The controller stops at it. */
function withoutApiVersion({ manifest, origin }: Resource): Dropped[] {
  if (apiVersionOf(manifest)) return [];
  return [{ cause: "no-api-version", name: `${kindOf(manifest)}/${nameOf(manifest)}`, place: origin.place }];
}

/** A generated ConfigMap is declared in a kustomization, but its variables are written in the files that it reads. */
function inGeneratorInput(problem: VariableProblem, inputs: readonly Input[], tree: Tree): VariableProblem {
  const { file, path = [], text = "" } = problem.place;
  const input = inputs.find(
    ({ role, place, file: read }) =>
      role === path[0] && place?.file === file && place.path?.[1] === path[1] && textOf(tree, read).includes(text),
  );
  return input && text ? { ...problem, place: { file: input.file, text } } : problem;
}

/**
 * The controller refuses to apply anything. The objects stay in view, since what they declare is still meant. It drops
 * the `sops` field of a Secret that decodes, before it looks for it, so ciphertext in `stringData` alone is applied.
 * kustomize-controller, `apply`, with fluxcd/pkg, `ssa/normalize`.
 */
function undecryptedSecret(resources: readonly Resource[]): Failure | undefined {
  const secret = resources.find(
    ({ manifest }) =>
      isKind(manifest, "", "Secret") &&
      valueAt(manifest, "sops") !== undefined &&
      Object.values(mappingAt(manifest, "data") ?? {}).some(isCiphertext) &&
      annotationOf(manifest, `${KUSTOMIZE_GROUP}/decrypt`)?.toLowerCase() !== "disabled",
  );
  if (!secret) return undefined;
  const message = `Secret ${nameOf(secret.manifest)} is encrypted with SOPS, and the Kustomization has no decryption`;
  return { message, place: placeOf(secret), cause: "ciphertext" };
}
