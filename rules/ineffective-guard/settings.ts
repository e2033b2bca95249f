import { isMapping, listAt, type Owner, placeOf, valueAt } from "../../src/kit/index.js";
import type { Fault } from "./fault.js";
import { optionFault } from "./sync-options.js";

const PRESERVE = "preserveResourcesOnDeletion";
const CASCADING = /^resources-finalizer\.argocd\.argoproj\.io(\/(fore|back)ground)?$/;

/** Guards in the spec of an Application or an ApplicationSet that Argo CD does not honour. */
export function* settingFaults(subject: Owner): Iterable<Fault> {
  // A generated Application repeats its set's template, which is judged once.
  if (subject.engine !== "argocd" || subject.parent?.id.kind === "ApplicationSet") return;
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
