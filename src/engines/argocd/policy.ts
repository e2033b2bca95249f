import { annotationOf, isKind, nameOf, namespaceOf } from "../../kubernetes/manifest.js";
import type { Advice, FieldEdit, Force, Manifest, Policy, Resource, Route } from "../../model/index.js";
import { listAt } from "../../util/index.js";
import { annotationItems, isDeletedEachSync, isHook, isSkipped, syncHookAnnotation } from "./hooks.js";
import { RESOURCES_FINALIZER } from "./kinds.js";
import type { Application, ApplicationSet } from "./schema.js";

// The comments name files of argoproj/argo-cd.

const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";
const CASCADING = ["", "/foreground", "/background"].map((suffix) => RESOURCES_FINALIZER + suffix);

const APPLICATION_ADVICE: Advice = {
  guard: { annotation: SYNC_OPTIONS, value: "Prune=false,Delete=false" },
  orphan: [{ op: "remove", path: ["metadata", "finalizers"], value: CASCADING }],
  stopPruning: [{ op: "set", path: ["spec", "syncPolicy", "automated", "prune"], value: false, onlyIfSet: true }],
  synced: "%s has synced that revision",
  syncCommands({ namespace, name }) {
    const app = namespace ? `${namespace}/${name}` : name;
    // Without the refresh, an Application that has not seen the commit yet counts as synced.
    return [
      ["argocd", "app", "get", app, "--refresh"],
      ["argocd", "app", "wait", app, "--sync", "--timeout", "600"],
    ];
  },
};

const PRESERVE: readonly FieldEdit[] = [
  { op: "set", path: ["spec", "syncPolicy", "preserveResourcesOnDeletion"], value: true },
  { op: "remove", path: ["spec", "template", "metadata", "finalizers"], value: CASCADING },
];

/** Whether the installed Argo CD is this release or a later one. */
type Since = (release: string) => boolean;
type SyncPolicy = Application["spec"]["syncPolicy"];

/** Automated sync and `allowEmpty`: `controller/appcontroller.go`, `autoSync`. */
export function applicationPolicy(
  manifest: Manifest,
  { metadata, spec }: Application,
  since: Since,
  registration?: Resource,
): Policy {
  const { syncPolicy } = spec;
  return {
    prune: isAutomated(syncPolicy, since) && syncPolicy.automated?.prune ? "automatic" : "manual",
    appliesManually: !isAutomated(syncPolicy, since),
    allowEmpty: syncPolicy.automated?.allowEmpty ?? false,
    suspended: annotationOf(manifest, "argocd.argoproj.io/skip-reconcile") === "true",
    cascade: cascades(metadata.finalizers) ? "always" : "never",
    registration,
    preservesResources: false,
    appliesBeforePruning: false,
    appliesAfter: [],
    guard: (live, route) => {
      if (isExempt(live, route, spec, since)) return "keep";
      // An annotation never reaches an object that is skipped, so only the Application's own option is sure to count.
      if (isSkipped(live)) return optionGuard({}, route, syncPolicy, since) ?? "unsure";
      return optionGuard(live, route, syncPolicy, since);
    },
    skips: (object) => (isSkipped(object) ? "argocd.argoproj.io/hook: Skip" : undefined),
    // A hook that a sync runs takes the place of the live object, which `force` accounts for.
    excludes: (object) => (isHook(object) && !syncHookAnnotation(object) ? "a hook" : undefined),
    force: (object) => forceOf(object, syncPolicy),
    advice: APPLICATION_ADVICE,
  };
}

/**
 * `applicationsSync` is the policy in force, which the controller's own setting may override.
 * `applicationset/controllers/applicationset_controller.go`, `deleteInCluster` and `removeOwnerReferencesOnDeleteAppSet`.
 */
export function applicationSetPolicy({ spec }: ApplicationSet, applicationsSync: string): Policy {
  const deletes = applicationsSync !== "create-only" && applicationsSync !== "create-update";
  const finalizers = listAt(spec.template, "metadata", "finalizers");
  return {
    prune: deletes ? "automatic" : "never",
    allowEmpty: true,
    suspended: false,
    updates: applicationsSync !== "create-only" && applicationsSync !== "create-delete",
    // Under a policy that never deletes, the controller races the garbage collector to release its Applications.
    cascade: deletes ? "always" : "race",
    preservesResources: spec.syncPolicy.preserveResourcesOnDeletion && !cascades(finalizers),
    appliesBeforePruning: false,
    appliesAfter: [],
    guard: () => undefined,
    force: () => undefined,
    advice: { orphan: PRESERVE, stopPruning: PRESERVE, synced: "the Applications of %s show the change" },
  };
}

