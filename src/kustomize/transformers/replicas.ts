import { type FieldSpec, updateFields } from "../config/field-spec.js";
import { attempt, type BuildContext } from "../context.js";
import { failForAbsent } from "../failure.js";
import type { Replica } from "../kustomization/fields.js";
import { hasGvk } from "../resources/id.js";
import { type BuildResource, changed } from "../resources/resource.js";

export function setReplicas(context: BuildContext, { name, count, place }: Replica, specs: readonly FieldSpec[]): void {
  const { items } = context.state;
  const slots = items.find(name, (id) => specs.some((spec) => hasGvk(id, spec)));
  const scale = (item: BuildResource): BuildResource =>
    changed(item, updateFields(item, specs, { set: () => count.value, creates: true }), count.place);
  attempt(context, () => {
    if (slots.length === 0)
      failForAbsent("object", `replicas names ${name}, but the build has no such workload`, place);
    items.update(scale, slots);
  });
}
