import type { Place } from "../../model/index.js";
import { remember } from "../../util/index.js";
import { fail } from "../failure.js";
import { describe, type Id, sameId } from "./id.js";
import { type BuildResource, hadId } from "./resource.js";

/** A position in the list, which stays valid while the item in it is replaced. */
export interface Slot {
  readonly item: BuildResource;
}

/** The objects that a kustomization has gathered, in order. Each index is built when it is first needed. */
export class ResourceMap {
  readonly #slots = new Set<{ item: BuildResource }>();
  #byId: Map<string, Slot> | undefined;
  #byName: Map<string, Set<Slot>> | undefined;

  get slots(): Iterable<Slot> {
    return this.#slots;
  }

  toArray(): BuildResource[] {
    return Array.from(this.#slots, ({ item }) => item);
  }

  /** `place` is the entry that brings it in. */
  add(item: BuildResource, place: Place): void {
    const slot = { item };
    register(this.#byId ?? this.assertDistinct(place), slot, place);
    this.#slots.add(slot);
    this.#indexNames(slot);
  }

  set(slot: { item: BuildResource }, item: BuildResource): void {
    const before = slot.item.id;
    slot.item = item;
    if (item.id === before || sameId(item.id, before)) return;
    this.#byId = undefined;
    this.#indexNames(slot);
  }

  update(change: (item: BuildResource) => BuildResource, slots: Iterable<Slot> = this.#slots): void {
    for (const slot of slots) this.set(slot, change(slot.item));
  }

  remove(slot: Slot): void {
    this.#slots.delete(slot);
    this.#byId?.delete(slot.item.id.key);
  }

  /** The items that have or had this name in an identity that passes the test. */
  find(name: string, test: (id: Id) => boolean = () => true): Slot[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const slot of this.#slots) this.#indexNames(slot);
    }
    const matches = (id: Id): boolean => id.name === name && test(id);
    return [...(this.#byName.get(name) ?? [])].filter((slot) => this.#slots.has(slot) && hadId(slot.item, matches));
  }

  /** Fails, at `place`, if a rename has given two items one identity. */
  assertDistinct(place: Place): Map<string, Slot> {
    if (this.#byId) return this.#byId;
    const byId = new Map<string, Slot>();
    for (const slot of this.#slots) register(byId, slot, place);
    this.#byId = byId;
    return byId;
  }

  #indexNames(slot: Slot): void {
    const byName = this.#byName;
    if (!byName) return;
    const { id, previousIds } = slot.item;
    const add = (name: string): void => void remember(byName, name, () => new Set()).add(slot);
    add(id.name);
    for (const { name } of previousIds) if (name !== id.name) add(name);
  }
}

function register(byId: Map<string, Slot>, slot: Slot, place: Place): void {
  const { key } = slot.item.id;
  const first = byId.get(key);
  if (first) {
    fail(`${describe(slot.item.id)} is in the build twice`, place, {
      other: first.item.resource.origin.place,
      remedy: "Include it once, or give one of the two another name or namespace.",
    });
  }
  byId.set(key, slot);
}