/** `pkg/apis/application/v1alpha1/types.go`, `IsAutomatedSyncEnabled`. */
function isAutomated({ automated }: SyncPolicy, since: Since): boolean {
  return automated !== undefined && !(automated.enabled === false && since("3.1"));
}

/** `pkg/apis/application/v1alpha1/types.go`, `CascadedDeletion`. */
function cascades(finalizers: readonly unknown[]): boolean {
  return CASCADING.some((finalizer) => finalizers.includes(finalizer));
}

function isCrd(manifest: Manifest): boolean {
  return isKind(manifest, "apiextensions.k8s.io", "CustomResourceDefinition");
}

/**
 * A route passes over these, whatever the sync options. For a cascade: `controller/appcontroller.go`, `shouldBeDeleted`.
 * For both: `gitops-engine/pkg/cache/cluster.go`, `GetManagedLiveObjs`. For pruning: `gitops-engine/pkg/sync/hook/hook.go`, `IsHook`.
 */
function isExempt(live: Manifest, route: Route, spec: Application["spec"], since: Since): boolean {
  if (listAt(live, "metadata", "ownerReferences").length > 0) return true;
  if (route === "cascade") return isCrd(live) || annotationOf(live, "helm.sh/resource-policy") === "keep";
  if (isCrd(live)) return !isTrackedCrd(live, since);
  return isHook(live) || isManagedNamespace(live, spec);
}

/**
 * Argo CD marks no CRD as its own (`reposerver/repository/repository.go`, `GenerateManifests`), except by accident when
 * it clears a stray namespace (`controller/state.go`, `NormalizeTargetObjects`).
 */
function isTrackedCrd(crd: Manifest, since: Since): boolean {
  return annotationOf(crd, "argocd.argoproj.io/tracking-id") !== undefined || (namespaceOf(crd) !== "" && since("3.0"));
}

/** `controller/state.go`, `isManagedNamespace`. */
function isManagedNamespace(live: Manifest, { destination, syncPolicy }: Application["spec"]): boolean {
  const managed = syncPolicy.managedNamespaceMetadata !== undefined;
  return managed && isKind(live, "", "Namespace") && nameOf(live) === destination.namespace;
}

/**
 * `Prune=` speaks only for pruning (`gitops-engine/pkg/sync/sync_context.go`, `isPruningDisabled` and
 * `objRequiresPruneConfirmation`) and `Delete=` only for a cascade (`controller/appcontroller.go`, `shouldBeDeleted` and
 * `finalizeApplicationDeletion`). The object's value overrides the Application's.
 */
function optionGuard(
  live: Manifest,
  route: Route,
  { syncOptions }: SyncPolicy,
  since: Since,
): ReturnType<Policy["guard"]> {
  const option = (key: string): string | undefined => {
    const isKey = (item: string): boolean => item.startsWith(`${key}=`);
    const shared = syncOptions.find(isKey);
    const item = annotationItems(live, SYNC_OPTIONS).find(isKey) ?? (shared && since("3.4") ? shared : undefined);
    return item?.slice(key.length + 1);
  };
  const value = option(route === "prune" ? "Prune" : "Delete");
  if (value === "false") return "keep";
  if (value === "confirm" && since("2.14")) return "confirm";
  return route === "cascade" && option("Prune") === "confirm" && since("3.4") ? "confirm" : undefined;
}

/** `gitops-engine/pkg/sync/sync_context.go`, `applyObject` and `shouldUseServerSideApply`. */
function forceOf(manifest: Manifest, { syncOptions }: SyncPolicy): Force | undefined {
  const at = (annotation: string) => ({ on: "object", path: ["metadata", "annotations", annotation] }) as const;
  const hook = syncHookAnnotation(manifest);
  if (hook && isDeletedEachSync(manifest)) {
    return { when: "every-sync", setting: `${hook}: ${annotationOf(manifest, hook)}`, ...at(hook) };
  }
  // `Force=true` does nothing among the Application's own options.
  const own = annotationItems(manifest, SYNC_OPTIONS);
  if (!own.includes("Force=true") || isSkipped(manifest)) return undefined;
  const has = (option: string): boolean => own.includes(option) || syncOptions.includes(option);
  if (has("Replace=true")) {
    const updatedInPlace = isCrd(manifest) || isKind(manifest, "", "Namespace");
    return updatedInPlace
      ? undefined
      : { when: "every-sync", readFromLive: true, setting: "Force=true,Replace=true", ...at(SYNC_OPTIONS) };
  }
  const serverSide = has("ServerSideApply=true") && !own.includes("ServerSideApply=false");
  return serverSide ? undefined : { when: "refused", setting: "Force=true", ...at(SYNC_OPTIONS) };
}
