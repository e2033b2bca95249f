import { failForAbsent } from "../failure.js";
import { type FieldSpec, updateFields } from "../field-spec.js";
import type { Replica } from "../fields.js";
import { hasGvk } from "../id.js";
import { changed, type Item } from "../item.js";
import { attempt, type Site } from "../site.js";

export function setReplicas(site: Site, { name, count, place }: Replica, specs: readonly FieldSpec[]): void {
  const { items } = site.state;
  const slots = items.find(name, (id) => specs.some((spec) => hasGvk(id, spec)));
  const scale = (item: Item): Item =>
    changed(item, updateFields(item, specs, { set: () => count.value, creates: true }), count.place);
  attempt(site, () => {
    if (slots.length === 0)
      failForAbsent("object", `replicas names ${name}, but the build has no such workload`, place);
    items.update(scale, slots);
  });
}
