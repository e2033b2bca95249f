import { isMapping, listAt, type Owner, placeOf, valueAt } from "../../src/api/index.js";
import { guardAdvice, type IneffectiveGuard } from "./guard.js";
import { GUARD_OPTIONS, optionFault } from "./sync-options.js";

const PRESERVE = "preserveResourcesOnDeletion";
const CASCADING = /^resources-finalizer\.argocd\.argoproj\.io(\/(fore|back)ground)?$/;

/** Guards in the spec of an Application or an ApplicationSet that Argo CD does not honour. */
export function* settingFaults(subject: Owner): Iterable<IneffectiveGuard> {
  if (subject.engine !== "argocd") return;
  yield* unsupportedOptions(subject);
  // A generated Application repeats its set's template, which is judged once.
  if (subject.parent?.id.kind === "ApplicationSet") return;
  const { resource } = subject;
  const isSet = subject.id.kind === "ApplicationSet";
  const policy = isSet ? ["spec", "template", "spec", "syncPolicy"] : ["spec", "syncPolicy"];

  for (const [index, item] of listAt(resource.manifest, ...policy, "syncOptions").entries()) {
    // `- Prune: false` is a mapping.
    const fault = optionFault(isMapping(item) ? Object.entries(item).flat().join(": ") : String(item));
    if (fault) yield { subject, at: placeOf(resource, ...policy, "syncOptions", index), ...fault };
  }

  const preserves = isSet && valueAt(resource.manifest, "spec", "syncPolicy", PRESERVE) === true;
  if (!preserves && valueAt(resource.manifest, ...policy, PRESERVE) === true) {
    yield {
      subject,
      at: placeOf(resource, ...policy, PRESERVE),
      problem: `\`${PRESERVE}\` is no field of an Application`,
      remedy: isSet
        ? "Move it to the ApplicationSet's own `spec.syncPolicy`."
        : "Remove the Application's resources finalizer instead.",
    };
  }

  const finalizers = ["spec", "template", "metadata", "finalizers"];
  const index = listAt(resource.manifest, ...finalizers).findIndex((finalizer) => CASCADING.test(String(finalizer)));
  if (preserves && index >= 0) {
    yield {
      subject,
      at: placeOf(resource, "spec", "syncPolicy", PRESERVE),
      problem: `\`${PRESERVE}\` is overruled by the finalizer in the template`,
      remedy: "Remove the finalizer from the template, and let that sync before any Application is renamed or removed.",
      related: [{ at: placeOf(resource, ...finalizers, index), label: "deletes the objects anyway" }],
    };
  }
}

/** The policy knows the Argo CD version, so an option that guards no plain object is one that it does not read. */
function* unsupportedOptions(subject: Owner): Iterable<IneffectiveGuard> {
  const path = ["spec", "syncPolicy", "syncOptions"];
  for (const [index, item] of listAt(subject.resource.manifest, ...path).entries()) {
    const option = GUARD_OPTIONS.find((guard) => guard === item);
    if (!option || subject.policy.guard({}, option.startsWith("Prune") ? "prune" : "cascade")) continue;
    yield {
      subject,
      at: placeOf(subject.resource, ...path, index),
      problem: `\`${option}\` on a whole Application is ignored before Argo CD 3.4`,
      remedy: guardAdvice(subject, "each object"),
    };
  }
}
