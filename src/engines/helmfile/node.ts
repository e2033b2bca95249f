import { HIDDEN_VALUE } from "../../helm/index.js";
import type { Place } from "../../model/index.js";
import { isList, isMapping, type KeyPath, type Value, valueAt } from "../../util/index.js";

/** Stands in the rendered text for what a template hides. It is from Unicode's private use area. */
export const HIDDEN = "\uE000";

/** One YAML document, as written or as rendered. */
export interface StateDocument {
  placeOf(path: KeyPath): Place;
  /** Whether a field lies in a branch that may not be taken. */
  doubts(path: KeyPath): boolean;
  /** Whether a template may add keys to a mapping, unseen. */
  hidesKeys(path: KeyPath): boolean;
  /** Whether a text stands in the file as it is, and so is no template's output. */
  spells(text: string): boolean;
}

/** A value that keeps its place through the merges of bases, parts and release templates. */
export class StateNode {
  constructor(
    readonly value: Value,
    readonly document: StateDocument,
    readonly path: KeyPath = [],
  ) {}

  get place(): Place {
    return this.document.placeOf(this.path);
  }

  get doubted(): boolean {
    return this.document.doubts(this.path);
  }

  get hidesKeys(): boolean {
    return this.document.hidesKeys(this.path);
  }

  /** A scalar as Go reads it into a string field. */
  get text(): string {
    return typeof this.value === "object" ? "" : String(this.value);
  }

  /** Undefined if it is null or empty, since a merge then keeps the earlier value. */
  at(...path: KeyPath): StateNode | undefined {
    const value = valueAt(this.value, ...path) ?? "";
    return value === "" ? undefined : new StateNode(value, this.document, [...this.path, ...path]);
  }

  /** A mapping with only these keys. */
  only(keys: readonly string[]): StateNode {
    return new StateNode(
      Object.fromEntries(keys.map((key) => [key, valueAt(this.value, key)])),
      this.document,
      this.path,
    );
  }

  get items(): StateNode[] {
    return isList(this.value) ? this.value.flatMap((_, index) => this.at(index) ?? []) : [];
  }

  get keys(): string[] {
    return isMapping(this.value) ? Object.keys(this.value) : [];
  }
}

/** The field as the last layer that sets it has it. */
export function lastAt(layers: readonly StateNode[], ...path: KeyPath): StateNode | undefined {
  return allAt(layers, ...path).at(-1);
}

export function allAt(layers: readonly StateNode[], ...path: KeyPath): StateNode[] {
  return layers.flatMap((layer) => layer.at(...path) ?? []);
}

/** The items of a list that each layer appends to. */
export function itemsAt(layers: readonly StateNode[], ...path: KeyPath): StateNode[] {
  return allAt(layers, ...path).flatMap((list) => list.items);
}

/** A text as messages show it. */
export function shown(text: string): string {
  return text.replaceAll(HIDDEN, HIDDEN_VALUE);
}
